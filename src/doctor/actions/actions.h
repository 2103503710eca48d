/* Renders a finding's actions for where the user is. */
#ifndef CLINFO_DOCTOR_ACTIONS_H
#define CLINFO_DOCTOR_ACTIONS_H

#include "clinfo/doctor.h"

/* Sets each finding's commands. What cannot be a command there is added to the advice, and a change
 * to a script to the evidence. The actions themselves change where the user has no way to edit the
 * system's .icd files, and a fix that cannot be given whole is no longer called tried. */
void render_fixes(struct arena *arena, const struct surroundings *where,
                  struct diagnosis *diagnosis);

#endif
