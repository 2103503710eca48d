/* Tells a trial where its drivers have been seen to hang. */
#include "internal.h"

#include <string.h>

/* NULL is for a driver that is not known, which only a trial of them all is sure to have. */
static bool has_driver(const struct setup *setup, const char *library)
{
    EACH(own, setup->libraries)
        if (library && strcmp(base_name(library), base_name(*own)) == 0)
            return true;
    return !setup->replaces_drivers;
}

/* A hang under other settings says nothing of these. */
static bool only_chooses_drivers(const struct experiment *experiment)
{
    EACH(action, experiment->actions)
        if (action->kind != ACTION_ONLY_DRIVER)
            return false;
    return true;
}

static unsigned hangs_in(const struct experiment *experiment, const struct setup *setup)
{
    const struct outcome *outcome = &experiment->outcome;
    const action_list *actions = &experiment->actions;
    unsigned hangs = 0;
    if (outcome->stage == STAGE_DIES &&
        has_driver(setup, actions->count == 1 ? actions->items[0].value : NULL))
        hangs |= FOR_LISTING;
    EACH(device, outcome->devices) {
        const struct seen_platform *platform = platform_of(outcome, device);
        if (device->timed_out &&
            (has_driver(setup, platform->registered_as) || has_driver(setup, platform->library)))
            hangs |= FOR_WORK;
    }
    return hangs;
}

void expect_known_hangs(struct trial *trial, const struct report *report)
{
    EACH(failure, report->failures) {
        if (failure->kind == FAILURE_TIMEOUT && has_driver(&trial->setup, failure->library)) {
            trial->expected_hangs |= purpose_of(failure->place.item);
            trial->expects_busy_loop |= failure->still_busy && !was_too_slow(failure);
        }
    }
    EACH(experiment, report->machine->experiments)
        if (experiment->outcome.timed_out && only_chooses_drivers(experiment))
            trial->expected_hangs |= hangs_in(experiment, &trial->setup);
}
