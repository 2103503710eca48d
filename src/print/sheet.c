/* Devices side by side. */
#include "sheet.h"

#include "clinfo/print_comparison.h"

#include <string.h>

/* Each section's first row, in the order of the property table. */
static const struct {
    enum prop_id first;
    const char *title;
} sections[] = {{P_CL_DEVICE_NAME, "Identity"},
                {P_CL_DEVICE_MAX_COMPUTE_UNITS, "Compute units"},
                {P_CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "Work sizes"},
                {P_VECTOR_SIZES, "Arithmetic"},
                {P_CL_DEVICE_ADDRESS_BITS, "Memory"},
                {P_CL_DEVICE_IMAGE_SUPPORT, "Images and pipes"},
                {P_CL_DEVICE_LOCAL_MEM_TYPE, "Local and constant memory"},
                {P_CL_DEVICE_QUEUE_PROPERTIES, "Queues and timers"},
                {P_CL_DEVICE_EXECUTION_CAPABILITIES, "Execution"},
                {P_CL_DEVICE_EXTENSIONS, "Extensions and image formats"}};

struct builder {
    struct arena *arena;
    const struct sheet *sheet;
    const struct column *reference;
    const char *section;
    struct band band;
};

static void add_row(struct builder *builder, struct sheet_row row)
{
    row.section = builder->section;
    LIST_ADD(builder->arena, builder->band.rows, row);
}

/* What a column's cells are held against. Two models of one machine differ nearly everywhere. */
static const struct column *yardstick(const struct sheet *sheet, const struct column *column)
{
    const struct column *first = sheet->columns.items;
    while (!sheet->across_machines &&
           strcmp(part_name(first->device, ""), part_name(column->device, "")) != 0)
        first++;
    return first;
}

/* ---- Properties ---- */

static const struct traits *traits_for(const struct column *column, enum prop_id id)
{
    return (prop_scope(id) == SCOPE_PLATFORM ? column->device->platform : column->device)->traits;
}

static string_list chips_of(struct arena *arena, const struct object *object, enum prop_id id)
{
    const struct answer *answer = value_of(object, id);
    string_list chips = {0};
    if (!answer || id == P_IMAGE_FORMATS || !row_is_set(id))
        return chips;
    if (props[id].format != FORMAT_NAME_VERSIONS)
        return value_items(arena, object, id, WORDS);
    for (size_t i = 0; i < answer->count; i++)
        LIST_ADD(arena, chips,
                 arena_printf(arena, "%s %s", answer->texts[i],
                              version_text(arena, answer->numbers[i])));
    return chips;
}

static struct cell value_cell(struct arena *arena, const struct object *object, enum prop_id id,
                              const struct change *change)
{
    struct lookup gained = {.arena = arena};
    string_list chips = chips_of(arena, object, id);
    struct cell cell = {.text = chips.count ? NULL : row_text(arena, object, id),
                        .note = answer_of(object, id)->cut ? "cut off" : NULL,
                        .removed = change->removed,
                        .added = change->added,
                        .lacks_value = !value_of(object, id)};
    if (value_of(object, id) && props[id].format == FORMAT_BYTES && number_of(object, id, 0) > 1024)
        cell.note = raw_text(arena, object, id);
    EACH(chip, change->added)
        *lookup_text(&gained, *chip) = arena;
    for (size_t i = 0; i < chips.count; i++) {
        /* A name that is new is told without its version. */
        const char *name = props[id].format == FORMAT_NAME_VERSIONS
                               ? answer_of(object, id)->texts[i]
                               : chips.items[i];
        if (!*lookup_text(&gained, chips.items[i]) && !*lookup_text(&gained, name))
            LIST_ADD(arena, cell.kept, chips.items[i]);
    }
    return cell;
}

static void add_property(struct builder *builder, enum prop_id id)
{
    struct arena *arena = builder->arena;
    const struct traits *reference = traits_for(builder->reference, id);
    struct sheet_row row = {.name = row_name(arena, id), .hint = props[id].name};
    bool applies = false;
    bool all_identical = true;
    EACH(column, builder->band.columns) {
        const struct traits *traits = traits_for(column, id);
        applies |= state_of(&traits->object, id) >= ANSWER_VALUE;
        row.differs |= row_differs(NULL, reference, traits, id, NULL);
        all_identical &= answer_of(&traits->object, id) == answer_of(&reference->object, id);
    }
    if (!applies && !row.differs)
        return;
    EACH(column, builder->band.columns) {
        const struct traits *traits = traits_for(column, id);
        struct change change = {0};
        bool differs = row_differs(arena, traits_for(yardstick(builder->sheet, column), id), traits,
                                   id, builder->sheet->across_machines ? &change : NULL);
        struct cell cell = value_cell(arena, &traits->object, id, &change);
        cell.differs = differs;
        LIST_ADD(arena, row.cells, cell);
        if (all_identical && cell.kept.count > 1)
            break;
    }
    add_row(builder, row);
}

static void add_properties(struct builder *builder, enum scope scope)
{
    EACH_PROP_OF(id, scope) {
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            builder->section = sections[i].first == id ? sections[i].title : builder->section;
        if (builder->sheet->focus.rows[id])
            add_property(builder, id);
    }
}

static void add_counts(struct builder *builder)
{
    struct sheet_row row = {.name = "devices", .hint = "How many of these each machine has"};
    EACH(column, builder->band.columns) {
        struct cell cell = {
            .text = arena_printf(builder->arena,
                                 column->count == column->namesakes ? "%zu" : "%zu of %zu",
                                 column->count, column->namesakes),
            .differs = column->namesakes != builder->reference->namesakes};
        row.differs |= cell.differs;
        LIST_ADD(builder->arena, row.cells, cell);
    }
    add_row(builder, row);
}

/* ---- Results ---- */

static bool outcome_stands_out(const struct column *beside, const struct column *column,
                               const struct result *like)
{
    const struct part *device = beside->device;
    const struct result *usual = outcome_like(device, like);
    const struct result *own = outcome_like(column->device, like);
    if (outcomes_differ(usual, own))
        return true;
    if (!column->slow)
        return figures_differ(like->workload, figure_of(device, usual),
                              figure_of(column->device, own));
    EACH(slow, *column->slow)
        if (slow->device == column->device && slow->outcome == own)
            return true;
    return false;
}

static struct cell outcome_cell(struct arena *arena, const struct part *device,
                                const struct result *outcome, double largest)
{
    static const enum colour colours[] = {GREEN, RED, CYAN};
    double figure = figure_of(device, outcome);
    if (!outcome)
        return (struct cell){.text = "not run", .lacks_value = true};
    if (figure > 0)
        return (struct cell){.text = figure_text(arena, figure),
                             .note = outcome->workload->unit,
                             .share = figure / largest};
    return (struct cell){.text = status_text(outcome), .colour = colours[outcome->status]};
}

static void add_workload(struct builder *builder, const struct result *like)
{
    const struct workload *workload = like->workload;
    struct sheet_row row = {.name = workload->title,
                            .note = workload->meaning,
                            .hint = workload->id,
                            .is_result = true};
    double largest = 0;
    if (row.note && lower_is_better(workload))
        row.note = arena_printf(builder->arena, "%s; less is better", row.note);
    EACH(column, builder->band.columns) {
        double figure = figure_of(column->device, outcome_like(column->device, like));
        largest = figure > largest ? figure : largest;
        row.differs |= outcome_stands_out(builder->reference, column, like);
    }
    EACH(column, builder->band.columns) {
        struct cell cell = outcome_cell(builder->arena, column->device,
                                        outcome_like(column->device, like), largest);
        cell.differs = outcome_stands_out(yardstick(builder->sheet, column), column, like);
        LIST_ADD(builder->arena, row.cells, cell);
    }
    add_row(builder, row);
}

static void add_results(struct builder *builder, bool figures)
{
    struct lookup shown = {.arena = builder->arena};
    builder->section = figures ? "Benchmark" : "Self-test";
    EACH(column, builder->band.columns) {
        EACH(outcome, column->device->traits->outcomes) {
            if (figures != (outcome->workload->unit != NULL))
                continue;
            void **slot = lookup_text(&shown, outcome->workload->id);
            if (!*slot)
                add_workload(builder, outcome);
            *slot = builder;
        }
    }
}

struct band band_of(struct arena *arena, const struct sheet *sheet, size_t first_column)
{
    size_t left = sheet->columns.count - first_column;
    struct builder builder = {.arena = arena,
                              .sheet = sheet,
                              .reference = sheet->columns.items,
                              .section = "Count",
                              .band.columns = {sheet->columns.items + first_column,
                                               left < BAND_COLUMNS ? left : BAND_COLUMNS}};
    if (builder.reference->count)
        add_counts(&builder);
    add_results(&builder, false);
    add_results(&builder, true);
    add_properties(&builder, SCOPE_DEVICE);
    builder.section = "Platform";
    add_properties(&builder, SCOPE_PLATFORM);
    return builder.band;
}
