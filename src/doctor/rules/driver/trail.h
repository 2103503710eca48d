/* One driver's way from failing to working, as follow.c and the changes that it tries share it. */
#ifndef CLINFO_DOCTOR_TRAIL_H
#define CLINFO_DOCTOR_TRAIL_H

#include "../causes.h"

struct trail {
    struct consultation *consultation;
    struct arena *arena;
    struct driver_case *driver;
    const char *library;
    struct variation alone; /* the driver by itself, with the changes so far */
    enum experiment_depth depth;
    const struct outcome *outcome; /* of that */
};

/* The outcome with one more change; NULL while that has not been tried. */
const struct outcome *outcome_after(struct trail *trail, struct variation change);
/* The same, if that is further on than the trail's; else NULL. */
const struct outcome *further_with(struct trail *trail, struct variation change);
/* Whether it is further on, or at least no longer fails: a driver may have no hardware here. */
bool stops_failing_with(struct trail *trail, struct variation change);
/* A draft whose remedy is still to be filled in. */
struct draft *add_step(struct trail *trail, enum finding_id id, const char *summary);

/* Each looks for a change of its kind that moves the driver on, and returns the draft whose remedy
 * that is; or NULL. */
struct draft *try_more_time(struct trail *trail);
struct draft *try_without_limits(struct trail *trail);
struct draft *try_other_folders(struct trail *trail);
struct draft *try_other_home(struct trail *trail);
struct draft *try_switches(struct trail *trail);
struct draft *try_its_own_advice(struct trail *trail);
struct draft *try_nearby_libraries(struct trail *trail);
struct draft *try_path_entries(struct trail *trail);
struct draft *try_system_copies(struct trail *trail);
struct draft *try_known_variables(struct trail *trail);
struct draft *try_bisecting(struct trail *trail);

/* path_entries.c: finds the one entry of the list whose removal helps, on top of `context`. */
struct draft *blame_entry(struct trail *trail, struct variation context, struct variable list);

#endif
