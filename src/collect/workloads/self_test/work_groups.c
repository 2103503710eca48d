/* The tests in which work-items share local memory. */
#include "data.h"

#include <string.h>

static size_t tile_for(struct job *job, cl_kernel kernel)
{
    const struct answer *sizes = value_of(job->device, P_CL_DEVICE_MAX_WORK_ITEM_SIZES);
    size_t group = job_group_size(job, kernel, 256);
    size_t tile = 16;
    while (
        tile > 1 &&
        (tile * tile > group || !sizes || sizes->count < 2 || tile > sizes->numbers[1] ||
         2 * tile * tile * sizeof(float) > number_of(job->device, P_CL_DEVICE_LOCAL_MEM_SIZE, 0)))
        tile /= 2;
    return tile;
}

struct answer test_sgemm(struct caller *caller, const struct object *device)
{
    static const size_t rows = 32;
    static const size_t columns = 48;
    static const cl_uint depth = 64;
    struct job job = job_begin(caller, device, NULL);
    if (!number_of(device, P_CL_DEVICE_LOCAL_MEM_SIZE, 0))
        job_skip(&job, "the device has no local memory");
    const float *a = floats(&job, rows * depth, small_whole);
    const float *b = floats(&job, depth * columns, small_whole);
    float *c = floats(&job, rows * columns, unwritten);
    job_build(&job, sgemm_cl, NULL);
    cl_kernel kernel = job_kernel(&job, "sgemm");
    size_t tile = tile_for(&job, kernel);
    cl_mem out = job_buffer(&job, rows * columns * sizeof *c, c);
    cl_mem left = job_buffer(&job, rows * depth * sizeof *a, a);
    job_bind(&job, kernel, out, left, job_buffer(&job, depth * columns * sizeof *b, b), NULL);
    JOB_CALL(&job, clSetKernelArg, kernel, 3, sizeof depth, &depth);
    for (cl_uint argument = 4; argument < 6; argument++)
        JOB_CALL(&job, clSetKernelArg, kernel, argument, tile * tile * sizeof *a, NULL);
    const size_t items[] = {columns, rows};
    const size_t group[] = {tile, tile};
    JOB_CALL(&job, clEnqueueNDRangeKernel, job.queue, kernel, 2, NULL, items, group, 0, NULL, NULL);
    job_read(&job, out, rows * columns * sizeof *c, c);
    for (size_t i = 0; i < rows * columns; i++) {
        double expected = 0;
        for (size_t k = 0; k < depth; k++)
            expected += (double)a[i / columns * depth + k] * b[k * columns + i % columns];
        job_expect(&job, i, c[i], expected, 0);
    }
    if (job_sound(&job))
        job.remark = arena_printf(job.arena, "%zux%zu tiles", tile, tile);
    return job_end(&job);
}

/* A device that has the atomics of OpenCL 1.1 also names the extensions that they came from. */
static bool is_embedded_without_atomics(const struct object *device)
{
    return object_version(device) < 0x20 &&
           strcmp(text_of(device, P_CL_DEVICE_PROFILE, ""), "EMBEDDED_PROFILE") == 0 &&
           !(has_extension(device, "cl_khr_global_int32_extended_atomics") &&
             has_extension(device, "cl_khr_local_int32_base_atomics"));
}

struct answer test_atomics(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    if (object_version(device) < 0x11)
        job_skip(&job, "atomic functions came with OpenCL 1.1");
    if (is_embedded_without_atomics(device))
        job_skip(&job, "this embedded device does not advertise atomic functions");
    const double expected[] = {COUNT, COUNT * (COUNT - 1) / 2.0, COUNT - 1};
    cl_int totals[COUNT_OF(expected)] = {0};
    job_build(&job, atomics_cl, NULL);
    cl_kernel kernel = job_kernel(&job, "tally");
    cl_mem buffer = job_buffer(&job, sizeof totals, totals);
    size_t group = job_group_size(&job, kernel, 64);
    job_bind(&job, kernel, buffer, NULL);
    job_launch(&job, kernel, COUNT, &group);
    job_read(&job, buffer, sizeof totals, totals);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        job_expect(&job, i, totals[i], expected[i], 0);
    return job_end(&job);
}
