/* A process's rights and surroundings, and how a child takes them on. */
#ifndef CLINFO_TARGET_CONDITIONS_H
#define CLINFO_TARGET_CONDITIONS_H

#include "clinfo/host.h"

#include <sys/types.h>

struct target;

enum space {
    SPACE_USERS,
    SPACE_IPC,
    SPACE_NAMES,
    SPACE_NETWORK,
    SPACE_CONTROL_GROUPS,
    SPACE_PIDS,
    SPACE_MOUNTS,
    SPACE_ROOT, /* its root folder, which is no namespace but is held as one is */
    SPACE_COUNT
};
extern const char *const space_links[SPACE_COUNT]; /* under /proc/PID */

/* A process's rights and surroundings at one moment. */
struct conditions {
    bool known;
    bool closed; /* /proc shows us no more than its ids */
    struct identity identity;
    uint64_t capabilities;
    bool gained_privileges; /* as a setuid program does, so its environment is another's choice */
    bool no_new_privileges;
    uint64_t system_call_filters;
    const char *security_label;
    const char *control_groups;
    /* Descriptors, which keep the namespaces alive after it. 0 for those that it shares with us. */
    int spaces[SPACE_COUNT];
    const char *directory;
    LIST(struct resource_limit) limits; /* those that are lower than ours */
    string_list environment;
};

/* process.c. `known` is false if the process has gone. */
struct conditions read_conditions(struct arena *arena, pid_t pid);
/* This process's, without its environment. */
struct conditions own_conditions(struct arena *arena);
void release_conditions(struct conditions *conditions);
/* The number after a label of /proc/PID/status, such as "\nPPid:"; or 0. */
uint64_t status_field(const char *status, const char *label, int base);
const char *read_proc(struct arena *arena, pid_t pid, const char *name);

/* rights.c */
bool same_ids(const struct identity *a, const struct identity *b);
bool has_our_rights(struct arena *arena, const struct conditions *conditions);
/* Why its drivers must not be run here, or NULL. */
const char *why_not_try(struct arena *arena, const struct target *target);
/* become.c */
enum purpose {
    TO_LOOK, /* reads files and opens nodes, under its control groups too; loads nothing */
    TO_TRY,
};
/* Runs `work` in a child that has the target's ids, view and working folder, and no more rights.
 * Returns the report that `work` made, or NULL with `*problem` naming the step that failed. */
struct report *as_target(struct host *host, const struct conditions *conditions,
                         enum purpose purpose, struct report *(*work)(void *context), void *context,
                         const char **problem);

#endif
