/* Renders a finding's actions for where the user is. */
#ifndef CLINFO_DOCTOR_ACTIONS_H
#define CLINFO_DOCTOR_ACTIONS_H

#include "clinfo/doctor.h"

/* Sets the commands. What cannot be a command there is added to the advice, and a change to a
 * script to the evidence. The actions themselves change where the user has no way to edit the
 * system's .icd files. */
void render_fix(struct arena *arena, const struct surroundings *where, struct finding *finding);

#endif
