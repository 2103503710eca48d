/* The meaning of a system call's arguments. */
#ifndef CLINFO_WATCH_CALLS_H
#define CLINFO_WATCH_CALLS_H

#include "../channel.h"

#include <sys/types.h>

enum touch_kind kind_of_open(uint64_t flags);
/* The file behind a task's descriptor, or its working directory for AT_FDCWD. */
bool path_of_descriptor(pid_t task, int descriptor, char path[LONGEST_PATH]);
/* `name` as the task's openat() would take it. False for no name, as fstat() gives. */
bool absolute_path(pid_t task, int directory, const char *name, char path[LONGEST_PATH]);
/* Whether an ioctl is a failure on a device node. If so, `path` is the node's. */
bool is_failed_control(pid_t task, int descriptor, uint64_t request, int error,
                       char path[LONGEST_PATH]);

#endif
