/* Child processes: starting one, reading it, and leaving nothing of it behind. */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILL_GRACE_MS = 500, CANNOT_START = 127, MOST_DESCRIPTORS = 65536 };
static const char child_flag[] = "--as-worker-of-" CLINFO_VERSION;

struct mapping {
    int setup_error;
    int is_copy;
    _Alignas(64) char memory[];
};

struct child {
    struct arena *arena;
    struct mapping *mapping;
    size_t size;
    int memory_file; /* -1 when only a copy can share the memory */
    pid_t pid;       /* 0 when it is not running */
    int pipes[CHILD_PIPE_COUNT];
    double fell_silent; /* when its output was closed, or 0 */
};

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static struct mapping *map(int file, size_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         file < 0 ? MAP_SHARED | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

struct child *child_new(struct arena *arena, size_t memory_size, void **memory)
{
    size_t size = sizeof(struct mapping) + memory_size;
    struct rlimit file_size;
    bool fits = getrlimit(RLIMIT_FSIZE, &file_size) == 0 && (rlim_t)size <= file_size.rlim_cur;
    struct child *child = arena_array(arena, 1, sizeof *child);
    *child = (struct child){.arena = arena,
                            .size = size,
                            .memory_file = fits ? nameless_file(size) : -1,
                            .pipes = {-1, -1}};
    if (!(child->mapping = map(child->memory_file, size))) {
        close_file(&child->memory_file);
        return NULL;
    }
    *memory = child->mapping->memory;
    return child;
}

static void execute(const struct child *child, const struct launch *launch, int program,
                    int channel)
{
    char **environment = arena_array(child->arena, launch->environment.count + 1, sizeof(char *));
    for (size_t i = 0; i < launch->environment.count; i++)
        environment[i] = (char *)launch->environment.items[i];
    char *arguments[] = {"clinfo",
                         (char *)child_flag,
                         arena_printf(child->arena, "%d", child->memory_file),
                         arena_printf(child->arena, "%zu", child->size),
                         arena_printf(child->arena, "%d", channel),
                         NULL};
    fcntl(child->memory_file, F_SETFD, 0);
    if (channel >= 0)
        fcntl(channel, F_SETFD, 0);
    execute_program(program, arguments, environment);
}

/* Another user gets neither this one's terminal nor its open files. */
static void leave_session(int memory_file, int channel)
{
    setsid();
    long limit = sysconf(_SC_OPEN_MAX);
    for (int file = STDERR_FILENO + 1; file < MOST_DESCRIPTORS && file < limit; file++)
        if (file != memory_file && file != channel)
            close(file);
}

static struct inheritance settle_in(struct mapping *mapping, int memory_file, int channel)
{
    close_file(&memory_file);
    if (channel >= 0)
        fcntl(channel, F_SETFD, FD_CLOEXEC);
    bind_to_parent();
    return (struct inheritance){.memory = mapping->memory, .channel = channel};
}

static _Noreturn void become_child(struct child *child, const struct launch *launch,
                                   const int write_ends[CHILD_PIPE_COUNT], pid_t parent)
{
    int channel = write_ends[CHILD_CHANNEL];
    dup2(write_ends[CHILD_OUTPUT], STDOUT_FILENO);
    dup2(write_ends[CHILD_OUTPUT], STDERR_FILENO);
    close(write_ends[CHILD_OUTPUT]);
    for (int i = 0; i < CHILD_PIPE_COUNT; i++)
        close_file(&child->pipes[i]);
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) < 0)
        dup(STDOUT_FILENO);
    /* A group of its own, so that whatever it starts can be ended with it. */
    if (launch->identity)
        leave_session(child->memory_file, channel);
    else
        setpgid(0, 0);
    bool copies =
        launch->way == LAUNCH_COPIED || (launch->way == LAUNCH_FASTEST && drivers_survive_fork);
    int program = copies || child->memory_file < 0 ? -1 : open_own_program();
    child->mapping->setup_error = take_on(launch);
    bind_to_parent();
    if (child->mapping->setup_error || getppid() != parent)
        _exit(CANNOT_START);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (program >= 0)
        execute(child, launch, program, channel);

    close_file(&program);
    child->mapping->is_copy = true;
    adopt_environment(&launch->environment);
    launch->stand_in(settle_in(child->mapping, child->memory_file, channel));
    _exit(CANNOT_START);
}

static int open_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *read_end = ends[0];
    *write_end = ends[1];
    return 0;
}

/* As global as the disposition that it stands for. */
static bool ignored_children;

void keep_child_statuses(void)
{
    ignored_children |= signal(SIGCHLD, SIG_DFL) == SIG_IGN;
}

void restore_child_signal(void)
{
    if (ignored_children)
        signal(SIGCHLD, SIG_IGN);
}

int child_start(struct child *child, const struct launch *launch)
{
    int write_ends[CHILD_PIPE_COUNT] = {-1, -1};
    int error = open_pipe(&child->pipes[CHILD_OUTPUT], &write_ends[CHILD_OUTPUT]);
    if (!error && launch->has_channel)
        error = open_pipe(&child->pipes[CHILD_CHANNEL], &write_ends[CHILD_CHANNEL]);
    keep_child_statuses();
    fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = error ? -1 : fork();
    if (pid == 0)
        become_child(child, launch, write_ends, parent);
    if (pid < 0 && !error)
        error = errno;
    child->pid = error ? 0 : pid;
    for (int i = 0; i < CHILD_PIPE_COUNT; i++)
        close_file(&write_ends[i]);
    close_file(&child->memory_file);
    return error;
}

bool inherit_from_parent(int argc, char **argv, struct inheritance *inheritance)
{
    if (argc != 5 || strcmp(argv[1], child_flag) != 0)
        return false;
    int memory_file = (int)strtol(argv[2], NULL, 10);
    struct mapping *mapping =
        memory_file > STDERR_FILENO ? map(memory_file, strtoul(argv[3], NULL, 10)) : NULL;
    if (mapping)
        *inheritance = settle_in(mapping, memory_file, (int)strtol(argv[4], NULL, 10));
    return mapping;
}

void wait_for_children(struct child *const *children, size_t count, double seconds)
{
    const double moment = 50e-6;
    struct pollfd waits[MOST_CHILDREN * CHILD_PIPE_COUNT];
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < CHILD_PIPE_COUNT; j++)
            waits[i * CHILD_PIPE_COUNT + j] =
                (struct pollfd){.fd = children[i]->pipes[j], .events = POLLIN};
        /* A process closes its files a moment before it can be waited for. */
        double soon = moment + (monotonic_seconds() - children[i]->fell_silent) / 4;
        if (children[i]->fell_silent && soon < seconds)
            seconds = soon;
    }
    int milliseconds = (int)(seconds * 1000);
    if (poll(waits, count * CHILD_PIPE_COUNT, milliseconds) == 0 && !milliseconds && seconds > 0)
        pause_for(seconds);
}

size_t child_read(struct child *child, enum child_pipe pipe, char *bytes, size_t size)
{
    ssize_t got = child->pipes[pipe] < 0 ? -1 : read(child->pipes[pipe], bytes, size);
    if (got == 0)
        close_file(&child->pipes[pipe]);
    if (got == 0 && pipe == CHILD_OUTPUT)
        child->fell_silent = monotonic_seconds();
    return got > 0 ? (size_t)got : 0;
}

bool child_has_ended(struct child *child)
{
    /* It is left unreaped, so that its group's id cannot pass to another before child_end(). */
    siginfo_t death = {0};
    waitid(P_PID, (id_t)child->pid, &death, WEXITED | WNOHANG | WNOWAIT);
    return death.si_pid;
}

double child_processor_seconds(const struct child *child)
{
    return group_processor_seconds(child->pid);
}

struct child_ending child_end(struct child *child)
{
    int status = 0;
    kill(child->pid, SIGKILL);
    kill(-child->pid, SIGKILL);
    /* A process that is stuck in a kernel driver may outlive SIGKILL, so the wait is bounded. */
    for (int waited = 0; waitpid(child->pid, &status, WNOHANG) == 0 && waited < KILL_GRACE_MS;
         waited++)
        poll(NULL, 0, 1);
    child->pid = 0;
    return (struct child_ending){.crashed = WIFSIGNALED(status),
                                 .code =
                                     WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)};
}

int child_setup_error(const struct child *child)
{
    return child->mapping->setup_error;
}

bool child_is_copy(const struct child *child)
{
    return child->mapping->is_copy;
}

void child_free(struct child *child)
{
    if (child->pid)
        child_end(child);
    for (int i = 0; i < CHILD_PIPE_COUNT; i++)
        close_file(&child->pipes[i]);
    close_file(&child->memory_file);
    munmap(child->mapping, child->size);
}

void end_at_once(int status)
{
    _exit(status);
}
