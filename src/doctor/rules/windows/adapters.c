/* Rules about display adapters that no device stands for, and a machine that has no driver. */
#include "windows_rules.h"

/* Device Manager's codes. */
enum { PROBLEM_DISABLED = 22, PROBLEM_NO_DRIVER = 28 };

static bool explain_state(struct consultation *consultation, const struct gpu *gpu)
{
    const struct adapter *adapter = adapter_of_gpu(consultation, gpu);
    enum finding_id id = F_KERNEL_DRIVER_MISSING;
    const char *summary = "this GPU has no display driver of its maker's";
    const char *advice = "install the display driver from the GPU's maker";
    if (adapter->problem_code == PROBLEM_DISABLED) {
        summary = "this GPU is disabled";
        advice = "enable it in Device Manager";
    } else if (adapter->awaits_restart) {
        summary = "this GPU's driver waits for a restart, and until then the loader passes over it";
        advice = "restart Windows";
    } else if (adapter->problem_code && adapter->problem_code != PROBLEM_NO_DRIVER) {
        id = F_KERNEL_DRIVER_FAILS;
        summary = "Windows could not start this GPU's display driver";
        advice = "see its status in Device Manager, and reinstall the display driver";
    } else if (*gpu->kernel_driver && !equal_ignoring_case(gpu->kernel_driver, "BasicDisplay")) {
        return false;
    }
    struct draft *draft = add_gpu_draft(consultation, id, gpu, summary);
    if (adapter->problem_code)
        add_evidence(draft, "Device Manager shows code %u", adapter->problem_code);
    advise(draft, "%s", advice);
    return true;
}

static bool is_its_driver(const struct consultation *consultation, const struct driver_case *driver,
                          const struct gpu *gpu)
{
    return is_registered(driver) && driver->facts->path &&
           (adapters_for(consultation, driver) & GPU_BIT(consultation->machine, gpu));
}

static void explain_no_opencl(struct consultation *consultation, const struct gpu *gpu)
{
    const struct adapter *adapter = adapter_of_gpu(consultation, gpu);
    struct draft *draft = add_gpu_draft(consultation, F_DRIVER_NOT_INSTALLED, gpu,
                                        "no OpenCL driver for this GPU is installed");
    add_evidence(draft, "%s has no OpenCLDriverName", adapter->key);
    if (*adapter->provider)
        add_evidence(draft, "its display driver is from %s", adapter->provider);
    advise(draft, "install the whole display driver from the GPU's maker; working graphics do not "
                  "bring OpenCL with them");
}

static void explain_unserved(struct consultation *consultation, const struct gpu *gpu)
{
    struct draft *draft = NULL;
    EACH(driver, consultation->drivers) {
        if (!is_its_driver(consultation, driver, gpu))
            continue;
        draft =
            draft ? draft
                  : add_gpu_draft(consultation, F_GPU_NOT_SERVED, gpu, "no driver offers this GPU");
        draft->lacks_cause = true;
        add_case_evidence(consultation, draft, driver);
        advise(draft, "install the display driver's latest version that supports this GPU; to ask "
                      "for help, attach the output of clinfo --report");
    }
    if (!draft)
        explain_no_opencl(consultation, gpu);
}

static void check_any_driver(struct consultation *consultation)
{
    EACH(driver, consultation->drivers)
        if (is_registered(driver))
            return;
    struct draft *draft = add_draft(consultation, F_DRIVER_NOT_INSTALLED, FATAL,
                                    "no OpenCL driver for this machine is installed");
    add_evidence(draft, "no display adapter names one, and %s %s", VENDORS_KEY,
                 windows_of(consultation)->vendors_fault.code ? "does not exist"
                                                              : "has none in use");
    EACH(driver, consultation->drivers)
        if (driver->alone)
            add_case_evidence(consultation, draft, driver);
    advise(draft, "install the display driver from the GPU's maker, or an OpenCL runtime for the "
                  "CPU, such as Intel's or PoCL");
}

void check_windows_adapters(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    gpu_set open = consultation->unserved & ~settled_gpus(consultation);
    gpu_set explained = accounted_for(consultation, false);
    EACH(gpu, machine->gpus)
        if ((open & GPU_BIT(machine, gpu)) && !explain_state(consultation, gpu) &&
            !(explained & GPU_BIT(machine, gpu)))
            explain_unserved(consultation, gpu);
    if (!consultation->usable && !has_error(consultation))
        check_any_driver(consultation);
}
