/* Rules that are particular to one vendor's GPUs. */
#include "../driver/driver.h"
#include "hardware.h"

#include <stdlib.h>
#include <string.h>

struct draft *check_vendor_limits(struct consultation *consultation, const struct gpu *gpu)
{
    bool jetson = strcmp(gpu->kernel_driver, "nvgpu") == 0;
    struct draft *draft = NULL;
    if (gpu->vendor == GPU_NVIDIA && (consultation->machine->system.wsl || jetson)) {
        draft = add_gpu_draft(consultation, F_NO_VENDOR_DRIVER, gpu,
                              jetson ? "NVIDIA has no OpenCL driver for Jetson"
                                     : "NVIDIA has no OpenCL driver for WSL");
        advise(draft, "build PoCL with its CUDA back end, which others have found to work here");
    } else if (gpu->vendor == GPU_VIDEOCORE &&
               (strstr(gpu->compatible, "2711") || strstr(gpu->compatible, "2712"))) {
        draft = add_gpu_draft(consultation, F_NO_VENDOR_DRIVER, gpu,
                              "Broadcom has no OpenCL driver for the Raspberry Pi 4 and 5, and "
                              "VC4CL is for the older ones");
        advise(draft, "use a recent Mesa's rusticl with RUSTICL_ENABLE=v3d, or clvk");
        advise_package(consultation, draft, &packages[SOFTWARE_MESA]);
    } else if (strstr(gpu->compatible, "mali-400") || strstr(gpu->compatible, "mali-450") ||
               strstr(gpu->compatible, "sgx5")) {
        draft = add_gpu_draft(consultation, F_GPU_UNSUPPORTED, gpu,
                              "no OpenCL driver is known for GPUs of this series");
        advise(draft, "use PoCL, which runs OpenCL on the CPU");
        draft->impact = HARMLESS;
    } else if (gpu->vendor == GPU_INTEL && gpu->is_pci &&
               intel_generation_of(gpu->pci_device) == INTEL_TOO_OLD &&
               !installed(consultation, FAMILY_BEIGNET)) {
        draft = add_gpu_draft(
            consultation, F_GPU_UNSUPPORTED, gpu,
            "Intel's OpenCL runtime has never supported GPUs from before Broadwell, or Braswell's");
        advise(draft, "use PoCL, which runs OpenCL on the CPU; Beignet served some of these GPUs, "
                      "and is no longer maintained");
        draft->impact = HARMLESS;
    }
    return draft;
}

static struct draft *check_nvidia(struct consultation *consultation, const struct gpu *gpu)
{
    static const char stem[] = "libnvidia-opencl.so.";
    const struct driver_case *driver = installed(consultation, FAMILY_NVIDIA);
    const char *kernel = consultation->machine->modules.nvidia_version;
    const char *file = driver && !driver->listed ? last_part(driver->facts->real_path) : "";
    const char *version = starts_with(file, stem) ? file + strlen(stem) : "";
    if (!kernel || !strchr(version, '.') || strcmp(version, kernel) == 0)
        return NULL;
    struct draft *draft =
        add_gpu_draft(consultation, F_NVIDIA_VERSION_MISMATCH, gpu,
                      "NVIDIA's kernel module and its OpenCL library differ in version");
    add_evidence(draft, "the module is %s, and the library %s", kernel, version);
    advise(draft, "reboot, as an upgrade leaves the old module loaded; if they still differ, "
                  "reinstall one version of the whole driver");
    return draft;
}

static struct draft *check_amd(struct consultation *consultation, const struct gpu *gpu)
{
    enum { GFX9 = 90000 };
    unsigned target = gpu->kfd_target;
    struct draft *draft = NULL;
    if (!installed(consultation, FAMILY_ROCM))
        return NULL;
    if (strcmp(gpu->kernel_driver, "radeon") == 0 || (target && target < GFX9)) {
        draft =
            add_gpu_draft(consultation, F_GPU_UNSUPPORTED, gpu,
                          "this GPU is from before Vega, and the installed ROCm does not take it");
        add_evidence(draft, target ? "it is gfx%u%u%x" : "its kernel driver is radeon",
                     target / 10000, target / 100 % 100, target % 100);
        advise(draft, "use Mesa's rusticl with RUSTICL_ENABLE=%s, or an older ROCm",
               target ? "radeonsi" : "radeonsi,r600");
        advise_package(consultation, draft, &packages[SOFTWARE_MESA]);
    } else if (consultation->machine->modules.has_kfd_topology && !target) {
        draft = add_gpu_draft(consultation, F_PCIE_SETUP_REJECTED, gpu,
                              "the kernel's compute driver (KFD) has not taken the GPU");
        add_evidence(draft, "/sys/class/kfd does not list it");
        advise(draft, "see why in the kernel's log; one known reason is a slot or a board without "
                      "PCIe atomics, and another a GPU that is too old");
        remedy_as_root(draft, "dmesg | grep -i kfd");
        draft->is_guess = true;
    }
    return draft;
}

struct draft *check_vendor_facts(struct consultation *consultation, const struct gpu *gpu)
{
    return gpu->vendor == GPU_NVIDIA ? check_nvidia(consultation, gpu)
           : gpu->vendor == GPU_AMD  ? check_amd(consultation, gpu)
                                     : NULL;
}

static struct draft *guess_for_mali(struct consultation *consultation, const struct gpu *gpu,
                                    const struct driver_case *driver)
{
    const struct machine *machine = consultation->machine;
    const char *file = last_part(driver->facts->real_path);
    const char *blob = rockchip_blob_for(machine->system.board_compatible);
    /* Some of Rockchip's kernels have the firmware built in, and then the GPU is probed. */
    bool was_probed = false;
    EACH(line, machine->kernel_log.lines)
        was_probed |= tells_of_success(line->text);
    struct draft *draft;
    if (strstr(file, "nocl") || (blob && starts_with(file, "libmali-") && !strstr(file, blob))) {
        draft = add_gpu_draft(consultation, F_MALI_BLOB_MISMATCH, gpu,
                              "the Mali library does not seem to be the OpenCL build for this GPU "
                              "and its kernel driver");
        advise(draft, "install the %s%slibrary that is built for the kernel driver's version",
               blob ? blob : "", blob ? " " : "");
    } else if (blob && strstr(blob, "g610") && !machine->modules.has_mali_firmware && !was_probed &&
               !(driver->stuck && driver->stuck->observation.refusals.count)) {
        draft = add_gpu_draft(
            consultation, F_MALI_FIRMWARE_MISSING, gpu,
            "the Mali-G610 may lack its firmware, as /lib/firmware has no mali_csffw.bin");
        advise(draft,
               "unless the kernel has it built in, as Rockchip's 6.1 often does, install the "
               "one that comes with the Mali library, and reboot");
    } else {
        return NULL;
    }
    add_evidence(draft, "library: %s", driver->facts->real_path);
    return draft;
}

/* A version of Intel's runtime is YEAR.WEEK.BUILD, which this gives as YYWW; or 0. */
static unsigned release_of(const char *version)
{
    char *end = NULL;
    unsigned long year = version ? strtoul(version, &end, 10) : 0;
    return year >= 18 && year < 100 && *end == '.'
               ? (unsigned)(100 * year + strtoul(end + 1, NULL, 10) % 100)
               : 0;
}

static struct draft *guess_by_intel_version(struct consultation *consultation,
                                            const struct gpu *gpu, const struct driver_case *driver)
{
    enum { FIRST_WITHOUT_LEGACY = 2435, CENTURY = 2000 };
    unsigned release = release_of(driver->facts->version);
    unsigned year = intel_year_of(gpu->pci_device);
    struct draft *draft = NULL;
    if (intel_generation_of(gpu->pci_device) == INTEL_LEGACY) {
        if (installed(consultation, FAMILY_INTEL_LEGACY) ||
            (release && release < FIRST_WITHOUT_LEGACY))
            return NULL;
        draft =
            add_gpu_draft(consultation, F_GPU_UNSUPPORTED, gpu,
                          "the installed Intel runtime probably does not take this GPU, which is "
                          "of Gen8, Gen9 or Gen11");
        advise(draft,
               "runtimes from 24.35 on have dropped these; %sinstall Intel's "
               "intel-opencl-icd-legacy1 beside it",
               release ? "" : "if this is one, ");
    } else if (!release || !year || CENTURY + release / 100 <= year) {
        draft = add_gpu_draft(
            consultation, F_GPU_UNSUPPORTED, gpu,
            arena_printf(
                consultation->arena,
                "the likely cause is that the GPU is newer than the installed Intel runtime%s%s",
                driver->facts->version ? ", version " : "",
                driver->facts->version ? driver->facts->version : ""));
        if (year)
            add_evidence(draft,
                         "this GPU came out in %u, and a runtime's version begins with its year",
                         year);
        advise(draft, "install a newer runtime, from a later release of the distribution or from "
                      "Intel's compute-runtime project");
    }
    return draft;
}

static struct draft *guess_for_intel(struct consultation *consultation, const struct gpu *gpu,
                                     const struct driver_case *driver)
{
    enum { ALCHEMIST = 0x56, BATTLEMAGE = 0xE2 };
    bool on_xe = strcmp(gpu->kernel_driver, "xe") == 0;
    unsigned series = gpu->pci_device >> 8;
    struct draft *draft;
    if (on_xe && gpu->small_bar && (series == ALCHEMIST || series == BATTLEMAGE)) {
        draft = add_gpu_draft(
            consultation, F_PCIE_SETUP_REJECTED, gpu,
            "the card has a small BAR, which Intel's runtime refuses under the xe driver");
        advise(draft, "turn on Resizable BAR in the computer's firmware settings");
    } else if (on_xe && series == ALCHEMIST) {
        draft = add_gpu_draft(consultation, F_INTEL_KERNEL_MISMATCH, gpu,
                              "this Arc card is on the xe kernel driver, where Intel's runtime has "
                              "been known to miss it");
        advise(draft,
               "take the force_probe options off the kernel's command line, so that i915 has "
               "the card");
    } else {
        draft = guess_by_intel_version(consultation, gpu, driver);
    }
    return draft;
}

struct draft *guess_by_vendor(struct consultation *consultation, const struct gpu *gpu)
{
    struct driver_case *driver = gpu->vendor == GPU_MALI    ? installed(consultation, FAMILY_MALI)
                                 : gpu->vendor == GPU_INTEL ? installed(consultation, FAMILY_INTEL)
                                                            : NULL;
    struct draft *draft = NULL;
    if (driver) {
        want_examined(consultation, driver);
        draft =
            (gpu->vendor == GPU_MALI ? guess_for_mali : guess_for_intel)(consultation, gpu, driver);
    } else if (gpu->vendor == GPU_INTEL && (driver = installed(consultation, FAMILY_BEIGNET)) &&
               intel_generation_of(gpu->pci_device) != INTEL_TOO_OLD) {
        draft = add_gpu_draft(consultation, F_GPU_UNSUPPORTED, gpu,
                              "Beignet, which is for older Intel GPUs, does not take this one");
        advise(draft, "install Intel's current runtime");
        advise_package(consultation, draft, &packages[SOFTWARE_INTEL]);
    }
    if (!draft)
        return NULL;
    add_case_evidence(consultation, draft, driver);
    draft->is_guess = driver->explained = true;
    return draft;
}
