/* Only a parent learns how its child ended. */
#include "parts.h"

#include <sys/resource.h>
#include <sys/wait.h>

static struct {
    pid_t (*wait)(int *);
    pid_t (*waitpid)(pid_t, int *, int);
    pid_t (*wait3)(int *, int, struct rusage *);
    pid_t (*wait4)(pid_t, int *, int, struct rusage *);
    int (*waitid)(idtype_t, id_t, siginfo_t *, int);
} real;

static pid_t note_end(pid_t child, const int *status)
{
    if (child > 0 && status && (WIFEXITED(*status) || WIFSIGNALED(*status)))
        notify(NOTICE_CHILD_ENDED, child, *status, "");
    return child;
}

static pid_t our_wait(int *status)
{
    return note_end(real.wait(status), status);
}

static pid_t our_waitpid(pid_t child, int *status, int options)
{
    return note_end(real.waitpid(child, status, options), status);
}

static pid_t our_wait3(int *status, int options, struct rusage *usage)
{
    return note_end(real.wait3(status, options, usage), status);
}

static pid_t our_wait4(pid_t child, int *status, int options, struct rusage *usage)
{
    return note_end(real.wait4(child, status, options, usage), status);
}

static int our_waitid(idtype_t type, id_t id, siginfo_t *end, int options)
{
    int result = real.waitid(type, id, end, options);
    if (result != 0 || !end || (options & WNOWAIT))
        return result;
    if (end->si_code == CLD_EXITED)
        note_end(end->si_pid, &(int){end->si_status << 8});
    else if (end->si_code == CLD_KILLED || end->si_code == CLD_DUMPED)
        note_end(end->si_pid, &end->si_status);
    return result;
}

const struct stand_in wait_stand_ins[] = {STAND_IN(wait),  STAND_IN(waitpid), STAND_IN(wait3),
                                          STAND_IN(wait4), STAND_IN(waitid),  {0}};
