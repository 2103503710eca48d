/* The state that the parts of collect() share. */
#ifndef CLINFO_OPENCL_SESSION_H
#define CLINFO_OPENCL_SESSION_H

#include "clinfo/opencl.h"
#include "clinfo/os.h"

enum { PLATFORM_NOT_FOUND = -1001 };

/* The driver's handles for one platform of the report. */
struct handles {
    bool present;
    cl_platform_id platform;
    const struct opencl *api; /* its own functions when the loader is bypassed, or NULL */
    cl_device_id *online;     /* NULL, as each of them is, if it could not be paired */
    cl_device_id *offline;
    cl_context offline_context; /* offline devices last as long as it does */
};

/* A platform that was taken from its driver, with no loader. */
struct direct {
    cl_platform_id platform;
    const struct opencl *api;
};

struct session {
    const struct collection *collection;
    const struct request *request;
    struct report *report;
    const struct sink *sink;
    struct opencl api;
    bool bypassing; /* the loader */
    LIST(struct direct) direct;
    bool is_resuming; /* an earlier worker has listed the platforms */
    struct lock *sink_lock;
    struct arena arena;
    struct handles *handles; /* one for each platform, and one for the NULL platform */
    LIST(struct place) hangs;
    bool deferring; /* still putting off whatever is like one of `hangs` */
    /* The devices for clCreateContext(NULL, ...): [default] and [other]. */
    struct null_context {
        cl_device_id device;
        int platform;
    } null_contexts[2];
    bool shares_contexts; /* a probe's context counts for those two */
    int null_platform;    /* the platform that NULL-platform calls reach, or NOWHERE */
};

/* What a query is put to: a device, a platform, or with neither, the loader. */
struct queried {
    const struct platform *platform;
    const struct device *device;
    void *handle;
};

/* caller.c */
struct caller caller_open(struct session *session, size_t slot);
void caller_close(struct caller *caller);
void caller_begin(struct caller *caller, struct place place);
/* Passes on the answer for the place that the caller is at, or for another. */
void emit(struct session *session, struct caller *caller, struct answer answer);
void emit_at(struct session *session, struct place place, struct answer answer);
/* Passes on an error or a malformed answer as a failure of the caller's last call, if that call
 * should have worked. */
void emit_failure(struct session *session, struct caller *caller, struct answer answer);
struct answer text_answer(struct arena *arena, const char *text);
struct answer error_answer(cl_int error);
struct answer malformed_answer(struct caller *caller, const char *why);
/* Runs the jobs on several threads, unless the collection is serial. */
void run_overlapped(struct session *session, struct caller *caller, const struct queried *items,
                    size_t count,
                    void (*job)(struct session *, struct caller *, const struct queried *));

/* query.c: one clGet*Info call, with `handles` as its leading arguments. */
struct getter {
    const char *name;
    cl_int (*get)(const struct opencl *api, void *const *handles, cl_uint id, size_t size,
                  void *value, size_t *size_out);
    void *handles[2];
};
struct getter platform_getter(cl_platform_id platform);
struct getter device_getter(cl_device_id device);
struct answer query(struct caller *caller, struct getter getter, const struct prop *prop);

/* decode.c */
size_t wire_size(enum wire wire);
struct answer decode(struct arena *arena, const struct prop *prop, const unsigned char *bytes,
                     size_t size, size_t item_size);

/* loader.c */
bool open_loader(struct session *session, struct caller *caller);
void ask_loader_info(struct session *session, struct caller *caller);
void *extension_function(struct caller *caller, void *library, const char *name);

/* drivers.c */
typedef LIST(void *) handle_list;
const char *library_of(struct arena *arena, cl_platform_id platform);
/* Loads the drivers, and lists their platforms, as a loader would. */
handle_list platforms_of_drivers(struct session *session, struct caller *caller);
/* Of one of those platforms; NULL for any other. */
const struct opencl *functions_of(const struct session *session, cl_platform_id platform);
bool is_icd_2(cl_platform_id platform);
void examine_last_driver(struct session *session, struct caller *caller);
void ask_absent_drivers(struct session *session, struct caller *caller);
void find_registrations(struct session *session, struct caller *caller);

/* pairing.c: a driver may list its platforms and devices in another order each time it is loaded.
 * These find, for each of the report's, the handle that gives the answers which it already has. */
void pair_platforms(struct session *session, struct caller *caller, handle_list handles);
cl_device_id *pair_devices(struct session *session, struct caller *caller,
                           const device_list *devices, cl_device_id *handles);

/* enumerate.c */
bool list_platforms(struct session *session, struct caller *caller);
void list_devices(struct session *session, struct caller *caller, const struct platform *platform);
/* A context's devices, in the session's or the caller's arena. */
cl_int context_devices(struct caller *caller, struct arena *arena, cl_context context,
                       cl_device_id **devices, size_t *count);

/* due.c: whether the row is still to be asked, and if so, begins the caller at its place. */
bool begin_if_due(struct session *session, struct caller *caller, const struct queried *queried,
                  enum prop_id id);

/* probe.c: the rows that need a context. */
void probe_device(struct session *session, struct caller *caller, const struct queried *queried);

/* null_platform.c */
void find_null_platform(struct session *session, struct caller *caller);
void ask_null_calls(struct session *session, struct caller *caller);
/* Creates a context with no properties. That is the very call that the NULL-platform section
 * makes for two of the devices, so for them the result is recorded there too. */
cl_context create_plain_context(struct session *session, struct caller *caller, cl_int *error);

#endif
