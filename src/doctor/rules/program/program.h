/* What the rules about a command, a process or a user share. */
#ifndef CLINFO_DOCTOR_APPLICATION_RULES_H
#define CLINFO_DOCTOR_APPLICATION_RULES_H

#include "../rules.h"
#include "clinfo/application.h"

/* application_account.c */
void add_application_account(struct consultation *consultation);
/* What findings call it, such as "python3" or "user jellyfin". */
const char *target_title(struct arena *arena, const struct application *application);
const char *sight_text(struct arena *arena, const struct sight *sight);
const char *enclosure_text(enum enclosure_kind kind);
/* Which libOpenCL it has, and why that one. */
const char *loader_text(struct arena *arena, const struct program *program);
/* It was seen to have no device, or no GPU, where this shell has one. */
bool loses_what_matters(const struct application *application);
/* Sets this shell's devices beside the target's. */
void add_both_sights(struct draft *draft, const struct application *application);
/* Says what trying the fix gave. */
void credit_sight(struct draft *draft, const struct application *application,
                  const struct sight *after);

/* application_fixes.c: the commands that make a change reach this target. */
/* `settings` are lines of a unit's [Service] section. */
void add_drop_in(struct draft *draft, const struct unit *unit, const string_list *settings);
/* Where there is a command for it. */
void add_restart(struct draft *draft, const struct application *application);
/* A NULL value unsets it. Returns where that is to be done, in words. `setter` may be NULL. */
const char *deliver_variable(struct draft *draft, const struct application *application,
                             const char *name, const char *value, const struct setter *setter);

/* Rewords a fix that one of the doctor's other rules wrote for this shell. */
void fit_fix(struct draft *draft, const struct application *application);
/* Commands with no sudo were found to be within the target's rights, which may not be the reader's.
 */
void say_who_runs_it(struct draft *draft, const struct application *application);

/* application_loader.c: whether a registered driver of that file name is there; or with NULL, any.
 */
bool has_driver(const struct view *view, const char *library);

/* The rules. */
void check_sought_loader(struct consultation *consultation);
void check_architecture(struct consultation *consultation);
void check_needs(struct consultation *consultation);
void check_enclosed_drivers(struct consultation *consultation);
void check_adjustments(struct consultation *consultation);
void check_own_failure(struct consultation *consultation);

#endif
