/* What the parts of clinfo's side of the library share. */
#ifndef CLINFO_COLLECT_CALLS_PARTS_H
#define CLINFO_COLLECT_CALLS_PARTS_H

#include "clinfo/call_record.h"
#include "clinfo/calls.h"

struct call_layer {
    struct arena *arena;
    const char *problem;
    const char *path;
    int record_file;
};

/* holder.c: starts the process whose descriptors name the two files. Returns the library's path, or
 * NULL with the cause in *problem. */
const char *start_holder(struct arena *arena, int library, int record, const char **problem);

/* obstacle.c: what keeps the library out of the program, or NULL. A static program can still pass
 * it on to others. */
const char *obstacle_in(struct arena *arena, const char *command, bool static_will_do);

/* reader.c: any bytes will do. */
struct process_calls read_process(struct arena *arena, const struct recorded_process *from);

#endif
