/* Follows a child, and all its threads and children, through their system calls. */
#ifndef CLINFO_WATCH_TRACER_H
#define CLINFO_WATCH_TRACER_H

#include "calls.h"

enum event_kind {
    EVENT_TOUCH,
    EVENT_LIBRARY,  /* code was mapped from touch.path, as the linker spelled it */
    EVENT_BIRTH,    /* of a process, from `parent` */
    EVENT_PROGRAM,  /* the process has become another program */
    EVENT_LEAVING,  /* it is about to end, and /proc still describes it */
    EVENT_END,      /* with `status` */
    EVENT_TOO_BUSY, /* one of its tasks has made `most_calls`, and that one's are no longer seen */
    EVENT_LET_GO,   /* it is about to run touch.path, whose privileges tracing would take away */
};

/* Except at EVENT_END, the task is stopped. The path lasts only for the callback. */
struct event {
    enum event_kind kind;
    pid_t process;
    pid_t parent;
    int status;
    struct touch touch;
};

/* Starts with the first four set. */
struct tracer {
    void (*on_event)(void *context, const struct event *event);
    void *context;
    bool ends_its_tasks; /* if this process ends first */
    unsigned most_calls; /* that are seen of one task while it is one program; 0 for all */
    pid_t first;
    bool first_ended;
    int first_status;
    bool letting_go;
    struct task *tasks; /* NULL once none is followed */
};

/* Why this process cannot trace a child (errno), or 0. */
int tracing_denial(void);
/* As fork(), and the child is followed from its first step. Returns -1 with errno set. */
pid_t fork_traced(struct tracer *tracer);
/* Deals with one thing that has happened to any child, followed or not. False if there is none, or
 * with `waits` if no child is left. */
bool follow(struct tracer *tracer, bool waits);
/* Spares the process the cost of tracing: only its children and its end are still seen. */
void ignore_calls_of(struct tracer *tracer, pid_t process);
void signal_followed(const struct tracer *tracer, int signal_number);
/* From here on, follow() lets each task go as it next stops. */
void let_go(struct tracer *tracer);

#endif
