/* The pieces of a page. */
#ifndef CLINFO_PRINT_HTML_PIECES_H
#define CLINFO_PRINT_HTML_PIECES_H

#include "clinfo/print_html.h"

/* document.c */
/* Adds markup, with each % in it replaced by the next argument, a string, as text. So nothing from
 * a driver or a file can be markup, in an element or in a quoted attribute. */
void html(struct page *page, const char *markup, ...);
/* A class of the style sheet. */
const char *tone_of(enum colour colour);
const char *count_text(struct page *page, size_t count);
/* A tone is a class of the style sheet: "good", "error", "warning" or "note". */
void open_document(struct page *page, const char *kind, const char *title, const char *tone,
                   const char *verdict);
void close_document(struct page *page);
/* A card's list; nothing if it is empty. A text with several lines keeps them. */
void html_list(struct page *page, const char *const *items, size_t count);
/* The filter box and the switch, which act on every table after them. */
void html_controls(struct page *page);

/* sheet.c */
void html_sheet(struct page *page, const struct sheet *sheet);
/* Devices side by side, with the rows that differ marked. With `across_machines`, so is each cell
 * that is unlike the first column's, and each member that a set has lost or gained. Without, only
 * the cells that set a device apart from the first of its model are. */
void html_table(struct page *page, const struct focus *focus, const column_list *columns,
                bool across_machines);

#endif
