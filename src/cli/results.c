/* --self-test and --bench. */
#include "command.h"

static void request_results(struct command *command)
{
    command->request.runs |= command->options->runs;
    request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
    if (command->options->html)
        request_want(&command->request, P_CL_PLATFORM_NAME, WANT_ASKED);
}

static bool obtain_results(struct command *command)
{
    const struct options *options = command->options;
    if (!options->from && !options->save)
        return obtain_with_run(command,
                               options->runs & RUN_BIT(RUN_SELF_TEST) ? RUN_SELF_TEST : RUN_BENCH);
    if (!obtain_shown(command))
        return false;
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

static enum status show_results(struct command *command)
{
    const struct options *options = command->options;
    struct block *body = &command->document.body;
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
    if (passed)
        doc_verdict(body, GREEN, "Every workload that ran gave the right results.")->only =
            SINK_PAGES;
    return passed ? STATUS_DONE : STATUS_FAILED;
}

static void add_runs_json(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++)
        if (command->options->runs & RUN_BIT(kind))
            add_results_json(command->json, command->report, &devices, kind);
}

const struct mode results_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_SELF_TEST) | OPTION(O_BENCH) | OPTION(O_SAVE) |
              OPTION(O_HTML) | OPTION(O_JUNIT),
    .reporting = {.hints_at_cause = true, .needs_device = true},
    .request = request_results,
    .obtain = obtain_results,
    .show = show_results,
    .add_json = add_runs_json,
};
