/* Rules about drivers that a variable turns on. Each is reported only if trying it brings a device.
 */
#include "rules.h"

#include <string.h>

static const struct driver *idle_driver(const struct evidence *evidence, enum family family)
{
    const struct driver *driver = installed(evidence, family);
    bool idle = driver && driver->origin == ORIGIN_REGISTERED &&
                !(driver->platform && driver->platform->online.count);
    return idle && !driver->failure && !evidence->report->separated ? driver : NULL;
}

static struct lead *open_trial(struct inquiry *inquiry, enum finding_id id, const char *summary)
{
    struct lead *lead = open_lead(inquiry, id, STAKE_OPTIONAL, "%s", summary);
    lead->tentative = true;
    return lead;
}

static void try_rusticl(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    const char *current = variable_value(evidence, "RUSTICL_ENABLE");
    string_list names = {0};
    EACH(facts, evidence->gpus) {
        const char *name = rusticl_driver_for(facts->gpu.kernel_driver);
        if (name && !list_has(&names, name))
            LIST_ADD(inquiry->arena, names, name);
    }
    if (!names.count && (current || (!inquiry->usable && !evidence->gpus.count)))
        LIST_ADD(inquiry->arena, names, "llvmpipe");
    if (!names.count)
        return;
    struct lead *lead =
        open_trial(inquiry, F_RUSTICL_NOT_ENABLED,
                   "Mesa's rusticl is installed, but is not enabled for this hardware");
    add_evidence(lead,
                 current ? "RUSTICL_ENABLE=%s names no driver that is in use here"
                         : "RUSTICL_ENABLE is not set%s",
                 current ? current : "");
    advise(lead, "set the variable; a service needs it in its own environment");
    fix_by_variable(lead, "RUSTICL_ENABLE", joined(inquiry->arena, &names, ","));
}

static void try_pocl_cache(struct inquiry *inquiry)
{
    struct lead *lead =
        open_trial(inquiry, F_POCL_CACHE_UNWRITABLE,
                   "PoCL shows no device, because it cannot make its cache directory");
    lead->stake = STAKE_BROKEN;
    add_evidence(lead, "not writable: %s", inquiry->evidence->unwritable_pocl_cache);
    advise(lead, "give it a directory that this user can write");
    add_command(lead, "export POCL_CACHE_DIR=\"$(mktemp -d)\"");
    lead->setup.scratch_variable = "POCL_CACHE_DIR";
    lead->to_try = true;
}

void check_switches(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    if (idle_driver(evidence, FAMILY_RUSTICL))
        try_rusticl(inquiry);
    if (idle_driver(evidence, FAMILY_POCL) && evidence->unwritable_pocl_cache)
        try_pocl_cache(inquiry);
    if (idle_driver(evidence, FAMILY_ROCM) && (inquiry->unserved & VENDOR_BIT(GPU_AMD))) {
        struct lead *lead = open_trial(inquiry, F_GPU_UNSUPPORTED,
                                       "this ROCm leaves GPUs from before Vega turned off");
        advise(lead, "turn them on; later releases of ROCm drop them altogether");
        fix_by_variable(lead, "ROC_ENABLE_PRE_VEGA", "1");
    }
    if (idle_driver(evidence, FAMILY_INTEL) && (inquiry->unserved & VENDOR_BIT(GPU_INTEL))) {
        struct lead *lead =
            open_trial(inquiry, F_INTEL_KERNEL_MISMATCH,
                       "Intel's runtime misjudges the GPU's address space under this kernel");
        add_evidence(lead, "kernel %s; runtimes of early 2024 do this from Linux 6.8 on",
                     evidence->system.kernel);
        advise(lead, "upgrade the runtime; until then, set these");
        fix_by_variable(lead, "NEOReadDebugKeys", "1");
        fix_by_variable(lead, "OverrideGpuAddressSpace", "48");
    }
}
