/* Asking for experiments, and judging by them. */
#ifndef CLINFO_RULES_TRYING_H
#define CLINFO_RULES_TRYING_H

#include "draft.h"

/* ---- experiments.c ---- */

/* The experiment, or NULL while it has not been run, in which case it is now wanted. One that
 * could reach another job's GPU is never run. */
const struct experiment *ask_for(struct consultation *consultation, struct experiment wanted);
/* Its outcome, or NULL if it has none yet or could not be run. */
const struct outcome *outcome_in(struct consultation *consultation, struct experiment wanted);
const struct outcome *outcome_with(struct consultation *consultation, action_list actions,
                                   enum experiment_depth depth);
/* Whether it has been repeated, and always came out the same. Chance is no proof. */
bool is_steady(struct consultation *consultation, struct experiment experiment);
/* Whether both are: the difference between them is then due to their actions. */
bool both_are_steady(struct consultation *consultation, struct experiment a, struct experiment b);
bool are_runs_of_one(const struct consultation *consultation, size_t a, size_t b);

action_list only_library(struct arena *arena, const char *library);
action_list with_library(struct arena *arena, action_list actions, const char *library);
/* The registered drivers that do not stop the process, each once, but for `left_out`. */
action_list safe_drivers(const struct consultation *consultation,
                         const struct driver_case *left_out);

/* The last number from `from` on, and below `to`, of which `holds` is true. It must be true of
 * `from`, and of none after the first of which it is false. False while an answer is awaited. */
bool bisect(struct consultation *consultation, bool (*holds)(void *context, unsigned number),
            void *context, unsigned from, unsigned to, unsigned *last);
/* The change that number `number` of a range of this kind stands for, or NULL. */
const struct action *name_change(struct consultation *consultation, enum actor actor,
                                 enum action_kind kind, unsigned number);

/* ---- progress.c ---- */

enum { WEIGHT_POSSIBLE = 60, WEIGHT_LIKELY = 80, WEIGHT_CLEAR = 100 };
/* How likely it is that this refusal stopped the driver. */
int weight_of_refusal(const struct outcome *outcome, const struct refusal *refusal);
/* The likeliest, with its weight; or NULL. */
const struct refusal *weightiest_refusal(const struct outcome *outcome, int *weight);
/* The one test of "better": more GPUs work, or more devices, or a driver gets further. */
bool is_better(const struct outcome *before, const struct outcome *after);

/* ---- proof.c ---- */

enum experiment_depth depth_of_proof(const struct consultation *consultation);
/* The draft's actions, with their staging. */
action_list actions_to_try(const struct draft *draft);
/* Tries the draft's fix on the whole machine, and says whether that reached its goal. */
bool try_remedy(struct consultation *consultation, struct draft *draft);
/* The same for a fix that is tried together with others. */
bool try_together(struct consultation *consultation, struct draft *draft, action_list actions,
                  enum experiment_depth depth);

#endif
