/* Sets the arguments of a failed call beside the limit that they broke. */
#include "story.h"

#include <inttypes.h>
#include <string.h>

#define N "%" PRIu64

/* OpenCL's values. */
enum { FORMAT_NOT_SUPPORTED = -10, INVALID_FORMAT = -39, INVALID_WORK_GROUP_SIZE = -54 };
enum { USE_HOST_PTR = 1 << 3, COPY_HOST_PTR = 1 << 5 };
enum { IMAGE_3D = 0x10F2, IMAGE_1D_BUFFER = 0x10F6 };

struct attempt {
    struct arena *arena;
    const struct seen_call *call;
    const struct listed_device *device;
};

/* 0 if the call has none of that name. */
static uint64_t argument(const struct attempt *attempt, const char *name)
{
    const uint64_t *value = number_named(&attempt->call->arguments, name);
    return value ? *value : 0;
}

/* No value passes a limit that is not known. */
static uint64_t limit(const struct attempt *attempt, const char *name)
{
    const uint64_t *value = number_named(&attempt->device->limits, name);
    return value ? *value : UINT64_MAX;
}

static uint64_t item(const struct attempt *attempt, const char *name, size_t index)
{
    return argument(attempt, arena_printf(attempt->arena, "%s[%zu]", name, index));
}

/* Such as "144 x 4". */
static const char *sizes_text(const struct attempt *attempt, const char *name)
{
    struct text text = {0};
    for (size_t i = 0; i < 3 && item(attempt, name, i); i++)
        text_addf(&text, "%s" N, i ? " x " : "", item(attempt, name, i));
    return text.length ? text_finish(&text, attempt->arena) : "none";
}

static struct breach breach_of(const struct attempt *attempt, const char *advice,
                               const char *format, ...) PRINTF_LIKE(3);
static struct breach breach_of(const struct attempt *attempt, const char *advice,
                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct breach breach = {arena_vprintf(attempt->arena, format, arguments), .advice = advice};
    va_end(arguments);
    return breach;
}

static struct breach over(const struct attempt *attempt, const char *asked, uint64_t value,
                          enum prop_id id, const char *advice)
{
    uint64_t most = limit(attempt, props[id].name);
    if (value <= most)
        return (struct breach){0};
    bool is_bytes = props[id].format == FORMAT_BYTES;
    const char *unit = is_bytes ? arena_printf(attempt->arena, " bytes (%s)",
                                               size_text(attempt->arena, (double)value))
                                : "";
    const char *most_text =
        is_bytes ? arena_printf(attempt->arena, " (%s)", size_text(attempt->arena, (double)most))
                 : "";
    struct breach breach =
        breach_of(attempt, advice, "%s is " N "%s, and the %s of %s is " N "%s", asked, value, unit,
                  props[id].name, attempt->device->name, most, most_text);
    breach.requirement = (struct requirement){.limit = id, .at_least = value};
    return breach;
}

static struct breach check_work_group(const struct attempt *attempt)
{
    static const char advice[] =
        "lower the local work size, or pass none and let the driver choose";
    uint64_t items = item(attempt, "local_work_size", 0);
    for (size_t i = 1; i < 3 && item(attempt, "local_work_size", i); i++)
        if (__builtin_mul_overflow(items, item(attempt, "local_work_size", i), &items))
            items = UINT64_MAX;
    const char *asked = arena_printf(attempt->arena, "the work-group of %s",
                                     sizes_text(attempt, "local_work_size"));
    struct breach breach = over(attempt, asked, items, P_CL_DEVICE_MAX_WORK_GROUP_SIZE, advice);
    uint64_t own_limit = argument(attempt, "CL_KERNEL_WORK_GROUP_SIZE");
    if (breach.what || !own_limit || items <= own_limit)
        return breach;
    return breach_of(attempt, advice,
                     "%s is " N ", and this kernel's CL_KERNEL_WORK_GROUP_SIZE is " N, asked, items,
                     own_limit);
}

static struct breach check_dimensions(const struct attempt *attempt)
{
    for (size_t i = 0; i < 3 && i < argument(attempt, "work_dim"); i++) {
        uint64_t local = item(attempt, "local_work_size", i);
        uint64_t global = item(attempt, "global_work_size", i);
        uint64_t required = item(attempt, "reqd_work_group_size", i);
        const char *name = arena_printf(attempt->arena, "CL_DEVICE_MAX_WORK_ITEM_SIZES[%zu]", i);
        bool blames_size = attempt->call->error == INVALID_WORK_GROUP_SIZE;
        if (local > limit(attempt, name))
            return breach_of(attempt, "lower the local work size in that dimension",
                             "local_work_size[%zu] is " N ", and the %s of %s is " N, i, local,
                             name, attempt->device->name, limit(attempt, name));
        if (blames_size && required && local != required)
            return breach_of(
                attempt, "pass the size that the kernel requires",
                "the local work size is %s, and the kernel's reqd_work_group_size is %s",
                sizes_text(attempt, "local_work_size"),
                sizes_text(attempt, "reqd_work_group_size"));
        if (blames_size && local && global % local)
            return breach_of(attempt, "round the global size up, and have the kernel skip the rest",
                             "global_work_size[%zu] is " N
                             ", which is no multiple of the local size, " N,
                             i, global, local);
    }
    return over(attempt, "work_dim", argument(attempt, "work_dim"),
                P_CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "use fewer dimensions");
}

static struct breach check_kernel(const struct attempt *attempt)
{
    const uint64_t *count = number_named(&attempt->call->arguments, "CL_KERNEL_NUM_ARGS");
    const uint64_t *index = number_named(&attempt->call->arguments, "arg_index");
    if (count && index && *index >= *count)
        return breach_of(attempt, "make the program's arguments agree with the kernel's",
                         "arg_index is " N ", and the kernel takes " N ", counted from 0", *index,
                         *count);
    return over(attempt, "the kernel's local memory", argument(attempt, "CL_KERNEL_LOCAL_MEM_SIZE"),
                P_CL_DEVICE_LOCAL_MEM_SIZE, "use smaller tiles or work-groups");
}

static struct breach check_allocation(const struct attempt *attempt)
{
    const char *function = attempt->call->function;
    const uint64_t *pointer = number_named(&attempt->call->arguments, "host_ptr");
    bool needs_pointer = argument(attempt, "flags") & (USE_HOST_PTR | COPY_HOST_PTR);
    if (pointer && !*pointer == needs_pointer)
        return breach_of(
            attempt, "pass both or neither",
            "host_ptr is %s, and the flags %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
            *pointer ? "set" : "NULL", needs_pointer ? "have" : "lack");
    if (!starts_with(function, "clCreateBuffer") && strcmp(function, "clSVMAlloc") != 0)
        return (struct breach){0};
    if (!argument(attempt, "size"))
        return breach_of(attempt, "see why its input is empty", "the size is 0");
    return over(attempt, "the size", argument(attempt, "size"), P_CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                "give it a smaller input, or have it split the buffer");
}

static struct breach check_range(const struct attempt *attempt)
{
    static const char *const pairs[][2] = {{"offset", "buffer.size"},
                                           {"origin", "buffer.size"},
                                           {"src_offset", "src_buffer.size"},
                                           {"dst_offset", "dst_buffer.size"}};
    uint64_t size = argument(attempt, "size");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        uint64_t start = argument(attempt, pairs[i][0]);
        uint64_t whole = argument(attempt, pairs[i][1]);
        if (whole && (size > whole || start > whole - size))
            return breach_of(attempt, "keep the range inside the buffer",
                             "it asks for " N " bytes from offset " N ", and the buffer has " N,
                             size, start, whole);
    }
    uint64_t bits = limit(attempt, "CL_DEVICE_MEM_BASE_ADDR_ALIGN");
    if (bits != UINT64_MAX && bits >= 8 && argument(attempt, "origin") % (bits / 8))
        return breach_of(attempt, "round the origin to a multiple of that",
                         "the origin is " N ", and the CL_DEVICE_MEM_BASE_ADDR_ALIGN of %s is " N
                         " bytes",
                         argument(attempt, "origin"), attempt->device->name, bits / 8);
    return (struct breach){0};
}

static struct breach check_image(const struct attempt *attempt)
{
    static const char advice[] = "use a smaller image, or tiles";
    const struct seen_call *call = attempt->call;
    bool makes_image = starts_with(call->function, "clCreateImage");
    if ((makes_image || starts_with(call->function, "clCreateSampler")) &&
        !limit(attempt, "CL_DEVICE_IMAGE_SUPPORT"))
        return (struct breach){arena_printf(attempt->arena,
                                            "%s has no images (CL_DEVICE_IMAGE_SUPPORT)",
                                            attempt->device->name),
                               "have the program use buffers",
                               {.limit = P_CL_DEVICE_IMAGE_SUPPORT, .at_least = 1}};
    if (makes_image && (call->error == FORMAT_NOT_SUPPORTED || call->error == INVALID_FORMAT ||
                        argument(attempt, "format_is_unlisted")))
        return breach_of(attempt, "use a format that clinfo --image-formats lists",
                         "%s does not take the format %s, %s", attempt->device->name,
                         enum_name(attempt->arena, &channel_order_names,
                                   argument(attempt, "image_channel_order"), SYMBOLS),
                         enum_name(attempt->arena, &channel_type_names,
                                   argument(attempt, "image_channel_data_type"), SYMBOLS));
    uint64_t type = argument(attempt, "image_type");
    bool is_3d = type == IMAGE_3D || ends_with(call->function, "3D");
    const struct {
        const char *name;
        enum prop_id limit;
    } sides[] = {
        {"image_width", type == IMAGE_1D_BUFFER ? P_CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                        : is_3d                 ? P_CL_DEVICE_IMAGE3D_MAX_WIDTH
                                                : P_CL_DEVICE_IMAGE2D_MAX_WIDTH},
        {"image_height", is_3d ? P_CL_DEVICE_IMAGE3D_MAX_HEIGHT : P_CL_DEVICE_IMAGE2D_MAX_HEIGHT},
        {is_3d ? "image_depth" : "image_array_size",
         is_3d ? P_CL_DEVICE_IMAGE3D_MAX_DEPTH : P_CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}};
    struct breach breach = {0};
    for (size_t i = 0; i < COUNT_OF(sides) && !breach.what; i++)
        breach =
            over(attempt, sides[i].name, argument(attempt, sides[i].name), sides[i].limit, advice);
    return breach;
}

static struct breach check_device(const struct attempt *attempt)
{
    const char *function = attempt->call->function;
    const char *name = attempt->device->name;
    uint64_t lacking =
        argument(attempt, "properties") & ~limit(attempt, "CL_DEVICE_QUEUE_PROPERTIES");
    if (starts_with(function, "clCreateCommandQueue") && lacking) {
        string_list names =
            bit_names(attempt->arena, props[P_CL_DEVICE_QUEUE_PROPERTIES].names, lacking, SYMBOLS);
        return breach_of(attempt, "have the program make its queue without that",
                         "the queues of %s lack %s", name, joined(attempt->arena, &names, " and "));
    }
    if (!limit(attempt, "CL_DEVICE_AVAILABLE"))
        return breach_of(attempt, "see whether another process holds it",
                         "%s is not available (CL_DEVICE_AVAILABLE)", name);
    if (ends_with(function, "Program") && !limit(attempt, "CL_DEVICE_COMPILER_AVAILABLE"))
        return (struct breach){arena_printf(attempt->arena, "%s has no compiler", name),
                               "give it kernels that were built beforehand",
                               {.limit = P_CL_DEVICE_COMPILER_AVAILABLE, .at_least = 1}};
    return (struct breach){0};
}

struct breach broken_limit(struct arena *arena, const struct seen_call *call,
                           const struct listed_device *device)
{
    static struct breach (*const checks[])(const struct attempt *) = {
        check_work_group, check_dimensions, check_kernel, check_image,
        check_allocation, check_range,      check_device};
    static const struct listed_device unknown = {.name = "the device"};
    struct attempt attempt = {arena, call, device ? device : &unknown};
    struct breach breach = {0};
    for (size_t i = 0; i < COUNT_OF(checks) && !breach.what; i++)
        breach = checks[i](&attempt);
    return breach;
}
