/* Keeps track of a command's processes, and chooses the one whose OpenCL matters. */
#include "watched.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { MOST_UNWATCHED = 16 };

static const char *copy_of(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text) : NULL;
}

static string_list copies_of(struct arena *arena, const string_list *list)
{
    string_list copies = {0};
    EACH(item, *list)
        LIST_ADD(arena, copies, arena_copy(arena, *item));
    return copies;
}

/* What a process hands on to a child that is the same program. */
static struct usage inherited(struct arena *arena, const struct usage *usage)
{
    return (struct usage){
        .program = arena_copy(arena, usage->program ? usage->program : ""),
        .elf = {.binary = {.state = usage->elf.binary.state,
                           .architecture = copy_of(arena, usage->elf.binary.architecture)},
                .rpath = copy_of(arena, usage->elf.rpath),
                .runpath = copy_of(arena, usage->elf.runpath)},
        .use = usage->loader ? USE_LOADED : USE_NONE,
        .loader = copy_of(arena, usage->loader),
        .libraries = copies_of(arena, &usage->libraries),
        .libraries_before_asking = usage->libraries_before_asking,
        .launchers = copies_of(arena, &usage->launchers)};
}

struct watched *watched_with(const struct watch *watch, pid_t pid)
{
    struct watched *process = watch->running;
    while (process && process->pid != pid)
        process = process->next;
    return process;
}

static struct watched *add(struct watch *watch, pid_t pid)
{
    struct watched *process = must_have(calloc(1, sizeof *process));
    process->next = watch->running;
    process->pid = pid;
    process->started_at = monotonic_seconds();
    return watch->running = process;
}

struct watched *add_process(struct watch *watch, pid_t pid, const struct watched *parent)
{
    struct watched *process = add(watch, pid);
    process->usage = inherited(&process->arena, parent ? &parent->usage : &process->usage);
    if (parent) {
        process->file = parent->file;
        process->is_polled = parent->is_polled;
        process->forked_late = parent->usage.use == USE_ASKED;
    }
    watch->run->processes++;
    return process;
}

static void discard(struct watched *process)
{
    if (!process)
        return;
    release_conditions(&process->conditions);
    arena_free(&process->arena);
    free(process);
}

/* Listing devices is as far as asking for them, since a launcher may list them as a check. */
static int distance_of(const struct watched *process)
{
    enum opencl_use use = process->usage.use;
    if (process->progress >= PROGRESS_CONTEXT)
        return USE_ASKED + (int)process->progress;
    return use == USE_ASKED ? USE_ASKED : use == USE_SOUGHT ? USE_LOADED : use == USE_LOADED;
}

static bool got_further(const struct watched *a, const struct watched *b)
{
    return !b || distance_of(a) > distance_of(b) ||
           (distance_of(a) == distance_of(b) && a->advanced_at > b->advanced_at);
}

static void keep_in(struct watch *watch, struct watched **place, struct watched *process)
{
    struct watched *former = *place;
    *place = process;
    if (former != watch->furthest && former != watch->last_failed)
        discard(former);
}

static void retire(struct watch *watch, struct watched *process)
{
    struct watched **link = &watch->running;
    while (*link != process)
        link = &(*link)->next;
    *link = process->next;
    const struct usage *usage = &process->usage;
    string_list *unwatched = &watch->run->unwatched;
    if (process->is_polled && *usage->program && unwatched->count < MOST_UNWATCHED &&
        !list_has(unwatched, usage->program))
        LIST_ADD(watch->arena, *unwatched, arena_copy(watch->arena, usage->program));
    if (usage->use == USE_ASKED)
        process->progress = progress_of(watch->layer, process->pid);
    if (process->conditions.known && usage->use != USE_NONE &&
        got_further(process, watch->furthest))
        keep_in(watch, &watch->furthest, process);
    if (usage->failure && (usage->use == USE_SOUGHT || usage->use == USE_ASKED ||
                           (usage->lacking.count && process->conditions.known)))
        keep_in(watch, &watch->last_failed, process);
    if (process != watch->furthest && process != watch->last_failed)
        discard(process);
}

static struct stat file_run_by(pid_t pid)
{
    char link[32];
    struct stat file;
    snprintf(link, sizeof link, "/proc/%d/exe", (int)pid);
    return stat(link, &file) == 0 ? file : (struct stat){0};
}

bool runs_another_file(const struct watched *process)
{
    struct stat now = file_run_by(process->pid);
    return now.st_ino && (now.st_ino != process->file.st_ino || now.st_dev != process->file.st_dev);
}

struct watched *become_program(struct watch *watch, struct watched *former, const char *path)
{
    struct watched *process = add(watch, former->pid);
    struct usage *usage = &process->usage;
    process->is_polled = true;
    usage->launchers = copies_of(&process->arena, &former->usage.launchers);
    if (path) {
        usage->program = arena_copy(&process->arena, path);
        usage->elf = inspect_elf(&process->arena, path);
    } else {
        process->file = file_run_by(process->pid);
        read_program(&process->arena, process->pid, usage);
    }
    retire(watch, former);
    return process;
}

/* A pool ends its workers with these signals, and a child that could not start another program
 * ends with 126 or 127. */
static bool is_a_childs_own_failure(int status)
{
    return WIFSIGNALED(status) ? WTERMSIG(status) != SIGTERM && WTERMSIG(status) != SIGKILL
                               : status && (WEXITSTATUS(status) | 1) != 127;
}

void end_process(struct watch *watch, struct watched *process, int status)
{
    if (process->next_program)
        process = become_program(watch, process, process->next_program);
    process->usage.failure = watch->run->interrupted && !is_a_crash(status) ? 0 : status;
    watch->fork_failed |= process->forked_late && is_a_childs_own_failure(process->usage.failure);
    retire(watch, process);
}

static void copy_usage(struct arena *arena, const struct usage *from, struct usage *to)
{
    *to = inherited(arena, from);
    to->use = from->use;
    to->failure = from->failure;
    to->vendors_directory = copy_of(arena, from->vendors_directory);
    to->lacking = copies_of(arena, &from->lacking);
    to->icd_files = copies_of(arena, &from->icd_files);
    to->nodes = copies_of(arena, &from->nodes);
    EACH(attempt, from->attempts)
        LIST_ADD(arena, to->attempts,
                 (struct attempt){arena_copy(arena, attempt->path), attempt->error});
}

static void move_conditions(struct arena *arena, struct conditions *from, struct conditions *to)
{
    *to = *from;
    to->identity = (struct identity){.uid = from->identity.uid, .gid = from->identity.gid};
    EACH(group, from->identity.groups)
        LIST_ADD(arena, to->identity.groups, *group);
    to->limits.count = 0;
    EACH(limit, from->limits)
        LIST_ADD(arena, to->limits, *limit);
    to->security_label = arena_copy(arena, from->security_label);
    to->control_groups = arena_copy(arena, from->control_groups);
    to->directory = arena_copy(arena, from->directory);
    to->environment = copies_of(arena, &from->environment);
    *from = (struct conditions){0};
}

void choose_process(struct watch *watch, struct target *target)
{
    while (watch->running)
        end_process(watch, watch->running, 0);
    struct watched *chosen = watch->furthest;
    struct watched *failed = watch->last_failed;
    if (failed && watch->run->status && failed->advanced_at > chosen->advanced_at)
        chosen = failed;
    if (chosen) {
        copy_usage(watch->arena, &chosen->usage, &target->usage);
        move_conditions(watch->arena, &chosen->conditions, &target->conditions);
        if (chosen->said.count)
            watch->run->said = copies_of(watch->arena, &chosen->said);
        if (chosen->usage.failure && chosen->progress < PROGRESS_KERNEL)
            watch->run->complaints = copies_of(watch->arena, &chosen->complaints);
    }
    target->usage.fork_failed = watch->fork_failed;
    keep_in(watch, &watch->furthest, NULL);
    keep_in(watch, &watch->last_failed, NULL);
}
