/* The self-test's data. They are small, so that a simulator finishes and any device has the room,
 * and mostly whole numbers, so that a right answer is exact. */
#ifndef CLINFO_WORKLOADS_SELF_TEST_DATA_H
#define CLINFO_WORKLOADS_SELF_TEST_DATA_H

#include "../tasks.h"
#include "kernels.h"

#include <math.h>

enum { COUNT = 4096, BYTES = COUNT * sizeof(float) };

static inline float *floats(struct job *job, size_t count, float (*value)(size_t))
{
    float *array = arena_array(job->arena, count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = value(i);
    return array;
}

static inline float unwritten(size_t index)
{
    (void)index;
    return NAN;
}

static inline float small_whole(size_t index)
{
    return (float)(index * 7 % 23) - 11;
}

static inline int clamped(int value, int limit)
{
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

#endif
