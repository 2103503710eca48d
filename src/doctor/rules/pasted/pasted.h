/* Rules about pasted text and plain JSON, which have no facts of their machine. */
#ifndef CLINFO_DOCTOR_PASTED_H
#define CLINFO_DOCTOR_PASTED_H

#include "../rules.h"
#include "clinfo/pasted.h"
#include "clinfo/pasted_knowledge.h"

void check_pasted(struct consultation *consultation);

/* ---- failures.c ---- */

void explain_failed_calls(struct consultation *consultation);
void explain_deaths(struct consultation *consultation);
void explain_known_messages(struct consultation *consultation);
/* Whether some device that is not known to be a CPU can be used. */
bool may_have_working_gpu(const struct consultation *consultation);

#endif
