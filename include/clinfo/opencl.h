/* The only code that calls OpenCL. It runs in a worker, or in the main process with --no-isolate.
 */
#ifndef CLINFO_OPENCL_H
#define CLINFO_OPENCL_H

#include "clinfo/request.h"

#include <CL/cl.h>
#include <stdatomic.h>

#define OPENCL_LISTING_FUNCTIONS(X)                                                                \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)
/* clang-format off */
#define OPENCL_RUNTIME_FUNCTIONS(X) \
    X(clCreateContext) X(clCreateContextFromType) X(clGetContextInfo) X(clReleaseContext) \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) \
    X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clReleaseKernel) \
    X(clCreateCommandQueue) X(clFinish) X(clReleaseCommandQueue) X(clCreateBuffer) \
    X(clCreateImage2D) X(clGetSupportedImageFormats) X(clReleaseMemObject) \
    X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
    X(clEnqueueReadImage) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clWaitForEvents) \
    X(clGetEventProfilingInfo) X(clReleaseEvent)
/* clang-format on */

struct opencl {
    void *library;
    bool has_runtime; /* a vendor's libOpenCL may lack some of the runtime functions */
#define OPENCL_POINTER(function) __typeof__(function) *(function);
    OPENCL_LISTING_FUNCTIONS(OPENCL_POINTER)
    OPENCL_RUNTIME_FUNCTIONS(OPENCL_POINTER)
#undef OPENCL_POINTER
};

enum { CALL_SLOTS = 17, CALL_NAME_SIZE = 40 };

/* Where one thread notes the call that it is in, for whoever must explain its death. */
struct call_slot {
    atomic_uint serial; /* changes with each call */
    atomic_uint active;
    struct place place;
    char call[CALL_NAME_SIZE];
};

/* One thread's way to the drivers. */
struct caller {
    const struct opencl *api;
    struct call_slot *slot;
    struct arena scratch;  /* holds an answer until it is passed on */
    unsigned char *buffer; /* MAX_ANSWER_BYTES, some slack, and then a page that traps */
    cl_device_id device;   /* the device that a task runs on */
    cl_context context;    /* made by its first task, for all of them */
    double context_made;   /* in seconds of the monotonic clock */
    const char *detail;    /* more about the last failure, such as a build log */
};

#define CL(caller, function, ...)                                                                  \
    (caller_enter(caller, #function), (caller)->api->function(__VA_ARGS__))
void caller_enter(struct caller *caller, const char *call);

/* Builds for caller->device. On failure, returns NULL with the build log in caller->detail. */
cl_program build_program(struct caller *caller, cl_context context, const char *source,
                         const char *options, cl_int *error);

/* Takes answers and failures as they come, one at a time, and must add them to the report. */
struct sink {
    void (*answer)(void *context, struct place place, const struct answer *answer);
    void (*failure)(void *context, const struct failure *failure);
    void *context;
    struct call_slot *slots; /* CALL_SLOTS of them */
};

struct collection {
    const struct request *request;
    struct report *report;
    const char *loader;    /* a path, or NULL for the machine's own */
    string_list libraries; /* the registered drivers, to ask why one of them has no platform */
    int source;            /* only platforms from this source are in this process */
    bool serial;           /* no two calls at once */
};

/* Asks for all that the request wants and the report lacks, so that it carries on where a dead
 * worker stopped. Whatever is like a call that timed out goes last. */
void collect(const struct collection *collection, const struct sink *sink);

#endif
