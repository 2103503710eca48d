/* Examines a command, a process or a user, and lets the doctor work in its conditions. */
#ifndef CLINFO_EXAMINE_H
#define CLINFO_EXAMINE_H

#include "clinfo/application.h"
#include "clinfo/worker.h"

/* One of the first three is set. */
struct target_choice {
    char *const *command;    /* ends in NULL */
    shown_device_list shown; /* if not empty, the only devices that the command sees */
    int pid;
    const char *user;
    int command_output; /* the file that gets the command's standard output */
};

/* How one actor's experiments are run. */
struct stand_in {
    const struct isolation *isolation; /* NULL if they cannot be, in this process */
    action_list differences;           /* with their secrets, so this is never saved */
};

/* Adds what it can to the report's facts and experiments, and sets its diagnosis. */
typedef void doctor_function(struct report *report, const struct stand_in stand_ins[ACTOR_COUNT]);

/* The report of what the target sees. NULL with the cause in *problem. */
struct report *examine_application(const struct target_choice *choice,
                                   const struct request *request, const struct isolation *isolation,
                                   doctor_function *doctor, const char **problem);

#endif
