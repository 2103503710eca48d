/* What went wrong on a machine: its drivers' failures, and the errors of its diagnosis. */
#include "clinfo/pasted.h"
#include "internal.h"

#include <string.h>

/* Drivers have other paths on other machines, and platforms other numbers. */
static const char *culprit_of(const struct failure *failure)
{
    return last_part(failure->icd ? failure->icd : failure->library ? failure->library : "");
}

statement_list failure_statements(struct arena *arena, const struct request *request,
                                  const struct report *report)
{
    statement_list list = {0};
    EACH(failure, report->failures) {
        struct place place = failure->place;
        enum prop_id item = place.item;
        /* A row or an outcome shows the others, if they count. */
        if (item >= PROP_COUNT || prop_is_query(item) || prop_scope(item) == SCOPE_DEVICE ||
            item == P_OFFLINE_COUNT)
            continue;
        if (prop_scope(item) == SCOPE_PLATFORM &&
            (size_t)place.platform < report->platforms.count &&
            !request_names_platform(request, &report->platforms.items[place.platform]))
            continue;
        const char *subject = arena_printf(arena, "%s %s %s %d", culprit_of(failure),
                                           props[item].name, failure_kind_names[failure->kind],
                                           failure->kind == FAILURE_TIMEOUT ? 0 : failure->code);
        LIST_ADD(arena, list,
                 (struct statement){subject, failure_text(arena, failure), .item = item,
                                    .is_fatal = failure_is_fatal(failure)});
    }
    const char *loader_error = text_of(&report->root, P_LOADER_ERROR, NULL);
    if (loader_error)
        LIST_ADD(arena, list,
                 (struct statement){
                     "loader",
                     arena_printf(arena, "the loader is missing or unusable: %s", loader_error),
                     .item = P_LOADER_ERROR, .is_fatal = true});
    const char *death = pasted_death(arena, report);
    if (death)
        LIST_ADD(arena, list, (struct statement){"death", death, .item = P_EXIT, .is_fatal = true});
    return sorted_statements(list);
}

/* The summaries of the errors that its results add to a diagnosis. */
static struct lookup errors_of_results(struct arena *arena, const struct report *report)
{
    struct lookup summaries = {.arena = arena};
    struct report weighed = *report;
    weighed.diagnosis = &(struct diagnosis){0};
    chosen_list devices = request_choose(&(struct request){0}, report);
    weigh_results(&weighed, &devices, 0);
    EACH(finding, weighed.diagnosis->findings)
        *lookup_text(&summaries, finding->summary) = finding;
    return summaries;
}

statement_list error_statements(struct arena *arena, const struct report *report)
{
    statement_list list = {0};
    /* A device's outcomes show those, if they count. */
    struct lookup shown = errors_of_results(arena, report);
    EACH(finding, report->diagnosis->findings)
        if (finding->severity == SEVERITY_ERROR && !*lookup_text(&shown, finding->summary))
            LIST_ADD(arena, list,
                     (struct statement){finding->id, finding->summary, .item = PROP_COUNT});
    return sorted_statements(list);
}

/* A sound machine can have a call that returns an error, as from a driver with no hardware. Text
 * and the peer's JSON do not tell of that, so their silence is no difference. Plain JSON is taken
 * for ours beside other plain JSON, or as the earlier state of one machine. */
static bool counts(const struct statement *failure, const struct profile *silent,
                   const struct profile *telling, bool silent_is_earlier)
{
    if (failure->is_fatal)
        return true;
    if (failure->item >= P_NULL_PLATFORM_LISTED && failure->item != P_EXIT &&
        !silent->made_null_calls)
        return false;
    if (silent->source == SOURCE_TEXT || telling->source == SOURCE_TEXT)
        return false;
    return silent->source <= SOURCE_SAVED || silent->failures->count || silent_is_earlier ||
           telling->source == SOURCE_PLAIN_JSON;
}

/* These errors say in other words what a failure says. */
static bool repeats_a_failure(const char *id)
{
    return has_word("driver-crashes driver-hangs driver-call-fails", id);
}

void find_failure_changes(struct arena *arena, const struct focus *focus, struct diff *diff)
{
    const struct profile *old = diff->old;
    const struct profile *new = diff->new;
    const statement_list *failures[] = {old->failures, new->failures};
    const statement_list *errors[] = {old->errors, new->errors};
    const struct statement *found[2];
    for (size_t at[2] = {0}; next_subject(failures, at, found);)
        if (found[0] ? !found[1] && counts(found[0], new, old, false)
                     : counts(found[1], old, new, focus->one_machine))
            LIST_ADD(arena, diff->failures, change_between(found));
    for (size_t at[2] = {0}; next_subject(errors, at, found);) {
        /* The same error on more devices is one that came. */
        if (found[0] && found[1] && found[0]->count != found[1]->count)
            found[found[0]->count > found[1]->count] = NULL;
        struct statement_change change = change_between(found);
        if (!(change.old && change.new) &&
            !(diff->failures.count && repeats_a_failure(change.subject)))
            LIST_ADD(arena, diff->errors, change);
    }
}
