/* Runs a command to its end, or until Ctrl-C, and watches it meanwhile. */
#include "members.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* In seconds. */
static const double orphans_grace = 3; /* for what a launcher left running, to reach OpenCL */
static const double settling = 10;     /* after it has asked, a process is no longer slowed */
static const double signal_grace = 1.5;

/* Tracing this many calls costs a few seconds. */
enum { MOST_CALLS = 100000 };
enum { MOST_EVENTS_AT_ONCE = 256, QUICK_TICK_NS = 200000, SLOW_TICK_NS = 20000000 };

struct watch {
    struct crew crew;
    struct tracer tracer;
    struct linker_aid aid;
    sigset_t awaited;
    double started_at;
    double ended_at;       /* of the first process, or 0 */
    double interrupted_at; /* or 0 */
    int last_signal;
};

static _Noreturn void execute(const struct target_choice *choice, const string_list *environment,
                              const sigset_t *mask, int complaints)
{
    sigprocmask(SIG_SETMASK, mask, NULL);
    dup2(choice->command_output, STDOUT_FILENO);
    adopt_environment(environment);
    execvp(choice->command[0], choice->command);
    int error = errno;
    write_all(complaints, (const char *)&error, sizeof error);
    _exit(127);
}

static bool is_interruption(int signal_number)
{
    return signal_number > 0 && signal_number != SIGCHLD && signal_number != SIGIO;
}

static void signal_all(struct watch *watch, int signal_number)
{
    signal_followed(&watch->tracer, signal_number);
    for (const struct member *member = watch->crew.members; member; member = member->next)
        if (member->is_polled && !member->is_gone)
            kill(member->pid, signal_number);
    watch->last_signal = signal_number;
}

static void on_interruption(struct watch *watch, const siginfo_t *received, double now)
{
    /* A program that is killed outright shows nothing more of itself. */
    for (struct member *member = watch->crew.members; member; member = member->next)
        if (member->is_busy)
            poll_member(member);
        else if (member->usage.use == USE_LOADED && !member->is_polled)
            refresh_conditions(member);
    watch->crew.run->interrupted = true;
    if (watch->interrupted_at) {
        signal_all(watch, SIGKILL);
        return;
    }
    watch->interrupted_at = now;
    /* The terminal has told them all already. */
    if (received->si_code != SI_KERNEL)
        signal_all(watch, received->si_signo);
}

static void press_on(struct watch *watch, double now)
{
    double waited = watch->interrupted_at ? now - watch->interrupted_at : 0;
    if (waited > 2 * signal_grace)
        signal_all(watch, SIGKILL);
    else if (waited > signal_grace && watch->last_signal != SIGTERM)
        signal_all(watch, SIGTERM);
}

/* Returns whether any process is left. */
static bool tend_members(struct watch *watch, double now, bool *polls)
{
    bool any_left = watch->tracer.tasks;
    *polls = false;
    for (const struct member *member = watch->crew.members; member; member = member->next) {
        *polls |= member->is_polled && !member->is_gone;
        if (member->usage.use == USE_ASKED && now - member->since > settling)
            ignore_calls_of(&watch->tracer, member->pid);
    }
    admit_programs(&watch->aid, &watch->crew);
    if (*polls)
        poll_crew(&watch->crew);
    return any_left || *polls;
}

static void follow_to_the_end(struct watch *watch)
{
    struct tracer *tracer = &watch->tracer;
    for (;;) {
        size_t events = 0;
        while (events < MOST_EVENTS_AT_ONCE && follow(tracer, false))
            events++;
        double now = monotonic_seconds();
        bool polls;
        bool any_left = tend_members(watch, now, &polls);
        if (tracer->first_ended && !watch->ended_at)
            watch->ended_at = now;
        double outlived = watch->ended_at ? now - watch->ended_at : 0;
        if (watch->ended_at && (!any_left || outlived > orphans_grace + 1))
            return;
        if (outlived > orphans_grace && !watch->interrupted_at && !tracer->letting_go) {
            watch->crew.run->left_running = true;
            let_go(tracer);
        }
        press_on(watch, now);
        bool is_young = polls && now - watch->started_at < 2;
        struct timespec tick = {.tv_nsec = events == MOST_EVENTS_AT_ONCE ? 0
                                           : is_young                    ? QUICK_TICK_NS
                                                                         : SLOW_TICK_NS};
        siginfo_t received;
        if (is_interruption(sigtimedwait(&watch->awaited, &received, &tick)))
            on_interruption(watch, &received, now);
    }
}

static sigset_t signals_awaited(void)
{
    sigset_t set;
    struct sigaction hangup;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGIO);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGQUIT);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

/* Returns errno if it could not be started. */
static int run(struct host *host, const struct target_choice *choice, struct watch *watch,
               const sigset_t *mask, const int complaints[2])
{
    struct crew *crew = &watch->crew;
    string_list environment = host->environment;
    int denial = tracing_denial();
    pid_t child = denial ? -1 : fork_traced(&watch->tracer);
    if (child < 0) {
        crew->run->tracing_fault = fault_of(host->arena, denial ? denial : errno);
        watch->aid = start_linker_aid(host->arena, &environment);
        child = watch->tracer.first = fork();
    }
    if (child == 0)
        execute(choice, &environment, mask, complaints[1]);
    int error = child < 0 ? errno : 0;
    if (child > 0 && !member_of(crew, child)) {
        add_member(crew, child, NULL)->is_polled = true;
        crew->run->processes++;
    }
    crew->newest_polled = child;
    if (child > 0)
        follow_to_the_end(watch);
    end_linker_aid(&watch->aid, crew);
    return error || read(complaints[0], &error, sizeof error) == sizeof error ? error : 0;
}

const char *run_target_command(struct host *host, const struct target_choice *choice,
                               struct target *target)
{
    struct arena *arena = host->arena;
    struct command_run *ran = arena_array(arena, 1, sizeof *ran);
    struct watch watch = {
        .crew = {.arena = arena, .run = ran},
        .tracer = {.on_event = note_event, .context = &watch.crew, .most_calls = MOST_CALLS},
        .aid.decoy = -1,
        .awaited = signals_awaited(),
        .started_at = monotonic_seconds()};
    int complaints[2];
    if (pipe2(complaints, O_CLOEXEC | O_NONBLOCK) != 0)
        return arena_printf(arena, "cannot make a pipe: %s", strerror(errno));
    sigset_t mask;
    sigprocmask(SIG_BLOCK, &watch.awaited, &mask);
    int error = run(host, choice, &watch, &mask, complaints);
    close(complaints[0]);
    close(complaints[1]);
    /* The Ctrl-C that ended the command may not have been taken yet. */
    for (int late; (late = sigtimedwait(&watch.awaited, NULL, &(struct timespec){0})) > 0;)
        ran->interrupted |= is_interruption(late);
    sigprocmask(SIG_SETMASK, &mask, NULL);

    int status = watch.tracer.first_status;
    ran->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    ran->signal = WIFSIGNALED(status) ? signal_text(arena, WTERMSIG(status)) : NULL;
    target->facts->kind = TARGET_COMMAND;
    target->facts->name = base_name(choice->command[0]);
    target->facts->run = ran;
    choose_member(&watch.crew, target);
    if (!target->conditions.known) {
        target->conditions = own_conditions(arena);
        target->conditions.environment = host->environment;
    }
    if (error)
        return arena_printf(arena, "cannot run %s: %s", choice->command[0], strerror(error));
    return target->conditions.known ? NULL : "/proc is not mounted";
}
