/* --bench. Each figure comes from wall-clock time around work whose result is then checked. */
#include "clinfo/workloads.h"
#include "kernels.h"
#include "measure.h"

#include <math.h>
#include <string.h>

enum { MIB = 1 << 20, CHAIN_ELEMENTS = 9000000 };
static const double usual_aim = 0.006;

static bool is_cpu(const struct object *device)
{
    return number_of(device, P_CL_DEVICE_TYPE, 0) & CL_DEVICE_TYPE_CPU;
}

/* The largest power of two, up to `wanted`, that leaves a small board most of its memory. */
static size_t affordable(const struct object *device, size_t wanted)
{
    while (wanted > MIB && (wanted > number_of(device, P_CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0) ||
                            wanted > number_of(device, P_CL_DEVICE_GLOBAL_MEM_SIZE, 0) / 16))
        wanted /= 2;
    return wanted;
}

/* ---- Arithmetic. The knobs are work-groups and rounds. ---- */

enum { CHAINS = 8, STEPS_IN_A_ROUND = 16, MOST_ROUNDS = 1 << 16 /* sums stay below 2^24 */ };

static void run_flops(struct job *job, const struct load *load)
{
    cl_uint rounds = (cl_uint)load->knobs[1];
    JOB_CALL(job, clSetKernelArg, load->kernel, 2, sizeof rounds, &rounds);
    job_launch(job, load->kernel, load->knobs[0] * load->group, &load->group);
}

static struct answer flops(struct job job, bool doubles)
{
    size_t real_size = doubles ? sizeof(double) : sizeof(float);
    uint64_t native = number_of(job.device,
                                doubles ? P_CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
                                        : P_CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                                1);
    size_t lanes = 16;
    while (lanes > 1 && lanes > native)
        lanes /= 2;
    /* A precision of 0 prints no digits for a scalar type. */
    job_build(&job, flops_cl,
              arena_printf(job.arena, "-DREAL=%s%.0zu", doubles ? "double" : "float",
                           lanes == 1 ? 0 : lanes));
    struct load load = {
        .kernel = job_kernel(&job, "flops"), .run = run_flops, .aim = usual_aim, .knobs = {1, 1}};
    load.group = job_group_size(&job, load.kernel, is_cpu(job.device) ? 16 : 256);
    uint64_t units = number_of(job.device, P_CL_DEVICE_MAX_COMPUTE_UNITS, 1);
    load.limits[0] = 32 * (size_t)(units < 1 ? 1 : units > 1024 ? 1024 : units);
    load.limits[1] = MOST_ROUNDS;

    size_t size = load.limits[0] * load.group * lanes * real_size;
    void *values = arena_array(job.arena, size / real_size, real_size);
    cl_mem out = job_buffer(&job, size, values);
    for (size_t i = 0; i < 2 * lanes; i++)
        memcpy((char *)values + i * real_size, doubles ? (const void *)&(double){1} : &(float){1},
               real_size);
    job_bind(&job, load.kernel, out, job_buffer(&job, 2 * lanes * real_size, values), NULL);
    double seconds = measure(&job, &load);

    size_t results = load.knobs[0] * load.group * lanes;
    double steps = (double)load.knobs[1] * STEPS_IN_A_ROUND * CHAINS;
    job_read(&job, out, results * real_size, values);
    for (size_t i = 0; i < results; i++)
        job_expect(&job, i, doubles ? ((double *)values)[i] : ((float *)values)[i],
                   (double)(i / lanes % 64 * CHAINS) + CHAINS * (CHAINS - 1) / 2.0 + steps, 0);
    job.value = 2 * steps * (double)results / seconds / 1e9;
    return job_end(&job);
}

static struct answer fp32_flops(struct caller *caller, const struct object *device)
{
    return flops(job_begin(caller, device, NULL), false);
}

static struct answer fp64_flops(struct caller *caller, const struct object *device)
{
    return flops(job_begin(caller, device, "cl_khr_fp64"), true);
}

/* ---- Memory. The knobs are work-groups, or bytes, and repeats. ---- */

enum { READS_BY_AN_ITEM = 16, MOST_REPEATS = 256 };

static void fill_memory(struct job *job, const struct load *load)
{
    job_launch(job, load->setter, load->knobs[0] * load->group * READS_BY_AN_ITEM, &load->group);
}

static void read_memory(struct job *job, const struct load *load)
{
    for (size_t i = 0; i < load->knobs[1]; i++)
        job_launch(job, load->kernel, load->knobs[0] * load->group, &load->group);
}

static struct answer bandwidth(struct caller *caller, const struct object *device)
{
    struct job job = job_begin(caller, device, NULL);
    bool cpu = is_cpu(device);
    size_t lanes = cpu ? 16 : 4;
    size_t item_size = READS_BY_AN_ITEM * lanes * sizeof(cl_uint);
    job_build(&job, bandwidth_cl, cpu ? "-DWORDS=uint16 -DCONTIGUOUS" : "-DWORDS=uint4");
    struct load load = {.kernel = job_kernel(&job, "read_all"),
                        .setter = job_kernel(&job, "fill"),
                        .prepare = fill_memory,
                        .run = read_memory,
                        .aim = usual_aim,
                        .knobs = {1, 1}};
    load.group =
        job_group_size(&job, load.setter, job_group_size(&job, load.kernel, cpu ? 64 : 256));
    /* Far larger than any cache. */
    size_t size = affordable(device, (size_t)(cpu ? 512 : 1024) * MIB);
    load.limits[0] = size / item_size / load.group;
    load.limits[1] = MOST_REPEATS;
    cl_uint *sums = arena_array(job.arena, size / item_size, sizeof *sums);
    cl_mem out = job_buffer(&job, size / item_size * sizeof *sums, sums);
    cl_mem data = job_buffer(&job, size, NULL);
    job_bind(&job, load.setter, data, NULL);
    job_bind(&job, load.kernel, out, data, NULL);
    double seconds = measure(&job, &load);

    size_t items = load.knobs[0] * load.group;
    job_read(&job, out, items * sizeof *sums, sums);
    /* Each vector holds its own index, and an item's are `stride` apart. */
    size_t stride = cpu ? 1 : load.group;
    for (size_t i = 0; i < items; i++) {
        size_t first = i / stride * stride * READS_BY_AN_ITEM + i % stride;
        size_t last = first + (READS_BY_AN_ITEM - 1) * stride;
        job_expect(&job, i, sums[i], (cl_uint)((first + last) * (READS_BY_AN_ITEM / 2) * lanes), 0);
    }
    job.value = (double)(items * item_size) * (double)load.knobs[1] / seconds / 1e9;
    return job_end(&job);
}

static void write_to_device(struct job *job, const struct load *load)
{
    JOB_CALL(job, clEnqueueWriteBuffer, job->queue, load->buffer, CL_TRUE, 0, load->knobs[0],
             load->host, 0, NULL, NULL);
}

static void read_from_device(struct job *job, const struct load *load)
{
    job_read(job, load->buffer, load->knobs[0], load->host);
}

static struct answer transfer(struct job job, bool to_device)
{
    size_t size = affordable(job.device, (size_t)32 * MIB);
    cl_uint *words = arena_array(job.arena, size / sizeof *words, sizeof *words);
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = (cl_uint)i + 1;
    job_queue(&job, 0);
    struct load load = {.buffer = job_buffer(&job, size, to_device ? NULL : words),
                        .host = words,
                        .aim = usual_aim,
                        .run = to_device ? write_to_device : read_from_device,
                        .knobs = {MIB, 1},
                        .limits = {size, 1}};
    if (!to_device)
        memset(words, 0, size);
    double seconds = measure(&job, &load);
    if (to_device) {
        memset(words, 0, load.knobs[0]);
        read_from_device(&job, &load);
    }
    for (size_t i = 0; i < load.knobs[0] / sizeof *words; i++)
        if (words[i] != i + 1)
            job_expect(&job, i, words[i], (double)i + 1, 0);
    job.value = (double)load.knobs[0] / seconds / 1e9;
    return job_end(&job);
}

static struct answer host_to_device(struct caller *caller, const struct object *device)
{
    return transfer(job_begin(caller, device, NULL), true);
}

static struct answer device_to_host(struct caller *caller, const struct object *device)
{
    return transfer(job_begin(caller, device, NULL), false);
}

/* ---- Latency ---- */

static void launch_one(struct job *job, const struct load *load)
{
    ++*(cl_int *)load->host;
    job_launch(job, load->kernel, 1, NULL);
}

static struct answer latency(struct caller *caller, const struct object *device)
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

/* ---- The chain of sin, cos and pow, on the device and on the host. The knob is elements. ---- */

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
    double longest_wait = fmin(1.5, job->caller->context_made + device_budget - seconds_now());
    if (load->knobs[0] < load->limits[0] &&
        seconds * (double)load->limits[0] / (double)load->knobs[0] < longest_wait) {
        load->knobs[0] = load->limits[0];
        seconds = median_seconds(job, load);
    }
    return seconds * 1e3 * CHAIN_ELEMENTS / (double)load->knobs[0];
}

static struct answer chain_speedup(struct caller *caller, const struct object *device)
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
                        .aim = usual_aim,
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
                        .aim = usual_aim,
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

static const struct task measurements[] = {
    {.id = "fp32", .title = "fp32 arithmetic", .unit = "GFLOPS", .run = fp32_flops},
    {.id = "fp64", .title = "fp64 arithmetic", .unit = "GFLOPS", .run = fp64_flops},
    {.id = "bandwidth", .title = "global memory read", .unit = "GB/s", .run = bandwidth},
    {.id = "host-to-device", .title = "host to device", .unit = "GB/s", .run = host_to_device},
    {.id = "device-to-host", .title = "device to host", .unit = "GB/s", .run = device_to_host},
    {.id = "launch-latency", .title = "launch latency", .unit = "us", .run = latency},
    {.id = "math-chain", .title = "sin, cos, pow on 9M", .unit = "ms", .run = chain_speedup},
};

const struct tasks benchmarks = {measurements, COUNT_OF(measurements)};
