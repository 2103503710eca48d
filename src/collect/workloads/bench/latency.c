/* The time from launching a kernel to seeing it finished. */
#include "kernels.h"
#include "measure.h"

static void launch_one(struct job *job, const struct load *load)
{
    ++*(cl_int *)load->host;
    job_launch(job, load->kernel, 1, NULL);
}

struct answer bench_latency(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    cl_int launched = 0;
    cl_int counted = 0;
    job_build(&job, latency_cl, NULL);
    struct load load = {.kernel = job_kernel(&job, "count"),
                        .buffer = job_buffer(&job, sizeof counted, &counted),
                        .host = &launched,
                        .run = launch_one};
    job_bind(&job, load.kernel, load.buffer, NULL);
    job.value = measure(&job, &load) * 1e6;
    job_read(&job, load.buffer, sizeof counted, &counted);
    job_expect(&job, 0, counted, launched, 0);
    return job_end(&job);
}
