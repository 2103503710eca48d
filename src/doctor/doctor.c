/* Runs the rules in order, settles each lead's severity, and accounts for what was checked. */
#include "rules.h"

#include <string.h>

struct request doctor_request(void)
{
    struct request request = {0};
    for (enum scope scope = SCOPE_PLATFORM; scope <= SCOPE_ROOT; scope++)
        request_want_scope(&request, scope, WANT_ASKED);
    request_want_null_calls(&request);
    return request;
}

static struct inquiry open_inquiry(const struct evidence *evidence)
{
    struct inquiry inquiry = {
        .evidence = evidence, .arena = evidence->arena, .usable = usable_devices(evidence->report)};
    EACH(platform, evidence->report->platforms)
        EACH(device, platform->online)
            inquiry.served |= is_usable(device) ? gpu_bit(device) : 0;
    EACH(facts, evidence->gpus)
        inquiry.unserved |= VENDOR_BIT(facts->gpu.vendor) & ~inquiry.served;
    /* A GPU device whose maker is not known is taken for the one GPU that is left. */
    if ((inquiry.served & VENDOR_BIT(GPU_NONE)) && evidence->gpus.count == 1) {
        inquiry.served |= inquiry.unserved;
        inquiry.unserved = 0;
    }
    return inquiry;
}

enum severity severity_of(const struct inquiry *inquiry, const struct lead *lead)
{
    bool costs_gpu =
        (lead->vendors & inquiry->unserved) || (lead->gained_vendors & ~inquiry->served);
    bool costs_the_only = !inquiry->usable && (lead->needs_no_gpu || lead->gains_device);
    if (lead->stake == STAKE_HARMLESS)
        return SEVERITY_NOTE;
    if (lead->stake == STAKE_FATAL || costs_gpu || costs_the_only ||
        (lead->stake == STAKE_BROKEN && lead->gains_device))
        return SEVERITY_ERROR;
    return lead->stake == STAKE_BROKEN ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static string_list account_of(const struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct registry *registry = &evidence->registry;
    const struct system_facts *system = &evidence->system;
    struct arena *arena = inquiry->arena;
    string_list lines = {0};
    LIST_ADD(arena, lines,
             arena_printf(arena, "system: %s%s%s, Linux %s, %s%s%s",
                          system->board ? system->board : "", system->board ? ", " : "",
                          *system->name ? system->name : "unknown distribution", system->kernel,
                          own_architecture(arena), system->container ? ", in " : "",
                          system->container ? system->container : ""));
    const char *version = text_of(&evidence->report->root, P_CL_ICDL_VERSION, NULL);
    if (registry->loader.path)
        LIST_ADD(arena, lines,
                 arena_printf(arena, "loader: %s (%s%s%s)", registry->loader.path,
                              loader_word(registry->loader.kind), version ? " " : "",
                              version ? version : ""));
    if (registry->directory)
        LIST_ADD(arena, lines,
                 arena_printf(arena, "%s: %s", registry->directory,
                              registry->directory_error ? strerror(registry->directory_error)
                                                        : "read by the loader"));
    EACH(driver, evidence->drivers)
        if (driver->origin == ORIGIN_REGISTERED)
            LIST_ADD(arena, lines,
                     arena_printf(arena, "%s: %s",
                                  driver->file.path ? base_name(driver->file.path)
                                                    : driver->file.library,
                                  driver_state(evidence, driver)));
    EACH(facts, evidence->gpus)
        LIST_ADD(arena, lines,
                 arena_printf(arena, "%s: kernel driver %s, %s", facts->gpu.name,
                              *facts->gpu.kernel_driver ? facts->gpu.kernel_driver : "none",
                              inquiry->served & VENDOR_BIT(facts->gpu.vendor) ? "served"
                                                                              : "not served"));
    if (!evidence->gpus.count)
        LIST_ADD(arena, lines, "GPUs: none found");
    size_t built = 0;
    EACH(platform, evidence->report->platforms)
        EACH(device, platform->online)
            built += !platform->is_null &&
                     value_of(&device->object, P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    if (built)
        LIST_ADD(arena, lines,
                 arena_printf(
                     arena, "a kernel builds on %zu of %zu device%s; clinfo --self-test runs some",
                     built, report_device_count(evidence->report),
                     plural(report_device_count(evidence->report))));
    return lines;
}

static repair_list conclude(const struct inquiry *inquiry, struct report *report)
{
    struct arena *arena = inquiry->arena;
    repair_list repairs = {0};
    report->diagnosis = arena_array(arena, 1, sizeof *report->diagnosis);
    for (enum severity severity = SEVERITY_ERROR; severity < SEVERITY_COUNT; severity++) {
        EACH(each, inquiry->leads) {
            struct lead *lead = *each;
            if (severity_of(inquiry, lead) != severity)
                continue;
            lead->finding.severity = severity;
            LIST_ADD(arena, report->diagnosis->findings, lead->finding);
            if (lead->finding.verified && lead->edit.path && severity != SEVERITY_NOTE)
                LIST_ADD(arena, repairs, (struct repair){&lead->finding, lead->edit, lead->goal});
        }
    }
    return repairs;
}

repair_list diagnose(struct report *report, const struct isolation *isolation)
{
    struct evidence evidence = gather_evidence(report, isolation);
    struct inquiry inquiry = open_inquiry(&evidence);
    bool has_loader = check_loader(&inquiry);
    if (has_loader) {
        check_variables(&inquiry);
        check_registrations(&inquiry);
        check_switches(&inquiry);
    }
    check_failures(&inquiry);
    prove(&inquiry, isolation);
    if (has_loader) {
        check_loader_last(&inquiry);
        prove(&inquiry, isolation);
        check_gpus(&inquiry);
    }
    check_leftovers(&inquiry);
    repair_list repairs = conclude(&inquiry, report);
    report->diagnosis->checked = account_of(&inquiry);
    report->host_json = host_facts_json(&evidence);
    return repairs;
}

void diagnose_file(struct report *report)
{
    struct evidence evidence = {
        .arena = report->arena, .report = report, .distribution = DISTRIBUTION_COUNT};
    struct inquiry inquiry = open_inquiry(&evidence);
    check_loader(&inquiry);
    check_failures(&inquiry);
    check_leftovers(&inquiry);
    conclude(&inquiry, report);
    LIST_ADD(
        report->arena, report->diagnosis->checked,
        arena_printf(
            report->arena,
            "%zu device%s in the file; it has no facts about its machine, which --save would add",
            report_device_count(report), plural(report_device_count(report))));
}

bool diagnosis_has_error(const struct diagnosis *diagnosis)
{
    EACH(finding, diagnosis->findings)
        if (finding->severity == SEVERITY_ERROR)
            return true;
    return false;
}

const char *plain_cause(const struct diagnosis *diagnosis)
{
    for (size_t i = 0; diagnosis->findings.count && i < finding_kind_count; i++)
        if (strcmp(finding_kinds[i].id, diagnosis->findings.items[0].id) == 0)
            return finding_kinds[i].cause;
    return "the cause was not found";
}
