/* Batch schedulers, and the variables by which they tell a job which GPUs are its own. */
#ifndef CLINFO_SCHEDULERS_H
#define CLINFO_SCHEDULERS_H

#include "clinfo/machine.h"

struct scheduler {
    const char *name;
    const char *variables;     /* any of these marks a job; spaces separate them */
    const char *control_group; /* a pattern for a job's /proc/PID/cgroup, or NULL */
    const char *gpu_request;   /* the usual way to ask it for a GPU */
};

/* The name of the one whose job a process is in, or NULL. `control_groups` may be NULL. */
const char *scheduler_of(const string_list *environment, const char *control_groups);
/* NULL if there is none of that name, which may itself be NULL. */
const struct scheduler *scheduler_named(const char *name);

bool chooses_gpus(const char *variable);
bool chooses_gpus_of(const char *variable, enum gpu_vendor vendor);
/* A new list: `environment`, but with those variables as `job` has them. They are copies, as
 * dropping rights wipes this shell's. */
string_list with_gpus_of(struct arena *arena, const string_list *environment,
                         const string_list *job);
/* Of such a variable's value, which may be NULL. */
bool names_no_gpu(const char *value);

#endif
