/* Finds the variable that breaks a driver, whether or not anyone has heard of it. */
#include "trail.h"

#include <string.h>

static struct draft *blame_variable(struct trail *trail, struct variable variable)
{
    const struct known_variable *known = known_variable_named(variable.name);
    bool hides = trail->outcome->stage == STAGE_NO_PLATFORM ||
                 trail->outcome->stage == STAGE_NO_DEVICE || usable_in(trail->outcome) ||
                 (known && known->role == VARIABLE_HIDES_DEVICES);
    /* Another driver, or the rule about known variables, may have met it first. */
    struct draft *draft = draft_about(trail->consultation, variable.name);
    if (draft && list_has(&draft->remedy.variables, variable.name))
        return draft;
    draft = add_step(trail, hides ? F_VARIABLE_HIDES_DEVICES : F_VARIABLE_BREAKS_DRIVER,
                     arena_printf(trail->arena, "%s %s", variable.name,
                                  hides ? "hides a device" : "breaks the driver"));
    draft->subject = variable.name;
    add_evidence(draft, "%s=%s", variable.name, variable.value);
    if (trail->outcome->failure)
        add_evidence(draft, "%s", trail->outcome->failure);
    quote_output(draft, "printed", trail->outcome->messages);
    bool is_path = strcmp(variable.name, "PATH") == 0;
    advise(draft,
           is_path ? "put the system's folders first" : "unset it, here and wherever it is set");
    remedy_by_variable(draft, variable.name, is_path ? "/usr/local/bin:/usr/bin:/bin" : NULL);
    return draft;
}

struct draft *try_known_variables(struct trail *trail)
{
    EACH(variable, trail->consultation->machine->variables) {
        const struct known_variable *known = known_variable_named(variable->name);
        /* A driver by itself has no use for the loader's, and the linker's are lists. */
        if (!known || known->role == VARIABLE_DIRECTS_LOADER || starts_with(known->name, "LD_") ||
            starts_with(known->name, "OPENCL_LAYER") ||
            list_has(&trail->alone.variables, known->name))
            continue;
        if (further_with(trail, with_variable(trail->arena, (struct variation){0}, known->name)))
            return blame_variable(trail, *variable);
    }
    return NULL;
}

/* Withholding the range helps. Moves its start up for as long as that holds: the variable that it
 * then starts with is one that must go. */
static struct draft *bisect(struct trail *trail, struct variation range)
{
    struct consultation *consultation = trail->consultation;
    size_t unanswered = consultation->unanswered;
    for (unsigned too_late = range.withheld_to; too_late - range.withheld_from > 1;) {
        struct variation half = range;
        half.withheld_from += (too_late - range.withheld_from) / 2;
        if (further_with(trail, half))
            range = half;
        else if (consultation->unanswered > unanswered)
            return NULL;
        else
            too_late = half.withheld_from;
    }
    struct variation one = {.withheld_from = range.withheld_from,
                            .withheld_to = range.withheld_from + 1,
                            .names_withheld = true};
    const struct experiment *named =
        ask_for(consultation, combined(trail->arena, trail->alone, &one), DEPTH_LIST, false);
    if (!named || !named->withheld.name || !*named->withheld.name ||
        list_has(&trail->alone.variables, named->withheld.name))
        return NULL;
    range.withheld_from++;
    bool is_list = strchr(named->withheld.value, ':') || starts_with(named->withheld.name, "LD_");
    struct draft *draft = is_list ? blame_entry(trail, range, named->withheld) : NULL;
    return draft ? draft : blame_variable(trail, named->withheld);
}

/* A clean environment may also lack what the driver needs, so there are other starts than that. */
struct draft *try_bisecting(struct trail *trail)
{
    const struct machine *machine = trail->consultation->machine;
    unsigned count = machine->variable_count;
    const struct variation starts[] = {
        {.withheld_to = count},
        {.withheld_to = count, .spares_known = machine->variables.count > 0},
        {.withheld_to = count / 2},
        {.withheld_from = count / 2, .withheld_to = count}};
    size_t unanswered = trail->consultation->unanswered;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        /* The halves are a last resort, once the first two are known not to help. */
        if (i == 2 && trail->consultation->unanswered > unanswered)
            break;
        if (starts[i].withheld_to > starts[i].withheld_from && further_with(trail, starts[i]))
            return bisect(trail, starts[i]);
    }
    return NULL;
}
