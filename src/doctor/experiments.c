/* Runs experiments in workers, and turns what comes back into outcomes. */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Compilers that share too few processors would all run out of time. */
enum { LONGEST_OUTPUT = 8192, MOST_KERNELS_AT_ONCE = 4 };

/* Where tracing is denied, glibc's linker can still tell of its own searches, among the driver's
 * output. This moves those lines from the one to the other. */
static const char *take_linker_trace(struct arena *arena, const char *output,
                                     struct watching *watching)
{
    static const char attempt[] = "trying file=";
    struct text rest = {0};
    string_list lines = split(arena, output, "\n");
    EACH(line, lines) {
        const char *path = strstr(*line, attempt);
        if (!matches_pattern("*[0-9]:\t*", *line))
            text_addf(&rest, "%s\n", *line);
        else if (path)
            LIST_ADD(arena, watching->touches,
                     (struct touch){.path = path + strlen(attempt),
                                    .error = path_exists(path + strlen(attempt)) ? 0 : ENOENT});
    }
    return text_finish(&rest, arena);
}

/* A cause is most often among the first lines or the last. */
static const char *shortened(struct arena *arena, const char *output)
{
    size_t length = strlen(output);
    if (length <= LONGEST_OUTPUT)
        return output;
    const char *tail = strchr(output + length - LONGEST_OUTPUT / 2, '\n');
    return arena_printf(arena, "%s%s", valid_utf8(arena, output, LONGEST_OUTPUT / 2),
                        tail ? tail : "");
}

static void record_outcome(struct experiment *experiment, struct trial *trial,
                           const struct machine *machine, const struct host *host)
{
    struct arena *arena = host->arena;
    const string_list *libraries = &trial->setup.libraries;
    struct outcome *outcome = &experiment->outcome;
    experiment->fault = fault_of(arena, trial->error);
    *outcome = outcome_of(arena, trial->report, machine);
    if (trial->error)
        return;
    if (find_action(&experiment->actions, ACTION_SET_VARIABLE, "LD_DEBUG"))
        outcome->messages = take_linker_trace(arena, outcome->messages, &trial->watching);
    outcome->messages = shortened(arena, outcome->messages);
    struct host varied = *host;
    varied.environment = *trial->environment;
    /* A repeat is only compared, so what it touched would be dead weight in the report. */
    examine_outcome(&varied, libraries->count ? libraries->items[libraries->count - 1] : NULL,
                    experiment->watched && !experiment->repeat ? &trial->watching : NULL, outcome);
}

static void show_progress(const struct experiment *first, size_t number)
{
    const char *doing = first->repeat                  ? "repeating to be sure"
                        : first->depth == DEPTH_KERNEL ? "running a kernel"
                        : first->actions.count > 1     ? "trying other settings"
                        : first->watched               ? "watching a driver"
                                                       : "trying drivers";
    fprintf(stderr, "\rclinfo: %-26s (experiment %-3zu)", doing, number);
}

void end_progress(const struct machine *machine, const struct isolation *isolation)
{
    enum { PROGRESS_WIDTH = 52 };
    if (isolation->tell_terminal && machine->experiments.count)
        fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
}

/* What the rules wrote lasts only for their round, and a worker needs only these texts. */
static action_list lasting_copy(struct arena *arena, action_list actions)
{
    action_list copy = {0};
    EACH(action, actions) {
        struct action kept = {action->kind,
                              .subject = action->subject,
                              .value = action->value,
                              .was = action->was,
                              .number = action->number,
                              .count = action->count,
                              .is_secret = action->is_secret};
        const char **texts[] = {&kept.subject, &kept.value, &kept.was};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = *texts[i] ? arena_copy(arena, *texts[i]) : NULL;
        LIST_ADD(arena, copy, kept);
    }
    return copy;
}

/* Runs side by side those from `first` on that can share an isolation. Returns how many. */
static size_t run_some(struct experiment *first, size_t count, const struct report *report,
                       const struct stand_in *stand_in)
{
    struct arena *arena = stand_in->isolation->host->arena;
    struct trial *trials = arena_array(arena, count, sizeof *trials);
    struct plan plan = plan_experiment(first, report, stand_in);
    size_t taken = 0;
    size_t kernels = 0;
    for (struct plan next = plan;;) {
        trials[taken] = next.trial;
        kernels += first[taken++].depth == DEPTH_KERNEL;
        if (taken == count || plan.is_apart || kernels == MOST_KERNELS_AT_ONCE ||
            first[taken].actor != first->actor || first[taken].depth == DEPTH_NAME)
            break;
        next = plan_experiment(&first[taken], report, stand_in);
        if (next.is_apart)
            break;
    }
    run_trials(trials, taken, plan.isolation);
    for (size_t i = 0; i < taken; i++)
        record_outcome(&first[i], &trials[i], report->machine, plan.isolation->host);
    return taken;
}

void run_experiments(const struct wants *wants, const struct report *report,
                     const struct stand_in stand_ins[ACTOR_COUNT])
{
    struct machine *machine = report->machine;
    size_t next = machine->experiments.count;
    EACH(wanted, wants->experiments) {
        struct experiment experiment = *wanted;
        experiment.actions = lasting_copy(report->arena, wanted->actions);
        LIST_ADD(report->arena, machine->experiments, experiment);
    }
    while (next < machine->experiments.count) {
        struct experiment *experiment = &machine->experiments.items[next];
        const struct stand_in *stand_in = &stand_ins[experiment->actor];
        if (stand_in->isolation->tell_terminal)
            show_progress(experiment, next + 1);
        if (experiment->depth == DEPTH_NAME) {
            experiment->named = change_numbered(stand_in, experiment->actions.items);
            next++;
        } else {
            next += run_some(experiment, machine->experiments.count - next, report, stand_in);
        }
    }
}
