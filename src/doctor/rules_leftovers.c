/* The last rules: harmless things worth knowing, and a machine with no device and no finding yet.
 */
#include "rules.h"

#include <string.h>

static bool is_idle(const struct driver *driver)
{
    if (driver->origin != ORIGIN_REGISTERED || driver->file.problem || driver->failure ||
        driver->same_as)
        return false;
    if (driver->platform)
        return !driver->platform->online.count;
    return driver->alone &&
           number_of(&driver->alone->root, P_DRIVER_LINK, LINK_LOAD) == LINK_PLATFORM;
}

static void note_idle_drivers(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    string_list names = {0};
    EACH(driver, evidence->drivers) {
        const struct driver_family *family = &families[driver->family];
        bool may_have_gpu = family->vendor
                                ? (inquiry->unserved | inquiry->served) & VENDOR_BIT(family->vendor)
                                : inquiry->unserved;
        bool may_be_enabled =
            driver->family == FAMILY_RUSTICL && has_lead(inquiry, F_RUSTICL_NOT_ENABLED);
        if (is_idle(driver) && family->needs_gpu && !may_have_gpu && !may_be_enabled)
            LIST_ADD(inquiry->arena, names, base_name(icd_origin(&driver->file)));
    }
    if (names.count)
        open_lead(inquiry, F_DRIVER_WITHOUT_HARDWARE, STAKE_HARMLESS,
                  "these drivers find no hardware of theirs here, which does no harm: %s",
                  joined(inquiry->arena, &names, ", "));
}

static bool has_gpu(const struct platform *platform)
{
    EACH(device, platform->online)
        if (gpu_bit(device))
            return true;
    return false;
}

static void note_null_platform(struct inquiry *inquiry)
{
    const struct report *report = inquiry->evidence->report;
    struct lead *lead = NULL;
    static const enum prop_id usual_calls[] = {P_NULL_DEVICES, P_NULL_TYPE_ALL};
    for (size_t i = 0; i < COUNT_OF(usual_calls); i++) {
        const struct answer *answer = answer_of(&report->root, usual_calls[i]);
        if (answer->state != ANSWER_ERROR)
            continue;
        lead = lead ? lead
                    : open_lead(inquiry, F_NULL_PLATFORM_FAILS, STAKE_HARMLESS,
                                "programs that pass a NULL platform will fail here");
        add_evidence(lead, "%s gives %s", props[usual_calls[i]].label,
                     opencl_error_name(answer->error));
        advise(lead, "such a program should take a platform from clGetPlatformIDs");
    }
    uint64_t first = number_of(&report->root, P_NULL_TYPE_ALL, UINT64_MAX);
    if (first >= report_platform_count(report) || has_gpu(&report->platforms.items[first]))
        return;
    EACH(platform, report->platforms) {
        if (!has_gpu(platform))
            continue;
        lead = open_lead(
            inquiry, F_NULL_PLATFORM_NOT_GPU, STAKE_HARMLESS,
            "programs that pass a NULL platform will get %s, which has no GPU",
            text_of(&report->platforms.items[first].object, P_CL_PLATFORM_NAME, "a platform"));
        add_evidence(lead, "platform %d has one", platform->number);
        advise(lead, "under ocl-icd, OCL_ICD_DEFAULT_PLATFORM chooses it; under the Khronos "
                     "loader, the first of OCL_ICD_FILENAMES");
        return;
    }
}

static void explain_no_device(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    bool all_need_gpus = evidence->system.kernel != NULL; /* nothing is known of a file's machine */
    EACH(driver, evidence->drivers)
        all_need_gpus &= families[driver->family].needs_gpu || !*driver->file.library;
    if (all_need_gpus && !report_device_count(evidence->report)) {
        struct lead *lead = open_lead(inquiry, F_DRIVER_NOT_INSTALLED, STAKE_FATAL,
                                      "no OpenCL driver for this machine is installed");
        add_evidence(lead, "no GPU that has an OpenCL driver was found, and no driver for the CPU");
        advise(lead, "install PoCL, which runs OpenCL on the CPU");
        add_command(lead, install_command(lead->arena, evidence->distribution,
                                          package_of(SOFTWARE_POCL, evidence->distribution)));
        return;
    }
    struct lead *lead = open_lead(inquiry, F_NO_DEVICE, STAKE_FATAL,
                                  "there is no usable OpenCL device, and no known cause fits");
    EACH(driver, evidence->drivers) {
        add_evidence(lead, "%s: %s",
                     icd_origin(&driver->file) ? icd_origin(&driver->file) : driver->path,
                     driver_state(evidence, driver));
        add_messages_of(lead, driver->alone);
    }
    add_messages_of(lead, evidence->report);
    advise(lead, "to ask for help, attach the report from clinfo --save, made on that machine");
}

void check_leftovers(struct inquiry *inquiry)
{
    bool explained = inquiry->usable;
    EACH(lead, inquiry->leads)
        explained |= severity_of(inquiry, *lead) == SEVERITY_ERROR;
    if (!explained)
        explain_no_device(inquiry);
    note_idle_drivers(inquiry);
    if (inquiry->usable)
        note_null_platform(inquiry);
}
