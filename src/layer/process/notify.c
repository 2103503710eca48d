#include "parts.h"

#include "../opencl/layer.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static struct {
    pid_t clinfo; /* once it has answered */
    bool is_gone;
    bool is_sandboxed; /* by a filter of the program's own, which may kill it for a socket */
    atomic_uint answers;
} listener;

static struct {
    int (*prctl)(int, ...);
} real;

/* Once clinfo has gone, any account could take the socket's name. From another namespace of
 * processes, the listener has no id. */
static bool is_clinfo(int connection, enum notice_kind kind)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct stat library;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return false;
    if (!listener.clinfo && stat(layer.path, &library) == 0 && library.st_uid == peer.uid)
        listener.clinfo = peer.pid;
    return listener.clinfo &&
           (peer.pid == listener.clinfo || (!peer.pid && kind == NOTICE_EXECUTES));
}

static bool reach_clinfo(int connection, enum notice_kind kind)
{
    static const struct timeval patience = {.tv_sec = 5};
    struct sockaddr_un address;
    socklen_t length = notice_address(layer.path, &address);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    int result;
    while ((result = connect(connection, (struct sockaddr *)&address, length)) && errno == EINTR) {
    }
    return result == 0 && is_clinfo(connection, kind);
}

/* These two come with every program that a script runs, and need nothing of /proc. */
static bool can_go_on(enum notice_kind kind, const char *text)
{
    return kind == NOTICE_CHILD_ENDED ||
           (kind == NOTICE_LOADED && *text == '/' && !strstr(text, "libOpenCL"));
}

void notify(enum notice_kind kind, int child, int number, const char *text)
{
    if (listener.is_sandboxed && (kind == NOTICE_SAYS || kind == NOTICE_CHILD_ENDED))
        return;
    int error = errno;
    int connection =
        !layer.records || listener.is_gone ? -1 : socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connection >= 0 && reach_clinfo(connection, kind)) {
        /* Not a whole notice, as a signal handler's stack may be small. */
        int32_t head[] = {kind, getpid(), child, number};
        _Static_assert(sizeof head == offsetof(struct notice, text), "the numbers of a notice");
        struct iovec parts[] = {{head, sizeof head}, {(char *)text, strlen(text)}};
        char nothing;
        ssize_t result =
            sendmsg(connection, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        bool waits = result >= 0 && !can_go_on(kind, text);
        while (waits && (result = recv(connection, &nothing, 1, 0)) < 0 && errno == EINTR) {
        }
        listener.is_gone = result < 0 && errno == EAGAIN;
    }
    if (connection >= 0)
        close(connection);
    errno = error;
}

/* Without privileges, a filter can only follow PR_SET_NO_NEW_PRIVS, and libseccomp always sets it.
 */
static int our_prctl(int option, unsigned long a, unsigned long b, unsigned long c, unsigned long d)
{
    listener.is_sandboxed |= option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP;
    return real.prctl(option, a, b, c, d);
}

const struct stand_in sandbox_stand_ins[] = {STAND_IN(prctl), {0}};

void process_asks(const char *library)
{
    listener.answers = 0;
    notify(NOTICE_ASKS, 0, 0, library);
}

void process_was_answered(void)
{
    enum { MOST_ANSWERS = 16 };
    if (listener.answers < MOST_ANSWERS && listener.answers++ < MOST_ANSWERS)
        notify(NOTICE_ANSWERED, 0, 0, "");
}
