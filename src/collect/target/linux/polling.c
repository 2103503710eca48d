/* Watches processes that cannot be traced, by looking at /proc again and again. */
#include "members.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NEW_IDS = 4096, MOST_ENDED = 256 };

static void adopt_if_ours(struct crew *crew, struct arena *scratch, pid_t pid)
{
    const char *status = read_proc(scratch, pid, "status");
    pid_t parent_id = (pid_t)status_field(status, "\nPPid:", 10);
    const struct member *parent = member_of(crew, parent_id);
    if ((pid_t)status_field(status, "\nTgid:", 10) == pid && !member_of(crew, pid) && parent &&
        parent->is_polled) {
        add_member(crew, pid, parent)->is_polled = true;
        crew->run->processes++;
    }
}

/* Ids are given out in order, and /proc/loadavg ends with the last. */
static void find_children(struct crew *crew, struct arena *scratch)
{
    const char *load = read_regular_file(scratch, "/proc/loadavg", 256, NULL);
    const char *last = load ? strrchr(load, ' ') : NULL;
    pid_t newest = last ? (pid_t)strtol(last, NULL, 10) : 0;
    pid_t pid = newest < crew->newest_polled ? 1 : crew->newest_polled;
    for (pid = newest - pid > MOST_NEW_IDS ? newest - MOST_NEW_IDS : pid; pid <= newest; pid++)
        adopt_if_ours(crew, scratch, pid);
    crew->newest_polled = newest;
}

static void look_at(struct member *member, struct arena *scratch)
{
    struct usage now = {0};
    struct usage *usage = &member->usage;
    /* In this order, a library is never credited to the program that came before, nor to rights
     * that the process had given up by then. */
    string_list libraries = mapped_libraries(scratch, member->pid);
    read_program(scratch, member->pid, &now);
    bool is_new = *now.program && strcmp(now.program, usage->program) != 0 && !usage->loader;
    bool has_news = is_new || !member->conditions.environment.count;
    EACH(library, libraries)
        has_news |= !list_has(&usage->libraries, *library);
    if (!has_news || !refresh_conditions(member))
        return;
    if (is_new) {
        *usage = (struct usage){.launchers = usage->launchers};
        read_program(&member->arena, member->pid, usage);
    }
    EACH(library, libraries)
        note_library(member, *library);
    /* An interpreter's first argument is its script. */
    size_t size = 0;
    const char *first = read_regular_file(
        scratch, arena_printf(scratch, "/proc/%d/cmdline", (int)member->pid), LONGEST_PATH, &size);
    const char *second = first && strlen(first) < size ? first + strlen(first) + 1 : "";
    if (is_new && path_exists(second))
        LIST_ADD(&member->arena, usage->launchers, real_path(&member->arena, second));
}

void poll_member(struct member *member)
{
    struct arena scratch = {0};
    if (member->usage.use != USE_ASKED)
        look_at(member, &scratch);
    arena_free(&scratch);
}

void poll_crew(struct crew *crew)
{
    struct arena scratch = {0};
    size_t ended = 0;
    find_children(crew, &scratch);
    for (struct member *member = crew->members, *next; member; member = next) {
        next = member->next;
        if (!member->is_polled)
            continue;
        member->is_gone =
            member->is_gone || !strstr(read_proc(&scratch, member->pid, "status"), "\nVmSize:");
        if (!member->is_gone)
            look_at(member, &scratch);
        else if (++ended > MOST_ENDED)
            retire(crew, member);
    }
    arena_free(&scratch);
}
