/* Looks for a library that the linker missed, in the places where installers leave them. */
#include "unix.h"

#include <string.h>

enum { MOST_FOLDERS = 3000 };

static const char *first_with(struct arena *arena, const string_list *folders, const char *name)
{
    for (size_t i = 0; i < folders->count && !strchr(name, '/'); i++) {
        const char *path = arena_printf(arena, "%s/%s", folders->items[i], name);
        if (path_exists(path) && inspect_elf(arena, path).binary.state == BINARY_USABLE)
            return real_path(arena, folders->items[i]);
    }
    return NULL;
}

static void add_matches(struct arena *arena, string_list *folders, const char *prefix,
                        const char *patterns)
{
    string_list each = split(arena, patterns, " ");
    EACH(pattern, each) {
        string_list matches = glob_in(arena, prefix, *pattern);
        EACH(match, matches)
            LIST_ADD(arena, *folders, *match);
    }
}

static string_list folders_near(struct arena *arena, const char *driver)
{
    string_list folders = {0};
    add_matches(arena, &folders, directory_of(arena, real_path(arena, driver)),
                "/ /../ /../lib/ /../lib64/ /../../lib/ /../../lib64/ /*/ /../*/lib/");
    return folders;
}

const char *find_near(struct host *host, const char *driver, const char *name)
{
    string_list folders = folders_near(host->arena, driver);
    return first_with(host->arena, &folders, name);
}

/* A vendor's whole tree, such as /opt/intel, or what is below a driver that is outside the
 * system's folders, as in a build tree. The shallowest folders come first. */
static void add_tree_of(struct host *host, string_list *folders, const char *driver)
{
    struct arena *arena = host->arena;
    const char *top = host_path(host, "/opt/");
    driver = real_path(arena, driver);
    const char *end = starts_with(driver, top) ? strchr(driver + strlen(top), '/') : NULL;
    if (!end && !starts_with(driver, host_path(host, "/usr/")) &&
        !starts_with(driver, host_path(host, "/lib")) && starts_with(driver, host->root))
        end = strrchr(driver, '/');
    if (!end)
        return;
    size_t next = folders->count;
    LIST_ADD(arena, *folders, arena_copy_n(arena, driver, (size_t)(end + 1 - driver)));
    for (; next < folders->count && folders->count < MOST_FOLDERS; next++)
        if (!matches_pattern("*/include/", folders->items[next]) &&
            !matches_pattern("*/share/", folders->items[next]))
            add_matches(arena, folders, folders->items[next], "*/");
}

/* The soname of another release, as libtinfo.so.6 is for libtinfo.so.5; or NULL. */
static const char *other_release(struct library_search *search, const char *name)
{
    struct host *host = search->host;
    const char *suffix = strstr(name, ".so");
    string_list folders = {0};
    add_matches(host->arena, &folders, host->root, usual_directories);
    LIST_ADD(host->arena, folders, directory_of(host->arena, search->driver));
    for (size_t i = 0; suffix && !strchr(name, '/') && i < folders.count; i++) {
        string_list found = glob_in(
            host->arena,
            arena_printf(host->arena, "%s/%.*s", folders.items[i], (int)(suffix - name), name),
            ".so.[0-9]*");
        if (found.count && strcmp(base_name(found.items[0]), name) != 0)
            return found.items[0];
    }
    return NULL;
}

struct missing_library look_for_library(struct library_search *search, const char *name)
{
    struct host *host = search->host;
    struct arena *arena = host->arena;
    struct missing_library missing = {.name = name};
    if (!search->driver)
        return missing;
    if (!search->folders.count) {
        search->folders = folders_near(arena, search->driver);
        add_tree_of(host, &search->folders, search->driver);
        add_matches(arena, &search->folders, host->root,
                    "/usr/local/lib*/ /usr/local/lib*/*/ /usr/local/*/lib*/ /opt/*/lib*/ "
                    "/opt/*/*/lib*/ /usr/lib/*-linux-*/*/ /usr/lib64/*/ /usr/lib/*/lib/ "
                    "/usr/lib/wsl/lib/ /run/opengl-driver/lib/");
    }
    missing.found_in = first_with(arena, &search->folders, name);
    if (missing.found_in)
        missing.trusted =
            is_safe_to_load(host, arena_printf(arena, "%s/%s", missing.found_in, name));
    else
        missing.other_release = other_release(search, name);
    return missing;
}

/* A search by the linker tries several folders, and ends in the system's own. */
static const char *spelt_out_path(struct arena *arena, const char *name,
                                  const struct watching *watching)
{
    const char *first = NULL;
    EACH(touch, watching->touches) {
        if (strcmp(base_name(touch->path), name) != 0)
            continue;
        if (!first)
            first = touch->path;
        else if (strcmp(touch->path, first) != 0 &&
                 has_word("/lib /usr/lib /lib64 /usr/lib64", directory_of(arena, touch->path)))
            return NULL;
    }
    return watching->method == WATCH_SYSTEM_CALLS ? first : NULL;
}

static const char *opened_library_needing(struct arena *arena, const char *name,
                                          const struct watching *watching)
{
    EACH(touch, watching->touches) {
        if (touch->error || touch->kind != TOUCH_READ || !strstr(base_name(touch->path), ".so"))
            continue;
        string_list needed = inspect_elf(arena, touch->path).needed;
        if (list_has(&needed, name))
            return touch->path;
    }
    return NULL;
}

struct missing_library look_for_missed(struct library_search *search, const char *name,
                                       const struct watching *watching)
{
    struct arena *arena = search->host->arena;
    struct missing_library missing = look_for_library(search, name);
    missing.needed_by = opened_library_needing(arena, name, watching);
    missing.sought_at = missing.needed_by ? NULL : spelt_out_path(arena, name, watching);
    return missing;
}
