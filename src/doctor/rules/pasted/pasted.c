/* Rules for output that comes with no facts about its machine: pasted text and plain JSON. They say
 * only what it supports, so a count that is unknown proves nothing. */
#include "pasted.h"

#include <string.h>

enum { MOST_PLATFORMS_NAMED = 16 };

static const char *name_of(const struct platform *platform)
{
    return text_of(&platform->object, P_CL_PLATFORM_NAME, "(no name)");
}

static void explain_no_device(struct consultation *consultation)
{
    const struct report *report = consultation->report;
    if (consultation->now.devices.count || !report_lists_all_devices(report))
        return;
    bool has_platform = report_platform_count(report);
    struct draft *draft =
        add_draft(consultation, F_NO_DEVICE, FATAL,
                  has_platform ? "no platform has a device" : "the loader finds no platform");
    const struct answer *count = answer_of(&report->root, P_PLATFORM_COUNT);
    if (count->state == ANSWER_ERROR)
        add_evidence(draft, "clGetPlatformIDs gave %s", opencl_error_name(count->error));
    quote_output(draft, "printed", consultation->now.messages);
    advise(draft,
           has_platform
               ? "a driver is registered and loads, but finds no hardware that it can use"
               : "install the GPU's OpenCL driver; if it is installed, no .icd file in "
                 "/etc/OpenCL/vendors names it, it does not load, or it cannot reach the GPU");
}

/* A GPU that Mesa lists, and none of its maker's platforms does; or NULL. */
static const struct seen_device *gpu_left_to_mesa(const struct outcome *now, enum gpu_vendor maker)
{
    const struct seen_device *left = NULL;
    EACH(device, now->devices) {
        const char *platform = platform_of(now, device)->name;
        if (maker_of_platform(platform) == maker && device->is_gpu)
            return NULL;
        if (device->is_gpu && device->vendor == maker && has_word("Clover rusticl", platform))
            left = device;
    }
    return maker ? left : NULL;
}

static void explain_empty_platforms(struct consultation *consultation)
{
    bool has_gpu = may_have_working_gpu(consultation);
    size_t named = 0;
    EACH(platform, consultation->report->platforms) {
        const struct answer *count = answer_of(&platform->object, P_DEVICE_COUNT);
        if (platform->is_null || platform->online.count || platform->devices_missing ||
            named++ >= MOST_PLATFORMS_NAMED)
            continue;
        const struct seen_device *missed =
            gpu_left_to_mesa(&consultation->now, maker_of_platform(name_of(platform)));
        bool is_harmless = has_gpu && !missed;
        struct draft *draft =
            add_draft(consultation, F_PLATFORM_WITHOUT_DEVICE, is_harmless ? HARMLESS : DOUBTFUL,
                      "platform %d, %s, has no device%s", platform->number, name_of(platform),
                      is_harmless ? ", which is normal without its hardware" : "");
        if (missed)
            add_evidence(draft, "its hardware is there: Mesa lists %s", missed->name);
        if (count->state == ANSWER_ERROR)
            add_evidence(draft, "clGetDeviceIDs gave %s", opencl_error_name(count->error));
        advise(draft, "%s", advice_for_empty_platform(name_of(platform)));
    }
}

static void explain_only_cpus(struct consultation *consultation)
{
    const struct outcome *now = &consultation->now;
    if (!consultation->usable || consultation->usable < now->devices.count ||
        !report_lists_all_devices(consultation->report) || may_have_working_gpu(consultation))
        return;
    struct draft *draft = add_draft(consultation, F_ONLY_CPU_DEVICES, DOUBTFUL,
                                    "there are only CPU devices, so no GPU is in use");
    for (size_t i = 0; i < now->platforms.count && i < MOST_PLATFORMS_NAMED; i++)
        if (now->platforms.items[i].device_count)
            add_evidence(draft, "%s: %s", now->platforms.items[i].name,
                         devices_text(draft->arena, now, &now->platforms.items[i], NULL));
    advise(draft, "if the machine has a GPU, its OpenCL driver is not installed, is not "
                  "registered, or cannot reach it");
}

static void explain_old_loader(struct consultation *consultation)
{
    const struct report *report = consultation->report;
    const char *declared = text_of(&report->root, P_CL_ICDL_OCL_VERSION, "");
    unsigned loader = (unsigned)number_of(
        &report->root, P_LOADER_EXPORTS,
        matches_pattern("OpenCL [0-9].[0-9]*", declared) ? opencl_version(declared) : 0);
    const struct platform *newest = NULL;
    unsigned version = loader;
    EACH(platform, report->platforms) {
        /* macOS has a framework in place of a loader, which nobody can upgrade. */
        if (!*declared && strcmp(name_of(platform), "Apple") == 0)
            return;
        unsigned own = opencl_version(text_of(&platform->object, P_CL_PLATFORM_VERSION, ""));
        newest = own > version ? platform : newest;
        version = own > version ? own : version;
    }
    if (!loader || !newest)
        return;
    struct draft *draft = add_draft(
        consultation, F_LOADER_OLDER_THAN_PLATFORM, DOUBTFUL,
        "the loader has the functions of OpenCL %u.%u, and %s is an OpenCL %u.%u platform",
        loader >> 4, loader & 0xF, name_of(newest), version >> 4, version & 0xF);
    add_evidence(draft, "a program that calls a newer function will not start, or will crash");
    advise(draft,
           "upgrade the loader, or check that an old libOpenCL from an SDK does not hide it");
}

static void explain_cuts(struct consultation *consultation)
{
    const struct report *report = consultation->report;
    const char *cuts = pasted_cuts(consultation->arena, report->pasted);
    if (!cuts || report->pasted->last_words || report->pasted->never_started)
        return;
    bool lists_all = report_lists_all_devices(report);
    struct draft *draft =
        add_draft(consultation, F_REPORT_INCOMPLETE, lists_all ? HARMLESS : DOUBTFUL,
                  "the dump is %s%s", cuts, lists_all ? "" : ", so there may be more devices");
    const struct pasted *pasted = report->pasted;
    bool may_have_died = pasted->cut_at_end && !pasted->cut_at_start && !pasted->filtered;
    advise(draft, "ask for the whole output%s",
           may_have_died ? "; if that is all, a driver crashed or hung there" : "");
}

void check_pasted(struct consultation *consultation)
{
    const struct report *report = consultation->report;
    if (is_live(consultation) || report->application)
        return;
    consultation->next_command = "clinfo --report";
    if (consultation->closed_topics & TOPIC_DRIVERS)
        return;
    if (report->pasted) {
        add_check(consultation, CHECK_FACT, "%s", pasted_summary(consultation->arena, report));
        add_check(consultation, CHECK_NOT_TRIED,
                  "no machine was examined; the command at the end does that, with clinfo-ng");
        explain_failed_calls(consultation);
        explain_deaths(consultation);
    }
    /* A message may be of any driver or program, so it does not stand in for that finding. */
    bool has_cause = has_error(consultation);
    explain_known_messages(consultation);
    if (!has_cause)
        explain_no_device(consultation);
    explain_only_cpus(consultation);
    explain_empty_platforms(consultation);
    explain_old_loader(consultation);
    if (report->pasted)
        explain_cuts(consultation);
    /* The rules below take the devices that are listed for all that there are. */
    if (!consultation->usable && !report_lists_all_devices(report))
        consultation->closed_topics |= TOPIC_MACHINE;
}
