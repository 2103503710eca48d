/* Memory and transfers. The knobs are work-groups, or bytes, and repeats. */
#include "kernels.h"
#include "measure.h"

#include <string.h>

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

struct answer bench_bandwidth(struct caller *caller, const struct object *device)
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
                        .aim = USUAL_AIM,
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
                        .aim = USUAL_AIM,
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

struct answer bench_host_to_device(struct caller *caller, const struct object *device)
{
    return transfer(job_begin(caller, device, NULL), true);
}

struct answer bench_device_to_host(struct caller *caller, const struct object *device)
{
    return transfer(job_begin(caller, device, NULL), false);
}
