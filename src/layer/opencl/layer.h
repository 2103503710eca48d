/* The library that sees a program's OpenCL calls, and can show it only some devices. It has no
 * caller to hold its state, so that is in `layer` and `this_thread`. It never calls malloc, whose
 * locks in this copy of libc would not survive a fork. */
#ifndef CLINFO_LAYER_LAYER_H
#define CLINFO_LAYER_LAYER_H

#include "functions.h"

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A process may have the system's loader, a Python wheel's, and a shim in front of either. */
enum { MOST_LIBRARIES = 4 };
enum { NO_DEVICE = -1 };

/* A loader, or what stands in its place. */
struct library {
    const char *path;
    void *functions[FUNCTION_COUNT]; /* its own; NULL for one that it lacks */
    _Atomic(struct choice *) choice;
};

struct layer_state {
    const char *path;
    struct call_record *record;
    bool records;
    bool chooses;
    struct library libraries[MOST_LIBRARIES];
    int (*register_atfork)(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void *object);
    _Atomic(struct recorded_process *) process; /* from its first call on */
    const struct recorded_process *parent;      /* if that had called before the fork */
    atomic_uint queues_made;
    atomic_bool has_failed[FUNCTION_COUNT]; /* and has not recovered */
    atomic_bool has_launched;
    /* Of the last build that failed. It stays in this process, to tell a second try by. */
    char *failed_source;
    size_t failed_source_size;
};
extern struct layer_state layer;

struct thread_state {
    struct library *library; /* of the call that is beginning */
    bool is_in_call;
    uint8_t slot;         /* in its process's calls: the one that it had last */
    int queue_device;     /* of `queue`, */
    unsigned queues_made; /* as long as no queue has been made since */
    void *queue;
};
extern _Thread_local struct thread_state this_thread;

struct call {
    enum function_id function;
    const uint64_t *arguments;
    struct library *library;
    struct recorded_process *process; /* NULL if the call is not recorded */
    struct recorded_call *slot;
    bool is_inner; /* made by a loader, a layer or a driver, for another call */
    /* These point to the program's own variables, or else to the spare ones. */
    cl_int *error;
    size_t *answer_size;
    cl_int spare_error;
    size_t spare_size;
};

/* Calls the library's own function, or gives CL_INVALID_OPERATION if it has none. */
#define ASK(library, name, ...)                                                                    \
    ((library)->functions[F_##name]                                                                \
         ? ((__typeof__(name) *)(library)->functions[F_##name])(__VA_ARGS__)                       \
         : CL_INVALID_OPERATION)

/* The same for a query of an object. A loader would crash on a driver that lacks it, and the
 * program may never ask it. */
#define ASK_OBJECT(library, name, object, ...)                                                     \
    (driver_has(object, F_##name) ? ASK(library, name, object, __VA_ARGS__) : CL_INVALID_OPERATION)
bool driver_has(const void *object, enum function_id query);

static inline void *as_pointer(uint64_t argument)
{
    return (void *)(uintptr_t)argument; /* NOLINT(performance-no-int-to-ptr) */
}

/* start.c */
/* False if the record cannot be reached. */
bool start_layer(void);
bool is_choosing_devices(void);
struct library *fresh_library(size_t place, const char *path);
/* The program reaches OpenCL through this object unseen. With a choice of devices, that ends it. */
void note_bypass(const char *path);
/* NULL if the record is full. */
struct recorded_process *this_process(const struct library *library);
/* For what is added to the process's lists. */
void lock_process(void);
void unlock_process(void);
/* Zeroed; NULL if there is none. */
void *take_memory(size_t size);

/* entries.c */
enum function_id function_named(const char *name);
/* The address that a program should get for the library's function. */
void *entry_for(struct library *library, enum function_id function, void *address);

/* call.c */
/* Returns the function to call. */
void *begin_call(struct call *call, enum function_id function, const uint64_t *arguments);
void end_call(struct call *call, intptr_t result);

/* results.c */
void note_result(const struct call *call, intptr_t result);

/* vain_queries.c */
void note_vain_query(const struct call *call, cl_int error);
/* Of a call after that one. */
void note_going_on(const struct call *call);

/* devices.c. A device is an index into the process's, or NO_DEVICE. */
/* Asks for a text of a platform or a device, cut to fit. */
void platform_name(const struct library *library, cl_platform_id platform,
                   char name[RECORDED_NAME_SIZE]);
void device_text(const struct library *library, cl_device_id device, cl_device_info query,
                 char text[RECORDED_NAME_SIZE]);
int note_device(const struct call *call, cl_device_id handle);
int device_of_queue(const struct call *call, cl_command_queue queue);
/* Returns how many; 0 if there are too many. */
size_t devices_of_context(const struct library *library, cl_context context,
                          cl_device_id devices[MOST_SEEN_DEVICES]);
void note_limits(const struct call *call, int device);

/* failures.c */
void note_failure(const struct call *call, cl_int error, void *result);
void note_recovery(const struct call *call);

/* arguments.c */
/* The first argument of that kind, or NULL. */
void *argument_of_kind(const struct call *call, enum parameter_kind kind);
/* With `may_ask` false, its objects may be invalid, and nothing is asked about them. */
void describe_arguments(const struct call *call, struct recorded_failure *failure, bool may_ask);

/* choice.c */
/* What to call in the function's place so that only the chosen devices show; or NULL. */
void *choosing_function(enum function_id function);

#endif
