/* Tables, rows and sheets. */
#include "../sheet.h"
#include "markdown.h"

static void add_rule(struct page *page, size_t indent, size_t columns, unsigned right_aligned)
{
    text_add_spaces(&page->text, indent);
    for (size_t column = 0; column < columns; column++)
        text_add(&page->text, right_aligned >> column & 1 ? "|--:" : "|---");
    text_add(&page->text, "|\n");
}

static void add_cell(struct page *page, const char *text)
{
    text_add(&page->text, "| ");
    markdown_text(page, IN_CELL, text);
    text_add(&page->text, " ");
}

void markdown_table(struct page *page, size_t indent, const struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        text_add_spaces(&page->text, i % table->columns ? 0 : indent);
        add_cell(page, table->cells.items[i]);
        text_add(&page->text, (i + 1) % table->columns ? "" : "|\n");
        if (i + 1 == table->columns)
            add_rule(page, indent, table->columns, table->right_aligned);
    }
}

/* A cell cannot hold lines, so a row's code comes after the table. */
void markdown_rows(struct page *page, size_t indent, block_list rows)
{
    struct table table = {.columns = 3};
    string_list codes = {0};
    for (size_t i = 0; i < table.columns; i++)
        LIST_ADD(page->arena, table.cells, "");
    EACH(row, rows) {
        string_list texts = {0};
        if ((*row)->text && *(*row)->text)
            LIST_ADD(page->arena, texts, (*row)->text);
        EACH(child, (*row)->children) {
            string_list *list = (*child)->kind == BLOCK_CODE ? &codes : &texts;
            LIST_ADD(page->arena, *list, (*child)->text);
        }
        LIST_ADD(page->arena, table.cells, (*row)->subject);
        LIST_ADD(page->arena, table.cells, (*row)->label);
        LIST_ADD(page->arena, table.cells, joined(page->arena, &texts, "; "));
    }
    markdown_table(page, indent, &table);
    EACH(code, codes) {
        page_end_line(page);
        markdown_code(page, indent, *code);
    }
}

/* Across machines, a set that differs shows only what it has lost and gained. */
static const char *cell_text(struct arena *arena, const struct cell *cell)
{
    string_list parts = {0};
    if (cell->text)
        LIST_ADD(arena, parts, cell->text);
    if (cell->removed.count)
        LIST_ADD(arena, parts,
                 arena_printf(arena, "lacks %s", joined(arena, &cell->removed, ", ")));
    if (cell->added.count)
        LIST_ADD(arena, parts, arena_printf(arena, "adds %s", joined(arena, &cell->added, ", ")));
    if (!parts.count)
        LIST_ADD(arena, parts, joined(arena, &cell->kept, ", "));
    const char *text = joined(arena, &parts, "; ");
    return !cell->note       ? text
           : cell->share > 0 ? arena_printf(arena, "%s %s", text, cell->note)
                             : arena_printf(arena, "%s (%s)", text, cell->note);
}

static void add_band(struct page *page, const struct band *band, bool across_machines)
{
    add_cell(page, "");
    EACH(column, band->columns)
        add_cell(page, arena_printf(page->arena, "%s: %s", column->caption,
                                    part_name(column->device, "(no name)")));
    text_add(&page->text, "|\n");
    add_rule(page, 0, band->columns.count + 1, 0);
    EACH(row, band->rows) {
        /* One machine's results have a table for each device. */
        if (across_machines ? !row->differs : row->is_result)
            continue;
        add_cell(page, row->name);
        EACH(cell, row->cells) {
            text_add(&page->text, "| ");
            (cell->differs ? markdown_bold : markdown_text)(page, IN_CELL,
                                                            cell_text(page->arena, cell));
            text_add(&page->text, " ");
        }
        for (size_t i = row->cells.count; i < band->columns.count; i++)
            add_cell(page, "the same");
        text_add(&page->text, "|\n");
    }
}

void markdown_sheet(struct page *page, const struct sheet *sheet)
{
    struct arena *lasting = page->arena;
    for (size_t first = 0; first < sheet->columns.count; first += BAND_COLUMNS) {
        struct arena scratch = {0};
        struct band band = band_of(&scratch, sheet, first);
        bool shows = !sheet->across_machines;
        EACH(row, band.rows)
            shows |= row->differs;
        page->arena = &scratch;
        if (shows) {
            page_end_line(page);
            add_band(page, &band, sheet->across_machines);
        }
        page->arena = lasting;
        arena_free(&scratch);
        if (page->drain)
            page->drain(page->drain_context);
    }
}
