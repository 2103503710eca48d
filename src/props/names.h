/* The lists of bit and enum names that the table's rows point to. */
#ifndef CLINFO_PROPS_NAMES_H
#define CLINFO_PROPS_NAMES_H

#include "clinfo/props.h"

#define NAME(number, spelling, phrase)                                                             \
    {                                                                                              \
        .value = (number), .symbol = (spelling), .words = (phrase)                                 \
    }
#define NAMES(...)                                                                                 \
    .list = (const struct name[])                                                                  \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

extern const struct names fp_config_names, single_fp_config_names, fp_atomic_names,
    dot_product_names, dot_acceleration_names, execution_names, queue_names, host_queue_names,
    device_enqueue_names, atomic_names, svm_names, svm_type_names, usm_names, affinity_names,
    command_buffer_names, platform_command_buffer_names, mutable_dispatch_names, kernel_clock_names,
    terminate_names, arm_termination_names, arm_scheduling_names, img_scheduling_names,
    img_memory_names, intel_feature_names, cache_type_names, local_memory_names, partition_names,
    partition_ext_names, affinity_ext_names, memory_handle_names, semaphore_type_names,
    semaphore_handle_names, interop_names, spirv_capability_names;

#endif
