/* Presents the real driver at its own path plus ".inner" as another, simulated one. Its machine
 * file (see mock/README.md) has one platform, and a device for each of the real driver's; whatever
 * that does not answer, the real driver does. The work-group size, the largest allocation, a lack
 * of images or of cl_khr_fp64, and a platform of OpenCL 1.x are also enforced. */
#include "../mock/machine.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_DEVICES = 8 };

static struct mock_machine machine;
static cl_icd_dispatch real;
static cl_platform_id platform;
static cl_device_id devices[MOST_DEVICES];
static cl_uint device_count;
static void *(*look_up)(const char *);

static const struct mock_object *simulated(cl_device_id device)
{
    for (size_t i = 0; i < device_count; i++)
        if (devices[i] == device)
            return &machine.devices[i];
    return &machine.devices[0];
}

static cl_int give(const struct mock_answer *answer, size_t size, void *value, size_t *size_out)
{
    if (value && size < answer->size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer->bytes, answer->size);
    if (size_out)
        *size_out = answer->size;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id asked, cl_uint name, size_t size, void *value,
                                size_t *size_out)
{
    const struct mock_answer *answer = mock_find_answer(&machine.platforms[0], name);
    return answer ? give(answer, size, value, size_out)
                  : real.clGetPlatformInfo(asked, name, size, value, size_out);
}

static cl_int get_device_info(cl_device_id device, cl_uint name, size_t size, void *value,
                              size_t *size_out)
{
    const struct mock_answer *answer = mock_find_answer(simulated(device), name);
    return answer ? give(answer, size, value, size_out)
                  : real.clGetDeviceInfo(device, name, size, value, size_out);
}

static cl_ulong limit_of(cl_device_id device, cl_uint name)
{
    cl_ulong limit = 0;
    get_device_info(device, name, sizeof limit, &limit, NULL);
    return limit;
}

static cl_device_id device_of(cl_context context)
{
    cl_device_id found[MOST_DEVICES] = {0};
    real.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof found, found, NULL);
    return found[0];
}

static cl_int get_devices(cl_platform_id asked, cl_device_type type, cl_uint room,
                          cl_device_id *found, cl_uint *count)
{
    (void)asked;
    cl_uint matches = 0;
    for (size_t i = 0; i < device_count; i++) {
        if (!(type & (limit_of(devices[i], CL_DEVICE_TYPE) | (i ? 0 : CL_DEVICE_TYPE_DEFAULT))))
            continue;
        if (found && matches < room)
            found[matches] = devices[i];
        matches++;
    }
    if (count)
        *count = matches;
    return matches ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static void *refuse(cl_int *error, cl_int code)
{
    if (error)
        *error = code;
    return NULL;
}

static cl_context
create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                         void (*notify)(const char *, const void *, size_t, void *), void *data,
                         cl_int *error)
{
    cl_device_id found[MOST_DEVICES];
    cl_uint count;
    return get_devices(platform, type, MOST_DEVICES, found, &count)
               ? refuse(error, CL_DEVICE_NOT_FOUND)
               : real.clCreateContext(properties, count, found, notify, data, error);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error)
{
    return size > limit_of(device_of(context), CL_DEVICE_MAX_MEM_ALLOC_SIZE)
               ? refuse(error, CL_INVALID_BUFFER_SIZE)
               : real.clCreateBuffer(context, flags, size, host, error);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *error)
{
    cl_device_id device = device_of(context);
    if (!limit_of(device, CL_DEVICE_IMAGE_SUPPORT))
        return refuse(error, CL_INVALID_OPERATION);
    return shape->image_width > limit_of(device, CL_DEVICE_IMAGE2D_MAX_WIDTH)
               ? refuse(error, CL_INVALID_IMAGE_SIZE)
               : real.clCreateImage(context, flags, format, shape, host, error);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *error)
{
    static const char without_fp64[] =
        "#undef cl_khr_fp64\n#define double _Pragma(\"GCC error \\\"use of type 'double' requires "
        "cl_khr_fp64 support\\\"\") float\n#line 1\n";
    const struct mock_answer *extensions =
        mock_find_answer(simulated(device_of(context)), CL_DEVICE_EXTENSIONS);
    if (!extensions || strstr((const char *)extensions->bytes, "cl_khr_fp64") || !count)
        return real.clCreateProgramWithSource(context, count, strings, lengths, error);
    const char *all_strings[count + 1];
    size_t all_lengths[count + 1];
    for (size_t i = 0; i <= count; i++) {
        all_strings[i] = i ? strings[i - 1] : without_fp64;
        all_lengths[i] = i && lengths ? lengths[i - 1] : 0;
    }
    return real.clCreateProgramWithSource(context, count + 1, all_strings, all_lengths, error);
}

static cl_int get_work_group_info(cl_kernel kernel, cl_device_id device, cl_uint name, size_t size,
                                  void *value, size_t *size_out)
{
    cl_int error = real.clGetKernelWorkGroupInfo(kernel, device, name, size, value, size_out);
    if (!error && value && name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = limit_of(device ? device : devices[0], CL_DEVICE_MAX_WORK_GROUP_SIZE);
    return error;
}

static cl_int run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                         const size_t *offset, const size_t *global, const size_t *local,
                         cl_uint event_count, const cl_event *events, cl_event *event)
{
    cl_device_id device;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    size_t items = 1;
    for (size_t i = 0; local && i < dimensions; i++)
        items *= local[i];
    cl_int error = items > limit_of(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)
                       ? CL_INVALID_WORK_GROUP_SIZE
                       : mock_enter(simulated(device), "clEnqueueNDRangeKernel");
    return error ? error
                 : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                               event_count, events, event);
}

static void take_over(cl_icd_dispatch *table)
{
    char *page = (char *)table - (uintptr_t)table % (uintptr_t)getpagesize();
    mprotect(page, (size_t)((char *)(table + 1) - page), PROT_READ | PROT_WRITE);
    real = *table;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_device_info;
    table->clCreateContextFromType = create_context_from_type;
    table->clCreateBuffer = create_buffer;
    table->clCreateImage = create_image;
    table->clCreateProgramWithSource = create_program;
    table->clGetKernelWorkGroupInfo = get_work_group_info;
    table->clEnqueueNDRangeKernel = run_kernel;
    const struct mock_answer *version =
        mock_find_answer(&machine.platforms[0], CL_PLATFORM_VERSION);
    if (version && strstr((const char *)version->bytes, "OpenCL 1.")) {
        table->clCreateCommandQueueWithProperties = NULL;
        table->clSVMAlloc = NULL;
        table->clCreateProgramWithIL = NULL;
    }
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    cl_int error = mock_enter(&machine.driver, "clIcdGetPlatformIDsKHR");
    if (error)
        return error;
    if (!platform) {
        cl_int (*real_platforms)(cl_uint, cl_platform_id *, cl_uint *);
        *(void **)&real_platforms = look_up("clIcdGetPlatformIDsKHR");
        real_platforms(1, &platform, NULL);
        take_over(*(cl_icd_dispatch **)platform);
        real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &device_count);
    }
    if (platforms && room)
        *platforms = platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name)
{
    if (!look_up) {
        Dl_info self;
        char path[PATH_MAX];
        char resolved[PATH_MAX]; /* PoCL looks for its parts beside itself */
        dladdr(&machine, &self);
        snprintf(path, sizeof path, "%s.inner", self.dli_fname);
        *(void **)&look_up =
            dlsym(dlopen(realpath(path, resolved), RTLD_NOW), "clGetExtensionFunctionAddress");
        mock_machine_read(&machine, NULL);
    }
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)get_platforms : look_up(name);
}
