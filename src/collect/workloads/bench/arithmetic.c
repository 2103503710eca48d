/* Peak arithmetic. The knobs are work-groups and rounds. */
#include "kernels.h"
#include "measure.h"

#include <string.h>

enum { CHAINS = 8, STEPS_IN_A_ROUND = 16, MOST_ROUNDS = 1 << 16 /* sums stay below 2^24 */ };

static void run_flops(struct job *job, const struct load *load)
{
    cl_uint rounds = (cl_uint)load->knobs[1];
    JOB_CALL(job, clSetKernelArg, load->kernel, 2, sizeof rounds, &rounds);
    job_launch(job, load->kernel, load->knobs[0] * load->group, &load->group);
}

static struct answer flops(struct job job, bool doubles)
{
    size_t real_size = doubles ? sizeof(double) : sizeof(float);
    uint64_t native = number_of(job.device,
                                doubles ? P_CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
                                        : P_CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                                1);
    size_t lanes = 16;
    while (lanes > 1 && lanes > native)
        lanes /= 2;
    /* A precision of 0 prints no digits for a scalar type. */
    job_build(&job, flops_cl,
              arena_printf(job.arena, "-DREAL=%s%.0zu", doubles ? "double" : "float",
                           lanes == 1 ? 0 : lanes));
    struct load load = {
        .kernel = job_kernel(&job, "flops"), .run = run_flops, .aim = USUAL_AIM, .knobs = {1, 1}};
    load.group = job_group_size(&job, load.kernel, is_cpu(job.device) ? 16 : 256);
    uint64_t units = number_of(job.device, P_CL_DEVICE_MAX_COMPUTE_UNITS, 1);
    load.limits[0] = 32 * (size_t)(units < 1 ? 1 : units > 1024 ? 1024 : units);
    load.limits[1] = MOST_ROUNDS;

    size_t size = load.limits[0] * load.group * lanes * real_size;
    void *values = arena_array(job.arena, size / real_size, real_size);
    cl_mem out = job_buffer(&job, size, values);
    for (size_t i = 0; i < 2 * lanes; i++)
        memcpy((char *)values + i * real_size, doubles ? (const void *)&(double){1} : &(float){1},
               real_size);
    job_bind(&job, load.kernel, out, job_buffer(&job, 2 * lanes * real_size, values), NULL);
    double seconds = measure(&job, &load);

    size_t results = load.knobs[0] * load.group * lanes;
    double steps = (double)load.knobs[1] * STEPS_IN_A_ROUND * CHAINS;
    job_read(&job, out, results * real_size, values);
    for (size_t i = 0; i < results; i++)
        job_expect(&job, i, doubles ? ((double *)values)[i] : ((float *)values)[i],
                   (double)(i / lanes % 64 * CHAINS) + CHAINS * (CHAINS - 1) / 2.0 + steps, 0);
    job.value = 2 * steps * (double)results / seconds / 1e9;
    return job_end(&job);
}

struct answer bench_fp32(struct caller *caller, const struct object *device)
{
    return flops(job_begin(caller, device, NULL), false);
}

struct answer bench_fp64(struct caller *caller, const struct object *device)
{
    return flops(job_begin(caller, device, "cl_khr_fp64"), true);
}
