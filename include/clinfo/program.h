/* What the doctor's target was seen to do, when that is a command or a process.
 *
 * A text is NULL where that is said, and otherwise "" when it is not known. */
#ifndef CLINFO_PROGRAM_H
#define CLINFO_PROGRAM_H

#include "clinfo/machine.h"

struct command_run {
    int status;         /* as a shell gives it */
    const char *signal; /* in words, or NULL */
    bool interrupted;   /* by Ctrl-C or its like */
    unsigned processes;
    struct fault tracing_fault; /* why its system calls were not seen */
    string_list unwatched;      /* programs with privileges, which tracing would have taken away */
    bool too_busy; /* not all calls of some process were seen, but only what it had loaded in the
                      end */
    bool left_running;       /* some of its processes outlived it, and were let go */
    bool environment_missed; /* it ended before that could be read, so this shell's stands in */
};

enum opencl_use {
    USE_NONE,
    USE_SOUGHT, /* it looked for a loader, and found none */
    USE_LOADED, /* it has a loader, and did not ask that for platforms */
    USE_ASKED,
    OPENCL_USE_COUNT
};

enum loader_source {
    SOURCE_SYSTEM,
    SOURCE_PRELOAD,
    SOURCE_LIBRARY_PATH,
    SOURCE_RPATH,
    SOURCE_BUNDLED, /* by a path that the program or one of its libraries has */
    SOURCE_BUILT_IN,
    LOADER_SOURCE_COUNT
};

/* A name under which it looked for the loader in vain. */
struct sought_name {
    const char *name;
    const char *path;   /* the best of the places where it looked */
    struct fault fault; /* there; none for a file that the linker turned down */
    bool searched;      /* the linker's folders were, so the program gave no path */
};

/* Of the one process that matters most, when a command has several. */
struct program {
    const char *path;
    const char *architecture;
    bool is_foreign; /* to this program, so no worker can stand in for it */
    enum opencl_use use;
    bool lost_files;    /* its loader, an .icd file or a bundled library is no longer there */
    const char *loader; /* or NULL */
    enum loader_source source;
    const char *conda_prefix; /* of the loader, or NULL */
    LIST(struct sought_name) sought;
    string_list drivers; /* the registered libraries that it loaded */
    string_list nodes;   /* the GPU's, that it opened */
    string_list refused; /* those that it tried to open, and could not */
    bool failed;
    const char *crash; /* the signal of a fault that ended it, in words; or NULL */
    bool fork_failed;  /* a copy that it made of itself after it had asked */
};

#endif
