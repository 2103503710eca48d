#include "measure.h"

#include <stdlib.h>

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 201 };
static const double sampling_seconds = 0.07;
static const double patient_seconds = 0.4; /* for the fewest samples */

static double sample(struct job *job, const struct load *load)
{
    double start = monotonic_seconds();
    load->run(job, load);
    JOB_CALL(job, clFinish, job->queue);
    return monotonic_seconds() - start;
}

static bool grow(struct load *load)
{
    for (size_t i = 0; i < KNOBS; i++) {
        if (load->knobs[i] < load->limits[i]) {
            load->knobs[i] =
                load->knobs[i] > load->limits[i] / 2 ? load->limits[i] : 2 * load->knobs[i];
            return true;
        }
    }
    return false;
}

/* The faster of two, where the first was slow: a driver may compile, or map memory, on first use.
 */
static double settled_sample(struct job *job, const struct load *load)
{
    if (load->prepare)
        load->prepare(job, load);
    JOB_CALL(job, clFinish, job->queue);
    double first = sample(job, load);
    double second = first < load->aim / 4 ? first : sample(job, load);
    return second < first ? second : first;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_seconds(struct job *job, const struct load *load)
{
    double samples[MOST_SAMPLES];
    size_t count = 0;
    for (double spent = 0; count < MOST_SAMPLES &&
                           spent < (count < FEWEST_SAMPLES ? patient_seconds : sampling_seconds);
         count++)
        spent += samples[count] = sample(job, load);
    qsort(samples, count, sizeof *samples, by_value);
    return samples[count / 2] > 0 ? samples[count / 2] : 1e-9;
}

double measure(struct job *job, struct load *load)
{
    for (double seconds;
         job_sound(job) && (seconds = settled_sample(job, load)) < load->aim && grow(load);)
        if (seconds < load->aim / 8 && grow(load) && seconds < load->aim / 16)
            grow(load);
    return median_seconds(job, load);
}

bool is_cpu(const struct object *device)
{
    return number_of(device, P_CL_DEVICE_TYPE, 0) & CL_DEVICE_TYPE_CPU;
}

size_t affordable(const struct object *device, size_t wanted)
{
    while (wanted > MIB && (wanted > number_of(device, P_CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0) ||
                            wanted > number_of(device, P_CL_DEVICE_GLOBAL_MEM_SIZE, 0) / 16))
        wanted /= 2;
    return wanted;
}
