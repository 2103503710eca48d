/* Turns what a program was seen to do into facts for the report. */
#include "target.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

static enum loader_source source_of(struct host *host, const struct usage *usage)
{
    struct host machine = without_root(host);
    const char *preload = variable_in(&host->environment, "LD_PRELOAD");
    if (!usage->loader)
        return usage->use == USE_ASKED ? SOURCE_BUILT_IN : SOURCE_SYSTEM;
    const char *name =
        is_loader_name(usage->loader) ? this_system.loader_name : base_name(usage->loader);
    if (same_file(usage->loader, system_copy_of(&machine, name, NULL)) ||
        (usage->elf.binary.state == BINARY_FOREIGN &&
         (starts_with(usage->loader, "/lib") || starts_with(usage->loader, "/usr/lib"))))
        return SOURCE_SYSTEM;
    if (preload && (strstr(preload, "libOpenCL") || strstr(preload, base_name(usage->loader))))
        return SOURCE_PRELOAD;
    /* An RPATH comes before the variable, and a RUNPATH after it. */
    bool is_on_path = is_on_own_path(host->arena, usage, usage->loader);
    if (library_path_entry_of(host, usage->loader) && !(is_on_path && !usage->elf.runpath))
        return SOURCE_LIBRARY_PATH;
    return is_on_path ? SOURCE_RPATH : SOURCE_BUNDLED;
}

static const char *conda_prefix_of(struct arena *arena, const char *loader)
{
    for (const char *folder = directory_of(arena, loader); strlen(folder) > 1;
         folder = directory_of(arena, folder))
        if (is_directory(arena_printf(arena, "%s/conda-meta", folder)))
            return folder;
    return NULL;
}

/* The linker's search ends in /usr/lib, or /usr/lib64. Of its places, the best for a link is beside
 * the system's loader. */
static void add_attempt(struct arena *arena, const struct attempt *attempt,
                        const struct application *facts, struct program *program)
{
    const char *name = base_name(attempt->path);
    const char *system = facts->view.loader;
    struct sought_name *sought = NULL;
    EACH(known, program->sought)
        sought = strcmp(known->name, name) == 0 ? known : sought;
    bool is_better = !sought;
    if (sought) {
        sought->searched = true;
        bool is_settled =
            sought->fault.code != FAULT_MISSING ||
            (system && same_file(directory_of(arena, sought->path), directory_of(arena, system)));
        is_better = !is_settled || fault_of(arena, attempt->error).code != FAULT_MISSING;
    } else {
        LIST_ADD(arena, program->sought, (struct sought_name){.name = name});
        sought = &program->sought.items[program->sought.count - 1];
    }
    if (is_better) {
        sought->path = attempt->path;
        sought->fault = fault_of(arena, attempt->error);
    }
}

/* An AppImage is unmounted, and PyInstaller removes its folder, when the program ends. */
static bool has_lost_files(const struct host *host, const struct usage *usage)
{
    const string_list *lists[] = {&usage->icd_files, &host->preloaded};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH(path, *lists[i])
            if (!entry_exists(*path) && errno == ENOENT)
                return true;
    return usage->loader && !entry_exists(usage->loader) && errno == ENOENT;
}

void describe_program(struct host *host, const struct target *target)
{
    struct arena *arena = host->arena;
    const struct usage *usage = &target->usage;
    const struct application *facts = target->facts;
    struct program *program = &target->facts->program;
    const char *architecture = usage->elf.binary.architecture;
    *program = (struct program){
        .path = usage->program ? usage->program : "",
        .architecture = architecture ? architecture : "",
        .is_foreign = usage->elf.binary.state == BINARY_FOREIGN,
        .use = usage->use,
        .lost_files = facts->run && facts->view.known && has_lost_files(host, usage),
        .source = source_of(host, usage),
        .lacking = usage->lacking,
        .failed = usage->failure,
        .crash = is_a_crash(usage->failure) ? signal_text(arena, WTERMSIG(usage->failure)) : NULL,
        .fork_failed = usage->fork_failed};
    if (usage->loader) {
        program->loader = without_detours(arena, usage->loader);
        program->conda_prefix = conda_prefix_of(arena, program->loader);
    }
    EACH(attempt, usage->attempts) {
        bool succeeded_later = false;
        EACH(library, usage->libraries)
            succeeded_later |= strcmp(base_name(attempt->path), base_name(*library)) == 0;
        if (!succeeded_later)
            add_attempt(arena, attempt, facts, program);
    }
    EACH(driver, facts->view.drivers) {
        const char *path = resolve_library(host, driver->library);
        bool loaded = false;
        EACH(library, usage->libraries)
            loaded |= same_file(*library, path) ||
                      (starts_with(base_name(*library), base_name(driver->library)) &&
                       !strchr(driver->library, '/'));
        if (loaded && !list_has(&program->drivers, driver->library))
            LIST_ADD(arena, program->drivers, driver->library);
    }
    EACH(need, facts->needs)
        if (list_has(&usage->nodes, need->path))
            LIST_ADD(arena, program->nodes, need->path);
    /* Of a running process, only what it has loaded shows that it has asked. */
    if (!facts->run && program->use == USE_LOADED &&
        (program->drivers.count || facts->view.loader_is_driver))
        program->use = USE_ASKED;
}
