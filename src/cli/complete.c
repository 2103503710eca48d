/* --complete: lists for the scripts in completion/, from the tables. */
#include "command.h"

#include <string.h>

static const char *const kind_names[] = {[ARGUMENT_NONE] = "none",
                                         [ARGUMENT_TEXT] = "text",
                                         [ARGUMENT_FILE] = "file",
                                         [ARGUMENT_FILES] = "file",
                                         [ARGUMENT_PROPERTY] = "properties",
                                         [ARGUMENT_IGNORABLE] = "ignorables",
                                         [ARGUMENT_QUERY] = "queries",
                                         [ARGUMENT_CONDITION] = "conditions",
                                         [ARGUMENT_USER] = "user",
                                         [ARGUMENT_PID] = "pid",
                                         [ARGUMENT_WHEN] = "none"};

static void list_options(struct text *text)
{
    for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        if (*row->name)
            text_addf(text, "--%s\t%s\t%s\n", row->name, kind_names[row->kind], row->help);
        if (row->letter)
            text_addf(text, "-%c\t%s\t%s\n", row->letter, kind_names[row->kind], row->help);
    }
}

static void list_properties(struct text *text, struct arena *arena, bool as_queries)
{
    for (enum prop_id id = 0; id < (as_queries ? PROP_COUNT : FIRST_ROOT_PROP); id++)
        if (prop_is_query(id))
            text_addf(text, "%s\n", as_queries ? props[id].name : prop_short_name(arena, id));
}

static enum status show_completions(struct command *command)
{
    const char *what = command->options->completion;
    struct text *text = &command->out.text;
    bool queries = strcmp(what, kind_names[ARGUMENT_QUERY]) == 0;
    /* The lists have one form. */
    json_object_put(command->json);
    command->json = NULL;
    if (strcmp(what, "options") == 0) {
        list_options(text);
    } else if (queries || strcmp(what, kind_names[ARGUMENT_PROPERTY]) == 0) {
        list_properties(text, command->arena, queries);
        text_add(text, queries ? "" : "id\n");
    } else if (strcmp(what, kind_names[ARGUMENT_CONDITION]) == 0) {
        list_properties(text, command->arena, false);
        text_addf(text, "%s\n", run_suites[RUN_SELF_TEST].name);
        EACH(figure, run_suites[RUN_BENCH])
            text_addf(text, "%s\n", figure->id);
    } else if (strcmp(what, kind_names[ARGUMENT_IGNORABLE]) == 0) {
        list_properties(text, command->arena, false);
        text_add(text, "image-formats\nidentity\nfailures\nself-test\nbench\nhost\n");
    } else {
        complain(command,
                 "--complete takes options, properties, conditions, ignorables or queries");
        return STATUS_TROUBLE;
    }
    return STATUS_DONE;
}

const struct mode complete_mode = {
    .allows = REPORT_OPTIONS & ~REQUIREMENT_OPTIONS,
    .show = show_completions,
};
