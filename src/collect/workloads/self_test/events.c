/* The test of events, and of their profiling timestamps. */
#include "data.h"

#include <inttypes.h>

static void keep_event(struct job *job, cl_event event)
{
    if (event)
        LIST_ADD(job->arena, job->events, event);
}

/* Timestamps are for profilers, and the specification does not promise that those of two commands
 * are in order. rusticl 22.3 gives every command the same two, and computes correctly. */
static void check_profile(struct job *job, const cl_event events[2])
{
    cl_ulong times[4] = {0};
    for (size_t i = 0; i < COUNT_OF(times) && job_sound(job); i++) {
        cl_int error = CL(job->caller, clGetEventProfilingInfo, events[i / 2],
                          i % 2 ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START,
                          sizeof *times, &times[i], NULL);
        if (error) {
            job_warn(job, arena_printf(job->arena,
                                       "there are no profiling timestamps: clGetEventProfilingInfo "
                                       "gives %s (%d)",
                                       opencl_error_name(error), (int)error));
            return;
        }
    }
    uint64_t tick = number_of(job->device, P_CL_DEVICE_PROFILING_TIMER_RESOLUTION, 0);
    if (!times[3] || times[1] < times[0] || times[3] < times[2] || times[2] + tick < times[1])
        job_warn(job, arena_printf(job->arena,
                                   "the profiling timestamps are not in order: scale %" PRIu64
                                   " to %" PRIu64 " ns, blur %" PRIu64 " to %" PRIu64 " ns",
                                   (uint64_t)times[0], (uint64_t)times[1], (uint64_t)times[2],
                                   (uint64_t)times[3]));
    else if (job_sound(job))
        job->remark =
            arena_printf(job->arena, "scale %.1f us, blur %.1f us",
                         (double)(times[1] - times[0]) / 1e3, (double)(times[3] - times[2]) / 1e3);
}

struct answer test_event_chain(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    const float *input = floats(&job, COUNT, small_whole);
    float *result = floats(&job, COUNT, unwritten);
    /* In an out-of-order queue, only the events keep the order. */
    uint64_t offered = number_of(device, row_in_force(device, P_CL_DEVICE_QUEUE_PROPERTIES), 0);
    job_queue(&job, CL_QUEUE_PROFILING_ENABLE | (offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    job_build(&job, event_chain_cl, NULL);
    cl_mem buffers[3];
    for (size_t i = 0; i < 3; i++)
        buffers[i] = job_buffer(&job, BYTES, result);
    cl_event events[3] = {0};
    JOB_CALL(&job, clEnqueueWriteBuffer, job.queue, buffers[0], CL_FALSE, 0, BYTES, input, 0, NULL,
             &events[0]);
    keep_event(&job, events[0]);
    for (size_t i = 0; i < 2; i++) {
        const size_t items = COUNT;
        cl_kernel kernel = job_kernel(&job, i ? "blur" : "scale");
        job_bind(&job, kernel, buffers[i + 1], buffers[i], NULL);
        JOB_CALL(&job, clEnqueueNDRangeKernel, job.queue, kernel, 1, NULL, &items, NULL, 1,
                 &events[i], &events[i + 1]);
        keep_event(&job, events[i + 1]);
    }
    JOB_CALL(&job, clEnqueueReadBuffer, job.queue, buffers[2], CL_TRUE, 0, BYTES, result, 1,
             &events[2], NULL);
    JOB_CALL(&job, clWaitForEvents, 3, events);
    for (int i = 0; i < COUNT; i++)
        job_expect(&job, (size_t)i, result[i],
                   input[clamped(i - 1, COUNT)] + 2 * input[i] + input[clamped(i + 1, COUNT)], 0);
    check_profile(&job, &events[1]);
    return job_end(&job);
}
