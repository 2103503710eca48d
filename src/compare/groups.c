/* Puts machines into groups. "Equal as far as both are known" is not transitive, so a machine joins
 * a group only if it equals everyone in it, and those that say most choose first. */
#include "internal.h"

#include <stdlib.h>

/* Machines that agree, before those with a slow card are set apart. */
struct equals {
    twins_list twins;
    size_t size;
};

struct grouping {
    struct arena *arena;
    const struct focus *focus;
    LIST(struct equals *) sets;
};

static bool fits(const struct focus *focus, const struct equals *equals, const struct twins *twins)
{
    EACH(other, equals->twins)
        if (twins_differ(focus, *other, twins))
            return false;
    return true;
}

/* Leaves twins that fit several sets unplaced, unless `finally`. */
static void place(struct grouping *grouping, struct twins *twins, bool finally)
{
    struct equals *best = NULL;
    size_t fitting = 0;
    EACH(equals, grouping->sets) {
        if (!fits(grouping->focus, *equals, twins))
            continue;
        fitting++;
        best = !best || (*equals)->size > best->size ? *equals : best;
    }
    if (fitting > 1 && !finally)
        return;
    if (!best) {
        best = arena_array(grouping->arena, 1, sizeof *best);
        LIST_ADD(grouping->arena, grouping->sets, best);
    }
    LIST_ADD(grouping->arena, best->twins, twins);
    best->size += twins->machines.count;
    twins->is_placed = true;
    EACH(machine, twins->machines)
        (*machine)->undecided = fitting > 1;
}

/* ---- Groups ---- */

struct sorted_group {
    struct group group;
    const struct equals *equals;
};

static int by_position(const void *left, const void *right)
{
    size_t a = (*(struct fleet_machine *const *)left)->position;
    size_t b = (*(struct fleet_machine *const *)right)->position;
    return (a > b) - (a < b);
}

static int by_size(const void *left, const void *right)
{
    const machine_list *a = &((const struct sorted_group *)left)->group.machines;
    const machine_list *b = &((const struct sorted_group *)right)->group.machines;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    if (!a->items[0]->profile->devices.count != !b->items[0]->profile->devices.count)
        return a->items[0]->profile->devices.count ? -1 : 1;
    if (!a->items[0]->slow.count != !b->items[0]->slow.count)
        return a->items[0]->slow.count ? 1 : -1;
    return by_position(a->items, b->items);
}

typedef LIST(struct sorted_group) sorted_group_list;

/* Each machine with a slow card is a group of its own, unless every machine has one. */
static void add_groups(struct arena *arena, sorted_group_list *groups, const struct equals *equals)
{
    machine_list all = {0};
    struct group sound = {0};
    EACH(twins, equals->twins)
        EACH(machine, (*twins)->machines)
            LIST_ADD(arena, all, *machine);
    if (!all.count)
        return;
    find_slow_figures(arena, &all);
    EACH(machine, all)
        if (!(*machine)->slow.count)
            LIST_ADD(arena, sound.machines, *machine);
    for (size_t i = 0; sound.machines.count && i < all.count; i++)
        if (all.items[i]->slow.count)
            LIST_ADD(arena, *groups,
                     (struct sorted_group){
                         {.machines = {&all.items[i], 1}, .fullest = all.items[i]}, equals});
    if (!sound.machines.count)
        sound.machines = all;
    sound.fullest = sound.machines.items[0];
    qsort(sound.machines.items, sound.machines.count, sizeof(struct fleet_machine *), by_position);
    LIST_ADD(arena, *groups, (struct sorted_group){sound, equals});
}

/* The two that say most may happen to agree, but some two machines of different sets do not. */
static void tell_apart(struct grouping *grouping, const struct sorted_group *first,
                       struct sorted_group *other)
{
    struct group *group = &other->group;
    group->old = first->group.fullest;
    group->new = group->fullest;
    group->diff =
        diff_profiles(grouping->arena, grouping->focus, group->old->profile, group->new->profile);
    EACH(old, first->equals->twins) {
        EACH(new, other->equals->twins) {
            if (first->equals == other->equals || !diff_is_empty(&group->diff) ||
                !twins_differ(grouping->focus, *old, *new))
                continue;
            group->old = (*old)->first;
            group->new = (*new)->first;
            group->diff = diff_profiles(grouping->arena, grouping->focus, group->old->profile,
                                        group->new->profile);
        }
    }
    group->diff.host = host_changes(grouping->arena, first->group.host, group->host);
}

static void find_doubts(struct arena *arena, const struct focus *focus,
                        const machine_list *machines)
{
    struct known_rows known = {0};
    EACH(machine, *machines)
        note_known_rows(&known, focus, (*machine)->profile);
    EACH(machine, *machines)
        (*machine)->doubt = doubt_about(arena, focus, &known, (*machine)->profile);
}

group_list group_machines(struct arena *arena, const struct focus *focus,
                          const machine_list *machines)
{
    struct grouping grouping = {.arena = arena, .focus = focus};
    sorted_group_list sorted = {0};
    group_list groups = {0};
    if (!machines->count)
        return groups;
    label_machines(machines);
    twins_list all = find_twins(arena, focus, machines);
    for (int finally = 0; finally < 2; finally++)
        EACH(twins, all)
            if (!(*twins)->is_placed)
                place(&grouping, *twins, finally);
    EACH(equals, grouping.sets)
        add_groups(arena, &sorted, *equals);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, by_size);
    EACH(each, sorted) {
        group_hosts(arena, &each->group);
        find_doubts(arena, focus, &each->group.machines);
        if (each > sorted.items)
            tell_apart(&grouping, sorted.items, each);
        EACH(machine, each->group.machines)
            (*machine)->group = groups.count;
        LIST_ADD(arena, groups, each->group);
    }
    return groups;
}
