/* A new child takes on its limits and its user, before it is executed. */
#include "system.h"

#include <errno.h>
#include <grp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static rlim_t as_limit(uint64_t value)
{
    return value >= (uint64_t)RLIM_INFINITY ? RLIM_INFINITY : (rlim_t)value;
}

static int set_limits(const struct launch *launch)
{
    EACH(wanted, launch->circumstances.limits) {
        struct rlimit limit = {.rlim_cur = as_limit(wanted->soft),
                               .rlim_max = as_limit(wanted->hard)};
        if (setrlimit(wanted->resource, &limit) == 0)
            continue;
        /* Without the privilege to raise a hard limit, the nearest is this process's own. */
        if (errno != EPERM || getrlimit(wanted->resource, &limit) != 0)
            return errno;
        limit.rlim_cur =
            as_limit(wanted->soft) < limit.rlim_max ? as_limit(wanted->soft) : limit.rlim_max;
        setrlimit(wanted->resource, &limit);
    }
    return 0;
}

static void lift_limits(void)
{
    /* Not the core size, which would litter. */
    static const int resources[] = {RLIMIT_AS,    RLIMIT_DATA,   RLIMIT_STACK,   RLIMIT_NPROC,
                                    RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_CPU};
    enum { USUAL_STACK = 8 << 20 };
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) != 0)
            continue;
        /* Each thread's stack takes its size from this limit, and gets less when there is none. */
        limit.rlim_cur = resources[i] == RLIMIT_STACK && limit.rlim_max > USUAL_STACK
                             ? USUAL_STACK
                             : limit.rlim_max;
        setrlimit(resources[i], &limit);
    }
}

static int become(const struct identity *identity)
{
    gid_t *groups = must_have(calloc(identity->groups.count + 1, sizeof *groups));
    for (size_t i = 0; i < identity->groups.count; i++)
        groups[i] = identity->groups.items[i];
    /* A user who asks to be that same user may not set groups, and gains nothing by keeping them.
     */
    bool is_own = identity->uid == geteuid() && identity->uid != 0;
    bool done = (setgroups(identity->groups.count, groups) == 0 || is_own) &&
                (setgid(identity->gid) == 0 || is_own) && setuid(identity->uid) == 0;
    int error = done ? 0 : errno;
    free(groups);
    return error ? error : leave_keyring();
}

int take_on(const struct launch *launch)
{
    int error = set_limits(launch);
    if (launch->lifts_limits)
        lift_limits();
    return !error && launch->identity ? become(launch->identity) : error;
}
