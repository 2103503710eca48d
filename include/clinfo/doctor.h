/* The doctor: gathers evidence, applies rules, tries the fixes, and can apply them. */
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
/* Sets the report's diagnosis and host facts from this machine. It changes nothing there. */
repair_list diagnose(struct report *report, const struct isolation *isolation);
/* Sets the diagnosis of a report from a file that has none, from the report alone. */
void diagnose_file(struct report *report);
bool diagnosis_has_error(const struct diagnosis *diagnosis);

struct finding_kind {
    const char *id;
    const char *cause; /* in a few words that name no vendor: scripts search the output for those */
};
extern const struct finding_kind finding_kinds[];
extern const size_t finding_kind_count;
/* The cause of the gravest finding. */
const char *plain_cause(const struct diagnosis *diagnosis);

string_list edit_commands(struct arena *arena, const struct edit *edit);
string_list undo_commands(struct arena *arena, const struct edit *edit);
/* Whether the machine, as `after` shows it, is better for the repair. */
bool repair_helped(const struct repair *repair, const struct report *before,
                   const struct report *after);

#endif
