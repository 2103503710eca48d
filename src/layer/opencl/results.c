/* What is noted of a call that has returned. */
#include "../process/process.h"
#include "layer.h"

#include <string.h>

static void note_platforms(const struct call *call, cl_int error)
{
    const cl_uint *count = as_pointer(call->arguments[2]);
    cl_uint found = !error && count ? *count : 0;
    __typeof__(clGetPlatformIDs) *ask = layer.chooses
                                            ? choosing_function(F_clGetPlatformIDs)
                                            : call->library->functions[F_clGetPlatformIDs];
    this_thread.library = call->library;
    if (!error && !count)
        ask(0, NULL, &found);
    call->process->asked_for_platforms = true;
    if (found > call->process->platforms)
        call->process->platforms = found;
}

static void note_request(struct recorded_process *process, cl_device_type type, size_t found)
{
    lock_process();
    size_t place = 0;
    while (place < process->request_count && place < MOST_REQUESTS &&
           process->requests[place].type != type)
        place++;
    if (place < MOST_REQUESTS) {
        process->requests[place].type = type;
        if (found > process->requests[place].found)
            process->requests[place].found = (uint32_t)found;
        process->request_count += place == process->request_count;
    } else {
        process->is_cut = true;
    }
    unlock_process();
}

static void note_listing(const struct call *call, cl_int error)
{
    cl_device_type type = call->arguments[1];
    cl_device_id *devices = as_pointer(call->arguments[3]);
    const cl_uint *count = as_pointer(call->arguments[4]);
    cl_uint found = !error && count ? *count : 0;
    __typeof__(clGetDeviceIDs) *ask = layer.chooses ? choosing_function(F_clGetDeviceIDs)
                                                    : call->library->functions[F_clGetDeviceIDs];
    this_thread.library = call->library;
    if (!error && !count)
        ask(as_pointer(call->arguments[0]), type, 0, NULL, &found);
    note_request(call->process, type, found);
    for (size_t i = 0; devices && i < found && i < call->arguments[2]; i++)
        note_device(call, devices[i]);
}

static void note_context(const struct call *call, cl_context context)
{
    cl_device_id devices[MOST_SEEN_DEVICES];
    size_t count = context ? devices_of_context(call->library, context, devices) : 0;
    if (call->function == F_clCreateContextFromType)
        note_request(call->process, call->arguments[1], count);
    for (size_t i = count; i--;) {
        int device = note_device(call, devices[i]);
        if (device == NO_DEVICE)
            continue;
        call->process->devices[device].has_context = true;
        call->process->last_device = device;
    }
}

/* Threads that race here can only garble an answer, which the reader does not trust anyway. */
static void note_query(const struct call *call, cl_int error)
{
    const void *answer = as_pointer(call->arguments[3]);
    struct recorded_process *process = call->process;
    unsigned count = atomic_load_explicit(&process->query_count, memory_order_relaxed);
    struct recorded_query *query = &process->queries[(count - 1) % MOST_QUERIES];
    bool is_repeat = query->handle == call->arguments[0] && query->name == call->arguments[1];
    if ((!answer && !error) || (is_repeat && query->error == error))
        return;
    query = &process->queries[count % MOST_QUERIES];
    atomic_store_explicit(&process->query_count, count + 1, memory_order_relaxed);
    size_t size = *call->answer_size < call->arguments[2] ? *call->answer_size : call->arguments[2];
    query->handle = call->arguments[0];
    query->name = (uint32_t)call->arguments[1];
    query->error = error;
    query->size = error ? 0 : (uint32_t)size;
    /* Most are one number, whose copy then needs no call. */
    if (query->size == sizeof(uint32_t))
        memcpy(query->answer, answer, sizeof(uint32_t));
    else if (query->size == sizeof(uint64_t))
        memcpy(query->answer, answer, sizeof(uint64_t));
    else if (!error)
        memcpy(query->answer, answer, size < sizeof query->answer ? size : sizeof query->answer);
}

static void note_kernel(const struct call *call)
{
    int device = device_of_queue(call, as_pointer(call->arguments[0]));
    if (device == NO_DEVICE)
        return;
    atomic_fetch_add_explicit(&call->process->devices[device].kernels, 1, memory_order_relaxed);
    if (!atomic_load_explicit(&layer.has_launched, memory_order_relaxed))
        layer.has_launched = true;
    if (call->process->told_of_trouble)
        call->process->told_of_trouble = false;
    if (call->process->last_device != device)
        call->process->last_device = device;
}

/* Asking an event for its queue would cost each wait more than the rest of this does. */
static void note_wait(const struct call *call, cl_command_queue queue)
{
    struct recorded_process *process = call->process;
    int waited = queue ? device_of_queue(call, queue) : NO_DEVICE;
    for (int i = 0; i < (int)process->device_count && i < MOST_SEEN_DEVICES; i++) {
        struct recorded_device *device = &process->devices[i];
        uint64_t kernels = device->kernels;
        if ((!queue || i == waited) && device->finished_kernels != kernels)
            atomic_store_explicit(&device->finished_kernels, kernels, memory_order_relaxed);
    }
}

static bool shows_completion(const struct call *call)
{
    const cl_int *answer = as_pointer(call->arguments[3]);
    return answer && (call->arguments[1] == CL_PROFILING_COMMAND_END ||
                      (call->arguments[1] == CL_EVENT_COMMAND_EXECUTION_STATUS && !*answer));
}

static void note_success(const struct call *call)
{
    unsigned blocking_at = functions[call->function].blocking_at;
    switch (call->function) {
    case F_clEnqueueNDRangeKernel:
    case F_clEnqueueTask:
        note_kernel(call);
        break;
    case F_clCreateCommandQueue:
    case F_clCreateCommandQueueWithProperties:
        layer.queues_made++;
        call->process->has_queue = true;
        break;
    case F_clWaitForEvents:
    case F_clGetEventInfo:
    case F_clGetEventProfilingInfo:
        if (call->function == F_clWaitForEvents || shows_completion(call))
            note_wait(call, NULL);
        break;
    default:
        if (call->function == F_clFinish || (blocking_at && call->arguments[blocking_at - 1]))
            note_wait(call, as_pointer(call->arguments[0]));
    }
    if (atomic_load_explicit(&layer.has_failed[call->function], memory_order_relaxed))
        note_recovery(call);
}

void note_result(const struct call *call, intptr_t result)
{
    enum result_kind kind = functions[call->function].result;
    bool is_status = kind == RESULT_STATUS || kind == RESULT_QUERY;
    /* Some drivers leave the code alone on success. A failed link may still give a program. */
    bool has_code = call->error && (!result || call->function == F_clLinkProgram);
    cl_int error = is_status ? (cl_int)result : has_code ? *call->error : CL_SUCCESS;
    bool failed = error || (kind == RESULT_OBJECT && !result);
    bool is_query = kind == RESULT_QUERY;
    if (call->process->vain_query.is_last)
        note_going_on(call);
    switch (call->function) {
    case F_clGetPlatformIDs:
        note_platforms(call, error);
        process_was_answered();
        break;
    case F_clGetDeviceIDs:
        note_listing(call, error);
        process_was_answered();
        break;
    case F_clGetPlatformInfo:
    case F_clGetDeviceInfo:
        note_query(call, error);
        break;
    case F_clCreateContext:
    case F_clCreateContextFromType:
        note_context(call, as_pointer((uintptr_t)result));
        process_was_answered();
        is_query = call->function == F_clCreateContextFromType &&
                   (error == CL_DEVICE_NOT_FOUND || error == CL_INVALID_PLATFORM);
        break;
    case F_clGetExtensionFunctionAddress:
    case F_clGetExtensionFunctionAddressForPlatform:
        failed = !result;
        is_query = true;
        break;
    default:
        break;
    }
    if (!failed)
        note_success(call);
    else if (is_query)
        note_vain_query(call, error);
    else
        note_failure(call, error, is_status ? NULL : as_pointer((uintptr_t)result));
}
