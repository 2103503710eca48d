/* --self-test. The data are small, so that a simulator finishes and any device has the room, and
 * mostly whole numbers, so that a right answer is exact. */
#include "clinfo/workloads.h"
#include "job.h"
#include "kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { COUNT = 4096, BYTES = COUNT * sizeof(float) };

static float *floats(struct job *job, size_t count, float (*value)(size_t))
{
    float *array = arena_array(job->arena, count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = value(i);
    return array;
}

static float unwritten(size_t index)
{
    (void)index;
    return NAN;
}

static float small_whole(size_t index)
{
    return (float)(index * 7 % 23) - 11;
}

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

static struct answer vector_add(struct caller *caller, const struct object *device)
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

static struct answer math_chain(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    const float *result =
        map_floats(&job, math_chain_cl, "math_chain", floats(&job, COUNT, chain_input), NULL);
    for (size_t i = 0; i < COUNT; i++)
        expect_chain(&job, i, result[i]);
    return job_end(&job);
}

/* Mapping a CL_MEM_USE_HOST_PTR buffer must give back the host's own memory. */
static bool map_in_place(struct job *job, cl_mem buffer, cl_map_flags flags, const void *host,
                         size_t size)
{
    if (!job_sound(job))
        return false;
    cl_int error = CL_SUCCESS;
    const void *mapped = CL(job->caller, clEnqueueMapBuffer, job->queue, buffer, CL_TRUE, flags, 0,
                            size, 0, NULL, NULL, &error);
    if (job_check(job, error) && mapped != host)
        job_fail(job, "clEnqueueMapBuffer did not return the host's own memory");
    return job_sound(job);
}

static struct answer host_structs(struct caller *caller, const struct object *device)
{
    enum { PAGE = 4096 };
    struct particle {
        cl_float position;
        cl_float velocity;
        cl_int steps;
    };
    struct job job = job_begin(caller, device, NULL);
    /* Drivers share the host's memory, and make no copy, only when it is aligned. */
    size_t size = COUNT * sizeof(struct particle);
    char *room = arena_array(job.arena, size + PAGE, 1);
    struct particle *particles = (struct particle *)(room + (-(uintptr_t)room % PAGE));
    job_build(&job, particles_cl, NULL);
    cl_kernel kernel = job_kernel(&job, "advance");
    if (!job_sound(&job))
        return job_end(&job);
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        CL(caller, clCreateBuffer, caller->context, CL_MEM_USE_HOST_PTR, size, particles, &error);
    job_bind(&job, kernel, job_keep(&job, buffer, error), NULL);
    if (map_in_place(&job, buffer, CL_MAP_WRITE, particles, size)) {
        for (int i = 0; i < COUNT; i++)
            particles[i] = (struct particle){(float)i, small_whole((size_t)i), i % 5};
        JOB_CALL(&job, clEnqueueUnmapMemObject, job.queue, buffer, particles, 0, NULL, NULL);
    }
    job_launch(&job, kernel, COUNT, NULL);
    if (!map_in_place(&job, buffer, CL_MAP_READ, particles, size))
        return job_end(&job);
    for (size_t i = 0; i < COUNT; i++) {
        job_expect(&job, i, particles[i].position, (double)i + 2 * small_whole(i), 0);
        job_expect(&job, i, particles[i].velocity, small_whole(i), 0);
        job_expect(&job, i, particles[i].steps, (double)(i % 5 + 1), 0);
    }
    job_check(&job,
              CL(caller, clEnqueueUnmapMemObject, job.queue, buffer, particles, 0, NULL, NULL));
    return job_end(&job);
}

enum {
    IMAGE_WIDTH = 48,
    IMAGE_HEIGHT = 32,
    CHANNELS = 4,
    SAMPLES = IMAGE_WIDTH * IMAGE_HEIGHT * CHANNELS
};
static const float weights[9] = {0.0625F,  0.125F,  0.03125F, 0.09375F, 0.25F,
                                 0.15625F, 0.0625F, 0.1875F,  0.03125F};

static int clamped(int value, int limit)
{
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

static double convolved(const cl_uchar *pixels, int sample)
{
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        int x = clamped(sample / CHANNELS % IMAGE_WIDTH + i % 3 - 1, IMAGE_WIDTH);
        int y = clamped(sample / CHANNELS / IMAGE_WIDTH + i / 3 - 1, IMAGE_HEIGHT);
        sum += weights[i] * (pixels[(y * IMAGE_WIDTH + x) * CHANNELS + sample % CHANNELS] / 255.0);
    }
    return sum;
}

/* Every device with images must have RGBA in both of the types used here. */
static cl_mem make_image(struct job *job, cl_mem_flags flags, cl_channel_type type, void *data)
{
    if (!job_sound(job))
        return NULL;
    cl_int error = CL_SUCCESS;
    const cl_image_format format = {CL_RGBA, type};
    cl_mem image =
        CL(job->caller, clCreateImage2D, job->caller->context, flags | CL_MEM_COPY_HOST_PTR,
           &format, IMAGE_WIDTH, IMAGE_HEIGHT, 0, data, &error);
    return job_keep(job, image, error);
}

static struct answer image_convolution(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    if (!number_of(device, P_CL_DEVICE_IMAGE_SUPPORT, false))
        job_skip(&job, "the device has no image support");
    cl_uchar *pixels = arena_array(job.arena, SAMPLES, 1);
    for (size_t i = 0; i < SAMPLES; i++)
        pixels[i] = (cl_uchar)(i * 37 + i / 199);
    float *result = floats(&job, SAMPLES, unwritten);
    job_build(&job, convolution_cl, NULL);
    cl_kernel kernel = job_kernel(&job, "convolve");
    cl_mem out = make_image(&job, CL_MEM_WRITE_ONLY, CL_FLOAT, result);
    cl_mem in = make_image(&job, CL_MEM_READ_ONLY, CL_UNORM_INT8, pixels);
    job_bind(&job, kernel, out, in, job_buffer(&job, sizeof weights, weights), NULL);
    const size_t origin[3] = {0};
    const size_t region[3] = {IMAGE_WIDTH, IMAGE_HEIGHT, 1};
    JOB_CALL(&job, clEnqueueNDRangeKernel, job.queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL);
    JOB_CALL(&job, clEnqueueReadImage, job.queue, out, CL_TRUE, origin, region, 0, 0, result, 0,
             NULL, NULL);
    /* Up to 2 ulp to convert a pixel, and then a product and nine sums, all of them within 1. */
    for (int i = 0; i < SAMPLES; i++)
        job_expect(&job, (size_t)i, result[i], convolved(pixels, i),
                   2 * FLT_EPSILON + 10 * rounding_error(device));
    return job_end(&job);
}

static void keep_event(struct job *job, cl_event event)
{
    if (event)
        LIST_ADD(job->arena, job->events, event);
}

static void check_profile(struct job *job, const cl_event events[2])
{
    cl_ulong start[2] = {0};
    cl_ulong end[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        JOB_CALL(job, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_START, sizeof *start,
                 &start[i], NULL);
        JOB_CALL(job, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_END, sizeof *end,
                 &end[i], NULL);
    }
    uint64_t tick = number_of(job->device, P_CL_DEVICE_PROFILING_TIMER_RESOLUTION, 0);
    if (!end[1] || end[0] < start[0] || end[1] < start[1] || start[1] + tick < end[0])
        job_fail(job,
                 "the results are right, but the profiling times are not in order: scale %llu to "
                 "%llu ns, blur %llu to %llu ns",
                 (unsigned long long)start[0], (unsigned long long)end[0],
                 (unsigned long long)start[1], (unsigned long long)end[1]);
    if (job_sound(job))
        job->remark =
            arena_printf(job->arena, "scale %.1f us, blur %.1f us",
                         (double)(end[0] - start[0]) / 1e3, (double)(end[1] - start[1]) / 1e3);
}

static struct answer event_chain(struct caller *caller, const struct object *device)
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

static struct answer sgemm(struct caller *caller, const struct object *device)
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

static struct answer atomics(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    if (object_version(device) < 0x11)
        job_skip(&job, "atomic functions came with OpenCL 1.1");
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

static struct answer fp64(struct caller *caller, const struct object *device)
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

static struct answer fp16(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, "cl_khr_fp16");
    const float *input = floats(&job, COUNT, small_whole);
    const float *result = map_floats(&job, fp16_cl, "square_plus", input, NULL);
    for (size_t i = 0; i < COUNT; i++)
        job_expect(&job, i, result[i], input[i] * input[i] + input[i], 0);
    return job_end(&job);
}

static const struct task tests[] = {
    {.id = "vector-add", .title = "vector addition", .run = vector_add},
    {.id = "math-chain", .title = "sin, cos and pow", .run = math_chain},
    {.id = "host-structs", .title = "structs in host memory", .run = host_structs},
    {.id = "image-convolution", .title = "image convolution", .run = image_convolution},
    {.id = "event-chain", .title = "kernels chained by events", .run = event_chain},
    {.id = "sgemm", .title = "SGEMM in local memory", .run = sgemm},
    {.id = "atomics", .title = "atomics", .run = atomics},
    {.id = "fp64", .title = "double precision", .run = fp64},
    {.id = "fp16", .title = "half precision", .run = fp16},
};

const struct tasks self_tests = {tests, COUNT_OF(tests)};
