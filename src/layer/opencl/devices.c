/* Asks about the devices that a program has. These queries are all of OpenCL 1.0. */
#include "layer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A driver refuses a buffer that is too small for the whole text. */
enum { LONGEST_TEXT = 1024 };

static bool is_mapped(const void *address)
{
    uintptr_t page = (uintptr_t)address - (uintptr_t)address % (uintptr_t)getpagesize();
    return msync(as_pointer(page), 1, MS_ASYNC) == 0;
}

/* An ICD's object begins with its dispatch table. Another library's may begin with anything. */
bool driver_has(const void *object, enum function_id query)
{
    static const uint8_t places[FUNCTION_COUNT] = {[F_clGetContextInfo] = 8,
                                                   [F_clGetCommandQueueInfo] = 12,
                                                   [F_clGetSupportedImageFormats] = 19,
                                                   [F_clGetMemObjectInfo] = 20,
                                                   [F_clGetProgramInfo] = 32,
                                                   [F_clGetProgramBuildInfo] = 33,
                                                   [F_clGetKernelInfo] = 39,
                                                   [F_clGetKernelWorkGroupInfo] = 40};
    static _Atomic(const void *) readable_table;
    if ((uintptr_t)object % sizeof object || (uintptr_t)object < UINT16_MAX)
        return true;
    void *const *table = *(void *const *const *)object;
    if (!table || (uintptr_t)table % sizeof *table)
        return true;
    if (table != readable_table) {
        if (!is_mapped(table) || !is_mapped(table + places[F_clGetKernelWorkGroupInfo]))
            return true;
        readable_table = table;
    }
    return table[places[query]];
}

static void keep_text(char text[RECORDED_NAME_SIZE], const char *whole, cl_int error)
{
    size_t length = error ? 0 : strnlen(whole, RECORDED_NAME_SIZE - 1);
    memcpy(text, whole, length);
    text[length] = '\0';
}

void platform_name(const struct library *library, cl_platform_id platform,
                   char name[RECORDED_NAME_SIZE])
{
    char whole[LONGEST_TEXT] = "";
    keep_text(
        name, whole,
        ASK(library, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof whole, whole, NULL));
}

void device_text(const struct library *library, cl_device_id device, cl_device_info query,
                 char text[RECORDED_NAME_SIZE])
{
    char whole[LONGEST_TEXT] = "";
    keep_text(text, whole, ASK(library, clGetDeviceInfo, device, query, sizeof whole, whole, NULL));
}

static int known_device(const struct recorded_process *process, cl_device_id handle)
{
    for (int i = 0; i < (int)process->device_count && i < MOST_SEEN_DEVICES; i++)
        if (process->devices[i].handle == (uintptr_t)handle)
            return i;
    return NO_DEVICE;
}

static void describe(const struct library *library, cl_device_id handle,
                     struct recorded_device *device)
{
    cl_platform_id platform = NULL;
    device_text(library, handle, CL_DEVICE_NAME, device->name);
    device_text(library, handle, CL_DEVICE_VERSION, device->version);
    ASK(library, clGetDeviceInfo, handle, CL_DEVICE_TYPE, sizeof device->type, &device->type, NULL);
    if (!ASK(library, clGetDeviceInfo, handle, CL_DEVICE_PLATFORM, sizeof platform, &platform,
             NULL) &&
        platform)
        platform_name(library, platform, device->platform);
}

int note_device(const struct call *call, cl_device_id handle)
{
    struct recorded_process *process = call->process;
    int place = known_device(process, handle);
    if (place != NO_DEVICE || !handle)
        return place;
    lock_process();
    place = known_device(process, handle);
    unsigned count = process->device_count;
    bool is_new = place == NO_DEVICE && count < MOST_SEEN_DEVICES;
    if (is_new) {
        place = (int)count;
        process->devices[place].handle = (uintptr_t)handle;
        process->device_count++;
    }
    process->is_cut |= place == NO_DEVICE;
    unlock_process();
    if (is_new)
        describe(call->library, handle, &process->devices[place]);
    return place;
}

int device_of_queue(const struct call *call, cl_command_queue queue)
{
    unsigned queues_made = atomic_load_explicit(&layer.queues_made, memory_order_relaxed);
    if (this_thread.queue != queue || this_thread.queues_made != queues_made) {
        cl_device_id handle = NULL;
        ASK_OBJECT(call->library, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof handle,
                   &handle, NULL);
        int device = handle ? note_device(call, handle) : call->process->last_device;
        this_thread.queue_device = (unsigned)device < MOST_SEEN_DEVICES ? device : NO_DEVICE;
        this_thread.queue = queue;
        this_thread.queues_made = queues_made;
    }
    return this_thread.queue_device;
}

size_t devices_of_context(const struct library *library, cl_context context,
                          cl_device_id devices[MOST_SEEN_DEVICES])
{
    size_t room = MOST_SEEN_DEVICES * sizeof *devices;
    size_t size = 0;
    cl_int error =
        ASK_OBJECT(library, clGetContextInfo, context, CL_CONTEXT_DEVICES, room, devices, &size);
    return error || size > room ? 0 : size / sizeof *devices;
}

void note_limits(const struct call *call, int place)
{
#define QUERY_OF(name, count) {name, count},
    static const struct {
        cl_device_info name;
        size_t count;
    } limits[] = {RECORDED_LIMITS(QUERY_OF)};
    _Static_assert(COUNT_OF(limits) == LIMIT_COUNT, "each limit has a place");
    struct recorded_device *device = &call->process->devices[place];
    if (device->known_limits)
        return;
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        union {
            uint32_t narrow[16];
            uint64_t wide[8];
        } answer = {0};
        size_t size = 0;
        if (ASK(call->library, clGetDeviceInfo, as_pointer(device->handle), limits[i].name,
                sizeof answer, &answer, &size))
            continue;
        size_t width = limits[i].count > 1 ? sizeof(size_t) : size;
        for (size_t j = 0; j < limits[i].count; j++)
            device->limits[i][j] = width == sizeof(uint64_t) ? answer.wide[j] : answer.narrow[j];
        device->known_limits |= 1U << i;
    }
}
