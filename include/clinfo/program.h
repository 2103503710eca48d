/* What the doctor's target was seen to do, when that is a command or a process.
 *
 * A text is NULL where that is said, and otherwise "" when it is not known. */
#ifndef CLINFO_PROGRAM_H
#define CLINFO_PROGRAM_H

#include "clinfo/calls.h"
#include "clinfo/machine.h"

/* What a program's own lines tell of. A redacted report keeps this, and not the lines. */
struct said_topics {
    bool trouble;
    bool giving_up;
    bool falling_back; /* to the CPU */
    bool indecision;
    bool failed_call;
};

struct command_run {
    int status;         /* as a shell gives it */
    const char *signal; /* in words, or NULL */
    bool interrupted;   /* Ctrl-C or its like came while it ran */
    bool still_running; /* a second one ended the watch, so it has no status */
    bool left_running;  /* some of its processes outlived the watch */
    unsigned processes;
    struct calls *calls; /* or NULL */
    string_list said;    /* the lines of its own output about OpenCL or the device, in order */
    string_list
        complaints; /* other lines of trouble, if it failed with no kernel and no failed call */
    string_list choices; /* its own variables that seem to choose a device, as NAME=VALUE */
    struct said_topics said_topics;
    struct fault tracing_fault; /* why none of its processes could send notices */
    string_list unwatched; /* programs that ran without our library, so that only /proc was read */
    /* Only in reports of 1.1.0. */
    bool too_busy;           /* not all system calls of some process were seen */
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
    string_list lacking; /* the first functions that it is linked to, and that its loader lacks */
    string_list drivers; /* the registered libraries that it loaded */
    string_list nodes;   /* the GPU's, that it held open */
    string_list refused; /* those that it could not open; only in reports of 1.1.0 */
    bool failed;
    const char *crash; /* the signal of a fault that ended it, in words; or NULL */
    bool fork_failed;  /* a copy that it made of itself after it had asked */
};

#endif
