/* The chain of sin, cos and pow, on the device and on the host. The knob is elements. */
#include "kernels.h"
#include "measure.h"

#include <math.h>
#include <string.h>

enum { CHAIN_ELEMENTS = 9000000 };

static void chain_on_device(struct job *job, const struct load *load)
{
    job_launch(job, load->kernel, load->knobs[0], &load->group);
}

static void chain_on_host(struct job *job, const struct load *load)
{
    (void)job;
    const float *in = load->host;
    float *out = (float *)load->host + load->limits[0];
    for (size_t i = 0; i < load->knobs[0]; i++)
        out[i] = powf(sinf(in[i]) + 2, cosf(in[i]));
}

static void expect_chain_sampled(struct job *job, const float *results, size_t count)
{
    /* A check of each would take longer than the work. */
    enum { STRIDE = 97 };
    for (size_t i = (count - 1) % STRIDE; i < count; i += STRIDE)
        expect_chain(job, i, results[i]);
}

/* Milliseconds for all the elements: timed if the wait is short, and otherwise scaled up. */
static double time_chain(struct job *job, struct load *load)
{
    static const double device_budget = 4.2;
    double seconds = measure(job, load);
    double longest_wait =
        fmin(1.5, job->caller->context_made + device_budget - monotonic_seconds());
    if (load->knobs[0] < load->limits[0] &&
        seconds * (double)load->limits[0] / (double)load->knobs[0] < longest_wait) {
        load->knobs[0] = load->limits[0];
        seconds = median_seconds(job, load);
    }
    return seconds * 1e3 * CHAIN_ELEMENTS / (double)load->knobs[0];
}

struct answer bench_math_chain(struct caller *caller, const struct object *device)
{
    enum { GROUP = 64, FIRST_SIZE = 16 * GROUP };

    struct job job = job_begin(caller, device, NULL);
    size_t room = affordable(device, (size_t)64 * MIB) / sizeof(float);
    size_t count = room < CHAIN_ELEMENTS ? room : CHAIN_ELEMENTS;
    float *data = arena_array(job.arena, 2 * count, sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = chain_input(i);
    job_build(&job, math_chain_cl, NULL);
    struct load load = {.kernel = job_kernel(&job, "math_chain"),
                        .run = chain_on_device,
                        .aim = USUAL_AIM,
                        .knobs = {FIRST_SIZE, 1},
                        .limits = {count, 1}};
    load.group = job_group_size(&job, load.kernel, GROUP);
    /* Written now, so that no timed run has to fault its pages in. */
    cl_mem out = job_buffer(&job, count * sizeof *data, data);
    job_bind(&job, load.kernel, out, job_buffer(&job, count * sizeof *data, data), NULL);
    job.value = time_chain(&job, &load);
    job_read(&job, out, load.knobs[0] * sizeof *data, data + count);
    expect_chain_sampled(&job, data + count, load.knobs[0]);

    memset(data + count, 0, count * sizeof *data);
    struct load host = {.host = data,
                        .run = chain_on_host,
                        .aim = USUAL_AIM,
                        .knobs = {FIRST_SIZE, 1},
                        .limits = {count, 1}};
    job.host_value = time_chain(&job, &host);
    expect_chain_sampled(&job, data + count, host.knobs[0]);
    job.elements = load.knobs[0] < host.knobs[0] ? load.knobs[0] : host.knobs[0];
    if (job_sound(&job) && job.elements < CHAIN_ELEMENTS)
        job.remark =
            arena_printf(job.arena, "scaled up from %zu elements on the device and %zu on the host",
                         load.knobs[0], host.knobs[0]);
    return job_end(&job);
}
