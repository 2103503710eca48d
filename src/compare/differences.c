/* Lists the differences between two profiles. */
#include "internal.h"

struct differ {
    struct arena *arena;
    struct arena scratch;
    const struct focus *focus;
    struct diff diff;
    struct lookup told; /* pairs of traits, and the index of their difference */
};

/* Where a list is cut off, only its stated length can show that something is missing. */
static bool counts(const struct focus *focus, const struct difference *difference, enum prop_id id)
{
    if (id != P_DEVICE_COUNT && id != P_PLATFORM_COUNT)
        return focus->rows[id];
    return (difference->old->lacks_some || difference->new->lacks_some) &&
           (id == P_DEVICE_COUNT || focus_has_scope(focus, SCOPE_PLATFORM));
}

static void find_changes(struct differ *differ, struct difference *difference)
{
    const struct part *old = difference->old;
    const struct part *new = difference->new;
    EACH_PROP_OF(id, difference->scope) {
        struct change change = {.id = id};
        if (counts(differ->focus, difference, id) &&
            row_differs(differ->arena, old->traits, new->traits, id, &change))
            LIST_ADD(differ->arena, difference->changes, change);
    }
    EACH(before, old->traits->outcomes) {
        const struct result *after = outcome_like(new, before);
        /* Between machines, a figure is held against the whole group's. */
        if (outcomes_differ(before, after) ||
            (differ->focus->one_machine &&
             figures_differ(before->workload, figure_of(old, before), figure_of(new, after))))
            LIST_ADD(
                differ->arena, difference->changes,
                (struct change){.id = PROP_COUNT, .old_outcome = before, .new_outcome = after});
    }
    EACH(after, new->traits->outcomes)
        if (!outcome_like(old, after) && outcomes_differ(NULL, after))
            LIST_ADD(differ->arena, difference->changes,
                     (struct change){.id = PROP_COUNT, .new_outcome = after});
}

static void add_difference(struct differ *differ, const struct part *old, const struct part *new)
{
    const struct part *either = new ? new : old;
    struct difference difference = {.scope = either->traits->object.scope, .old = old, .new = new};
    size_t *told = NULL;
    if (!differ->focus->one_machine && difference.scope == SCOPE_DEVICE) {
        const void *pair[] = {old ? old->traits->rounded : NULL, new ? new->traits->rounded : NULL};
        void **slot = lookup_slot(&differ->told, pair, sizeof pair);
        told = *slot;
        if (told && *told != SIZE_MAX)
            LIST_ADD(differ->arena, differ->diff.differences.items[*told].alike, either);
        if (told)
            return;
        told = *slot = arena_array(&differ->scratch, 1, sizeof *told);
    }
    if (old && new)
        find_changes(differ, &difference);
    bool differs = difference.changes.count || !old || !new;
    if (told)
        *told = differs ? differ->diff.differences.count : SIZE_MAX;
    if (differs)
        LIST_ADD(differ->arena, differ->diff.differences, difference);
}

/* For each new part, the old part whose partner it is, or NULL. */
static const struct part **inverted(struct arena *arena, const part_list *old, const part_list *new,
                                    const struct part **partners)
{
    const struct part **inverse = arena_array(arena, new->count, sizeof(struct part *));
    for (size_t i = 0; i < old->count; i++)
        if (partners[i])
            inverse[partners[i] - new->items] = &old->items[i];
    return inverse;
}

/* One profile's parts, with their partners in the other. */
struct side {
    const struct profile *own;
    const struct profile *other;
    struct partners partners;
};

static bool other_may_have(const struct side *side, const struct part *part)
{
    const struct part *platform =
        part->platform ? side->partners.of_platform[part->platform - side->own->platforms.items]
                       : NULL;
    return platform ? platform->lacks_some : side->other->loader.lacks_some;
}

static void add_parts(struct differ *differ, const struct side sides[2], bool devices)
{
    for (const struct side *side = sides; side < sides + 2; side++) {
        const part_list *parts = devices ? &side->own->devices : &side->own->platforms;
        const struct part **partners =
            devices ? side->partners.of_device : side->partners.of_platform;
        bool is_old = side == sides;
        EACH(part, *parts) {
            const struct part *partner = partners[part - parts->items];
            if (partner && is_old)
                add_difference(differ, part, partner);
            else if (!partner && !other_may_have(side, part) &&
                     (devices || focus_has_scope(differ->focus, SCOPE_PLATFORM)))
                add_difference(differ, is_old ? part : NULL, is_old ? NULL : part);
        }
    }
}

struct diff diff_profiles(struct arena *arena, const struct focus *focus, const struct profile *old,
                          const struct profile *new)
{
    struct differ differ = {.arena = arena, .focus = focus, .diff = {.old = old, .new = new}};
    struct arena *scratch = differ.told.arena = &differ.scratch;
    struct partners partners = match_parts(scratch, focus, old, new);
    const struct side sides[] = {
        {old, new, partners},
        {new,
         old,
         {inverted(scratch, &old->platforms, &new->platforms, partners.of_platform),
          inverted(scratch, &old->devices, &new->devices, partners.of_device)}}};
    add_difference(&differ, &old->loader, &new->loader);
    add_parts(&differ, sides, false);
    add_parts(&differ, sides, true);
    find_failure_changes(arena, focus, &differ.diff);
    arena_free(scratch);
    return differ.diff;
}

struct diff diff_reports(struct arena *arena, const struct focus *focus, const struct report *old,
                         const struct report *new)
{
    struct pool pool = {.focus = focus, .kept.arena = arena};
    struct diff diff = diff_profiles(arena, focus, profile_of(&pool, old), profile_of(&pool, new));
    diff.host = host_changes(arena, diff.old->host, diff.new->host);
    struct known_rows known = {0};
    note_known_rows(&known, focus, diff.old);
    note_known_rows(&known, focus, diff.new);
    diff.old_doubt = doubt_about(arena, focus, &known, diff.old);
    diff.new_doubt = doubt_about(arena, focus, &known, diff.new);
    return diff;
}
