/* What a command's processes asked of OpenCL, as the library of src/layer/ saw it from inside them.
 * A text is "" when it is not known. Kernel source is never here. */
#ifndef CLINFO_CALLS_H
#define CLINFO_CALLS_H

#include "clinfo/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* An argument of a call under its name in the specification, such as "size" or
 * "local_work_size[1]"; or a limit under its query's name. A pointer is 0 or 1. */
struct named_number {
    const char *name;
    uint64_t value;
};
typedef LIST(struct named_number) number_list;

/* A device that a process was given. */
struct listed_device {
    const char *name;
    const char *platform;
    const char *version; /* CL_DEVICE_VERSION */
    uint64_t type;
    bool has_context;
    uint64_t kernels;          /* launched */
    uint64_t finished_kernels; /* launched before a wait that succeeded */
    number_list limits;        /* asked only once a call has failed */
};

enum { NO_LISTED_DEVICE = -1 }; /* in place of an index into a process's devices */

/* Its calls of clGetDeviceIDs and clCreateContextFromType for one type of device. */
struct device_request {
    uint64_t type;
    unsigned found; /* the most that one call gave */
};

struct seen_query {
    const char *name; /* such as "CL_DEVICE_GLOBAL_MEM_SIZE" */
    int device;
    int error;
    const char *answer; /* as the listing words it; a long one is cut */
};

/* A query, or a search for devices or for a function, that gave an error or nothing. */
struct vain_query {
    const char *function;
    int error;
    bool is_last;     /* after it, the process only released what it had */
    const char *name; /* of the query or the function that it asked for */
    int device;
    uint64_t room;   /* for the answer, */
    uint64_t needed; /* which has this many bytes; 0 if there is none */
    uint64_t type;   /* of the devices that it asked for, */
    bool gave_platform;
    const char *platform;
};

/* One that failed, or one that had not returned. Queries and searches for devices do not fail. */
struct seen_call {
    const char *function;
    int device;
    unsigned seconds; /* that it had been running when the watch ended */
    int error;
    unsigned repeats; /* further failures of the same function, error and kernel */
    bool recovered;   /* the function later succeeded, for the same kernel if it has one */
    bool kernels_followed;
    number_list arguments; /* with the limits of its kernel and the sizes of its objects */
    const char *kernel;
    const char *build_options;
    const char *build_log; /* without the lines of source that it quotes */
};
typedef LIST(struct seen_call) seen_call_list;

/* A process that called OpenCL. One that runs another program, or forks, starts a new one. */
struct process_calls {
    const char *program;
    unsigned pid;
    const char *library;    /* the path of the loader, or of what stands in its place */
    bool forked_after_init; /* its parent had called OpenCL before the fork */
    bool exited;            /* through exit(), and so not by a signal */
    uint64_t count;
    unsigned query_count; /* of platforms and devices */
    bool has_queue;
    bool told_of_trouble; /* in a line about OpenCL or the device, after its last kernel */
    bool asked_for_platforms;
    unsigned platforms;
    LIST(struct device_request) requests;
    LIST(struct listed_device) devices;
    LIST(struct seen_query) last_queries; /* a few of each device; the newest is last */
    struct vain_query *vain_query;        /* the latest, or NULL */
    seen_call_list failures;              /* in their order */
    seen_call_list unfinished;
    bool is_cut; /* it had more devices, failures or threads than the record holds */
};

struct calls {
    const char *unavailable; /* why no call at all could be seen, or NULL */
    bool had_chosen_devices; /* it was shown only some */
    LIST(struct process_calls) processes;
    unsigned unseen; /* processes that used OpenCL by a way that is not seen, or found no room */
};

/* Of the programs that the library went into. False of NULL. */
bool saw_all_calls(const struct calls *calls);
uint64_t kernels_launched(const struct process_calls *process);
/* NULL if the list lacks it. */
const uint64_t *number_named(const number_list *numbers, const char *name);

/* ---- Putting the library into a command (src/collect/calls/) ---- */

/* A device that a command may see. Names, unlike numbers, are the same under every loader. */
struct shown_device {
    const char *platform;
    const char *name;
    unsigned twin; /* how many devices with both those names come before it */
};
typedef LIST(struct shown_device) shown_device_list;

struct report;
struct request;
/* Those that the request keeps, of a report that names every platform and device. */
shown_device_list shown_devices(const struct report *report, const struct request *request);

struct layer_request {
    const char *command;     /* its first word, which is sought on this process's PATH */
    bool records;            /* the calls */
    shown_device_list shown; /* if empty, every device */
};

struct call_layer;

/* Never NULL. It starts a detached process that holds the library for as long as this process or
 * any of the command's lives; so call it before becoming a subreaper. */
struct call_layer *open_layer(struct arena *arena, const struct layer_request *request);
/* Why the library cannot be put into the command, or NULL. With `shown`, do not run it then. */
const char *layer_problem(const struct call_layer *layer);
/* Where the command finds the library; NULL if there is a problem. */
const char *layer_path(const struct call_layer *layer);
/* The environment to run the command in. */
string_list environment_with_layer(const struct call_layer *layer, const string_list *environment);
/* A process's environment as it would be without the library. */
string_list environment_without_layer(const struct call_layer *layer,
                                      const string_list *environment);
/* Replaces this process with the command. Returns errno. */
int execute_in_layer(const struct call_layer *layer, char *const *command,
                     const string_list *environment);

enum call_progress { PROGRESS_NONE, PROGRESS_CONTEXT, PROGRESS_KERNEL };
/* Whether the process has made a context, or launched a kernel. */
enum call_progress progress_of(const struct call_layer *layer, int pid);
/* What has been recorded so far, in the layer's arena. Never NULL. */
struct calls *read_calls(const struct call_layer *layer);
void close_layer(struct call_layer *layer);

#endif
