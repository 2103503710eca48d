/* Reads the command line by the table of options. */
#include "command.h"

#include <getopt.h>
#include <string.h>

enum { OPERAND = 1, FIRST_LONG = 256, DEFAULT_TIMEOUT_MS = 20000 };

/* The first option that `typed` abbreviates, or goes on from, as "benchmark" does; or NULL. */
static const char *option_begun(const char *typed)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const char *name = option_table[id].name;
        if (*name && strlen(typed) > 2 &&
            (starts_with(name, typed) ||
             (starts_with(typed, name) && (strlen(name) > 3 || typed[strlen(name)] == '-'))))
            return name;
    }
    return NULL;
}

static bool takes_argument(const char *name)
{
    enum option_id id = 0;
    while (option_table[id].name != name)
        id++;
    return option_table[id].kind;
}

static const char *unknown_option(struct arena *arena, const char *typed)
{
    const char *name = typed + strspn(typed, "-");
    struct nearest nearest = {.typed = arena_copy_n(arena, name, strcspn(name, "="))};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (id != O_COMMAND)
            nearest_offer(&nearest, option_table[id].name);
    const char *meant = option_begun(nearest.typed);
    meant = meant && nearest.distance > 2 ? meant : nearest_plausible(&nearest);
    /* --format=json is not --image-formats. */
    if (meant && nearest.distance && strchr(typed, '=') && !takes_argument(meant))
        meant = NULL;
    if (!meant || (typed[1] != '-' && strlen(name) == 1))
        return arena_printf(arena, "unknown option '%s'; see clinfo --help", typed);
    if (!nearest.distance && strchr(typed, '='))
        return arena_printf(arena, "--%s takes no value", nearest.best);
    return arena_printf(arena, "unknown option '%s'; did you mean --%s?", typed, meant);
}

static enum option_id id_of(int code)
{
    enum option_id id = code >= FIRST_LONG ? (enum option_id)(code - FIRST_LONG) : 0;
    while (code < FIRST_LONG && option_table[id].letter != code)
        id++;
    return id;
}

static const char *parse_colour(struct parser *parser, const char *text)
{
    /* The words of ls. */
    static const char *const words[] = {[COLOUR_AUTO] = "auto tty if-tty",
                                        [COLOUR_ALWAYS] = "always yes force",
                                        [COLOUR_NEVER] = "never no none"};
    for (enum colour_choice choice = 0; choice < COUNT_OF(words); choice++) {
        parser->options->colour = choice;
        if (*text && !strchr(text, ' ') && has_word(words[choice], text))
            return NULL;
    }
    return arena_printf(parser->arena, "--color takes auto, always or never, not '%s'", text);
}

static const char *apply(struct parser *parser, enum option_id id, const char *text)
{
    struct options *options = parser->options;
    if (id == O_HUMAN || id == O_RAW)
        options->listing.raw = id == O_RAW;
    if (id == O_ALL || id == O_ALWAYS_ALL)
        options->request.breadth = id == O_ALL ? BREADTH_ANSWERED : BREADTH_ALL;
    const char *problem = id == O_COLOR ? parse_colour(parser, text ? text : "always")
                          : option_table[id].kind && text ? parse_argument(parser, id, text)
                                                          : NULL;
    parser->seen |= OPTION(id);
    return problem;
}

/* Fills `longs`, and returns the short options. */
static const char *describe_to_getopt(struct arena *arena, struct option *longs)
{
    struct text letters = {0};
    text_add(&letters, "-:");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *row = &option_table[id];
        int argument = row->kind == ARGUMENT_FILES || row->kind == ARGUMENT_WHEN ? optional_argument
                       : row->kind                                               ? required_argument
                                                                                 : no_argument;
        if (id != O_COMMAND)
            *longs++ = (struct option){row->name, argument, NULL, FIRST_LONG + (int)id};
        if (row->letter)
            text_addf(&letters, "%c%s", row->letter, row->kind ? ":" : "");
    }
    return text_finish(&letters, arena);
}

/* What follows -- is files where the mode takes them, and otherwise a command. */
static const char *read_rest(struct parser *parser, char **rest, bool after_dashes)
{
    if (was_given(parser, O_COMPARE) || was_given(parser, O_DIFF)) {
        for (; *rest; rest++)
            LIST_ADD(parser->arena, parser->operands, *rest);
    } else if (*rest) {
        parser->options->command = rest;
        parser->seen |= OPTION(O_COMMAND);
    } else if (after_dashes && (parser->seen & DIAGNOSIS_OPTIONS)) {
        return was_given(parser, O_REPORT) ? "--report -- needs its COMMAND"
                                           : "--doctor -- needs its COMMAND";
    }
    return NULL;
}

/* Stops at --help or --version, whose mode it sets. */
static const char *read_arguments(struct parser *parser, int argc, char **argv)
{
    struct option longs[OPTION_COUNT] = {0};
    const char *shorts = describe_to_getopt(parser->arena, longs);
    int at = 1;
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1; at = optind) {
        code = strcmp(argv[at], "-?") == 0 ? 'h' : code;
        /* An abbreviation that works today would break when an option is added. */
        int meant = code == ':' ? optopt : code;
        if (code == '?' || (meant >= FIRST_LONG &&
                            strcspn(argv[at] + 2, "=") != strlen(option_table[id_of(meant)].name)))
            return unknown_option(parser->arena, argv[at]);
        /* Not -d with the device "octor". */
        if (code == 'd' && has_word("-doctor -diff -device", argv[at]))
            return unknown_option(parser->arena, argv[at]);
        if (code == ':')
            return arena_printf(parser->arena, "%s needs its %s", argv[at],
                                option_table[id_of(optopt)].argument);
        if (code == OPERAND) {
            LIST_ADD(parser->arena, parser->operands, optarg);
            continue;
        }
        enum option_id id = id_of(code);
        if (id == O_HELP || id == O_VERSION) {
            *parser->options = (struct options){.mode = mode_table[id], .sink = SINK_TEXT};
            return NULL;
        }
        const char *problem = apply(parser, id, optarg);
        if (problem)
            return problem;
    }
    return at < argc ? read_rest(parser, argv + optind, optind > at) : NULL;
}

static void set_switches(const struct parser *parser)
{
    struct options *options = parser->options;
    options->runs = (was_given(parser, O_SELF_TEST) ? RUN_BIT(RUN_SELF_TEST) : 0) |
                    (was_given(parser, O_BENCH) ? RUN_BIT(RUN_BENCH) : 0);
    options->summary = was_given(parser, O_SUMMARY);
    options->json = was_given(parser, O_JSON);
    options->report = was_given(parser, O_REPORT);
    options->diagnoses = parser->seen & DIAGNOSIS_OPTIONS;
    options->sink = was_given(parser, O_HTML)                          ? SINK_HTML
                    : options->report || was_given(parser, O_MARKDOWN) ? SINK_MARKDOWN
                                                                       : SINK_TEXT;
    options->yes = was_given(parser, O_YES);
    options->redact = was_given(parser, O_REDACT) || options->report;
    options->no_isolate = was_given(parser, O_NO_ISOLATE);
    options->request.offline = was_given(parser, O_OFFLINE);
    options->request.null_platform = was_given(parser, O_NULL_PLATFORM);
    options->listing.names_only = was_given(parser, O_LIST);
    options->listing.filtered = was_given(parser, O_PROP);
    options->listing.raw |= options->listing.filtered;
    options->min_devices += was_given(parser, O_REQUIRE) && !options->min_devices;
}

static void set_query_selection(struct arena *arena, struct options *options)
{
    EACH(condition, options->selection) {
        if (!runs_needed(&(condition_list){condition, 1})) {
            LIST_ADD(arena, options->query_selection, *condition);
            LIST_ADD(arena, options->request.selection, condition->source);
        }
    }
}

const char *parse_options(struct arena *arena, int argc, char **argv, struct options *options)
{
    *options = (struct options){.timeout_ms = DEFAULT_TIMEOUT_MS,
                                .listing.raw = argc && strstr(base_name(argv[0]), "raw")};
    struct parser parser = {.arena = arena, .options = options};
    const char *problem = read_arguments(&parser, argc, argv);
    if (problem || options->mode)
        return problem;
    string_list environment = os_environment(arena);
    const char *timeout = variable_in(&environment, "CLINFO_TIMEOUT");
    if (timeout && *timeout && !was_given(&parser, O_TIMEOUT) &&
        (problem = parse_timeout(&parser, "CLINFO_TIMEOUT", timeout)))
        return problem;
    options->timeout_was_given = was_given(&parser, O_TIMEOUT) || (timeout && *timeout);
    set_switches(&parser);
    set_query_selection(arena, options);
    problem = choose_mode(&parser);
    return problem ? problem : check_output_files(&parser);
}
