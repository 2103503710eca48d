/* Takes the notices that a command's processes send. Their words are as untrusted as they are. */
#include "watched.h"

#include "clinfo/notice.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

enum { LARGEST_ERRNO = 4095 };

int listen_for_notices(const char *library)
{
    struct sockaddr_un address;
    socklen_t length = notice_address(library, &address);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || (bind(listener, (struct sockaddr *)&address, length) == 0 &&
                         listen(listener, SOMAXCONN) == 0))
        return listener;
    int error = errno;
    close(listener);
    errno = error;
    return -1;
}

static void start_program(struct watch *watch, struct watched *process)
{
    /* Polling may have met this very program a moment ago. */
    process->is_polled &= runs_another_file(process);
    process = become_program(watch, process, NULL);
    process->is_polled = false;
    note_script(process);
}

static void expect_program(struct watched *process, const struct notice *notice)
{
    process->next_program = *notice->text ? arena_copy(&process->arena, notice->text) : NULL;
    process->expects_notice = notice->number;
    process->started_at = monotonic_seconds();
}

static void take_news_of_child(struct watch *watch, const struct watched *parent,
                               const struct notice *notice)
{
    struct watched *child = watched_with(watch, notice->child);
    if (notice->child <= 0 || child == parent)
        return;
    if (notice->kind == NOTICE_CHILD_ENDED)
        end_process(watch, child ? child : add_process(watch, notice->child, parent),
                    notice->number);
    else if (!child && (child = find_process(watch, notice->child)))
        expect_program(child, notice);
}

/* A library is never credited to rights that the process had given up by then. */
static bool has_known_rights(struct watched *process, uid_t user)
{
    return !process->conditions.known || process->conditions.identity.uid == user ||
           (process->usage.use != USE_ASKED && refresh_conditions(process));
}

static void apply(struct watch *watch, struct watched *process, uid_t user,
                  const struct notice *notice)
{
    switch (notice->kind) {
    case NOTICE_STARTED:
        start_program(watch, process);
        break;
    case NOTICE_SEEKS:
        note_sought(process, notice->text, notice->number & LARGEST_ERRNO);
        break;
    case NOTICE_LOADED:
        if (has_known_rights(process, user))
            note_library(process, notice->text);
        break;
    case NOTICE_LACKS:
        note_lacking(process, notice->text);
        break;
    case NOTICE_ASKS:
        note_asking(poll_process(watch, process), notice->text);
        break;
    case NOTICE_READS_FOLDER:
        note_folder(process, notice->text);
        break;
    case NOTICE_READS_SCRIPT:
        note_launcher(process, notice->text);
        break;
    case NOTICE_ANSWERED:
        note_nodes(poll_process(watch, process));
        break;
    case NOTICE_SAYS:
        keep_said(&process->arena, &process->said, notice->text);
        keep_said(watch->arena, &watch->run->said, notice->text);
        break;
    case NOTICE_COMPLAINS:
        keep_said(&process->arena, &process->complaints, notice->text);
        break;
    case NOTICE_QUOTED_SOURCE:
        process->said.count -= process->said.count > 0;
        watch->run->said.count -= watch->run->said.count > 0;
        break;
    case NOTICE_EXECUTES:
        expect_program(process, notice);
        break;
    case NOTICE_SPAWNED:
    case NOTICE_CHILD_ENDED:
        if (notice->sender == process->pid)
            take_news_of_child(watch, process, notice);
        break;
    default:
        break;
    }
}

static void take_notice(struct watch *watch, int connection)
{
    static const struct timeval patience = {.tv_sec = 1}; /* the sender may have been stopped */
    struct ucred sender = {0};
    socklen_t size = sizeof sender;
    struct notice notice = {0};
    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &sender, &size);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct watched *process = find_process(watch, sender.pid);
    if (process && recv(connection, &notice, sizeof notice - 1, 0) > 0)
        apply(watch, process, sender.uid, &notice);
    close(connection);
}

void take_notices(struct watch *watch, int listener)
{
    for (int taken = 0, connection;
         taken < SOMAXCONN && (connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;
         taken++)
        take_notice(watch, connection);
}
