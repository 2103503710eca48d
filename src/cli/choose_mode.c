/* Which mode the options mean, and which of them do not go together. */
#include "command.h"

#include <string.h>

const struct mode *const mode_table[OPTION_COUNT] = {
    [O_SUMMARY] = &summary_mode,
    [O_GET] = &get_mode,
    [O_IMAGE_FORMATS] = &image_formats_mode,
    [O_DOCTOR] = &doctor_mode,
    [O_FIX] = &fix_mode,
    [O_SELF_TEST] = &results_mode,
    [O_BENCH] = &results_mode,
    [O_LIST_PROPS] = &property_list_mode,
    [O_SAVE] = &save_mode,
    [O_DIFF] = &diff_mode,
    [O_COMPARE] = &compare_mode,
    [O_COMPLETE] = &complete_mode,
    [O_HELP] = &help_mode,
    [O_VERSION] = &version_mode,
    [O_REPORT] = &doctor_mode,
};

static enum option_id first_of(option_set set)
{
    return (enum option_id)__builtin_ctzll(set);
}

static const char *spelt(struct arena *arena, enum option_id id)
{
    return id == O_COMMAND ? "a command after --"
                           : arena_printf(arena, "--%s", option_table[id].name);
}

/* The option whose mode allows the most of the others, as --doctor does --save; or OPTION_COUNT. */
static enum option_id leading_option(option_set seen)
{
    enum option_id leader = OPTION_COUNT;
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if ((seen & OPTION(id)) && mode_table[id] &&
            (leader == OPTION_COUNT || (mode_table[id]->allows & OPTION(leader))))
            leader = id;
    bool chooses = seen & (OPTION(O_SELECT) | OPTION(O_DEVICE));
    return leader == OPTION_COUNT && chooses && (seen & OPTION(O_COMMAND)) ? O_COMMAND : leader;
}

static const struct mode *mode_of(const struct parser *parser, enum option_id leader)
{
    option_set listing_options =
        OPTION(O_LIST) | OPTION(O_PROP) | OPTION(O_RAW) | OPTION(O_HUMAN) | OPTION(O_HTML);
    if ((leader == O_DOCTOR || leader == O_REPORT) && (parser->seen & TARGET_OPTIONS))
        return &application_mode;
    if (leader == O_COMMAND)
        return &chosen_command_mode;
    if (leader != OPTION_COUNT)
        return mode_table[leader];
    return parser->options->min_devices && !(parser->seen & listing_options) ? &require_mode
                                                                             : &listing_mode;
}

static const char *refusal(const struct parser *parser, enum option_id leader,
                           enum option_id refused)
{
    static const char *const homes[OPTION_COUNT] = {
        [O_COMMAND] = "--doctor, or with only --select or -d",
        [O_PID] = "--doctor",
        [O_USER] = "--doctor",
        [O_YES] = "--fix",
        [O_IGNORE] = "--diff or --compare",
        [O_JUNIT] = "--require, --self-test, --bench, --doctor, --diff or --compare"};
    struct arena *arena = parser->arena;
    if (homes[refused] && !(leader == O_FIX && (OPTION(refused) & TARGET_OPTIONS)))
        return arena_printf(arena, "%s goes with %s", spelt(arena, refused), homes[refused]);
    if (mode_table[refused] || refused == O_LIST || refused == O_PROP)
        return arena_printf(arena, "%s and %s are different modes; give one", spelt(arena, leader),
                            spelt(arena, refused));
    if ((leader == O_DOCTOR || leader == O_REPORT) && (parser->seen & TARGET_OPTIONS))
        leader = first_of(parser->seen & TARGET_OPTIONS);
    const char *nature = parser->options->mode->nature;
    return arena_printf(arena, "%s%s%s cannot be used with %s", spelt(arena, leader),
                        nature ? arena_printf(arena, " %s,", nature) : "", nature ? " so it" : "",
                        spelt(arena, refused));
}

static option_set allowed_options(const struct parser *parser, enum option_id leader)
{
    option_set allowed = parser->options->mode->allows | OPTION(leader);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        allowed |= option_table[id].anywhere ? OPTION(id) : 0;
    /* A file needs no worker to do without, and a requirement is a check in any mode. */
    if (was_given(parser, O_FROM))
        allowed |= OPTION(O_NO_ISOLATE);
    if (parser->seen & REQUIREMENT_OPTIONS)
        allowed |= OPTION(O_JUNIT);
    if (allowed & OPTION(O_HTML))
        allowed |= OPTION(O_MARKDOWN);
    return allowed;
}

static const char *check_pairs(const struct parser *parser)
{
    static const enum option_id exclusive[][2] = {
        {O_JSON, O_HTML},   {O_JSON, O_MARKDOWN}, {O_HTML, O_MARKDOWN}, {O_REPORT, O_JSON},
        {O_REPORT, O_HTML}, {O_PID, O_USER},      {O_PID, O_COMMAND},   {O_USER, O_COMMAND}};
    const struct options *options = parser->options;
    for (size_t i = 0; i < COUNT_OF(exclusive); i++)
        if (was_given(parser, exclusive[i][0]) && was_given(parser, exclusive[i][1]))
            return arena_printf(parser->arena, "%s cannot be used with %s; give one",
                                spelt(parser->arena, exclusive[i][0]),
                                spelt(parser->arena, exclusive[i][1]));
    EACH(id, options->gets)
        if (*id == GET_ID && options->mode != &get_mode)
            return "--get id is no property to compare; -d chooses a device by it";
    if (options->mode == &chosen_command_mode)
        return options->json ? "the command's output is its own, so --json cannot be used" : NULL;
    if ((parser->seen & TARGET_OPTIONS) &&
        (options->runs | runs_needed(&options->requirements) | runs_needed(&options->selection)))
        return "the self-test and the benchmark run with this shell's settings, so they say "
               "nothing of a command, a process or a user";
    return NULL;
}

/* What to do with a word that no mode takes, as in `clinfo doctor`. */
static const char *advice_on(const struct parser *parser, const char *word)
{
    struct arena *arena = parser->arena;
    struct nearest nearest = {.typed = word};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (id != O_COMMAND)
            nearest_offer(&nearest, option_table[id].name);
    if (was_given(parser, O_COLOR) && has_word("auto always never", word))
        return arena_printf(arena, "did you mean --color=%s?", word);
    if (!strpbrk(word, "./") && !path_exists(word) && nearest_plausible(&nearest))
        return arena_printf(arena, "did you mean --%s?", nearest.best);
    if (was_given(parser, O_DIFF))
        return "to compare more than two reports, use --compare";
    if (parser->options->report)
        return "put -- before a command, or write the report with > report.md";
    return parser->options->diagnoses ? "put -- before a command, or --from before a report"
                                      : "to read a report, use --from";
}

static const char *place_operands(const struct parser *parser)
{
    struct options *options = parser->options;
    const string_list *operands = &parser->operands;
    if (was_given(parser, O_COMPARE)) {
        options->files = *operands;
        return operands->count ? NULL : "--compare needs its FILE...";
    }
    size_t room = was_given(parser, O_DIFF);
    if (operands->count > room)
        return arena_printf(parser->arena, "unexpected argument '%s'; %s", operands->items[room],
                            advice_on(parser, operands->items[room]));
    if (operands->count && options->from)
        return "--from and the second file of --diff both name the new report; give one";
    if (operands->count)
        options->from = operands->items[0];
    return NULL;
}

const char *choose_mode(struct parser *parser)
{
    enum option_id leader = leading_option(parser->seen);
    parser->options->mode = mode_of(parser, leader);
    option_set refused = parser->seen & ~allowed_options(parser, leader);
    if (refused)
        return refusal(parser, leader, first_of(refused));
    const char *problem = check_pairs(parser);
    return problem ? problem : place_operands(parser);
}
