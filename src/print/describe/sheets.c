/* Chooses the devices that the pages of --compare and --diff set side by side. */
#include "clinfo/print_comparison.h"

enum { MOST_LABELS = 2 };

struct sheets {
    struct arena *arena;
    struct lookup by_traits; /* of a table's first column */
    struct lookup by_name;
    LIST(column_list *) tables;
};

static void **traits_slot(struct lookup *lookup, const struct part *device)
{
    return lookup_slot(lookup, &device->traits->rounded, sizeof(struct traits *));
}

static size_t *namesakes_of(struct lookup *names, const struct part *device)
{
    void **slot = lookup_text(names, part_name(device, ""));
    return *slot = *slot ? *slot : arena_array(names->arena, 1, sizeof(size_t));
}

static const char *naming_device(struct arena *arena, const char *caption,
                                 const struct part *device)
{
    return arena_printf(arena, "%s (%d:%d)", caption, device->platform->number, device->number);
}

/* A column for each distinct device. A slow card stands for its like. */
static column_list columns_of(struct arena *arena, const struct profile *profile,
                              struct column side)
{
    struct lookup seen = {.arena = arena};
    struct lookup names = {.arena = arena};
    column_list columns = {arena_array(arena, profile->devices.count, sizeof side), 0};
    EACH(device, profile->devices) {
        void **slot = traits_slot(&seen, device);
        if (!*slot) {
            side.device = device;
            columns.items[columns.count] = side;
            *slot = &columns.items[columns.count++];
        }
        ((struct column *)*slot)->count++;
        ++*namesakes_of(&names, device);
    }
    EACH(column, columns) {
        column->namesakes = *namesakes_of(&names, column->device);
        if (column->count == 1 && column->namesakes > 1)
            column->caption = naming_device(arena, side.caption, column->device);
    }
    for (size_t i = side.slow ? side.slow->count : 0; i--;) {
        const struct part *slow = side.slow->items[i].device;
        struct column *column = *traits_slot(&seen, slow);
        column->device = slow;
        column->caption = naming_device(arena, side.caption, slow);
    }
    return columns;
}

/* Puts each of the side's devices beside the one that it differs from, or equals. */
static void add_side(struct sheets *sheets, const struct profile *profile, const struct diff *diff,
                     struct column side)
{
    struct arena *arena = sheets->arena;
    struct lookup partners = {.arena = arena};
    column_list columns = columns_of(arena, profile, side);
    for (size_t i = 0; diff && i < diff->differences.count; i++) {
        const struct difference *difference = &diff->differences.items[i];
        if (difference->old && difference->new)
            *traits_slot(&partners, difference->new) = (void *)difference->old;
    }
    EACH(column, columns) {
        const struct part *partner = *traits_slot(&partners, column->device);
        void **named =
            lookup_text(&sheets->by_name, single_spaced(arena, part_name(column->device, "")));
        void **table = traits_slot(&sheets->by_traits, partner ? partner : column->device);
        if (!*table && diff)
            *table = *named;
        if (!*table) {
            *table = arena_array(arena, 1, sizeof(column_list));
            *named = *named ? *named : *table;
            LIST_ADD(arena, sheets->tables, *table);
        }
        LIST_ADD(arena, *(column_list *)*table, *column);
    }
}

static void add_sheets(struct block *parent, const struct focus *focus, const struct sheets *sheets)
{
    EACH(table, sheets->tables)
        doc_sheet(parent, (struct sheet){*focus, **table, true});
}

void describe_fleet_sheets(struct block *parent, const struct focus *focus,
                           const struct fleet *fleet)
{
    struct arena *arena = parent->arena;
    struct sheets sheets = {.arena = arena, .by_traits.arena = arena, .by_name.arena = arena};
    EACH(group, fleet->groups) {
        const struct fleet_machine *machine = group->new ? group->new : group->fullest;
        size_t count = group->machines.count;
        add_side(&sheets, machine->profile, group->new ? &group->diff : NULL,
                 (struct column){.caption = count > MOST_LABELS
                                                ? arena_printf(arena, "%s, for %zu machines",
                                                               machine->label, count)
                                                : labels_text(arena, &group->machines, MOST_LABELS),
                                 .slow = &machine->slow});
    }
    add_sheets(parent, focus, &sheets);
}

void describe_diff_sheets(struct block *parent, const struct focus *focus, const struct diff *diff,
                          const char *old_name, const char *new_name)
{
    struct arena *arena = parent->arena;
    struct sheets sheets = {.arena = arena, .by_traits.arena = arena, .by_name.arena = arena};
    add_side(&sheets, diff->old, NULL, (struct column){.caption = old_name});
    add_side(&sheets, diff->new, diff, (struct column){.caption = new_name});
    add_sheets(parent, focus, &sheets);
}
