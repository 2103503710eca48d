/* The functions of workloads.def. */
#ifndef CLINFO_WORKLOADS_TASKS_H
#define CLINFO_WORKLOADS_TASKS_H

#include "job.h"

#define TEST(function, ...)                                                                        \
    struct answer function(struct caller *caller, const struct object *device);
#define FIGURE TEST
#include "clinfo/workloads.def"
#undef TEST
#undef FIGURE

#endif
