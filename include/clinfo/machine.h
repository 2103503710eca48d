/* All that the doctor knows of a machine, as typed values: what was read, and each experiment with
 * its outcome. The rules read nothing else, and a saved report holds all of it.
 *
 * A text is NULL where that is said, and otherwise "" when it is not known. */
#ifndef CLINFO_MACHINE_H
#define CLINFO_MACHINE_H

#include "clinfo/experiment.h"
#include "clinfo/report.h"

struct machine {
    struct system_facts system;
    variable_list variables; /* those that are known to bear on OpenCL */
    unsigned variable_count; /* of the whole environment */
    LIST(struct limit) limits;
    unsigned timeout_ms;
    LIST(struct spoilt_folder) spoilt_folders;
    const char *spare_temporary; /* a folder that works where the usual one does not, or NULL */
    struct registry registry;
    LIST(struct loader_facts) loaders; /* every libOpenCL.so.1, in the linker's order */
    const char *interceptor;           /* a preloaded library that takes calls first, or NULL */
    LIST(struct layer) layers;
    LIST(struct driver) drivers;
    const char *android_driver; /* or NULL */
    gpu_list gpus;
    struct kernel_modules modules;
    struct kernel_log kernel_log;
    struct package_index packages;
    struct windows_facts *windows; /* NULL on any other system */
    struct outcome as_found;       /* of all the drivers together, as the listing had them */
    LIST(struct experiment) experiments;
    bool tried_once; /* by a release that repeated no experiment, so that one try has to do */
};

/* NULL when it is not set. */
const char *machine_variable(const struct machine *machine, const char *name);

#endif
