/* Gives this process a target's rights, so that nothing that the target chose runs with ours.
 * Each part returns the step that failed, with errno set, or STEP_NONE. */
#include "drop_rights.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OWNER_OF_NAMESPACE = 0xb701 /* NS_GET_USERNS */ };

/* A device filter belongs to a control group, so only a member can see what it does. A line is
 * ID:CONTROLLERS:PATH. If joining fails, the unit's files are all that tells. */
static void join_device_groups(struct arena *arena, const struct conditions *conditions)
{
    static const char *const places[][2] = {{":devices:", "/sys/fs/cgroup/devices"},
                                            {"0::", "/sys/fs/cgroup"},
                                            {"0::", "/sys/fs/cgroup/unified"}};
    string_list ours = split(arena, read_proc(arena, getpid(), "cgroup"), "\n");
    string_list lines = split(arena, conditions->control_groups, "\n");
    EACH(line, lines) {
        const char *path = strchr(*line, '/');
        for (size_t i = 0; path && i < COUNT_OF(places) && !list_has(&ours, *line); i++) {
            if (!ends_with(arena_copy_n(arena, *line, (size_t)(path - *line)), places[i][0]) ||
                strstr(path, "/.."))
                continue;
            int file = open(arena_printf(arena, "%s%s/cgroup.procs", places[i][1], path), O_WRONLY);
            if (file >= 0) {
                write_all(file, "0", 1);
                close(file);
            }
        }
    }
}

static enum step enter_spaces(const struct conditions *conditions, enum purpose purpose)
{
    const int *spaces = conditions->spaces;
    /* Anyone but root gets the right to enter the others from a user namespace. */
    if (geteuid() != 0 && spaces[SPACE_USERS]) {
        int owner = spaces[SPACE_MOUNTS] ? ioctl(spaces[SPACE_MOUNTS], OWNER_OF_NAMESPACE) : -1;
        if ((owner < 0 || setns(owner, 0) != 0) && setns(spaces[SPACE_USERS], 0) != 0)
            return STEP_USER_NAMESPACE;
    }
    for (enum space space = purpose == TO_TRY ? SPACE_IPC : SPACE_MOUNTS; space < SPACE_ROOT;
         space++)
        if (spaces[space] && setns(spaces[space], 0) != 0)
            return (enum step)(STEP_USER_NAMESPACE + space);
    if (spaces[SPACE_ROOT] && (fchdir(spaces[SPACE_ROOT]) != 0 || chroot(".") != 0))
        return STEP_ROOT_FOLDER;
    return STEP_NONE;
}

static bool keep_only_capabilities(uint64_t allowed)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[2] = {0};
    if (syscall(SYS_capget, &header, sets) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        sets[i].effective = sets[i].permitted &= (uint32_t)(allowed >> 32 * i);
        sets[i].inheritable = 0;
    }
    return syscall(SYS_capset, &header, sets) == 0;
}

/* Where clinfo cannot be executed, a worker is a copy of this process, with all its memory. */
static void wipe_environment(struct host *host)
{
    EACH(entry, host->environment)
        memset((char *)*entry, 0, strlen(*entry));
    for (char **entry = environ; entry && *entry; entry++)
        memset(*entry, 0, strlen(*entry));
    host->environment = (string_list){0};
    adopt_environment(&host->environment);
}

static enum step take_ids(const struct identity *identity)
{
    if (setgroups(identity->groups.count, identity->groups.items) != 0)
        return STEP_GROUPS;
    if (setresgid(identity->gid, identity->gid, identity->gid) != 0)
        return STEP_GROUP_ID;
    /* Its user namespace is still to be entered, which takes a capability. */
    if (prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0) != 0 ||
        setresuid(identity->uid, identity->uid, identity->uid) != 0)
        return STEP_USER_ID;
    return keep_only_capabilities(UINT64_MAX) ? STEP_NONE : STEP_CAPABILITIES;
}

/* The ids come first, as they are known by their numbers outside its user namespace. A look loads
 * nothing, and stays outside to report the owners of files by those numbers. */
static enum step take_rights(const struct conditions *conditions, const struct identity *ours,
                             enum purpose purpose)
{
    int users = conditions->spaces[SPACE_USERS];
    enum step failed =
        same_ids(&conditions->identity, ours) ? STEP_NONE : take_ids(&conditions->identity);
    if (failed)
        return failed;
    if (purpose == TO_TRY && leave_keyring() != 0)
        return STEP_KEYRING;
    /* EINVAL says that enter_spaces() has left us there. */
    if (purpose == TO_TRY && users && setns(users, 0) != 0 && !(ours->uid && errno == EINVAL))
        return STEP_USER_NAMESPACE;
    /* Capabilities in a user namespace count for nothing outside it. */
    if (!keep_only_capabilities(users && purpose == TO_LOOK ? 0 : conditions->capabilities))
        return STEP_CAPABILITIES;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return STEP_NO_NEW_PRIVILEGES;
    return prctl(PR_SET_DUMPABLE, 0) == 0 ? STEP_NONE : STEP_NO_TRACING;
}

/* Drops our rights, our terminal and our open files. */
static enum step become(struct host *host, const struct conditions *conditions,
                        enum purpose purpose)
{
    struct conditions ours = own_conditions(host->arena);
    string_list open_files = glob_in(host->arena, "/proc/self/fd/", "*");
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0 || !open_files.count)
        return STEP_FILES;
    wipe_environment(host);
    if (setsid() < 0)
        return STEP_TERMINAL;
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
        return STEP_NO_TRACING;
    enum step failed = enter_spaces(conditions, purpose);
    if (!failed)
        failed = take_rights(conditions, &ours.identity, purpose);
    if (failed)
        return failed;
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(nothing, standard);
    close(nothing);
    EACH(path, open_files) {
        int file = (int)strtol(base_name(*path), NULL, 10);
        if (file > STDERR_FILENO)
            close(file);
    }
    return STEP_NONE;
}

/* A namespace of process ids takes in only children. */
static enum step go_on_in_a_child(void)
{
    int status = 0;
    pid_t child = fork();
    if (child < 0)
        return STEP_FIRST_PROCESS;
    if (child > 0)
        _exit(waitpid(child, &status, 0) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : EINTR);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return STEP_NONE;
}

enum step drop_rights(struct host *host, const struct conditions *conditions, enum purpose purpose)
{
    bool is_our_equal = has_our_rights(host->arena, conditions);
    if (purpose == TO_LOOK && geteuid() == 0)
        join_device_groups(host->arena, conditions);
    enum step failed = is_our_equal ? STEP_NONE : become(host, conditions, purpose);
    if (failed)
        return failed;
    if (conditions->no_new_privileges && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return STEP_NO_NEW_PRIVILEGES;
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* which lets it clear up after its workers */
    if (chdir(conditions->directory) != 0 && chdir("/") != 0)
        return STEP_WORKING_FOLDER;
    return purpose == TO_TRY && conditions->spaces[SPACE_PIDS] ? go_on_in_a_child() : STEP_NONE;
}
