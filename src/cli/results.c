/* --self-test and --bench, by themselves and beside the doctor. */
#include "command.h"

static void request_results(struct command *command)
{
    request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
    if (command->options->sink != SINK_TEXT)
        request_want(&command->request, P_CL_PLATFORM_NAME, WANT_ASKED);
}

static bool obtain_results(struct command *command)
{
    const struct options *options = command->options;
    if (!options->from && !options->save)
        return obtain_with_run(command,
                               options->runs & RUN_BIT(RUN_SELF_TEST) ? RUN_SELF_TEST : RUN_BENCH);
    return obtain_shown(command);
}

bool has_asked_runs(struct command *command)
{
    const struct options *options = command->options;
    for (enum run_kind kind = 0; options->from && kind < RUN_KIND_COUNT; kind++) {
        if ((options->runs & RUN_BIT(kind)) && !run_time(command->report, kind)) {
            complain(command,
                     "the report after --from has no results of --%s; 'clinfo --%s --save FILE' "
                     "keeps them",
                     run_suites[kind].name, run_suites[kind].name);
            return false;
        }
    }
    return true;
}

bool show_results(struct command *command)
{
    const struct options *options = command->options;
    struct block *body = &command->document.body;
    if (!options->runs)
        return true;
    chosen_list devices = request_choose(&command->request, command->report);
    bool passed = true;
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        if (!(options->runs & RUN_BIT(kind)))
            continue;
        describe_results(body, &devices, kind);
        if (devices.count && (options->from || options->save))
            doc_add(body, (struct block){.text = arena_printf(command->arena, "Run at %s.",
                                                              run_time(command->report, kind)),
                                         .apart = true,
                                         .only = SINK_TEXT});
        passed &= devices_pass(&devices, kind);
    }
    if (passed && !options->diagnoses)
        doc_verdict(body, GREEN, "Every workload that ran gave the right results.")->only =
            SINK_PAGES;
    return passed;
}

/* The results, which command.c shows beside a diagnosis too, are all that this mode has. */
const struct mode results_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_SELF_TEST) | OPTION(O_BENCH) | OPTION(O_SAVE) |
              OPTION(O_HTML) | OPTION(O_JUNIT),
    .reporting = {.hints_at_cause = true, .needs_device = true},
    .request = request_results,
    .obtain = obtain_results,
};
