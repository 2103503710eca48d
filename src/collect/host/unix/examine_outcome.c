/* Adds to an experiment's outcome what only the machine can tell. */
#include "unix.h"

#include <string.h>

enum { MOST_KEPT = 32 };

static void add_missing(struct library_search *search, struct outcome *outcome, const char *name,
                        const char *needed_by)
{
    struct missing_library missing = look_for_library(search, name);
    missing.needed_by = needed_by;
    LIST_ADD(search->host->arena, outcome->missing, missing);
}

/* The linker names the first that it misses, and the model finds the others. Under a root it would
 * also miss those that the worker gets from the real system. */
static void find_missing(struct host *host, const char *library, struct outcome *outcome)
{
    const char *path = resolve_library(host, library);
    const char *named = outcome->load.subject;
    if (!path || outcome->load.code != LOAD_FILE_MISSING || strcmp(named, library) == 0)
        return;
    dependency_list dependencies = library_dependencies(host, path);
    struct library_search search = {.host = host, .driver = path};
    const char *needed_by = path;
    EACH(dependency, dependencies)
        if (strcmp(dependency->name, named) == 0)
            needed_by = dependency->needed_by;
    if (*named)
        add_missing(&search, outcome, named, needed_by);
    EACH(dependency, dependencies)
        if (!dependency->path && !*host->root && strcmp(dependency->name, named) != 0 &&
            outcome->missing.count < MOST_KEPT)
            add_missing(&search, outcome, dependency->name, dependency->needed_by);
}

static bool is_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

/* One that the driver made, or that is gone again, is a temporary file of its own. */
static bool was_there_before(const struct watching *watching, const struct touch *touch)
{
    for (const struct touch *earlier = watching->touches.items; earlier < touch; earlier++)
        if (!earlier->error && earlier->kind == TOUCH_CREATE &&
            is_under(touch->path, earlier->path))
            return false;
    return path_exists(touch->path);
}

static void find_home_files(struct host *host, const struct watching *watching,
                            struct observation *observation)
{
    const char *home = variable_in(&host->environment, "HOME");
    const char *hidden = arena_printf(host->arena, "%s/.", home ? home : "");
    EACH(touch, watching->touches)
        if (home && !touch->error && touch->kind == TOUCH_READ &&
            starts_with(touch->path, hidden) && !strstr(base_name(touch->path), ".so") &&
            !is_directory(touch->path) && observation->home_files.count < MOST_KEPT &&
            !list_has(&observation->home_files, touch->path) && was_there_before(watching, touch))
            LIST_ADD(host->arena, observation->home_files, touch->path);
}

/* A list whose entries the driver went through is one of its search paths, whatever its name. */
static bool was_searched(const string_list *entries, const struct watching *watching)
{
    EACH(entry, *entries)
        EACH(touch, watching->touches)
            if (is_under(touch->path, *entry))
                return true;
    return false;
}

static void find_path_lists(struct host *host, const struct watching *watching,
                            struct observation *observation)
{
    struct arena *arena = host->arena;
    EACH(entry, host->environment) {
        const char *value = strchr(*entry, '=') + 1;
        const char *name = arena_copy_n(arena, *entry, (size_t)(value - 1 - *entry));
        string_list entries = split(arena, *value == '/' ? value : "", ":");
        if (entries.count > 1 && entries.count <= MOST_KEPT && !may_hold_a_secret(name) &&
            !known_variable_named(name) && strcmp(name, "PATH") != 0 &&
            observation->path_lists.count < MOST_KEPT && was_searched(&entries, watching))
            LIST_ADD(arena, observation->path_lists, (struct variable){name, value});
    }
}

void examine_outcome(struct host *host, const char *library, const struct watching *watching,
                     struct outcome *outcome)
{
    struct observation *observation = &outcome->observation;
    if (library)
        find_missing(host, library, outcome);
    if (!watching)
        return;
    observation->method = watching->method;
    observation->tracing_fault = fault_of(host->arena, watching->tracing_error);
    /* If only a link to it were moved away, ldconfig would make that anew. */
    if (outcome->crashed_in && path_exists(outcome->crashed_in))
        outcome->crashed_in = real_path(host->arena, outcome->crashed_in);
    find_stray_libraries(host, watching, observation);
    find_refusals(host, library ? resolve_library(host, library) : NULL, watching, observation);
    find_named_files(host, library ? resolve_library(host, library) : NULL, watching, outcome);
    find_home_files(host, watching, observation);
    find_path_lists(host, watching, observation);
}
