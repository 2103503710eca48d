/* Times work whose size is found by timing it, so that a slow device is not kept waiting. */
#ifndef CLINFO_WORKLOADS_MEASURE_H
#define CLINFO_WORKLOADS_MEASURE_H

#include "../tasks.h"

enum { KNOBS = 2, MIB = 1 << 20 };
#define USUAL_AIM 0.006

/* The amount of work is the product of the knobs. Each grows by doubling, the first to its limit
 * before the second. */
struct load {
    size_t knobs[KNOBS];
    size_t limits[KNOBS];
    double aim; /* seconds for one sample */
    cl_kernel kernel;
    cl_kernel setter;
    cl_mem buffer;
    size_t group;
    void *host;
    void (*prepare)(struct job *job, const struct load *load); /* untimed, for each size; or NULL */
    void (*run)(struct job *job, const struct load *load);
};

/* Of as many samples as there is time for. */
double median_seconds(struct job *job, const struct load *load);
/* Warms up, sizes the load, and returns its median. */
double measure(struct job *job, struct load *load);

bool is_cpu(const struct object *device);
/* The largest power of two, up to `wanted`, that leaves a small board most of its memory. */
size_t affordable(const struct object *device, size_t wanted);

#endif
