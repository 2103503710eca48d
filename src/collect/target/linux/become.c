/* Takes on a target's rights in a child, so that nothing that the target chose runs with ours. */
#include "target.h"

#include "clinfo/read.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OWNER_OF_NAMESPACE = 0xb701 /* NS_GET_USERNS */, LARGEST_ANSWER = 16 << 20 };
static const double longest_look = 20; /* in seconds */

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

static bool enter_spaces(const struct conditions *conditions, enum purpose purpose)
{
    const int *spaces = conditions->spaces;
    /* Root needs no user namespace to enter the others, and has fewer rights without it. */
    if (geteuid() != 0 && spaces[SPACE_USERS]) {
        int owner = spaces[SPACE_MOUNTS] ? ioctl(spaces[SPACE_MOUNTS], OWNER_OF_NAMESPACE) : -1;
        if ((owner < 0 || setns(owner, 0) != 0) && setns(spaces[SPACE_USERS], 0) != 0)
            return false;
    }
    for (enum space space = purpose == TO_TRY ? SPACE_IPC : SPACE_MOUNTS; space < SPACE_ROOT;
         space++)
        if (spaces[space] && setns(spaces[space], 0) != 0)
            return false;
    return !spaces[SPACE_ROOT] || (fchdir(spaces[SPACE_ROOT]) == 0 && chroot(".") == 0);
}

static bool take_ids(const struct identity *identity)
{
    return setgroups(identity->groups.count, identity->groups.items) == 0 &&
           setresgid(identity->gid, identity->gid, identity->gid) == 0 &&
           setresuid(identity->uid, identity->uid, identity->uid) == 0;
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

/* Drops our rights, our terminal and our open files. */
static bool become(struct host *host, const struct conditions *conditions, enum purpose purpose)
{
    struct arena *arena = host->arena;
    struct conditions ours = own_conditions(arena);
    bool is_root = geteuid() == 0;
    bool changes_ids = !same_ids(&conditions->identity, &ours.identity);
    string_list open_files = glob_in(arena, "/proc/self/fd/", "*");
    int nothing = open("/dev/null", O_RDWR);
    if (is_root && purpose == TO_LOOK)
        join_device_groups(arena, conditions);
    wipe_environment(host);
    /* Capabilities in a user namespace of its own count for nothing outside. */
    uint64_t allowed = conditions->spaces[SPACE_USERS] ? 0 : conditions->capabilities;
    if (nothing < 0 || !open_files.count || setsid() < 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
        !enter_spaces(conditions, purpose) || (changes_ids && !take_ids(&conditions->identity)) ||
        !keep_only_capabilities(allowed) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_DUMPABLE, 0) != 0)
        return false;
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(nothing, standard);
    close(nothing);
    EACH(path, open_files) {
        int file = (int)strtol(base_name(*path), NULL, 10);
        if (file > STDERR_FILENO)
            close(file);
    }
    return true;
}

/* A namespace of process ids takes in only children. */
static void go_on_in_a_child(void)
{
    int status = 0;
    pid_t child = fork();
    if (child < 0 || (child > 0 && waitpid(child, &status, 0) < 0))
        _exit(errno);
    if (child > 0)
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EINTR);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void enter(struct host *host, const struct conditions *conditions, enum purpose purpose)
{
    if (!has_our_rights(host->arena, conditions)) {
        if (!become(host, conditions, purpose))
            _exit(errno ? errno : EPERM);
    } else if (purpose == TO_LOOK && geteuid() == 0) {
        join_device_groups(host->arena, conditions);
    }
    if (conditions->no_new_privileges)
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* which lets it clear up after its workers */
    if (chdir(conditions->directory) != 0 && chdir("/") != 0)
        _exit(errno);
    if (purpose == TO_TRY && conditions->spaces[SPACE_PIDS])
        go_on_in_a_child();
}

/* Returns errno. */
static int answer_with(struct arena *arena, const struct report *report, char *answer)
{
    if (!report)
        return errno ? errno : EIO;
    struct request everything = request_for_everything();
    const char *text = json_finish(arena, report_to_json(report, &everything, JSON_SAVED));
    if (strlen(text) >= LARGEST_ANSWER)
        return EFBIG;
    memcpy(answer, text, strlen(text) + 1);
    return 0;
}

/* Returns errno. Workers have time limits of their own, but a look can hang in a frozen control
 * group. */
static int wait_for(pid_t child, enum purpose purpose)
{
    const double moment = 1e-3;
    double deadline = monotonic_seconds() + longest_look;
    int status = 0;
    while (waitpid(child, &status, purpose == TO_LOOK ? WNOHANG : 0) == 0) {
        if (monotonic_seconds() > deadline) {
            kill(child, SIGKILL);
            return ETIMEDOUT;
        }
        pause_for(moment);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

struct report *as_target(struct host *host, const struct conditions *conditions,
                         enum purpose purpose, struct report *(*work)(void *context), void *context)
{
    /* Unlike a pipe, memory can be kept from workers that are copies, so that a target's library
     * cannot write the answer. */
    char *answer =
        mmap(NULL, LARGEST_ANSWER, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED)
        return NULL;
    pid_t child = fork();
    if (child == 0) {
        enter(host, conditions, purpose);
        madvise(answer, LARGEST_ANSWER, MADV_DONTFORK);
        _exit(answer_with(host->arena, work(context), answer));
    }
    int error = child < 0 ? errno : wait_for(child, purpose);
    char *text = arena_copy_n(host->arena, answer, error ? 0 : strnlen(answer, LARGEST_ANSWER));
    munmap(answer, LARGEST_ANSWER);
    const char *problem = NULL;
    dump_list dumps =
        dumps_parse(&(struct reading){.arena = host->arena}, text, strlen(text), &problem);
    struct report *report = dumps.count ? dumps.items[0].report : NULL;
    errno = error ? error : EBADMSG;
    return report && report->application ? report : NULL;
}
