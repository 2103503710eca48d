/* Between the files of this folder. Each may run after vfork() or in a signal handler, so none
 * allocates or waits for a lock. */
#ifndef CLINFO_LAYER_PROCESS_PARTS_H
#define CLINFO_LAYER_PROCESS_PARTS_H

#include "process.h"

#include "clinfo/notice.h"

#include <stdbool.h>

/* A function of the program's C library, and ours that stands before it. Ours has a C library of
 * its own, whose errno, environ and streams the program never sees. */
struct stand_in {
    const char *name;
    void *ours;
    void **real;
};
#define STAND_IN(name)                                                                             \
    {                                                                                              \
#name, (void *)our_##name, (void **)&real.name                                             \
    }

/* notify.c */
/* Does nothing if no clinfo listens. */
void notify(enum notice_kind kind, int child, int number, const char *text);

/* Each list ends with an entry that has no name. */
extern const struct stand_in exec_stand_ins[];    /* exec.c */
extern const struct stand_in wait_stand_ins[];    /* wait.c */
extern const struct stand_in output_stand_ins[];  /* output.c */
extern const struct stand_in sandbox_stand_ins[]; /* notify.c */

/* exec.c */
void find_environment(struct link_map *program);

/* output.c */
void overhear_streams(struct link_map *program);
/* From now on, lines about a device count too. */
void overhear_more(void);

#endif
