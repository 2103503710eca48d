/* The table of options, and the state of parsing by it. */
#ifndef CLINFO_CLI_OPTIONS_H
#define CLINFO_CLI_OPTIONS_H

#include "clinfo/cli.h"

/* In the order of --help. */
enum option_id {
    O_LIST,
    O_SUMMARY,
    O_GET,
    O_PROP,
    O_IMAGE_FORMATS,
    O_ALL,
    O_ALWAYS_ALL,
    O_OFFLINE,
    O_NULL_PLATFORM,
    O_DOCTOR,
    O_REPORT,
    O_COMMAND,
    O_PID,
    O_USER,
    O_FIX,
    O_YES,
    O_SELF_TEST,
    O_BENCH,
    O_DEVICE,
    O_SELECT,
    O_REQUIRE,
    O_MIN_DEVICES,
    O_LIST_PROPS,
    O_SAVE,
    O_REDACT,
    O_FROM,
    O_DIFF,
    O_COMPARE,
    O_IGNORE,
    O_HUMAN,
    O_RAW,
    O_JSON,
    O_HTML,
    O_MARKDOWN,
    O_JUNIT,
    O_COLOR,
    O_TIMEOUT,
    O_NO_ISOLATE,
    O_COMPLETE,
    O_HELP,
    O_VERSION,
    OPTION_COUNT
};

typedef uint64_t option_set;
#define OPTION(id) ((option_set)1 << (id))
#define REQUIREMENT_OPTIONS (OPTION(O_REQUIRE) | OPTION(O_MIN_DEVICES))
#define DIAGNOSIS_OPTIONS (OPTION(O_DOCTOR) | OPTION(O_REPORT))
#define TARGET_OPTIONS (OPTION(O_COMMAND) | OPTION(O_PID) | OPTION(O_USER))
/* What goes with any mode that shows one report. */
#define REPORT_OPTIONS                                                                             \
    (OPTION(O_FROM) | OPTION(O_REDACT) | OPTION(O_NO_ISOLATE) | REQUIREMENT_OPTIONS)

enum argument_kind {
    ARGUMENT_NONE,
    ARGUMENT_TEXT,
    ARGUMENT_FILE,
    ARGUMENT_FILES, /* every operand is one, so other options may come between */
    ARGUMENT_PROPERTY,
    ARGUMENT_IGNORABLE,
    ARGUMENT_CONDITION,
    ARGUMENT_QUERY,
    ARGUMENT_USER,
    ARGUMENT_PID,
    ARGUMENT_COMMAND,
    ARGUMENT_WHEN, /* only after =, and it may be left out */
};

struct option_row {
    const char *name; /* without the dashes, so empty for -- itself */
    const char *argument;
    const char *help;
    const char *heading; /* that --help puts before it */
    enum argument_kind kind;
    char letter;
    bool anywhere; /* it needs no place in a mode's `allows` */
};
extern const struct option_row option_table[OPTION_COUNT];

struct parser {
    struct arena *arena;
    struct options *options;
    option_set seen;
    string_list operands;
    string_list condition_files;
};

static inline bool was_given(const struct parser *parser, enum option_id id)
{
    return parser->seen & OPTION(id);
}

/* Each returns NULL, or what is wrong. */
const char *parse_argument(struct parser *parser, enum option_id id, const char *text);
/* `source` names the option or the variable. */
const char *parse_timeout(struct parser *parser, const char *source, const char *text);
/* The mode that each option chooses, unless another option's mode allows it. */
extern const struct mode *const mode_table[OPTION_COUNT];
/* Sets the mode from all the options, and refuses those that do not go with it. */
const char *choose_mode(struct parser *parser);
/* Refuses an output file that is an input or another output, or holds anything but an earlier
 * output of its kind. One that leads to stdout is renamed "-". */
const char *check_output_files(const struct parser *parser);

#endif
