/* The HTML sink. */
#include "html.h"

#include <string.h>

struct printer {
    struct page *page;
    bool compares; /* some sheet has devices of several machines */
    bool has_controls;
};

static void add_children(struct printer *printer, const struct block *block);

static void add_label(struct page *page, const struct block *block)
{
    if (block->label)
        html(page, "<b class=\"%\">%</b>", tone_of(block->colour), block->label);
}

static void add_line(struct printer *printer, const struct block *block)
{
    struct page *page = printer->page;
    html(page, "<div class=\"line\"><p>");
    add_label(page, block);
    if (block->colour && !block->label)
        html(page, "<b class=\"%\">%</b></p>\n", tone_of(block->colour), block->text);
    else
        html(page, "%%</p>\n", block_joint(block), block->text);
    add_children(printer, block);
    html(page, "</div>\n");
}

static void add_row(struct printer *printer, const struct block *block)
{
    struct page *page = printer->page;
    html(page, block->subject ? "<tr><td>%</td><td>" : "<tr><td>", block->subject);
    add_label(page, block);
    html(page, "</td><td>%", block->text);
    add_children(printer, block);
    html(page, "</td></tr>\n");
}

static void add_card(struct printer *printer, const struct block *block)
{
    struct page *page = printer->page;
    html(page, "<article class=\"card %\">\n", tone_of(block->colour));
    if (block->label)
        html(page,
             block->id ? "<p><b class=\"tag\">%</b> <code>%</code></p>\n"
                       : "<p><b class=\"tag\">%</b></p>\n",
             block->label, block->id);
    html(page, "<h3>%</h3>\n", block->text);
    add_children(printer, block);
    html(page, "</article>\n");
}

static void add_code(struct page *page, const char *text)
{
    string_list lines = code_lines(page->arena, text);
    html(page, "<pre>");
    EACH(line, lines)
        html(page, line > lines.items ? "\n%" : "%", *line);
    html(page, "</pre>\n");
}

static void add_table(struct page *page, const struct table *table)
{
    html(page, "<div class=\"table\"><table>\n");
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % table->columns;
        html(page, column ? "" : "<tr>");
        html(page, i < table->columns ? "<th class=\"%\">%</th>" : "<td class=\"%\">%</td>",
             table->right_aligned >> column & 1 ? "right" : "", table->cells.items[i]);
        html(page, column + 1 < table->columns ? "" : "</tr>\n");
    }
    html(page, "</table></div>\n");
}

static void add_block(struct printer *printer, const struct block *block)
{
    struct page *page = printer->page;
    switch (block->kind) {
    case BLOCK_CARD:
        add_card(printer, block);
        break;
    case BLOCK_ROW:
        add_row(printer, block);
        break;
    case BLOCK_HEADING:
        html(page, "<h2>%</h2>\n", block->text);
        add_children(printer, block);
        break;
    case BLOCK_FOLD:
        html(page, block->open ? "<details open>\n" : "<details>\n");
        html(page, "<summary>%</summary>\n", block->text);
        add_children(printer, block);
        html(page, "</details>\n");
        break;
    case BLOCK_GRID:
        html(page, "<div class=\"groups\">\n");
        add_children(printer, block);
        html(page, "</div>\n");
        break;
    case BLOCK_CODE:
        add_code(page, block->text);
        break;
    case BLOCK_COMMAND:
        html(page, "<pre class=\"command\">%</pre>\n", block->text);
        break;
    case BLOCK_TABLE:
        add_table(page, block->table);
        break;
    case BLOCK_SHEET:
        if (!printer->has_controls)
            html_controls(page, printer->compares);
        printer->has_controls = true;
        html_sheet(page, block->sheet);
        break;
    default:
        add_line(printer, block);
    }
}

static void add_children(struct printer *printer, const struct block *block)
{
    block_list children = children_in(block, SINK_HTML);
    bool in_rows = false;
    EACH(child, children) {
        if (in_rows != ((*child)->kind == BLOCK_ROW))
            html(printer->page, in_rows ? "</table>\n" : "<table class=\"rows\">\n");
        in_rows = (*child)->kind == BLOCK_ROW;
        add_block(printer, *child);
    }
    html(printer->page, in_rows ? "</table>\n" : "");
}

void print_html(struct page *page, const struct document *document)
{
    struct printer printer = {.page = page};
    EACH(block, document->body.children)
        printer.compares |= (*block)->kind == BLOCK_SHEET && (*block)->sheet->across_machines &&
                            (*block)->sheet->columns.count > 1;
    open_document(page, document);
    add_children(&printer, &document->body);
    close_document(page);
}
