/* Runs a command to its end, and watches it meanwhile. */
#include "../../../os/posix/system.h"
#include "relay.h"
#include "watched.h"

#include "clinfo/knowledge.h"
#include "clinfo/said.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const double orphans_grace = 3; /* seconds, for what a launcher left running */

static _Noreturn void execute(const struct target_choice *choice, const string_list *environment,
                              const sigset_t *mask, int complaints)
{
    sigprocmask(SIG_SETMASK, mask, NULL);
    restore_child_signal();
    dup2(choice->command_output, STDOUT_FILENO);
    adopt_environment(environment);
    execvp(choice->command[0], choice->command);
    int error = errno;
    write_all(complaints, (const char *)&error, sizeof error);
    _exit(127);
}

/* Returns its id once it has become the command, or -1 with errno set. */
static pid_t start(const struct target_choice *choice, const string_list *environment,
                   const sigset_t *mask)
{
    int complaints[2];
    if (pipe2(complaints, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0)
        execute(choice, environment, mask, complaints[1]);
    int error = child < 0 ? errno : 0;
    close(complaints[1]);
    if (read(complaints[0], &error, sizeof error) > 0)
        waitpid(child, NULL, 0);
    close(complaints[0]);
    errno = error;
    return error ? -1 : child;
}

/* Returns whether any process is left. */
static bool reap(struct watch *watch, struct relay *relay, int listener)
{
    int status = 0;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
        if (WIFSTOPPED(status)) {
            if (pid == relay->command)
                stop_likewise(relay, WSTOPSIG(status));
            continue;
        }
        take_notices(watch, listener); /* its last ones */
        if (pid == relay->witness)
            relay->witness = 0;
        if (pid == relay->command) {
            struct command_run *run = watch->run;
            run->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
            run->signal = WIFSIGNALED(status) ? signal_text(watch->arena, WTERMSIG(status)) : NULL;
            end_relay(relay);
            take_signals(relay); /* the Ctrl-C that ended it may not have been taken yet */
            run->interrupted = relay->requests_to_end;
        }
        struct watched *process = watched_with(watch, pid);
        if (process)
            end_process(watch, process, status);
    }
    return pid == 0;
}

static void watch_to_the_end(struct watch *watch, struct relay *relay, int listener)
{
    struct pollfd files[] = {{relay->signals, POLLIN, 0}, {listener, POLLIN, 0}};
    double next_poll = 0;
    double deadline = 0;
    unsigned allowed_requests = 1;
    for (bool any_left = true; any_left;) {
        double now = monotonic_seconds();
        if (!relay->command && !deadline) {
            deadline = now + orphans_grace;
            allowed_requests = relay->requests_to_end;
        }
        if (relay->requests_to_end > allowed_requests || (deadline && now > deadline)) {
            watch->run->left_running = true;
            watch->run->still_running = relay->command;
            return;
        }
        if (now >= next_poll) {
            poll_processes(watch);
            next_poll = now + time_to_next_poll(watch);
        }
        ppoll(files, COUNT_OF(files),
              &(struct timespec){.tv_nsec = (long)((next_poll - now) * 1e9)}, NULL);
        if (files[1].revents) {
            take_notices(watch, listener);
            double soon = now + time_to_next_poll(watch);
            next_poll = soon < next_poll ? soon : next_poll;
        }
        if (files[0].revents) {
            take_signals(relay);
            watch->run->interrupted |= relay->command && relay->requests_to_end;
            any_left = reap(watch, relay, listener);
        }
    }
}

/* Returns errno if it could not be started. */
static int run(struct host *host, const struct target_choice *choice, struct watch *watch)
{
    struct relay relay;
    if (!open_relay(&relay))
        return errno;
    string_list environment = host->environment;
    int listener = -1;
    if (!layer_problem(watch->layer)) {
        listener = listen_for_notices(layer_path(watch->layer));
        watch->run->tracing_fault = fault_of(host->arena, listener < 0 ? errno : 0);
        environment = environment_with_layer(watch->layer, &environment);
    }
    /* Orphans come to this process, so none is missed however soon its parent ends. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t command = start(choice, &environment, &relay.mask);
    int error = command < 0 ? errno : 0;
    if (!error) {
        add_process(watch, command, NULL)->next_program = choice->command[0];
        start_relay(&relay, command);
        watch->witness = relay.witness;
        watch->newest_polled = command;
        watch_to_the_end(watch, &relay, listener);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    if (listener >= 0)
        close(listener);
    close_relay(&relay);
    return error;
}

/* The search of a program of another architecture cannot be seen. It was in vain if the program
 * names a loader, and the linker has none of that architecture. */
static void infer_search(const struct host *host, const char *program, struct usage *usage)
{
    struct host machine = without_root(host);
    struct elf_facts elf = inspect_elf(host->arena, program);
    if (elf.binary.state != BINARY_FOREIGN || !file_mentions(program, "libOpenCL.so"))
        return;
    string_list places = library_places(&machine, this_system.loader_name);
    EACH(place, places) {
        const char *architecture = inspect_elf(host->arena, *place).binary.architecture;
        if (architecture && strcmp(architecture, elf.binary.architecture) == 0)
            return;
    }
    *usage = (struct usage){.program = program, .elf = elf, .use = USE_SOUGHT};
}

/* Each program has its own, such as OPENCV_OPENCL_DEVICE, PYOPENCL_CTX or GEGL_USE_OPENCL. */
static string_list choices_in(struct arena *arena, const string_list *environment)
{
    static const char *const purposes[] = {"device",  "platform", "ctx",  "runtime",
                                           "disable", "enable",   "use_", NULL};
    string_list choices = {0};
    EACH(entry, *environment) {
        const char *name = arena_copy_n(arena, *entry, strcspn(*entry, "="));
        if ((strstr(name, "CL_") || strstr(name, "OPENCL")) && line_has_any(name, purposes) &&
            !starts_with(name, "POCL_") && !starts_with(name, "OCL_ICD_") &&
            !strstr(name, "NCCL") && !known_variable_named(name) && !may_hold_a_secret(name))
            LIST_ADD(arena, choices, valid_utf8(arena, *entry, strnlen(*entry, LONGEST_SAID_LINE)));
    }
    return choices;
}

const char *run_target_command(struct host *host, const struct target_choice *choice,
                               struct target *target)
{
    struct arena *arena = host->arena;
    struct layer_request request = {choice->command[0], .records = true, .shown = choice->shown};
    struct watch watch = {.arena = arena,
                          .run = arena_array(arena, 1, sizeof *watch.run),
                          .layer = open_layer(arena, &request)};
    if (request.shown.count && layer_problem(watch.layer))
        return arena_printf(arena, "cannot choose devices for %s: %s", request.command,
                            layer_problem(watch.layer));
    int error = run(host, choice, &watch);
    target->facts->kind = TARGET_COMMAND;
    target->facts->name = base_name(choice->command[0]);
    target->facts->run = watch.run;
    choose_process(&watch, target);
    EACH(program, watch.run->unwatched)
        if (watch.run->status && target->usage.use == USE_NONE)
            infer_search(host, *program, &target->usage);
    watch.run->calls = read_calls(watch.layer);
    sum_up_words(watch.run);
    if (target->conditions.known) {
        target->conditions.environment =
            environment_without_layer(watch.layer, &target->conditions.environment);
    } else {
        target->conditions = own_conditions(arena);
        target->conditions.environment = host->environment;
    }
    watch.run->choices = choices_in(arena, &target->conditions.environment);
    close_layer(watch.layer);
    if (error)
        return arena_printf(arena, "cannot run %s: %s", choice->command[0], strerror(error));
    return target->conditions.known ? NULL : "/proc is not mounted";
}
