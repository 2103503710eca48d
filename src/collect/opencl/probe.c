/* The rows that need a context: the kernel's work-group multiple, and the image formats. */
#include "session.h"

#include <stdlib.h>

enum { MOST_IMAGE_FORMATS = 4096, KERNEL_READ_AND_WRITE = 1 << 12, LONGEST_LOG = 4096 };

static cl_int get_build_info(const struct opencl *api, void *const *handles, cl_uint id,
                             size_t size, void *value, size_t *size_out)
{
    return api->clGetProgramBuildInfo(handles[0], handles[1], id, size, value, size_out);
}

static cl_int get_work_group_info(const struct opencl *api, void *const *handles, cl_uint id,
                                  size_t size, void *value, size_t *size_out)
{
    return api->clGetKernelWorkGroupInfo(handles[0], handles[1], id, size, value, size_out);
}

cl_program build_program(struct caller *caller, cl_context context, const char *source,
                         const char *options, cl_int *error)
{
    cl_program program = CL(caller, clCreateProgramWithSource, context, 1, &source, NULL, error);
    if (!program)
        return NULL;
    *error = CL(caller, clBuildProgram, program, 1, &caller->device, options, NULL, NULL);
    if (!*error)
        return program;
    struct getter getter = {"clGetProgramBuildInfo", get_build_info, {program, caller->device}};
    struct answer log =
        query(caller, getter, &(struct prop){.id = CL_PROGRAM_BUILD_LOG, .wire = WIRE_TEXT});
    caller->detail = log.text_count && *log.texts[0]
                         ? arena_printf(&caller->scratch, "%.*s", LONGEST_LOG, log.texts[0])
                         : "the build log is empty";
    CL(caller, clReleaseProgram, program);
    caller_enter(caller, "clBuildProgram"); /* the call to name in the failure */
    return NULL;
}

/* A driver may return neither an object nor an error. */
static struct answer creation_failure(struct caller *caller, cl_int error)
{
    return error ? error_answer(error)
                 : malformed_answer(caller, "it returned success and no object");
}

static void emit_probed(struct session *session, struct caller *caller, struct answer answer)
{
    /* A GPU in exclusive use says that it is not available, and nothing is wrong with it. */
    if (answer.error != CL_DEVICE_NOT_AVAILABLE && answer.error != CL_INVALID_VALUE)
        emit_failure(session, caller, answer);
    emit(session, caller, answer);
}

static void probe_kernel(struct session *session, struct caller *caller, cl_context context)
{
    static const char source[] =
        "kernel void add(global float *sum, global const float *a, global const float *b) {\n"
        "    size_t i = get_global_id(0);\n"
        "    sum[i] = a[i] + b[i];\n"
        "}\n";
    cl_int error = CL_SUCCESS;
    cl_program program = build_program(caller, context, source, NULL, &error);
    cl_kernel kernel = program ? CL(caller, clCreateKernel, program, "add", &error) : NULL;
    struct getter getter = {
        "clGetKernelWorkGroupInfo", get_work_group_info, {kernel, caller->device}};
    emit_probed(session, caller,
                kernel
                    ? query(caller, getter, &props[P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE])
                    : creation_failure(caller, error));
    if (kernel)
        CL(caller, clReleaseKernel, kernel);
    if (program)
        CL(caller, clReleaseProgram, program);
}

typedef LIST(uint64_t) number_list;

static void note_format(struct arena *arena, number_list *formats, cl_image_format format,
                        uint64_t use)
{
    size_t at = 0;
    while (at < formats->count && (formats->items[at] != format.image_channel_order ||
                                   formats->items[at + 1] != format.image_channel_data_type))
        at += IMAGE_FORMAT_FIELDS;
    if (at == formats->count) {
        LIST_ADD(arena, *formats, format.image_channel_order);
        LIST_ADD(arena, *formats, format.image_channel_data_type);
        LIST_ADD(arena, *formats, 0);
    }
    formats->items[at + 2] |= use;
}

static int by_order_then_type(const void *left, const void *right)
{
    const uint64_t *a = left;
    const uint64_t *b = right;
    size_t field = a[0] == b[0];
    return (a[field] > b[field]) - (a[field] < b[field]);
}

static struct answer image_formats(struct caller *caller, cl_context context, unsigned version)
{
    /* In the order of image_type_names and image_access_names. */
    static const cl_mem_object_type types[IMAGE_TYPE_COUNT] = {
        CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
        CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
    static const cl_mem_flags accesses[IMAGE_ACCESS_COUNT] = {
        CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, KERNEL_READ_AND_WRITE};
    number_list formats = {0};
    cl_image_format *found = (cl_image_format *)caller->buffer;
    for (size_t use = 0; use < (size_t)IMAGE_TYPE_COUNT * IMAGE_ACCESS_COUNT; use++) {
        cl_mem_object_type type = types[use / IMAGE_ACCESS_COUNT];
        cl_mem_flags access = accesses[use % IMAGE_ACCESS_COUNT];
        bool in_1_0 = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D;
        if ((version < 0x12 && !in_1_0) || (version < 0x20 && access == KERNEL_READ_AND_WRITE))
            continue;
        /* rusticl takes the room that it is given for the number of formats to copy. */
        cl_uint count = 0;
        cl_int error =
            CL(caller, clGetSupportedImageFormats, context, access, type, 0, NULL, &count);
        if (!error && count > MOST_IMAGE_FORMATS)
            return malformed_answer(caller, "it claims too many formats");
        if (!error && count)
            error =
                CL(caller, clGetSupportedImageFormats, context, access, type, count, found, NULL);
        if (error && error != CL_INVALID_VALUE)
            return error_answer(error);
        for (size_t i = 0; !error && i < count; i++)
            note_format(&caller->scratch, &formats, found[i],
                        image_use_bit(use / IMAGE_ACCESS_COUNT, use % IMAGE_ACCESS_COUNT));
    }
    if (formats.count)
        qsort(formats.items, formats.count / IMAGE_FORMAT_FIELDS,
              IMAGE_FORMAT_FIELDS * sizeof *formats.items, by_order_then_type);
    return (struct answer){
        .state = ANSWER_VALUE, .numbers = formats.items, .count = (uint32_t)formats.count};
}

/* The NULL platform is listed to show what naming it does, so its contexts name it. */
static cl_context create_context(struct session *session, struct caller *caller,
                                 const struct platform *platform, cl_int *error)
{
    static const cl_context_properties null_platform[] = {CL_CONTEXT_PLATFORM, 0, 0};
    return platform->is_null
               ? CL(caller, clCreateContext, null_platform, 1, &caller->device, NULL, NULL, error)
               : create_plain_context(session, caller, error);
}

void probe_device(struct session *session, struct caller *caller, const struct queried *queried)
{
    static const enum prop_id rows[] = {P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                        P_IMAGE_FORMATS};
    cl_context context = NULL;
    caller->device = queried->handle;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!begin_if_due(session, caller, queried, rows[i]))
            continue;
        cl_int error = CL_SUCCESS;
        if (!session->api.has_runtime)
            emit(session, caller, error_answer(CL_INVALID_OPERATION));
        else if (!context &&
                 !(context = create_context(session, caller, queried->platform, &error)))
            emit_probed(session, caller, creation_failure(caller, error));
        else if (rows[i] == P_IMAGE_FORMATS)
            emit_probed(session, caller,
                        image_formats(caller, context, object_version(&queried->device->object)));
        else
            probe_kernel(session, caller, context);
    }
    if (context)
        CL(caller, clReleaseContext, context);
}
