/* Rules that are particular to one vendor's GPUs. */
#include "rules.h"

#include <string.h>

bool check_vendor_limits(struct inquiry *inquiry, const struct gpu *gpu)
{
    const struct evidence *evidence = inquiry->evidence;
    bool jetson = strcmp(gpu->kernel_driver, "nvgpu") == 0;
    struct lead *lead;
    if (gpu->vendor == GPU_NVIDIA && (evidence->system.wsl || jetson)) {
        lead = open_gpu_lead(inquiry, F_NO_VENDOR_DRIVER, gpu,
                             jetson ? "NVIDIA has no OpenCL driver for Jetson"
                                    : "NVIDIA has no OpenCL driver for WSL");
        advise(lead, "build PoCL with its CUDA back end, which others have found to work here");
    } else if (gpu->vendor == GPU_VIDEOCORE &&
               (strstr(gpu->compatible, "2711") || strstr(gpu->compatible, "2712"))) {
        lead = open_gpu_lead(inquiry, F_NO_VENDOR_DRIVER, gpu,
                             "Broadcom has no OpenCL driver for the Raspberry Pi 4 and 5, and "
                             "VC4CL is for the older ones");
        advise(lead, "use a recent Mesa's rusticl with RUSTICL_ENABLE=v3d, or clvk");
        add_command(lead, install_command(lead->arena, evidence->distribution,
                                          package_of(SOFTWARE_MESA, evidence->distribution)));
    } else if (strstr(gpu->compatible, "mali-400") || strstr(gpu->compatible, "mali-450")) {
        lead = open_gpu_lead(inquiry, F_GPU_UNSUPPORTED, gpu,
                             "no OpenCL driver is known for the Mali-400 series");
        advise(lead, "use PoCL, which runs OpenCL on the CPU");
        lead->stake = STAKE_HARMLESS;
    } else if (gpu->vendor == GPU_INTEL && intel_generation_of(gpu->pci_device) == INTEL_TOO_OLD &&
               !installed(evidence, FAMILY_BEIGNET)) {
        lead = open_gpu_lead(
            inquiry, F_GPU_UNSUPPORTED, gpu,
            "Intel's OpenCL runtime has never supported GPUs from before Broadwell, or Braswell's");
        advise(lead, "use PoCL, which runs OpenCL on the CPU; Beignet served some of these GPUs, "
                     "and is no longer maintained");
        lead->stake = STAKE_HARMLESS;
    } else {
        return false;
    }
    return true;
}

static struct lead *check_nvidia(struct inquiry *inquiry, const struct gpu *gpu)
{
    static const char stem[] = "libnvidia-opencl.so.";
    const struct driver *driver = installed(inquiry->evidence, FAMILY_NVIDIA);
    const char *kernel = inquiry->evidence->nvidia_kernel_version;
    const char *file = driver ? base_name(driver->real_path) : "";
    const char *version = starts_with(file, stem) ? file + strlen(stem) : "";
    if (!kernel || !strchr(version, '.') || strcmp(version, kernel) == 0)
        return NULL;
    struct lead *lead =
        open_gpu_lead(inquiry, F_NVIDIA_VERSION_MISMATCH, gpu,
                      "NVIDIA's kernel module and its OpenCL library differ in version");
    add_evidence(lead, "the module is %s, and the library %s", kernel, version);
    advise(lead, "reboot, as an upgrade leaves the old module loaded; if they still differ, "
                 "reinstall one version of the whole driver");
    return lead;
}

static const char *said_by(const struct evidence *evidence, const struct driver *driver)
{
    const struct report *report = driver->alone ? driver->alone : evidence->report;
    return report->messages ? report->messages : "";
}

static struct lead *check_mali(struct inquiry *inquiry, const struct gpu *gpu)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct driver *driver = installed(evidence, FAMILY_MALI);
    if (!driver)
        return NULL;
    const char *file = base_name(driver->real_path);
    const char *blob = rockchip_blob_for(evidence->board_compatible);
    const char *said = said_by(evidence, driver);
    struct lead *lead;
    if (strstr(said, "not compatible") || strstr(said, "compatible version") ||
        strstr(file, "nocl") || (blob && starts_with(file, "libmali-") && !strstr(file, blob))) {
        lead = open_gpu_lead(inquiry, F_MALI_BLOB_MISMATCH, gpu,
                             "the Mali library does not seem to be the OpenCL build for this GPU "
                             "and its kernel driver");
        advise(lead, "install the %s%slibrary that is built for the kernel driver's version",
               blob ? blob : "", blob ? " " : "");
    } else if (blob && strstr(blob, "g610") && !evidence->has_mali_firmware) {
        lead = open_gpu_lead(inquiry, F_MALI_FIRMWARE_MISSING, gpu,
                             "the Mali-G610's firmware, /lib/firmware/mali_csffw.bin, is missing");
        advise(lead, "unless the kernel has it built in, install the one that comes with the Mali "
                     "library, and reboot");
    } else {
        return NULL;
    }
    add_evidence(lead, "library: %s", driver->real_path);
    if (evidence->mali_gpu_info)
        add_evidence(lead, "the kernel sees: %s", evidence->mali_gpu_info);
    if (evidence->mali_kernel_version)
        add_evidence(lead, "the kernel driver is %s", evidence->mali_kernel_version);
    add_messages_of(lead, driver->alone ? driver->alone : evidence->report);
    return lead;
}

static struct lead *check_amd(struct inquiry *inquiry, const struct gpu *gpu)
{
    enum { GFX9 = 90000 };
    const struct evidence *evidence = inquiry->evidence;
    if (!installed(evidence, FAMILY_ROCM))
        return NULL;
    unsigned target = evidence->kfd_targets.count ? evidence->kfd_targets.items[0] : 0;
    struct lead *lead = NULL;
    if (strcmp(gpu->kernel_driver, "radeon") == 0 || (target && target < GFX9)) {
        lead =
            open_gpu_lead(inquiry, F_GPU_UNSUPPORTED, gpu,
                          "this GPU is from before Vega, and the installed ROCm does not take it");
        add_evidence(lead, target ? "it is gfx%u%u%x" : "its kernel driver is radeon",
                     target / 10000, target / 100 % 100, target % 100);
        advise(lead, "use Mesa's rusticl with RUSTICL_ENABLE=radeonsi, or an older ROCm");
        add_command(lead, install_command(lead->arena, evidence->distribution,
                                          package_of(SOFTWARE_MESA, evidence->distribution)));
    } else if (evidence->has_kfd_topology && !target) {
        lead = open_gpu_lead(inquiry, F_PCIE_SETUP_REJECTED, gpu,
                             "the kernel's compute driver (KFD) has not taken the GPU");
        add_evidence(lead, "/sys/class/kfd lists no GPU");
        advise(lead, "see why in the kernel's log; one known reason is a slot or a board without "
                     "PCIe atomics, and another a GPU that is too old");
        add_command(lead, "sudo dmesg | grep -i kfd");
    }
    return lead;
}

static struct lead *check_intel(struct inquiry *inquiry, const struct gpu_facts *facts)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct gpu *gpu = &facts->gpu;
    const struct driver *current = installed(evidence, FAMILY_INTEL);
    bool on_xe = strcmp(gpu->kernel_driver, "xe") == 0;
    bool is_alchemist = gpu->pci_device >> 8 == 0x56;
    enum intel_generation generation = intel_generation_of(gpu->pci_device);
    struct lead *lead = NULL;
    if (current && on_xe && facts->small_bar && (is_alchemist || gpu->pci_device >> 8 == 0xE2)) {
        lead = open_gpu_lead(
            inquiry, F_PCIE_SETUP_REJECTED, gpu,
            "the card has a small BAR, which Intel's runtime refuses under the xe driver");
        advise(lead, "turn on Resizable BAR in the computer's firmware settings");
    } else if (current && on_xe && is_alchemist) {
        lead = open_gpu_lead(inquiry, F_INTEL_KERNEL_MISMATCH, gpu,
                             "this Arc card is on the xe kernel driver, where Intel's runtime has "
                             "been known to miss it");
        advise(lead, "take the force_probe options off the kernel's command line, so that i915 has "
                     "the card");
    } else if (current && generation == INTEL_LEGACY && !installed(evidence, FAMILY_INTEL_LEGACY)) {
        lead = open_gpu_lead(
            inquiry, F_GPU_UNSUPPORTED, gpu,
            "the installed Intel runtime does not take this GPU, which is of Gen8, Gen9 or Gen11");
        advise(lead, "runtimes from 24.35 on have dropped these; if this is one, install Intel's "
                     "intel-opencl-icd-legacy1 beside it");
    } else if (!current && installed(evidence, FAMILY_BEIGNET) && generation != INTEL_TOO_OLD) {
        lead = open_gpu_lead(inquiry, F_GPU_UNSUPPORTED, gpu,
                             "Beignet, which is for older Intel GPUs, does not take this one");
        advise(lead, "install Intel's current runtime");
        add_command(lead, install_command(lead->arena, evidence->distribution,
                                          package_of(SOFTWARE_INTEL, evidence->distribution)));
    }
    if (lead && current)
        add_messages_of(lead, current->alone);
    return lead;
}

bool check_vendor_driver(struct inquiry *inquiry, const struct gpu_facts *facts)
{
    switch (facts->gpu.vendor) {
    case GPU_NVIDIA:
        return check_nvidia(inquiry, &facts->gpu);
    case GPU_MALI:
        return check_mali(inquiry, &facts->gpu);
    case GPU_AMD:
        return check_amd(inquiry, &facts->gpu);
    case GPU_INTEL:
        return check_intel(inquiry, facts);
    default:
        return false;
    }
}
