/* What every rule needs, and what the doctor needs of the rules. */
#ifndef CLINFO_RULES_H
#define CLINFO_RULES_H

#include "trying.h"

/* table.c: runs the rules. If anything is then wanted, the drafts are not complete. */
struct consultation consult(struct arena *arena, const struct report *report, unsigned actors);
bool wants_anything(const struct consultation *consultation);

/* precision.c: the rule about fp16 and fp64. */
void check_precisions(struct consultation *consultation);

/* conclusion.c: the findings, the gravest first, with no commands yet. */
struct diagnosis *conclude(struct consultation *consultation);

#endif
