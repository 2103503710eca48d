/* A signal that was sent to the whole process group has reached the command already, and one that
 * was sent to clinfo alone has not. The two look the same, so a child in the group, the witness,
 * notes which signals it gets. It also wakes clinfo if only the command is continued. */
#include "relay.h"

#include "conditions.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* `timeout` signals its child and then the group; within this many seconds, that is one signal. */
static const double same_signal = 0.1;

/* Shared with the witness. The times are by signal. */
struct witnessed {
    volatile double by_witness[NSIG];
    double by_clinfo[NSIG];
    atomic_bool clinfo_is_stopped;
};

static bool asks_to_end(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

static sigset_t signals_taken(void)
{
    static const int passed_on[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1, SIGUSR2,
                                    SIGALRM, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        sigaddset(&set, passed_on[i]);
    return set;
}

bool open_relay(struct relay *relay)
{
    sigset_t taken = signals_taken();
    *relay = (struct relay){.signals = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (relay->signals < 0)
        return false;
    relay->witnessed = mmap(NULL, sizeof *relay->witnessed, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return relay->witnessed != MAP_FAILED && sigprocmask(SIG_BLOCK, &taken, &relay->mask) == 0;
}

static bool is_stopped(pid_t pid)
{
    struct arena scratch = {0};
    bool is = strstr(read_proc(&scratch, pid, "status"), "\nState:\tT");
    arena_free(&scratch);
    return is;
}

static _Noreturn void be_witness(const struct relay *relay, pid_t clinfo)
{
    sigset_t taken = signals_taken();
    prctl(PR_SET_NAME, "witness"); /* so that `killall clinfo` does not pass for the group's */
    while (getppid() == clinfo) {
        int number = sigtimedwait(&taken, NULL, &(struct timespec){.tv_nsec = 200000000});
        if (number > 0)
            relay->witnessed->by_witness[number] = monotonic_seconds();
        else if (relay->witnessed->clinfo_is_stopped && !is_stopped(relay->command))
            kill(clinfo, SIGCONT);
    }
    _exit(0);
}

void start_relay(struct relay *relay, pid_t command)
{
    pid_t clinfo = getpid();
    relay->command = command;
    pid_t witness = fork();
    if (witness == 0)
        be_witness(relay, clinfo);
    relay->witness = witness > 0 ? witness : 0;
}

static bool went_to_the_group(const struct relay *relay, const struct signalfd_siginfo *received,
                              double now)
{
    /* A terminal signals its foreground group, except that a hangup goes to the session's leader.
     */
    if (received->ssi_code == SI_KERNEL && received->ssi_signo != SIGALRM)
        return getsid(0) != getpid() ||
               (received->ssi_signo != SIGHUP && received->ssi_signo != SIGCONT);
    while (relay->witnessed->by_witness[received->ssi_signo] < now - same_signal) {
        if (monotonic_seconds() > now + same_signal)
            return false;
        pause_for(same_signal / 50);
    }
    return true;
}

/* Under nohup, a hangup asks nothing of clinfo. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void take_signals(struct relay *relay)
{
    struct signalfd_siginfo received;
    while (read(relay->signals, &received, sizeof received) == sizeof received) {
        int number = (int)received.ssi_signo;
        double now = monotonic_seconds();
        double *last = &relay->witnessed->by_clinfo[number];
        bool is_from_witness = relay->witness && (pid_t)received.ssi_pid == relay->witness;
        bool is_echo =
            received.ssi_code != SI_KERNEL && asks_to_end(number) && now - *last < same_signal;
        if (number == SIGCHLD || is_from_witness || is_echo)
            continue;
        *last = now;
        relay->requests_to_end += asks_to_end(number) && !is_ignored(number);
        if (relay->command &&
            (!went_to_the_group(relay, &received, now) || getpgid(relay->command) != getpgrp()))
            kill(relay->command, number);
    }
}

void stop_likewise(struct relay *relay, int signal_number)
{
    sigset_t only;
    sigset_t mask;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    relay->witnessed->clinfo_is_stopped = true;
    kill(getpid(), signal_number);
    sigprocmask(SIG_UNBLOCK, &only, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    relay->witnessed->clinfo_is_stopped = false;
}

void end_relay(struct relay *relay)
{
    if (relay->witness && kill(relay->witness, SIGKILL) == 0)
        waitpid(relay->witness, NULL, 0);
    relay->command = relay->witness = 0;
}

void close_relay(struct relay *relay)
{
    end_relay(relay);
    take_signals(relay);
    close(relay->signals);
    munmap(relay->witnessed, sizeof *relay->witnessed);
    sigprocmask(SIG_SETMASK, &relay->mask, NULL);
}
