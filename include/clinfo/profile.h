/* What is compared of a report. A profile holds nothing of the report's memory, and shares whatever
 * it has in common with the other profiles of its pool, so a thousand machines cost little more
 * than the ways in which they differ. */
#ifndef CLINFO_PROFILE_H
#define CLINFO_PROFILE_H

#include "clinfo/lookup.h"
#include "clinfo/runs.h"

enum aspect {
    ASPECT_FAILURES = 1 << 0,
    ASPECT_SELF_TEST = 1 << 1,
    ASPECT_BENCH = 1 << 2,
    ASPECT_HOST = 1 << 3,
};

/* What makes a difference. */
struct focus {
    const struct request *request; /* chooses the devices */
    /* The reports are of one machine, so UUIDs and bus addresses pair its devices, and count. */
    bool one_machine;
    bool rows[PROP_COUNT];
    bool rows_are_named; /* by the user, so each must be known */
    unsigned aspects;
};

struct focus focus_on_everything(const struct request *request, bool one_machine);
/* Only these rows, whether or not they would count otherwise. */
void focus_on_rows(struct focus *focus, const enum prop_id *ids, size_t count);
/* Leaves out the properties and aspects that commas join. Returns NULL, or what is wrong. */
const char *focus_ignore(struct arena *arena, struct focus *focus, const char *names);
bool focus_has_scope(const struct focus *focus, enum scope scope);

/* Equal traits of one pool are the same pointer. */
struct traits {
    /* A row that does not apply says so itself, as its gate's inputs may have been left out. */
    struct object object;
    result_list outcomes; /* of the self-test and the benchmark, without details or figures */
    size_t known;         /* how many rows and outcomes */
    /* What is compared: the same traits, but for the memory sizes that round_sizes() changed. */
    const struct traits *rounded;
};

/* The loader, a platform or a device. */
struct part {
    const struct traits *traits;
    const struct part *platform; /* a device's */
    int number;
    size_t device_count;   /* a platform's, of those that are chosen */
    bool lacks_some;       /* of its platforms or devices, as a paste that is cut off may */
    const double *figures; /* one for each outcome, and 0 where it has none */
};
typedef LIST(struct part) part_list;

/* A fact of the host, a failure, or an error of the diagnosis. */
struct statement {
    const char *subject;
    const char *text;
    size_t count;      /* how often it was stated */
    enum prop_id item; /* the step that failed */
    bool is_fatal;     /* a failure that the worker did not survive */
    bool is_optional;  /* a fact that not every report looks up, so its absence says nothing */
};
/* Sorted by subject. */
typedef LIST(struct statement) statement_list;

struct profile {
    struct part loader;
    part_list platforms;
    part_list devices;
    enum report_source source;
    bool made_null_calls;
    bool omits_platforms;           /* it was saved with -d or --select */
    bool is_cut;                    /* a paste, inside or at its end */
    const statement_list *failures; /* those that no row shows */
    const statement_list *errors;   /* by the id of the finding */
    const statement_list *host;     /* NULL if unknown */
};

/* Starts as {.focus = ..., .kept.arena = ...}. */
struct pool {
    const struct focus *focus;
    struct lookup kept;
    LIST(struct traits *) devices;
    struct text key; /* room to build one in, which holds no memory between calls */
};

struct profile *profile_of(struct pool *pool, const struct report *report);
/* Makes the memory sizes of the pool's devices compare as equal where they are within 1%. */
void round_sizes(struct pool *pool);

bool profile_lacks_some(const struct profile *profile);
/* "loader", "platform" or "device". */
const char *part_kind(enum scope scope);
/* Its name, or `otherwise`. */
const char *part_name(const struct part *part, const char *otherwise);
/* NULL if the device did not run that workload. */
const struct result *outcome_like(const struct part *device, const struct result *outcome);
/* "" for a test. */
const char *unit_of(const struct result *outcome);
/* 0 if it has none, or `outcome` is NULL. */
double figure_of(const struct part *device, const struct result *outcome);

#endif
