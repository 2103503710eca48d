/* Reads profiles, diffs and fleets. */
#include "clinfo/compare.h"

#include <string.h>

const char *unit_of(const struct result *outcome)
{
    return outcome->workload->unit ? outcome->workload->unit : "";
}

const char *part_kind(enum scope scope)
{
    return scope == SCOPE_DEVICE ? "device" : scope == SCOPE_PLATFORM ? "platform" : "loader";
}

const char *part_name(const struct part *part, const char *otherwise)
{
    const struct object *object = &part->traits->object;
    return text_of(object, scope_start(object->scope), otherwise);
}

const struct result *outcome_like(const struct part *device, const struct result *outcome)
{
    const struct workload *wanted = outcome->workload;
    EACH(own, device->traits->outcomes)
        if (strcmp(own->workload->id, wanted->id) == 0 &&
            strcmp(unit_of(own), unit_of(outcome)) == 0)
            return own;
    return NULL;
}

double figure_of(const struct part *device, const struct result *outcome)
{
    return outcome ? device->figures[outcome - device->traits->outcomes.items] : 0;
}

bool profile_lacks_some(const struct profile *profile)
{
    EACH(platform, profile->platforms)
        if (platform->lacks_some)
            return true;
    return profile->loader.lacks_some;
}

const struct workload *changed_workload(const struct change *change)
{
    return (change->new_outcome ? change->new_outcome : change->old_outcome)->workload;
}

bool diff_is_empty(const struct diff *diff)
{
    return !diff->differences.count && !diff->failures.count && !diff->errors.count;
}

bool diff_has_no_device(const struct diff *diff)
{
    return !diff->old->devices.count && !diff->new->devices.count;
}

bool diff_passes(const struct diff *diff)
{
    return diff_is_empty(diff) && !diff->old_doubt && !diff->new_doubt && !diff_has_no_device(diff);
}

bool fleet_is_alike(const struct fleet *fleet)
{
    EACH(machine, fleet->machines)
        if ((*machine)->doubt)
            return false;
    return fleet->groups.count == 1;
}
