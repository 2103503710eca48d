/* The signals that ask this process to end. */
#include "clinfo/os.h"

#include <signal.h>
#include <string.h>

static const int endings[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                              SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

struct held_signals {
    sigset_t before;
};

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

struct held_signals *hold_signals(struct arena *arena)
{
    struct held_signals *held = arena_array(arena, 1, sizeof *held);
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaddset(&set, endings[i]);
    sigprocmask(SIG_BLOCK, &set, &held->before);
    return held;
}

bool signal_is_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    /* Linux keeps a blocked signal even if it is ignored, as SIGHUP is under nohup. */
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigismember(&pending, endings[i]) == 1 && !is_ignored(endings[i]))
            return true;
    return false;
}

void release_signals(struct held_signals *held)
{
    sigprocmask(SIG_SETMASK, &held->before, NULL);
}
