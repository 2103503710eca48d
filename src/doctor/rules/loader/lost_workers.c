/* The rule about a worker that failed in the very conditions that the listing survived. */
#include "loader.h"

/* A kernel that fails is laid on its device. */
static bool has_failed_kernel(const struct outcome *outcome)
{
    EACH(device, outcome->devices)
        if (device->kernel_state == KERNEL_FAILED)
            return true;
    return false;
}

static const struct outcome *lost_worker(const struct consultation *consultation)
{
    const char *no_effect = effect_of(consultation->arena, &(action_list){0});
    const struct machine *machine = consultation->machine;
    for (size_t i = 0; i < machine->experiments.count; i++) {
        const struct experiment *experiment = &machine->experiments.items[i];
        const struct outcome *outcome = &experiment->outcome;
        bool is_unchanged = experiment->actor == ACTOR_EXAMINED &&
                            equal_texts(consultation->effects.items[i], no_effect);
        bool is_worse = outcome->failure_count && !machine->as_found.failure_count;
        bool dies = outcome->death_count && !machine->as_found.death_count;
        if ((is_unchanged || outcome == consultation->kernel_run) && outcome->failure &&
            (is_worse || dies) && !has_failed_kernel(outcome))
            return outcome;
    }
    return NULL;
}

void check_lost_workers(struct consultation *consultation)
{
    const struct outcome *run = lost_worker(consultation);
    if (!run || find_draft(consultation, F_DRIVER_INTERMITTENT, NULL))
        return;
    struct draft *draft =
        add_draft(consultation, run->timed_out ? F_DRIVER_HANGS : F_DRIVER_CRASHES, FATAL,
                  "the listing worked, but another process in the same conditions %s",
                  run->timed_out ? "ran out of time" : "failed");
    add_evidence(draft, "%s", run->failure);
    quote_output(draft, "printed", run->messages);
    advise(draft, "upgrade the loader and the drivers; until then, give a program only the driver "
                  "that it needs");
    draft->is_guess = draft->stops_programs = true;
}
