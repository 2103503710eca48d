/* The doctor: surveys the machine, runs the experiments that its rules want, and can apply fixes.
 */
#ifndef CLINFO_DOCTOR_H
#define CLINFO_DOCTOR_H

#include "clinfo/worker.h"

/* How to tell that a fix worked. */
enum goal { GOAL_DEVICE, GOAL_NO_FAILURE, GOAL_FEWER_PLATFORMS };

/* A verified fix that needs nothing but an edit. */
struct repair {
    const struct finding *finding;
    struct edit edit;
    enum goal goal;
};
typedef LIST(struct repair) repair_list;

/* All that the doctor reads from a report. */
struct request doctor_request(void);
/* Sets the report's facts and diagnosis from this machine. It changes nothing there. */
repair_list diagnose(struct report *report, const struct isolation *isolation);
/* The same for a hint, which after a hang runs no experiment: each would wait for it again. */
void diagnose_unasked(struct report *report, const struct isolation *isolation);
/* Sets the diagnosis from the report alone. One that 1.0.0 saved keeps the findings that it has. */
void diagnose_file(struct report *report);
/* Sets report->host_json from this machine, and runs no driver. */
void describe_host(struct report *report, struct host *host);

struct finding_kind {
    const char *id;
    const char *cause; /* in a few words that name no vendor: scripts search the output for those */
};
extern const struct finding_kind finding_kinds[];
/* The cause of the gravest finding. */
const char *plain_cause(const struct diagnosis *diagnosis);

string_list edit_commands(struct arena *arena, const struct edit *edit);
string_list undo_commands(struct arena *arena, const struct edit *edit);

enum fate { FATE_PLANNED, FATE_APPLIED, FATE_UNDONE, FATE_FAILED };

struct change_made {
    enum fate fate;
    const char *reason; /* why it was undone or failed; or why it is applied and yet no fix */
};

/* Applies the repairs, and keeps only those that are seen to help and to cost no device, in this
 * environment and in a clean one. A held signal makes it undo them all. Returns one for each. */
struct change_made *apply_repairs(const repair_list *repairs, const struct isolation *isolation);

#endif
