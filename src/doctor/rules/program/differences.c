/* Finds, by experiment, which few of many differences from this shell cost a target its devices. */
#include "program.h"

#include <string.h>

enum { MOST_CAUSES = 6, MOST_ENTRIES = 8 };

const struct outcome *target_outcome(struct consultation *consultation)
{
    const struct application *target = consultation->where.target;
    const struct outcome *found = &consultation->machine->as_found;
    if (target->untried)
        return NULL;
    /* The listing gets round a driver that crashes, which a program cannot. */
    const struct outcome *plain = found->failure_count || is_better(found, &target->in_shell)
                                      ? outcome_with(consultation, (action_list){0}, DEPTH_LIST)
                                      : NULL;
    return plain ? plain : found;
}

bool loses_what_matters(struct consultation *consultation)
{
    const struct outcome *own = target_outcome(consultation);
    const struct outcome *shell = &consultation->where.target->in_shell;
    return own && ((usable_in(shell) && !usable_in(own)) ||
                   (usable_gpus_in(shell) && !usable_gpus_in(own)));
}

static bool gets_more(const struct outcome *before, const struct outcome *after)
{
    return before && after && usable_in(after) && is_better(before, after);
}

struct narrowing {
    struct consultation *consultation;
    struct experiment chosen; /* with the changes that are known to be needed */
    const struct outcome *best;
    unsigned end; /* of the range of differences that gave `best` */
};

static const struct outcome *outcome_after(const struct narrowing *narrowing, action_list actions)
{
    struct experiment experiment = narrowing->chosen;
    experiment.actions = actions;
    return outcome_in(narrowing->consultation, experiment);
}

static bool reaches_best(const struct narrowing *narrowing, action_list actions)
{
    const struct outcome *after = outcome_after(narrowing, actions);
    return after && !is_better(after, narrowing->best);
}

static action_list with_range(const struct narrowing *narrowing, unsigned from)
{
    return with_action(
        narrowing->consultation->arena, narrowing->chosen.actions,
        (struct action){ACTION_UNDO_DIFFERENCES, .number = from, .count = narrowing->end - from});
}

static bool is_enough_from(void *context, unsigned from)
{
    return reaches_best(context, with_range(context, from));
}

/* All at once can overshoot, as when the program needs one of its own variables. Returns where the
 * range starts. */
static unsigned find_a_start(struct narrowing *narrowing, const struct outcome *before)
{
    const struct difference_counts *counts =
        &narrowing->consultation->where.target->differences[narrowing->chosen.actor];
    unsigned rest = counts->loaders + counts->variables;
    const unsigned ranges[][2] = {{0, counts->all}, {counts->loaders, rest}, {rest, counts->all}};
    size_t unanswered = narrowing->consultation->unanswered;
    for (size_t i = 0; i < COUNT_OF(ranges) && narrowing->consultation->unanswered == unanswered;
         i++) {
        narrowing->end = ranges[i][1];
        const struct outcome *after =
            ranges[i][0] < ranges[i][1]
                ? outcome_after(narrowing, with_range(narrowing, ranges[i][0]))
                : NULL;
        if (gets_more(before, after)) {
            narrowing->best = after;
            return ranges[i][0];
        }
    }
    return 0;
}

/* The last start from which the range is still enough is a difference that is needed. That one is
 * kept, and the search goes on behind it. Leaves no actions unless it comes to an end. */
static void choose_fewest(struct narrowing *narrowing, const struct outcome *before)
{
    struct consultation *consultation = narrowing->consultation;
    struct experiment *chosen = &narrowing->chosen;
    unsigned from = find_a_start(narrowing, before);
    /* By chance, a variable that is no business of the report would be named in it. */
    if (!narrowing->best || !is_steady(consultation, *chosen))
        return;
    size_t unanswered = consultation->unanswered;
    while (from < narrowing->end && chosen->actions.count < MOST_CAUSES &&
           bisect(consultation, is_enough_from, narrowing, from, narrowing->end, &from)) {
        const struct action *needed =
            name_change(consultation, chosen->actor, ACTION_UNDO_DIFFERENCES, from++);
        if (!needed)
            break;
        chosen->actions = with_action(consultation->arena, chosen->actions, *needed);
        if (reaches_best(narrowing, chosen->actions))
            return;
        if (consultation->unanswered > unanswered)
            break;
    }
    chosen->actions = (action_list){0};
}

static bool is_about_a_list(const struct action *action)
{
    const char *name = action->subject;
    return changes_a_value(action) && action->was && *action->was &&
           (ends_with(name, "PATH") || has_word("LD_PRELOAD OCL_ICD_FILENAMES", name) ||
            (strchr(action->was, ':') && *action->was == '/')) &&
           strcmp(name, "OPENCL_VENDOR_PATH") != 0;
}

/* An action of that kind for each entry that `list` has and `other` lacks. */
static action_list entry_actions(struct arena *arena, const struct action *whole,
                                 enum action_kind kind, const char *list, const char *other)
{
    const char *separators = entry_separators(whole->subject);
    string_list entries = split(arena, list ? list : "", separators);
    string_list others = split(arena, other ? other : "", separators);
    action_list actions = {0};
    EACH(entry, entries) {
        struct action action = *whole;
        action.kind = kind;
        action.value = *entry;
        if (!list_has(&others, *entry))
            LIST_ADD(arena, actions, action);
    }
    return actions;
}

/* A program may need its own entries, which no worker shows. So the change to a list that keeps
 * most of them is the best. */
static action_list least_change(const struct narrowing *narrowing, const struct action *whole,
                                action_list others)
{
    struct arena *arena = narrowing->consultation->arena;
    const action_list ways[] = {
        entry_actions(arena, whole, ACTION_APPEND_ENTRY, whole->value, whole->was),
        entry_actions(arena, whole, ACTION_PREPEND_ENTRY, whole->value, whole->was),
        entry_actions(arena, whole, ACTION_DROP_ENTRY, whole->was, whole->value)};
    size_t unanswered = narrowing->consultation->unanswered;
    for (size_t way = 0; way < COUNT_OF(ways) && narrowing->consultation->unanswered == unanswered;
         way++) {
        for (size_t i = 0; i < ways[way].count && i < MOST_ENTRIES; i++)
            if (reaches_best(narrowing, with_action(arena, others, ways[way].items[i])))
                return one_action(arena, ways[way].items[i]);
        if (ways[way].count && reaches_best(narrowing, with_actions(arena, others, ways[way])))
            return ways[way];
    }
    return one_action(arena, *whole);
}

static action_list with_lists_kept(const struct narrowing *narrowing)
{
    struct arena *arena = narrowing->consultation->arena;
    const action_list *chosen = &narrowing->chosen.actions;
    action_list kept = {0};
    EACH(action, *chosen) {
        action_list later = {action + 1, (size_t)(action_end - action - 1)};
        kept = with_actions(arena, kept,
                            is_about_a_list(action)
                                ? least_change(narrowing, action, with_actions(arena, kept, later))
                                : one_action(arena, *action));
    }
    return kept;
}

static struct cure judge(struct consultation *consultation, struct experiment without,
                         action_list actions)
{
    struct experiment with = without;
    with.actions = with_actions(consultation->arena, without.actions, actions);
    struct cure cure = {actions, without.depth, outcome_in(consultation, without),
                        outcome_in(consultation, with),
                        .as_bare_account = without.actor == ACTOR_BARE_ACCOUNT};
    /* Format 1 has no run of the bare account without the groups. */
    static const struct outcome nothing;
    if (!cure.before && cure.as_bare_account && consultation->machine->tried_once)
        cure.before = consultation->where.target->untried ? &nothing : target_outcome(consultation);
    cure.is_confirmed =
        gets_more(cure.before, cure.after) && both_are_steady(consultation, without, with);
    return cure;
}

static struct cure search_at(struct consultation *consultation, enum experiment_depth depth,
                             const struct outcome *own)
{
    const struct application *target = consultation->where.target;
    struct narrowing narrowing = {consultation, {.depth = depth}, NULL, 0};
    if (!gets_more(own, &target->in_shell))
        return (struct cure){0};
    if (!target->suspects.count)
        choose_fewest(&narrowing, own);
    action_list actions = target->suspects.count ? target->suspects : with_lists_kept(&narrowing);
    struct cure cure = actions.count
                           ? judge(consultation, (struct experiment){.depth = depth}, actions)
                           : (struct cure){0};
    return cure.is_confirmed ? cure : (struct cure){0};
}

/* The variables without which this shell loses a device. Each has the target's value in `was`. */
static action_list needed_by_shell(struct consultation *consultation)
{
    const struct application *target = consultation->where.target;
    struct narrowing narrowing = {consultation, {.actor = ACTOR_CLEAN_SHELL}, NULL, 0};
    const struct outcome *clean = target->differences[ACTOR_CLEAN_SHELL].all
                                      ? outcome_in(consultation, narrowing.chosen)
                                      : NULL;
    if (gets_more(clean, &target->in_shell))
        choose_fewest(&narrowing, clean);
    return narrowing.chosen.actions;
}

static struct experiment as_bare_account(action_list actions)
{
    return (struct experiment){.actions = actions, .actor = ACTOR_BARE_ACCOUNT};
}

struct cure try_groups(struct consultation *consultation)
{
    action_list groups = groups_lacking(consultation->arena, consultation->where.target);
    size_t unanswered = consultation->unanswered;
    action_list variables = groups.count ? needed_by_shell(consultation) : (action_list){0};
    return groups.count && consultation->unanswered == unanswered
               ? judge(consultation, as_bare_account(variables), groups)
               : (struct cure){0};
}

/* No value of this shell's may reach what a target with other rights chose. So what it lacks is
 * tried with its bare account. */
static struct cure lend_variables(struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    action_list needed = needed_by_shell(consultation);
    action_list has = groups_lacking(arena, consultation->where.target);
    action_list lacks = {0};
    EACH(action, needed) {
        if (!action->is_targets_own)
            has = with_action(arena, has, *action);
        else if (is_about_a_list(action))
            lacks = with_actions(
                arena, lacks,
                entry_actions(arena, action, ACTION_APPEND_ENTRY, action->value, action->was));
        else
            lacks = with_action(arena, lacks, *action);
    }
    return lacks.count ? judge(consultation, as_bare_account(has), lacks) : (struct cure){0};
}

struct cure find_cure(struct consultation *consultation)
{
    const struct application *target = consultation->where.target;
    size_t unanswered = consultation->unanswered;
    const struct outcome *own = target_outcome(consultation);
    struct cure cure = search_at(consultation, DEPTH_LIST, own);
    if (cure.actions.count || consultation->unanswered > unanswered)
        return cure;
    if (!own || gets_more(own, &target->in_shell)) {
        cure = lend_variables(consultation);
        cure.before = own;
    }
    if (!own) {
        cure.is_confirmed &= !target->suspects.count;
        cure.after = cure.is_confirmed ? cure.after : NULL;
        cure.actions = with_actions(consultation->arena, target->suspects, cure.actions);
    }
    if (!own || cure.actions.count || !usable_in(own) || consultation->unanswered > unanswered)
        return cure;
    const struct outcome *ran = outcome_with(consultation, (action_list){0}, DEPTH_KERNEL);
    return ran && usable_in(ran) < usable_in(own) ? search_at(consultation, DEPTH_KERNEL, ran)
                                                  : cure;
}
