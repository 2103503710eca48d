/* The mock's entry points, platforms, devices and contexts. */
#include "driver.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

enum { OFFLINE_DEVICES_AMD = 0x403F, OVERRUN_BYTES = 64 };

static struct mock_machine machine;
static cl_icd_dispatch functions;
static cl_icd_dispatch dispatch; /* the same, but for a driver of cl_khr_icd 2.0 */
static int load_error;

cl_int mock_reply(const void *answer, size_t answer_size, size_t size, void *value,
                  size_t *size_out)
{
    if (value && size < answer_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, answer_size);
    if (size_out)
        *size_out = answer_size;
    return CL_SUCCESS;
}

cl_int mock_query(struct mock_object *object, const char *function, unsigned id, size_t size,
                  void *value, size_t *size_out)
{
    const struct mock_answer *answer = mock_find_answer(object, id);
    const char *name = answer ? answer->name : mock_query_name(id);
    cl_int error = mock_enter(object, function);
    if (error || (error = mock_enter(object, name)))
        return error;
    if (mock_fault_argument(object, name, "silent"))
        return CL_SUCCESS;
    if (id == CL_DEVICE_PLATFORM)
        return mock_reply(&object->parent, sizeof(void *), size, value, size_out);
    if (!answer)
        return CL_INVALID_VALUE;
    if (answer->handle)
        return mock_reply(&object, sizeof(void *), size, value, size_out);
    error = mock_reply(answer->bytes, answer->size, size, value, size_out);
    if (value && mock_fault_argument(object, name, "overrun"))
        memset((char *)value + size, 'X', OVERRUN_BYTES);
    const char *claim = mock_fault_argument(object, name, "size");
    if (claim && size_out)
        *size_out = (size_t)strtoull(claim, NULL, 0);
    return error;
}

void *mock_create(struct mock_object *device, const char *place, const void *data, size_t size,
                  cl_int *error)
{
    cl_int outcome = mock_enter(device, place);
    struct mock_resource *resource = outcome ? NULL : calloc(1, sizeof *resource + size);
    if (error)
        *error = outcome;
    if (resource) {
        *resource = (struct mock_resource){.dispatch = &dispatch, .device = device, .size = size};
        if (data)
            memcpy(resource->data, data, size);
    }
    return resource;
}

static struct mock_object *platform_or_first(cl_platform_id platform)
{
    return platform ? (struct mock_object *)platform : machine.platforms;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    cl_int error = load_error ? load_error : mock_enter(&machine.driver, "clIcdGetPlatformIDsKHR");
    if (count)
        *count = error ? 0 : (cl_uint)machine.platform_count;
    for (size_t i = 0; !error && platforms && i < room && i < machine.platform_count; i++)
        platforms[i] = (cl_platform_id)&machine.platforms[i];
    return error || machine.platform_count ? error : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info id, size_t size,
                                void *value, size_t *size_out)
{
    return mock_query(platform_or_first(platform), "clGetPlatformInfo", id, size, value, size_out);
}

static cl_int get_device_info(cl_device_id device, cl_device_info id, size_t size, void *value,
                              size_t *size_out)
{
    return mock_query((struct mock_object *)device, "clGetDeviceInfo", id, size, value, size_out);
}

static bool has_type(const struct mock_object *device, cl_device_type wanted, cl_uint found)
{
    if (wanted == CL_DEVICE_TYPE_ALL || wanted == CL_DEVICE_TYPE_DEFAULT)
        return wanted == CL_DEVICE_TYPE_ALL || found == 0;
    const struct mock_answer *answer = mock_find_answer(device, CL_DEVICE_TYPE);
    return answer && answer->size && (answer->bytes[0] & wanted);
}

static cl_uint list_devices(const struct mock_object *platform, cl_device_type type,
                            bool with_offline, cl_uint room, cl_device_id *devices)
{
    cl_uint found = 0;
    for (size_t i = 0; i < machine.device_count; i++) {
        struct mock_object *device = &machine.devices[i];
        if (device->parent != platform || (device->offline && !with_offline) ||
            !has_type(device, type, found))
            continue;
        if (devices && found < room)
            devices[found] = (cl_device_id)device;
        found++;
    }
    return found;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    const struct mock_object *owner = platform_or_first(platform);
    cl_int error = mock_enter(owner, "clGetDeviceIDs");
    cl_uint found = error ? 0 : list_devices(owner, type, false, room, devices);
    const char *claim = mock_fault_argument(owner, "clGetDeviceIDs", "size");
    if (count)
        *count = claim ? (cl_uint)strtoul(claim, NULL, 0) : found;
    return error || found ? error : CL_DEVICE_NOT_FOUND;
}

typedef void(CL_CALLBACK *notify_function)(const char *, const void *, size_t, void *);

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices, notify_function notify, void *user,
                                 cl_int *error)
{
    (void)properties, (void)notify, (void)user;
    return mock_create((struct mock_object *)devices[0], "clCreateContext", devices,
                       count * sizeof(void *), error);
}

static cl_context create_context_from_type(const cl_context_properties *properties,
                                           cl_device_type type, notify_function notify, void *user,
                                           cl_int *error)
{
    (void)notify, (void)user;
    const struct mock_object *platform = machine.platforms;
    bool with_offline = false;
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM)
            memcpy(&platform, &properties[1], sizeof(void *));
        with_offline |= properties[0] == OFFLINE_DEVICES_AMD;
    }
    cl_device_id devices[MOCK_MAX_DEVICES];
    cl_uint count = list_devices(platform, type, with_offline, MOCK_MAX_DEVICES, devices);
    if (count)
        return mock_create((struct mock_object *)devices[0], "clCreateContextFromType", devices,
                           count * sizeof(void *), error);
    if (error)
        *error = CL_DEVICE_NOT_FOUND;
    return NULL;
}

static cl_int get_context_info(cl_context context, cl_context_info id, size_t size, void *value,
                               size_t *size_out)
{
    const struct mock_resource *resource = (struct mock_resource *)context;
    cl_uint count = (cl_uint)(resource->size / sizeof(void *));
    if (id == CL_CONTEXT_NUM_DEVICES)
        return mock_reply(&count, sizeof count, size, value, size_out);
    if (id == CL_CONTEXT_DEVICES)
        return mock_reply(resource->data, resource->size, size, value, size_out);
    return CL_INVALID_VALUE;
}

#ifndef MOCK_NOT_AN_ICD
static void *function_for_platform(cl_platform_id platform, const char *name)
{
    (void)platform;
#define OFFER(function, own)                                                                       \
    if (strcmp(name, #function) == 0)                                                              \
        return (void *)functions.function;
    DRIVER_FUNCTIONS(OFFER)
    RUNTIME_FUNCTIONS(OFFER)
    return NULL;
}

MOCK_EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)function_for_platform;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)get_platforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)get_platform_info : NULL;
}
#endif

DRIVER_FUNCTIONS(EXPORT)

__attribute__((constructor)) static void load(void)
{
#define ADD(name, function) functions.name = function;
    DRIVER_FUNCTIONS(ADD)
    mock_add_runtime(&functions);
    mock_machine_read(&machine, &dispatch);
    const char *table = mock_fault_argument(&machine.driver, "load", "icd-2");
    if (!table || strcmp(table, "empty") != 0)
        dispatch = functions;
    const uintptr_t tag = (uintptr_t)UINT64_C(0x4F50454E434C3331);
    if (table) {
        memcpy((void *)&dispatch.clGetPlatformIDs, &tag, sizeof tag);
        memcpy((void *)&dispatch.clUnloadCompiler, &tag, sizeof tag);
    }
    load_error = mock_enter(&machine.driver, "load");
}

__attribute__((destructor)) static void unload(void)
{
    mock_enter(&machine.driver, "exit");
}
