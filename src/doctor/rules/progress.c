/* How far a driver got: which refusal most likely stopped it, and which of two outcomes is better.
 */
#include "trying.h"

#include <string.h>

enum { FOR_BEING_LAST = 35, FOR_BEING_NAMED = 45, FOR_GOING_ON = -45 };

static size_t stem_length(const char *path)
{
    size_t length = strlen(path);
    while (length && path[length - 1] >= '0' && path[length - 1] <= '9')
        length--;
    return length;
}

/* A driver counts up through renderD128, renderD129 and so on; only the first miss says much. */
static bool is_counting_up(const struct observation *observation, const struct refusal *refusal)
{
    size_t length = stem_length(refusal->path);
    if (!refusal->is_node || refusal->fault.code != FAULT_MISSING)
        return false;
    EACH(node, observation->nodes)
        if (stem_length(*node) == length && strncmp(*node, refusal->path, length) == 0)
            return true;
    EACH(other, observation->refusals)
        if (other != refusal && (other < refusal || other->fault.code != FAULT_MISSING) &&
            stem_length(other->path) == length && strncmp(other->path, refusal->path, length) == 0)
            return true;
    return false;
}

static int weight_of_kind(const struct refusal *refusal)
{
    enum fault_code code = refusal->fault.code;
    if (refusal->kind == TOUCH_CONTROL)
        return 55; /* drivers also find out what a kernel can do by asking */
    if (refusal->is_node)
        return code == FAULT_MISSING                                 ? 68
               : code == FAULT_DENIED || code == FAULT_NOT_PERMITTED ? 110
                                                                     : 80;
    if (code == FAULT_NO_SPACE)
        return 110;
    if (code == FAULT_DENIED || code == FAULT_NOT_PERMITTED || code == FAULT_READ_ONLY)
        return 70;
    if (*last_part(refusal->path) == '.')
        return 10; /* a user's own settings, which few users have */
    return refusal->is_library ? 50 : refusal->kind == TOUCH_EXECUTE ? 45 : 30;
}

static bool is_named(const struct outcome *outcome, const struct refusal *refusal)
{
    const char *name = last_part(refusal->path);
    bool named = strstr(outcome->messages, name);
    EACH(device, outcome->devices)
        named |= strstr(device->kernel_remark, name) != NULL;
    return named && strlen(name) > 2;
}

/* A driver gives up soon after the refusal that it cannot do without. */
int weight_of_refusal(const struct outcome *outcome, const struct refusal *refusal)
{
    const struct observation *observation = &outcome->observation;
    if (is_counting_up(observation, refusal))
        return 0;
    const struct refusal *next = refusal + 1;
    const struct refusal *end = observation->refusals.items + observation->refusals.count;
    while (next < end && is_counting_up(observation, next))
        next++;
    return weight_of_kind(refusal) + (next == end ? FOR_BEING_LAST : 0) +
           (is_named(outcome, refusal) ? FOR_BEING_NAMED : 0) +
           (refusal->went_on ? FOR_GOING_ON : 0);
}

const struct refusal *weightiest_refusal(const struct outcome *outcome, int *weight)
{
    const struct refusal *best = NULL;
    *weight = 0;
    EACH(refusal, outcome->observation.refusals) {
        int own = weight_of_refusal(outcome, refusal);
        if (own > 0 && own >= *weight) {
            best = refusal;
            *weight = own;
        }
    }
    return best;
}

/* Stopping at the same stage is progress if the driver now gets as far as being refused something.
 * Missing something is not: taking a variable away may have caused that. */
static bool meets_a_new_refusal(const struct outcome *before, const struct outcome *after)
{
    int old_weight = 0;
    int new_weight = 0;
    weightiest_refusal(before, &old_weight);
    const struct refusal *refusal = weightiest_refusal(after, &new_weight);
    EACH(known, before->observation.refusals)
        if (refusal && strcmp(known->path, refusal->path) == 0)
            return false;
    return refusal && new_weight >= WEIGHT_CLEAR && old_weight < WEIGHT_CLEAR &&
           !(refusal->fault.code == FAULT_MISSING && old_weight >= WEIGHT_POSSIBLE);
}

bool is_better(const struct outcome *before, const struct outcome *after)
{
    if (usable_gpus_in(after) != usable_gpus_in(before))
        return usable_gpus_in(after) > usable_gpus_in(before);
    if (usable_in(after) || usable_in(before))
        return usable_in(after) > usable_in(before);
    /* A driver that no longer crashes may only be giving up sooner. */
    if (before->stage == STAGE_DIES && after->stage != STAGE_UNUSABLE)
        return after->stage >= STAGE_NO_PLATFORM && meets_a_new_refusal(before, after) &&
               weightiest_refusal(after, &(int){0})->fault.code != FAULT_MISSING;
    return after->stage > before->stage ||
           (after->stage == before->stage && meets_a_new_refusal(before, after));
}
