/* Text on its way to a terminal or a file: colour, wrapping and columns. */
#ifndef CLINFO_PAGE_H
#define CLINFO_PAGE_H

#include "clinfo/text.h"

struct page {
    struct text text;
    struct arena *arena;
    size_t width; /* of the terminal, or 0 to wrap nothing */
    bool colour;
    /* If set, takes the text so far, so that a long listing need not be held whole. */
    void (*drain)(void *context);
    void *drain_context;
};

/* From the mildest to the gravest. */
enum colour { PLAIN, BOLD, GREEN, CYAN, YELLOW, RED };

/* Adds the formatted text, escaped. Newlines of the layout's own come from page_end_line(). */
void page_add(struct page *page, enum colour colour, const char *format, ...) PRINTF_LIKE(3);
void page_end_line(struct page *page);
/* Finishes the line with `text`, wrapped at spaces; further lines start at column `indent`. */
void page_wrap(struct page *page, size_t indent, const char *text);
void page_wrap_in(struct page *page, enum colour colour, size_t indent, const char *text);
/* The lines that are not empty, with spaces for tabs. Not escaped. */
string_list code_lines(struct arena *arena, const char *text);
/* Each line of `text` on its own, indented. */
void page_block(struct page *page, size_t indent, const char *text);
/* Aligned columns; `cells` holds the rows one after another. `right_aligned` has a bit for each. */
void page_table(struct page *page, const string_list *cells, size_t columns,
                unsigned right_aligned);
bool page_table_fits(const struct page *page, const string_list *cells, size_t columns);

#endif
