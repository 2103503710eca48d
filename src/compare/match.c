/* Pairs the devices and the platforms of two profiles, by the best evidence first. Each pass takes
 * time in proportion to the number of parts. */
#include "internal.h"

#include <string.h>

struct matching {
    struct arena *arena;
    const struct focus *focus;
    const part_list *old;
    const part_list *new;
    const struct part **partner; /* of each old part */
    bool *taken;                 /* of each new one */
    struct lookup *lasting;      /* the names of the platforms that both profiles have */
};

/* Adds what must be equal in a pair, or returns false if the part has no such thing. */
typedef bool key_maker(struct text *key, const struct part *part);

static bool uuid_key(struct text *key, const struct part *part)
{
    static const uint64_t blank[16];
    const struct answer *uuid = value_of(&part->traits->object, P_CL_DEVICE_UUID_KHR);
    if (uuid)
        text_add_n(key, uuid->numbers, sizeof blank);
    return uuid && memcmp(uuid->numbers, blank, sizeof blank) != 0;
}

static bool address_key(struct text *key, const struct part *part)
{
    uint64_t address[4];
    bool known = pci_address(&part->traits->object, address);
    text_add_n(key, address, sizeof address);
    return known;
}

static bool name_key(struct text *key, const struct part *part)
{
    /* A paste may have lost some of its spaces. */
    for (const char *at = part_name(part, ""); *at; at += strspn(at, " \t")) {
        size_t length = strcspn(at, " \t");
        text_add_n(key, at, length);
        at += length;
    }
    text_add_n(key, "", 1);
    return true;
}

static bool traits_key(struct text *key, const struct part *part)
{
    const void *traits[] = {part->traits->rounded, part->platform ? part->platform->traits : NULL};
    text_add_n(key, traits, sizeof traits);
    return true;
}

static bool empty_key(struct text *key, const struct part *part)
{
    (void)key, (void)part;
    return true;
}

static void pair(struct matching *matching, size_t old, const struct part *new)
{
    matching->partner[old] = new;
    matching->taken[new - matching->new->items] = true;
}

static void **name_slot(struct lookup *lookup, const struct part *part)
{
    struct text key = {0};
    name_key(&key, part);
    void **slot = lookup_slot(lookup, key.data, key.length);
    text_free(&key);
    return slot;
}

/* A device may turn up on a platform of another name only if its own is gone, as when a driver is
 * renamed. */
static bool may_change_platform(const struct matching *matching, const struct part *part)
{
    return !part->platform || !*name_slot(matching->lasting, part->platform);
}

static void **slot_of(const struct matching *matching, struct lookup *lookup, struct text *key,
                      const struct part *part, key_maker *make_key, bool within_platform)
{
    if (!within_platform && !may_change_platform(matching, part))
        return NULL;
    text_truncate(key, 0);
    if (within_platform)
        name_key(key, part->platform);
    return make_key(key, part) ? lookup_slot(lookup, text_string(key), key->length) : NULL;
}

/* Each takes the first free candidate, so that parts which are alike pair by position. */
static void pair_by(struct matching *matching, key_maker *make_key, bool within_platform)
{
    struct arena scratch = {0};
    struct lookup first = {.arena = &scratch};
    struct text key = {0};
    void **next = arena_array(&scratch, matching->new->count, sizeof *next);
    for (size_t j = matching->new->count; j--;) {
        struct part *new = &matching->new->items[j];
        void **slot = matching->taken[j]
                          ? NULL
                          : slot_of(matching, &first, &key, new, make_key, within_platform);
        if (slot) {
            next[j] = *slot;
            *slot = new;
        }
    }
    for (size_t i = 0; first.count && i < matching->old->count; i++) {
        void **slot = matching->partner[i]
                          ? NULL
                          : slot_of(matching, &first, &key, &matching->old->items[i], make_key,
                                    within_platform);
        if (slot && *slot) {
            pair(matching, i, *slot);
            *slot = next[matching->partner[i] - matching->new->items];
        }
    }
    text_free(&key);
    arena_free(&scratch);
}

/* ---- Parts that agree as far as both are known. With no key, that is tried among few ---- */

enum { MOST_TRIED = 64 };

struct agreement {
    size_t old[MOST_TRIED];
    size_t new[MOST_TRIED];
    size_t new_count;
    uint64_t agrees[MOST_TRIED]; /* for each old part, a bit for each new one */
    size_t holder[MOST_TRIED];   /* of each new part that is in `held` */
    uint64_t held;
};

/* A part that says little fits several, and must give way to one that fits only what it holds. */
/* NOLINTNEXTLINE(misc-no-recursion): each level asks one more of MOST_TRIED */
static bool seat(struct agreement *agreement, size_t old, uint64_t *asked)
{
    for (int displace = 0; displace < 2; displace++) {
        for (size_t j = 0; j < agreement->new_count; j++) {
            uint64_t bit = UINT64_C(1) << j;
            if (!(agreement->agrees[old] & bit & ~*asked) || (!displace && (agreement->held & bit)))
                continue;
            *asked |= bit;
            if (!displace || seat(agreement, agreement->holder[j], asked)) {
                agreement->holder[j] = old;
                agreement->held |= bit;
                return true;
            }
        }
    }
    return false;
}

static bool parts_agree(const struct focus *focus, const struct part *a, const struct part *b)
{
    return traits_agree(focus, a->traits, b->traits) &&
           (!a->platform || traits_agree(focus, a->platform->traits, b->platform->traits));
}

static void pair_agreeing(struct matching *matching)
{
    struct agreement agreement = {0};
    for (size_t j = 0; agreement.new_count < MOST_TRIED && j < matching->new->count; j++)
        if (!matching->taken[j])
            agreement.new[agreement.new_count++] = j;
    for (size_t i = 0, count = 0; i < matching->old->count && count < MOST_TRIED; i++) {
        if (matching->partner[i])
            continue;
        for (size_t j = 0; j < agreement.new_count; j++)
            if (parts_agree(matching->focus, &matching->old->items[i],
                            &matching->new->items[agreement.new[j]]))
                agreement.agrees[count] |= UINT64_C(1) << j;
        agreement.old[count] = i;
        seat(&agreement, count++, &(uint64_t){0});
    }
    for (size_t j = 0; j < agreement.new_count; j++)
        if (agreement.held >> j & 1)
            pair(matching, agreement.old[agreement.holder[j]],
                 &matching->new->items[agreement.new[j]]);
}

/* ---- The passes ---- */

/* A platform's devices are neighbours in the list. */
static bool is_alone(const part_list *devices, const struct part *device)
{
    return (device == devices->items || device[-1].platform != device->platform) &&
           (device + 1 == devices->items + devices->count ||
            device[1].platform != device->platform);
}

/* A driver's new version may rename its only device, as PoCL's did. */
static void pair_lone_devices(struct matching *matching)
{
    struct lookup lone = {.arena = matching->arena};
    bool both_lone = matching->old->count == 1 && matching->new->count == 1 &&
                     may_change_platform(matching, matching->old->items) &&
                     may_change_platform(matching, matching->new->items);
    for (size_t j = matching->new->count; j--;) {
        struct part *new = &matching->new->items[j];
        if (!matching->taken[j] && is_alone(matching->new, new))
            *lookup_text(&lone, both_lone ? "" : part_name(new->platform, "")) = new;
    }
    for (size_t i = 0; i < matching->old->count; i++) {
        const struct part *old = &matching->old->items[i];
        void **slot = lookup_text(&lone, both_lone ? "" : part_name(old->platform, ""));
        if (!matching->partner[i] && is_alone(matching->old, old) && *slot) {
            pair(matching, i, *slot);
            *slot = NULL;
        }
    }
}

static void match_devices(struct matching *matching, bool both_lack_some)
{
    bool one_machine = matching->focus->one_machine;
    /* Two drivers can serve one GPU, so its own driver gets the first chance at every test. */
    for (int within_platform = 1; within_platform >= 0; within_platform--) {
        if (one_machine) {
            pair_by(matching, uuid_key, within_platform);
            pair_by(matching, address_key, within_platform);
        }
        /* Among few, a part that is known only by name must stay free to pair with any. */
        if (within_platform && matching->old->count > MOST_TRIED)
            pair_by(matching, traits_key, true);
        if (within_platform)
            pair_agreeing(matching);
        pair_by(matching, name_key, within_platform);
    }
    if (both_lack_some)
        return;
    /* Between machines, another model in a card's place is one difference, and not two. */
    if (!one_machine)
        pair_by(matching, empty_key, true);
    pair_lone_devices(matching);
}

static void match_platforms(struct matching *matching, const struct matching *devices)
{
    for (size_t i = 0; i < devices->old->count; i++) {
        size_t old = (size_t)(devices->old->items[i].platform - matching->old->items);
        const struct part *new = devices->partner[i] ? devices->partner[i]->platform : NULL;
        if (new && !matching->partner[old] && !matching->taken[new - matching->new->items])
            pair(matching, old, new);
    }
    pair_by(matching, traits_key, false);
    pair_agreeing(matching);
    pair_by(matching, name_key, false);
}

static struct matching start_matching(struct arena *arena, const struct focus *focus,
                                      const part_list *old, const part_list *new,
                                      struct lookup *lasting)
{
    return (struct matching){arena,
                             focus,
                             old,
                             new,
                             arena_array(arena, old->count, sizeof(struct part *)),
                             arena_array(arena, new->count, sizeof(bool)),
                             lasting};
}

struct partners match_parts(struct arena *arena, const struct focus *focus,
                            const struct profile *old, const struct profile *new)
{
    struct lookup old_names = {.arena = arena};
    struct lookup lasting = {.arena = arena};
    EACH(platform, old->platforms)
        *name_slot(&old_names, platform) = platform;
    EACH(platform, new->platforms)
        *name_slot(&lasting, platform) = *name_slot(&old_names, platform);
    struct matching devices = start_matching(arena, focus, &old->devices, &new->devices, &lasting);
    struct matching platforms =
        start_matching(arena, focus, &old->platforms, &new->platforms, &lasting);
    match_devices(&devices, profile_lacks_some(old) && profile_lacks_some(new));
    match_platforms(&platforms, &devices);
    return (struct partners){platforms.partner, devices.partner};
}
