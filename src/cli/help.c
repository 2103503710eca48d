/* --help and the lists for shell completion, from the tables. */
#include "clinfo/cli.h"

#include <string.h>

void print_help(struct page *page)
{
    enum { USAGE_WIDTH = 23, SCREEN_WIDTH = 79 };
    struct arena *arena = page->arena;
    string_list others = {0};
    text_add(&page->text,
             "Usage: clinfo [OPTION]...    Show the OpenCL platforms and devices.\n\n");
    for (const struct option_row *row = option_table; row < option_table + option_count; row++) {
        const char *usage = arena_printf(arena, "--%s", row->name);
        if (!row->common) {
            LIST_ADD(arena, others, row->letter ? arena_printf(arena, "-%c", row->letter) : usage);
            continue;
        }
        if (row->letter)
            usage = arena_printf(arena, "-%c, %s", row->letter, usage);
        text_addf(&page->text, "  %-*s %s\n", USAGE_WIDTH,
                  arena_printf(arena, "%s %s", usage, row->argument ? row->argument : ""),
                  row->help);
    }
    text_add(&page->text,
             "\nExample: clinfo --require 'type=gpu, cl_khr_fp64, global-mem-size>=1GiB'\n"
             "See clinfo(1) for: ");
    page->width = SCREEN_WIDTH;
    page_wrap(page, 2, joined(arena, &others, " "));
}

bool print_completions(struct page *page, const char *what)
{
    static const char *const kinds[] = {"none", "text", "file", "properties", "queries"};
    bool queries = strcmp(what, kinds[ARGUMENT_QUERY]) == 0;
    if (strcmp(what, "options") == 0) {
        for (const struct option_row *row = option_table; row < option_table + option_count;
             row++) {
            text_addf(&page->text, "--%s\t%s\t%s\n", row->name, kinds[row->kind], row->help);
            if (row->letter)
                text_addf(&page->text, "-%c\t%s\t%s\n", row->letter, kinds[row->kind], row->help);
        }
    } else if (queries || strcmp(what, kinds[ARGUMENT_PROPERTY]) == 0) {
        for (enum prop_id id = 0; id < (queries ? PROP_COUNT : FIRST_ROOT_PROP); id++)
            if (prop_is_query(id))
                text_addf(&page->text, "%s\n",
                          queries ? props[id].name : prop_short_name(page->arena, id));
    }
    return page->text.length;
}
