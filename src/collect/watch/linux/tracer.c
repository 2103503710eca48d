#include "tracer.h"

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
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

/* PTRACE_EVENT_STOP and PTRACE_O_EXITKILL, which glibc 2.17 lacks. */
enum { GROUP_OR_FIRST_STOP = 128, KILL_ON_EXIT = 1 << 20 };
enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80, LARGEST_ERRNO = 4095, FIRST_RESTART_CODE = 512 };

struct task {
    struct task *next;
    pid_t id;
    pid_t process;
    bool in_call;
    bool calls_ignored;
    unsigned calls;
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

static void tell(const struct tracer *tracer, const struct task *task, struct event event)
{
    event.process = task->process;
    event.touch.by_a_child = task->process != tracer->first;
    tracer->on_event(tracer->context, &event);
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

static pid_t status_number(const char *status, const char *label, pid_t otherwise)
{
    const char *line = strstr(status, label);
    return line ? (pid_t)strtol(line + strlen(label), NULL, 10) : otherwise;
}

/* A new task may stop before its parent has reported it, so /proc says whose it is. */
static struct task *task_of(struct tracer *tracer, pid_t id)
{
    struct task **link = link_to(tracer, id);
    if (*link)
        return *link;
    char name[64];
    char status[512] = "";
    snprintf(name, sizeof name, "/proc/%d/status", (int)id);
    int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, status, sizeof status - 1) < 0)
        status[0] = 0;
    if (file >= 0)
        close(file);
    struct task *task = *link = must_have(calloc(1, sizeof *task));
    task->id = id;
    task->opened = -1;
    task->process = status_number(status, "\nTgid:", tracer->first);
    if (task->process == id)
        tell(tracer, task,
             (struct event){.kind = EVENT_BIRTH, .parent = status_number(status, "\nPPid:", 0)});
    return task;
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
                   PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT |
                   (tracer->ends_its_tasks ? KILL_ON_EXIT : 0);
    bool seized = child > 0 && ptrace(PTRACE_SEIZE, child, 0L, options) == 0 &&
                  ptrace(PTRACE_INTERRUPT, child, 0L, 0L) == 0;
    int error = errno;
    if (seized) {
        tracer->first = child;
        task_of(tracer, child);
    } else if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(gate[0]);
    close(gate[1]);
    errno = error;
    return seized ? child : -1;
}

/* Under a tracer that is not root, the kernel runs sudo or snap-confine without its privileges. */
static bool would_lose_privileges(const char *program)
{
    struct stat file;
    return geteuid() != 0 && stat(program, &file) == 0 && S_ISREG(file.st_mode) &&
           (((file.st_mode & S_ISUID) && file.st_uid != geteuid()) ||
            ((file.st_mode & S_ISGID) && file.st_gid != getegid()) ||
            getxattr(program, "security.capability", NULL, 0) > 0);
}

/* Returns whether the task can be followed further. */
static bool enter_call(const struct tracer *tracer, struct task *task)
{
    struct system_call *call = &task->call;
    char name[LONGEST_PATH];
    *call = read_system_call(task->id);
    if (call->shape == CALL_OTHER || call->shape == CALL_CONTROL || call->shape == CALL_MAP)
        return true;
    if (!read_task_string(task->id, call->arguments[0], name, sizeof name) ||
        !absolute_path(task->id, call->directory, name, task->path))
        call->shape = CALL_OTHER;
    if (call->shape == CALL_OPEN_HOW)
        call->arguments[1] =
            (uint64_t)ptrace(PTRACE_PEEKDATA, task->id, (unsigned long)call->arguments[1], 0L);
    if (call->shape != CALL_EXECUTE || !would_lose_privileges(task->path))
        return true;
    tell(
        tracer, task,
        (struct event){.kind = EVENT_LET_GO, .touch = {.kind = TOUCH_EXECUTE, .path = task->path}});
    return false;
}

static void leave_map(const struct tracer *tracer, struct task *task)
{
    const uint64_t *arguments = task->call.arguments;
    if (!(arguments[2] & PROT_EXEC) || (arguments[3] & MAP_ANONYMOUS) ||
        (int)arguments[4] != task->opened)
        return;
    task->opened = -1;
    tell(tracer, task, (struct event){.kind = EVENT_LIBRARY, .touch.path = task->opened_path});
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
        task->opened = touch.error ? -1 : (int)result;
        memcpy(task->opened_path, task->path, strlen(task->path) + 1);
    } else {
        touch.kind = call->shape == CALL_CREATE ? TOUCH_CREATE
                     : call->shape == CALL_LOOK ? TOUCH_LOOK
                                                : TOUCH_EXECUTE;
    }
    tell(tracer, task, (struct event){.kind = EVENT_TOUCH, .touch = touch});
}

/* The thread that made the call takes over the id of its process. */
static void become_program(struct tracer *tracer, struct task *task)
{
    unsigned long former = (unsigned long)task->id;
    ptrace(PTRACE_GETEVENTMSG, task->id, 0L, &former);
    const struct task *caller = *link_to(tracer, (pid_t)former);
    if (caller && !caller->calls_ignored && caller->call.shape == CALL_EXECUTE)
        tell(tracer, task,
             (struct event){.kind = EVENT_TOUCH,
                            .touch = {.kind = TOUCH_EXECUTE, .path = caller->path}});
    if (caller != task)
        forget(tracer, (pid_t)former);
    task->in_call = true;
    task->calls_ignored = false;
    task->calls = 0;
    task->call.shape = CALL_OTHER;
    tell(tracer, task, (struct event){.kind = EVENT_PROGRAM});
}

static void handle_stop(struct tracer *tracer, pid_t id, int status)
{
    struct task *task = task_of(tracer, id);
    int stop = WSTOPSIG(status);
    int event = status >> 16;
    long passed_on = event || stop == SYSTEM_CALL_STOP ? 0 : stop;
    bool keeps = !tracer->letting_go;
    unsigned long child = 0;
    if (stop == SYSTEM_CALL_STOP && keeps) {
        task->in_call = !task->in_call;
        if (task->in_call)
            keeps = enter_call(tracer, task);
        else
            leave_call(tracer, task);
        if (!task->in_call && tracer->most_calls && ++task->calls == tracer->most_calls) {
            task->calls_ignored = true;
            tell(tracer, task, (struct event){.kind = EVENT_TOO_BUSY});
        }
    } else if (event == PTRACE_EVENT_EXEC) {
        become_program(tracer, task);
    } else if (event == PTRACE_EVENT_EXIT && id == task->process) {
        tell(tracer, task, (struct event){.kind = EVENT_LEAVING});
    } else if (event >= PTRACE_EVENT_FORK && event <= PTRACE_EVENT_CLONE &&
               ptrace(PTRACE_GETEVENTMSG, id, 0L, &child) == 0) {
        /* Counted now, as its parent may end before it first stops; unless it has ended itself. */
        siginfo_t unused;
        if (waitid(P_PID, (id_t)child, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
            task_of(tracer, (pid_t)child);
    }
    if (!keeps) {
        ptrace(PTRACE_DETACH, id, 0L, passed_on);
        forget(tracer, id);
    } else if (event == GROUP_OR_FIRST_STOP && stop != SIGTRAP) {
        ptrace(PTRACE_LISTEN, id, 0L, 0L); /* as after Ctrl-Z, it stays stopped until SIGCONT */
    } else {
        ptrace(task->calls_ignored ? PTRACE_CONT : PTRACE_SYSCALL, id, 0L, passed_on);
    }
}

bool follow(struct tracer *tracer, bool waits)
{
    int status = 0;
    pid_t id = waitpid(-1, &status, __WALL | (waits ? 0 : WNOHANG));
    if (id <= 0)
        return id < 0 && errno == EINTR;
    if (WIFSTOPPED(status)) {
        handle_stop(tracer, id, status);
        return true;
    }
    const struct task *task = *link_to(tracer, id);
    if (task && task->process == id)
        tell(tracer, task, (struct event){.kind = EVENT_END, .status = status});
    forget(tracer, id);
    if (id == tracer->first) {
        tracer->first_ended = true;
        tracer->first_status = status;
    }
    return true;
}

void ignore_calls_of(struct tracer *tracer, pid_t process)
{
    for (struct task *task = tracer->tasks; task; task = task->next)
        task->calls_ignored |= task->process == process;
}

void signal_followed(const struct tracer *tracer, int signal_number)
{
    for (const struct task *task = tracer->tasks; task; task = task->next)
        if (task->id == task->process)
            kill(task->id, signal_number);
}

void let_go(struct tracer *tracer)
{
    tracer->letting_go = true;
    for (struct task *task = tracer->tasks, *next; task; task = next) {
        next = task->next;
        if (ptrace(PTRACE_INTERRUPT, task->id, 0L, 0L) != 0)
            forget(tracer, task->id);
    }
}
