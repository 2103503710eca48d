/* What every workload needs: a queue, kernels and buffers, and a verdict. After the first failure
 * each function does nothing, so a workload reads straight down, and reports its first fault. */
#ifndef CLINFO_WORKLOADS_JOB_H
#define CLINFO_WORKLOADS_JOB_H

#include "clinfo/opencl.h"
#include "clinfo/os.h"

struct job {
    struct caller *caller;
    const struct object *device;
    struct arena *arena;
    cl_command_queue queue;
    cl_program program;
    LIST(cl_kernel) kernels;
    LIST(cl_mem) memories;
    LIST(cl_event) events;
    enum task_status status;
    bool warns;
    const char *remark;
    double value;
    double host_value;
    size_t elements;
};

/* Makes an OpenCL call that returns an error code. True if the job is still sound after it. */
#define JOB_CALL(job, function, ...)                                                               \
    job_check(job, job_sound(job) ? CL((job)->caller, function, __VA_ARGS__) : CL_SUCCESS)

/* `needs` is an extension without which the job is skipped, or NULL. */
struct job job_begin(struct caller *caller, const struct object *device, const char *needs);
struct answer job_end(struct job *job);

bool job_sound(const struct job *job);
bool job_check(struct job *job, cl_int error);
void job_fail(struct job *job, const char *format, ...) PRINTF_LIKE(2);
/* For a fault that spoils no result: the job still passes. */
void job_warn(struct job *job, const char *remark);
void job_skip(struct job *job, const char *reason);

void job_queue(struct job *job, cl_command_queue_properties properties);
/* Also makes a plain queue, if there is none yet. */
void job_build(struct job *job, const char *source, const char *options);
cl_kernel job_kernel(struct job *job, const char *name);
/* The most work-items that a group of this kernel may have along one dimension, up to `wanted`. */
size_t job_group_size(struct job *job, cl_kernel kernel, size_t wanted);
cl_mem job_keep(struct job *job, cl_mem memory, cl_int error);
/* Holds a copy of `data`, if that is not NULL. */
cl_mem job_buffer(struct job *job, size_t size, const void *data);
/* Sets the kernel's leading arguments; the list ends with NULL. */
void job_bind(struct job *job, cl_kernel kernel, ...) __attribute__((sentinel));
void job_launch(struct job *job, cl_kernel kernel, size_t items, const size_t *group);
void job_read(struct job *job, cl_mem buffer, size_t size, void *into);
/* Fails the job on the first wrong element. */
void job_expect(struct job *job, size_t index, double actual, double expected, double tolerance);

/* The relative error that the device's profile allows one addition or multiplication. */
double rounding_error(const struct object *device);

/* The chain of sin, cos and pow, which the test and the benchmark share. */
float chain_input(size_t index);
void expect_chain(struct job *job, size_t index, float actual);

#endif
