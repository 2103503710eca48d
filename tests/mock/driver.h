/* What the two halves of the mock's OpenCL interface share. */
#ifndef MOCK_DRIVER_H
#define MOCK_DRIVER_H

#include "machine.h"

#include <CL/cl_icd.h>

/* Each OpenCL function, and what stands for it in driver.c or in runtime.c. */
/* clang-format off */
#define DRIVER_FUNCTIONS(X) \
    X(clGetPlatformIDs, get_platforms) X(clGetPlatformInfo, get_platform_info) \
    X(clGetDeviceIDs, get_devices) X(clGetDeviceInfo, get_device_info) \
    X(clCreateContext, create_context) X(clCreateContextFromType, create_context_from_type) \
    X(clGetContextInfo, get_context_info)
#define RUNTIME_FUNCTIONS(X) \
    X(clReleaseContext, release_context) X(clCreateProgramWithSource, create_program) \
    X(clBuildProgram, build_program) X(clGetProgramBuildInfo, get_build_info) \
    X(clReleaseProgram, release) X(clCreateKernel, create_kernel) \
    X(clGetKernelWorkGroupInfo, get_work_group_info) X(clSetKernelArg, set_argument) \
    X(clReleaseKernel, release) X(clCreateCommandQueue, create_queue) \
    X(clReleaseCommandQueue, release) X(clCreateBuffer, create_buffer) \
    X(clCreateImage2D, create_image) X(clGetSupportedImageFormats, get_image_formats) \
    X(clReleaseMemObject, release) X(clEnqueueNDRangeKernel, run_kernel) \
    X(clEnqueueReadBuffer, read_buffer) X(clEnqueueWriteBuffer, write_buffer) \
    X(clEnqueueReadImage, read_image) X(clEnqueueMapBuffer, map_buffer) \
    X(clEnqueueUnmapMemObject, unmap) X(clFinish, finish) X(clWaitForEvents, wait_for_events) \
    X(clGetEventProfilingInfo, get_profiling_info) X(clReleaseEvent, release)
/* clang-format on */

/* Like a Mali blob, this build can stand in for libOpenCL itself. */
#ifdef MOCK_EXPORTS_THE_API
#define EXPORT(name, function)                                                                     \
    MOCK_EXPORT                                                                                    \
    __attribute__((alias(#function))) __typeof__(function) exported_##name __asm__(#name);
#else
#define EXPORT(name, function)
#endif

/* A context, program, kernel, queue, buffer or event. */
struct mock_resource {
    const void *dispatch;
    struct mock_object *device; /* the first device, whose faults apply */
    unsigned char *host;        /* of a CL_MEM_USE_HOST_PTR buffer */
    size_t size;
    unsigned char data[]; /* a context's device handles, or a buffer's bytes */
};

/* Sets *error to the outcome of the call named `place`; NULL when that is a failure. */
void *mock_create(struct mock_object *device, const char *place, const void *data, size_t size,
                  cl_int *error);

/* Hands over an answer in the way of the clGet*Info functions. */
cl_int mock_reply(const void *answer, size_t answer_size, size_t size, void *value,
                  size_t *size_out);

/* Answers a query from the machine file. */
cl_int mock_query(struct mock_object *object, const char *function, unsigned id, size_t size,
                  void *value, size_t *size_out);

/* Adds the functions that build and run kernels. */
void mock_add_runtime(cl_icd_dispatch *dispatch);

#endif
