/* Many machines in groups of equals. */
#ifndef CLINFO_COMPARE_H
#define CLINFO_COMPARE_H

#include "clinfo/diff.h"

struct slow_figure {
    const struct part *device;
    const struct result *outcome;
    double usual; /* among the devices of that name in the machine's group */
};
typedef LIST(struct slow_figure) slow_figure_list;

struct fleet_machine {
    const char *file;     /* as it was given, with ":LINE" or ":NAME" for one of several runs */
    const char *hostname; /* or NULL */
    const struct profile *profile;
    const char *unmet; /* as a shortfall's `reasons`, or NULL */
    /* The rest is set by group_machines(). */
    /* The host name if those of the fleet are distinct, or else the file without their folder. */
    const char *label;
    size_t position;
    size_t group; /* its index */
    slow_figure_list slow;
    bool undecided;    /* it says too little to rule out another group */
    const char *doubt; /* why it cannot be called alike to the rest of its group, or NULL */
};
typedef LIST(struct fleet_machine *) machine_list;

/* Machines of one group whose host is not the group's usual one. */
struct odd_host {
    machine_list machines;
    statement_change_list changes;
};

struct group {
    machine_list machines;               /* in the order given */
    const struct fleet_machine *fullest; /* the one that says most */
    const statement_list *host;          /* the commonest, or NULL */
    LIST(struct odd_host) odd_hosts;
    /* From a machine of the first group to one of this. Empty for the first, and for a group that
     * only slow figures set apart. */
    struct diff diff;
    const struct fleet_machine *old;
    const struct fleet_machine *new;
    /* Set by word_groups(). */
    const char *hosts; /* folded, or NULL */
    const char *hardware;
    const char *headline; /* what sets it apart; empty for the first */
};
typedef LIST(struct group) group_list;

/* No two machines of a group differ, and who is with whom does not depend on the machines' order.
 * The largest group comes first. */
group_list group_machines(struct arena *arena, const struct focus *focus,
                          const machine_list *machines);

/* Machines that miss the requirements for the same reasons. */
struct shortfall {
    machine_list machines;
    const char *reasons; /* the verdict as it prints, escaped */
};

struct unread_file {
    const char *file;
    const char *complaint;
};

/* All that --compare shows. */
struct fleet {
    machine_list machines;
    group_list groups;
    LIST(struct unread_file) unread;
    bool has_requirements;
    LIST(struct shortfall) shortfalls;
};

/* There is one group, and enough is known of each machine to say so. */
bool fleet_is_alike(const struct fleet *fleet);

/* Those that are labelled by their host names, as in "gpu[031-040,045],login1"; or NULL. */
const char *folded_hosts(struct arena *arena, const machine_list *machines);

#endif
