/* The results of the self-test and the benchmark, as a part of the report. */
#ifndef CLINFO_RUNS_H
#define CLINFO_RUNS_H

#include "clinfo/request.h"

enum run_kind { RUN_SELF_TEST, RUN_BENCH, RUN_KIND_COUNT };
#define RUN_BIT(kind) (1U << (kind))

/* A row of workloads.def, or one that only a later release's file has. */
struct workload {
    const char *id;
    const char *title;
    const char *unit;    /* of its figure; NULL for a test */
    const char *meaning; /* what the figure is, or NULL */
    const char *aliases; /* a list of words, or NULL */
};

struct suite {
    const char *name; /* as its option has it */
    const char *json_key;
    const struct workload *items;
    size_t count;
};
extern const struct suite run_suites[RUN_KIND_COUNT];
extern const char *const task_status_names[TASK_SKIPPED + 1];

struct result {
    const struct workload *workload;
    enum task_status status;
    bool warns;         /* it passed, and `detail` tells of a fault that spoils no result */
    bool timed_out;     /* it failed by running out of time, so nothing is known of its result */
    const char *detail; /* why it failed or was skipped, or a remark; may be empty or have lines */
    double value;       /* where has_figure() */
    double host_value;  /* the same work on one core of the host, or 0 */
    uint64_t elements;  /* that were timed for those two */
};
typedef LIST(struct result) result_list;

/* device->runs */
struct device_runs {
    result_list of[RUN_KIND_COUNT];
};

/* report->runs */
struct runs {
    const char *time[RUN_KIND_COUNT]; /* such as 2026-01-31T23:59:59Z; NULL if it was not run */
};

/* NULL if the report has no such run. */
const char *run_time(const struct report *report, enum run_kind kind);
/* Empty if it was not run on this device. */
result_list results_of(const struct device *device, enum run_kind kind);
/* NULL if there is none. */
const struct result *result_named(const struct device *device, enum run_kind kind, const char *id);
const struct workload *workload_named(enum run_kind kind, const char *id);

size_t count_results(result_list results, enum task_status status);
/* None failed, and some passed. */
bool results_pass(result_list results);
/* There is a device, and each passes. */
bool devices_pass(const chosen_list *devices, enum run_kind kind);
bool has_figure(const struct result *result);
/* Its status as a person reads it. */
const char *status_text(const struct result *result);
/* True of a time, and false of a rate. */
bool lower_is_better(const struct workload *workload);
/* To three digits, or as a whole number. */
const char *figure_text(struct arena *arena, double value);
/* One line: the figure with its unit, or "passed", or "failed: " and why. Not escaped. */
const char *result_text(struct arena *arena, const struct result *result);
/* The same for the device's result of that workload, or of the whole run if that is NULL. */
const char *run_outcome_text(struct arena *arena, const struct device *device, enum run_kind kind,
                             const struct workload *workload);

/* Adds a check for each run to the report's diagnosis, if it has one, and an error for each of
 * these devices that did not pass. Having no results counts for the RUN_BITs in `asked`. */
void weigh_results(struct report *report, const chosen_list *devices, unsigned asked);

/* What became of task `index` on a device of a report that was gathered with tasks. It has no
 * workload. */
struct result task_result(const struct report *report, const struct chosen *chosen, size_t index);
void set_run_time(struct report *report, enum run_kind kind, const char *time);
/* The device must be one of the report's. */
void set_results(struct report *report, const struct device *device, enum run_kind kind,
                 result_list results);
/* NULL unless the report has that online device. */
const struct device *device_numbered(const struct report *report, struct device_number number);

#endif
