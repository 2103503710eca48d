/* The tests of the host's memory and of images. */
#include "data.h"

#include <float.h>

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

struct answer test_host_structs(struct caller *caller, const struct object *device)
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

struct answer test_image_convolution(struct caller *caller, const struct object *device)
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
