/* What is known of vendors' drivers, their packages and their GPUs: data. */
#ifndef CLINFO_DOCTOR_KNOWLEDGE_H
#define CLINFO_DOCTOR_KNOWLEDGE_H

#include "clinfo/host.h"

enum family {
    FAMILY_MALI,
    FAMILY_NVIDIA,
    FAMILY_ROCM,
    FAMILY_AMD_PRO,
    FAMILY_INTEL,
    FAMILY_INTEL_LEGACY,
    FAMILY_BEIGNET,
    FAMILY_INTEL_CPU,
    FAMILY_RUSTICL,
    FAMILY_CLOVER,
    FAMILY_POCL,
    FAMILY_ADRENO,
    FAMILY_POWERVR,
    FAMILY_VIVANTE,
    FAMILY_VC4CL,
    FAMILY_CLVK,
    FAMILY_OTHER
};

/* Lists are separated by spaces, and hold glob patterns. */
struct driver_family {
    const char *libraries;   /* the best one first */
    const char *directories; /* besides the usual ones */
    const char *icd_name;
    /* What it loads at run time, where ldd does not show it. | separates alternatives. */
    const char *runtime_libraries;
    enum gpu_vendor vendor; /* GPU_NONE if it is not for one vendor's GPUs */
    bool needs_gpu;
};
extern const struct driver_family families[FAMILY_OTHER + 1];
extern const char usual_directories[];
/* Where .icd files get put that a loader may not read. */
extern const char other_vendors_directories[];
enum family family_of(struct arena *arena, const char *path);

enum distribution { DEBIAN, UBUNTU, FEDORA, ARCH, DISTRIBUTION_COUNT };
enum software {
    SOFTWARE_LOADER,
    SOFTWARE_POCL,
    SOFTWARE_MESA,
    SOFTWARE_NVIDIA,
    SOFTWARE_AMD,
    SOFTWARE_INTEL,
    SOFTWARE_NONE
};
/* DISTRIBUTION_COUNT for any other. */
enum distribution distribution_of(const struct system_facts *system);
/* NULL where it is not known. */
const char *package_of(enum software software, enum distribution distribution);
const char *package_with_library(const char *library, enum distribution distribution);
const char *install_command(struct arena *arena, enum distribution distribution,
                            const char *package);

/* The value of RUSTICL_ENABLE for a kernel driver, or NULL. */
const char *rusticl_driver_for(const char *kernel_driver);
/* The family of Mali blob for a Rockchip SoC that `compatible` names, or NULL. */
const char *rockchip_blob_for(const char *compatible);
enum intel_generation { INTEL_CURRENT, INTEL_LEGACY, INTEL_TOO_OLD };
enum intel_generation intel_generation_of(unsigned pci_device);
enum gpu_vendor vendor_of_device(uint64_t vendor_id, const char *vendor, const char *name);

enum variable_role { VARIABLE_DIRECTS_LOADER, VARIABLE_HIDES_DEVICES, VARIABLE_OF_INTEREST };
struct known_variable {
    const char *name;
    enum variable_role role;
    enum loader_kind only_for; /* the other loader ignores it */
};
extern const struct known_variable known_variables[];
extern const size_t known_variable_count;

#endif
