/* For systems that have no /proc and no ptrace of Linux's kind. */
#include "clinfo/examine.h"

struct report *examine_application(const struct target_choice *choice,
                                   const struct request *request, const struct isolation *isolation,
                                   doctor_function *doctor, const char **problem)
{
    (void)choice, (void)request, (void)isolation, (void)doctor;
    *problem = "a command, a process or a user can be diagnosed only on Linux";
    return NULL;
}
