/* Devices side by side. */
#include "html.h"

#include "../rows.h"

#include <string.h>

enum { MOST_COLUMNS = 16, LONGEST_PLAIN_LIST = 1 };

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

struct band {
    struct page *page;
    const struct focus *focus;
    const struct column *reference;
    column_list columns;
    bool across_machines;
    const char *waiting_title; /* of a section that has no row yet */
    bool in_section;
};

/* `note` goes under the name, unless it is NULL. */
static void open_row(struct band *table, const char *name, const char *note, const char *hint,
                     bool differs)
{
    struct page *page = table->page;
    if (table->waiting_title) {
        html(page, table->in_section ? "</tbody>\n<tbody>\n" : "<tbody>\n");
        html(
            page,
            "<tr class=\"section\"><th colspan=\"%\" scope=\"rowgroup\"><span>%</span></th></tr>\n",
            count_text(page, table->columns.count + 1), table->waiting_title);
    }
    table->waiting_title = NULL;
    table->in_section = true;
    html(page, "<tr class=\"%\"><th scope=\"row\" title=\"%\">%", differs ? "differs" : "same",
         hint, name);
    html(page, note ? "<small>%</small></th>" : "</th>", note);
}

static void open_cell(struct page *page, bool differs, bool faint)
{
    html(page, differs ? "<td class=\"other\">" : faint ? "<td class=\"faint\">" : "<td>");
}

/* What a column's cells are held against. Two models of one machine differ nearly everywhere. */
static const struct column *yardstick(const struct band *table, const struct column *column)
{
    const struct column *first = table->reference;
    while (!table->across_machines &&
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

static void add_value(struct page *page, const struct object *object, enum prop_id id,
                      const struct change *change)
{
    struct lookup gained = {.arena = page->arena};
    string_list chips = chips_of(page->arena, object, id);
    if (!chips.count)
        html(page, "%", row_text(page->arena, object, id));
    if (value_of(object, id) && props[id].format == FORMAT_BYTES && number_of(object, id, 0) > 1024)
        html(page, " <small>%</small>", raw_text(page->arena, object, id));
    EACH(chip, change->removed)
        html(page, " <del>%</del>", *chip);
    EACH(chip, change->added) {
        html(page, " <ins>%</ins>", *chip);
        *lookup_text(&gained, *chip) = page;
    }
    for (size_t i = 0; i < chips.count; i++) {
        /* A name that is new is told without its version. */
        const char *name = props[id].format == FORMAT_NAME_VERSIONS
                               ? answer_of(object, id)->texts[i]
                               : chips.items[i];
        if (!*lookup_text(&gained, chips.items[i]) && !*lookup_text(&gained, name))
            html(page, chips.count > LONGEST_PLAIN_LIST ? " <span>%</span>" : " %", chips.items[i]);
    }
    if (answer_of(object, id)->cut)
        html(page, " <small>cut off</small>");
}

static void add_property(struct band *table, enum prop_id id)
{
    struct page *page = table->page;
    const struct traits *reference = traits_for(table->reference, id);
    bool applies = false;
    bool any_differs = false;
    bool all_identical = true;
    EACH(column, table->columns) {
        const struct traits *traits = traits_for(column, id);
        applies |= state_of(&traits->object, id) >= ANSWER_VALUE;
        any_differs |= row_differs(NULL, reference, traits, id, NULL);
        all_identical &= answer_of(&traits->object, id) == answer_of(&reference->object, id);
    }
    if (!applies && !any_differs)
        return;
    open_row(table, row_name(page->arena, id), NULL, props[id].name, any_differs);
    /* A list is long, so one that all share is shown once. */
    if (all_identical && chips_of(page->arena, &reference->object, id).count > LONGEST_PLAIN_LIST) {
        html(page, "<td colspan=\"%\">", count_text(page, table->columns.count));
        add_value(page, &reference->object, id, &(struct change){0});
        html(page, "</td></tr>\n");
        return;
    }
    EACH(column, table->columns) {
        const struct traits *traits = traits_for(column, id);
        struct change change = {0};
        bool differs = row_differs(page->arena, traits_for(yardstick(table, column), id), traits,
                                   id, table->across_machines ? &change : NULL);
        open_cell(page, differs, !value_of(&traits->object, id));
        add_value(page, &traits->object, id, &change);
        html(page, "</td>");
    }
    html(page, "</tr>\n");
}

static void add_properties(struct band *table, enum scope scope)
{
    EACH_PROP_OF(id, scope) {
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            table->waiting_title =
                sections[i].first == id ? sections[i].title : table->waiting_title;
        if (table->focus->rows[id])
            add_property(table, id);
    }
}

static void add_counts(struct band *table)
{
    bool any_differs = false;
    EACH(column, table->columns)
        any_differs |= column->namesakes != table->reference->namesakes;
    open_row(table, "devices", NULL, "How many of these each machine has", any_differs);
    EACH(column, table->columns) {
        open_cell(table->page, column->namesakes != table->reference->namesakes, false);
        html(table->page, column->count == column->namesakes ? "%</td>" : "% of %</td>",
             count_text(table->page, column->count), count_text(table->page, column->namesakes));
    }
    html(table->page, "</tr>\n");
}

/* ---- Results ---- */

static bool outcome_stands_out(const struct column *beside, const struct column *column,
                               const struct result *like)
{
    const struct part *device = beside->device;
    const struct result *usual = outcome_like(device, like);
    const struct result *own = outcome_like(column->device, like);
    if (usual && own && usual->status != own->status)
        return true;
    if (!column->member)
        return figures_differ(like->workload, figure_of(device, usual),
                              figure_of(column->device, own));
    EACH(slow, column->member->slow)
        if (slow->device == column->device && slow->outcome == own)
            return true;
    return false;
}

static void add_outcome(struct page *page, const struct part *device, const struct result *outcome,
                        double largest)
{
    static const char *const tones[] = {"good", "error", "note"};
    double figure = figure_of(device, outcome);
    if (outcome && figure > 0)
        html(page,
             "% <small>%</small><svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%\"/></svg>",
             figure_text(page->arena, figure), outcome->workload->unit,
             arena_printf(page->arena, "%.1f%%", 100 * (figure / largest)));
    else if (outcome)
        html(page, "<b class=\"tag %\">%</b>", tones[outcome->status],
             task_status_names[outcome->status]);
    else
        html(page, "not run");
}

static void add_workload(struct band *table, const struct result *like)
{
    struct page *page = table->page;
    const struct workload *workload = like->workload;
    double largest = 0;
    bool any_differs = false;
    EACH(column, table->columns) {
        double figure = figure_of(column->device, outcome_like(column->device, like));
        largest = figure > largest ? figure : largest;
        any_differs |= outcome_stands_out(table->reference, column, like);
    }
    open_row(table, workload->title,
             workload->meaning && lower_is_better(workload)
                 ? arena_printf(page->arena, "%s; less is better", workload->meaning)
                 : workload->meaning,
             workload->id, any_differs);
    EACH(column, table->columns) {
        const struct result *outcome = outcome_like(column->device, like);
        open_cell(page, outcome_stands_out(yardstick(table, column), column, like), !outcome);
        add_outcome(page, column->device, outcome, largest);
        html(page, "</td>");
    }
    html(page, "</tr>\n");
}

static void add_results(struct band *table, bool figures)
{
    struct lookup shown = {.arena = table->page->arena};
    table->waiting_title = figures ? "Benchmark" : "Self-test";
    EACH(column, table->columns) {
        EACH(outcome, column->device->traits->outcomes) {
            if (figures != (outcome->workload->unit != NULL))
                continue;
            void **slot = lookup_text(&shown, outcome->workload->id);
            if (!*slot)
                add_workload(table, outcome);
            *slot = table;
        }
    }
}

static void add_table(struct band *table)
{
    struct page *page = table->page;
    html(page, "<div class=\"sheet\" tabindex=\"0\">\n<table>\n<thead><tr><td></td>");
    EACH(column, table->columns)
        html(page, "<th scope=\"col\"><small>%</small>%</th>", column->caption,
             part_name(column->device, "(no name)"));
    html(page, "</tr></thead>\n");
    table->waiting_title = "Count";
    if (table->reference->count)
        add_counts(table);
    add_results(table, false);
    add_results(table, true);
    add_properties(table, SCOPE_DEVICE);
    table->waiting_title = "Platform";
    add_properties(table, SCOPE_PLATFORM);
    html(page, table->in_section ? "</tbody>\n</table>\n</div>\n" : "</table>\n</div>\n");
}

void html_table(struct page *page, const struct focus *focus, const column_list *columns,
                bool across_machines)
{
    struct arena *lasting = page->arena;
    for (size_t first = 0; first < columns->count; first += MOST_COLUMNS) {
        struct arena scratch = {0};
        size_t count =
            columns->count - first < MOST_COLUMNS ? columns->count - first : MOST_COLUMNS;
        page->arena = &scratch;
        add_table(&(struct band){.page = page,
                                 .focus = focus,
                                 .reference = columns->items,
                                 .columns = {columns->items + first, count},
                                 .across_machines = across_machines});
        page->arena = lasting;
        arena_free(&scratch);
        if (page->drain)
            page->drain(page->drain_context);
    }
}
