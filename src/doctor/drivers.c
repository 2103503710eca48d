/* Finds the machine's drivers, registered or not. Only known names in known directories are looked
 * for, so the search is quick, and it never enters the working directory. */
#include "evidence.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FOUND_OF_A_FAMILY = 4 };
static const char disabled_suffix[] = ".disabled";

/* `stem` and `suffix`, with a number between them if that name is taken. */
static const char *free_name(struct arena *arena, const char *stem, const char *suffix)
{
    const char *name = arena_printf(arena, "%s%s", stem, suffix);
    for (int number = 2; entry_exists(name); number++)
        name = arena_printf(arena, "%s-%d%s", stem, number, suffix);
    return name;
}

static struct edit addition_for(const struct evidence *evidence, const struct driver *driver)
{
    struct arena *arena = evidence->arena;
    const struct registry *registry = &evidence->registry;
    const char *name = driver->origin == ORIGIN_UNREAD_DIRECTORY
                           ? base_name(driver->file.path)
                           : families[driver->family].icd_name;
    struct edit edit = {.library = driver->path};
    if (driver->origin == ORIGIN_WRONG_SUFFIX)
        name = base_name(driver->file.path) + strspn(base_name(driver->file.path), ".");
    if (registry->only_file && !entry_exists(registry->only_file))
        edit.path = registry->only_file;
    else if (registry->directory && *registry->directory == '/' &&
             (!registry->directory_error || registry->directory_error == ENOENT))
        edit.path = free_name(arena,
                              arena_printf(arena, "%s%s%.*s", registry->directory,
                                           ends_with(registry->directory, "/") ? "" : "/",
                                           (int)strcspn(name, "."), name),
                              ".icd");
    /* The loader reads nothing else, so the missing part of the way is all that needs making. */
    for (const char *up = edit.path; up && !path_exists(up = directory_of(arena, up));)
        edit.missing_directory = up;
    return edit;
}

static void add_driver(struct evidence *evidence, struct host *host, enum origin origin,
                       struct icd_file file)
{
    struct arena *arena = host->arena;
    struct driver driver = {.origin = origin,
                            .file = file,
                            .family = family_of(arena, file.library),
                            .path = *file.library ? resolve_library(host, file.library) : NULL};
    if (driver.path) {
        driver.real_path = real_path(arena, driver.path);
        driver.elf = inspect_elf(arena, driver.path);
        driver.trusted =
            origin == ORIGIN_REGISTERED ||
            (is_trusted(host, driver.path) && (!file.path || is_trusted(host, file.path)));
    }
    if (origin != ORIGIN_REGISTERED) {
        bool known = !driver.path;
        EACH(other, evidence->drivers)
            known |= same_file(other->path, driver.path);
        if (known)
            return;
        driver.addition = addition_for(evidence, &driver);
    } else if (file.path) {
        driver.rewrite =
            (struct edit){file.path, file.library, free_name(arena, file.path, ".bak"), NULL};
        driver.disable =
            (struct edit){file.path, NULL, free_name(arena, file.path, disabled_suffix), NULL};
    }
    LIST_ADD(arena, evidence->drivers, driver);
}

static void add_named_in(struct evidence *evidence, struct host *host, enum origin origin,
                         const string_list *files)
{
    EACH(path, *files)
        add_driver(evidence, host, ends_with(*path, disabled_suffix) ? ORIGIN_DISABLED : origin,
                   read_icd_file(host->arena, *path, LOADER_OCL_ICD));
}

static void add_from_other_directories(struct evidence *evidence, struct host *host)
{
    struct arena *arena = host->arena;
    const struct registry *registry = &evidence->registry;
    string_list directories = {0};
    string_list patterns = split(arena, other_vendors_directories, " ");
    EACH(pattern, patterns) {
        string_list matches = host_glob(host, *pattern);
        EACH(match, matches)
            LIST_ADD(arena, directories, *match);
    }
    const char *conda = variable_value(evidence, "CONDA_PREFIX");
    if (conda && *conda == '/')
        LIST_ADD(arena, directories, arena_printf(arena, "%s/etc/OpenCL/vendors", conda));
    /* What a variable keeps the loader from reading is that variable's finding. */
    string_list overridden = glob_in(arena, registry->loader.default_directory, "/*.icd");
    if (registry->variable)
        add_named_in(evidence, host, ORIGIN_DISABLED, &overridden);
    EACH(directory, directories) {
        string_list files = glob_in(arena, *directory, "/*.icd");
        if (!same_file(*directory, registry->directory))
            add_named_in(evidence, host, ORIGIN_UNREAD_DIRECTORY, &files);
    }
}

static void add_found(struct evidence *evidence, struct host *host, enum family family,
                      const string_list *paths)
{
    EACH(path, *paths) {
        size_t found = 0;
        EACH(driver, evidence->drivers)
            found += driver->origin == ORIGIN_SEARCH && driver->family == family &&
                     driver->elf.state != ELF_FOREIGN;
        /* On an ODROID the driver itself is named libOpenCL.so, so the name alone rules nothing
         * out. */
        bool is_loader = starts_with(base_name(*path), "libOpenCL.so") &&
                         inspect_loader(host, *path).kind != LOADER_VENDOR;
        if (found < MOST_FOUND_OF_A_FAMILY && !is_loader && starts_with(*path, host->root))
            add_driver(evidence, host, ORIGIN_SEARCH, (struct icd_file){.library = *path});
    }
}

static void search_for(struct evidence *evidence, struct host *host, enum family family)
{
    struct arena *arena = host->arena;
    const char *own = families[family].directories ? families[family].directories : "";
    string_list names = split(arena, families[family].libraries, " ");
    EACH(name, names) {
        /* Anywhere else, these names belong to the loader, and to other software. */
        bool only_own = has_word("libOpenCL.so libcl.so", *name);
        string_list directories =
            split(arena, arena_printf(arena, "%s %s", own, only_own ? "" : usual_directories), " ");
        EACH(directory, directories) {
            string_list matches = host_glob(host, arena_printf(arena, "%s/%s", *directory, *name));
            add_found(evidence, host, family, &matches);
        }
        string_list linked = only_own ? (string_list){0} : library_places(host, *name);
        add_found(evidence, host, family, &linked);
    }
}

/* A stale path, or a bare name, may be of a driver that the table does not know. */
static void search_for_lost(struct evidence *evidence, struct host *host, const char *library)
{
    struct arena *arena = host->arena;
    string_list directories = split(
        arena,
        arena_printf(arena, "%s /opt/*/lib /opt/*/lib64 /etc/OpenCL/vendors", usual_directories),
        " ");
    EACH(directory, directories) {
        string_list matches = host_glob(host, *directory);
        EACH(match, matches) {
            const char *path = arena_printf(arena, "%s/%s", *match, base_name(library));
            if (path_exists(path))
                add_driver(evidence, host, ORIGIN_SEARCH, (struct icd_file){.library = path});
        }
    }
}

static void search(struct evidence *evidence, struct host *host)
{
    size_t registered = evidence->drivers.count;
    add_named_in(evidence, host, ORIGIN_WRONG_SUFFIX, &evidence->registry.ignored);
    add_from_other_directories(evidence, host);
    /* ocl-icd ignores this variable, but it tells where a driver is. */
    const char *ignored = variable_value(evidence, "OCL_ICD_FILENAMES");
    string_list named = split(host->arena, ignored ? ignored : "", ":");
    EACH(library, named)
        add_driver(evidence, host, ORIGIN_SEARCH, (struct icd_file){.library = *library});
    for (enum family family = 0; family < FAMILY_OTHER; family++)
        search_for(evidence, host, family);
    for (size_t i = 0; i < registered; i++)
        if (!evidence->drivers.items[i].path && *evidence->drivers.items[i].file.library)
            search_for_lost(evidence, host, evidence->drivers.items[i].file.library);
}

static const char *find_nearby(struct host *host, const char *driver, const char *name)
{
    static const char *const places[] = {"", "/..", "/../lib", "/../lib64", "/../../lib"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = arena_printf(host->arena, "%s%s/%s", directory_of(host->arena, driver),
                                        places[i], name);
        if (inspect_elf(host->arena, path).state == ELF_USABLE)
            return real_path(host->arena, directory_of(host->arena, path));
    }
    return NULL;
}

static void note_missing_libraries(struct host *host, struct driver *driver)
{
    struct arena *arena = host->arena;
    dependency_list dependencies = {0};
    if (!driver->platform && driver->alone &&
        number_of(&driver->alone->root, P_DRIVER_LINK, LINK_PLATFORM) == LINK_LOAD)
        dependencies = library_dependencies(host, driver->path);
    EACH(dependency, dependencies)
        if (!dependency->path)
            LIST_ADD(arena, driver->missing,
                     (struct missing_library){dependency->name, dependency->needed_by,
                                              find_nearby(host, driver->path, dependency->name)});
    const char *at_run_time = families[driver->family].runtime_libraries;
    string_list choices =
        split(arena, at_run_time && !driver->missing.count ? at_run_time : "", " ");
    EACH(choice, choices) {
        string_list names = split(arena, *choice, "|");
        bool found = false;
        EACH(name, names)
            found |= resolve_library(host, *name) || find_nearby(host, driver->path, *name);
        if (!found)
            LIST_ADD(arena, driver->missing, (struct missing_library){.name = names.items[0]});
    }
}

static void link_to_report(struct evidence *evidence, struct driver *driver)
{
    const struct report *report = evidence->report;
    const char *origin = icd_origin(&driver->file);
    EACH(platform, report->platforms) {
        const char *library = text_of(&platform->object, P_LIBRARY, NULL);
        bool is_its = platform->icd && strcmp(platform->icd, origin) == 0 &&
                      (driver->file.path || same_file(library, driver->path));
        if (is_its && !platform->is_null && (!driver->platform || !driver->platform->online.count))
            driver->platform = platform;
    }
    EACH(failure, report->failures)
        if (!driver->failure && failure->icd && failure->library &&
            strcmp(failure->icd, origin) == 0 && !failure->place.forced)
            driver->failure = failure;
    EACH(other, evidence->drivers)
        if (!driver->same_as && other != driver && other->origin == ORIGIN_REGISTERED &&
            other->file.problem == ICD_SOUND &&
            (other < driver || driver->file.problem != ICD_SOUND) &&
            same_file(other->path, driver->path))
            driver->same_as = other;
}

void gather_drivers(struct evidence *evidence, const struct isolation *isolation)
{
    struct host *host = isolation->host;
    EACH(file, evidence->registry.files)
        add_driver(evidence, host, ORIGIN_REGISTERED, *file);
    search(evidence, host);
    EACH(driver, evidence->drivers)
        if (driver->origin == ORIGIN_REGISTERED)
            link_to_report(evidence, driver);
    if (evidence->registry.loader.path && evidence->registry.loader.kind != LOADER_VENDOR)
        try_drivers(evidence, isolation);
    EACH(driver, evidence->drivers)
        if (driver->path && driver->elf.state == ELF_USABLE &&
            (driver->failure || !driver->platform || !driver->platform->online.count))
            note_missing_libraries(host, driver);
}
