/* --html: one page that fetches nothing, and reads without its script. */
#ifndef CLINFO_PRINT_HTML_H
#define CLINFO_PRINT_HTML_H

#include "clinfo/print_comparison.h"

void print_diff_html(struct page *page, const struct focus *focus, const struct diff *diff,
                     const char *old_name, const char *new_name);
void print_fleet_html(struct page *page, const struct focus *focus, const struct fleet *fleet);

#endif
