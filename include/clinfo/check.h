/* Conditions on devices, for --require and --select. docs/scripting.md has the grammar. */
#ifndef CLINFO_CHECK_H
#define CLINFO_CHECK_H

#include "clinfo/request.h"

enum operator_kind { OP_EQUAL, OP_UNEQUAL, OP_LESS, OP_AT_MOST, OP_MORE, OP_AT_LEAST, OP_CONTAINS };

/* How the value that the user gave is held against the device's. */
enum comparison {
    COMPARE_TEXT,
    COMPARE_NUMBER, /* with each number of the value */
    COMPARE_VERSION,
    COMPARE_BITS,   /* = holds when they are all set */
    COMPARE_MEMBER, /* = holds when it is an item of the list */
};

enum { VERSION_PARTS = 6 };

struct version {
    uint64_t parts[VERSION_PARTS];
    size_t count;
};

struct condition {
    const char *source;
    enum prop_id id;
    enum operator_kind op;
    enum comparison comparison;
    const char *text;
    uint64_t number;
    struct version version;
};
typedef LIST(struct condition) condition_list;

/* Adds the conditions that commas join in `source`. Returns NULL, or what is wrong with it. */
const char *parse_conditions(struct arena *arena, const char *source, condition_list *conditions);
/* The first dotted number in a text such as "OpenCL C 1.2"; its count is 0 if there is none. */
struct version version_in(const char *text, const char **end);

/* A failed, unknown or inapplicable value fails every comparison. */
bool condition_holds(const struct condition *condition, const struct platform *platform,
                     const struct device *device);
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
};

struct verdict judge(struct arena *arena, const chosen_list *devices,
                     const condition_list *conditions, size_t required);

#endif
