/* The steps by which a child takes a target's place. */
#ifndef CLINFO_TARGET_DROP_RIGHTS_H
#define CLINFO_TARGET_DROP_RIGHTS_H

#include "conditions.h"

enum step {
    STEP_NONE,
    STEP_FILES,
    STEP_TERMINAL,
    STEP_NO_TRACING,
    STEP_USER_NAMESPACE, /* from here to the root folder, in the order of enum space */
    STEP_IPC_NAMESPACE,
    STEP_UTS_NAMESPACE,
    STEP_NETWORK_NAMESPACE,
    STEP_CGROUP_NAMESPACE,
    STEP_PID_NAMESPACE,
    STEP_MOUNT_NAMESPACE,
    STEP_ROOT_FOLDER,
    STEP_GROUPS,
    STEP_GROUP_ID,
    STEP_USER_ID,
    STEP_KEYRING,
    STEP_CAPABILITIES,
    STEP_NO_NEW_PRIVILEGES,
    STEP_WORKING_FOLDER,
    STEP_FIRST_PROCESS,
    STEP_ANSWER,
    STEP_COUNT
};
_Static_assert(STEP_ROOT_FOLDER - STEP_USER_NAMESPACE == SPACE_ROOT, "a step for each space");

/* For a new child, which cannot undo it. Returns STEP_NONE, or the step that failed with errno set;
 * the child must then run nothing. */
enum step drop_rights(struct host *host, const struct conditions *conditions, enum purpose purpose);

#endif
