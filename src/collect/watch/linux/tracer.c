#include "tracer.h"

#include "clinfo/os.h"
#include "registers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* PTRACE_EVENT_STOP and PTRACE_O_EXITKILL, which glibc 2.17 lacks. */
enum { GROUP_OR_FIRST_STOP = 128, KILL_ON_EXIT = 1 << 20 };
enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80, LARGEST_ERRNO = 4095, FIRST_RESTART_CODE = 512 };

struct task {
    struct task *next;
    pid_t id;
    bool is_a_childs; /* and not a thread of the first process */
    bool in_call;
    struct system_call call;
    char path[LONGEST_PATH]; /* of the call, or "" */
    /* The linker maps a library straight after it has opened it. */
    int opened;
    char opened_path[LONGEST_PATH];
};

int tracing_denial(void)
{
    if (!knows_this_processor())
        return ENOSYS;
    /* In a child, because a seccomp filter may answer with SIGSYS. */
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        _exit(ptrace(PTRACE_TRACEME, 0, 0L, 0L) == 0 ? 0 : errno);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return errno;
    if (WIFSTOPPED(status)) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        return 0;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EPERM;
}

static void tell(const struct tracer *tracer, const struct task *task, struct touch touch)
{
    touch.by_a_child = task->is_a_childs;
    send_touch(tracer->channel, &touch);
}

static struct task **link_to(struct tracer *tracer, pid_t id)
{
    struct task **link = &tracer->tasks;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    return link;
}

static void forget(struct tracer *tracer, pid_t id)
{
    struct task **link = link_to(tracer, id);
    struct task *task = *link;
    if (task)
        *link = task->next;
    free(task);
}

static struct task *task_of(struct tracer *tracer, pid_t id)
{
    struct task **link = link_to(tracer, id);
    if (!*link) {
        char thread[64];
        snprintf(thread, sizeof thread, "/proc/%d/task/%d", (int)tracer->first, (int)id);
        *link = must_have(calloc(1, sizeof **link));
        (*link)->id = id;
        (*link)->opened = -1;
        (*link)->is_a_childs = id != tracer->first && access(thread, F_OK) != 0;
    }
    return *link;
}

pid_t fork_traced(struct tracer *tracer)
{
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        char nothing;
        close(gate[1]);
        while (read(gate[0], &nothing, 1) < 0 && errno == EINTR) {
        }
        close(gate[0]);
        return 0;
    }
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                   PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | KILL_ON_EXIT;
    bool seized = child > 0 && ptrace(PTRACE_SEIZE, child, 0L, options) == 0 &&
                  ptrace(PTRACE_INTERRUPT, child, 0L, 0L) == 0;
    int error = errno;
    if (seized) {
        tracer->first = child;
    } else if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(gate[0]);
    close(gate[1]);
    errno = error;
    return seized ? child : -1;
}

static void enter_call(struct task *task)
{
    struct system_call *call = &task->call;
    char name[LONGEST_PATH];
    *call = read_system_call(task->id);
    if (call->shape == CALL_OTHER || call->shape == CALL_CONTROL || call->shape == CALL_MAP)
        return;
    if (!read_task_string(task->id, call->arguments[0], name, sizeof name) ||
        !absolute_path(task->id, call->directory, name, task->path))
        call->shape = CALL_OTHER;
    if (call->shape == CALL_OPEN_HOW)
        call->arguments[1] =
            (uint64_t)ptrace(PTRACE_PEEKDATA, task->id, (unsigned long)call->arguments[1], 0L);
}

static void leave_map(const struct tracer *tracer, struct task *task)
{
    const uint64_t *arguments = task->call.arguments;
    if (!(arguments[2] & PROT_EXEC) || (arguments[3] & MAP_ANONYMOUS) ||
        (int)arguments[4] != task->opened)
        return;
    task->opened = -1;
    if (!task->is_a_childs)
        send_library(tracer->channel, task->opened_path);
}

static void leave_call(const struct tracer *tracer, struct task *task)
{
    const struct system_call *call = &task->call;
    int64_t result = call->shape == CALL_OTHER ? 0 : read_system_call(task->id).result;
    struct touch touch = {.path = task->path,
                          .error = result < 0 && result >= -LARGEST_ERRNO ? (int)-result : 0};
    if (call->shape == CALL_MAP && !touch.error)
        leave_map(tracer, task);
    if (call->shape == CALL_OTHER || call->shape == CALL_MAP || touch.error >= FIRST_RESTART_CODE)
        return;
    if (call->shape == CALL_CONTROL) {
        touch.kind = TOUCH_CONTROL;
        touch.request = (uint32_t)call->arguments[1];
        if (!is_failed_control(task->id, (int)call->arguments[0], touch.request, touch.error,
                               task->path))
            return;
    } else if (call->shape == CALL_OPEN || call->shape == CALL_OPEN_HOW) {
        touch.kind = kind_of_open(call->arguments[1]);
        /* The descriptor stays open, which costs a short-lived worker nothing. */
        if (tracer->hidden && !touch.error && same_file(task->path, tracer->hidden) &&
            fail_system_call(task->id, ENOENT))
            touch.error = ENOENT;
        task->opened = touch.error ? -1 : (int)result;
        memcpy(task->opened_path, task->path, strlen(task->path) + 1);
    } else {
        touch.kind = call->shape == CALL_CREATE ? TOUCH_CREATE
                     : call->shape == CALL_LOOK ? TOUCH_LOOK
                                                : TOUCH_EXECUTE;
    }
    tell(tracer, task, touch);
}

/* The thread that made the call takes over the id of its process. */
static void become_program(struct tracer *tracer, struct task *task)
{
    unsigned long former = (unsigned long)task->id;
    ptrace(PTRACE_GETEVENTMSG, task->id, 0L, &former);
    const struct task *caller = *link_to(tracer, (pid_t)former);
    if (caller && caller->call.shape == CALL_EXECUTE)
        tell(tracer, task, (struct touch){.kind = TOUCH_EXECUTE, .path = caller->path});
    if (caller != task)
        forget(tracer, (pid_t)former);
    task->in_call = true;
    task->call.shape = CALL_OTHER;
}

static void handle_stop(struct tracer *tracer, pid_t id, int status)
{
    struct task *task = task_of(tracer, id);
    int stop = WSTOPSIG(status);
    int event = status >> 16;
    if (stop == SYSTEM_CALL_STOP) {
        task->in_call = !task->in_call;
        if (task->in_call)
            enter_call(task);
        else
            leave_call(tracer, task);
    } else if (event == PTRACE_EVENT_EXEC) {
        become_program(tracer, task);
    }
    if (event == GROUP_OR_FIRST_STOP && stop != SIGTRAP)
        ptrace(PTRACE_LISTEN, id, 0L, 0L); /* as after Ctrl-Z, it stays stopped until SIGCONT */
    else
        ptrace(PTRACE_SYSCALL, id, 0L, event || stop == SYSTEM_CALL_STOP ? 0L : (long)stop);
}

int follow_to_the_end(struct tracer *tracer)
{
    for (;;) {
        int status = 0;
        pid_t id = waitpid(-1, &status, __WALL);
        if (id > 0 && WIFSTOPPED(status))
            handle_stop(tracer, id, status);
        else if (id == tracer->first || (id < 0 && errno != EINTR))
            return status;
        else
            forget(tracer, id);
    }
}
