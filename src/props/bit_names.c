/* The names of bits. Spellings are those that clinfo's users match, "Failurure" included. */
#include "names.h"

#define BIT(position) (UINT64_C(1) << (position))
#define ON_DEVICE (BIT(2) | BIT(3))
#define FP_CONFIG                                                                                  \
    NAME(BIT(0), "CL_FP_DENORM", "Denormals"), NAME(BIT(1), "CL_FP_INF_NAN", "Infinity and NANs"), \
        NAME(BIT(2), "CL_FP_ROUND_TO_NEAREST", "Round to nearest"),                                \
        NAME(BIT(3), "CL_FP_ROUND_TO_ZERO", "Round to zero"),                                      \
        NAME(BIT(4), "CL_FP_ROUND_TO_INF", "Round to infinity"),                                   \
        NAME(BIT(5), "CL_FP_FMA", "IEEE754-2008 fused multiply-add"),                              \
        NAME(BIT(6), "CL_FP_SOFT_FLOAT", "Support is emulated in software")
#define QUEUE_PROPERTIES                                                                           \
    NAME(BIT(0), "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "Out-of-order execution"),              \
        NAME(BIT(1), "CL_QUEUE_PROFILING_ENABLE", "Profiling")

const struct names device_type_names = {
    .json_key = "type",
    NAMES(NAME(BIT(4), "CL_DEVICE_TYPE_CUSTOM", "Custom"),
          NAME(BIT(3), "CL_DEVICE_TYPE_ACCELERATOR", "Accelerator"),
          NAME(BIT(2), "CL_DEVICE_TYPE_GPU", "GPU"), NAME(BIT(1), "CL_DEVICE_TYPE_CPU", "CPU"),
          NAME(BIT(0), "CL_DEVICE_TYPE_DEFAULT", "Default"))};

const struct names fp_config_names = {.json_key = "config", .unlisted = BIT(7), NAMES(FP_CONFIG)};

const struct names single_fp_config_names = {
    .json_key = "config",
    NAMES(FP_CONFIG, NAME(BIT(7), "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
                          "Correctly-rounded divide and sqrt operations"))};

const struct names fp_atomic_names = {
    .json_key = "config",
    NAMES(NAME(BIT(0), "CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", "Global Load/Store"),
          NAME(BIT(1), "CL_GLOBAL_FP_ATOMIC_ADD_EXT", "Global Add"),
          NAME(BIT(2), "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", "Global Min/Max"),
          NAME(BIT(16), "CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", "Local Load/Store"),
          NAME(BIT(17), "CL_LOCAL_FP_ATOMIC_ADD_EXT", "Local Add"),
          NAME(BIT(18), "CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT", "Local Min/Max"))};

const struct names dot_product_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR", "4x8bit packed"),
          NAME(BIT(1), "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR", "4x8bit"))};

/* The driver's structure of six booleans, as one bit for each field. */
const struct names dot_acceleration_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "signed_accelerated", "signed"),
          NAME(BIT(1), "unsigned_accelerated", "unsigned"),
          NAME(BIT(2), "mixed_signedness_accelerated", "mixed signedness"),
          NAME(BIT(3), "accumulating_saturating_signed_accelerated", "saturating signed"),
          NAME(BIT(4), "accumulating_saturating_unsigned_accelerated", "saturating unsigned"),
          NAME(BIT(5), "accumulating_saturating_mixed_signedness_accelerated",
               "saturating mixed signedness"))};

const struct names execution_names = {
    .json_key = "type",
    NAMES(NAME(BIT(0), "CL_EXEC_KERNEL", "Run OpenCL kernels"),
          NAME(BIT(1), "CL_EXEC_NATIVE_KERNEL", "Run native kernels"))};

const struct names queue_names = {
    .json_key = "queue_prop", .untabled = ON_DEVICE, NAMES(QUEUE_PROPERTIES)};

const struct names host_queue_names = {.json_key = "queue_prop",
                                       .untabled = ON_DEVICE | BIT(31),
                                       .extra_label = "Local thread execution (Intel)",
                                       .extra_extension = "cl_intel_exec_by_local_thread",
                                       NAMES(QUEUE_PROPERTIES)};

const struct names family_property_names = {.json_key = "properties", NAMES(QUEUE_PROPERTIES)};

const struct names family_capability_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL",
               "create single-queue events"),
          NAME(BIT(1), "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL",
               "create cross-queue events"),
          NAME(BIT(2), "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL",
               "single-queue wait list"),
          NAME(BIT(3), "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL",
               "cross-queue wait list"),
          NAME(BIT(8), "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL", "transfer buffer"),
          NAME(BIT(9), "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL", "transfer buffer rect"),
          NAME(BIT(10), "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL", "map buffer"),
          NAME(BIT(11), "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL", "fill buffer"),
          NAME(BIT(12), "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL", "transfer image"),
          NAME(BIT(13), "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL", "map image"),
          NAME(BIT(14), "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL", "fill image"),
          NAME(BIT(15), "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL",
               "transfer buffer to image"),
          NAME(BIT(16), "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL",
               "transfer image to buffer"),
          NAME(BIT(24), "CL_QUEUE_CAPABILITY_MARKER_INTEL", "marker enqueue"),
          NAME(BIT(25), "CL_QUEUE_CAPABILITY_BARRIER_INTEL", "barrier enqueue"),
          NAME(BIT(26), "CL_QUEUE_CAPABILITY_KERNEL_INTEL", "kernel enqueue"))};

const struct names device_enqueue_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_DEVICE_QUEUE_SUPPORTED", "supported"),
          NAME(BIT(1), "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT", "replaceable default queue"))};

const struct names atomic_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_DEVICE_ATOMIC_ORDER_RELAXED", "relaxed"),
          NAME(BIT(1), "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "acquire/release"),
          NAME(BIT(2), "CL_DEVICE_ATOMIC_ORDER_SEQ_CST", "sequentially-consistent"),
          NAME(BIT(3), "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "work-item scope"),
          NAME(BIT(4), "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP", "work-group scope"),
          NAME(BIT(5), "CL_DEVICE_ATOMIC_SCOPE_DEVICE", "device scope"),
          NAME(BIT(6), "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", "all-devices scope"))};

const struct names svm_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "Coarse-grained buffer sharing"),
          NAME(BIT(1), "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "Fine-grained buffer sharing"),
          NAME(BIT(2), "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "Fine-grained system sharing"),
          NAME(BIT(3), "CL_DEVICE_SVM_ATOMICS", "Atomics"))};

const struct names svm_type_names = {
    .json_key = "capabilities",
    NAMES(
        NAME(BIT(0), "CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR", "single address space"),
        NAME(BIT(1), "CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR", "system allocated"),
        NAME(BIT(2), "CL_SVM_CAPABILITY_DEVICE_OWNED_KHR", "device owned"),
        NAME(BIT(3), "CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR", "device unassociated"),
        NAME(BIT(4), "CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR", "context access"),
        NAME(BIT(5), "CL_SVM_CAPABILITY_HOST_OWNED_KHR", "host owned"),
        NAME(BIT(6), "CL_SVM_CAPABILITY_HOST_READ_KHR", "host read"),
        NAME(BIT(7), "CL_SVM_CAPABILITY_HOST_WRITE_KHR", "host write"),
        NAME(BIT(8), "CL_SVM_CAPABILITY_HOST_MAP_KHR", "host map"),
        NAME(BIT(9), "CL_SVM_CAPABILITY_DEVICE_READ_KHR", "device read"),
        NAME(BIT(10), "CL_SVM_CAPABILITY_DEVICE_WRITE_KHR", "device write"),
        NAME(BIT(11), "CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR", "device atomic access"),
        NAME(BIT(12), "CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR", "concurrent access"),
        NAME(BIT(13), "CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR", "concurrent atomic access"),
        NAME(BIT(14), "CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR", "indirect access"))};

const struct names usm_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL", "USM access"),
          NAME(BIT(1), "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL", "USM atomic access"),
          NAME(BIT(2), "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL", "USM concurrent access"),
          NAME(BIT(3), "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL",
               "USM concurrent atomic access"))};

const struct names affinity_names = {
    .json_key = "domain",
    NAMES(NAME(BIT(0), "CL_DEVICE_AFFINITY_DOMAIN_NUMA", "NUMA"),
          NAME(BIT(1), "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE", "L4 cache"),
          NAME(BIT(2), "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE", "L3 cache"),
          NAME(BIT(3), "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE", "L2 cache"),
          NAME(BIT(4), "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE", "L1 cache"),
          NAME(BIT(5), "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE", "next partitionable"))};

const struct names command_buffer_names = {
    .json_key = "capabilities",
    NAMES(
        NAME(BIT(0), "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "kernel printf"),
        NAME(BIT(1), "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "device side enqueue"),
        NAME(BIT(2), "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR", "simultaneous use"),
        NAME(BIT(3), "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", "out of order"))};

const struct names platform_command_buffer_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR", "universal sync"),
          NAME(BIT(1), "CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR", "remap queues"),
          NAME(BIT(2), "CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR", "automatic remap"))};

const struct names mutable_dispatch_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR", "Global Offset"),
          NAME(BIT(1), "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR", "Global Size"),
          NAME(BIT(2), "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR", "Local Size"),
          NAME(BIT(3), "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR", "Arguments"),
          NAME(BIT(4), "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR", "Exec Info"))};

const struct names kernel_clock_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR", "device scope"),
          NAME(BIT(1), "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR", "work-group scope"),
          NAME(BIT(2), "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR", "sub-group scope"))};

const struct names terminate_names = {
    .json_key = "terminate",
    NAMES(NAME(BIT(0), "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR", "Context"))};

const struct names arm_termination_names = {
    .json_key = "terminate",
    NAMES(NAME(BIT(0), "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM", "Controlled Success"),
          NAME(BIT(1), "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM", "Controlled Failurure"),
          NAME(BIT(2), "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM", "Query"))};

const struct names arm_scheduling_names = {
    .json_key = "scheduling controls",
    NAMES(NAME(BIT(0), "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM", "Kernel batching"),
          NAME(BIT(1), "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM", "Work-group batch size"),
          NAME(BIT(2), "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM",
               "Work-group batch size modifier"),
          NAME(BIT(3), "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM", "Deferred flush"),
          NAME(BIT(4), "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM", "Register allocation"),
          NAME(BIT(5), "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM", "Warp throttling"),
          NAME(BIT(6), "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM",
               "Compute unit batch queue size"),
          NAME(BIT(7), "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM", "Compute unit limit"))};

const struct names img_scheduling_names = {
    .json_key = "scheduling controls",
    NAMES(
        NAME(BIT(0), "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG", "linear order"),
        NAME(BIT(1), "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG", "Morton order"),
        NAME(BIT(2), "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG",
             "2D Morton order"),
        NAME(BIT(3), "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG",
             "3D Morton order"),
        NAME(BIT(8), "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG", "task demand"),
        NAME(BIT(9), "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG", "round robin"),
        NAME(BIT(10), "CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG", "execute count"))};

const struct names img_memory_names = {
    .json_key = "capabilities",
    NAMES(NAME(BIT(0), "CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG", "relaxed requirements"),
          NAME(BIT(1), "CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG", "GPU write-combine"),
          NAME(BIT(2), "CL_MEM_ALLOC_GPU_CACHED_IMG", "GPU cached"),
          NAME(BIT(3), "CL_MEM_ALLOC_CPU_LOCAL_IMG", "CPU local"),
          NAME(BIT(4), "CL_MEM_ALLOC_GPU_LOCAL_IMG", "GPU local"),
          NAME(BIT(5), "CL_MEM_ALLOC_GPU_PRIVATE_IMG", "GPU private"))};

const struct names intel_feature_names = {
    .json_key = "features_intel",
    NAMES(NAME(BIT(0), "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL", "DP4A"),
          NAME(BIT(1), "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL", "DPAS"))};
