/* Stands between a shell and the command, so that signals, Ctrl-Z and `fg` act on the command as if
 * clinfo were not there. */
#ifndef CLINFO_TARGET_RELAY_H
#define CLINFO_TARGET_RELAY_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct relay {
    int signals;   /* readable when one waits, SIGCHLD too */
    sigset_t mask; /* as it was, for the command */
    pid_t command; /* 0 once it has ended */
    pid_t witness; /* or 0 */
    struct witnessed *witnessed;
    unsigned requests_to_end; /* how often Ctrl-C or its like has come */
};

/* Before the command is forked. False with errno set. */
bool open_relay(struct relay *relay);
void start_relay(struct relay *relay, pid_t command);
/* Passes on those that have not reached the command by themselves. */
void take_signals(struct relay *relay);
/* Stops this process as the command has stopped, until either is continued. */
void stop_likewise(struct relay *relay, int signal_number);
/* The command's first process has ended. */
void end_relay(struct relay *relay);
void close_relay(struct relay *relay);

#endif
