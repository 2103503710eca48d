/* Finds libraries by a variable and the usual folders. What a library needs in turn is left to the
 * linker's own message, as on macOS the system's libraries are not files. */
#include "bsd.h"

#include <string.h>

static string_list path_entries(const struct host *host)
{
    const char *value = variable_in(&host->environment, library_path_variable);
    return split(host->arena, value ? value : "", ":");
}

static void add_places(struct host *host, string_list folders, const char *name,
                       string_list *places)
{
    EACH(folder, folders) {
        const char *path = arena_printf(host->arena, "%s/%s", *folder, name);
        if (*path == '/' && path_exists(path) && !list_has(places, path))
            LIST_ADD(host->arena, *places, path);
    }
}

string_list library_places(struct host *host, const char *name)
{
    string_list places = {0};
    if (!strchr(name, '/')) {
        add_places(host, path_entries(host), name, &places);
        add_places(host, split(host->arena, library_folders, ":"), name, &places);
    } else if (path_exists(name)) {
        LIST_ADD(host->arena, places, name);
    }
    return places;
}

const char *resolve_library(struct host *host, const char *name)
{
    string_list places = library_places(host, name);
    EACH(place, places)
        if (inspect_elf(host->arena, *place).binary.state != BINARY_FOREIGN)
            return *place;
    return places.count ? places.items[0] : NULL;
}

const char *resolve_for(struct host *host, const char *name, const char *caller)
{
    (void)caller;
    return resolve_library(host, name);
}

bool library_leads_to(struct host *host, const char *name, const char *other)
{
    const char *path = resolve_library(host, name);
    return path && same_file(path, other);
}

const char *system_copy_of(struct host *host, const char *name, const char *other)
{
    string_list places = {0};
    add_places(host, split(host->arena, library_folders, ":"), name, &places);
    EACH(place, places)
        if (!same_file(*place, other))
            return *place;
    return NULL;
}

const char *library_path_entry_of(struct host *host, const char *path)
{
    string_list entries = path_entries(host);
    EACH(entry, entries)
        if (same_file(*entry, directory_of(host->arena, path)))
            return *entry;
    return NULL;
}

dependency_list library_dependencies(struct host *host, const char *path)
{
    (void)host, (void)path;
    return (dependency_list){0};
}
