/* Keeps the first calls that fail, and notes which of them later succeed. */
#include "layer.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* A driver may crash when it is asked about a handle that it has refused. */
static bool blames_a_handle(cl_int error)
{
    return error == CL_INVALID_PLATFORM || error == CL_INVALID_DEVICE ||
           error == CL_INVALID_CONTEXT || error == CL_INVALID_COMMAND_QUEUE ||
           error == CL_INVALID_MEM_OBJECT || error == CL_INVALID_PROGRAM ||
           error == CL_INVALID_KERNEL;
}

static void name_kernel(const struct call *call, bool may_ask, char name[RECORDED_NAME_SIZE])
{
    char whole[1024] = "";
    const char *given = argument_of_kind(call, KIND_KERNEL_NAME);
    cl_kernel kernel = may_ask ? argument_of_kind(call, KIND_KERNEL) : NULL;
    if (kernel)
        ASK_OBJECT(call->library, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof whole,
                   whole, NULL);
    snprintf(name, RECORDED_NAME_SIZE, "%.*s", RECORDED_NAME_SIZE - 1, given ? given : whole);
}

static cl_device_id device_that_did_not_build(const struct library *library, cl_program program)
{
    cl_device_id devices[MOST_SEEN_DEVICES];
    size_t size = 0;
    if (ASK_OBJECT(library, clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof devices, devices,
                   &size))
        return NULL;
    for (size_t i = 0; i < size / sizeof *devices && i < MOST_SEEN_DEVICES; i++) {
        cl_build_status status = CL_BUILD_NONE;
        ASK_OBJECT(library, clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_STATUS,
                   sizeof status, &status, NULL);
        if (status == CL_BUILD_ERROR)
            return devices[i];
    }
    return NULL;
}

static int device_of_call(const struct call *call, cl_program program)
{
    cl_device_id handle = program ? device_that_did_not_build(call->library, program) : NULL;
    cl_device_id *listed = argument_of_kind(call, KIND_DEVICES);
    cl_context context = argument_of_kind(call, KIND_CONTEXT);
    cl_command_queue queue = argument_of_kind(call, KIND_QUEUE);
    cl_device_id devices[MOST_SEEN_DEVICES];
    if (queue)
        return device_of_queue(call, queue);
    handle = handle ? handle : argument_of_kind(call, KIND_DEVICE);
    /* Every list of devices follows its length, which is the second argument. */
    if (!handle && listed && call->arguments[1])
        handle = listed[0];
    if (!handle && context && devices_of_context(call->library, context, devices))
        handle = devices[0];
    return handle ? note_device(call, handle) : NO_DEVICE;
}

/* Warnings can fill the room, so a long log is kept from the line of its first error on. */
static void keep_log(const struct call *call, cl_program program, struct recorded_failure *failure)
{
    cl_device_id device = as_pointer(call->process->devices[failure->device].handle);
    size_t size = 0;
    ASK_OBJECT(call->library, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, 0, NULL,
               &size);
    char *log = size ? take_memory(size + 1) : NULL;
    if (!log)
        return;
    ASK_OBJECT(call->library, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, size,
               log, NULL);
    const char *start = size > sizeof failure->build_log ? strcasestr(log, "error:") : NULL;
    while (start && start > log && start[-1] != '\n')
        start--;
    snprintf(failure->build_log, sizeof failure->build_log, "%s", start ? start : log);
    munmap(log, size + 1);
}

/* NULL if there is none, as of a binary or before OpenCL 1.2. The caller unmaps it. */
static char *text_of_program(const struct call *call, cl_program_info query, size_t *size)
{
    cl_program program = argument_of_kind(call, KIND_PROGRAM);
    *size = 0;
    if (program)
        ASK_OBJECT(call->library, clGetProgramInfo, program, query, 0, NULL, size);
    char *text = *size > 1 ? take_memory(++*size) : NULL;
    if (text)
        ASK_OBJECT(call->library, clGetProgramInfo, program, query, *size - 1, text, NULL);
    return text;
}

static void keep_failed_source(const struct call *call)
{
    size_t size;
    char *source = text_of_program(call, CL_PROGRAM_SOURCE, &size);
    lock_process();
    if (layer.failed_source)
        munmap(layer.failed_source, layer.failed_source_size);
    layer.failed_source = source;
    layer.failed_source_size = size;
    unlock_process();
}

static bool declares(const char *source, const char *name)
{
    for (const char *at = source; *name && (at = strstr(at, name)); at++) {
        const char *end = at + strlen(name);
        if (at > source && at[-1] <= ' ' && end[strspn(end, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

/* A second try has a kernel of the first. A library such as OpenCV goes on to build others. */
static bool builds_other_kernels(const struct call *call)
{
    size_t size;
    char *names =
        layer.failed_source ? text_of_program(call, CL_PROGRAM_KERNEL_NAMES, &size) : NULL;
    if (!names)
        return false;
    lock_process();
    bool are_others = layer.failed_source;
    for (char *rest = names; rest && are_others;)
        are_others = !declares(layer.failed_source, strsep(&rest, ";"));
    unlock_process();
    munmap(names, size);
    return are_others;
}

static uint64_t kernels_of(const struct recorded_process *process)
{
    uint64_t kernels = 0;
    for (size_t i = 0; i < MOST_SEEN_DEVICES && i < process->device_count; i++)
        kernels += process->devices[i].kernels;
    return kernels;
}

static size_t failure_count(const struct recorded_process *process)
{
    return process->failure_count < MOST_FAILURES ? process->failure_count : MOST_FAILURES;
}

static void forget(struct recorded_process *process, size_t place)
{
    size_t count = failure_count(process) - 1;
    memmove(&process->failures[place], &process->failures[place + 1],
            (count - place) * sizeof *process->failures);
    process->failure_count = (uint32_t)count;
}

/* One that has recovered gives way to this one, whose arguments may be others. */
static bool count_repeat(const struct call *call, cl_int error, const char *kernel)
{
    struct recorded_process *process = call->process;
    for (size_t i = 0; i < failure_count(process); i++) {
        struct recorded_failure *failure = &process->failures[i];
        if (failure->function != call->function || failure->error != error ||
            strncmp(failure->kernel, kernel, RECORDED_NAME_SIZE) != 0)
            continue;
        if (failure->recovered) {
            forget(process, i);
            return false;
        }
        failure->repeats++;
        failure->kernels_before = kernels_of(process);
        return true;
    }
    return false;
}

/* When the list is full, a failure that the program got past makes room. */
static void add_failure(struct recorded_process *process, const struct recorded_failure *failure)
{
    for (size_t i = 0; failure_count(process) == MOST_FAILURES && i < MOST_FAILURES; i++)
        if (process->failures[i].recovered ||
            process->failures[i].kernels_before < failure->kernels_before)
            forget(process, i);
    size_t place = failure_count(process);
    if (place == MOST_FAILURES) {
        process->is_cut = true;
        return;
    }
    process->failures[place] = *failure;
    process->failure_count = (uint32_t)place + 1;
}

void note_failure(const struct call *call, cl_int error, void *result)
{
    bool may_ask = !blames_a_handle(error);
    char kernel[RECORDED_NAME_SIZE];
    name_kernel(call, may_ask, kernel);
    if (may_ask && call->function == F_clBuildProgram)
        keep_failed_source(call);
    layer.has_failed[call->function] = true;
    lock_process();
    bool is_repeat = count_repeat(call, error, kernel);
    unlock_process();
    /* Not on the stack, which in a program's thread may be small. */
    struct recorded_failure *failure = is_repeat ? NULL : take_memory(sizeof *failure);
    if (!failure)
        return;
    failure->function = call->function;
    failure->error = error;
    failure->kernels_before = kernels_of(call->process);
    memcpy(failure->kernel, kernel, sizeof kernel);
    cl_program program = !may_ask ? NULL : result ? result : argument_of_kind(call, KIND_PROGRAM);
    int device = may_ask ? device_of_call(call, program) : NO_DEVICE;
    device = device == NO_DEVICE ? call->process->last_device : device;
    failure->device = (unsigned)device < MOST_SEEN_DEVICES ? device : NO_DEVICE;
    describe_arguments(call, failure, may_ask);
    if (failure->device != NO_DEVICE && may_ask)
        note_limits(call, failure->device);
    if (failure->device != NO_DEVICE && program)
        keep_log(call, program, failure);
    lock_process();
    add_failure(call->process, failure);
    unlock_process();
    munmap(failure, sizeof *failure);
}

void note_recovery(const struct call *call)
{
    char kernel[RECORDED_NAME_SIZE];
    bool some_remain = false;
    if (call->function == F_clBuildProgram && builds_other_kernels(call))
        return;
    name_kernel(call, true, kernel);
    lock_process();
    for (size_t i = 0; i < failure_count(call->process); i++) {
        struct recorded_failure *failure = &call->process->failures[i];
        if (failure->function != call->function)
            continue;
        if (!failure->kernel[0] || strncmp(failure->kernel, kernel, sizeof kernel) == 0)
            failure->recovered = true;
        some_remain |= !failure->recovered;
    }
    layer.has_failed[call->function] = some_remain;
    unlock_process();
}
