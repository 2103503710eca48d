/* Finds a command's processes in /proc, and watches there those that send no notices: static and
 * setuid programs, those of another architecture or user, and those in a sandbox. */
#include "watched.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NEW_IDS = 4096, MOST_ANCESTORS = 256 };

/* In seconds. */
static const double quickest_poll = 0.0002;
static const double patient_poll = 0.005; /* of a program that will most likely send a notice */
static const double slowest_poll = 0.1;
static const double time_to_start = 0.5;  /* for a new program to send its first notice */
static const double time_to_report = 0.5; /* for a parent to tell how its child ended */

/* This process adopts the orphans, so every process of the command descends from it. */
struct watched *find_process(struct watch *watch, pid_t pid)
{
    struct arena scratch = {0};
    pid_t unknown[MOST_ANCESTORS];
    size_t count = 0;
    while (pid > 0 && pid != getpid() && !watched_with(watch, pid) && count < MOST_ANCESTORS) {
        const char *status = read_proc(&scratch, pid, "status");
        bool is_a_process = (pid_t)status_field(status, "\nTgid:", 10) == pid;
        unknown[count++] = pid;
        pid = is_a_process ? (pid_t)status_field(status, "\nPPid:", 10) : 0;
    }
    arena_free(&scratch);
    struct watched *process = watched_with(watch, pid);
    while ((process || pid == getpid()) && count)
        process = add_process(watch, unknown[--count], process);
    return process;
}

/* Ids are given out in order, so a parent is met first, and /proc/loadavg ends with the last. */
static void find_new_processes(struct watch *watch, struct arena *scratch)
{
    const char *load = read_regular_file(scratch, "/proc/loadavg", 256, NULL);
    const char *last = load ? strrchr(load, ' ') : NULL;
    pid_t newest = last ? (pid_t)strtol(last, NULL, 10) : 0;
    pid_t pid = newest < watch->newest_polled ? 1 : watch->newest_polled + 1;
    for (pid = newest - pid > MOST_NEW_IDS ? newest - MOST_NEW_IDS : pid; pid <= newest; pid++) {
        /* /proc may not show the last one yet, and shows a zombie that has been reported. */
        const char *status = read_proc(scratch, pid, "status");
        pid_t parent = (pid_t)status_field(status, "\nPPid:", 10);
        bool is_ours = parent == getpid() ? pid != watch->witness : !!watched_with(watch, parent);
        if (!*status && pid == newest)
            newest--;
        else if (is_ours && strstr(status, "\nVmSize:"))
            find_process(watch, pid);
    }
    watch->newest_polled = newest;
}

/* Its calls are not seen, so one that has a loader is taken to have asked it. */
static void note_mapped(struct watched *process)
{
    struct arena scratch = {0};
    struct usage *usage = &process->usage;
    string_list libraries = mapped_libraries(&scratch, process->pid);
    bool has_news = false;
    bool has_loader = usage->loader;
    EACH(library, libraries) {
        has_news |= !list_has(&usage->libraries, *library);
        has_loader |= is_loader_name(*library);
    }
    /* A library is never credited to the program before, nor to rights that were given up. */
    if (has_news && !runs_another_file(process) && (!has_loader || refresh_conditions(process)))
        EACH(library, libraries)
            note_library(process, *library);
    if (usage->loader && process->conditions.known) {
        usage->use = USE_ASKED;
        note_nodes(process);
    }
    arena_free(&scratch);
}

struct watched *poll_process(struct watch *watch, struct watched *process)
{
    bool is_overdue =
        process->next_program && monotonic_seconds() - process->started_at > time_to_start;
    if (is_overdue || runs_another_file(process)) {
        struct arena scratch = {0};
        bool is_shown = path_exists(arena_printf(&scratch, "/proc/%d/exe", (int)process->pid));
        process = become_program(watch, process, is_shown ? NULL : process->next_program);
        note_script(process);
        arena_free(&scratch);
    }
    if (process->is_polled)
        note_mapped(process);
    return process;
}

void poll_processes(struct watch *watch)
{
    struct arena scratch = {0};
    double now = monotonic_seconds();
    find_new_processes(watch, &scratch);
    for (struct watched *process = watch->running, *next; process; process = next) {
        next = process->next;
        if (!process->gone_at && !*read_proc(&scratch, process->pid, "comm"))
            process->gone_at = now;
        if (!process->gone_at)
            poll_process(watch, process);
        else if (now - process->gone_at > time_to_report)
            end_process(watch, process, 0);
    }
    arena_free(&scratch);
}

/* A program that is still there after a while will be there for a while longer. */
double time_to_next_poll(const struct watch *watch)
{
    double now = monotonic_seconds();
    double pause = slowest_poll;
    for (const struct watched *process = watch->running; process; process = process->next) {
        bool is_expected = process->next_program && process->expects_notice;
        double fitting = is_expected ? patient_poll : (now - process->started_at) / 50;
        if ((process->is_polled || process->next_program) && !process->gone_at && fitting < pause)
            pause = fitting > quickest_poll ? fitting : quickest_poll;
    }
    return pause;
}
