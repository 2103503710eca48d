/* Says what sets a group apart in a few short phrases, with causes before their effects. */
#include "clinfo/print_comparison.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 3, MOST_CHANGES_IN_HEADLINE = 2 };

struct point_list {
    struct arena *arena;
    const struct diff *diff;
    string_list points;
};

static void tell(struct point_list *list, const char *point)
{
    LIST_ADD(list->arena, list->points, point);
}

/* ---- What is there, or is not ---- */

static const struct {
    uint64_t bit;
    const char *word;
} device_kinds[] = {
    {TYPE_GPU, "GPU"}, {TYPE_CPU, "CPU"}, {TYPE_ACCELERATOR, "accelerator"}, {0, "device"}};

static size_t kind_of(const struct part *device)
{
    size_t kind = 0;
    uint64_t type = number_of(&device->traits->object, P_CL_DEVICE_TYPE, 0);
    while (device_kinds[kind].bit && !(type & device_kinds[kind].bit))
        kind++;
    return kind;
}

static void tell_count(struct point_list *list, size_t kind)
{
    struct arena *arena = list->arena;
    size_t counts[2] = {0};
    string_list names[2] = {0};
    size_t before = 0;
    EACH(device, list->diff->old->devices)
        before += kind_of(device) == kind;
    EACH(difference, list->diff->differences) {
        bool added = !difference->old;
        const struct part *device = added ? difference->new : difference->old;
        if (difference->scope != SCOPE_DEVICE || difference->changes.count ||
            kind_of(device) != kind)
            continue;
        counts[added] += 1 + difference->alike.count;
        const char *name = part_name(device, "(no name)");
        if (!names[added].count || strcmp(name, names[added].items[names[added].count - 1]) != 0)
            LIST_ADD(arena, names[added], name);
    }
    size_t after = before - counts[0] + counts[1];
    if (after != before)
        tell(list, arena_printf(arena, "%zu %s%s, not %zu", after, device_kinds[kind].word,
                                plural(after), before));
    if (counts[0] && counts[1])
        tell(list, arena_printf(arena, "%s, not %s", some_of(arena, &names[1], MOST_NAMES, ", "),
                                some_of(arena, &names[0], MOST_NAMES, ", ")));
}

static void tell_devices(struct point_list *list)
{
    const struct profile *old = list->diff->old;
    const struct profile *new = list->diff->new;
    if (!profile_lacks_some(old) && !profile_lacks_some(new)) {
        for (size_t kind = 0; kind < COUNT_OF(device_kinds); kind++)
            tell_count(list, kind);
        return;
    }
    /* A list that is cut off has no length, so only what each side shows can be told. */
    bool differ = !old->devices.count != !new->devices.count;
    EACH(difference, list->diff->differences)
        differ |= difference->scope == SCOPE_DEVICE && !difference->changes.count;
    const char *own = hardware_text(list->arena, new, false);
    if (differ && old->devices.count && new->devices.count)
        tell(list,
             arena_printf(list->arena, "%s, not %s", own, hardware_text(list->arena, old, false)));
    else if (differ)
        tell(list, own);
}

static void tell_platforms(struct point_list *list)
{
    static const char *const openings[] = {"no platform", "also platform"};
    string_list names[2] = {0};
    EACH(difference, list->diff->differences)
        if (difference->scope == SCOPE_PLATFORM && !difference->changes.count)
            LIST_ADD(list->arena, names[!difference->old],
                     part_name(difference->old ? difference->old : difference->new, "(no name)"));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].count)
            tell(list, arena_printf(list->arena, "%s %s", openings[i],
                                    some_of(list->arena, &names[i], MOST_NAMES, ", ")));
}

/* ---- What has another value ---- */

/* Another model or driver explains the rest; after those come what people look at first. */
static const enum prop_id by_weight[] = {P_CL_DEVICE_NAME,
                                         P_CL_DRIVER_VERSION,
                                         P_DEVICE_COUNT,
                                         P_CL_DEVICE_VERSION,
                                         P_CL_DEVICE_GLOBAL_MEM_SIZE,
                                         P_CL_DEVICE_MAX_COMPUTE_UNITS,
                                         P_CL_DEVICE_MAX_CLOCK_FREQUENCY,
                                         P_CL_DEVICE_ERROR_CORRECTION_SUPPORT,
                                         P_CL_DEVICE_EXTENSIONS,
                                         P_CL_DEVICE_IMAGE_SUPPORT};
enum { RANK_OF_FAILED = 0, RANK_OF_LAST_CAUSE = 2 };

struct point {
    const char *text;
    size_t rank;
    size_t order;
    size_t devices; /* that it is true of */
    const struct part *first;
};

static size_t rank_of(const struct difference *difference, const struct change *change)
{
    if (change->new_outcome && change->new_outcome->status == TASK_FAILED)
        return RANK_OF_FAILED;
    size_t rank = 0;
    while (rank < COUNT_OF(by_weight) && by_weight[rank] != change->id)
        rank++;
    return 1 + rank + (change_follows_gate(difference, change) ? COUNT_OF(by_weight) : 0);
}

static const char *change_point(struct arena *arena, const struct difference *difference,
                                const struct change *change)
{
    struct change_words words = words_for_change(arena, difference, change);
    int direction = change_follows_gate(difference, change);
    const char *lacks = some_of(arena, &change->removed, MOST_NAMES, ", ");
    const char *has = some_of(arena, &change->added, MOST_NAMES, ", ");
    if (direction)
        return arena_printf(arena, "%s %s", direction > 0 ? "has" : "has no", words.subject);
    if (*lacks || *has)
        return arena_printf(arena, "%s%s%s%s%s%s", words.subject, *lacks ? " without " : "", lacks,
                            *lacks && *has ? "," : "", *has ? " with " : "", has);
    if (change->id == P_CL_DEVICE_NAME)
        return arena_printf(arena, "%s, not %s", words.new, words.old);
    if (rank_of(difference, change) == RANK_OF_FAILED)
        return arena_printf(arena, "%s failed", words.subject);
    return arena_printf(arena, "%s %s, not %s",
                        change->id == P_CL_DRIVER_VERSION ? "driver" : words.subject, words.new,
                        words.old);
}

static int by_rank(const void *left, const void *right)
{
    const struct point *a = *(struct point *const *)left;
    const struct point *b = *(struct point *const *)right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->order > b->order) - (a->order < b->order);
}

/* Nothing, if it is true of all of that platform's devices. */
static const char *where_text(struct point_list *list, const struct point *point)
{
    const struct part *device = point->first;
    if (!device->platform || point->devices >= device->platform->device_count)
        return "";
    return point->devices == 1 ? arena_printf(list->arena, " (device %d:%d)",
                                              device->platform->number, device->number)
                               : arena_printf(list->arena, " (%zu devices)", point->devices);
}

/* Returns how many of them belong in the headline. */
static size_t tell_changes(struct point_list *list)
{
    struct arena *arena = list->arena;
    struct lookup told = {.arena = arena};
    LIST(struct point *) points = {0};
    EACH(difference, list->diff->differences) {
        EACH(change, difference->changes) {
            const char *text = change_point(arena, difference, change);
            void **slot = lookup_text(&told, text);
            if (!*slot) {
                struct point *point = *slot = arena_array(arena, 1, sizeof *point);
                *point = (struct point){text, rank_of(difference, change), points.count, 0,
                                        difference->new};
                LIST_ADD(arena, points, point);
            }
            ((struct point *)*slot)->devices += 1 + difference->alike.count;
        }
    }
    if (points.count)
        qsort(points.items, points.count, sizeof(struct point *), by_rank);
    bool has_headline = list->points.count;
    size_t causes = 0;
    size_t plain = 0;
    EACH(point, points) {
        tell(list, arena_printf(arena, "%s%s", (*point)->text, where_text(list, *point)));
        causes += (*point)->rank <= RANK_OF_LAST_CAUSE;
        plain += (*point)->rank <= 1 + COUNT_OF(by_weight);
    }
    size_t news = causes || has_headline ? causes : plain ? plain : points.count;
    return news < MOST_CHANGES_IN_HEADLINE ? news : MOST_CHANGES_IN_HEADLINE;
}

static const char *slow_point(struct arena *arena, const struct slow_figure *slow)
{
    const struct workload *workload = slow->outcome->workload;
    return arena_printf(arena, "device %d:%d is slow: %s %s %s, not about %s",
                        slow->device->platform->number, slow->device->number, workload->id,
                        figure_text(arena, figure_of(slow->device, slow->outcome)), workload->unit,
                        figure_text(arena, slow->usual));
}

struct points points_of(struct arena *arena, const struct diff *diff, const machine_list *machines)
{
    struct point_list list = {.arena = arena, .diff = diff};
    if (diff->old)
        tell_devices(&list);
    tell_platforms(&list);
    EACH(failure, diff->failures)
        tell(&list, failure->new ? failure->new
                                 : arena_printf(arena, "shows no failure \"%s\"", failure->old));
    EACH(error, diff->errors)
        tell(&list, error->new ? arena_printf(arena, "%s (%s)", error->new, error->subject)
                               : arena_printf(arena, "shows no error %s", error->subject));
    size_t headline_count = list.points.count;
    headline_count += tell_changes(&list);
    EACH(machine, *machines)
        EACH(slow, (*machine)->slow)
            tell(&list, machines->count == 1 ? slow_point(arena, slow)
                                             : arena_printf(arena, "%s: %s", (*machine)->label,
                                                            slow_point(arena, slow)));
    return (struct points){list.points,
                           headline_count ? headline_count : diff->old && list.points.count};
}

const char *headline_of(struct arena *arena, const struct points *points)
{
    return joined(arena, &(string_list){points->all.items, points->headline_count}, "; ");
}

void word_groups(struct arena *arena, const group_list *groups)
{
    EACH(group, *groups) {
        struct arena scratch = {0};
        struct points points = points_of(&scratch, &group->diff, &group->machines);
        group->hosts = folded_hosts(arena, &group->machines);
        group->hardware = arena_copy(arena, hardware_text(&scratch, group->fullest->profile, true));
        group->headline = arena_copy(arena, headline_of(&scratch, &points));
        arena_free(&scratch);
    }
}

string_list host_points(struct arena *arena, const statement_change_list *changes)
{
    string_list points = {0};
    EACH(fact, *changes)
        LIST_ADD(arena, points,
                 !fact->new ? arena_printf(arena, "no %s", fact->subject)
                 : fact->old
                     ? arena_printf(arena, "%s: %s, not %s", fact->subject, fact->new, fact->old)
                     : arena_printf(arena, "%s: %s", fact->subject, fact->new));
    return points;
}
