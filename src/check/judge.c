/* Lists of conditions: what they need asked, which devices they keep, and the verdict. */
#include "parse.h"

bool condition_holds(const struct condition *condition, const struct platform *platform,
                     const struct device *device)
{
    EACH(term, condition->terms)
        if (term_holds(term, platform, device))
            return true;
    return false;
}

unsigned runs_needed(const condition_list *conditions)
{
    unsigned runs = 0;
    EACH(condition, *conditions)
        EACH(term, condition->terms)
            runs |= term->id == PROP_COUNT ? RUN_BIT(term->run) : 0;
    return runs;
}

bool could_meet(const condition_list *conditions, const struct chosen *chosen)
{
    EACH(condition, *conditions)
        if (!runs_needed(&(condition_list){condition, 1}) &&
            !condition_holds(condition, chosen->platform, chosen->device))
            return false;
    return true;
}

void request_conditions(struct request *request, const condition_list *conditions, unsigned want)
{
    request->runs |= runs_needed(conditions);
    EACH(condition, *conditions) {
        EACH(term, condition->terms) {
            /* Results find their device by its number and its name. */
            enum prop_id id = term->id == PROP_COUNT ? P_CL_DEVICE_NAME : term->id;
            request_want(request, id, want);
            request_want(request, prop_twin(id), want);
            if (asks_for_language_version(term)) /* for term_remark() */
                request_want(request, P_CL_DEVICE_OPENCL_C_ALL_VERSIONS, want);
        }
    }
}

static bool meets_all(const void *conditions, const struct platform *platform,
                      const struct device *device)
{
    EACH(condition, *(const condition_list *)conditions)
        if (!condition_holds(condition, platform, device))
            return false;
    return true;
}

void select_by(struct request *request, const condition_list *conditions)
{
    request_conditions(request, conditions, WANT_FIRST);
    request->keep = conditions->count ? meets_all : NULL;
    request->keep_context = conditions;
}

struct verdict judge(struct arena *arena, const chosen_list *devices,
                     const condition_list *conditions, size_t required)
{
    struct verdict verdict = {.conditions = conditions, .required = required};
    EACH(chosen, *devices) {
        struct device_verdict device = {.chosen = *chosen};
        EACH(condition, *conditions)
            if (!condition_holds(condition, chosen->platform, chosen->device))
                LIST_ADD(arena, device.unmet, condition);
        verdict.matching += !device.unmet.count;
        LIST_ADD(arena, verdict.devices, device);
    }
    return verdict;
}

bool is_unmet(const struct device_verdict *device, const struct condition *condition)
{
    EACH(unmet, device->unmet)
        if (*unmet == condition)
            return true;
    return false;
}
