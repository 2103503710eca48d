/* The self-test's and the benchmark's results. A saved report has them as the two modes print them.
 */
#include "json_values.h"
#include "sections.h"

#include "clinfo/mode_json.h"

#include <math.h>
#include <string.h>

static void put_result(json_object *json, const struct result *result)
{
    json_put_text(json, "id", result->workload->id);
    json_put_text(json, "status", task_status_names[result->status]);
    if (result->warns)
        json_put_bool(json, "warning", true);
    if (result->timed_out)
        json_put_bool(json, "timed_out", true);
    json_put_text(json, "detail", *result->detail ? result->detail : NULL);
    if (!has_figure(result))
        return;
    json_put(json, "value", json_figure(result->value));
    json_put_text(json, "unit", result->workload->unit);
    if (result->host_value > 0 && result->value > 0) {
        json_put(json, "host_value", json_figure(result->host_value));
        json_put(json, "speedup", json_figure(result->host_value / result->value));
        json_put(json, "elements_timed", json_object_new_uint64(result->elements));
    }
}

void add_results_json(json_object *root, const struct report *report, const chosen_list *devices,
                      enum run_kind kind)
{
    json_object *json = json_put_object(root, run_suites[kind].json_key);
    json_put_bool(json, "passed", devices_pass(devices, kind));
    json_put_text(json, "time", run_time(report, kind));
    json_object *array = json_put_array(json, "devices");
    EACH(chosen, *devices) {
        result_list results = results_of(chosen->device, kind);
        json_object *device = device_to_json(chosen);
        json_put_bool(device, "passed", results_pass(results));
        json_object *entries = json_put_array(device, "results");
        EACH(result, results)
            put_result(json_append_object(entries), result);
        json_object_array_add(array, device);
    }
}

void add_runs_json(json_object *root, const struct report *report)
{
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        if (!run_time(report, kind))
            continue;
        chosen_list devices = {0};
        EACH(platform, report->platforms)
            EACH(device, platform->online)
                if (results_of(device, kind).count)
                    LIST_ADD(report->arena, devices, (struct chosen){platform, device});
        add_results_json(root, report, &devices, kind);
    }
}

static const char *text_at(struct arena *arena, json_object *json, const char *key)
{
    return text_from_json(arena, member(json, key, json_type_string));
}

/* Negative unless it is a finite number from 0 up. */
static double figure_at(json_object *json, const char *key)
{
    json_object *number = member(json, key, json_type_double);
    number = number ? number : member(json, key, json_type_int);
    return number && isfinite(json_object_get_double(number)) ? json_object_get_double(number) : -1;
}

/* A figure in another unit than ours must not pass for ours. */
static const struct workload *workload_for(struct arena *arena, enum run_kind kind, const char *id,
                                           const char *unit)
{
    const struct workload *known = workload_named(kind, id);
    if (known && (!unit || (known->unit && strcmp(known->unit, unit) == 0)))
        return known;
    struct workload *foreign = arena_array(arena, 1, sizeof *foreign);
    *foreign = (struct workload){.id = id, .title = id, .unit = unit};
    return foreign;
}

static bool read_result(struct arena *arena, enum run_kind kind, json_object *json,
                        struct result *result)
{
    const char *id = text_at(arena, json, "id");
    const char *status = text_at(arena, json, "status");
    const char *detail = text_at(arena, json, "detail");
    if (!id || !status)
        return false;
    *result = (struct result){
        .workload = workload_for(arena, kind, id, text_at(arena, json, "unit")),
        .warns = json_object_get_boolean(member(json, "warning", json_type_boolean)),
        .detail = detail ? detail : "",
        .value = figure_at(json, "value"),
        .host_value = fmax(0, figure_at(json, "host_value"))};
    number_from_json(member(json, "elements_timed", json_type_int), &result->elements);
    while (strcmp(status, task_status_names[result->status]) != 0)
        if (++result->status > TASK_SKIPPED)
            return false;
    result->timed_out = result->status == TASK_FAILED &&
                        json_object_get_boolean(member(json, "timed_out", json_type_boolean));
    return !has_figure(result) || result->value >= 0;
}

static bool read_device(struct report *report, enum run_kind kind, json_object *json)
{
    enum { MOST_RESULTS = 256 };
    json_object *platform = member(json, "platform", json_type_int);
    json_object *number = member(json, "device", json_type_int);
    json_object *array = member(json, "results", json_type_array);
    if (!platform || !number || !array || array_length(array) > MOST_RESULTS)
        return false;
    result_list results = {.count = array_length(array)};
    results.items = arena_array(report->arena, results.count, sizeof *results.items);
    for (size_t i = 0; i < results.count; i++)
        if (!read_result(report->arena, kind, json_object_array_get_idx(array, i),
                         &results.items[i]))
            return false;
    /* -d and --select leave devices out of a file, and not their results. */
    const struct device *device = device_numbered(
        report, (struct device_number){json_object_get_int(platform), json_object_get_int(number)});
    if (device)
        set_results(report, device, kind, results);
    return true;
}

bool read_runs(struct report *report, json_object *root)
{
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        json_object *json = json_object_object_get(root, run_suites[kind].json_key);
        if (!json)
            continue;
        const char *time = text_at(report->arena, json, "time");
        json_object *devices = member(json, "devices", json_type_array);
        if (!time || !devices)
            return false;
        set_run_time(report, kind, time);
        for (size_t i = 0; i < array_length(devices); i++)
            if (!read_device(report, kind, json_object_array_get_idx(devices, i)))
                return false;
    }
    return true;
}
