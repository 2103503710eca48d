/* After drivers have loaded together and one has died: sees whether it is sound alone. */
#include "parts.h"

static bool died_on(const struct report *report, const struct platform *platform)
{
    bool died = false;
    EACH(failure, report->failures)
        died |= failure_is_fatal(failure) && failure->place.platform == platform->number &&
                failure->place.item < FIRST_ROOT_PROP && !failure->place.forced;
    return died && !platform->hangs;
}

/* If the driver is sound alone, takes its answers from there. */
static void retry_platform(struct report *report, struct platform *platform,
                           const struct request *request, const struct isolation *isolation)
{
    const char *library = text_of(&platform->object, P_LIBRARY, NULL);
    if (!library || !died_on(report, platform) || request->tasks)
        return;
    struct request plain = without_numbers(request);
    struct trial alone = {.setup = setup_with_only(report->arena, library),
                          .request = &plain,
                          .serial = true,
                          .skips_exit = true};
    run_trials(&alone, 1, isolation);
    if (alone.report->failures.count || alone.report->platforms.count != 1)
        return;
    platform->object = alone.report->platforms.items[0].object;
    platform->online = alone.report->platforms.items[0].online;
    platform->offline = alone.report->platforms.items[0].offline;
    EACH(failure, report->failures)
        if (failure_is_fatal(failure) && failure->place.platform == platform->number)
            failure->beside = "the other drivers";
}

static void blame_exit(struct report *report, const string_list *libraries,
                       const struct request *request, const struct isolation *isolation)
{
    /* Nothing can follow the exit, so that failure is the last. */
    struct failure *unexplained = &report->failures.items[report->failures.count - 1];
    if (libraries->count == 1) {
        unexplained->library = libraries->items[0];
        return;
    }
    struct request plain = without_numbers(request);
    trial_list trials = trials_for_each(report->arena, libraries, &plain);
    look_for_culprit(&trials, unexplained, isolation);
    size_t others = --report->failures.count;
    EACH(trial, trials) {
        const struct failure *alone = failure_at(trial->report, P_EXIT);
        if (alone) {
            LIST_ADD(report->arena, report->failures, *alone);
            report->failures.items[report->failures.count - 1].library =
                trial->setup.libraries.items[0];
        }
    }
    report->failures.count += report->failures.count == others;
}

void retry_alone(struct report *report, const struct request *request,
                 const struct isolation *isolation)
{
    struct registry registry =
        read_registry(isolation->host,
                      inspect_loader(isolation->host, text_of(&report->root, P_LOADER_PATH, NULL)));
    string_list libraries = registered_libraries(report->arena, &registry);
    if (failure_at(report, P_EXIT))
        blame_exit(report, &libraries, request, isolation);
    EACH(platform, report->platforms)
        if (libraries.count > 1)
            retry_platform(report, platform, request, isolation);
}
