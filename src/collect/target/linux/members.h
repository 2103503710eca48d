/* The processes of a command, while it runs. */
#ifndef CLINFO_APPLICATION_MEMBERS_H
#define CLINFO_APPLICATION_MEMBERS_H

#include "../../watch/linux/tracer.h"
#include "target.h"

/* One process while it is one program. A build script may have millions, so each has its own
 * memory. */
struct member {
    struct member *next;
    struct arena arena;
    pid_t pid;
    bool is_polled;            /* and not traced */
    bool is_busy;              /* traced, but too busy for all its calls to be seen */
    bool is_gone;              /* a polled one is kept after its end, for its log */
    bool forked_late;          /* it is a copy of a process that had asked for platforms */
    const char *direct_driver; /* that it calls with no loader between; or NULL */
    bool loader_ruled_out;     /* it has none built in */
    double since;              /* when it got as far with OpenCL as it has */
    struct usage usage;
    struct conditions conditions;
    string_list touched; /* between loading a loader and being seen to ask it */
};

struct crew {
    struct arena *arena;
    struct command_run *run;
    struct member *members;
    /* Of those that have ended, the one that matters most, and the last that found no loader. */
    struct member *user;
    struct member *seeker;
    struct member *last_sound; /* the last that had a driver and ended well, unless it is `user` */
    bool fork_failed;
    pid_t newest_polled;
};

/* members.c */
struct member *member_of(const struct crew *crew, pid_t pid);
/* `parent` may be NULL. */
struct member *add_member(struct crew *crew, pid_t pid, const struct member *parent);
void retire(struct crew *crew, struct member *member);
/* Retires them all, and copies the one that matters most, if there is one, into the target. */
void choose_member(struct crew *crew, struct target *target);

/* usage.c */
void note_event(void *crew, const struct event *event);
void note_touch(struct member *member, const struct touch *touch);
void note_library(struct member *member, const char *path);
/* False if the process has gone, and then it keeps the conditions that it has. */
bool refresh_conditions(struct member *member);
/* Settles whether a loader was asked, where no reading of a vendors folder has shown it. */
void conclude_usage(struct member *member);

/* polling.c: for where tracing is denied, and for the children of a setuid program. Looks for new
 * children of the polled members, and at what each has loaded. */
void poll_crew(struct crew *crew);
/* Looks at what one has loaded. */
void poll_member(struct member *member);

/* linker_aid.c: for where tracing is denied. */
struct linker_aid {
    const char *folder; /* NULL when there is no aid */
    const char *logs;
    int decoy; /* or -1 */
};
/* Adds to the command's environment. SIGIO comes when a program waits to be admitted. */
struct linker_aid start_linker_aid(struct arena *arena, string_list *environment);
/* Reads the programs that are waiting at their start, and lets them go on. */
void admit_programs(struct linker_aid *aid, struct crew *crew);
/* Adds what the logs say to the members, and clears up. */
void end_linker_aid(struct linker_aid *aid, struct crew *crew);

#endif
