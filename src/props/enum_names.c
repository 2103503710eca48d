/* The names of enumerated values and error codes. Spellings are those that clinfo's users match,
 * "Opaqe" and "DISPALY" included. */
#include "names.h"

#define SPIRV(number, word) NAME(number, #word, #word)
#define CL(number, word) NAME((uint64_t)(number), "CL_" #word, #word)

const struct names cache_type_names = {NAMES(NAME(0, "CL_NONE", "None"),
                                             NAME(1, "CL_READ_ONLY_CACHE", "Read-Only"),
                                             NAME(2, "CL_READ_WRITE_CACHE", "Read/Write"))};

const struct names local_memory_names = {NAMES(
    NAME(0, "CL_NONE", "None"), NAME(1, "CL_LOCAL", "Local"), NAME(2, "CL_GLOBAL", "Global"))};

const struct names partition_names = {
    .unknown = "by <unknown>",
    NAMES(NAME(0, "CL_NONE", "None"), NAME(0x1086, "CL_DEVICE_PARTITION_EQUALLY", "equally"),
          NAME(0x1087, "CL_DEVICE_PARTITION_BY_COUNTS", "by counts"),
          NAME(0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN", "by affinity domain"),
          NAME(0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL", "by names (Intel)"))};

const struct names partition_ext_names = {
    .unknown = "by <unknown>",
    NAMES(NAME(0, "CL_NONE", "None"), NAME(0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT", "equally"),
          NAME(0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT", "by counts"),
          NAME(0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", "by names (Intel)"),
          NAME(0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT", "by affinity domain"))};

const struct names affinity_ext_names = {
    .unknown = "<unknown>",
    NAMES(NAME(0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT", "L1 cache"),
          NAME(0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT", "L2 cache"),
          NAME(0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT", "L3 cache"),
          NAME(0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT", "L4 cache"),
          NAME(0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT", "NUMA"),
          NAME(0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT", "next fissionable"))};

const struct names memory_handle_names = {
    NAMES(NAME(0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "Opaque FD"),
          NAME(0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR", "Opaqe Win32"),
          NAME(0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR", "Opaque Win32 KMT"),
          NAME(0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", "D3D11 Texture"),
          NAME(0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", "D3D11 Texture KMT"),
          NAME(0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", "D3D12 Heap"),
          NAME(0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", "D3D12 Resource"),
          NAME(0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR", "DMA buffer"))};

const struct names semaphore_type_names = {
    NAMES(NAME(1, "CL_SEMAPHORE_TYPE_BINARY_KHR", "Binary"))};

const struct names semaphore_handle_names = {
    NAMES(NAME(0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR", "Opaque FD"),
          NAME(0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR", "Opaque Win32"),
          NAME(0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR", "Opaque Win32 KMT"),
          NAME(0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR", "Sync FD"),
          NAME(0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR", "D3D12 Fence"))};

const struct names interop_names = {
    NAMES(NAME(0x2008, "CL_GL_CONTEXT_KHR", "GL"), NAME(0x2009, "CL_EGL_DISPALY_KHR", "EGL"),
          NAME(0x200A, "CL_GLX_DISPLAY_KHR", "GLX"), NAME(0x200B, "CL_WGL_HDC_KHR", "WGL"),
          NAME(0x200C, "CL_CGL_SHAREGROUP_KHR", "CGL"),
          NAME(0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR", "D3D9 (KHR)"),
          NAME(0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR", "D3D9Ex (KHR)"),
          NAME(0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR", "DXVA (KHR)"),
          NAME(0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR", "D3D10"),
          NAME(0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR", "D3D11"),
          NAME(0x4026, "CL_CONTEXT_D3D9_DEVICE_INTEL", "D3D9 (INTEL)"),
          NAME(0x4072, "CL_CONTEXT_D3D9EX_DEVICE_INTEL", "D3D9Ex (INTEL)"),
          NAME(0x4073, "CL_CONTEXT_DXVA_DEVICE_INTEL", "DXVA (INTEL)"),
          NAME(0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL", "VA-API"))};

/* Those of the SPIR-V registry that kernels use. */
const struct names spirv_capability_names = {NAMES(
    SPIRV(0, Matrix), SPIRV(1, Shader), SPIRV(4, Addresses), SPIRV(5, Linkage), SPIRV(6, Kernel),
    SPIRV(7, Vector16), SPIRV(8, Float16Buffer), SPIRV(9, Float16), SPIRV(10, Float64),
    SPIRV(11, Int64), SPIRV(12, Int64Atomics), SPIRV(13, ImageBasic), SPIRV(14, ImageReadWrite),
    SPIRV(15, ImageMipmap), SPIRV(17, Pipes), SPIRV(18, Groups), SPIRV(19, DeviceEnqueue),
    SPIRV(20, LiteralSampler), SPIRV(22, Int16), SPIRV(38, GenericPointer), SPIRV(39, Int8),
    SPIRV(43, Sampled1D), SPIRV(44, Image1D), SPIRV(46, SampledBuffer), SPIRV(47, ImageBuffer),
    SPIRV(58, SubgroupDispatch), SPIRV(59, NamedBarrier), SPIRV(60, PipeStorage),
    SPIRV(61, GroupNonUniform), SPIRV(62, GroupNonUniformVote),
    SPIRV(63, GroupNonUniformArithmetic), SPIRV(64, GroupNonUniformBallot),
    SPIRV(65, GroupNonUniformShuffle), SPIRV(66, GroupNonUniformShuffleRelative),
    SPIRV(67, GroupNonUniformClustered), SPIRV(71, UniformDecoration), SPIRV(5055, ShaderClockKHR),
    SPIRV(5568, SubgroupShuffleINTEL), SPIRV(5569, SubgroupBufferBlockIOINTEL),
    SPIRV(5570, SubgroupImageBlockIOINTEL), SPIRV(5612, AtomicFloat32MinMaxEXT),
    SPIRV(5613, AtomicFloat64MinMaxEXT), SPIRV(5616, AtomicFloat16MinMaxEXT),
    SPIRV(5629, ExpectAssumeKHR), SPIRV(6016, DotProductInputAll),
    SPIRV(6017, DotProductInput4x8Bit), SPIRV(6018, DotProductInput4x8BitPacked),
    SPIRV(6019, DotProduct), SPIRV(6025, BitInstructions), SPIRV(6026, GroupNonUniformRotateKHR),
    SPIRV(6033, AtomicFloat32AddEXT), SPIRV(6034, AtomicFloat64AddEXT),
    SPIRV(6095, AtomicFloat16AddEXT), SPIRV(6400, GroupUniformArithmeticKHR))};

const struct names channel_order_names = {NAMES(
    CL(0x10B0, R), CL(0x10B1, A), CL(0x10B2, RG), CL(0x10B3, RA), CL(0x10B4, RGB), CL(0x10B5, RGBA),
    CL(0x10B6, BGRA), CL(0x10B7, ARGB), CL(0x10B8, INTENSITY), CL(0x10B9, LUMINANCE),
    CL(0x10BA, Rx), CL(0x10BB, RGx), CL(0x10BC, RGBx), CL(0x10BD, DEPTH), CL(0x10BE, DEPTH_STENCIL),
    CL(0x10BF, sRGB), CL(0x10C0, sRGBx), CL(0x10C1, sRGBA), CL(0x10C2, sBGRA), CL(0x10C3, ABGR),
    CL(0x4076, YUYV_INTEL), CL(0x4077, UYVY_INTEL), CL(0x4078, YVYU_INTEL), CL(0x4079, VYUY_INTEL),
    CL(0x410E, NV12_INTEL), CL(0x40D0, NV21), CL(0x40D1, YV12))};

const struct names channel_type_names = {
    NAMES(CL(0x10D0, SNORM_INT8), CL(0x10D1, SNORM_INT16), CL(0x10D2, UNORM_INT8),
          CL(0x10D3, UNORM_INT16), CL(0x10D4, UNORM_SHORT_565), CL(0x10D5, UNORM_SHORT_555),
          CL(0x10D6, UNORM_INT_101010), CL(0x10D7, SIGNED_INT8), CL(0x10D8, SIGNED_INT16),
          CL(0x10D9, SIGNED_INT32), CL(0x10DA, UNSIGNED_INT8), CL(0x10DB, UNSIGNED_INT16),
          CL(0x10DC, UNSIGNED_INT32), CL(0x10DD, HALF_FLOAT), CL(0x10DE, FLOAT),
          CL(0x10DF, UNORM_INT24), CL(0x10E0, UNORM_INT_101010_2), CL(0x10E1, UNORM_INT10X6_EXT),
          CL(0x10E3, UNSIGNED_INT_RAW10_EXT), CL(0x10E4, UNSIGNED_INT_RAW12_EXT),
          CL(0x10E5, UNORM_INT_2_101010_EXT), CL(0x10E6, UNSIGNED_INT10X6_EXT),
          CL(0x10E7, UNSIGNED_INT12X4_EXT), CL(0x10E8, UNSIGNED_INT14X2_EXT),
          CL(0x10E9, UNORM_INT12X4_EXT), CL(0x10EA, UNORM_INT14X2_EXT))};

static const struct names error_names = {NAMES(
    CL(-1, DEVICE_NOT_FOUND), CL(-2, DEVICE_NOT_AVAILABLE), CL(-3, COMPILER_NOT_AVAILABLE),
    CL(-4, MEM_OBJECT_ALLOCATION_FAILURE), CL(-5, OUT_OF_RESOURCES), CL(-6, OUT_OF_HOST_MEMORY),
    CL(-7, PROFILING_INFO_NOT_AVAILABLE), CL(-8, MEM_COPY_OVERLAP), CL(-9, IMAGE_FORMAT_MISMATCH),
    CL(-10, IMAGE_FORMAT_NOT_SUPPORTED), CL(-11, BUILD_PROGRAM_FAILURE), CL(-12, MAP_FAILURE),
    CL(-13, MISALIGNED_SUB_BUFFER_OFFSET), CL(-14, EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    CL(-15, COMPILE_PROGRAM_FAILURE), CL(-16, LINKER_NOT_AVAILABLE), CL(-17, LINK_PROGRAM_FAILURE),
    CL(-18, DEVICE_PARTITION_FAILED), CL(-19, KERNEL_ARG_INFO_NOT_AVAILABLE),
    CL(-30, INVALID_VALUE), CL(-31, INVALID_DEVICE_TYPE), CL(-32, INVALID_PLATFORM),
    CL(-33, INVALID_DEVICE), CL(-34, INVALID_CONTEXT), CL(-35, INVALID_QUEUE_PROPERTIES),
    CL(-36, INVALID_COMMAND_QUEUE), CL(-37, INVALID_HOST_PTR), CL(-38, INVALID_MEM_OBJECT),
    CL(-39, INVALID_IMAGE_FORMAT_DESCRIPTOR), CL(-40, INVALID_IMAGE_SIZE), CL(-41, INVALID_SAMPLER),
    CL(-42, INVALID_BINARY), CL(-43, INVALID_BUILD_OPTIONS), CL(-44, INVALID_PROGRAM),
    CL(-45, INVALID_PROGRAM_EXECUTABLE), CL(-46, INVALID_KERNEL_NAME),
    CL(-47, INVALID_KERNEL_DEFINITION), CL(-48, INVALID_KERNEL), CL(-49, INVALID_ARG_INDEX),
    CL(-50, INVALID_ARG_VALUE), CL(-51, INVALID_ARG_SIZE), CL(-52, INVALID_KERNEL_ARGS),
    CL(-53, INVALID_WORK_DIMENSION), CL(-54, INVALID_WORK_GROUP_SIZE),
    CL(-55, INVALID_WORK_ITEM_SIZE), CL(-56, INVALID_GLOBAL_OFFSET),
    CL(-57, INVALID_EVENT_WAIT_LIST), CL(-58, INVALID_EVENT), CL(-59, INVALID_OPERATION),
    CL(-60, INVALID_GL_OBJECT), CL(-61, INVALID_BUFFER_SIZE), CL(-62, INVALID_MIP_LEVEL),
    CL(-63, INVALID_GLOBAL_WORK_SIZE), CL(-64, INVALID_PROPERTY), CL(-65, INVALID_IMAGE_DESCRIPTOR),
    CL(-66, INVALID_COMPILER_OPTIONS), CL(-67, INVALID_LINKER_OPTIONS),
    CL(-68, INVALID_DEVICE_PARTITION_COUNT), CL(-69, INVALID_PIPE_SIZE),
    CL(-70, INVALID_DEVICE_QUEUE), CL(-71, INVALID_SPEC_ID), CL(-72, MAX_SIZE_RESTRICTION_EXCEEDED),
    CL(-1001, PLATFORM_NOT_FOUND_KHR))};

const struct name *name_of_value(const struct names *names, uint64_t value)
{
    for (const struct name *name = names->list; name->symbol; name++)
        if (name->value == value)
            return name;
    return NULL;
}

const char *opencl_error_name(int code)
{
    const struct name *name = name_of_value(&error_names, (uint64_t)code);
    return name ? name->symbol : "unknown error";
}
