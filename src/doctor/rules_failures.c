/* Rules about drivers that crash, hang or fail: one finding for each driver's gravest failure. */
#include "rules.h"

#include <string.h>

static const struct driver *driver_of(const struct evidence *evidence,
                                      const struct failure *failure)
{
    EACH(driver, evidence->drivers)
        if (driver->failure && failure->icd && strcmp(driver->failure->icd, failure->icd) == 0)
            return driver;
    return NULL;
}

static const struct device *device_of(const struct report *report, struct place place)
{
    if ((size_t)place.platform < report->platforms.count)
        EACH(device, report->platforms.items[place.platform].online)
            if (device->number == place.device)
                return device;
    return NULL;
}

static int gravity(const struct failure *failure)
{
    enum prop_id item = failure->place.item;
    if (item == P_PLATFORM_COUNT || item == P_DEVICE_COUNT)
        return 3;
    return item == P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ? 2 : failure_is_fatal(failure);
}

static void advise_on_build(struct lead *lead, const struct evidence *evidence,
                            const struct driver *driver, const struct failure *failure)
{
    const char *log = failure->detail ? failure->detail : "";
    if (strstr(log, "mesa3d.bc"))
        advise(lead, "Clover has no compiler library for this GPU, and does not support RDNA "
                     "cards; use rusticl or ROCm");
    else if (driver && driver->family == FAMILY_NVIDIA && !evidence->has_nvidia_compiler)
        advise(lead, "libnvidia-nvvm.so.4, which newer NVIDIA drivers compile with, is not on the "
                     "linker's path; install it, or pass it into the container");
    else
        advise(lead, "a three-line kernel fails, so the driver's compiler is at fault; see the "
                     "log, and reinstall or upgrade the driver");
}

static struct lead *open_failure_lead(struct inquiry *inquiry, const struct failure *failure)
{
    const char *name = failure->icd ? failure->icd : failure->library;
    if (failure->beside)
        return open_lead(inquiry, F_DRIVERS_CONFLICT, STAKE_FATAL,
                         "the driver of %s works by itself, but fails beside %s", name,
                         failure->beside);
    if (failure->kind == FAILURE_TIMEOUT)
        return open_lead(inquiry, F_DRIVER_HANGS, STAKE_BROKEN, "the driver of %s hangs", name);
    if (failure_is_fatal(failure))
        return open_lead(inquiry, F_DRIVER_CRASHES, STAKE_BROKEN,
                         "the driver of %s ends the program that calls it", name);
    if (strcmp(failure->call, "clBuildProgram") == 0)
        return open_lead(inquiry, F_KERNEL_BUILD_FAILS, STAKE_BROKEN,
                         "a device of %s is listed, but cannot compile a kernel", name);
    return open_lead(inquiry, F_DRIVER_CALL_FAILS, STAKE_BROKEN,
                     "the driver of %s fails a call that should work", name);
}

static size_t gpu_count(const struct driver *driver)
{
    size_t count = 0;
    for (size_t i = 0; driver->platform && i < driver->platform->online.count; i++)
        count += gpu_bit(&driver->platform->online.items[i]) != 0;
    return count;
}

/* Of two that conflict, the one with fewer GPUs goes. */
static void part_drivers(struct inquiry *inquiry, struct lead *lead, const struct driver *driver,
                         const struct failure *failure)
{
    const struct driver *other = NULL;
    EACH(candidate, inquiry->evidence->drivers)
        if (candidate->origin == ORIGIN_REGISTERED &&
            strcmp(candidate->file.library, failure->beside) == 0)
            other = candidate;
    advise(lead, "remove one of them, or point OCL_ICD_VENDORS at a directory that holds only one");
    if (!driver || !other)
        return;
    const struct driver *loser = gpu_count(other) < gpu_count(driver) ? other : driver;
    advise(lead, "keep one of them; this sets aside %s", icd_origin(&loser->file));
    lead->goal = GOAL_NO_FAILURE;
    fix_by_edit(inquiry, lead, loser->disable, loser);
    if (loser == other)
        LIST_ADD(lead->arena, lead->setup.libraries, driver->file.library);
}

static void explain(struct inquiry *inquiry, const struct failure *failure)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct driver *driver = driver_of(evidence, failure);
    /* Its library's own finding has the cause. */
    if (driver && (driver->elf.state != ELF_USABLE || driver->missing.count))
        return;
    struct lead *lead = open_failure_lead(inquiry, failure);
    const struct device *device = device_of(evidence->report, failure->place);
    add_evidence(lead, "library: %s", failure->library);
    add_evidence(lead, "%s", failure_event(lead->arena, failure));
    if (failure->detail)
        add_evidence(lead, "%s%s",
                     strcmp(failure->call, "clBuildProgram") == 0 ? "build log:\n" : "",
                     failure->detail);
    add_messages_of(lead, evidence->report);
    if (driver && (gravity(failure) == 3 || (device && !is_usable(device))))
        concerns(lead, driver);
    /* A GPU may have another driver. Any other device that cannot be used is lost. */
    if (device && !is_usable(device) && !(gpu_bit(device) & inquiry->served & ~1U)) {
        lead->stake = STAKE_FATAL;
        lead->vendors |= gpu_bit(device);
    }
    if (failure->beside) {
        part_drivers(inquiry, lead, driver, failure);
    } else if (lead->finding.id == finding_kinds[F_KERNEL_BUILD_FAILS].id) {
        advise_on_build(lead, evidence, driver, failure);
    } else if (gravity(failure) == 3 && failure_is_fatal(failure)) {
        lead->stake = STAKE_FATAL;
        lead->goal = GOAL_NO_FAILURE;
        advise(lead, "reinstall or upgrade that driver; until then, set its file aside, so that "
                     "the others can be used");
        if (driver)
            fix_by_edit(inquiry, lead, driver->disable, driver);
    } else {
        advise(lead, "upgrade that driver, or send its makers the report from clinfo --save");
    }
}

void check_failures(struct inquiry *inquiry)
{
    const struct report *report = inquiry->evidence->report;
    struct request usual = doctor_request();
    LIST(const struct failure *) gravest = {0};
    EACH(failure, report->failures) {
        if (!failure->library || !request_meets(&usual, report, failure))
            continue;
        const struct failure **known = NULL;
        EACH(other, gravest)
            if (strcmp((*other)->library, failure->library) == 0)
                known = other;
        if (known && gravity(failure) > gravity(*known))
            *known = failure;
        if (!known && gravest.count <= MAX_PLATFORMS)
            LIST_ADD(inquiry->arena, gravest, failure);
    }
    EACH(failure, gravest)
        explain(inquiry, *failure);
}
