/* The text sink. */
#include "clinfo/document.h"

#include <string.h>

enum { STEP = 2, LEAST_HANGING_INDENT = 4, WIDEST_HANGING_LABEL = 12 };

struct printer {
    struct page *page;
    bool has_printed;
};

static size_t hanging_indent(const struct block *block, size_t indent)
{
    if (block->kind != BLOCK_ROW)
        return indent ? indent + STEP : LEAST_HANGING_INDENT;
    size_t label = block->label && !block->subject ? column_count(block->label) : SIZE_MAX;
    return indent + (label <= WIDEST_HANGING_LABEL ? label : LEAST_HANGING_INDENT);
}

static void print_line(struct page *page, const struct block *block, size_t indent)
{
    bool is_title = block->kind == BLOCK_HEADING || block->kind == BLOCK_FOLD;
    const char *text = block->text ? block->text : "";
    text_add_spaces(&page->text, indent);
    text_add_shown(&page->text, block->subject ? block->subject : "");
    if (block->label) {
        page_add(page, block->colour, block->id ? "%s[%s]" : "%s", block->label, block->id);
        text = arena_printf(page->arena, "%s%s", block_joint(block), text);
    }
    page_wrap_in(page,
                 block->label                 ? PLAIN
                 : is_title && !block->colour ? BOLD
                                              : block->colour,
                 hanging_indent(block, indent), text);
}

static void print_block(struct printer *printer, const struct block *block, size_t indent)
{
    struct page *page = printer->page;
    bool is_group = block->kind == BLOCK_GROUP || block->kind == BLOCK_GRID;
    if (block->apart && printer->has_printed)
        page_end_line(page);
    printer->has_printed = !is_group || (printer->has_printed && !block->apart);
    switch (block->kind) {
    case BLOCK_GROUP:
    case BLOCK_GRID:
    case BLOCK_SHEET:
        break;
    case BLOCK_CODE:
        page_block(page, indent, block->text);
        break;
    case BLOCK_COMMAND:
        page_add(page, PLAIN, "%*s%s", (int)indent + STEP, "", block->text);
        page_end_line(page);
        break;
    case BLOCK_TABLE:
        if (block->children.count &&
            !page_table_fits(page, &block->table->cells, block->table->columns))
            break;
        page_table(page, &block->table->cells, block->table->columns, block->table->right_aligned);
        return;
    default:
        print_line(page, block, indent);
        indent += block->kind == BLOCK_ROW ? LEAST_HANGING_INDENT : STEP;
    }
    EACH(child, block->children)
        if (block_shows_in(*child, SINK_TEXT) && (*child)->kind != BLOCK_VERDICT)
            print_block(printer, *child, indent);
}

void print_text(struct page *page, const struct block *block)
{
    struct printer printer = {.page = page};
    const struct block *verdict = verdict_in(block, SINK_TEXT);
    print_block(&printer, block, 0);
    if (verdict && printer.has_printed)
        page_end_line(page);
    if (verdict)
        page_wrap_in(page, verdict->colour, 0, verdict->text);
}

const char *block_text(const struct block *block)
{
    struct page page = {.arena = block->arena};
    print_text(&page, block);
    return text_finish(&page.text, block->arena);
}
