/* Finds libraries as glibc's or musl's dynamic linker does, without loading them. It is a model:
 * where a driver is seen to load, that counts and this does not. */
#include "linux.h"

#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* musl has no name for this question, and no answer. */
#ifndef _CS_GNU_LIBC_VERSION
#define _CS_GNU_LIBC_VERSION 2
#endif

enum { MOST_DEPENDENCIES = 256 };

/* A library that is being searched on behalf of. */
struct requester {
    const char *path;
    struct elf_facts facts;
    const struct requester *parent;
};

struct search {
    struct host *host;
    const char *name;
    const char *musl; /* its linker's name, or NULL under glibc */
    bool uses_working_folder;
    string_list places;
};

const char *own_c_library(struct arena *arena)
{
    char name[64] = "";
    if (own_musl_name(arena))
        return "musl";
    confstr(_CS_GNU_LIBC_VERSION, name, sizeof name);
    return arena_copy(arena, name);
}

static void add_place(struct search *search, const char *path)
{
    if (!path_exists(path))
        return;
    EACH(known, search->places)
        if (same_file(*known, path))
            return;
    LIST_ADD(search->host->arena, search->places, path);
}

static const char *with_token(struct arena *arena, const char *text, const char *token,
                              const char *value)
{
    for (int braces = 0; braces < 2; braces++) {
        const char *spelling = arena_printf(arena, braces ? "${%s}" : "$%s", token);
        const char *at = strstr(text, spelling);
        if (at)
            text = arena_printf(arena, "%.*s%s%s", (int)(at - text), text, value,
                                at + strlen(spelling));
    }
    return text;
}

/* What $LIB stands for is built into each distribution's linker, so every usual value is tried. */
static string_list expansions(struct arena *arena, const char *text, const char *origin)
{
    const char *platform = (const char *)getauxval(AT_PLATFORM); /* NOLINT(*-no-int-to-ptr) */
    const char *libs[] = {arena_printf(arena, "lib/%s", own_multiarch()), "lib64", "lib"};
    string_list list = {0};
    text = with_token(arena, text, "ORIGIN", origin ? origin : ".");
    text = with_token(arena, text, "PLATFORM", platform ? platform : "");
    for (size_t i = 0; i < COUNT_OF(libs) && (!i || strchr(text, '$')); i++)
        LIST_ADD(arena, list, with_token(arena, text, "LIB", libs[i]));
    return list;
}

static void add_from_entry(struct search *search, const char *entry, const char *origin)
{
    struct arena *arena = search->host->arena;
    string_list folders = expansions(arena, *entry ? entry : ".", origin);
    EACH(folder, folders) {
        if (**folder != '/' && !search->uses_working_folder)
            continue;
        add_place(search, arena_printf(arena, "%s/%s", *folder, search->name));
        /* glibc prefers these, but only those that suit the processor. */
        string_list tuned =
            search->musl ? (string_list){0} : glob_in(arena, *folder, "/glibc-hwcaps/*");
        EACH(subfolder, tuned)
            add_place(search, arena_printf(arena, "%s/%s", *subfolder, search->name));
    }
}

/* To glibc, an empty entry is the working folder. */
static string_list entries_of(const struct search *search, const char *list)
{
    struct arena *arena = search->host->arena;
    list = list ? list : "";
    string_list entries = split(arena, list, search->musl ? ":\n" : ":;");
    if (!search->musl && (*list == ':' || ends_with(list, ":") || strstr(list, "::")))
        LIST_ADD(arena, entries, "");
    return entries;
}

static void add_from_list(struct search *search, const char *list, const struct requester *owner)
{
    string_list entries = entries_of(search, list);
    EACH(entry, entries)
        add_from_entry(search, *entry,
                       owner ? directory_of(search->host->arena, owner->path) : NULL);
}

static void add_from_system(struct search *search)
{
    struct host *host = search->host;
    struct arena *arena = host->arena;
    const char *folders = arena_printf(arena, "/lib/%s:/usr/lib/%s:/lib64:/usr/lib64:/lib:/usr/lib",
                                       own_multiarch(), own_multiarch());
    if (search->musl) {
        const char *file = host_path(host, arena_printf(arena, "/etc/%s.path", search->musl));
        folders = read_regular_file(arena, file, 8192, NULL);
        folders = folders ? folders : "/lib:/usr/local/lib:/usr/lib";
    }
    string_list cached = search->musl ? (string_list){0} : cached_places(host, search->name);
    EACH(path, cached)
        add_place(search, *path);
    string_list entries = split(arena, folders, ":\n");
    EACH(entry, entries)
        add_place(search, arena_printf(arena, "%s%s/%s", host->root, *entry, search->name));
}

static struct search search_for(struct host *host, const char *name)
{
    return (struct search){.host = host, .name = name, .musl = own_musl_name(host->arena)};
}

static void run_search(struct search *search, const struct requester *requester)
{
    const char *variable = variable_in(&search->host->environment, "LD_LIBRARY_PATH");
    if (strchr(search->name, '/')) {
        string_list paths = expansions(search->host->arena, search->name, NULL);
        EACH(path, paths)
            add_place(search, *path);
        return;
    }
    bool has_runpath = requester && requester->facts.runpath;
    for (const struct requester *up = requester; up && !has_runpath && !search->musl;
         up = up->parent)
        add_from_list(search, up->facts.rpath, up);
    add_from_list(search, variable, NULL);
    for (const struct requester *up = requester; up && search->musl; up = up->parent)
        add_from_list(search, up->facts.runpath ? up->facts.runpath : up->facts.rpath, up);
    if (has_runpath && !search->musl)
        add_from_list(search, requester->facts.runpath, requester);
    add_from_system(search);
}

string_list library_places(struct host *host, const char *name)
{
    struct search search = search_for(host, name);
    run_search(&search, NULL);
    return search.places;
}

/* glibc passes over other architectures. musl stops at the first file that opens. */
static const char *choice_of(const struct search *search)
{
    EACH(place, search->places)
        if (search->musl || inspect_elf(search->host->arena, *place).binary.state != BINARY_FOREIGN)
            return *place;
    return NULL;
}

const char *resolve_for(struct host *host, const char *name, const char *caller)
{
    struct search search = search_for(host, name);
    struct requester requester = {.path = caller};
    if (caller && !strchr(name, '/'))
        requester.facts = inspect_elf(host->arena, caller);
    search.uses_working_folder = true;
    run_search(&search, caller ? &requester : NULL);
    const char *chosen = choice_of(&search);
    return chosen || !search.places.count ? chosen : search.places.items[0];
}

const char *resolve_library(struct host *host, const char *name)
{
    return resolve_for(host, name, NULL);
}

const char *system_copy_of(struct host *host, const char *name, const char *other)
{
    struct search search = search_for(host, name);
    add_from_system(&search);
    EACH(place, search.places)
        if (!same_file(*place, other) &&
            inspect_elf(host->arena, *place).binary.state == BINARY_USABLE)
            return *place;
    return NULL;
}

const char *library_path_entry_of(struct host *host, const char *path)
{
    struct search search = search_for(host, base_name(path));
    string_list entries = entries_of(&search, variable_in(&host->environment, "LD_LIBRARY_PATH"));
    search.uses_working_folder = true;
    EACH(entry, entries) {
        add_from_entry(&search, *entry, NULL);
        EACH(place, search.places)
            if (same_file(*place, path))
                return *entry;
    }
    return NULL;
}

static bool is_listed(const dependency_list *list, const char *name)
{
    EACH(known, *list)
        if (strcmp(known->name, name) == 0)
            return true;
    return false;
}

static bool is_part_of_musl(const char *name)
{
    static const char *const stems[] = {"libc.",  "libm.",    "libdl.",  "libpthread.",
                                        "librt.", "libutil.", "libxnet."};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(name, stems[i]))
            return true;
    return false;
}

static dependency_list walk(struct host *host, const char *path, size_t most_libraries)
{
    dependency_list found = {0};
    struct requester *queue = arena_array(host->arena, most_libraries, sizeof *queue);
    queue[0].path = path;
    for (size_t next = 0, end = 1; next < end; next++) {
        struct requester *library = &queue[next];
        library->facts = inspect_elf(host->arena, library->path);
        EACH(name, library->facts.needed) {
            struct search search = search_for(host, *name);
            if (is_listed(&found, *name) || (search.musl && is_part_of_musl(*name)))
                continue;
            search.uses_working_folder = true;
            run_search(&search, library);
            const char *place = choice_of(&search);
            LIST_ADD(host->arena, found, (struct dependency){*name, library->path, place});
            if (place && end < most_libraries)
                queue[end++] = (struct requester){.path = place, .parent = library};
        }
    }
    return found;
}

dependency_list library_dependencies(struct host *host, const char *path)
{
    return walk(host, path, MOST_DEPENDENCIES);
}

bool library_leads_to(struct host *host, const char *name, const char *other)
{
    const char *path = resolve_library(host, name);
    if (!path || same_file(path, other))
        return path;
    /* Rockchip's libMaliOpenCL.so is an empty library that links to libmali. */
    dependency_list direct = walk(host, path, 1);
    EACH(dependency, direct)
        if (same_file(dependency->path, other))
            return true;
    return false;
}
