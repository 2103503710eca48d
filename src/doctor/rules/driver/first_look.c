/* The experiments that every machine gets: each silent driver by itself, and a kernel on each
 * device. */
#include "../rules.h"

#include <string.h>

static bool family_has_devices(const struct consultation *consultation, enum family family)
{
    EACH(driver, consultation->drivers)
        if (family != FAMILY_OTHER && driver->family == family && driver->listed)
            return true;
    return false;
}

static bool is_worth_trying(const struct consultation *consultation,
                            const struct driver_case *driver)
{
    const struct driver *facts = driver->facts;
    if (!facts->trusted || facts->binary.state != BINARY_USABLE || driver->first_alike ||
        !*facts->file.library || facts->file.problem == ICD_NAMES_LOADER)
        return false;
    if (facts->origin != ORIGIN_REGISTERED)
        return facts->origin != ORIGIN_DISABLED && facts->origin != ORIGIN_OVERRIDDEN &&
               !family_has_devices(consultation, driver->family);
    /* A path that is not there needs no trial, and one that has crashed would only do so again. */
    bool is_plain_path = *facts->file.library == '/' && !strchr(facts->file.library, '$');
    return !driver->platform && (facts->path || !is_plain_path) &&
           !(driver->failure && failure_is_fatal(driver->failure));
}

/* A wrapper hands on another library's platform, which is then not known to be its own. */
static void adopt_platforms(struct consultation *consultation, struct driver_case *driver)
{
    EACH(own, driver->alone->platforms)
        EACH(platform, consultation->now.platforms)
            if (!driver->platform && !platform->registered_as &&
                strcmp(own->name, platform->name) == 0 &&
                strcmp(own->library ? own->library : "",
                       platform->library ? platform->library : "") == 0)
                credit_platform(consultation, driver, platform);
}

void look_at_drivers(struct consultation *consultation)
{
    EACH(driver, consultation->drivers) {
        if (is_worth_trying(consultation, driver))
            driver->alone = outcome_with(consultation,
                                         only_library(consultation->arena, library_to_try(driver)),
                                         DEPTH_LIST, false);
        if (driver->alone && is_registered(driver))
            adopt_platforms(consultation, driver);
    }
}

/* Drivers that could not share a process, or that hung, would do the same to the kernel. */
static struct variation drivers_for_kernel(const struct consultation *consultation)
{
    struct variation variation = {0};
    if (consultation->loader_unusable ||
        !(consultation->now.death_count || consultation->now.timed_out))
        return variation;
    variation.replaces_drivers = true;
    EACH(driver, consultation->drivers)
        if (is_registered(driver) && driver->usable && !driver->first_alike &&
            !dies_while_listing(driver->failure))
            LIST_ADD(consultation->arena, variation.libraries, driver->facts->file.library);
    return variation;
}

void run_kernels(struct consultation *consultation)
{
    const struct outcome *ran =
        consultation->usable
            ? outcome_with(consultation, drivers_for_kernel(consultation), DEPTH_KERNEL, false)
            : NULL;
    if (!ran)
        return;
    EACH(device, consultation->now.devices) {
        const struct seen_device *same =
            device->usable ? counterpart(&consultation->now, device, ran) : NULL;
        if (!same)
            continue;
        device->kernel_state = same->kernel_state;
        device->kernel_remark = same->kernel_remark;
        device->usable = same->kernel_state != KERNEL_FAILED;
    }
    consultation->kernel_output = ran->messages;
    take_stock(consultation);
}

void check_kernels_ran(struct consultation *consultation)
{
    enum { MOST_NAMED = 8 };
    if (has_error(consultation))
        return;
    struct draft *draft = NULL;
    EACH(device, consultation->now.devices) {
        if (!device->usable || device->kernel_state != KERNEL_NOT_RUN)
            continue;
        if (!draft)
            draft = add_draft(consultation, F_KERNEL_NOT_RUN,
                              kernels_that_ran(consultation) ? HARMLESS : DOUBTFUL,
                              "a device is listed, but no kernel could be tried on it");
        if (draft->finding.evidence.count < MOST_NAMED)
            add_evidence(draft, "device %u:%u, %s: %s", device->platform, device->number,
                         device->name,
                         *device->kernel_remark ? device->kernel_remark : "not tried");
        advise(draft, "try it with a program that is made for it, when it is free");
    }
}
