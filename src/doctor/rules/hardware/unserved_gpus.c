/* The GPUs that are still not served and not explained: no driver is installed for them, or there
 * is only a guess. */
#include "../driver/driver.h"
#include "hardware.h"

#include <string.h>

static enum software software_for(const struct machine *machine, const struct gpu *gpu)
{
    enum software makers = gpu_makers[gpu->vendor].software;
    bool is_open = rusticl_driver_for(gpu->kernel_driver);
    /* Where a distribution has no ROCm of its own, Mesa's driver is the one to be had. */
    bool has_rocm = packages[SOFTWARE_AMD].names[distribution_of(&machine->system)] &&
                    strcmp(gpu->kernel_driver, "radeon") != 0;
    if (makers == SOFTWARE_INTEL || (makers == SOFTWARE_AMD && has_rocm))
        return makers;
    return is_open || makers == SOFTWARE_AMD ? SOFTWARE_MESA : makers;
}

/* For names that depend on the machine, which no table can hold. */
static const char *special_package(const struct consultation *consultation, const struct gpu *gpu)
{
    const struct machine *machine = consultation->machine;
    const char *version = machine->modules.nvidia_version;
    if (distribution_of(&machine->system) != UBUNTU)
        return NULL;
    if (software_for(machine, gpu) == SOFTWARE_NVIDIA && version)
        return arena_printf(consultation->arena, "libnvidia-compute-%.*s",
                            (int)strspn(version, "0123456789"), version);
    return !software_for(machine, gpu) && strstr(machine->system.board_compatible, "odroid-xu")
               ? "mali-fbdev"
               : NULL;
}

static void advise_installing(struct consultation *consultation, struct draft *draft,
                              const struct gpu *gpu)
{
    const struct system_facts *system = &consultation->machine->system;
    enum distribution distribution = distribution_of(system);
    enum software software = software_for(consultation->machine, gpu);
    const char *special = special_package(consultation, gpu);
    const char *rusticl = rusticl_driver_for(gpu->kernel_driver);
    const char *blob = gpu->vendor == GPU_MALI ? rockchip_blob_for(system->board_compatible) : NULL;
    if (software == SOFTWARE_NVIDIA && system->container) {
        advise(draft, "start the container with compute in NVIDIA_DRIVER_CAPABILITIES, so that it "
                      "gets the host's library");
        return;
    }
    if (special)
        add_action(draft, (struct action){ACTION_INSTALL_PACKAGE, .subject = special});
    else
        advise_package(consultation, draft, &packages[software]);
    if (software == SOFTWARE_MESA)
        advise(draft, "install Mesa's driver, and set RUSTICL_ENABLE=%s",
               rusticl ? rusticl : "radeonsi");
    else if (draft->finding.actions.count)
        advise(draft, "install it%s; working graphics do not bring OpenCL with them",
               software != SOFTWARE_NVIDIA ? ""
               : distribution == DEBIAN    ? " (from non-free)"
               : distribution == FEDORA    ? " (from RPM Fusion)"
                                           : "");
    else if (blob)
        advise(draft, "install Rockchip's libmali-%s package, from the board's image", blob);
    else
        advise(draft, "install the OpenCL driver of this GPU's maker, from the maker, the "
                      "distribution or the board's image");
}

/* Mesa's counts only where it is the driver to advise. */
static bool is_its_driver(const struct consultation *consultation, const struct driver_case *driver,
                          const struct gpu *gpu)
{
    return (gpus_for(consultation, driver) & GPU_BIT(consultation->machine, gpu)) &&
           (families[driver->family].software != SOFTWARE_MESA || driver->listed ||
            software_for(consultation->machine, gpu) == SOFTWARE_MESA);
}

static void add_mali_facts(struct draft *draft, const struct kernel_modules *modules)
{
    if (modules->mali_gpu_info)
        add_evidence(draft, "the kernel sees: %s", modules->mali_gpu_info);
    if (modules->mali_version)
        add_evidence(draft, "the kernel driver is %s", modules->mali_version);
}

static void explain_unserved(struct consultation *consultation, const struct gpu *gpu)
{
    if (guess_by_vendor(consultation, gpu))
        return;
    EACH(driver, consultation->drivers)
        if (is_its_driver(consultation, driver, gpu) && guess_cause(consultation, driver))
            return;
    struct draft *draft =
        add_gpu_draft(consultation, F_GPU_NOT_SERVED, gpu, "no driver offers this GPU");
    draft->lacks_cause = true;
    add_evidence(draft, "kernel driver: %s", gpu->kernel_driver);
    EACH(node, gpu->nodes)
        add_evidence(draft, "%s opens", node->path);
    advise(draft, "check that this version of the driver supports the GPU; to ask for help, attach "
                  "the output of clinfo --report");
    EACH(driver, consultation->drivers) {
        if (gpus_for(consultation, driver) & GPU_BIT(consultation->machine, gpu)) {
            add_case_evidence(consultation, draft, driver);
            if (is_its_driver(consultation, driver, gpu))
                suspect_line(draft, "its driver", complaint_of(consultation, driver));
            driver->is_in_evidence = true;
        }
    }
    draft->is_guess = true;
}

void check_unserved_gpus(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    gpu_set explained = accounted_for(consultation, false);
    gpu_set open = consultation->unserved & ~settled_gpus(consultation);
    /* An .icd file that cannot be read may be the very one. */
    if (find_draft(consultation, F_ICD_UNREADABLE, NULL))
        return;
    EACH(gpu, machine->gpus) {
        if (!(open & GPU_BIT(machine, gpu)))
            continue;
        bool has_driver = false;
        EACH(driver, consultation->drivers)
            has_driver |= is_its_driver(consultation, driver, gpu);
        if (!has_driver)
            advise_installing(consultation,
                              add_gpu_draft(consultation, F_DRIVER_NOT_INSTALLED, gpu,
                                            "no OpenCL driver for this GPU is installed"),
                              gpu);
        else if (!(explained & GPU_BIT(machine, gpu)))
            explain_unserved(consultation, gpu);
    }
    EACH(each, consultation->drafts)
        if ((*each)->id == F_MALI_BLOB_MISMATCH || (*each)->id == F_MALI_FIRMWARE_MISSING ||
            ((*each)->is_guess && ((*each)->blocked & gpus_of(machine, GPU_MALI))))
            add_mali_facts(*each, &machine->modules);
}
