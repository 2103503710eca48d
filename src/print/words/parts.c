/* Words for parts, changes and machines. */
#include "../rows.h"

#include "clinfo/print_comparison.h"

#include <string.h>

const char *part_title(struct arena *arena, const struct part *part)
{
    const char *name = part_name(part, "(no name)");
    if (part->platform)
        return arena_printf(arena, "%d:%d %s", part->platform->number, part->number, name);
    return part->number == NOWHERE ? name : arena_printf(arena, "%d %s", part->number, name);
}

static const char *outcome_text(struct arena *arena, const struct part *device,
                                const struct result *outcome)
{
    double figure = figure_of(device, outcome);
    return figure > 0
               ? arena_printf(arena, "%s %s", figure_text(arena, figure), outcome->workload->unit)
           : outcome ? task_status_names[outcome->status]
                     : "not run";
}

const char *workload_name(struct arena *arena, const struct workload *workload)
{
    return arena_printf(arena, "%s %s", run_suites[workload->unit ? RUN_BENCH : RUN_SELF_TEST].name,
                        workload->id);
}

const char *row_name(struct arena *arena, enum prop_id id)
{
    return id == P_IMAGE_FORMATS    ? "image-formats"
           : id == P_DEVICE_COUNT   ? "device-count"
           : id == P_PLATFORM_COUNT ? "platform-count"
                                    : prop_short_name(arena, id);
}

const char *row_text(struct arena *arena, const struct object *object, enum prop_id id)
{
    const struct answer *formats = id == P_IMAGE_FORMATS ? value_of(object, id) : NULL;
    return formats
               ? arena_printf(arena, "%u formats", (unsigned)formats->count / IMAGE_FORMAT_FIELDS)
               : brief_text(arena, object, id);
}

struct change_words words_for_change(struct arena *arena, const struct difference *difference,
                                     const struct change *change)
{
    if (change->id == PROP_COUNT) {
        return (struct change_words){workload_name(arena, changed_workload(change)),
                                     outcome_text(arena, difference->old, change->old_outcome),
                                     outcome_text(arena, difference->new, change->new_outcome)};
    }
    const struct object *old = &difference->old->traits->object;
    const struct object *new = &difference->new->traits->object;
    struct change_words words = {.subject = row_name(arena, change->id)};
    if (change->added.count || change->removed.count)
        return words;
    words.old = row_text(arena, old, change->id);
    words.new = row_text(arena, new, change->id);
    /* Rounding can hide the change. */
    if (strcmp(words.old, words.new) == 0) {
        words.old = human_text(arena, old, change->id);
        words.new = human_text(arena, new, change->id);
    }
    return words;
}

int change_follows_gate(const struct difference *difference, const struct change *change)
{
    if (change->id == PROP_COUNT)
        return 0;
    return (state_of(&difference->old->traits->object, change->id) == ANSWER_NOT_APPLICABLE) -
           (state_of(&difference->new->traits->object, change->id) == ANSWER_NOT_APPLICABLE);
}

const char *some_of(struct arena *arena, const string_list *items, size_t most,
                    const char *separator)
{
    if (items->count <= most)
        return joined(arena, items, separator);
    return arena_printf(arena, "%s and %zu more",
                        joined(arena, &(string_list){items->items, most - 1}, separator),
                        items->count - most + 1);
}

const char *labels_text(struct arena *arena, const machine_list *machines, size_t most)
{
    const char *hosts = folded_hosts(arena, machines);
    string_list labels = {0};
    if (hosts)
        LIST_ADD(arena, labels, hosts);
    EACH(machine, *machines)
        if ((*machine)->label != (*machine)->hostname)
            LIST_ADD(arena, labels, (*machine)->label);
    return some_of(arena, &labels, most, ", ");
}

const char *hardware_text(struct arena *arena, const struct profile *profile, bool with_drivers)
{
    enum { MOST_MODELS = 4 };
    struct lookup counts = {.arena = arena};
    string_list models = {0};
    EACH(device, profile->devices) {
        const char *driver =
            with_drivers ? text_of(&device->traits->object, P_CL_DRIVER_VERSION, NULL) : NULL;
        const char *model = arena_printf(arena, "%s%s%s", part_name(device, "(no name)"),
                                         driver ? ", driver " : "", driver ? driver : "");
        void **count = lookup_text(&counts, model);
        if (!*count) {
            *count = arena_array(arena, 1, sizeof(size_t));
            LIST_ADD(arena, models, model);
        }
        ++*(size_t *)*count;
    }
    EACH(model, models) {
        size_t count = *(size_t *)*lookup_text(&counts, *model);
        *model = count > 1 ? arena_printf(arena, "%zu x %s", count, *model) : *model;
    }
    return models.count                  ? some_of(arena, &models, MOST_MODELS, "; ")
           : profile_lacks_some(profile) ? "no device is listed"
                                         : "no device";
}

const char *fleet_text(struct arena *arena, const struct fleet *fleet)
{
    size_t count = fleet->machines.count;
    if (fleet->groups.count > 1)
        return arena_printf(arena, "%zu machines in %zu groups", count, fleet->groups.count);
    return arena_printf(arena, "%zu machine%s%s", count, plural(count),
                        count < 2               ? ""
                        : fleet_is_alike(fleet) ? ", all alike"
                        : fleet->groups.items[0].fullest->profile->devices.count
                            ? ", with too little known to call them equal"
                            : ", with no device");
}
