/* A command's processes, while it runs. Nothing is traced. A program that has loaded our library
 * sends notices; one that cannot is polled in /proc. Each file uses only those listed before it. */
#ifndef CLINFO_TARGET_WATCHED_H
#define CLINFO_TARGET_WATCHED_H

#include "target.h"

#include "clinfo/calls.h"

#include <sys/stat.h>

/* One process while it is one program. A build script may have millions, so each has its own
 * memory. */
struct watched {
    struct watched *next;
    struct arena arena;
    pid_t pid;
    struct stat file;         /* of its program; zero if /proc does not show it */
    bool is_polled;           /* it has not loaded our library */
    bool forked_late;         /* it is a copy of a process that had asked for platforms */
    const char *next_program; /* that it is about to run, or NULL */
    bool expects_notice;      /* of that program's start */
    double started_at;        /* of `next_program`, once there is one */
    double advanced_at;       /* when it got as far with OpenCL as it has */
    double gone_at;           /* or 0 */
    enum call_progress progress;
    struct usage usage;
    struct conditions conditions;
    string_list said;
    string_list complaints;
};

struct watch {
    struct arena *arena;
    struct command_run *run;
    struct call_layer *layer;
    struct watched *running;
    /* Of those that have ended: the one that got furthest, and the last that failed. */
    struct watched *furthest;
    struct watched *last_failed;
    bool fork_failed;
    pid_t witness; /* a child of ours that is not the command's */
    pid_t newest_polled;
};

/* said.c: adds a line of a program's output. Of too many, the latest that tell of trouble stay. */
void keep_said(struct arena *arena, string_list *lines, const char *line);
/* Once its calls have been read: drops the complaints that are not needed, and sets the topics. */
void sum_up_words(struct command_run *run);

/* watched.c */
struct watched *watched_with(const struct watch *watch, pid_t pid);
/* A new process, as a copy of its parent; which may be NULL. */
struct watched *add_process(struct watch *watch, pid_t pid, const struct watched *parent);
/* Whether /proc shows that it runs another file than it did. */
bool runs_another_file(const struct watched *process);
/* Retires `former`, and returns the program that its process has become. That is `path`, or with
 * NULL what /proc shows. */
struct watched *become_program(struct watch *watch, struct watched *former, const char *path);
/* `status` is its wait status, or 0 if that is not known. */
void end_process(struct watch *watch, struct watched *process, int status);
/* Ends the watch, and copies the process that matters most, if there is one, into the target. */
void choose_process(struct watch *watch, struct target *target);

/* observe.c: these read /proc, so the process must still be there. */
void note_launcher(struct watched *process, const char *path);
void note_script(struct watched *process);
void note_sought(struct watched *process, const char *path, int error);
void note_library(struct watched *process, const char *path);
void note_lacking(struct watched *process, const char *function);
void note_asking(struct watched *process, const char *library);
void note_folder(struct watched *process, const char *path);
void note_nodes(struct watched *process);
/* If the process has gone, it keeps the conditions that it has, and this is false. */
bool refresh_conditions(struct watched *process);

/* polling.c */
/* The process, which is added with its ancestors if it is new. NULL unless it is the command's. */
struct watched *find_process(struct watch *watch, pid_t pid);
/* Returns the program that the process is by now. */
struct watched *poll_process(struct watch *watch, struct watched *process);
/* Looks for new processes, and at those that send no notices. */
void poll_processes(struct watch *watch);
/* In seconds, and less than one. */
double time_to_next_poll(const struct watch *watch);

/* notices.c */
/* The listening socket, or -1 with errno set. */
int listen_for_notices(const char *library);
/* Takes those that are waiting. */
void take_notices(struct watch *watch, int listener);

#endif
