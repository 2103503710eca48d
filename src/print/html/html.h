/* The pieces of a page. */
#ifndef CLINFO_PRINT_HTML_PIECES_H
#define CLINFO_PRINT_HTML_PIECES_H

#include "clinfo/print.h"

/* document.c */
/* Adds markup, with each % in it replaced by the next argument, a string, as text. So nothing from
 * a driver or a file can be markup, in an element or in a quoted attribute. */
void html(struct page *page, const char *markup, ...);
/* A class of the style sheet. */
const char *tone_of(enum colour colour);
const char *count_text(struct page *page, size_t count);
void open_document(struct page *page, const struct document *document);
void close_document(struct page *page);

/* sheet.c */
/* The filter box, the switch and the legend, for all the sheets that follow. */
void html_controls(struct page *page, bool compares);
void html_sheet(struct page *page, const struct sheet *sheet);

#endif
