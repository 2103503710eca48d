/* Follows a failing driver. It is watched by itself, changes are tried, and each one that moves it
 * on is a cause. The search then starts afresh from there, so stacked causes come out in order. */
#include "trail.h"

#include <string.h>

enum { MOST_LAYERS = 5, WAIT_FOR_A_HANG_MS = 4000 };

typedef LIST(struct draft *) step_list;

/* The likeliest and cheapest first. */
static struct draft *(*const changes[])(struct trail *) = {
    try_more_time,        try_without_limits, try_other_folders, try_switches,
    try_nearby_libraries, try_path_entries,   try_system_copies, try_known_variables,
    try_bisecting,        try_other_home,     try_its_own_advice};

/* Stopping at the same stage is progress if the driver now gets as far as being refused something.
 * Missing something is not: taking a variable away may have caused that. */
static bool meets_a_new_refusal(const struct outcome *before, const struct outcome *after)
{
    int old_weight = 0;
    int new_weight = 0;
    weightiest_refusal(before, &old_weight);
    const struct refusal *refusal = weightiest_refusal(after, &new_weight);
    EACH(known, before->observation.refusals)
        if (refusal && strcmp(known->path, refusal->path) == 0)
            return false;
    return refusal && new_weight >= WEIGHT_CLEAR && old_weight < WEIGHT_CLEAR &&
           !(refusal->fault.code == FAULT_MISSING && old_weight >= WEIGHT_POSSIBLE);
}

static bool is_further(const struct outcome *before, const struct outcome *after)
{
    if (usable_in(after) || usable_in(before))
        return usable_in(after) > usable_in(before);
    /* A driver that no longer crashes may only be giving up sooner. */
    if (before->stage == STAGE_DIES && after->stage != STAGE_UNUSABLE)
        return after->stage >= STAGE_NO_PLATFORM && meets_a_new_refusal(before, after) &&
               weightiest_refusal(after, &(int){0})->fault.code != FAULT_MISSING;
    return after->stage > before->stage ||
           (after->stage == before->stage && meets_a_new_refusal(before, after));
}

const struct outcome *outcome_after(struct trail *trail, struct variation change)
{
    return outcome_with(trail->consultation, combined(trail->arena, trail->alone, &change),
                        trail->depth, true);
}

const struct outcome *further_with(struct trail *trail, struct variation change)
{
    const struct outcome *after = outcome_after(trail, change);
    return after && is_further(trail->outcome, after) ? after : NULL;
}

bool stops_failing_with(struct trail *trail, struct variation change)
{
    const struct outcome *after = outcome_after(trail, change);
    return after && (is_further(trail->outcome, after) ||
                     (trail->outcome->failure_count && !after->failure_count));
}

struct draft *add_step(struct trail *trail, enum finding_id id, const char *summary)
{
    struct draft *draft = add_draft(trail->consultation, id, BROKEN, "%s", summary);
    add_evidence(draft, "driver: %s", driver_title(trail->driver));
    return draft;
}

/* All kinds of change are asked for at once, but one counts only when those above it have failed.
 */
static struct draft *next_step(struct trail *trail)
{
    size_t unanswered = trail->consultation->unanswered;
    /* The linker has said it all. */
    if (trail->outcome->load.code == LOAD_EXECUTABLE_STACK)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct draft *step = changes[i](trail);
        if (step)
            return trail->consultation->unanswered == unanswered ? step : NULL;
    }
    return NULL;
}

/* Unserved GPUs that the driver could be expected to show beside those that it does. */
static gpu_set gpus_it_lacks(const struct consultation *consultation,
                             const struct driver_case *driver)
{
    const struct machine *machine = consultation->machine;
    gpu_set set = 0;
    EACH(gpu, machine->gpus)
        set |= is_within_reach(gpu) ? GPU_BIT(machine, gpu) : 0;
    return set & gpus_for(consultation, driver) & consultation->unserved &
           ~accounted_for(consultation, true);
}

static bool has_arrived(const struct trail *trail)
{
    const struct driver_case *driver = trail->driver;
    size_t usable = usable_in(trail->outcome);
    bool wants_more = driver->usable && driver->usable == driver->listed;
    return usable && usable == trail->outcome->devices.count &&
           !(wants_more && usable <= driver->usable);
}

static bool look(struct trail *trail)
{
    trail->outcome = outcome_with(trail->consultation, trail->alone, trail->depth, true);
    if (trail->outcome && trail->depth == DEPTH_LIST && has_arrived(trail)) {
        trail->depth = DEPTH_KERNEL;
        trail->outcome = outcome_with(trail->consultation, trail->alone, trail->depth, true);
    }
    return trail->outcome;
}

/* The same changes, with the machine's other drivers beside this one. */
static struct variation in_company(const struct trail *trail, const struct draft *first,
                                   const step_list *steps)
{
    struct variation whole = first ? first->remedy : (struct variation){0};
    if (!first && trail->consultation->now.death_count)
        whole = with_library(trail->arena, safe_drivers(trail->consultation, trail->driver),
                             trail->library);
    EACH(step, *steps)
        whole = combined(trail->arena, whole, &(*step)->remedy);
    return whole;
}

static void credit_steps(struct trail *trail, struct draft *first, step_list steps)
{
    struct consultation *consultation = trail->consultation;
    const struct outcome *whole =
        usable_in(trail->outcome) > trail->driver->usable
            ? outcome_with(consultation, in_company(trail, first, &steps), trail->depth, false)
            : NULL;
    if (first && !first->finding.verified)
        LIST_ADD(trail->arena, steps, first);
    EACH(each, steps) {
        struct draft *step = *each;
        if (step->finding.verified)
            continue;
        concerns(consultation, step, trail->driver);
        step->stops_programs = dies_while_listing(trail->driver->failure);
        step->finding.verified = whole && credit_gains(consultation, step, whole);
        if (!step->finding.verified)
            step->finding.outcome =
                usable_in(trail->outcome)
                    ? "the driver then works by itself, but no new device appeared"
                : trail->driver->failure_explained
                    ? "the failure goes, but the driver offers no device"
                    : "the driver gets further, and then meets another problem";
        else if (steps.count > 1)
            step->finding.outcome =
                arena_printf(trail->arena, "with the other fix%s here, %s",
                             steps.count > 2 ? "es" : "", step->finding.outcome);
    }
}

/* A driver that fails only at first would make any change look like a cure, so it is tried once
 * more with none. Withholding an empty range of variables makes that a new experiment. */
static bool mends_itself(struct trail *trail)
{
    const struct outcome *again =
        further_with(trail, (struct variation){.withheld_from = 1, .withheld_to = 1});
    trail->outcome = again ? again : trail->outcome;
    return again;
}

static void walk(struct trail *trail, struct draft *first, bool tries_changes)
{
    struct driver_case *driver = trail->driver;
    size_t unanswered = trail->consultation->unanswered;
    step_list steps = {0};
    while (look(trail) && !has_arrived(trail) && tries_changes && steps.count < MOST_LAYERS) {
        struct draft *step = next_step(trail);
        if (!step)
            break;
        if (mends_itself(trail)) {
            step->dropped = !step->finding.outcome;
            break;
        }
        LIST_ADD(trail->arena, steps, step);
        trail->alone = combined(trail->arena, trail->alone, &step->remedy);
    }
    if (!trail->outcome || trail->consultation->unanswered > unanswered)
        return;
    if (first && trail->outcome->devices.count && first->edit.path && !first->finding.verified &&
        !steps.count)
        try_remedy(trail->consultation, first);
    driver->failure_explained = steps.count && driver->failure && !trail->outcome->failure_count;
    if (steps.count)
        credit_steps(trail, first, steps);
    if (has_arrived(trail)) {
        driver->works_when_followed = !steps.count;
        driver->explained |= steps.count || first;
    } else {
        driver->stuck = trail->outcome;
        driver->stuck_under = trail->alone;
        driver->stuck_depth = trail->depth;
    }
}

static struct trail start_trail(struct consultation *consultation, struct driver_case *driver,
                                const char *library)
{
    struct trail trail = {.consultation = consultation,
                          .arena = consultation->arena,
                          .driver = driver,
                          .library = library,
                          .alone = only_library(consultation->arena, library),
                          .depth = driver->listed > driver->usable || works_alone(driver)
                                       ? DEPTH_KERNEL
                                       : DEPTH_LIST};
    /* Each try of a driver that hangs costs a whole time limit. */
    unsigned limit = consultation->machine->timeout_ms;
    if (driver->failure && driver->failure->kind == FAILURE_TIMEOUT && limit > WAIT_FOR_A_HANG_MS)
        trail.alone.timeout_ms = WAIT_FOR_A_HANG_MS;
    return trail;
}

void follow_driver(struct consultation *consultation, struct driver_case *driver,
                   const char *library, struct draft *first)
{
    struct trail trail = start_trail(consultation, driver, library);
    /* Whether registering it is enough does not hang on the kernel, which has its own finding. */
    if (first && first->edit.path && works_alone(driver))
        try_remedy(consultation, first);
    walk(&trail, first, true);
}

enum interest { NO_INTEREST, WORTH_WATCHING, WORTH_SEARCHING };

/* Distributions install drivers for hardware that is not there, and those cost nothing more. */
static enum interest interest_in(const struct consultation *consultation,
                                 const struct driver_case *driver)
{
    const struct driver_family *family = &families[driver->family];
    const struct system_facts *system = &consultation->machine->system;
    gpu_set gpus = gpus_for(consultation, driver);
    if (driver->usable && driver->usable == driver->listed)
        return gpus_it_lacks(consultation, driver) && !dies_while_listing(driver->failure)
                   ? WORTH_SEARCHING
                   : NO_INTEREST;
    bool does_not_load = driver->alone && driver->alone->stage < STAGE_NO_PLATFORM;
    bool comes_with_its_board = family->vendor && !gpu_makers[family->vendor].pci_vendor;
    if (driver->failure || driver->listed || does_not_load || !family->needs_gpu ||
        (gpus & consultation->unserved & ~accounted_for(consultation, true)) ||
        (!system->shows_hardware && (!consultation->usable || comes_with_its_board)))
        return WORTH_SEARCHING;
    return family->vendor && gpus ? WORTH_WATCHING : NO_INTEREST;
}

void follow_drivers(struct consultation *consultation)
{
    EACH(driver, consultation->drivers) {
        if (!is_registered(driver) || driver->first_alike || driver->explained ||
            (driver->failure && driver->failure->beside))
            continue;
        if (!driver->platform && !driver->failure && driver->alone &&
            driver->alone->devices.count) {
            explain_vanishing(consultation, driver);
            continue;
        }
        enum interest interest = interest_in(consultation, driver);
        struct trail trail = start_trail(consultation, driver, library_to_try(driver));
        if (interest)
            walk(&trail, NULL, interest == WORTH_SEARCHING);
    }
}
