/* The Markdown sink. A line is a paragraph at the top, and an item of a list anywhere below. */
#include "markdown.h"

#include <string.h>

enum { LIST_INDENT = 2 };

static const char *mark_of(enum colour colour)
{
    return colour == RED      ? "\xE2\x9D\x8C "             /* a cross */
           : colour == YELLOW ? "\xE2\x9A\xA0\xEF\xB8\x8F " /* a warning sign */
           : colour == GREEN  ? "\xE2\x9C\x85 "             /* a tick */
                              : "";
}

static void add_children(struct page *page, const struct block *block, size_t indent, bool listed);

static void add_line(struct page *page, const struct block *block, size_t indent, bool listed)
{
    const char *joint = block->label && block->kind == BLOCK_ROW ? " " : block_joint(block);
    const char *rest = arena_printf(page->arena, "%s%s", joint, block->text ? block->text : "");
    bool has_label = block->label && block->label[strspn(block->label, " ")];
    text_add_spaces(&page->text, indent);
    text_add(&page->text, listed ? "- " : "");
    text_add(&page->text, block->kind == BLOCK_CARD ? mark_of(block->colour) : "");
    if (has_label) {
        markdown_bold(page, IN_LINE,
                      block->id ? arena_printf(page->arena, "%s (%s)", block->label, block->id)
                                : block->label);
        /* Bold ends only before a space or a stop, and a stop must not become code. */
        size_t stop = *rest && strchr(":,", *rest);
        text_add_n(&page->text, rest, stop);
        rest += stop;
        text_add_spaces(&page->text, *rest != '\0');
    }
    (block->colour && !has_label ? markdown_bold : markdown_text)(page, IN_LINE, rest);
    page_end_line(page);
    add_children(page, block, indent + (listed ? LIST_INDENT : 0), true);
}

static void open_fold(struct page *page, size_t indent, const char *title, bool open)
{
    text_addf(&page->text, "%*s<details%s><summary>", (int)indent, "", open ? " open" : "");
    markdown_text(page, IN_HTML_TAG, title);
    text_add(&page->text, "</summary>\n");
}

static void close_fold(struct page *page, size_t indent)
{
    text_addf(&page->text, "\n%*s</details>\n", (int)indent, "");
}

static void add_block(struct page *page, const struct block *block, size_t indent)
{
    switch (block->kind) {
    case BLOCK_HEADING:
        text_addf(&page->text, "%*s### ", (int)indent, "");
        markdown_text(page, IN_LINE, block->text);
        page_end_line(page);
        add_children(page, block, indent, true);
        break;
    case BLOCK_FOLD:
        open_fold(page, indent, block->text, block->open);
        add_children(page, block, indent, true);
        close_fold(page, indent);
        break;
    case BLOCK_TABLE:
        markdown_table(page, indent, block->table);
        break;
    case BLOCK_SHEET:
        open_fold(page, 0, "Devices", block->open);
        markdown_sheet(page, block->sheet);
        close_fold(page, 0);
        break;
    default:
        markdown_code(page, indent, block->text);
    }
}

static bool is_table_row(const struct block *block)
{
    return block->kind == BLOCK_ROW && block->subject;
}

static void add_children(struct page *page, const struct block *block, size_t indent, bool listed)
{
    block_list children = children_in(block, SINK_MARKDOWN);
    bool in_list = indent > 0 && block->kind != BLOCK_FOLD;
    EACH(at, children) {
        const struct block *child = *at;
        bool is_line = child->kind <= BLOCK_ROW && !is_table_row(child);
        bool is_open_sheet = child->kind == BLOCK_SHEET && child->sheet->across_machines;
        if (!(is_line && in_list) && child->kind != BLOCK_GRID && !is_open_sheet)
            page_end_line(page);
        in_list = is_line && listed;
        if (is_line) {
            add_line(page, child, indent, listed);
        } else if (is_table_row(child)) {
            block_list rows = {at, 1};
            for (; at + 1 < at_end && is_table_row(at[1]); at++)
                rows.count++;
            markdown_rows(page, indent, rows);
            listed = false;
        } else if (child->kind == BLOCK_GRID) {
            add_children(page, child, indent, listed);
        } else if (is_open_sheet) {
            markdown_sheet(page, child->sheet);
        } else {
            add_block(page, child, indent);
        }
    }
}

void print_markdown(struct page *page, const struct document *document)
{
    const struct block *verdict = verdict_in(&document->body, SINK_MARKDOWN);
    text_add(&page->text, "## ");
    markdown_text(page, IN_LINE,
                  arena_printf(page->arena, "%s: %s", document->kind, document->title));
    page_end_line(page);
    if (verdict) {
        text_addf(&page->text, "\n%s", mark_of(verdict->colour));
        markdown_bold(page, IN_LINE, verdict->text);
        page_end_line(page);
    }
    add_children(page, &document->body, 0, false);
    /* Without it, Markdown that is appended after a fold would be taken for HTML. */
    page_end_line(page);
}
