/* The pieces of GitHub-flavoured Markdown. */
#ifndef CLINFO_PRINT_MARKDOWN_H
#define CLINFO_PRINT_MARKDOWN_H

#include "clinfo/document.h"

enum markdown_place { IN_LINE, IN_CELL, IN_HTML_TAG };

/* escape.c. Whatever they are given stays text: it is no markup, link, mention or emoji. */
/* One line, without the spaces at its ends. `text` may be NULL. */
void markdown_text(struct page *page, enum markdown_place place, const char *text);
void markdown_bold(struct page *page, enum markdown_place place, const char *text);
void markdown_code(struct page *page, size_t indent, const char *text);

/* tables.c */
void markdown_table(struct page *page, size_t indent, const struct table *table);
void markdown_rows(struct page *page, size_t indent, block_list rows);
void markdown_sheet(struct page *page, const struct sheet *sheet);

#endif
