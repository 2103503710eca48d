/* What POSIX leaves to each system. src/os/linux/, macos/ and freebsd/ each provide it. */
#ifndef CLINFO_OS_POSIX_SYSTEM_H
#define CLINFO_OS_POSIX_SYSTEM_H

#include "clinfo/os.h"

#include <sys/types.h>

/* Whether a driver can be loaded into a process that was forked and not executed. */
extern const bool drivers_survive_fork;

/* A close-on-exec file of that size with no name, for shared memory; or -1. */
int nameless_file(size_t size);
/* A handle for execute_program() on this program's file, or -1 if executing that file would not
 * give the same program. */
int open_own_program(void);
/* Returns only on failure. */
void execute_program(int program, char *const *arguments, char *const *environment);
/* Has this process killed when its parent ends, where the system can. */
void bind_to_parent(void);
/* The processor time that a process group has used; negative if that is not known. */
double group_processor_seconds(pid_t leader);
/* The instruction that a signal interrupted, from its handler's last argument; or NULL. */
const void *interrupted_code(const void *context);

/* child.c: an inherited, ignored SIGCHLD would lose the children's statuses. A user's command gets
 * it back just before it is executed. */
void keep_child_statuses(void);
void restore_child_signal(void);

/* circumstances.c: applies all of the launch but its environment. Returns errno. */
int take_on(const struct launch *launch);

#endif
