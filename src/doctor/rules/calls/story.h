/* Rules that judge a command by its own OpenCL calls, and not by its exit status. */
#ifndef CLINFO_RULES_CALLS_STORY_H
#define CLINFO_RULES_CALLS_STORY_H

#include "../rules.h"

/* The calls of all its processes, added up; or with no kernel, those of its subject. */
struct story {
    struct consultation *consultation;
    struct arena *arena;
    const struct application *target;
    const struct calls *calls;
    const char *name; /* of the program that used OpenCL, which may not be the command */
    bool failed;      /* the command as a whole, and not because it was asked to stop */
    uint64_t kernels;
    uint64_t finished_kernels;
    bool used_a_gpu;        /* for a kernel */
    string_list used;       /* the names of the devices that got a kernel, */
    string_list in_context; /* and a context */
    uint64_t types_found;   /* those that it asked for by name and got, */
    uint64_t types_missed;  /* or never got */
    bool asked_for_all;
    bool found_a_device;
    bool has_queue;
    /* The last of the processes that got furthest, short of a kernel; NULL with no call. */
    const struct process_calls *subject;
};

/* ---- story.c ---- */

/* The first line of the diagnosis, and whether the command was seen to work. */
void tell_how_far(struct consultation *consultation);
/* The program that used OpenCL, or else the command. */
const char *program_name(struct consultation *consultation);
/* False if the command's calls were not recorded, as in a report of 1.1.0. */
bool read_story(struct consultation *consultation, struct story *story);
/* Of the devices that work for the target, or NULL. */
const struct seen_device *working_gpu(const struct story *story);
/* That, or else any other that works; or NULL. */
const struct seen_device *best_device(const struct story *story);
/* Whether its own words say so. */
bool gives_up(const struct story *story);
/* Whether it asked so much of each device that listing them is all that it is for. */
bool only_lists(const struct story *story, const struct process_calls *process);

/* ---- evidence.c ---- */

/* Or NULL. */
const struct listed_device *device_of(const struct process_calls *process, int index);
/* The same device in the report, with all its answers; or NULL. */
const struct object *answers_of(const struct story *story, const struct listed_device *device);
const struct object *answers_of_seen(const struct story *story, const struct seen_device *device);
/* Such as "CL_INVALID_VALUE (-30)". */
const char *error_text(struct arena *arena, int error);
void quote_its_lines(const struct application *target, struct draft *draft);
/* The variables that may have chosen its device. True if it has any. */
bool quote_its_choices(const struct application *target, struct draft *draft);
/* Adds the fix that shows the command only this device, if this shell has it. */
bool offer_device(const struct story *story, struct draft *draft, const char *name);

/* What a device must have for a call to work. Any field may be zero. */
struct requirement {
    const char *extension;
    unsigned version;
    enum prop_id limit;
    uint64_t at_least;
    uint64_t type;
};
/* Offers another working device that has it, or says that there is none. */
void offer_device_with(const struct story *story, struct draft *draft,
                       const struct listed_device *lacking, struct requirement requirement);

/* Where another GPU works, offers to try that in place of this device. */
void offer_other_gpu(const struct story *story, struct draft *draft, const char *name);

/* ---- limits.c and builds.c ---- */

/* Why a call failed. `what` is NULL if that is not known. */
struct breach {
    const char *what;
    const char *advice;
    struct requirement requirement;
};
/* `device` may be NULL. */
struct breach broken_limit(struct arena *arena, const struct seen_call *call,
                           const struct listed_device *device);
struct breach cause_of_build(const struct story *story, const struct seen_call *call,
                             const struct listed_device *device);
/* One that the line names, or that a type or a function in it needs; and that the device lacks. Or
 * NULL. `device` may be NULL. */
const char *missing_extension(struct arena *arena, const char *line, const struct object *device);
/* The first line of the log that tells of an error, or NULL. */
const char *first_error_in(struct arena *arena, const char *log);

/* ---- versions.c ---- */

struct breach lack_of_sharing(const struct story *story, const struct seen_call *call,
                              const struct listed_device *device);
struct breach too_new_for(const struct story *story, const char *function,
                          const struct listed_device *device);

/* ---- faults.c: calls that failed or never returned. True if one is to blame. ---- */
bool check_faults(const struct story *story);

/* ---- questions.c: a search or a query at which it stopped ---- */

/* True if there is a finding. */
bool check_questions(const struct story *story);
/* Such as "clGetDeviceInfo for CL_DEVICE_NAME returned CL_INVALID_VALUE (-30)". */
const char *vain_query_text(struct arena *arena, const struct vain_query *query);
/* Says why, if OpenCL has no GPU here. */
void tell_why_no_gpu(const struct story *story, struct draft *draft);

/* ---- devices.c: which device it took, or why none ---- */
void check_devices_used(const struct story *story);

#endif
