/* Finds, by trial, which few of many differences cost a target its devices. */
#include "target.h"

#include "clinfo/workloads.h"

#include <CL/cl.h>
#include <string.h>

enum { MOST_TRIALS = 96 };

struct request request_for_sight(void)
{
    struct request request = {0};
    request_want(&request, P_LIBRARY, WANT_ASKED);
    request_want(&request, P_CL_DEVICE_NAME, WANT_ASKED);
    request_want(&request, P_CL_DEVICE_TYPE, WANT_ASKED);
    return request;
}

/* Oclgrind, a simulator, claims to be a CPU too. */
bool is_a_gpu(const struct device *device)
{
    uint64_t type = number_of(&device->object, P_CL_DEVICE_TYPE, 0);
    return (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU);
}

static bool ran_the_kernel(const struct device *device)
{
    const struct answer *result = device->results;
    return result && result->count == TASK_FIELD_COUNT &&
           result->numbers[TASK_STATUS] == TASK_PASSED;
}

struct sight sight_of(struct arena *arena, const struct trial *trial)
{
    struct sight sight = {.known = !trial->error, .by_kernel = trial->request->tasks};
    const struct report *report = trial->report;
    EACH(platform, report->platforms) {
        const char *library = text_of(&platform->object, P_LIBRARY, NULL);
        if (platform->online.count && library)
            LIST_ADD(arena, sight.libraries, library);
        EACH(device, platform->online) {
            if (sight.by_kernel && !ran_the_kernel(device))
                continue;
            LIST_ADD(arena, sight.devices, text_of(&device->object, P_CL_DEVICE_NAME, "a device"));
            sight.gpus += is_a_gpu(device);
        }
    }
    sight.failure = load_failure(report) ? failure_event(arena, load_failure(report))
                                         : text_of(&report->root, P_LOADER_ERROR, NULL);
    return sight;
}

static void use_system_copy(struct host *host, const struct adjustment *change)
{
    string_list preloaded = {0};
    LIST_ADD(host->arena, preloaded, change->wanted);
    EACH(library, host->preloaded)
        if (strcmp(*library, change->subject) != 0)
            LIST_ADD(host->arena, preloaded, *library);
    host->preloaded = preloaded;
}

static void lift_limit(struct arena *arena, struct circumstances *circumstances, const char *name)
{
    struct circumstances before = *circumstances;
    *circumstances = (struct circumstances){0};
    EACH(limit, before.limits)
        if (strcmp(lifting_of(arena, limit).subject, name) != 0)
            LIST_ADD(arena, circumstances->limits, *limit);
}

static void add_driver(struct arena *arena, const struct view *view, struct setup *setup,
                       const char *library)
{
    EACH(own, view->drivers)
        if (!setup->replaces_drivers)
            LIST_ADD(arena, setup->libraries, own->library);
    setup->replaces_drivers = true;
    LIST_ADD(arena, setup->libraries, library);
}

const char *entry_wanted(const struct adjustment *change)
{
    return change->wanted - strlen("=") - strlen(change->subject);
}

struct trial trial_with(const struct isolation *isolation, const struct view *view,
                        const adjustment_list *changes, enum way_of_seeing way)
{
    struct host host = *isolation->host;
    struct arena *arena = host.arena;
    struct isolation changed = *isolation;
    struct request *request = arena_array(arena, 1, sizeof *request);
    struct trial trial = {.request = request, .watched = way == BY_WATCHING, .skips_exit = true};
    changed.host = &host;
    *request = request_for_sight();
    if (way == BY_KERNEL) {
        request_workloads(request, &kernel_check);
        /* PoCL would take the kernel from the first trial that built it. */
        LIST_ADD(arena, trial.setup.variables, "POCL_KERNEL_CACHE=0");
    }
    EACH(change, *changes) {
        if (change->kind == ADJUST_LOADER)
            host.loader = change->wanted;
        else if (change->kind == ADJUST_LIBRARY)
            use_system_copy(&host, change);
        else if (change->kind == ADJUST_LIMIT)
            lift_limit(arena, &changed.circumstances, change->subject);
        else if (change->kind == ADJUST_DRIVER)
            add_driver(arena, view, &trial.setup, change->wanted);
        else
            host.environment = environment_with(
                arena, &host.environment, change->unsets ? change->subject : entry_wanted(change));
    }
    run_trials(&trial, 1, &changed);
    return trial;
}

struct sight sight_as_it_is(const struct isolation *isolation, const struct view *view,
                            enum way_of_seeing way)
{
    struct trial trial = trial_with(isolation, view, &(adjustment_list){0}, way);
    return sight_of(isolation->host->arena, &trial);
}

struct search {
    enum way_of_seeing way;
    const struct isolation *isolation;
    const struct view *view;
    adjustment_list candidates;
    bool *applied;
    struct sight best;
    size_t trials;
};

static adjustment_list applied_changes(const struct search *search)
{
    adjustment_list changes = {0};
    for (size_t i = 0; i < search->candidates.count; i++)
        if (search->applied[i])
            LIST_ADD(search->isolation->host->arena, changes, search->candidates.items[i]);
    return changes;
}

static struct sight try_applied(struct search *search)
{
    adjustment_list changes = applied_changes(search);
    struct trial trial = trial_with(search->isolation, search->view, &changes, search->way);
    search->trials++;
    return sight_of(search->isolation->host->arena, &trial);
}

/* Leaves the range out if that costs nothing. */
static bool do_without(struct search *search, size_t from, size_t to)
{
    size_t count = search->candidates.count;
    bool *before = search->applied;
    search->applied = memcpy(arena_array(search->isolation->host->arena, count, 1), before, count);
    memset(search->applied + from, 0, to - from);
    if (memcmp(before, search->applied, count) == 0)
        return true;
    struct sight sight =
        memchr(search->applied, true, count) ? try_applied(search) : (struct sight){0};
    if (sees_more(&search->best, &sight)) {
        search->applied = before;
        return false;
    }
    search->best = sight;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the range */
static void narrow(struct search *search, size_t from, size_t to)
{
    if (search->trials >= MOST_TRIALS || do_without(search, from, to) || to - from == 1)
        return;
    narrow(search, from, (from + to) / 2);
    narrow(search, (from + to) / 2, to);
}

/* All at once can overshoot, as when the program needs one of its own variables. */
static bool find_a_start(struct search *search, const struct sight *as_found)
{
    static const unsigned choices[] = {~0U, 1U << ADJUST_VARIABLE,
                                       ~(1U << ADJUST_VARIABLE | 1U << ADJUST_LOADER)};
    for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
        size_t count = 0;
        for (size_t i = 0; i < search->candidates.count; i++)
            count += search->applied[i] = choices[choice] >> search->candidates.items[i].kind & 1;
        if (!count || (choice && count == search->candidates.count))
            continue;
        search->best = try_applied(search);
        if (sees_more(&search->best, as_found))
            return true;
    }
    return false;
}

/* Most of the differences are these, and one trial mostly rules them all out. */
static bool is_a_long_shot(const struct adjustment *change)
{
    return change->kind == ADJUST_VARIABLE && !known_variable_named(change->subject) &&
           strcmp(change->subject, "PATH") != 0;
}

adjustment_list fewest_changes(const struct isolation *isolation, const struct view *view,
                               adjustment_list candidates, struct sight *sight)
{
    struct arena *arena = isolation->host->arena;
    struct search search = {.way = sight->by_kernel ? BY_KERNEL : BY_LISTING,
                            .isolation = isolation,
                            .view = view,
                            .applied = arena_array(arena, candidates.count, sizeof(bool))};
    /* Where either of two changes would do, the earlier is dropped. */
    size_t long_shots = 0;
    for (enum adjustment_kind kind = 0; kind < ADJUST_KIND_COUNT; kind++) {
        EACH(candidate, candidates)
            if (candidate->kind == kind && is_a_long_shot(candidate))
                LIST_ADD(arena, search.candidates, *candidate);
        long_shots = kind == ADJUST_VARIABLE ? search.candidates.count : long_shots;
        EACH(candidate, candidates)
            if (candidate->kind == kind && !is_a_long_shot(candidate))
                LIST_ADD(arena, search.candidates, *candidate);
    }
    if (!find_a_start(&search, sight))
        return (adjustment_list){0};
    narrow(&search, 0, long_shots);
    narrow(&search, long_shots, candidates.count);
    /* A search that was cut short would put variables into the report that are none of its
     * business. So would a driver that failed only the first time. */
    struct sight again = sight_as_it_is(isolation, view, search.way);
    if (search.trials >= MOST_TRIALS || !sees_more(&search.best, &again))
        return (adjustment_list){0};
    *sight = search.best;
    return applied_changes(&search);
}
