/* The libraries that a program has in place of the system's. A driver that needs one of the same
 * name gets the program's. */
#include "differences.h"

#include <string.h>

enum { MOST_BUNDLED = 128 };

struct host without_root(const struct host *host)
{
    return (struct host){.arena = host->arena, .root = "", .environment = host->environment};
}

const char *without_detours(struct arena *arena, const char *path)
{
    return strstr(path, "/.")
               ? arena_printf(arena, "%s/%s", real_path(arena, directory_of(arena, path)),
                              base_name(path))
               : path;
}

bool is_part_of_the_runtime(const char *name)
{
    static const char *const stems[] = {"ld-",      "libc.",   "libc-",       "libm.",
                                        "libdl.",   "librt.",  "libpthread.", "libutil.",
                                        "libasan.", "libtsan."};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(name, stems[i]))
            return true;
    return false;
}

/* /proc names libstdc++.so.6.0.28, where the linker asked for libstdc++.so.6. */
static const char *as_the_linker_names_it(struct arena *arena, const char *path)
{
    const char *version = strstr(base_name(path), ".so.");
    const char *minor = version ? strchr(version + strlen(".so."), '.') : NULL;
    const char *shorter = minor ? arena_copy_n(arena, path, (size_t)(minor - path)) : path;
    return same_file(shorter, path) ? shorter : path;
}

struct action link_in_place(struct arena *arena, enum action_kind kind, const char *path,
                            const char *copy)
{
    return (struct action){kind, .subject = path, .value = copy,
                           .kept_as = free_name(arena, path, "~"),
                           .needs_root = !could_write_in(arena, directory_of(arena, path))};
}

struct action link_to_system_copy(struct host *host, const char *library)
{
    const char *path = as_the_linker_names_it(host->arena, without_detours(host->arena, library));
    const char *name = base_name(path);
    const char *copy = system_copy_of(host, name, NULL);
    if (!copy && *host->root) {
        struct host machine = without_root(host);
        copy = system_copy_of(&machine, name, NULL);
    }
    const char *preload = variable_in(&host->environment, "LD_PRELOAD");
    if (!copy || same_file(copy, path) || is_part_of_the_runtime(name) || is_loader_name(name) ||
        (preload && strstr(preload, name)))
        return (struct action){0};
    struct action link = link_in_place(host->arena, ACTION_LINK_LIBRARY, path, copy);
    link.was = library_path_entry_of(host, path) ? "LD_LIBRARY_PATH" : NULL;
    return link;
}

static bool is_driver(const struct application *facts, const char *library)
{
    EACH(driver, facts->view.drivers)
        if (starts_with(base_name(library), base_name(driver->library)))
            return true;
    return false;
}

string_list bundled_libraries(struct host *host, const struct target *target)
{
    const struct usage *usage = &target->usage;
    /* A program's RPATH, unlike a RUNPATH, also serves the drivers that it loads. */
    bool serves_drivers = usage->elf.rpath && !usage->elf.runpath;
    string_list bundled = {0};
    for (size_t i = 0; i < usage->libraries.count && bundled.count < MOST_BUNDLED; i++) {
        const char *library = usage->libraries.items[i];
        if (i >= usage->libraries_before_asking &&
            !(serves_drivers && is_on_own_path(host->arena, usage, library)))
            continue;
        const char *path = link_to_system_copy(host, library).subject;
        if (path && !is_driver(target->facts, path) && !list_has(&bundled, path))
            LIST_ADD(host->arena, bundled, path);
    }
    return bundled;
}

void note_own_libraries(struct host *host, const struct target *target)
{
    const struct usage *usage = &target->usage;
    struct application *facts = target->facts;
    struct host machine = without_root(host);
    /* One that reached the GPU and then gave up has got past any clash. */
    bool stopped_early =
        facts->program.crash || (facts->program.failed && !facts->program.nodes.count);
    for (size_t i = 0; i < usage->libraries_before_asking; i++) {
        const char *library = usage->libraries.items[i];
        const char *name = base_name(library);
        const char *folder = library_path_entry_of(host, library);
        if (is_part_of_the_runtime(name) || is_loader_name(library))
            continue;
        if (stopped_early)
            LIST_ADD(host->arena, facts->early_libraries, library);
        if (folder && !list_has(&facts->own_folders, folder) &&
            !system_copy_of(&machine, name, NULL) && !system_copy_of(host, name, NULL))
            LIST_ADD(host->arena, facts->own_folders, folder);
    }
}
