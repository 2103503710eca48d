/* Conditions on devices, for --require and --select. docs/scripting.md has the grammar. */
#ifndef CLINFO_CHECK_H
#define CLINFO_CHECK_H

#include "clinfo/runs.h"

enum operator_kind {
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_MORE,
    OP_AT_LEAST,
    OP_CONTAINS,
    OP_LACKS,
};

/* How the value that the user gave is held against the device's. */
enum comparison {
    COMPARE_TEXT,
    COMPARE_NUMBER, /* with each number of the value */
    COMPARE_VERSION,
    COMPARE_LISTED_VERSION, /* holds when it does for an item; != when no item is equal */
    COMPARE_BITS,           /* = holds when they are all set */
    COMPARE_MEMBER,         /* = holds when it is an item of the list */
    COMPARE_OUTCOME,        /* = holds when the run, or its one workload, has passed */
    COMPARE_FIGURE,
};

enum { VERSION_PARTS = 6, MAX_CONDITION_BYTES = 64 << 10 };

struct version {
    uint64_t parts[VERSION_PARTS];
    size_t count;
};

/* One comparison, such as `type=gpu`. */
struct term {
    const char *source;
    enum operator_kind op;
    enum comparison comparison;
    const char *text;
    bool quoted;
    /* Of a property: */
    enum prop_id id; /* PROP_COUNT for a result */
    uint64_t number;
    struct version version;
    const char *listed_name; /* of the items whose versions count, or NULL for all */
    /* Of a result: */
    enum run_kind run;
    const struct workload *workload; /* NULL for the whole run */
    double figure;                   /* in the workload's unit */
};

/* Holds if any of its terms does. */
struct condition {
    const char *source;
    LIST(struct term) terms;
};
typedef LIST(struct condition) condition_list;

/* Adds the conditions that commas join in `source`. Returns NULL, or what is wrong with it. */
const char *parse_conditions(struct arena *arena, const char *source, condition_list *conditions);
/* The same for the `size` bytes of a file, with a NUL after them. A message starts with `name`. */
const char *parse_condition_file(struct arena *arena, const char *name, char *bytes, size_t size,
                                 condition_list *conditions);
/* The first dotted number in a text such as "OpenCL C 1.2"; its count is 0 if there is none. */
struct version version_in(const char *text, const char **end);
/* The unit of a number, such as "MHz", or "". The table has the peer's, of which one is wrong. */
const char *true_unit(enum prop_id id);
/* Such as "unknown property 'nmae'; did you mean name?" */
const char *unknown_property_text(struct arena *arena, const char *typed);

/* A value that failed, is unknown or does not apply fails every comparison, and one that is known
 * in part fails those that the rest could decide. */
bool term_holds(const struct term *term, const struct platform *platform,
                const struct device *device);
bool condition_holds(const struct condition *condition, const struct platform *platform,
                     const struct device *device);
/* For a term that fails on a value that is known: a hint to show beside the value, or NULL. */
const char *term_remark(struct arena *arena, const struct term *term, const struct chosen *chosen);
/* The RUN_BITs of the results that they read. */
unsigned runs_needed(const condition_list *conditions);
/* Whether the device meets those that read no result. */
bool could_meet(const condition_list *conditions, const struct chosen *chosen);
void request_conditions(struct request *request, const condition_list *conditions, unsigned want);
/* Makes the request keep only the devices that meet them all. */
void select_by(struct request *request, const condition_list *conditions);

struct device_verdict {
    struct chosen chosen;
    LIST(const struct condition *) unmet;
};

struct verdict {
    const condition_list *conditions;
    LIST(struct device_verdict) devices;
    size_t matching;
    size_t required;
    const char *why_none; /* why no device was judged, if the machine may yet have some; or NULL */
};

struct verdict judge(struct arena *arena, const chosen_list *devices,
                     const condition_list *conditions, size_t required);
bool is_unmet(const struct device_verdict *device, const struct condition *condition);

#endif
