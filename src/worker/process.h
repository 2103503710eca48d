/* One worker process, as the parts of this folder see it. */
#ifndef CLINFO_WORKER_PROCESS_H
#define CLINFO_WORKER_PROCESS_H

#include "clinfo/opencl.h"
#include "clinfo/worker.h"

enum { OUTBOX_SIZE = 32 * 1024 };

/* Memory that the worker shares with the supervisor. A system call for each query would cost more
 * than the query, so the worker notes its calls here and batches its frames here, and the
 * supervisor picks up both after a death. A driver can scribble on all of it. */
struct shared {
    struct call_slot slots[CALL_SLOTS];
    atomic_uint collected;       /* set once only process exit is left */
    atomic_size_t outbox_offset; /* of outbox[0] in the stream */
    atomic_size_t outbox_length;
    char outbox[OUTBOX_SIZE];
};

struct open_call {
    struct place place;
    const char *call;
};

/* How a worker ended. */
struct ending {
    bool failed;
    enum failure_kind kind;
    int code;
    LIST(struct open_call) calls; /* those that may be to blame */
    const char *output;
};

/* child.c. The first never returns. */
_Noreturn void worker_main(const struct trial *trial, const struct host *host, const char *scratch,
                           struct shared *shared, int pipe);
void collect_in_process(const struct trial *trial, const struct host *host);

/* scratch.c: a private directory, with .icd files that name the libraries in this order. NULL with
 * errno set. */
const char *make_scratch(struct arena *arena, const string_list *libraries);
void remove_scratch(const char *path);

/* supervisor.c: runs one worker for each trial, side by side. */
enum { MOST_WORKERS = 16 };
void supervise(struct trial **trials, struct ending *endings, size_t count,
               const struct isolation *isolation);

/* recovery.c: records a failed ending and prepares the next worker; false if there is none. */
bool recover(struct trial *trial, const struct ending *ending);
/* Marks what a run that met faults never got to ask. */
void mark_unreached(struct report *report, const struct request *request);
void add_messages(struct report *report, const char *output);

/* apart.c */
struct report *gather_apart(const struct report *together, const struct request *request,
                            const struct isolation *isolation);
void retry_alone(struct report *report, const struct request *request,
                 const struct isolation *isolation);

#endif
