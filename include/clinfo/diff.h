/* What sets two profiles apart. Whatever either does not know is no difference, but may be a doubt.
 */
#ifndef CLINFO_DIFF_H
#define CLINFO_DIFF_H

#include "clinfo/profile.h"

/* A row that differs, or with PROP_COUNT, a task's outcome or figure. For a set, the lists say how,
 * and are not both empty. */
struct change {
    enum prop_id id;
    string_list added;
    string_list removed;
    const struct result *old_outcome; /* either is NULL where only the other side ran it */
    const struct result *new_outcome;
};

/* Of a change with PROP_COUNT. */
const struct workload *changed_workload(const struct change *change);

struct difference {
    enum scope scope;
    const struct part *old; /* either is NULL where the part is absent */
    const struct part *new;
    LIST(struct change) changes; /* empty when the part was added or removed */
    /* Between machines, the further devices that differ in just this way. */
    LIST(const struct part *) alike;
};

/* A failure or an error that came or went, or a fact of the host that changed. NULL stands for
 * absent. */
struct statement_change {
    const char *subject;
    const char *old;
    const char *new;
};
typedef LIST(struct statement_change) statement_change_list;

struct diff {
    const struct profile *old;
    const struct profile *new;
    LIST(struct difference) differences;
    statement_change_list failures;
    statement_change_list errors;
    statement_change_list host; /* the likely reasons, which are no difference themselves */
    /* Set by diff_reports(): why a side cannot be called equal to anything, or NULL. */
    const char *old_doubt;
    const char *new_doubt;
};

struct diff diff_profiles(struct arena *arena, const struct focus *focus, const struct profile *old,
                          const struct profile *new);
struct diff diff_reports(struct arena *arena, const struct focus *focus, const struct report *old,
                         const struct report *new);
bool diff_is_empty(const struct diff *diff);
/* Neither side has a device. That is no difference, and no pass: a gate whose baseline was saved on
 * a broken machine would stay green for as long as the machine stays broken. */
bool diff_has_no_device(const struct diff *diff);
/* Nothing differs, and enough is known of both sides to say so. */
bool diff_passes(const struct diff *diff);
/* Empty if either is NULL. */
statement_change_list host_changes(struct arena *arena, const statement_list *old,
                                   const statement_list *new);

bool row_is_set(enum prop_id id);
/* Whether a row differs, where both know it. With a `change`, also how. */
bool row_differs(struct arena *arena, const struct traits *old, const struct traits *new,
                 enum prop_id id, struct change *change);

/* The status differs, or one failed and the other, which is NULL, was not run. */
bool outcomes_differ(const struct result *a, const struct result *b);
/* Whether two runs on one device are further apart than noise explains. */
bool figures_differ(const struct workload *workload, double a, double b);

#endif
