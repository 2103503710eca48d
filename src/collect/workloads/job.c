#include "job.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool job_sound(const struct job *job)
{
    return job->status == TASK_PASSED;
}

void job_fail(struct job *job, const char *format, ...)
{
    if (!job_sound(job))
        return;
    va_list arguments;
    va_start(arguments, format);
    job->status = TASK_FAILED;
    job->remark = arena_vprintf(job->arena, format, arguments);
    va_end(arguments);
}

void job_skip(struct job *job, const char *reason)
{
    if (job_sound(job)) {
        job->status = TASK_SKIPPED;
        job->remark = reason;
    }
}

void job_warn(struct job *job, const char *remark)
{
    if (job_sound(job)) {
        job->warns = true;
        job->remark = remark;
    }
}

bool job_check(struct job *job, cl_int error)
{
    const char *detail = job->caller->detail;
    if (error)
        job_fail(job, "%s failed with %s (%d)%s%s", job->caller->slot->call,
                 opencl_error_name(error), (int)error, detail ? "\n" : "", detail ? detail : "");
    return job_sound(job);
}

static bool check_created(struct job *job, const void *object, cl_int error)
{
    if (job_check(job, error) && !object)
        job_fail(job, "%s returned success and no object", job->caller->slot->call);
    return object;
}

struct job job_begin(struct caller *caller, const struct object *device, const char *needs)
{
    struct job job = {.caller = caller, .device = device, .arena = &caller->scratch, .remark = ""};
    if (!number_of(device, P_CL_DEVICE_AVAILABLE, true))
        job_skip(&job, "the device is not available");
    if (needs && !has_extension(device, needs))
        job_skip(&job, arena_printf(job.arena, "the device does not have %s", needs));
    return job;
}

struct answer job_end(struct job *job)
{
    struct caller *caller = job->caller;
    /* Commands that are still queued use the host's memory, which is about to go. */
    if (job->queue)
        job_check(job, CL(caller, clFinish, job->queue));
    EACH(event, job->events)
        CL(caller, clReleaseEvent, *event);
    EACH(kernel, job->kernels)
        CL(caller, clReleaseKernel, *kernel);
    EACH(memory, job->memories)
        CL(caller, clReleaseMemObject, *memory);
    if (job->program)
        CL(caller, clReleaseProgram, job->program);
    if (job->queue)
        CL(caller, clReleaseCommandQueue, job->queue);

    uint64_t *numbers = arena_array(job->arena, TASK_FIELD_COUNT, sizeof *numbers);
    const char **remark = arena_array(job->arena, 1, sizeof *remark);
    numbers[TASK_STATUS] = job->status;
    numbers[TASK_VALUE] = (uint64_t)llround(job->value * 1e6);
    numbers[TASK_HOST_VALUE] = (uint64_t)llround(job->host_value * 1e6);
    numbers[TASK_ELEMENTS] = job->elements;
    numbers[TASK_WARNS] = job->warns && job_sound(job);
    *remark = job->remark;
    return (struct answer){.state = ANSWER_VALUE,
                           .numbers = numbers,
                           .count = TASK_FIELD_COUNT,
                           .texts = remark,
                           .text_count = 1};
}

void job_queue(struct job *job, cl_command_queue_properties properties)
{
    struct caller *caller = job->caller;
    cl_int error = CL_SUCCESS;
    if (job_sound(job) && !caller->context) {
        caller->context_made = monotonic_seconds();
        caller->context = CL(caller, clCreateContext, NULL, 1, &caller->device, NULL, NULL, &error);
        check_created(job, caller->context, error);
    }
    if (job_sound(job) && !job->queue) {
        job->queue =
            CL(caller, clCreateCommandQueue, caller->context, caller->device, properties, &error);
        check_created(job, job->queue, error);
    }
}

void job_build(struct job *job, const char *source, const char *options)
{
    if (!number_of(job->device, P_CL_DEVICE_COMPILER_AVAILABLE, true))
        job_skip(job, "the device has no compiler");
    job_queue(job, 0);
    if (job_sound(job)) {
        cl_int error = CL_SUCCESS;
        job->program = build_program(job->caller, job->caller->context, source, options, &error);
        check_created(job, job->program, error);
    }
}

cl_kernel job_kernel(struct job *job, const char *name)
{
    if (!job_sound(job))
        return NULL;
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = CL(job->caller, clCreateKernel, job->program, name, &error);
    if (check_created(job, kernel, error))
        LIST_ADD(job->arena, job->kernels, kernel);
    return kernel;
}

size_t job_group_size(struct job *job, cl_kernel kernel, size_t wanted)
{
    /* A Mali lowers its limit for a kernel that needs many registers. */
    size_t limit = 1;
    JOB_CALL(job, clGetKernelWorkGroupInfo, kernel, job->caller->device, CL_KERNEL_WORK_GROUP_SIZE,
             sizeof limit, &limit, NULL);
    while (wanted > 1 &&
           (wanted > limit || wanted > number_of(job->device, P_CL_DEVICE_MAX_WORK_ITEM_SIZES, 1)))
        wanted /= 2;
    return wanted;
}

cl_mem job_keep(struct job *job, cl_mem memory, cl_int error)
{
    if (check_created(job, memory, error))
        LIST_ADD(job->arena, job->memories, memory);
    return memory;
}

cl_mem job_buffer(struct job *job, size_t size, const void *data)
{
    if (!job_sound(job))
        return NULL;
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        CL(job->caller, clCreateBuffer, job->caller->context,
           CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0), size, (void *)data, &error);
    return job_keep(job, buffer, error);
}

void job_bind(struct job *job, cl_kernel kernel, ...)
{
    va_list arguments;
    va_start(arguments, kernel);
    cl_mem memory;
    for (cl_uint index = 0; (memory = va_arg(arguments, cl_mem)); index++)
        JOB_CALL(job, clSetKernelArg, kernel, index, sizeof(cl_mem), &memory);
    va_end(arguments);
}

void job_launch(struct job *job, cl_kernel kernel, size_t items, const size_t *group)
{
    JOB_CALL(job, clEnqueueNDRangeKernel, job->queue, kernel, 1, NULL, &items, group, 0, NULL,
             NULL);
}

void job_read(struct job *job, cl_mem buffer, size_t size, void *into)
{
    JOB_CALL(job, clEnqueueReadBuffer, job->queue, buffer, CL_TRUE, 0, size, into, 0, NULL, NULL);
}

void job_expect(struct job *job, size_t index, double actual, double expected, double tolerance)
{
    /* Written so that a NaN fails. */
    if (job_sound(job) && !(fabs(actual - expected) <= tolerance))
        job_fail(job, "element %zu is %.*g, and should be %.*g", index, tolerance > 0 ? 9 : 17,
                 actual, tolerance > 0 ? 9 : 17, expected);
}

double rounding_error(const struct object *device)
{
    /* An embedded device may round toward zero. */
    return strcmp(text_of(device, P_CL_DEVICE_PROFILE, ""), "FULL_PROFILE") == 0 ? FLT_EPSILON / 2
                                                                                 : FLT_EPSILON;
}

float chain_input(size_t index)
{
    return (float)(index % 6007) / 1024;
}

void expect_chain(struct job *job, size_t index, float actual)
{
    /* Both profiles allow sin and cos 4 ulp, and pow 16. An error in the base counts at most once,
     * as the exponent is within 1, and one in the exponent at most ln 3 times. */
    double tolerance = (4 + 4 * 1.1 + 16) * FLT_EPSILON + rounding_error(job->device);
    double x = chain_input(index);
    double expected = pow(sin(x) + 2, cos(x));
    job_expect(job, index, actual, expected, tolerance * expected);
}
