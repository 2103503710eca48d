#include "clinfo/runs.h"

#include <string.h>

static const struct workload tests[] = {
#define TEST(function, name, words) {.id = (name), .title = (words)},
#define FIGURE(...)
#include "clinfo/workloads.def"
#undef TEST
#undef FIGURE
};

static const struct workload figures[] = {
#define TEST(...)
#define FIGURE(function, ...) {__VA_ARGS__},
#include "clinfo/workloads.def"
#undef TEST
#undef FIGURE
};

const struct suite run_suites[RUN_KIND_COUNT] = {
    [RUN_SELF_TEST] = {"self-test", "self_test", tests, COUNT_OF(tests)},
    [RUN_BENCH] = {"bench", "bench", figures, COUNT_OF(figures)}};

const char *const task_status_names[] = {"passed", "failed", "skipped"};

const char *run_time(const struct report *report, enum run_kind kind)
{
    return report->runs ? report->runs->time[kind] : NULL;
}

result_list results_of(const struct device *device, enum run_kind kind)
{
    return device->runs ? device->runs->of[kind] : (result_list){0};
}

const struct result *result_named(const struct device *device, enum run_kind kind, const char *id)
{
    result_list results = results_of(device, kind);
    EACH(result, results)
        if (strcmp(result->workload->id, id) == 0)
            return result;
    return NULL;
}

const struct workload *workload_named(enum run_kind kind, const char *id)
{
    EACH(workload, run_suites[kind])
        if (strcmp(workload->id, id) == 0)
            return workload;
    return NULL;
}

size_t count_results(result_list results, enum task_status status)
{
    size_t count = 0;
    EACH(result, results)
        count += result->status == status;
    return count;
}

bool results_pass(result_list results)
{
    return count_results(results, TASK_PASSED) && !count_results(results, TASK_FAILED);
}

bool devices_pass(const chosen_list *devices, enum run_kind kind)
{
    EACH(chosen, *devices)
        if (!results_pass(results_of(chosen->device, kind)))
            return false;
    return devices->count;
}

bool has_figure(const struct result *result)
{
    return result->workload->unit && result->status == TASK_PASSED;
}

bool lower_is_better(const struct workload *workload)
{
    return workload->unit && has_word("ns us ms s", workload->unit);
}

const char *figure_text(struct arena *arena, double value)
{
    return arena_printf(arena, value >= 99.95 ? "%.0f" : value >= 0.001 ? "%#.3g" : "%.6f", value);
}

const char *status_text(const struct result *result)
{
    return result->timed_out ? "out of time" : task_status_names[result->status];
}

const char *result_text(struct arena *arena, const struct result *result)
{
    if (has_figure(result))
        return arena_printf(arena, "%s %s", figure_text(arena, result->value),
                            result->workload->unit);
    int length = (int)strcspn(result->detail, "\r\n");
    if (!length || (result->status == TASK_PASSED && !result->warns))
        return status_text(result);
    return arena_printf(arena, "%s%s %.*s", status_text(result), result->warns ? ", but" : ":",
                        length, result->detail);
}

static const char *cause_of_death(const struct report *report, struct place place)
{
    EACH(failure, report->failures)
        if (failure->place.item == place.item && failure->place.platform == place.platform &&
            failure->place.device == place.device)
            return failure_event(report->arena, failure);
    return "the driver failed";
}

struct result task_result(const struct report *report, const struct chosen *chosen, size_t index)
{
    const struct answer *answer =
        chosen->device->results ? &chosen->device->results[index] : &(struct answer){0};
    if (answer->count == TASK_FIELD_COUNT && answer->text_count &&
        answer->numbers[TASK_STATUS] <= TASK_SKIPPED)
        return (struct result){.status = (enum task_status)answer->numbers[TASK_STATUS],
                               .warns = answer->numbers[TASK_WARNS],
                               .detail = answer->texts[0],
                               .value = (double)answer->numbers[TASK_VALUE] / 1e6,
                               .host_value = (double)answer->numbers[TASK_HOST_VALUE] / 1e6,
                               .elements = answer->numbers[TASK_ELEMENTS]};
    if (answer->state == ANSWER_NOT_ASKED || answer->state == ANSWER_SKIPPED)
        return (struct result){.status = TASK_SKIPPED,
                               .detail = chosen->platform->hangs
                                             ? "the driver had run out of time too often"
                                             : "the driver had failed too often"};
    if (answer->state == ANSWER_ERROR)
        return (struct result){.status = TASK_SKIPPED,
                               .detail = "libOpenCL lacks the functions to run kernels"};
    struct place place = place_of(chosen->platform, chosen->device, (int)(PROP_COUNT + index));
    return (struct result){.status = TASK_FAILED,
                           .timed_out = answer->state == ANSWER_TIMED_OUT,
                           .detail = cause_of_death(report, place)};
}

void set_run_time(struct report *report, enum run_kind kind, const char *time)
{
    if (!report->runs)
        report->runs = arena_array(report->arena, 1, sizeof *report->runs);
    report->runs->time[kind] = time;
}

void set_results(struct report *report, const struct device *device, enum run_kind kind,
                 result_list results)
{
    struct device *own = (struct device *)device;
    if (!own->runs)
        own->runs = arena_array(report->arena, 1, sizeof *own->runs);
    own->runs->of[kind] = results;
}

const struct device *device_numbered(const struct report *report, struct device_number number)
{
    if ((size_t)number.platform >= report->platforms.count)
        return NULL;
    const device_list *online = &report->platforms.items[number.platform].online;
    /* Only a narrowed file has a device in another place than its number. */
    if ((size_t)number.device < online->count &&
        online->items[number.device].number == number.device)
        return &online->items[number.device];
    EACH(device, *online)
        if (device->number == number.device)
            return device;
    return NULL;
}

const char *run_outcome_text(struct arena *arena, const struct device *device, enum run_kind kind,
                             const struct workload *workload)
{
    result_list results = results_of(device, kind);
    const struct result *one = workload ? result_named(device, kind, workload->id) : NULL;
    if (one)
        return result_text(arena, one);
    if (workload || !results.count)
        return arena_printf(arena, "unknown: --%s was not run on this device",
                            run_suites[kind].name);
    size_t failed = count_results(results, TASK_FAILED);
    EACH(result, results)
        if (!results_pass(results) && result->status == (failed ? TASK_FAILED : TASK_SKIPPED))
            return arena_printf(arena, "%s %s%s", result->workload->id, result_text(arena, result),
                                failed > 1 ? arena_printf(arena, " (and %zu more)", failed - 1)
                                           : "");
    return task_status_names[TASK_PASSED];
}
