/* Watches what a process touches: files, device nodes and libraries. */
#ifndef CLINFO_WATCH_H
#define CLINFO_WATCH_H

#include "clinfo/text.h"

enum touch_kind {
    TOUCH_READ,    /* opened for reading; the linker's search for a library is a run of these */
    TOUCH_WRITE,   /* opened for writing, or for both */
    TOUCH_CREATE,  /* a file opened with O_CREAT, or a directory made */
    TOUCH_LOOK,    /* stat or access */
    TOUCH_CONTROL, /* an ioctl on something under a dev directory; only failed ones are kept */
    TOUCH_EXECUTE,
    TOUCH_KIND_COUNT
};

struct touch {
    enum touch_kind kind;
    const char *path; /* absolute */
    int error;        /* errno, or 0 */
    uint64_t request; /* of an ioctl */
    bool by_a_child;  /* of another process than the first, such as a linker that PoCL starts */
};

enum watch_method {
    WATCH_NOTHING,       /* this system has no way, or denies it */
    WATCH_LIBRARY_CALLS, /* only in reports of 1.0.0 and 1.1.0, where tracing was denied */
    WATCH_SYSTEM_CALLS,
};

struct watching {
    enum watch_method method;
    int tracing_error;          /* errno, when tracing was denied */
    LIST(struct touch) touches; /* in order, successes too */
    string_list libraries;      /* that were mapped, by the paths that the linker opened */
};

/* In a worker, before it opens the loader and while it has one thread: from here on, what it and
 * its children touch is written to `channel` as it happens, so that a crash or a hang loses
 * nothing. To the supervisor, the worker's process id, group and way of ending stay as they were.
 * They cannot open the file `hidden`, by any name, unless that is NULL. */
void watch_this_process(int channel, const char *hidden);
/* What came down the channel. A driver can write there too, so it is untrusted. */
struct watching read_watching(struct arena *arena, const char *bytes, size_t size);

#endif
