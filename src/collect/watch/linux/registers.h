/* Reads a stopped task's system call, whatever its processor and word size. */
#ifndef CLINFO_WATCH_REGISTERS_H
#define CLINFO_WATCH_REGISTERS_H

#include "calls.h"

enum call_shape {
    CALL_OTHER,
    CALL_OPEN,     /* path, flags */
    CALL_OPEN_HOW, /* path, a structure that starts with the flags */
    CALL_CREATE,   /* path */
    CALL_LOOK,     /* path */
    CALL_EXECUTE,  /* path */
    CALL_CONTROL,  /* descriptor, request */
    CALL_MAP,      /* address, length, protection, flags, descriptor */
};

struct system_call {
    enum call_shape shape;
    int directory;         /* that a relative path starts from */
    uint64_t arguments[5]; /* after the directory, where the call takes one */
    int64_t result;        /* once it has returned */
};

bool knows_this_processor(void);
/* The shape and arguments hold as the call is entered, and the result as it is left. */
struct system_call read_system_call(pid_t task);
/* Makes the call that is being left return this errno. Returns whether it could. */
bool fail_system_call(pid_t task, int error);
/* Up to `size` bytes, or to a NUL. Returns whether it came to one. */
bool read_task_string(pid_t task, uint64_t address, char *out, size_t size);

#endif
