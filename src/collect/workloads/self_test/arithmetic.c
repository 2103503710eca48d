/* The tests of arithmetic, one element at a time. */
#include "data.h"

static float thirds(size_t index)
{
    return (float)index / 3;
}

/* Runs kernel(out, inputs...) over COUNT floats, and returns what it wrote. */
static float *map_floats(struct job *job, const char *source, const char *name, const float *first,
                         const float *second)
{
    float *result = floats(job, COUNT, unwritten);
    job_build(job, source, NULL);
    cl_kernel kernel = job_kernel(job, name);
    cl_mem out = job_buffer(job, BYTES, result);
    cl_mem a = job_buffer(job, BYTES, first);
    job_bind(job, kernel, out, a, second ? job_buffer(job, BYTES, second) : NULL, NULL);
    job_launch(job, kernel, COUNT, NULL);
    job_read(job, out, BYTES, result);
    return result;
}

struct answer test_vector_add(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    const float *a = floats(&job, COUNT, thirds);
    const float *b = floats(&job, COUNT, chain_input);
    const float *sum = map_floats(&job, vector_add_cl, "vector_add", a, b);
    for (size_t i = 0; i < COUNT; i++)
        job_expect(&job, i, sum[i], (double)a[i] + b[i],
                   rounding_error(device) * ((double)a[i] + b[i]));
    return job_end(&job);
}

struct answer test_math_chain(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    const float *result =
        map_floats(&job, math_chain_cl, "math_chain", floats(&job, COUNT, chain_input), NULL);
    for (size_t i = 0; i < COUNT; i++)
        expect_chain(&job, i, result[i]);
    return job_end(&job);
}

struct answer test_fp64(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, "cl_khr_fp64");
    double *input = arena_array(job.arena, COUNT, sizeof *input);
    double *result = arena_array(job.arena, COUNT, sizeof *result);
    /* The results need 51 bits, so single precision in disguise gets them wrong. */
    for (size_t i = 0; i < COUNT; i++)
        input[i] = 0x1p25 + 1 + (double)i;
    job_build(&job, fp64_cl, NULL);
    cl_kernel kernel = job_kernel(&job, "square_plus");
    cl_mem out = job_buffer(&job, COUNT * sizeof *result, result);
    job_bind(&job, kernel, out, job_buffer(&job, COUNT * sizeof *input, input), NULL);
    job_launch(&job, kernel, COUNT, NULL);
    job_read(&job, out, COUNT * sizeof *result, result);
    for (size_t i = 0; i < COUNT; i++)
        job_expect(&job, i, result[i], input[i] * input[i] + input[i], 0);
    return job_end(&job);
}

struct answer test_fp16(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, "cl_khr_fp16");
    const float *input = floats(&job, COUNT, small_whole);
    const float *result = map_floats(&job, fp16_cl, "square_plus", input, NULL);
    for (size_t i = 0; i < COUNT; i++)
        job_expect(&job, i, result[i], input[i] * input[i] + input[i], 0);
    return job_end(&job);
}
