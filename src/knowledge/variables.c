/* The variables that are known to bear on OpenCL. */
#include "clinfo/knowledge.h"

#include <string.h>

const struct known_variable known_variables[] = {
    {"OCL_ICD_VENDORS", VARIABLE_DIRECTS_LOADER, LOADER_UNKNOWN},
    {"OPENCL_VENDOR_PATH", VARIABLE_DIRECTS_LOADER, LOADER_OCL_ICD},
    {"OCL_ICD_FILENAMES", VARIABLE_DIRECTS_LOADER, LOADER_KHRONOS},
    {"OCL_ICD_DEFAULT_PLATFORM", VARIABLE_DIRECTS_LOADER, LOADER_OCL_ICD},
    {"CUDA_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"ROCR_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"HIP_VISIBLE_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"GPU_DEVICE_ORDINAL", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"ZE_AFFINITY_MASK", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"POCL_DEVICES", VARIABLE_HIDES_DEVICES, LOADER_UNKNOWN},
    {"OCL_ICD_PLATFORM_SORT", VARIABLE_OF_INTEREST, LOADER_OCL_ICD},
    {"OCL_ICD_ASSUME_ICD_EXTENSION", VARIABLE_OF_INTEREST, LOADER_OCL_ICD},
    {"OPENCL_LAYERS", VARIABLE_OF_INTEREST, LOADER_UNKNOWN},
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

const struct known_variable *known_variable_named(const char *name)
{
    for (size_t i = 0; i < known_variable_count; i++)
        if (strcmp(known_variables[i].name, name) == 0)
            return &known_variables[i];
    return NULL;
}

bool may_hold_a_secret(const char *variable_name)
{
    static const char *const marks[] = {"TOKEN", "SECRET", "PASS",  "CREDENTIAL",
                                        "AUTH",  "_KEY",   "APIKEY"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (find_ignoring_case(variable_name, marks[i]))
            return true;
    return false;
}
