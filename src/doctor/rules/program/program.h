/* Rules about a command, a process or a user. */
#ifndef CLINFO_RULES_PROGRAM_H
#define CLINFO_RULES_PROGRAM_H

#include "../rules.h"

void compare_with_shell(struct consultation *consultation);
void weigh_for_target(struct consultation *consultation);
void check_own_failure(struct consultation *consultation);

/* The parts of compare_with_shell(). */
void add_target_checks(struct consultation *consultation);
void check_sought_loader(struct consultation *consultation);
/* True if there is a finding. */
bool check_lacking_functions(struct consultation *consultation);
void check_architecture(struct consultation *consultation);
void check_needs(struct consultation *consultation);
void check_enclosed_drivers(struct consultation *consultation);

/* Changes that give the target more. `before` is NULL if it could not be tried, and `after` if they
 * could not. */
struct cure {
    action_list actions;
    enum experiment_depth depth;
    const struct outcome *before;
    const struct outcome *after;
    bool is_confirmed;
    bool as_bare_account;
};

/* ---- differences.c ---- */

/* What the target gets, or NULL if it could not be tried. */
const struct outcome *target_outcome(struct consultation *consultation);
/* It was seen to have no device, or no GPU, where this shell has one. */
bool loses_what_matters(struct consultation *consultation);
/* The fewest of its differences from this shell that cost it something; it may have no actions. */
struct cure find_cure(struct consultation *consultation);
/* Tries the target's bare account with the groups that it lacks. */
struct cure try_groups(struct consultation *consultation);

/* ---- changes.c ---- */

void explain_cure(struct consultation *consultation, const struct cure *cure);
/* Says what trying the draft's fix gave. */
void credit_cure(struct draft *draft, const struct cure *cure);

/* ---- words.c ---- */

const char *outcome_text(struct arena *arena, const struct outcome *outcome,
                         enum experiment_depth depth);
const char *enclosure_text(enum enclosure_kind kind);
/* Which libOpenCL it has, and why that one. */
const char *loader_text(struct arena *arena, const struct program *program);
/* Sets this shell's devices beside the target's. */
void compare_devices(struct consultation *consultation, struct draft *draft);
/* Whether a registered driver of that file name is there; or with NULL, any. */
bool has_driver(const struct loader_view *view, const char *library);

#endif
