/* What --diff and --compare show. */
#ifndef CLINFO_PRINT_COMPARISON_H
#define CLINFO_PRINT_COMPARISON_H

#include "clinfo/compare.h"
#include "clinfo/print.h"

/* Each sets the document's kind and title, and adds its blocks. */
void describe_diff(struct document *document, const struct diff *diff, const char *old_name,
                   const char *new_name);
/* With `as_table`, a row for each machine takes the place of the groups. */
void describe_fleet(struct document *document, const struct fleet *fleet, bool as_table);
/* For a page: a sheet for each model of device. */
void describe_diff_sheets(struct block *parent, const struct focus *focus, const struct diff *diff,
                          const char *old_name, const char *new_name);
void describe_fleet_sheets(struct block *parent, const struct focus *focus,
                           const struct fleet *fleet);

/* ---- Words that they share. None is escaped. ---- */

/* Such as "0:1 Mali-T628", or "0 ARM Platform". */
const char *part_title(struct arena *arena, const struct part *part);

/* Such as "self-test sgemm". */
const char *workload_name(struct arena *arena, const struct workload *workload);
/* As prop_short_name() and brief_text(), and also for the rows that are no query. */
const char *row_name(struct arena *arena, enum prop_id id);
const char *row_text(struct arena *arena, const struct object *object, enum prop_id id);

struct change_words {
    const char *subject;
    const char *old; /* these two are not for a set */
    const char *new;
};
struct change_words words_for_change(struct arena *arena, const struct difference *difference,
                                     const struct change *change);
/* Whether the row came (1) or went (-1) with an extension or a version, which is then the news. */
int change_follows_gate(const struct difference *difference, const struct change *change);

/* What sets a group apart, the root first: each such as "driver 535, not 550". The first
 * `headline_count` are the news, and the rest mostly follow from them. */
struct points {
    string_list all;
    size_t headline_count;
};
struct points points_of(struct arena *arena, const struct diff *diff, const machine_list *machines);
const char *headline_of(struct arena *arena, const struct points *points);
/* Sets the texts of each group. */
void word_groups(struct arena *arena, const group_list *groups);
/* Each such as "kernel 6.5, not 6.1". */
string_list host_points(struct arena *arena, const statement_change_list *changes);
/* Such as "8 x NVIDIA H100, driver 550". */
const char *hardware_text(struct arena *arena, const struct profile *profile, bool with_drivers);
/* The folded host names and then the files, as "a, b and 25 more" if there are over `most`. */
const char *labels_text(struct arena *arena, const machine_list *machines, size_t most);
const char *some_of(struct arena *arena, const string_list *items, size_t most,
                    const char *separator);
/* Such as "29 machines in 3 groups". */
const char *fleet_text(struct arena *arena, const struct fleet *fleet);

#endif
