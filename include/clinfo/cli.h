/* The command line: a table of options, which choose one of the modes in src/cli/. */
#ifndef CLINFO_CLI_H
#define CLINFO_CLI_H

#include "clinfo/print.h"

/* From the mildest to the gravest. */
enum status { STATUS_DONE, STATUS_FAILED, STATUS_TROUBLE };

/* Stands among the properties of --get for a device's P:D. */
#define GET_ID PROP_COUNT

enum colour_choice { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct options {
    const struct mode *mode;
    struct listing listing;
    unsigned runs; /* the RUN_BITs of --self-test and --bench */
    bool summary;
    bool json;
    enum sink_kind sink; /* of stdout, without --json */
    bool diagnoses;      /* --doctor or --report */
    bool report;
    enum colour_choice colour;
    bool yes;
    bool redact;
    bool no_isolate;
    int timeout_ms;
    bool timeout_was_given;
    struct request request; /* breadth, -d, --offline and --null-platform; the mode adds the rest */
    string_list prop_filters;
    LIST(enum prop_id) gets;
    condition_list selection;
    condition_list
        query_selection; /* those of them that read no result, which a worker can judge */
    condition_list requirements;
    size_t min_devices;     /* 0 when nothing is required */
    const char *from;       /* --from, or the second file of --diff */
    const char *old_report; /* the first file of --diff */
    string_list files;      /* of --compare */
    string_list ignored;    /* the names after --ignore, as typed; the mode checks them */
    /* Files to write, each with a row in output_files.c. Stdout is "-", whatever name it had. */
    const char *save;
    const char *junit;
    const char *completion; /* the list that --complete names */
    /* The doctor's target: at most one of these is set. */
    char **command; /* the words after --, and then NULL */
    int pid;
    const char *user;
};

/* Returns NULL, or what is wrong. */
const char *parse_options(struct arena *arena, int argc, char **argv, struct options *options);

/* Runs the mode, writes its output, and returns the exit status. */
enum status run_command(struct arena *arena, const struct options *options);
/* What parse_options() has said, redacted if the arguments ask for that. */
const char *usage_error_as_shown(struct arena *arena, char **argv, const char *problem);

#endif
