/* From a file's bytes to reports. */
#ifndef CLINFO_READ_H
#define CLINFO_READ_H

#include "clinfo/report_json.h"

enum {
    MAX_REPORT_BYTES = 64 << 20,
    MAX_REPORT_DEPTH = 32,
    MAX_RUNS = 1000,     /* in one text */
    MAX_LINES = 2000000, /* from the first that may be of a dump to the last */
    /* The memory that parsed JSON may take: this much, and so much more for each byte. */
    TREE_MEMORY_BASE = 16 << 20,
    TREE_MEMORY_PER_BYTE = 24,
};

/* Parts of a saved report that a caller can do without, to read it faster. */
enum skipped_part {
    SKIP_NOTHING = 0,
    SKIP_UNADVERTISED = 1 << 0,
    SKIP_NULL_PLATFORM = 1 << 1,
    SKIP_FACTS = 1 << 2, /* `machine` and `application`; `host_json` is still read */
    SKIP_IMAGE_FORMATS = 1 << 3,
};

/* Values that have been read before, as devices and machines are mostly alike. Reports that were
 * read with it point into its arena. */
struct read_cache *read_cache_new(struct arena *arena);

struct reading {
    struct arena *arena;
    unsigned skipped_parts;
    struct read_cache *cache; /* or NULL */
    bool takes_failed_start;  /* text that shows only how clinfo died counts as a run */
};

/* What one run of clinfo printed or saved. Pasted text can hold several. */
struct dump {
    struct report *report;
    size_t first_line; /* in the file, from 1 */
    bool is_in_text;   /* the file is more than this run's JSON */
    bool is_packed;    /* it is the data at the end of what --report prints */
    const char *name;  /* of the machine, where each of its lines starts as "node1: "; or NULL */
};
typedef LIST(struct dump) dump_list;

/* Reads our JSON, the peer's, or pasted text, in UTF-8 or in UTF-16 with its byte order mark.
 * `bytes` has a NUL after `size` bytes, and may be changed; the reports do not point into it. An
 * empty list comes with its cause in *problem. */
dump_list dumps_parse(const struct reading *reading, char *bytes, size_t size,
                      const char **problem);

/* For a file of several runs. It is not in doubt if no other run differs from the fullest. */
const struct dump *fullest_run(const dump_list *dumps);
enum run_relation {
    RUN_DIFFERS,
    RUN_REPEATS,   /* it says the same, or a part of it */
    RUN_WAS_EMPTY, /* it came first and found no device, or it shows nothing */
};
enum run_relation relation_of_run(const struct dump *other, const struct dump *fullest);

#endif
