/* Devices side by side. */
#include "../sheet.h"
#include "html.h"

void html_controls(struct page *page, bool compares)
{
    html(page,
         "<div class=\"controls\">\n<h2>Devices</h2>\n"
         "<input id=\"filter\" type=\"search\" placeholder=\"Filter by property or value\" "
         "aria-label=\"Filter by property or value\" hidden>\n"
         "<label><input id=\"differences\" type=\"checkbox\"%> differences only</label>\n"
         "</div>\n",
         compares ? " checked" : "");
    if (compares)
        html(page, "<p class=\"legend\">Beside the first column: <span class=\"other\">another "
                   "value</span> "
                   "<ins>added</ins> <del>missing</del></p>\n");
}

static void add_cell(struct page *page, const struct cell *cell, size_t span)
{
    html(page,
         span > 1            ? "<td colspan=\"%\">"
         : cell->differs     ? "<td class=\"other\">"
         : cell->lacks_value ? "<td class=\"faint\">"
                             : "<td>",
         count_text(page, span));
    if (cell->colour)
        html(page, "<b class=\"tag %\">%</b>", tone_of(cell->colour), cell->text);
    else
        html(page, "%", cell->text);
    EACH(member, cell->removed)
        html(page, " <del>%</del>", *member);
    EACH(member, cell->added)
        html(page, " <ins>%</ins>", *member);
    EACH(member, cell->kept)
        html(page, cell->kept.count + cell->added.count > 1 ? " <span>%</span>" : " %", *member);
    html(page, cell->note ? " <small>%</small>" : "", cell->note);
    if (cell->share > 0)
        html(page, "<svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%\"/></svg>",
             arena_printf(page->arena, "%.1f%%", 100 * cell->share));
    html(page, "</td>");
}

static void add_band(struct page *page, const struct band *band)
{
    html(page, "<div class=\"sheet\" tabindex=\"0\">\n<table>\n<thead><tr><td></td>");
    EACH(column, band->columns)
        html(page, "<th scope=\"col\"><small>%</small>%</th>", column->caption,
             part_name(column->device, "(no name)"));
    html(page, "</tr></thead>\n");
    EACH(row, band->rows) {
        if (row == band->rows.items || row[-1].section != row->section)
            html(page,
                 "<tbody>\n<tr class=\"section\"><th colspan=\"%\" "
                 "scope=\"rowgroup\"><span>%</span></th></tr>\n",
                 count_text(page, band->columns.count + 1), row->section);
        html(page, "<tr class=\"%\"><th scope=\"row\" title=\"%\">%",
             row->differs ? "differs" : "same", row->hint, row->name);
        html(page, row->note ? "<small>%</small></th>" : "</th>", row->note);
        EACH(cell, row->cells)
            add_cell(page, cell, band->columns.count / row->cells.count);
        html(page, row + 1 == row_end || row[1].section != row->section ? "</tr>\n</tbody>\n"
                                                                        : "</tr>\n");
    }
    html(page, "</table>\n</div>\n");
}

void html_sheet(struct page *page, const struct sheet *sheet)
{
    struct arena *lasting = page->arena;
    for (size_t first = 0; first < sheet->columns.count; first += BAND_COLUMNS) {
        struct arena scratch = {0};
        struct band band = band_of(&scratch, sheet, first);
        page->arena = &scratch;
        add_band(page, &band);
        page->arena = lasting;
        arena_free(&scratch);
        if (page->drain)
            page->drain(page->drain_context);
    }
}
