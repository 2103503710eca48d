/* Trying one more change on a driver that is being followed. */
#include "search.h"

struct experiment search_with(const struct search *search, action_list change)
{
    struct experiment experiment = search->alone;
    experiment.actions = with_actions(search->arena, experiment.actions, change);
    return experiment;
}

const struct outcome *better_with(struct search *search, action_list change)
{
    const struct outcome *after = outcome_in(search->consultation, search_with(search, change));
    return after && is_better(search->outcome, after) ? after : NULL;
}

const struct outcome *better_with_one(struct search *search, struct action change)
{
    return better_with(search, (action_list){&change, 1});
}

bool stops_failing_with(struct search *search, action_list change)
{
    const struct outcome *after = outcome_in(search->consultation, search_with(search, change));
    return after && (is_better(search->outcome, after) ||
                     (search->outcome->failure_count && !after->failure_count));
}

struct draft *add_step(struct search *search, enum finding_id id, const char *summary)
{
    struct draft *draft = add_draft(search->consultation, id, BROKEN, "%s", summary);
    add_evidence(draft, "driver: %s", driver_title(search->driver));
    return draft;
}
