/* What the mock asks of the system: posix.c has it, and ../windows/mock_system.c for Windows. */
#ifndef MOCK_SYSTEM_H
#define MOCK_SYSTEM_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
#define MOCK_EXPORT __declspec(dllexport)
#else
#define MOCK_EXPORT __attribute__((visibility("default")))
#endif

enum mock_death { MOCK_SEGFAULT, MOCK_BUS_ERROR, MOCK_ABORT };

/* The file with this library's path plus ".machine", or NULL. */
FILE *mock_open_machine_file(void);
_Noreturn void mock_die_of(enum mock_death death);
void mock_sleep(unsigned long milliseconds);
/* Of a clock that never steps. */
unsigned long mock_milliseconds(void);
void mock_set_variable(const char *name);
/* Starts a child process that stays. True in that child, if it runs this code. */
bool mock_is_new_child(void);

#endif
