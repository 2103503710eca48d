/* Runs the drivers in other processes, so that none of them can take this one down. */
#ifndef CLINFO_WORKER_H
#define CLINFO_WORKER_H

#include "clinfo/host.h"
#include "clinfo/request.h"

enum { MAX_DRIVER_OUTPUT = 64 * 1024 };

struct isolation {
    struct host *host;
    int timeout_ms;     /* for one driver call; 0 for none */
    bool in_process;    /* --no-isolate */
    bool tell_terminal; /* say on stderr what a long wait is for */
    /* Called as each workload's result comes in, if set. */
    void (*on_result)(const struct request *request, struct place place);
};

/* How a worker's world differs from this process's. Nothing on the machine changes. */
struct setup {
    bool replaces_drivers;
    string_list libraries;        /* the only drivers, in this order, if it does */
    string_list variables;        /* NAME=VALUE sets one, and NAME removes it */
    const char *scratch_variable; /* is set to a temporary directory */
    const char *loader;
};

/* One setup, asked for one request by as many workers in turn as its faults call for. */
struct trial {
    struct setup setup;
    const struct request *request;
    struct report *report; /* made if NULL */
    int source;
    int prior_hangs;
    bool skips_exit; /* its drivers are known to fail at process exit */
    bool serial;
    bool finished;
    int error; /* errno, if no worker could be started */
};

/* Runs the trials side by side. Their failures have no .icd file yet, and maybe no library. */
void run_trials(struct trial *trials, size_t count, const struct isolation *isolation);
struct setup setup_with_only(struct arena *arena, const char *library);
/* The crash or hang that stopped the trial from listing platforms, or NULL. */
const struct failure *load_failure(const struct report *report);

/* This machine's report: all drivers together as an application has them, or apart if they cannot
 * be loaded together. Returns NULL with errno set when no worker can be started. */
struct report *gather(const struct request *request, const struct isolation *isolation);
/* Gives each platform and failure its .icd file, and returns the registry that it used. */
struct registry name_drivers(struct report *report, struct host *host);

/* ---- The pipe's format. What comes down it is untrusted. ---- */

void wire_add_answer(struct text *out, struct place place, const struct answer *answer);
void wire_add_failure(struct text *out, const struct failure *failure);

struct wire_reader {
    struct report *report;
    struct text pending;
    size_t total;
    bool garbled;
    struct place last_result; /* of a workload; its item is 0 when there is none */
};

/* Stores each whole frame in the report. After a bad one it sets `garbled` and reads no more. */
void wire_feed(struct wire_reader *reader, const char *bytes, size_t size);

#endif
