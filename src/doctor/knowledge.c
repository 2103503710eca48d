#include "knowledge.h"

#include <fnmatch.h>
#include <string.h>

/* Every architecture's directory, so that a driver for the wrong one is found and named. */
#define MULTIARCH "/usr/lib/*-linux-*"

const char usual_directories[] =
    MULTIARCH " /usr/lib64 /usr/lib /usr/local/lib /usr/local/lib/*-linux-*";

const char other_vendors_directories[] =
    "/etc/OpenCL/* /etc/[Oo]pen[Cc]l/vend* /etc/openCL/vend* /etc/OPENCL/vend* /etc/OpenCL "
    "/usr/etc/OpenCL/vend* "
    "/usr/share/OpenCL/vend* /usr/local/etc/OpenCL/vend* /run/opengl-driver/etc/OpenCL/vendors "
    "/data/data/com.termux/files/usr/etc/OpenCL/vendors " MULTIARCH "/GL/*/OpenCL/vendors";

/* Oclgrind is left out: it is meant to have no .icd file. */
const struct driver_family families[] = {
    [FAMILY_MALI] = {.libraries = "libOpenCL.so libMaliOpenCL.so.1 libMaliOpenCL.so libmali.so "
                                  "libmali.so.1 libMali.so libmali-*.so libGLES_mali.so",
                     .directories = MULTIARCH "/mali-egl " MULTIARCH "/mali " MULTIARCH
                                              "/libmali-x11 /vendor/lib64/egl /vendor/lib/egl "
                                              "/data/data/com.termux/files/usr/opt/vendor/lib",
                     .icd_name = "mali.icd",
                     .vendor = GPU_MALI,
                     .needs_gpu = true},
    [FAMILY_NVIDIA] =
        {.libraries = "libnvidia-opencl.so.1 libnvidia-opencl.so.*",
         .directories = MULTIARCH
         "/nvidia/current /usr/local/nvidia/lib64 /var/lib/snapd/lib/gl /run/opengl-driver/lib",
         .icd_name = "nvidia.icd",
         .vendor = GPU_NVIDIA,
         .needs_gpu = true},
    [FAMILY_ROCM] =
        {.libraries = "libamdocl64.so",
         .directories =
             "/opt/rocm/lib /opt/rocm/core/lib/opencl /opt/rocm*/opencl/lib "
             "/opt/rocm*/opencl/lib/x86_64 /opt/rocm-*/lib /opt/amdgpu-pro/lib/*-linux-*",
         .icd_name = "amdocl64.icd",
         .runtime_libraries =
             "libamd_comgr.so.2|libamd_comgr.so.3|libamd_comgr.so.1|libamd_comgr.so",
         .vendor = GPU_AMD,
         .needs_gpu = true},
    [FAMILY_AMD_PRO] = {.libraries = "libamdocl-orca64.so libamdocl-rocr64.so",
                        .directories = "/opt/amdgpu-pro/lib/*-linux-*",
                        .icd_name = "amdocl-pro64.icd",
                        .vendor = GPU_AMD,
                        .needs_gpu = true},
    [FAMILY_INTEL] =
        {.libraries = "libigdrcl.so",
         .directories = MULTIARCH
         "/intel-opencl /usr/local/lib/intel-opencl /usr/lib*/intel-opencl /opt/intel/opencl",
         .icd_name = "intel.icd",
         .runtime_libraries = "libigc.so.1|libigc.so.2 libigdfcl.so.1|libigdfcl.so.2 "
                              "libigdgmm.so.12|libigdgmm.so.11",
         .vendor = GPU_INTEL,
         .needs_gpu = true},
    [FAMILY_INTEL_LEGACY] = {.libraries = "libigdrcl_legacy1.so",
                             .directories = MULTIARCH
                             "/intel-opencl /usr/local/lib/intel-opencl /usr/lib*/intel-opencl",
                             .icd_name = "intel_legacy1.icd",
                             .vendor = GPU_INTEL,
                             .needs_gpu = true},
    [FAMILY_BEIGNET] = {.libraries = "libcl.so",
                        .directories = MULTIARCH "/beignet /usr/lib*/beignet",
                        .icd_name = "intel-beignet.icd",
                        .vendor = GPU_INTEL,
                        .needs_gpu = true},
    [FAMILY_INTEL_CPU] = {.libraries = "libintelocl.so",
                          .directories =
                              "/opt/intel/oneapi/compiler/latest/lib /opt/intel/oclcpuexp/x64",
                          .icd_name = "intel64.icd"},
    [FAMILY_RUSTICL] = {.libraries = "libRusticlOpenCL.so.1",
                        .icd_name = "rusticl.icd",
                        .needs_gpu = true},
    [FAMILY_CLOVER] = {.libraries = "libMesaOpenCL.so.1",
                       .icd_name = "mesa.icd",
                       .needs_gpu = true},
    [FAMILY_POCL] = {.libraries = "libpocl.so.2 libpocl.so.2.*", .icd_name = "pocl.icd"},
    [FAMILY_ADRENO] = {.libraries = "libOpenCL_adreno.so.1 libOpenCL_adreno.so",
                       .directories = "/vendor/lib64",
                       .icd_name = "adreno.icd",
                       .vendor = GPU_ADRENO,
                       .needs_gpu = true},
    [FAMILY_POWERVR] = {.libraries = "libPVROCL.so.1",
                        .icd_name = "pvr.icd",
                        .vendor = GPU_POWERVR,
                        .needs_gpu = true},
    [FAMILY_VIVANTE] = {.libraries = "libVivanteOpenCL.so",
                        .icd_name = "Vivante.icd",
                        .vendor = GPU_VIVANTE,
                        .needs_gpu = true},
    [FAMILY_VC4CL] = {.libraries = "libVC4CL.so",
                      .icd_name = "VC4CL.icd",
                      .vendor = GPU_VIDEOCORE,
                      .needs_gpu = true},
    [FAMILY_CLVK] = {.libraries = "libOpenCL.so.0.1", .icd_name = "clvk.icd", .needs_gpu = true},
    [FAMILY_OTHER] = {.libraries = "", .icd_name = "vendor.icd"},
};

enum family family_of(struct arena *arena, const char *path)
{
    for (enum family family = 0; family < FAMILY_OTHER; family++) {
        string_list patterns = split(arena, families[family].libraries, " ");
        EACH(pattern, patterns)
            if (fnmatch(*pattern, base_name(path), 0) == 0)
                return family;
    }
    return FAMILY_OTHER;
}

enum distribution distribution_of(const struct system_facts *system)
{
    if (has_word(system->ids, "ubuntu"))
        return UBUNTU;
    if (has_word(system->ids, "debian"))
        return DEBIAN;
    if (has_word(system->ids, "fedora"))
        return FEDORA;
    return has_word(system->ids, "arch") ? ARCH : DISTRIBUTION_COUNT;
}

const char *package_of(enum software software, enum distribution distribution)
{
    /* Ubuntu's NVIDIA package has the driver's major version in its name. */
    static const char *const packages[SOFTWARE_NONE + 1][DISTRIBUTION_COUNT + 1] = {
        [SOFTWARE_LOADER] = {"ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"},
        [SOFTWARE_POCL] = {"pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl"},
        [SOFTWARE_MESA] = {"mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa"},
        [SOFTWARE_NVIDIA] = {"nvidia-opencl-icd", NULL, "xorg-x11-drv-nvidia-cuda",
                             "opencl-nvidia"},
        [SOFTWARE_AMD] = {"mesa-opencl-icd", "mesa-opencl-icd", "rocm-opencl",
                          "rocm-opencl-runtime"},
        [SOFTWARE_INTEL] = {"intel-opencl-icd", "intel-opencl-icd", "intel-compute-runtime",
                            "intel-compute-runtime"},
    };
    return packages[software][distribution];
}

const char *package_with_library(const char *library, enum distribution distribution)
{
    static const struct {
        const char *library;
        const char *packages[DISTRIBUTION_COUNT + 1];
    } providers[] = {
        {"libtinfo.so.5", {"libtinfo5", "libtinfo5", "ncurses-compat-libs"}},
        {"libtbb.so.12", {"libtbb12", "libtbb12", "tbb", "onetbb"}},
        {"libstdc++.so.6", {"libstdc++6", "libstdc++6", "libstdc++", "gcc-libs"}},
        {"libsvml.so", {"intel-oneapi-runtime-libs", "intel-oneapi-runtime-libs"}},
        {"libamd_comgr.so", {"comgr", "comgr", "rocm-comgr", "comgr"}},
        {"libigc.so.1", {"libigc1", "libigc1"}},
        {"libigdfcl.so.1", {"libigdfcl1", "libigdfcl1"}},
        {"libigdgmm.so.12", {"libigdgmm12", "libigdgmm12"}},
    };
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (starts_with(library, providers[i].library))
            return providers[i].packages[distribution];
    return NULL;
}

const char *install_command(struct arena *arena, enum distribution distribution,
                            const char *package)
{
    static const char *const installers[] = {"apt install", "apt install", "dnf install",
                                             "pacman -S"};
    return package && distribution < DISTRIBUTION_COUNT
               ? arena_printf(arena, "sudo %s %s", installers[distribution],
                              shell_quoted(arena, package))
               : NULL;
}

const char *rusticl_driver_for(const char *kernel_driver)
{
    static const char *const drivers[][2] = {
        {"amdgpu radeon", "radeonsi"}, {"i915 xe", "iris"},    {"panfrost panthor", "panfrost"},
        {"msm adreno", "freedreno"},   {"nouveau", "nouveau"}, {"v3d", "v3d"}};
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        if (has_word(drivers[i][0], kernel_driver))
            return drivers[i][1];
    return NULL;
}

const char *rockchip_blob_for(const char *compatible)
{
    static const char *const blobs[][2] = {
        {"rk3588", "valhall-g610"}, {"rk3566", "bifrost-g52"},  {"rk3568", "bifrost-g52"},
        {"rk3562", "bifrost-g52"},  {"rk3576", "bifrost-g52"},  {"px30", "bifrost-g31"},
        {"rk3326", "bifrost-g31"},  {"rk3399", "midgard-t86x"}, {"rk3288", "midgard-t76x"}};
    for (size_t i = 0; i < COUNT_OF(blobs); i++)
        if (strstr(compatible, blobs[i][0]))
            return blobs[i][1];
    return NULL;
}

enum intel_generation intel_generation_of(unsigned pci_device)
{
    /* From the kernel's list of Intel's PCI ids. The first match counts. */
    static const struct {
        unsigned id;
        unsigned mask;
        enum intel_generation generation;
    } ids[] = {
        {0x0A84, 0xFFFF, INTEL_LEGACY},  /* Apollo Lake */
        {0x0000, 0xF000, INTEL_TOO_OLD}, /* Sandy Bridge, Ivy Bridge, Haswell, Bay Trail */
        {0x2000, 0xF000, INTEL_TOO_OLD}, /* Braswell, and the chipsets before Sandy Bridge */
        {0x1000, 0xF000, INTEL_LEGACY},  /* Broadwell, Skylake */
        {0x3000, 0xF000, INTEL_LEGACY},  /* Gemini Lake, Coffee Lake */
        {0x5900, 0xFF00, INTEL_LEGACY},  /* Kaby Lake */
        {0x5A80, 0xFFF0, INTEL_LEGACY},  /* Apollo Lake */
        {0x8000, 0xF000, INTEL_LEGACY},  /* Amber Lake, Ice Lake */
        {0x9B00, 0xFF00, INTEL_LEGACY},  /* Comet Lake */
        {0x4500, 0xFF00, INTEL_LEGACY},  /* Elkhart Lake */
        {0x4E00, 0xFF00, INTEL_LEGACY},  /* Jasper Lake */
    };
    /* Ponte Vecchio is new, with ids among the oldest. */
    for (size_t i = 0; i < COUNT_OF(ids) && (pci_device & 0xFF00) != 0x0B00; i++)
        if ((pci_device & ids[i].mask) == ids[i].id)
            return ids[i].generation;
    return INTEL_CURRENT;
}

enum gpu_vendor vendor_of_device(uint64_t vendor_id, const char *vendor, const char *name)
{
    /* Mali's drivers give a GPU id where the vendor's should be, so names count too. */
    static const struct {
        uint64_t id;
        const char *word;
    } marks[GPU_VENDOR_COUNT] = {
        [GPU_NVIDIA] = {0x10DE, "NVIDIA"},     [GPU_AMD] = {0x1002, "AMD"},
        [GPU_INTEL] = {0x8086, "Intel"},       [GPU_MALI] = {0x13B5, "Mali"},
        [GPU_ADRENO] = {0x5143, "Adreno"},     [GPU_POWERVR] = {0x1010, "PowerVR"},
        [GPU_VIVANTE] = {0x564956, "Vivante"}, [GPU_VIDEOCORE] = {0x14E4, "Broadcom"}};
    for (enum gpu_vendor known = GPU_NVIDIA; known < GPU_VENDOR_COUNT; known++)
        if (vendor_id == marks[known].id || strcasestr(vendor, marks[known].word) ||
            strcasestr(name, marks[known].word))
            return known;
    return GPU_NONE;
}

const struct known_variable known_variables[] = {
    {"OCL_ICD_VENDORS", VARIABLE_DIRECTS_LOADER, LOADER_UNKNOWN},
    {"OPENCL_VENDOR_PATH", VARIABLE_DIRECTS_LOADER, LOADER_OCL_ICD},
    {"OCL_ICD_FILENAMES", VARIABLE_DIRECTS_LOADER, LOADER_KHRONOS},
    {"OCL_ICD_DEFAULT_PLATFORM", VARIABLE_DIRECTS_LOADER, LOADER_OCL_ICD},
    {"OPENCL_LAYERS", VARIABLE_DIRECTS_LOADER, LOADER_UNKNOWN},
    {"CUDA_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"ROCR_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"HIP_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"GPU_DEVICE_ORDINAL", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"ZE_AFFINITY_MASK", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"POCL_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"OCL_ICD_PLATFORM_SORT", VARIABLE_OF_INTEREST, LOADER_OCL_ICD},
    {"OCL_ICD_ASSUME_ICD_EXTENSION", VARIABLE_OF_INTEREST, LOADER_OCL_ICD},
    {"OPENCL_LAYER_PATH", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"RUSTICL_ENABLE", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"POCL_CACHE_DIR", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"XDG_CACHE_HOME", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"ROC_ENABLE_PRE_VEGA", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"HSA_OVERRIDE_GFX_VERSION", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"NEOReadDebugKeys", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"NVIDIA_VISIBLE_DEVICES", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"NVIDIA_DRIVER_CAPABILITIES", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"CONDA_PREFIX", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"LD_LIBRARY_PATH", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
    {"LD_PRELOAD", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
};
const size_t known_variable_count = COUNT_OF(known_variables);
