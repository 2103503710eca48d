/* Follows a worker, and all its threads and children, through their system calls. */
#ifndef CLINFO_WATCH_TRACER_H
#define CLINFO_WATCH_TRACER_H

#include "calls.h"

/* Starts with the first two set. */
struct tracer {
    int channel;        /* gets what they touch, and the libraries of the first */
    const char *hidden; /* a file that they are told is not there, or NULL */
    pid_t first;
    struct task *tasks;
};

/* Why this process cannot trace a child (errno), or 0. */
int tracing_denial(void);
/* As fork(), and the child is followed from its first step. It does not outlive this process.
 * Returns -1 with errno set. */
pid_t fork_traced(struct tracer *tracer);
/* Returns the first's wait status, once it has ended. */
int follow_to_the_end(struct tracer *tracer);

#endif
