/* Asking for experiments, repeating them, and searching by halves. */
#include "trying.h"

#include <string.h>

/* A driver that fails every other time passes three repeats on each side once in 64 tries, and a
 * cause must pass that both alone and among the other drivers. Kernels get fewer, as a slow board
 * takes 20 s for one. */
enum { REPEATS = 3, KERNEL_REPEATS = 2, LONE_REPEATS = 6 };

static const struct experiment *experiment_at(const struct consultation *consultation, size_t index)
{
    size_t done = consultation->machine->experiments.count;
    return index < done ? &consultation->machine->experiments.items[index]
                        : &consultation->wants.experiments.items[index - done];
}

static bool is_run_of(const struct consultation *consultation, size_t index,
                      const struct experiment *wanted, const char *effect)
{
    const struct experiment *known = experiment_at(consultation, index);
    return known->depth == wanted->depth && known->actor == wanted->actor &&
           known->watched == wanted->watched &&
           strcmp(consultation->effects.items[index], effect) == 0;
}

bool are_runs_of_one(const struct consultation *consultation, size_t a, size_t b)
{
    return is_run_of(consultation, a, experiment_at(consultation, b),
                     consultation->effects.items[b]);
}

const struct experiment *ask_for(struct consultation *consultation, struct experiment wanted)
{
    const char *effect = effect_of(consultation->arena, &wanted.actions);
    size_t index = 0;
    while (index < consultation->effects.count &&
           !(experiment_at(consultation, index)->repeat == wanted.repeat &&
             is_run_of(consultation, index, &wanted, effect)))
        index++;
    if (index < consultation->machine->experiments.count)
        return experiment_at(consultation, index);
    if (!(consultation->actors & ACTOR_BIT(wanted.actor)) || index >= MOST_EXPERIMENTS ||
        undoes_allotment(consultation, &wanted.actions))
        return NULL;
    consultation->unanswered++;
    if (index == consultation->effects.count) {
        LIST_ADD(consultation->arena, consultation->wants.experiments, wanted);
        LIST_ADD(consultation->arena, consultation->effects, effect);
    }
    return NULL;
}

const struct outcome *outcome_in(struct consultation *consultation, struct experiment wanted)
{
    const struct experiment *experiment = ask_for(consultation, wanted);
    return experiment && !experiment->fault.code ? &experiment->outcome : NULL;
}

const struct outcome *outcome_with(struct consultation *consultation, action_list actions,
                                   enum experiment_depth depth)
{
    return outcome_in(consultation, (struct experiment){.actions = actions, .depth = depth});
}

static bool repeats_agree(struct consultation *consultation, struct experiment experiment,
                          unsigned count, const struct outcome *first)
{
    bool agree = true;
    for (; count--; experiment.repeat++) {
        const struct outcome *again = outcome_in(consultation, experiment);
        agree &= first && again ? outcomes_agree(first, again) : consultation->machine->tried_once;
    }
    return agree;
}

bool is_steady(struct consultation *consultation, struct experiment experiment)
{
    unsigned repeats = experiment.depth == DEPTH_KERNEL ? KERNEL_REPEATS : REPEATS;
    size_t unanswered = consultation->unanswered;
    const struct outcome *first = outcome_in(consultation, experiment);
    experiment.repeat = 1;
    if (repeats_agree(consultation, experiment, repeats, first))
        return true;
    /* Those ran side by side, and may have taken memory or a device from each other. */
    experiment.repeat += repeats;
    experiment.runs_alone = true;
    return first && !consultation->machine->tried_once && consultation->unanswered == unanswered &&
           repeats_agree(consultation, experiment, LONE_REPEATS, first);
}

bool both_are_steady(struct consultation *consultation, struct experiment a, struct experiment b)
{
    /* Both are asked for at once. */
    bool first = is_steady(consultation, a);
    return is_steady(consultation, b) && first;
}

action_list with_library(struct arena *arena, action_list actions, const char *library)
{
    return with_action(arena, actions, (struct action){ACTION_ONLY_DRIVER, .value = library});
}

action_list only_library(struct arena *arena, const char *library)
{
    return with_library(arena, (action_list){0}, library);
}

action_list safe_drivers(const struct consultation *consultation,
                         const struct driver_case *left_out)
{
    action_list actions = only_library(consultation->arena, NULL);
    EACH(driver, consultation->drivers)
        if (is_registered(driver) && !driver->first_alike && driver != left_out &&
            (driver->facts->path || driver->platform) && !dies_while_listing(driver->failure))
            LIST_ADD(consultation->arena, actions,
                     (struct action){ACTION_ONLY_DRIVER, .value = driver->facts->file.library});
    return actions;
}

bool bisect(struct consultation *consultation, bool (*holds)(void *context, unsigned number),
            void *context, unsigned from, unsigned to, unsigned *last)
{
    size_t unanswered = consultation->unanswered;
    while (from + 1 < to && consultation->unanswered == unanswered) {
        unsigned middle = from + (to - from) / 2;
        *(holds(context, middle) ? &from : &to) = middle;
    }
    *last = from;
    return consultation->unanswered == unanswered;
}

const struct action *name_change(struct consultation *consultation, enum actor actor,
                                 enum action_kind kind, unsigned number)
{
    struct action range = {kind, .number = number, .count = 1};
    const struct experiment *naming =
        ask_for(consultation, (struct experiment){.actions = one_action(consultation->arena, range),
                                                  .depth = DEPTH_NAME,
                                                  .actor = actor});
    return naming && naming->named.kind && naming->named.subject ? &naming->named : NULL;
}
