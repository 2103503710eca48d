/* What the files of this folder share. Each file uses only those that are named before it. */
#ifndef CLINFO_COMPARE_INTERNAL_H
#define CLINFO_COMPARE_INTERNAL_H

#include "clinfo/compare.h"

/* Each answer in a `struct traits` is one of these. */
struct kept_answer {
    struct answer answer;
    bool unadvertised; /* another program asked for it, although its gate is shut */
    uint32_t hash;     /* from value_hash() */
};

static inline const struct kept_answer *kept_answer_of(const struct traits *traits, enum prop_id id)
{
    return (const struct kept_answer *)
        traits->object.answers[id - scope_start(traits->object.scope)];
}

/* ---- rows.c ---- */

int by_text(const void *left, const void *right);
/* Answers whose hashes differ are sure to differ. 0 stands for one that may equal many. */
uint32_t value_hash(const struct object *object, enum prop_id id);
/* Whether no row that counts, and no outcome, differs. */
bool traits_agree(const struct focus *focus, const struct traits *a, const struct traits *b);

/* ---- statements.c ---- */

/* By subject, with each subject once. */
statement_list sorted_statements(statement_list list);
/* Steps to the next subject of either list. False at the end of both. */
bool next_subject(const statement_list *lists[2], size_t at[2], const struct statement *found[2]);
struct statement_change change_between(const struct statement *found[2]);

/* ---- host.c and failures.c. Each list is sorted, and in `arena`. ---- */

statement_list host_statements(struct arena *arena, const struct host_summary *host);
/* Sets the group's `host` and `odd_hosts`. */
void group_hosts(struct arena *arena, struct group *group);
statement_list failure_statements(struct arena *arena, const struct request *request,
                                  const struct report *report);
statement_list error_statements(struct arena *arena, const struct report *report);
/* Sets the diff's `failures` and `errors`. */
void find_failure_changes(struct arena *arena, const struct focus *focus, struct diff *diff);

/* ---- pool.c. Each returns the pool's one copy of what it is given. ---- */

const struct traits *keep_traits(struct pool *pool, const struct object *object,
                                 result_list outcomes);
/* The same for traits whose answers are the pool's already. */
const struct traits *keep_pooled_traits(struct pool *pool, const struct traits *draft);
const statement_list *keep_statements(struct pool *pool, statement_list list);

/* ---- doubts.c ---- */

/* The rows that some profile of a set knows for all its parts. Starts as {0}. */
struct known_rows {
    bool has[PROP_COUNT];
    size_t most_letters[PROP_COUNT]; /* that any gives of the row */
};
void note_known_rows(struct known_rows *known, const struct focus *focus,
                     const struct profile *profile);
/* Why the profile cannot be called equal to the rest of the set, such as "it shows no device"; or
 * NULL. */
const char *doubt_about(struct arena *arena, const struct focus *focus,
                        const struct known_rows *known, const struct profile *profile);

/* ---- match.c ---- */

/* For each old part, the same part among the new, or NULL. */
struct partners {
    const struct part **of_platform;
    const struct part **of_device;
};
struct partners match_parts(struct arena *arena, const struct focus *focus,
                            const struct profile *old, const struct profile *new);

/* ---- figures.c ---- */

void find_slow_figures(struct arena *arena, const machine_list *equals);

/* ---- names.c ---- */

/* Sets each one's `label` and `position`. */
void label_machines(const machine_list *machines);

/* ---- twins.c ---- */

/* Machines whose profiles are the same but for order, host and figures. */
struct twins {
    machine_list machines;
    const struct fleet_machine
        *first; /* by name, which does not depend on the order of the files */
    size_t known;
    uint32_t hashes[PROP_COUNT]; /* each row's, summed over the parts; 0 if any is 0 */
    bool is_placed;              /* in a group */
};
typedef LIST(struct twins *) twins_list;

/* Those that say most come first. */
twins_list find_twins(struct arena *arena, const struct focus *focus, const machine_list *machines);
bool twins_differ(const struct focus *focus, const struct twins *a, const struct twins *b);

#endif
