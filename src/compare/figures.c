/* Tells a slow card from the noise of a benchmark. */
#include "internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer figures than this, their spread says nothing of the noise. */
enum { ENOUGH_FIGURES = 5 };
static const double least_slowness = 1.2;
static const double least_slowness_among_few = 1.5;
/* Three standard deviations, in median absolute deviations. */
static const double deviations = 4.5;

static double slowness(const struct workload *workload, double figure, double usual)
{
    return lower_is_better(workload) ? figure / usual : usual / figure;
}

/* A time in microseconds is mostly the host's scheduler, and varies far more than a throughput. */
static double limit_for(const struct workload *workload, double limit)
{
    return strcmp(workload->unit, "us") == 0 ? 2 * limit : limit;
}

bool figures_differ(const struct workload *workload, double a, double b)
{
    return a > 0 && b > 0 && fmax(a / b, b / a) > limit_for(workload, least_slowness_among_few);
}

struct sample {
    struct fleet_machine *machine;
    const struct part *device;
    const struct result *outcome;
};
typedef LIST(struct sample) sample_list;

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Marks the slow ones among the figures of one task on one model. */
static void judge_samples(struct arena *arena, const sample_list *samples)
{
    const struct workload *workload = samples->items[0].outcome->workload;
    size_t count = samples->count;
    double *values = arena_array(arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = figure_of(samples->items[i].device, samples->items[i].outcome);
    qsort(values, count, sizeof *values, by_size);
    /* The better of the two in the middle, so that of two cards the slow one stands out. */
    double usual = values[lower_is_better(workload) ? (count - 1) / 2 : count / 2];
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(log(values[i] / usual));
    qsort(values, count, sizeof *values, by_size);
    double limit = count < ENOUGH_FIGURES
                       ? least_slowness_among_few
                       : fmax(least_slowness, exp(deviations * values[(count - 1) / 2]));
    EACH(sample, *samples)
        if (slowness(workload, figure_of(sample->device, sample->outcome), usual) >
            limit_for(workload, limit))
            LIST_ADD(arena, sample->machine->slow,
                     (struct slow_figure){sample->device, sample->outcome, usual});
}

struct sampling {
    struct arena scratch;
    struct lookup kinds;
    LIST(sample_list *) lists;
    struct text key;
};

static void add_sample(struct sampling *sampling, struct sample sample)
{
    const struct object *device = &sample.device->traits->object;
    const char *parts[] = {part_name(sample.device->platform, ""), part_name(sample.device, ""),
                           sample.outcome->workload->id, sample.outcome->workload->unit};
    /* One name can stand for several sizes, as the two Mali-T628 of an ODROID-XU4 do. */
    uint64_t units = number_of(device, P_CL_DEVICE_MAX_COMPUTE_UNITS, 0);
    text_truncate(&sampling->key, 0);
    text_add_n(&sampling->key, &units, sizeof units);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_add_n(&sampling->key, parts[i], strlen(parts[i]) + 1);
    void **slot = lookup_slot(&sampling->kinds, sampling->key.data, sampling->key.length);
    if (!*slot) {
        *slot = arena_array(&sampling->scratch, 1, sizeof(sample_list));
        LIST_ADD(&sampling->scratch, sampling->lists, *slot);
    }
    LIST_ADD(&sampling->scratch, *(sample_list *)*slot, sample);
}

void find_slow_figures(struct arena *arena, const machine_list *equals)
{
    struct sampling sampling = {0};
    sampling.kinds.arena = &sampling.scratch;
    EACH(machine, *equals)
        EACH(device, (*machine)->profile->devices)
            EACH(outcome, device->traits->outcomes)
                if (figure_of(device, outcome) > 0)
                    add_sample(&sampling, (struct sample){*machine, device, outcome});
    EACH(samples, sampling.lists)
        judge_samples(arena, *samples);
    text_free(&sampling.key);
    arena_free(&sampling.scratch);
}
