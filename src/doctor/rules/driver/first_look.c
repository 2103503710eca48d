/* Tries each silent driver by itself. */
#include "driver.h"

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
            driver->alone =
                outcome_with(consultation,
                             only_library(consultation->arena, library_to_try(driver)), DEPTH_LIST);
        if (driver->alone && is_registered(driver))
            adopt_platforms(consultation, driver);
    }
}
