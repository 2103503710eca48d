/* ocl-icd 2.3.3 gives a driver of cl_khr_icd 2.0 a pointer into its array of platforms, and then
 * moves and sorts that array for the next driver. Whether a program crashes follows its heap, so
 * this rule needs no crash. 2.3.4 mends it. */
#include "loader.h"

static const struct seen_platform *platform_at_risk(const struct outcome *outcome)
{
    EACH(platform, outcome->platforms)
        if (platform->is_icd_2 && outcome->platforms.count > 1)
            return platform;
    return NULL;
}

/* What went wrong while the drivers shared a process, or NULL. */
static const char *failure_together(const struct consultation *consultation)
{
    const struct outcome *now = &consultation->now;
    const struct outcome *run = consultation->kernel_run;
    return now->failure ? now->failure : run ? run->failure : NULL;
}

/* Gives its devices the results that they have with no other driver, and says if all are sound. */
static bool is_sound_alone(struct consultation *consultation, const struct driver_case *driver)
{
    action_list only = only_library(consultation->arena, library_to_try(driver));
    const struct outcome *calls = outcome_with(consultation, only, DEPTH_CALLS);
    const struct outcome *alone = outcome_with(consultation, only, DEPTH_KERNEL);
    if (!calls || calls->failure_count || !alone || usable_in(alone) < alone->devices.count ||
        alone->failure_count)
        return false;
    EACH(device, consultation->now.devices) {
        if (platform_of(&consultation->now, device) != driver->platform ||
            device->number >= alone->devices.count)
            continue;
        unsigned platform = device->platform;
        *device = alone->devices.items[device->number];
        device->platform = platform;
    }
    return true;
}

/* Returns whether the loader accounts for every failure. */
static bool clear_drivers(struct consultation *consultation)
{
    bool all_sound = true;
    EACH(driver, consultation->drivers) {
        if (!driver->platform && !driver->failure)
            continue;
        bool is_sound = is_sound_alone(consultation, driver);
        all_sound &= is_sound;
        driver->failure = is_sound ? NULL : driver->failure;
        driver->failed_device = NULL;
    }
    take_stock(consultation);
    return all_sound;
}

void check_loader_release(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    const struct seen_platform *at_risk = platform_at_risk(&consultation->now);
    if (!at_risk || machine->registry.loader.kind != LOADER_OCL_ICD ||
        !equal_texts(text_of(&consultation->report->root, P_CL_ICDL_VERSION, NULL), "2.3.3"))
        return;
    const char *failure = failure_together(consultation);
    bool was_seen = failure && clear_drivers(consultation);
    struct draft *draft =
        add_draft(consultation, F_LOADER_DEFECTIVE, was_seen ? FATAL : DOUBTFUL,
                  "ocl-icd 2.3.3 %s programs when a recent driver stands beside another",
                  was_seen ? "crashes" : "can crash");
    add_evidence(draft, "loader: %s", machine->registry.loader.path);
    add_evidence(draft, "%s is of cl_khr_icd 2.0, and is one of %zu platforms", at_risk->name,
                 consultation->now.platforms.count);
    if (was_seen) {
        add_evidence(draft, "each driver works by itself; together, %s", failure);
        consultation->closed_topics |= TOPIC_FAILURES;
    }
    advise(draft, "upgrade ocl-icd to 2.3.4 or later; until then, give a program one driver, with "
                  "that driver's .icd file in OCL_ICD_VENDORS");
    const struct loader_facts *other = other_real_loader(machine);
    if (!other || !consultation->now.failure_count || !was_seen)
        return;
    draft->goal = GOAL_NO_FAILURE;
    try_loader(consultation, draft, preloading(machine, other));
    if (draft->finding.actions.count)
        advise(draft, "upgrade ocl-icd to 2.3.4 or later; until then, preload this other loader");
}
