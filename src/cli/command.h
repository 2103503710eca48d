/* One run of the program, and the modes. command.c takes every mode through the same steps. */
#ifndef CLINFO_CLI_COMMAND_H
#define CLINFO_CLI_COMMAND_H

#include "options.h"

#include "clinfo/doctor.h"
#include "clinfo/mode_json.h"
#include "clinfo/print.h"
#include "clinfo/read.h"
#include "clinfo/redact.h"

enum failure_rule {
    FAILURES_FAIL,    /* each is told on stderr, and makes the status 1 */
    FAILURES_AS_PEER, /* each is told, and counts only where it would stop the peer */
    FAILURES_GRADED,  /* the mode shows and weighs them itself */
};

/* What command.c says, after the mode's own output, of drivers' failures and of having no device.
 */
struct reporting {
    enum failure_rule failures;
    bool json_has_failures; /* the mode's own JSON does, so they are not added to it */
    bool hides_messages;    /* what the drivers printed stays off stderr */
    bool hints_at_cause;    /* with no device, the doctor's findings go to stderr */
    bool needs_device;      /* with no device and no hint, a line says so */
};

struct command {
    struct arena *arena;
    const struct options *options;
    struct host host;
    struct isolation isolation;
    struct request request; /* what is shown */
    struct report *report;
    struct reporting reporting;    /* starts as the mode's; its hooks may adjust it */
    const struct verdict *verdict; /* on the requirements, by the time of `show`; or NULL */
    void *state;                   /* the mode's own, from one hook to the next */
    struct page out;
    struct page err;
    struct document document;      /* what `show` has described; command.c prints it */
    bool shows_diagnosis;          /* the document has the report's */
    json_object *json;             /* what is printed in its place with --json; else NULL */
    struct read_cache *read_cache; /* what source.c keeps from one file to the next */
    struct redactor redactor;      /* what redaction.c keeps */
    bool saves_over_input;         /* the file after --save holds what a pipe gave --from */
    string_list complaints;
    int out_file;      /* where `out` goes: stderr, if a file named "-" has taken stdout */
    int document_file; /* stdout */
    int out_error;
};

/* The hooks run in this order. Each may be NULL, but not all of `obtain`, `show` and `print`. */
struct mode {
    option_set allows;  /* beside its own option and those that go anywhere */
    const char *nature; /* why it refuses some, such as "works on this machine"; or NULL */
    struct reporting reporting;
    /* Adds to command->request, which has the options' breadth, choice and conditions. */
    void (*request)(struct command *command);
    /* Sets command->report, or returns false after a complaint. The report is then redacted and
     * saved if the options say so. With no `obtain`, `show` does all the work. */
    bool (*obtain)(struct command *command);
    /* Adds to command->document, whatever the format. If it gives that no `kind`, a page is about
     * command->report, and goes on to show the rest of it. */
    enum status (*show)(struct command *command);
    /* For a layout that is only ever text: writes it to command->out, except with --json. */
    void (*print)(struct command *command);
    /* With --json, adds the mode's keys to command->json. */
    void (*add_json)(struct command *command);
    /* Writes the JSON document to command->out, in place of command.c. It includes the keys that
     * command->json holds by then, such as "verdict", and does not free that. */
    void (*write_json)(struct command *command);
};

extern const struct mode application_mode, compare_mode, complete_mode, diff_mode, doctor_mode,
    fix_mode, get_mode, help_mode, image_formats_mode, listing_mode, property_list_mode,
    require_mode, results_mode, save_mode, summary_mode, version_mode;
extern const struct mode chosen_command_mode;

/* obtain.c */
/* An `obtain` for modes that need no more than they show. */
bool obtain_shown(struct command *command);
/* The same with another request, to which it adds what conditions and --save need. */
bool obtain_asked(struct command *command, struct request asked);
/* `asked`, with what conditions and --save need. */
struct request completed_request(const struct command *command, struct request asked);
/* Makes command->request `base`, narrowed by -d and --select, with what conditions need. */
void request_from(struct command *command, struct request base);

/* choice.c */
/* Complains of each -d that names no device of the report, which is from `file` if that is set. */
bool check_named_devices(struct command *command, const struct report *report, const char *file);
/* Complains if --select keeps no device. */
bool check_selection(struct command *command);

/* chosen_command.c */
/* An `obtain` that names every device. */
bool obtain_names(struct command *command);
/* What -d and --select leave of those for a command; nothing if one of them finds nothing. */
shown_device_list chosen_for_command(const struct command *command);

/* require.c */
/* In the report's arena; NULL if nothing is required. */
struct verdict *judge_requirements(const struct command *command, const struct report *report);
/* Describes the verdict. Beside another mode, text has it only on stderr, if it is not met. */
bool tell_verdict(struct command *command);

/* results.c */
/* Complains of a report from a file that lacks a run that an option asks for. */
bool has_asked_runs(struct command *command);
/* Describes those runs, and returns whether every device has passed. */
bool show_results(struct command *command);

/* format.c */
/* Prints command->document in the format that was asked for, or fills command->json. */
void show_document(struct command *command);
/* Each of these comes last, when the status is known. */
void write_json(struct command *command, enum status status);
bool write_junit(struct command *command, enum status status);

/* workloads.c. Each returns false after a complaint. */
/* An `obtain` from the drivers, whose one worker also makes the run. */
bool obtain_with_run(struct command *command, enum run_kind kind);
/* Makes the runs that command->request needs and a live report lacks. */
bool add_missing_runs(struct command *command);

/* output.c */
void open_output(struct command *command);
/* Whether stdout is for a document, with which nothing else may mix. */
bool stdout_is_document(const struct options *options);
/* Writes a whole file, or stdout for "-", whatever else the mode prints; false after a complaint.
 */
bool write_document(struct command *command, const char *path, const char *text);
/* Writes what the two pages hold so far. */
void flush_output(struct command *command);
/* False, after saying so, if stdout could not be written. */
bool close_output(struct command *command);
void complain(struct command *command, const char *format, ...) PRINTF_LIKE(2);

/* source.c. Each returns NULL after a complaint. */
struct report *read_report_file(struct command *command, const char *path);
/* From --from, or else from the drivers. */
struct report *obtain_report(struct command *command, const struct request *request);

/* save.c. Writes command->report to the file of --save. */
enum status save_report(struct command *command);

/* diagnosis.c */
/* Gives command->report its diagnosis: the machine's if it is live, or else the file's. */
void diagnose_report(struct command *command);
enum status show_diagnosis(struct command *command);
/* On stderr, when there is no device. */
void hint_at_cause(struct command *command);

/* ---- redaction.c ---- */

/* Under --redact, without private paths and the names that the user gave. */
const char *redact_complaint_if_asked(struct command *command, const char *complaint);
/* Redacted if only `other` is, so that redaction makes no difference between the two. */
const struct report *redacted_like(struct command *command, const struct report *report,
                                   const struct report *other);

#endif
