/* What the files of this folder share. */
#ifndef CLINFO_COMPARE_PARTS_H
#define CLINFO_COMPARE_PARTS_H

#include "clinfo/compare.h"

/* Each answer in a `struct traits` is one of these. */
struct kept_answer {
    struct answer answer;
    bool unadvertised; /* another program asked for it, although its gate is shut */
    uint32_t gist;
};

static inline const struct kept_answer *kept_answer_of(const struct traits *traits, enum prop_id id)
{
    return (const struct kept_answer *)
        traits->object.answers[id - scope_start(traits->object.scope)];
}

/* rows.c. Answers whose gists differ are sure to differ. 0 stands for one that may equal many. */
uint32_t gist_of(const struct object *object, enum prop_id id);

/* statements.c. Each is sorted, and in `arena`. */
statement_list host_statements(struct arena *arena, const struct host_summary *host);
statement_list failure_statements(struct arena *arena, const struct request *request,
                                  const struct report *report);
restatement_list failure_changes(struct arena *arena, const struct focus *focus,
                                 const struct profile *old, const struct profile *new);

/* differences.c. Whether no row that counts, and no outcome, differs. */
bool traits_agree(const struct focus *focus, const struct traits *a, const struct traits *b);

/* match.c. For each old part, the same part among the new, or NULL. */
struct partners {
    const struct part **of_platform;
    const struct part **of_device;
};
struct partners match_parts(struct arena *arena, const struct focus *focus,
                            const struct profile *old, const struct profile *new);

/* figures.c. */
void find_slow_figures(struct arena *arena, const member_list *equals);

/* members.c. */
void label_members(const member_list *members);
/* Sets the group's `host` and `odd_hosts`. */
void survey_hosts(struct arena *arena, struct group *group);

int by_text(const void *left, const void *right);

#endif
