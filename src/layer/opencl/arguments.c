/* The arguments of a failed call as named numbers, with what its objects say of themselves. */
#include "layer.h"

#include <stdio.h>
#include <string.h>

struct description {
    const struct call *call;
    struct recorded_failure *failure;
    cl_device_id device; /* or NULL */
};

void *argument_of_kind(const struct call *call, enum parameter_kind kind)
{
    const uint8_t *kinds = functions[call->function].kinds;
    const uint8_t *found = memchr(kinds, (int)kind, MOST_PARAMETERS);
    return found ? as_pointer(call->arguments[found - kinds]) : NULL;
}

static void add_part(const struct description *to, const char *name, const char *part,
                     uint64_t value)
{
    struct recorded_failure *failure = to->failure;
    unsigned place = failure->argument_count;
    if (place >= MOST_ARGUMENTS)
        return;
    snprintf(failure->arguments[place].name, sizeof failure->arguments[place].name, "%s%s", name,
             part);
    failure->arguments[place].value = value;
    failure->argument_count++;
}

static void add(const struct description *to, const char *name, uint64_t value)
{
    add_part(to, name, "", value);
}

static void add_sizes(const struct description *to, const char *name, const size_t *sizes,
                      uint64_t count)
{
    static const char *const indices[] = {"[0]", "[1]", "[2]"};
    for (size_t i = 0; count <= COUNT_OF(indices) && i < count; i++)
        add_part(to, name, indices[i], sizes[i]);
}

static void add_kernel(const struct description *to, cl_kernel kernel)
{
    const struct library *library = to->call->library;
    size_t sizes[3] = {0};
    cl_ulong local_memory;
    cl_uint count;
    if (!ASK_OBJECT(library, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count,
                    NULL))
        add(to, "CL_KERNEL_NUM_ARGS", count);
    if (!ASK_OBJECT(library, clGetKernelWorkGroupInfo, kernel, to->device,
                    CL_KERNEL_WORK_GROUP_SIZE, sizeof *sizes, sizes, NULL))
        add(to, "CL_KERNEL_WORK_GROUP_SIZE", sizes[0]);
    if (!ASK_OBJECT(library, clGetKernelWorkGroupInfo, kernel, to->device,
                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sizes, sizes, NULL) &&
        sizes[0])
        add_sizes(to, "reqd_work_group_size", sizes, 3);
    if (!ASK_OBJECT(library, clGetKernelWorkGroupInfo, kernel, to->device, CL_KERNEL_LOCAL_MEM_SIZE,
                    sizeof local_memory, &local_memory, NULL))
        add(to, "CL_KERNEL_LOCAL_MEM_SIZE", local_memory);
}

/* PoCL refuses a format that it lacks with CL_INVALID_OPERATION, which has many other causes. */
static void check_format(const struct description *to, const cl_image_format *format)
{
    enum { ROOM = 256, ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY };
    const struct call *call = to->call;
    const cl_image_desc *shape = argument_of_kind(call, KIND_IMAGE_SHAPE);
    cl_context context = argument_of_kind(call, KIND_CONTEXT);
    cl_mem_flags flags = (uintptr_t)argument_of_kind(call, KIND_BITS) & ACCESS;
    cl_mem_object_type type = shape                                 ? shape->image_type
                              : call->function == F_clCreateImage3D ? CL_MEM_OBJECT_IMAGE3D
                                                                    : CL_MEM_OBJECT_IMAGE2D;
    cl_image_format listed[ROOM];
    cl_uint count = 0;
    if (!context ||
        ASK_OBJECT(call->library, clGetSupportedImageFormats, context, flags, type, ROOM, listed,
                   &count) ||
        count > ROOM)
        return;
    while (count && memcmp(&listed[count - 1], format, sizeof *format) != 0)
        count--;
    add(to, "format_is_unlisted", !count);
}

static void add_object(const struct description *to, enum parameter_kind kind, const char *name,
                       void *object)
{
    size_t size;
    if (kind == KIND_KERNEL)
        add_kernel(to, object);
    else if (kind == KIND_FORMAT)
        check_format(to, object);
    else if (kind == KIND_MEMORY && !ASK_OBJECT(to->call->library, clGetMemObjectInfo, object,
                                                CL_MEM_SIZE, sizeof size, &size, NULL))
        add_part(to, name, ".size", size);
}

static void add_image_shape(const struct description *to, const cl_image_desc *shape)
{
    add(to, "image_type", shape->image_type);
    add(to, "image_width", shape->image_width);
    add(to, "image_height", shape->image_height);
    add(to, "image_depth", shape->image_depth);
    add(to, "image_array_size", shape->image_array_size);
    add(to, "image_row_pitch", shape->image_row_pitch);
}

static void add_queue_properties(const struct description *to, const char *name,
                                 const cl_ulong *list)
{
    for (; *list; list += 2)
        if (list[0] == CL_QUEUE_PROPERTIES)
            add(to, name, list[1]);
}

static void add_context_properties(const struct description *to, const cl_context_properties *list)
{
    enum { GL_CONTEXT = 0x2008 };
    for (; *list; list += 2)
        if (list[0] == GL_CONTEXT)
            add(to, "CL_GL_CONTEXT_KHR", list[1] != 0);
}

/* False if the pointer is of no kind that is read. */
static bool add_pointed(const struct description *to, enum parameter_kind kind, const char *name,
                        const void *pointer)
{
    const cl_buffer_region *region = pointer;
    const cl_image_format *format = pointer;
    switch (kind) {
    case KIND_WORK_SIZES:
    case KIND_TRIPLE:
        add_sizes(to, name, pointer, kind == KIND_TRIPLE ? 3 : to->call->arguments[2]);
        return true;
    case KIND_REGION:
        add(to, "origin", region->origin);
        add(to, "size", region->size);
        return true;
    case KIND_FORMAT:
        add(to, "image_channel_order", format->image_channel_order);
        add(to, "image_channel_data_type", format->image_channel_data_type);
        return true;
    case KIND_IMAGE_SHAPE:
        add_image_shape(to, pointer);
        return true;
    case KIND_QUEUE_PROPERTIES:
        add_queue_properties(to, name, pointer);
        return true;
    case KIND_CONTEXT_PROPERTIES:
        add_context_properties(to, pointer);
        return true;
    case KIND_OPTIONS:
        snprintf(to->failure->build_options, sizeof to->failure->build_options, "%s",
                 (const char *)pointer);
        return true;
    default:
        return false;
    }
}

void describe_arguments(const struct call *call, struct recorded_failure *failure, bool may_ask)
{
    const struct function *function = &functions[call->function];
    struct description to = {call, failure, NULL};
    if (failure->device != NO_DEVICE)
        to.device = as_pointer(call->process->devices[failure->device].handle);
    const char *name = function->parameters;
    for (size_t i = 0; function->kinds[i]; i++, name += strlen(name) + 1) {
        enum parameter_kind kind = function->kinds[i];
        uint64_t value = call->arguments[i];
        if (kind < KIND_POINTER)
            add(&to, name, value);
        else if (kind != KIND_ERROR && !(value && add_pointed(&to, kind, name, as_pointer(value))))
            add(&to, name, value != 0);
        if (value && may_ask)
            add_object(&to, kind, name, as_pointer(value));
    }
}
