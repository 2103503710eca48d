/* Jobs for overhead.py. Each prints one figure.
 *
 *   call                      nanoseconds for a cheap OpenCL call
 *   launch                    microseconds to launch an empty kernel and wait for it
 *   busy THREADS CALLS WHEN   makes system calls; it asks for OpenCL "first", "last" or "never" */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { CALLS = 20000000, LAUNCHES = 20000, MOST_THREADS = 64 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static cl_device_id first_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        exit(1);
    return device;
}

static double time_opencl(int launches)
{
    const char *source = "kernel void nothing(int unused) {}";
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int error = clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
    size_t one = 1;
    double start = 0;
    for (int i = -1; !error && i < (launches ? LAUNCHES : CALLS); i++) {
        error = clSetKernelArg(kernel, 0, sizeof i, &i);
        if (launches)
            error |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) |
                     clFinish(queue);
        start = i < 0 ? now() : start; /* the first launch compiles */
    }
    if (error)
        exit(1);
    return (now() - start) * (launches ? 1e6 / LAUNCHES : 1e9 / CALLS);
}

static void *make_system_calls(void *count)
{
    struct stat status;
    for (long i = 0; i < *(long *)count; i++)
        stat("/", &status);
    return NULL;
}

static double time_busy(long thread_count, long calls, const char *when)
{
    pthread_t threads[MOST_THREADS];
    double start = now();
    if (strcmp(when, "first") == 0)
        first_device();
    for (long i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, make_system_calls, &calls);
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    if (strcmp(when, "last") == 0)
        first_device();
    return now() - start;
}

int main(int argc, char **argv)
{
    if (argc == 5 && atol(argv[2]) <= MOST_THREADS)
        printf("%f\n", time_busy(atol(argv[2]), atol(argv[3]), argv[4]));
    else if (argc == 2)
        printf("%f\n", time_opencl(strcmp(argv[1], "launch") == 0));
    else
        return 2;
    return 0;
}
