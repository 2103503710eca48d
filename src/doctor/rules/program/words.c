/* What a target is, did and sees, in words. */
#include "program.h"

#include <string.h>

const char *outcome_text(struct arena *arena, const struct outcome *outcome,
                         enum experiment_depth depth)
{
    const char *devices = devices_text(arena, outcome, NULL, &(struct outcome){0});
    if (depth == DEPTH_KERNEL)
        return *devices ? arena_printf(arena, "a kernel to run on %s", devices)
                        : "no device that runs a kernel";
    return *devices           ? devices
           : outcome->failure ? arena_printf(arena, "no device (%s)", outcome->failure)
                              : "no device";
}

const char *loader_text(struct arena *arena, const struct program *program)
{
    static const char *const reasons[LOADER_SOURCE_COUNT] = {
        [SOURCE_SYSTEM] = "the system's",
        [SOURCE_PRELOAD] = "named in LD_PRELOAD",
        [SOURCE_LIBRARY_PATH] = "found through LD_LIBRARY_PATH",
        [SOURCE_RPATH] = "found through the program's RPATH",
        [SOURCE_BUNDLED] = "a bundled copy, found by its own path or a library's RPATH"};
    if (!program->loader || program->source == SOURCE_BUILT_IN)
        return "a loader that is built into it";
    return arena_printf(arena, "%s (%s%s)", program->loader,
                        program->conda_prefix ? "conda's, " : "", reasons[program->source]);
}

void compare_devices(struct consultation *consultation, struct draft *draft)
{
    const struct outcome *own = target_outcome(consultation);
    const char *shell =
        outcome_text(draft->arena, &consultation->where.target->in_shell, DEPTH_LIST);
    if (own)
        add_evidence(draft, "it gets %s; this shell gets %s",
                     outcome_text(draft->arena, own, DEPTH_LIST), shell);
    else
        add_evidence(draft, "this shell gets %s", shell);
}

bool has_driver(const struct loader_view *view, const char *library)
{
    EACH(driver, view->drivers)
        if (driver->found &&
            (!library || strcmp(last_part(driver->library), last_part(library)) == 0))
            return true;
    return false;
}

const char *enclosure_text(enum enclosure_kind kind)
{
    static const char *const places[ENCLOSURE_KIND_COUNT] = {
        [ENCLOSURE_NONE] = "this shell's file system",
        [ENCLOSURE_MOUNTS] = "a mount namespace of its own",
        [ENCLOSURE_CONTAINER] = "a container",
        [ENCLOSURE_FLATPAK] = "a Flatpak sandbox",
        [ENCLOSURE_SNAP] = "a Snap sandbox"};
    return places[kind];
}

static void add_run(struct consultation *consultation, const char *name,
                    const struct command_run *run)
{
    struct arena *arena = consultation->arena;
    add_check(consultation, CHECK_FACT, "command: %s %s%s, after %u process%s%s", name,
              run->interrupted ? "was interrupted, and " : "",
              run->still_running ? "was still running"
              : run->signal      ? arena_printf(arena, "ended by a signal (%s)", run->signal)
                                 : arena_printf(arena, "exited with status %d", run->status),
              run->processes, run->processes == 1 ? "" : "es",
              run->left_running ? "; some are still running, and were not followed further" : "");
    if (run->tracing_fault.code)
        add_check(consultation, CHECK_NOT_TRIED, "it could not be watched from inside (%s)",
                  run->tracing_fault.text);
    EACH(program, run->unwatched)
        add_check(consultation, CHECK_NOT_TRIED, "%s could not be watched from inside", *program);
    if (run->too_busy)
        add_check(consultation, CHECK_NOT_TRIED, "a process was too busy to be watched to its end");
    if (run->environment_missed)
        add_check(consultation, CHECK_FACT,
                  "it ended before its environment could be read, so this shell's stands in");
}

static void add_program(struct consultation *consultation, const struct application *application)
{
    struct arena *arena = consultation->arena;
    const struct program *program = &application->program;
    string_list names = {0};
    EACH(sought, program->sought)
        LIST_ADD(arena, names, sought->searched ? sought->name : sought->path);
    if (names.count)
        add_check(consultation, CHECK_FACT, "it tried in vain: %s", joined(arena, &names, ", "));
    if (program->use >= USE_LOADED)
        add_check(consultation, CHECK_FACT, "%s (%s) loaded %s",
                  *program->path ? program->path : "it",
                  *program->architecture ? program->architecture : "ended too soon to be read",
                  loader_text(arena, program));
    else if (application->kind == TARGET_PROCESS && application->view.known)
        add_check(consultation, CHECK_FACT,
                  "it has no OpenCL loader loaded now; this is what it, or a program "
                  "that it starts, would get");
    if (program->drivers.count)
        add_check(consultation, CHECK_FACT, "drivers that it loaded: %s",
                  joined(arena, &program->drivers, ", "));
    if (program->nodes.count)
        add_check(consultation, CHECK_FACT, "nodes that it opened: %s",
                  joined(arena, &program->nodes, ", "));
}

static void add_surroundings(struct consultation *consultation,
                             const struct application *application)
{
    const struct account *account = &application->account;
    const struct enclosure *enclosure = &application->enclosure;
    if (application->kind != TARGET_COMMAND || !account->is_this_shells)
        add_check(consultation, CHECK_FACT, "account: %s (uid %u), in the groups %s",
                  account->user ? account->user : "one with no name", account->uid,
                  joined(consultation->arena, &account->groups, ", "));
    if (enclosure->kind)
        add_check(consultation, CHECK_FACT, "it runs in %s%s%s", enclosure_text(enclosure->kind),
                  *enclosure->name ? ": " : "", enclosure->name);
}

void add_target_checks(struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    if (application->run)
        add_run(consultation, application->name, application->run);
    else if (application->kind == TARGET_PROCESS)
        add_check(consultation, CHECK_FACT, "process: %u, %s%s%s", application->pid,
                  application->name, application->unit.name ? ", of " : "",
                  application->unit.name ? application->unit.name : "");
    add_surroundings(consultation, application);
    add_program(consultation, application);
    const struct outcome *own = target_outcome(consultation);
    add_check(consultation, CHECK_FACT, "this shell gets %s",
              outcome_text(arena, &application->in_shell, DEPTH_LIST));
    if (own)
        add_check(consultation,
                  usable_in(own) && !loses_what_matters(consultation) ? CHECK_PASSED : CHECK_FAILED,
                  "with its settings and rights, clinfo gets %s",
                  outcome_text(arena, own, DEPTH_LIST));
    else
        add_check(consultation, CHECK_NOT_TRIED,
                  "its own settings and rights, as %s; the lines below are of this shell",
                  application->untried);
}
