#include "system.h"

#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

FILE *mock_open_machine_file(void)
{
    Dl_info library;
    char real[PATH_MAX];
    char path[PATH_MAX + sizeof ".machine"];
    if (!dladdr((void *)mock_open_machine_file, &library) || !realpath(library.dli_fname, real))
        return NULL;
    snprintf(path, sizeof path, "%s.machine", real);
    return fopen(path, "r");
}

void mock_die_of(enum mock_death death)
{
    int signal_number = death == MOCK_SEGFAULT ? SIGSEGV : death == MOCK_ABORT ? SIGABRT : SIGBUS;
    raise(signal_number);
    signal(signal_number, SIG_DFL); /* past a handler that returns, such as LLVM's */
    raise(signal_number);
    _Exit(98);
}

void mock_sleep(unsigned long milliseconds)
{
    usleep((useconds_t)milliseconds * 1000);
}

unsigned long mock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long)now.tv_sec * 1000 + (unsigned long)now.tv_nsec / 1000000;
}

void mock_set_variable(const char *name)
{
    setenv(name, "1", 1);
}

bool mock_is_new_child(void)
{
    return fork() == 0;
}
