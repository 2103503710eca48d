/* Runs one trial that lists device names, and prints what came of it. Each argument is one of:
 *   library=PATH  set=NAME=VALUE  scratch=NAME  preload=PATH  user=UID  copies=N  timeout=MS
 *   usual=MS  deadline=MS  lift  watch  link  kernel */
#include "clinfo/worker.h"
#include "clinfo/workloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct plan {
    struct host host;
    struct identity identity;
    struct isolation isolation;
    struct request request;
    struct trial trial;
    size_t copies;
};

static void take(struct plan *plan, const char *argument)
{
    struct arena *arena = plan->host.arena;
    struct setup *setup = &plan->trial.setup;
    const char *value = strchr(argument, '=') ? strchr(argument, '=') + 1 : "";
    unsigned number = (unsigned)strtoul(value, NULL, 10);
    if (starts_with(argument, "library="))
        LIST_ADD(arena, setup->libraries, value);
    if (starts_with(argument, "set="))
        LIST_ADD(arena, setup->variables, value);
    if (starts_with(argument, "preload="))
        LIST_ADD(arena, plan->host.preloaded, value);
    if (starts_with(argument, "scratch="))
        setup->scratch_variable = value;
    if (starts_with(argument, "user=")) {
        plan->identity = (struct identity){.uid = number, .gid = number};
        plan->isolation.identity = &plan->identity;
    }
    if (starts_with(argument, "copies="))
        plan->copies = number;
    if (starts_with(argument, "timeout="))
        plan->trial.timeout_ms = (int)number;
    if (starts_with(argument, "usual=")) {
        plan->isolation.timeout_ms = (int)number;
        plan->isolation.waits_while_busy = plan->isolation.tell_progress = true;
    }
    if (starts_with(argument, "deadline="))
        plan->isolation.deadline = monotonic_seconds() + number / 1000.0;
    if (strcmp(argument, "kernel") == 0)
        request_workloads(&plan->request, &kernel_check);
    if (strcmp(argument, "link") == 0)
        request_want(&plan->request, P_DRIVER_LINK, WANT_ASKED);
    plan->trial.lifts_limits |= strcmp(argument, "lift") == 0;
    plan->trial.watched |= strcmp(argument, "watch") == 0;
    setup->replaces_drivers = setup->libraries.count;
}

static void print(const struct trial *trial)
{
    const struct report *report = trial->report;
    if (trial->error)
        printf("error %s\n", strerror(trial->error));
    if (trial->linker_unchanged)
        printf("copied %s\n", trial->start_failure ? trial->start_failure : "");
    EACH(platform, report->platforms)
        EACH(device, platform->online)
            printf("device %s\n", text_of(&device->object, P_CL_DEVICE_NAME, "?"));
    EACH(failure, report->failures)
        printf("failure %s\n", failure_event(report->arena, failure));
    EACH(library, trial->watching.libraries)
        printf("loaded %s\n", *library);
    const struct answer *link = value_of(&report->root, P_DRIVER_LINK);
    if (link)
        printf("link %d %s\n", (int)link->numbers[0], link->texts[1]);
    fputs(report->messages ? report->messages : "", stdout);
}

int main(int argc, char **argv)
{
    serve_if_worker(argc, argv);
    struct arena arena = {0};
    struct plan plan = {.host = {.arena = &arena, .environment = os_environment(&arena)},
                        .isolation = {.host = &plan.host, .timeout_ms = 20000},
                        .trial.request = &plan.request,
                        .copies = 1};
    plan.host.root = variable_in(&plan.host.environment, "CLINFO_ROOT");
    request_want(&plan.request, P_CL_DEVICE_NAME, WANT_ASKED);
    for (int i = 1; i < argc; i++)
        take(&plan, argv[i]);
    struct trial *trials = arena_array(&arena, plan.copies, sizeof *trials);
    for (size_t i = 0; i < plan.copies; i++)
        trials[i] = plan.trial;
    run_trials(trials, plan.copies, &plan.isolation);
    for (size_t i = 0; i < plan.copies; i++)
        print(&trials[i]);
    arena_free(&arena);
    return 0;
}
