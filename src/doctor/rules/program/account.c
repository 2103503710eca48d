/* What a target is, did and sees, in words. */
#include "program.h"

#include <string.h>

const char *target_title(struct arena *arena, const struct application *application)
{
    if (application->kind == TARGET_USER)
        return arena_printf(arena, "user %s", application->name);
    if (application->kind == TARGET_PROCESS)
        return application->unit.name
                   ? application->unit.name
                   : arena_printf(arena, "%s (process %u)", application->name, application->pid);
    return *application->program.path ? base_name(application->program.path) : application->name;
}

const char *sight_text(struct arena *arena, const struct sight *sight)
{
    string_list parts = {0};
    const string_list *devices = &sight->devices;
    for (size_t i = 0, alike; i < devices->count; i += alike) {
        const char *name = devices->items[i];
        for (alike = 1; i + alike < devices->count && strcmp(name, devices->items[i + alike]) == 0;)
            alike++;
        LIST_ADD(arena, parts, alike > 1 ? arena_printf(arena, "%zu x %s", alike, name) : name);
    }
    if (sight->by_kernel)
        return parts.count
                   ? arena_printf(arena, "a kernel to run on %s", joined(arena, &parts, ", "))
                   : "no device that runs a kernel";
    return parts.count      ? joined(arena, &parts, ", ")
           : sight->failure ? arena_printf(arena, "no device (%s)", sight->failure)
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

bool loses_what_matters(const struct application *application)
{
    const struct sight *own = &application->sight;
    const struct sight *shell = &application->shell_sight;
    return own->known &&
           ((shell->devices.count && !own->devices.count) || (shell->gpus && !own->gpus));
}

void add_both_sights(struct draft *draft, const struct application *application)
{
    const char *shell = sight_text(draft->arena, &application->shell_sight);
    if (application->sight.known)
        add_evidence(draft, "it gets %s; this shell gets %s",
                     sight_text(draft->arena, &application->sight), shell);
    else
        add_evidence(draft, "this shell gets %s", shell);
}

void credit_sight(struct draft *draft, const struct application *application,
                  const struct sight *after)
{
    if (!after->known)
        return;
    draft->finding.verified = sees_more(after, &application->sight);
    draft->finding.outcome = draft->finding.verified ? arena_printf(draft->arena, "it then gets %s",
                                                                    sight_text(draft->arena, after))
                                                     : "that alone gave no new device";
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

static void add_line(struct consultation *consultation, const char *format, ...) PRINTF_LIKE(2);
static void add_line(struct consultation *consultation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(consultation->arena, consultation->checked,
             arena_vprintf(consultation->arena, format, arguments));
    va_end(arguments);
}

static void add_run(struct consultation *consultation, const char *name,
                    const struct command_run *run)
{
    struct arena *arena = consultation->arena;
    add_line(consultation, "command: %s %s%s, after %u process%s%s", name,
             run->interrupted ? "was interrupted, and " : "",
             run->signal ? arena_printf(arena, "ended by a signal (%s)", run->signal)
                         : arena_printf(arena, "exited with status %d", run->status),
             run->processes, run->processes == 1 ? "" : "es",
             run->left_running ? "; some are still running, and were not followed further" : "");
    if (run->tracing_fault.code)
        add_line(consultation,
                 "tracing is denied here (ptrace: %s), so only /proc and the linker's log were "
                 "watched",
                 run->tracing_fault.text);
    EACH(program, run->unwatched)
        add_line(consultation, "%s has privileges, so from there on only /proc was watched",
                 *program);
    if (run->too_busy)
        add_line(consultation, "a process made too many system calls to be traced to its end, so "
                               "from there on only its libraries were read");
    if (run->environment_missed)
        add_line(consultation,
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
        add_line(consultation, "it tried in vain: %s", joined(arena, &names, ", "));
    if (program->use >= USE_LOADED)
        add_line(consultation, "%s (%s) loaded %s", *program->path ? program->path : "it",
                 *program->architecture ? program->architecture : "ended too soon to be read",
                 loader_text(arena, program));
    else if (application->kind == TARGET_PROCESS && application->view.known)
        add_line(consultation, "it has no OpenCL loader loaded now; this is what it, or a program "
                               "that it starts, would get");
    if (program->drivers.count)
        add_line(consultation, "drivers that it loaded: %s",
                 joined(arena, &program->drivers, ", "));
    if (program->nodes.count)
        add_line(consultation, "nodes that it opened: %s", joined(arena, &program->nodes, ", "));
}

static void add_surroundings(struct consultation *consultation,
                             const struct application *application)
{
    const struct account *account = &application->account;
    const struct enclosure *enclosure = &application->enclosure;
    if (application->kind != TARGET_COMMAND || !account->is_shells)
        add_line(consultation, "account: %s (uid %u), in the groups %s",
                 account->user ? account->user : "one with no name", account->uid,
                 joined(consultation->arena, &account->groups, ", "));
    if (enclosure->kind)
        add_line(consultation, "it runs in %s%s%s", enclosure_text(enclosure->kind),
                 *enclosure->name ? ": " : "", enclosure->name);
}

void add_application_account(struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    if (application->run)
        add_run(consultation, application->name, application->run);
    else if (application->kind == TARGET_PROCESS)
        add_line(consultation, "process: %u, %s%s%s", application->pid, application->name,
                 application->unit.name ? ", of " : "",
                 application->unit.name ? application->unit.name : "");
    add_surroundings(consultation, application);
    add_program(consultation, application);
    if (application->sight.known && !application->untried)
        add_line(consultation, "a worker in its conditions: %s",
                 sight_text(arena, &application->sight));
    add_line(consultation, "in this shell: %s", sight_text(arena, &application->shell_sight));
    if (application->untried)
        add_line(consultation,
                 "its own conditions were not tried, as %s; the lines below are of this shell",
                 application->untried);
}
