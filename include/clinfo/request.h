/* What one run wants: the collector asks the drivers for this much, and the printers show this
 * much of a report, however much more a saved one holds. */
#ifndef CLINFO_REQUEST_H
#define CLINFO_REQUEST_H

#include "clinfo/report.h"

enum want {
    WANT_ASKED = 1,
    WANT_SHOWN = 2,
    WANT_FIRST = 4, /* `keep` reads it, so it is asked of devices that are then dropped */
};

enum breadth { BREADTH_ADVERTISED, BREADTH_ANSWERED /* -a */, BREADTH_ALL /* -A */ };

struct device_number {
    int platform;
    int device;
};

struct caller;

/* Work that runs on each chosen device after the queries, one task at a time. */
struct task {
    const char *id;
    struct answer (*run)(struct caller *caller, const struct object *device);
};

struct tasks {
    const struct task *items;
    size_t count;
    bool may_overlap; /* nothing is timed, so all devices run them at once */
};

/* A task's answer has these numbers, with the measurements in millionths, and one text: why it
 * failed or was skipped, or a remark. */
enum task_field {
    TASK_STATUS,
    TASK_VALUE,
    TASK_HOST_VALUE,
    TASK_ELEMENTS,
    TASK_WARNS,
    TASK_FIELD_COUNT
};
enum task_status { TASK_PASSED, TASK_FAILED, TASK_SKIPPED };

struct request {
    uint8_t wants[PROP_COUNT];
    enum breadth breadth;
    bool offline;
    bool null_platform;
    LIST(struct device_number) devices; /* -d; empty for all */
    bool (*keep)(const void *context, const struct platform *platform, const struct device *device);
    const void *keep_context;
    string_list selection; /* the source of the conditions behind `keep`, for a worker to parse */
    const struct tasks *tasks;
    unsigned runs; /* the RUN_BITs of the results that are shown or judged; no worker reads it */
};

/* Also asks for the rows that this row's gate reads. */
void request_want(struct request *request, enum prop_id id, unsigned want);
/* Every query of the scope, but for the obscure ones unless the breadth is wider. */
void request_want_scope(struct request *request, enum scope scope, unsigned want);
void request_want_null_calls(struct request *request);
/* All that plain clinfo shows. */
struct request request_for_listing(void);
/* All that the doctor reads from a report. */
struct request doctor_request(void);
/* All that --save holds. */
struct request request_for_everything(void);

bool request_is_narrowed(const struct request *request);
/* By -d alone, before any answer is in. */
bool request_names_platform(const struct request *request, const struct platform *platform);
bool request_names_device(const struct request *request, const struct platform *platform,
                          const struct device *device);
/* By -d and --select. */
bool request_keeps_platform(const struct request *request, const struct platform *platform);
bool request_keeps_device(const struct request *request, const struct platform *platform,
                          const struct device *device);
bool request_shows(const struct request *request, const struct object *object, enum prop_id id);
/* Whether a live run with this request would have met the failure. */
bool request_meets(const struct request *request, const struct report *report,
                   const struct failure *failure);

struct chosen {
    const struct platform *platform;
    const struct device *device;
};
typedef LIST(struct chosen) chosen_list;
/* The online devices that the request keeps. */
chosen_list request_choose(const struct request *request, const struct report *report);
/* Such as "0:1 Mali-T628". */
const char *device_title(struct arena *arena, const struct platform *platform,
                         const struct device *device);

#endif
