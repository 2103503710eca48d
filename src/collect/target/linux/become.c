/* Runs work in a child that has taken a target's place, and brings back its report. */
#include "drop_rights.h"

#include "clinfo/read.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_REPLY = 16 << 20 };
static const double longest_look = 20; /* in seconds */

static const char *const step_names[STEP_COUNT] = {
    [STEP_NONE] = "take its place",
    [STEP_FILES] = "close clinfo's files",
    [STEP_TERMINAL] = "leave the terminal",
    [STEP_NO_TRACING] = "forbid tracing",
    [STEP_USER_NAMESPACE] = "enter its user namespace",
    [STEP_IPC_NAMESPACE] = "enter its IPC namespace",
    [STEP_UTS_NAMESPACE] = "enter its UTS namespace",
    [STEP_NETWORK_NAMESPACE] = "enter its network namespace",
    [STEP_CGROUP_NAMESPACE] = "enter its cgroup namespace",
    [STEP_PID_NAMESPACE] = "enter its PID namespace",
    [STEP_MOUNT_NAMESPACE] = "enter its mount namespace",
    [STEP_ROOT_FOLDER] = "enter its root folder",
    [STEP_GROUPS] = "take its groups",
    [STEP_GROUP_ID] = "take its group id",
    [STEP_USER_ID] = "take its user id",
    [STEP_KEYRING] = "leave the session keyring",
    [STEP_CAPABILITIES] = "drop capabilities",
    [STEP_NO_NEW_PRIVILEGES] = "set no_new_privs",
    [STEP_WORKING_FOLDER] = "enter its working folder",
    [STEP_FIRST_PROCESS] = "start in its PID namespace",
    [STEP_ANSWER] = "send its answer",
};

/* Unlike a pipe, memory can be kept from workers that are copies, so that a target's library cannot
 * write the reply. */
struct reply {
    enum step failed;
    char json[LARGEST_REPLY];
};

/* Returns errno. */
static int reply_with(struct arena *arena, const struct report *report, struct reply *reply)
{
    if (!report)
        return errno ? errno : EIO;
    struct request everything = request_for_everything();
    const char *text = json_finish(arena, report_to_json(report, &everything, JSON_SAVED));
    if (strlen(text) >= sizeof reply->json) {
        reply->failed = STEP_ANSWER;
        return EFBIG;
    }
    memcpy(reply->json, text, strlen(text) + 1);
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

static struct report *report_in(struct arena *arena, const struct reply *reply)
{
    char *text = arena_copy_n(arena, reply->json, strnlen(reply->json, sizeof reply->json));
    const char *problem = NULL;
    dump_list dumps = dumps_parse(&(struct reading){.arena = arena}, text, strlen(text), &problem);
    return dumps.count && dumps.items[0].report->application ? dumps.items[0].report : NULL;
}

static const char *failure_of(struct arena *arena, enum step step, int error)
{
    /* That is how the kernel refuses a new process there. */
    if (step == STEP_FIRST_PROCESS && error == ENOMEM)
        return "its namespace of processes has ended";
    return arena_printf(arena, "clinfo could not %s: %s",
                        step_names[(unsigned)step < STEP_COUNT ? step : STEP_NONE],
                        strerror(error));
}

struct report *as_target(struct host *host, const struct conditions *conditions,
                         enum purpose purpose, struct report *(*work)(void *context), void *context,
                         const char **problem)
{
    struct reply *reply =
        mmap(NULL, sizeof *reply, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reply == MAP_FAILED) {
        *problem = failure_of(host->arena, STEP_NONE, errno);
        return NULL;
    }
    pid_t child = fork();
    if (child == 0) {
        reply->failed = drop_rights(host, conditions, purpose);
        if (reply->failed)
            _exit(errno ? errno : EPERM);
        madvise(reply, sizeof *reply, MADV_DONTFORK);
        _exit(reply_with(host->arena, work(context), reply));
    }
    int error = child < 0 ? errno : wait_for(child, purpose);
    struct report *report = error ? NULL : report_in(host->arena, reply);
    *problem = report ? NULL : failure_of(host->arena, reply->failed, error ? error : EBADMSG);
    munmap(reply, sizeof *reply);
    return report;
}
