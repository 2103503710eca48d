/* The workloads as tasks for a worker. */
#include "tasks.h"

#include "clinfo/workloads.h"

static const struct task tests[] = {
#define TEST(function, id, ...) {(id), (function)},
#define FIGURE(...)
#include "clinfo/workloads.def"
#undef TEST
#undef FIGURE
};

static const struct task figures[] = {
#define TEST(...)
#define FIGURE(function, id, ...) {(id), (function)},
#include "clinfo/workloads.def"
#undef TEST
#undef FIGURE
};

const struct tasks self_tests = {.items = tests, .count = COUNT_OF(tests)};
const struct tasks benchmarks = {.items = figures, .count = COUNT_OF(figures)};

void request_workloads(struct request *request, const struct tasks *tasks)
{
    static const enum prop_id limits[] = {P_CL_DEVICE_NAME,
                                          P_CL_DEVICE_TYPE,
                                          P_CL_DEVICE_VERSION,
                                          P_CL_DEVICE_PROFILE,
                                          P_CL_DEVICE_EXTENSIONS,
                                          P_CL_DEVICE_AVAILABLE,
                                          P_CL_DEVICE_COMPILER_AVAILABLE,
                                          P_CL_DEVICE_IMAGE_SUPPORT,
                                          P_CL_DEVICE_MAX_COMPUTE_UNITS,
                                          P_CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                          P_CL_DEVICE_LOCAL_MEM_SIZE,
                                          P_CL_DEVICE_GLOBAL_MEM_SIZE,
                                          P_CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                          P_CL_DEVICE_QUEUE_PROPERTIES,
                                          P_CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
                                          P_CL_DEVICE_PROFILING_TIMER_RESOLUTION,
                                          P_CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                                          P_CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        request_want(request, limits[i], WANT_ASKED);
    request->tasks = tasks;
}
