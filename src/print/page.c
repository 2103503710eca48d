/* Colour, wrapping and columns. */
#include "clinfo/page.h"

#include <string.h>

enum { COLUMN_GAP = 2, MOST_COLUMNS = 32 };

static void set_colour(struct page *page, enum colour colour, bool on)
{
    static const char *const codes[] = {
        [BOLD] = "1", [RED] = "1;31", [YELLOW] = "1;33", [GREEN] = "1;32", [CYAN] = "1;36"};
    if (page->colour && colour)
        text_addf(&page->text, "\033[%sm", on ? codes[colour] : "0");
}

void page_add(struct page *page, enum colour colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *made = arena_vprintf(page->arena, format, arguments);
    va_end(arguments);
    set_colour(page, colour, true);
    text_add_shown(&page->text, made);
    set_colour(page, colour, false);
}

void page_end_line(struct page *page)
{
    text_add(&page->text, "\n");
}

static size_t current_column(const struct page *page)
{
    const char *all = text_string(&page->text);
    const char *newline = find_last_byte(all, page->text.length, '\n');
    const char *line = newline ? newline + 1 : all;
    size_t column = column_count(line);
    for (; (line = strchr(line, '\033')); line++)
        column -= strcspn(line, "m") + 1;
    return column;
}

void page_wrap_in(struct page *page, enum colour colour, size_t indent, const char *text)
{
    size_t column = current_column(page);
    string_list words = split(page->arena, page->width ? shown_text(page->arena, text) : "", " ");
    set_colour(page, colour, true);
    if (!page->width)
        text_add_shown(&page->text, text);
    EACH(word, words) {
        size_t length = column_count(*word);
        bool spaced = word > words.items || *text == ' ';
        if (column > indent && column + spaced + length > page->width &&
            (spaced || indent + length <= page->width)) {
            page_end_line(page);
            text_add_spaces(&page->text, indent);
            column = indent;
            spaced = false;
        }
        text_add_spaces(&page->text, spaced);
        text_add(&page->text, *word);
        column += spaced + length;
    }
    set_colour(page, colour, false);
    page_end_line(page);
}

void page_wrap(struct page *page, size_t indent, const char *text)
{
    page_wrap_in(page, PLAIN, indent, text);
}

string_list code_lines(struct arena *arena, const char *text)
{
    char *plain = arena_copy(arena, text);
    for (char *tab = plain; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return split(arena, plain, "\r\n");
}

void page_block(struct page *page, size_t indent, const char *text)
{
    string_list lines = code_lines(page->arena, text);
    EACH(line, lines) {
        text_add_spaces(&page->text, indent);
        text_add_shown(&page->text, *line);
        page_end_line(page);
    }
}

/* Returns the width of the whole table. */
static size_t measure(struct arena *arena, const string_list *cells, size_t columns, size_t *widths)
{
    size_t total = COLUMN_GAP * (columns - 1);
    for (size_t i = 0; i < cells->count; i++) {
        size_t width = column_count(shown_text(arena, cells->items[i]));
        if (width > widths[i % columns]) {
            total += width - widths[i % columns];
            widths[i % columns] = width;
        }
    }
    return total;
}

bool page_table_fits(const struct page *page, const string_list *cells, size_t columns)
{
    size_t widths[MOST_COLUMNS] = {0};
    return !page->width || measure(page->arena, cells, columns, widths) <= page->width;
}

void page_table(struct page *page, const string_list *cells, size_t columns, unsigned right_aligned)
{
    size_t widths[MOST_COLUMNS] = {0};
    measure(page->arena, cells, columns, widths);
    size_t owed = 0; /* spaces that only a later cell makes worth printing */
    for (size_t i = 0; i < cells->count; i++) {
        size_t column = i % columns;
        const char *cell = shown_text(page->arena, cells->items[i]);
        size_t padding = widths[column] - column_count(cell);
        bool right = right_aligned >> column & 1;
        owed += right ? padding : 0;
        if (*cell) {
            text_add_spaces(&page->text, owed);
            text_add(&page->text, cell);
            owed = 0;
        }
        owed += COLUMN_GAP + (right ? 0 : padding);
        if (column + 1 == columns) {
            page_end_line(page);
            owed = 0;
        }
    }
}
