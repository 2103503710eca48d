/* The parts of --report. `longest` is about the most bytes that one text may have; it is lowered
 * until the whole fits. */
#ifndef CLINFO_PRINT_POST_H
#define CLINFO_PRINT_POST_H

#include "clinfo/print.h"

/* abridge.c */
/* A copy with no more than a post can hold. Adds what it has lost to `left_out`. */
struct report *abridged_report(struct arena *arena, const struct report *report, size_t longest,
                               string_list *left_out);
/* The request, narrowed to the first `most` of the devices that it chooses. */
struct request request_for_first(const struct request *request, const struct report *report,
                                 size_t most);
/* Shortens the text of each line and each cell. */
void abridge_blocks(struct block *block, size_t longest);

/* overview.c */
/* The requirement's verdict, if there is one; the table of devices, the system, the loader and the
 * drivers. */
void describe_overview(struct block *parent, const struct report *report,
                       const struct request *request, const struct verdict *verdict,
                       size_t longest);

/* listing.c */
/* The peer's listing, with each of several equal devices once, and as many as `room` bytes hold. */
void describe_listing(struct block *parent, const struct report *report,
                      const struct request *request, const struct profile *profile, size_t room);

#endif
