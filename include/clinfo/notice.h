/* What the library inside a command's process (src/layer/process/) tells clinfo. Each notice is one
 * connection to an abstract socket, so the kernel says who sent it, and the program is left with no
 * file of ours. Where /proc must show it at that moment, the process waits until clinfo hangs up.
 */
#ifndef CLINFO_NOTICE_H
#define CLINFO_NOTICE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

enum notice_kind {
    NOTICE_STARTED,       /* it is a new program, and has the library */
    NOTICE_SEEKS,         /* a loader at `text`; `number` is the errno of that */
    NOTICE_LOADED,        /* the library at `text` */
    NOTICE_LACKS,         /* it is linked to the function `text`, which its loader does not have */
    NOTICE_ASKS,          /* its first call is about to go to the library at `text` */
    NOTICE_READS_FOLDER,  /* `text`, which may be one of .icd files */
    NOTICE_READS_SCRIPT,  /* it is a shell, and has opened `text` */
    NOTICE_ANSWERED,      /* a driver may have opened a node */
    NOTICE_SAYS,          /* the line `text` */
    NOTICE_COMPLAINS,     /* in the line `text`, which does not mention OpenCL */
    NOTICE_QUOTED_SOURCE, /* the last line was a compiler's quote of a kernel */
    NOTICE_EXECUTES,      /* it is about to run `text`; "" if that has failed */
    NOTICE_SPAWNED,       /* `child` runs `text` */
    NOTICE_CHILD_ENDED,   /* `child`, with the wait status `number` */
};

struct notice {
    int32_t kind;
    int32_t sender; /* as it knows itself, which differs in another namespace of processes */
    int32_t child;
    int32_t number;  /* of a program about to run: whether it is given the library */
    char text[4096]; /* sent as far as its NUL */
};

/* The socket is named after the library's path. Returns the address's length. */
static inline socklen_t notice_address(const char *library, struct sockaddr_un *address)
{
    size_t length = strnlen(library, sizeof address->sun_path - 1);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + 1, library, length);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

#endif
