/* The doctor's kernel: the least that shows a device to compile, link, run and return a result. */
#include "clinfo/os.h"
#include "clinfo/workloads.h"
#include "job.h"
#include "kernels.h"

enum { COUNT = 16 };

static struct answer add_small_numbers(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    float a[COUNT];
    float b[COUNT];
    float sum[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)(i + 1);
        b[i] = (float)(3 * i);
    }
    /* A kernel from a driver's cache would hide a compiler that has broken since, and would let one
     * experiment's success pass for the next one's. So no two builds have the same options. */
    job_build(&job, kernel_check_cl,
              arena_printf(&caller->scratch, "-DBUILT_AT=%.0f", monotonic_seconds() * 1e6));
    cl_kernel kernel = job_kernel(&job, "kernel_check");
    cl_mem out = job_buffer(&job, sizeof sum, sum);
    cl_mem first = job_buffer(&job, sizeof a, a);
    job_bind(&job, kernel, out, first, job_buffer(&job, sizeof b, b), NULL);
    job_launch(&job, kernel, COUNT, NULL);
    job_read(&job, out, sizeof sum, sum);
    for (size_t i = 0; i < COUNT; i++)
        job_expect(&job, i, sum[i], a[i] + b[i], 0);
    return job_end(&job);
}

static const struct task check[] = {{.id = "kernel-check", .run = add_small_numbers}};

const struct tasks kernel_check = {.items = check, .count = COUNT_OF(check), .may_overlap = true};
