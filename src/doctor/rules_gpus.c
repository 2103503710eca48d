/* Starts from the other end: each GPU in the machine should be some device. */
#include "rules.h"

#include <string.h>

static bool could_serve(const struct driver *driver, const struct gpu *gpu)
{
    bool is_mesa = driver->family == FAMILY_RUSTICL || driver->family == FAMILY_CLOVER;
    return families[driver->family].vendor == gpu->vendor ||
           (is_mesa && rusticl_driver_for(gpu->kernel_driver));
}

static enum software software_for(const struct gpu *gpu)
{
    if (gpu->vendor == GPU_INTEL)
        return SOFTWARE_INTEL;
    if (gpu->vendor == GPU_AMD && strcmp(gpu->kernel_driver, "radeon") != 0)
        return SOFTWARE_AMD;
    if (rusticl_driver_for(gpu->kernel_driver))
        return SOFTWARE_MESA;
    return gpu->vendor == GPU_NVIDIA ? SOFTWARE_NVIDIA : SOFTWARE_NONE;
}

static const char *package_for(const struct evidence *evidence, const struct gpu *gpu)
{
    const char *version = evidence->nvidia_kernel_version;
    if (software_for(gpu) == SOFTWARE_NVIDIA && evidence->distribution == UBUNTU && version)
        return arena_printf(evidence->arena, "libnvidia-compute-%.*s",
                            (int)strspn(version, "0123456789"), version);
    if (software_for(gpu) == SOFTWARE_NONE && strstr(evidence->board_compatible, "odroid-xu") &&
        evidence->distribution == UBUNTU)
        return "mali-fbdev";
    return package_of(software_for(gpu), evidence->distribution);
}

static void advise_installing(struct lead *lead, const struct evidence *evidence,
                              const struct gpu *gpu)
{
    enum software software = software_for(gpu);
    const char *package = package_for(evidence, gpu);
    const char *blob =
        gpu->vendor == GPU_MALI ? rockchip_blob_for(evidence->board_compatible) : NULL;
    if (software == SOFTWARE_NVIDIA && evidence->system.container) {
        advise(lead, "start the container with compute in NVIDIA_DRIVER_CAPABILITIES, so that it "
                     "gets the host's library");
        return;
    }
    add_command(lead, install_command(lead->arena, evidence->distribution, package));
    if (package && package == package_of(SOFTWARE_MESA, evidence->distribution))
        advise(lead, "install Mesa's driver, and set RUSTICL_ENABLE=%s",
               rusticl_driver_for(gpu->kernel_driver));
    else if (package)
        advise(lead, "install it%s; working graphics do not bring OpenCL with them",
               software != SOFTWARE_NVIDIA        ? ""
               : evidence->distribution == DEBIAN ? " (from non-free)"
               : evidence->distribution == FEDORA ? " (from RPM Fusion)"
                                                  : "");
    else if (blob)
        advise(lead, "install Rockchip's libmali-%s package, from the board's image", blob);
    else
        advise(lead, "install the OpenCL driver of this GPU's maker, from the distribution or the "
                     "board's image");
}

static void explain_unserved(struct inquiry *inquiry, const struct gpu *gpu, bool explained)
{
    const struct evidence *evidence = inquiry->evidence;
    enum software software = software_for(gpu);
    bool has_driver = false;
    /* Where Mesa's is the driver to advise, it counts as installed. */
    const char *package = package_for(evidence, gpu);
    bool mesa_counts = software == SOFTWARE_MESA ||
                       (package && package == package_of(SOFTWARE_MESA, evidence->distribution));
    EACH(driver, evidence->drivers)
        has_driver |= could_serve(driver, gpu) && (mesa_counts || families[driver->family].vendor);
    if (!has_driver) {
        advise_installing(open_gpu_lead(inquiry, F_DRIVER_NOT_INSTALLED, gpu,
                                        "no OpenCL driver for this GPU is installed"),
                          evidence, gpu);
        return;
    }
    if (explained)
        return;
    struct lead *lead = open_gpu_lead(inquiry, F_GPU_NOT_SERVED, gpu,
                                      "no driver offers this GPU, and no known cause fits");
    add_evidence(lead, "kernel driver: %s; its device nodes open", gpu->kernel_driver);
    EACH(driver, evidence->drivers) {
        if (could_serve(driver, gpu)) {
            add_evidence(lead, "%s: %s",
                         icd_origin(&driver->file) ? icd_origin(&driver->file) : driver->path,
                         driver_state(evidence, driver));
            add_messages_of(lead, driver->alone ? driver->alone : evidence->report);
        }
    }
    advise(lead, "check that this version of the driver supports the GPU; to ask for help, attach "
                 "the report from clinfo --save");
}

static bool check_android(struct inquiry *inquiry)
{
    const char *driver = inquiry->evidence->android_driver;
    if (!inquiry->evidence->system.android || !driver || inquiry->served ||
        explained_vendors(inquiry, true))
        return false;
    struct lead *lead =
        open_lead(inquiry, F_ANDROID_VENDOR_DRIVER, STAKE_FATAL,
                  "the phone has an OpenCL driver, which Termux does not use by itself");
    add_evidence(lead, "library: %s", driver);
    if (strstr(driver, "mali")) {
        advise(lead, "install Termux's package that sets it up");
        add_command(lead, "pkg install opencl-vendor-driver");
    } else {
        advise(lead, "Adreno's library does not work through the loader, so put it first on the "
                     "linker's path");
        add_command(lead,
                    arena_printf(lead->arena,
                                 "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
                                 shell_quoted(lead->arena, directory_of(lead->arena, driver))));
    }
    return true;
}

void check_gpus(struct inquiry *inquiry)
{
    if (check_android(inquiry))
        return;
    /* One finding speaks for all of a vendor's GPUs. */
    unsigned done = explained_vendors(inquiry, true) | ~inquiry->unserved;
    EACH(facts, inquiry->evidence->gpus) {
        const struct gpu *gpu = &facts->gpu;
        if (done & VENDOR_BIT(gpu->vendor))
            continue;
        done |= VENDOR_BIT(gpu->vendor);
        bool explained = explained_vendors(inquiry, false) & VENDOR_BIT(gpu->vendor);
        if (check_vendor_limits(inquiry, gpu))
            continue;
        size_t before = inquiry->leads.count;
        explained |= check_kernel_side(inquiry, facts) || check_vendor_driver(inquiry, facts);
        /* A GPU that is not this system's to use needs no driver here. */
        bool elsewhere = inquiry->leads.count > before &&
                         (inquiry->leads.items[before]->stake == STAKE_HARMLESS ||
                          has_lead(inquiry, F_CONTAINER_LACKS_DEVICE));
        if (!elsewhere && !has_lead(inquiry, F_ICD_UNREADABLE))
            explain_unserved(inquiry, gpu, explained);
    }
}
