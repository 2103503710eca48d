/* Rules about .icd files: those that are broken, and those that are missing. */
#include "rules.h"

#include <errno.h>
#include <string.h>

static struct lead *open_file_lead(struct inquiry *inquiry, enum finding_id id,
                                   const struct driver *driver, const char *complaint)
{
    /* It is a fact only if the loader did stop. */
    bool stops = driver->file.stops_loader && inquiry->evidence->report->separated;
    struct lead *lead = open_lead(inquiry, id, stops ? STAKE_FATAL : STAKE_BROKEN, "%s %s",
                                  icd_origin(&driver->file), complaint);
    if (*driver->file.library)
        concerns(lead, driver);
    if (stops) {
        lead->goal = GOAL_NO_FAILURE;
        add_evidence(lead, "this loader hangs or crashes on such a file, in every OpenCL program");
    }
    return lead;
}

static void set_aside(struct inquiry *inquiry, struct lead *lead, const struct driver *driver)
{
    advise(lead, driver->file.path ? "set the file aside" : "correct the variable");
    fix_by_edit(inquiry, lead, driver->disable, driver);
}

static bool works_alone(const struct driver *driver)
{
    return driver->alone && usable_devices(driver->alone);
}

/* The library that a registration which leads nowhere was most likely meant to name. */
static const struct driver *replacement_for(const struct evidence *evidence,
                                            const struct driver *lost)
{
    const struct driver *best = NULL;
    EACH(driver, evidence->drivers) {
        bool alike = strcmp(base_name(driver->file.library), base_name(lost->file.library)) == 0 ||
                     (driver->family == lost->family && lost->family != FAMILY_OTHER);
        if (driver->origin == ORIGIN_SEARCH && alike && driver->elf.state == ELF_USABLE &&
            (!best || (works_alone(driver) && !works_alone(best))))
            best = driver;
    }
    return best;
}

static void explain_lost_library(struct inquiry *inquiry, const struct driver *driver)
{
    const struct driver *found = replacement_for(inquiry->evidence, driver);
    struct lead *lead = open_file_lead(inquiry, F_ICD_LIBRARY_MISSING, driver,
                                       "names a library that cannot be found");
    add_evidence(lead,
                 strchr(driver->file.library, '/')
                     ? "%s does not exist"
                     : "%s is not in the linker's cache or on LD_LIBRARY_PATH (which sudo clears)",
                 driver->file.library);
    if (!found || !driver->file.path) {
        set_aside(inquiry, lead, driver);
        advise(lead, "reinstall the driver, or if it was removed on purpose, %s",
               lead->finding.advice);
        return;
    }
    add_evidence(lead, "found instead: %s (%s)", found->path,
                 driver_state(inquiry->evidence, found));
    advise(lead, "name the library by its real path");
    struct edit edit = driver->rewrite;
    edit.library = found->path;
    fix_by_edit(inquiry, lead, edit, driver);
    lead->to_try = found->alone && !load_failure(found->alone);
}

static void explain_malformed(struct inquiry *inquiry, const struct driver *driver)
{
    struct lead *lead = open_file_lead(inquiry, F_ICD_MALFORMED, driver,
                                       "is not in the form that the loader takes");
    add_evidence(lead, "%s, so the loader looks for the wrong name", driver->file.detail);
    if (driver->same_as) {
        add_evidence(lead, "%s registers the same library", icd_origin(&driver->same_as->file));
        set_aside(inquiry, lead, driver);
        return;
    }
    advise(lead, "write it as one plain line");
    fix_by_edit(inquiry, lead, driver->rewrite, driver);
    lead->to_try &= !driver->alone || !load_failure(driver->alone);
}

static void explain_unreadable(struct inquiry *inquiry, const struct driver *driver)
{
    struct lead *lead = open_file_lead(inquiry, F_ICD_UNREADABLE, driver, "cannot be read");
    add_evidence(lead, "%s", driver->file.detail);
    if (strcmp(driver->file.detail, strerror(EACCES)) != 0) {
        set_aside(inquiry, lead, driver);
        return;
    }
    lead->needs_no_gpu = true;
    advise(lead, "let every user read it");
    add_command(lead, arena_printf(lead->arena, "sudo chmod a+r %s",
                                   shell_quoted(lead->arena, driver->file.path)));
}

static void explain_duplicate(struct inquiry *inquiry, const struct driver *driver,
                              const struct driver *first)
{
    struct lead *lead = open_lead(
        inquiry, F_ICD_DUPLICATE, driver->platform ? STAKE_BROKEN : STAKE_HARMLESS,
        "%s registers the same driver as %s", icd_origin(&driver->file), icd_origin(&first->file));
    add_evidence(lead, "library: %s", driver->real_path);
    if (driver->platform) {
        add_evidence(lead, "so its platform and devices are listed twice");
        lead->goal = GOAL_FEWER_PLATFORMS;
    }
    set_aside(inquiry, lead, driver);
}

/* Two copies or versions of one driver, each with the same devices. */
static const struct driver *twin_of(const struct evidence *evidence, const struct driver *driver)
{
    if (driver->same_as || !driver->platform || !driver->platform->online.count ||
        driver->family == FAMILY_OTHER)
        return driver->same_as;
    const char *state = driver_state(evidence, driver);
    EACH(other, evidence->drivers)
        if (other < driver && other->family == driver->family && other->platform &&
            strcmp(driver_state(evidence, other), state) == 0)
            return other;
    return NULL;
}

static void check_registered(struct inquiry *inquiry, const struct driver *driver)
{
    enum icd_problem problem = driver->file.problem;
    const struct driver *twin = twin_of(inquiry->evidence, driver);
    if (problem == ICD_UNREADABLE)
        explain_unreadable(inquiry, driver);
    else if (problem == ICD_EMPTY && driver->file.path)
        set_aside(inquiry, open_file_lead(inquiry, F_ICD_EMPTY, driver, "names no library"),
                  driver);
    else if (problem == ICD_NAMES_LOADER)
        set_aside(inquiry,
                  open_file_lead(inquiry, F_ICD_NAMES_LOADER, driver,
                                 "names the loader itself, and not a driver"),
                  driver);
    else if (!driver->path && problem != ICD_EMPTY && !driver->platform)
        explain_lost_library(inquiry, driver);
    else if (problem == ICD_MALFORMED)
        explain_malformed(inquiry, driver);
    else if (twin)
        explain_duplicate(inquiry, driver, twin);
    else if (driver->path)
        check_library(inquiry, driver);
}

/* Of the libraries of one driver, only the best is reported, and none if a registration is its
 * story. */
static bool speaks_for_family(const struct evidence *evidence, const struct driver *driver)
{
    EACH(other, evidence->drivers) {
        if (other->origin == ORIGIN_REGISTERED && !other->path && *other->file.library &&
            replacement_for(evidence, other) == driver)
            return false;
        if (other == driver || other->family != driver->family || driver->family == FAMILY_OTHER)
            continue;
        bool other_works = works_alone(other) || (other->platform && other->platform->online.count);
        if (other_works != works_alone(driver)
                ? other_works
                : other < driver &&
                      (other->elf.state != ELF_FOREIGN || driver->elf.state == ELF_FOREIGN))
            return false;
    }
    return true;
}

static struct lead *open_unregistered_lead(struct inquiry *inquiry, const struct driver *driver)
{
    if (driver->origin == ORIGIN_WRONG_SUFFIX)
        return open_lead(inquiry, F_ICD_WRONG_SUFFIX, STAKE_OPTIONAL,
                         "%s names a driver, but the loader reads only files that end in .icd",
                         driver->file.path);
    if (driver->origin == ORIGIN_UNREAD_DIRECTORY)
        return open_lead(inquiry, F_ICD_DIRECTORY_NOT_READ, STAKE_OPTIONAL,
                         "%s is in a directory that the loader does not read", driver->file.path);
    return open_lead(inquiry, F_DRIVER_NOT_REGISTERED, STAKE_OPTIONAL,
                     "an OpenCL driver is installed, but no .icd file names it");
}

static void check_unregistered(struct inquiry *inquiry, const struct driver *driver)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct registry *registry = &evidence->registry;
    const struct driver_family *family = &families[driver->family];
    bool wanted = family->vendor ? inquiry->unserved & VENDOR_BIT(family->vendor)
                                 : !inquiry->usable && !family->needs_gpu;
    /* With no GPU in sight, an untried driver is still the best lead that a machine with no device
     * has. */
    bool untried = !driver->trusted && !inquiry->usable;
    if (driver->origin == ORIGIN_DISABLED || !(works_alone(driver) || wanted || untried) ||
        !speaks_for_family(evidence, driver))
        return;
    if (!works_alone(driver))
        check_library(inquiry, driver);
    if (driver->elf.state != ELF_USABLE)
        return;
    struct lead *lead = open_unregistered_lead(inquiry, driver);
    concerns(lead, driver);
    lead->needs_no_gpu |= untried || works_alone(driver);
    add_evidence(lead, "library: %s", driver->path);
    if (registry->directory)
        add_evidence(
            lead, registry->directory_error == ENOENT ? "%s does not exist" : "the loader reads %s",
            registry->directory);
    if (registry->variable)
        add_evidence(lead, "%s tells the loader where to look", registry->variable);
    advise(lead, driver->addition.path ? "register it"
                                       : "point the loader at a directory, and register it there");
    fix_by_edit(inquiry, lead, driver->addition, NULL);
    if (works_alone(driver))
        return;
    lead->to_try = false;
    add_evidence(lead, "the library: %s", driver_state(evidence, driver));
    add_messages_of(lead, driver->alone);
    advise(lead, driver->trusted ? "register it; that alone will not bring a device"
                                 : "make sure that the library is genuine and that only root can "
                                   "write to it and its directories; then register it");
}

void check_registrations(struct inquiry *inquiry)
{
    const struct registry *registry = &inquiry->evidence->registry;
    if (registry->directory_error == EACCES) {
        struct lead *lead = open_lead(inquiry, F_ICD_UNREADABLE, STAKE_FATAL, "%s cannot be read",
                                      registry->directory);
        add_evidence(lead, "%s", strerror(EACCES));
        advise(lead, "let every user read it");
        add_command(lead, arena_printf(lead->arena, "sudo chmod a+rx %s %s",
                                       shell_quoted(lead->arena,
                                                    directory_of(lead->arena, registry->directory)),
                                       shell_quoted(lead->arena, registry->directory)));
        lead->vendors = inquiry->unserved;
        return;
    }
    EACH(driver, inquiry->evidence->drivers)
        (driver->origin == ORIGIN_REGISTERED ? check_registered : check_unregistered)(inquiry,
                                                                                      driver);
}
