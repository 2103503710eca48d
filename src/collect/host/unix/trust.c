/* Decides whether a library that a search turned up is safe to run. */
#include "unix.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_LIBRARIES = 4000 };

/* If a POSIX ACL lets anyone write, the group's bits say so: they are its mask. */
static bool only_we_can_change(const struct stat *status)
{
    return (status->st_uid == 0 || status->st_uid == geteuid()) &&
           (S_ISLNK(status->st_mode) || !(status->st_mode & (S_IWGRP | S_IWOTH)));
}

/* Whoever sets CLINFO_ROOT must check the parents of that folder. */
static bool is_above_root(const struct host *host, const char *path)
{
    return starts_with(host->root, path) && host->root[strlen(path)] == '/';
}

/* Whether nobody else can change or create what is at the path. Follows it as the kernel does, and
 * checks each directory and link on the way. */
static bool is_out_of_reach(const struct host *host, const char *path)
{
    const char *reached = "";
    int links = 0;
    if (*path != '/')
        return false;
    while (*(path += strspn(path, "/"))) {
        int length = (int)strcspn(path, "/");
        const char *next = arena_printf(host->arena, "%s/%.*s", reached, length, path);
        path += length;
        struct stat status;
        if (lstat(next, &status) != 0)
            return lstat(*reached ? reached : "/", &status) == 0 && only_we_can_change(&status);
        if (!only_we_can_change(&status) && !is_above_root(host, next))
            return false;
        if (!S_ISLNK(status.st_mode)) {
            reached = next;
            continue;
        }
        char target[PATH_MAX];
        ssize_t size = readlink(next, target, sizeof target);
        if (size <= 0 || ++links > MOST_LINKS)
            return false;
        path = arena_printf(host->arena, "%.*s%s", (int)size, target, path);
        reached = *path == '/' ? "" : reached;
    }
    return true;
}

bool is_trusted(const struct host *host, const char *path)
{
    return is_out_of_reach(host, path) && path_exists(path);
}

/* All that loading one library could bring in. Every candidate for a name counts, whichever the
 * linker would take. */
struct inquiry {
    struct host *host;
    string_list names;
    string_list libraries; /* these two are queues */
    string_list folders;
};

static bool add_new(struct arena *arena, string_list *list, const char *item)
{
    bool is_new = !list_has(list, item);
    if (is_new)
        LIST_ADD(arena, *list, item);
    return is_new;
}

static void add_libraries(struct inquiry *inquiry, string_list paths)
{
    EACH(path, paths)
        add_new(inquiry->host->arena, &inquiry->libraries, *path);
}

/* Every program searches these, and they are too large to read. */
static bool is_system_folder(const struct host *host, const char *path)
{
    path += starts_with(path, host->root) ? strlen(host->root) : 0;
    path += starts_with(path, "/usr/") ? strlen("/usr") : 0;
    return has_word("/lib /lib32 /lib64", path) ||
           (matches_pattern("/lib/*-linux-*", path) && !strchr(path + strlen("/lib/"), '/'));
}

/* glibc looks first in the subfolders that are named for the processor. */
static bool is_searched_by_linker(const char *folder, const char *name)
{
    return ends_with(folder, "/glibc-hwcaps") ||
           has_word("glibc-hwcaps tls x86_64 haswell xeon_phi avx512_1 i686 sse2 aarch64 atomics "
                    "v7l v8l neon vfp",
                    name);
}

/* A driver may open any library there by name, or a plug-in from a subfolder. */
static bool check_folder(struct inquiry *inquiry, const char *path)
{
    struct arena *arena = inquiry->host->arena;
    if (!is_out_of_reach(inquiry->host, path))
        return false;
    const char *folder = real_path(arena, path);
    if (is_system_folder(inquiry->host, folder))
        return true;
    add_libraries(inquiry, glob_in(arena, folder, "/*.so*"));
    add_libraries(inquiry, glob_in(arena, folder, "/*/*.so*"));
    string_list names = {0};
    list_directory(arena, folder, &names);
    EACH(name, names)
        if (is_searched_by_linker(folder, *name))
            add_new(arena, &inquiry->folders, arena_printf(arena, "%s/%s", folder, *name));
    return true;
}

/* The absolute path that a library means by this. With any token but a leading $ORIGIN it is "",
 * which is never trusted. */
static const char *path_meant(struct arena *arena, const char *entry, const char *library)
{
    const char *start = *entry == '/' ? "" : arena_printf(arena, "%s/", real_path(arena, "."));
    const char *token = starts_with(entry, "${") ? "${ORIGIN}" : "$ORIGIN";
    if (starts_with(entry, token)) {
        start = directory_of(arena, library);
        entry += strlen(token);
    }
    return strchr(entry, '$') ? "" : arena_printf(arena, "%s%s", start, entry);
}

static void add_run_path(struct inquiry *inquiry, const char *list, const char *library)
{
    struct arena *arena = inquiry->host->arena;
    string_list entries = split(arena, list, ":");
    /* An empty entry is the working folder. */
    if (*list == ':' || ends_with(list, ":") || strstr(list, "::"))
        LIST_ADD(arena, entries, ".");
    EACH(entry, entries)
        add_new(arena, &inquiry->folders, path_meant(arena, *entry, library));
}

static bool check_library(struct inquiry *inquiry, const char *path)
{
    struct arena *arena = inquiry->host->arena;
    if (!is_out_of_reach(inquiry->host, path))
        return false;
    /* $ORIGIN differs when it is loaded through a link. */
    add_new(arena, &inquiry->libraries, real_path(arena, path));
    struct elf_facts elf = inspect_elf(arena, path);
    EACH(name, elf.needed) {
        if (strchr(*name, '/'))
            add_new(arena, &inquiry->libraries, path_meant(arena, *name, path));
        else if (add_new(arena, &inquiry->names, *name))
            add_libraries(inquiry, library_places(inquiry->host, *name));
    }
    if (elf.rpath)
        add_run_path(inquiry, elf.rpath, path);
    if (elf.runpath)
        add_run_path(inquiry, elf.runpath, path);
    return true;
}

bool is_safe_to_load(const struct host *host, const char *path)
{
    struct arena arena = {0};
    struct host scratch = *host;
    scratch.arena = &arena;
    struct inquiry inquiry = {.host = &scratch};
    LIST_ADD(&arena, inquiry.libraries, path);
    add_new(&arena, &inquiry.folders, directory_of(&arena, path));
    add_new(&arena, &inquiry.folders, directory_of(&arena, real_path(&arena, path)));
    bool is_safe = is_trusted(&scratch, path);
    for (size_t library = 0, folder = 0; is_safe;) {
        if (library < inquiry.libraries.count)
            is_safe = library < MOST_LIBRARIES &&
                      check_library(&inquiry, inquiry.libraries.items[library++]);
        else if (folder < inquiry.folders.count)
            is_safe = check_folder(&inquiry, inquiry.folders.items[folder++]);
        else
            break;
    }
    arena_free(&arena);
    return is_safe;
}
