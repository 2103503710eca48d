/* Reduces a report to its profile. */
#include "internal.h"

#include "clinfo/pasted.h"

static struct part device_part(struct pool *pool, const struct report *report,
                               const struct device *device)
{
    static const enum aspect aspects[] = {
        [RUN_SELF_TEST] = ASPECT_SELF_TEST, [RUN_BENCH] = ASPECT_BENCH};
    result_list outcomes = {0};
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        result_list results = results_of(device, kind);
        if (pool->focus->aspects & aspects[kind])
            EACH(result, results)
                LIST_ADD(report->arena, outcomes, *result);
    }
    double *figures = arena_array(pool->kept.arena, outcomes.count, sizeof *figures);
    for (size_t i = 0; i < outcomes.count; i++)
        figures[i] = has_figure(&outcomes.items[i]) ? outcomes.items[i].value : 0;
    return (struct part){.traits = keep_traits(pool, &device->object, outcomes),
                         .number = device->number,
                         .figures = figures};
}

/* -d and --select leave an empty entry in a file for a platform, so that the rest keep their
 * numbers. */
static bool is_placeholder(const struct platform *platform)
{
    EACH_PROP_OF(id, SCOPE_PLATFORM)
        if (prop_is_query(id) && answer_of(&platform->object, id)->state >= ANSWER_VALUE)
            return false;
    return !platform->online.count;
}

static void keep_parts(struct pool *pool, const struct report *report, struct profile *profile)
{
    struct arena *arena = pool->kept.arena;
    const struct request *request = pool->focus->request;
    /* Devices point at their platform, so the list must not move. */
    profile->platforms.items = arena_array(arena, report->platforms.count, sizeof(struct part));
    EACH(platform, report->platforms) {
        bool is_omitted = is_placeholder(platform);
        profile->omits_platforms |= is_omitted;
        if (is_omitted || !request_keeps_platform(request, platform)) {
            profile->loader.lacks_some |= platform->devices_missing;
            continue;
        }
        struct part *part = &profile->platforms.items[profile->platforms.count++];
        *part = (struct part){.traits = keep_traits(pool, &platform->object, (result_list){0}),
                              .number = platform->number,
                              .lacks_some = platform->devices_missing};
        EACH(device, platform->online) {
            if (!request_keeps_device(request, platform, device))
                continue;
            struct part kept = device_part(pool, report, device);
            kept.platform = part;
            part->device_count++;
            LIST_ADD(arena, profile->devices, kept);
        }
    }
}

struct profile *profile_of(struct pool *pool, const struct report *report)
{
    const struct focus *focus = pool->focus;
    struct arena scratch = {0};
    struct profile *profile = arena_array(pool->kept.arena, 1, sizeof *profile);
    profile->source = report->source;
    profile->made_null_calls = answer_of(&report->root, P_NULL_DEVICES)->state != ANSWER_NOT_ASKED;
    profile->is_cut = report->pasted && (report->pasted->cut_inside || report->pasted->cut_at_end);
    profile->loader = (struct part){.traits = keep_traits(pool, &report->root, (result_list){0}),
                                    .number = NOWHERE,
                                    .lacks_some = report->platforms_missing};
    keep_parts(pool, report, profile);
    statement_list failures = {0};
    statement_list errors = {0};
    if (focus->aspects & ASPECT_FAILURES)
        failures = failure_statements(&scratch, focus->request, report);
    if ((focus->aspects & ASPECT_FAILURES) && report->diagnosis)
        errors = error_statements(&scratch, report);
    profile->failures = keep_statements(pool, failures);
    profile->errors = keep_statements(pool, errors);
    if (report->host && (focus->aspects & ASPECT_HOST))
        profile->host = keep_statements(pool, host_statements(&scratch, report->host));
    text_free(&pool->key);
    arena_free(&scratch);
    return profile;
}
