/* The command line: one table of options, and a function for each mode. */
#ifndef CLINFO_CLI_H
#define CLINFO_CLI_H

#include "clinfo/print.h"

enum status { STATUS_DONE, STATUS_FAILED, STATUS_TROUBLE };

enum mode {
    MODE_REPORT,
    MODE_HELP,
    MODE_VERSION,
    MODE_COMPLETE,
    MODE_LIST_PROPS,
    MODE_SUMMARY,
    MODE_GET,
    MODE_REQUIRE,
    MODE_IMAGE_FORMATS,
    MODE_SAVE,
    MODE_DIFF,
    MODE_DOCTOR,
    MODE_FIX,
    MODE_SELF_TEST,
    MODE_BENCH,
    MODE_COUNT
};

enum argument_kind {
    ARGUMENT_NONE,
    ARGUMENT_TEXT,
    ARGUMENT_FILE,
    ARGUMENT_PROPERTY,
    ARGUMENT_QUERY
};

struct option_row {
    const char *name;
    const char *argument;
    const char *help;
    enum argument_kind kind;
    enum mode mode;
    char letter;
    bool common; /* --help explains it, and only names the others */
};
extern const struct option_row option_table[];
extern const size_t option_count;

struct options {
    enum mode mode;
    struct listing listing;
    bool json;
    bool yes;
    bool redact;
    bool no_isolate;
    int timeout_ms;
    struct request request; /* breadth, -d, --offline and --null-platform; the mode adds the rest */
    string_list prop_filters;
    LIST(enum prop_id) gets;
    condition_list selection;
    condition_list requirements;
    size_t min_devices; /* 0 when nothing is required */
    const char *from;
    const char *argument;   /* of the mode's option */
    const char *new_report; /* the second file of --diff */
};

/* Returns NULL, or what is wrong. */
const char *parse_options(struct arena *arena, int argc, char **argv, struct options *options);

void print_help(struct page *page);
/* For the shells' completion scripts. False if `what` is no such list. */
bool print_completions(struct page *page, const char *what);

/* Runs the mode, writes its output, and returns the exit status. */
enum status run_command(struct arena *arena, const struct options *options);

#endif
