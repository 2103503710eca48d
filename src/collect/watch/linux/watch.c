/* The worker goes on in a child, and the process that the supervisor started traces it. That is
 * the one relation that Yama allows by default, and it leaves no process for init to reap. */
#include "tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int send_loaded_library(struct dl_phdr_info *library, size_t size, void *channel)
{
    (void)size;
    char path[LONGEST_PATH];
    if (library->dlpi_name && strchr(library->dlpi_name, '/') &&
        absolute_path(getpid(), AT_FDCWD, library->dlpi_name, path))
        send_library(*(int *)channel, path);
    return 0;
}

static _Noreturn void end_likewise(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t none;
        sigemptyset(&none);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        prctl(PR_SET_DUMPABLE, 0); /* a core_pattern that is a pipe ignores the limit */
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

void watch_this_process(int channel, const char *hidden)
{
    struct tracer tracer = {.channel = channel, .hidden = hidden};
    dl_iterate_phdr(send_loaded_library, &channel);
    int denial = tracing_denial();
    pid_t child = denial ? -1 : fork_traced(&tracer);
    if (child < 0) {
        send_method(channel, WATCH_NOTHING, denial ? denial : errno);
    } else if (child > 0) {
        send_method(channel, WATCH_SYSTEM_CALLS, 0);
        end_likewise(follow_to_the_end(&tracer));
    }
}
