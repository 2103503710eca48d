/* Finds the machines that are sure to be equal, so that only one of them need be compared. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static int by_bytes(const void *left, const void *right)
{
    return memcmp(left, right, 3 * sizeof(uintptr_t));
}

static void **twins_slot(struct lookup *seen, const struct profile *profile)
{
    size_t count = 2 + profile->platforms.count + profile->devices.count;
    uintptr_t(*key)[3] = must_have(calloc(count, sizeof *key));
    size_t used = 0;
    const part_list loader = {(struct part *)&profile->loader, 1};
    const part_list *lists[] = {&loader, &profile->platforms, &profile->devices};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH(part, *lists[i]) {
            key[used][0] = (uintptr_t)part->traits->rounded;
            key[used][1] = part->platform ? (uintptr_t)part->platform->traits : 0;
            key[used++][2] = part->lacks_some;
        }
    }
    qsort(key, used, sizeof *key, by_bytes);
    key[used][0] = (uintptr_t)profile->failures;
    key[used][1] = (uintptr_t)profile->errors;
    key[used][2] = 2 * profile->source + profile->made_null_calls;
    void **slot = lookup_slot(seen, key, count * sizeof *key);
    free(key);
    return slot;
}

static void sum_up(struct twins *twins, const struct focus *focus, const part_list *parts,
                   enum scope scope)
{
    bool complete = !profile_lacks_some(twins->first->profile);
    EACH(part, *parts)
        twins->known += part->traits->known;
    EACH_PROP_OF(id, scope) {
        bool exact = complete && focus->rows[id];
        uint32_t sum = 1;
        for (size_t i = 0; exact && i < parts->count; i++) {
            const struct kept_answer *kept = kept_answer_of(parts->items[i].traits->rounded, id);
            exact = kept && kept->hash;
            sum += exact ? kept->hash : 0;
        }
        twins->hashes[id] = exact ? sum : 0;
    }
}

static int by_knowledge(const void *left, const void *right)
{
    const struct twins *a = *(struct twins *const *)left;
    const struct twins *b = *(struct twins *const *)right;
    bool a_lacks = profile_lacks_some(a->first->profile);
    if (a_lacks != profile_lacks_some(b->first->profile))
        return a_lacks ? 1 : -1;
    if (a->known != b->known)
        return a->known > b->known ? -1 : 1;
    return strcmp(a->first->file, b->first->file);
}

twins_list find_twins(struct arena *arena, const struct focus *focus, const machine_list *machines)
{
    twins_list all = {0};
    struct lookup seen = {.arena = arena};
    EACH(machine, *machines) {
        void **slot = twins_slot(&seen, (*machine)->profile);
        if (!*slot) {
            *slot = arena_array(arena, 1, sizeof(struct twins));
            LIST_ADD(arena, all, *slot);
        }
        struct twins *twins = *slot;
        LIST_ADD(arena, twins->machines, *machine);
        if (!twins->first || strcmp((*machine)->file, twins->first->file) < 0)
            twins->first = *machine;
    }
    EACH(twins, all) {
        const struct profile *profile = (*twins)->first->profile;
        sum_up(*twins, focus, &(part_list){(struct part *)&profile->loader, 1}, SCOPE_ROOT);
        sum_up(*twins, focus, &profile->platforms, SCOPE_PLATFORM);
        sum_up(*twins, focus, &profile->devices, SCOPE_DEVICE);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof(struct twins *), by_knowledge);
    return all;
}

bool twins_differ(const struct focus *focus, const struct twins *a, const struct twins *b)
{
    if (!a->first->profile->devices.count != !b->first->profile->devices.count)
        return true;
    /* When every machine has its own clock rate, nearly all of a million pairs end here. */
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        if (a->hashes[id] != b->hashes[id] && a->hashes[id] && b->hashes[id])
            return true;
    struct arena scratch = {0};
    struct diff diff = diff_profiles(&scratch, focus, a->first->profile, b->first->profile);
    arena_free(&scratch);
    return !diff_is_empty(&diff);
}
