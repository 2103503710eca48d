/* Tells which of the libraries that a driver loaded are not the system's, and why they were taken.
 */
#include "unix.h"

#include <string.h>

enum { MOST_STRAYS = 64 };

static bool is_in_system_folder(const struct host *host, const char *path)
{
    path += starts_with(path, host->root) ? strlen(host->root) : 0;
    return starts_with(path, "/lib") || starts_with(path, "/usr/lib");
}

static const char *preload_entry_of(const struct host *host, const char *path)
{
    const char *list = variable_in(&host->environment, "LD_PRELOAD");
    string_list entries = split(host->arena, list ? list : "", ": ");
    EACH(entry, entries)
        if (strchr(*entry, '/') ? same_file(*entry, path) : strcmp(*entry, base_name(path)) == 0)
            return *entry;
    return NULL;
}

static struct stray_library explain(struct host *host, const char *path)
{
    struct stray_library stray = {.path = path,
                                  .system_copy = system_copy_of(host, base_name(path), path)};
    bool of_program = false;
    EACH(preloaded, host->preloaded)
        of_program |= same_file(*preloaded, path);
    if ((stray.entry = preload_entry_of(host, path)))
        stray.origin = FROM_PRELOAD;
    else if ((stray.entry = library_path_entry_of(host, path)))
        stray.origin = FROM_LIBRARY_PATH;
    else if (of_program)
        stray.origin = FROM_PROGRAM;
    else if (same_file(system_copy_of(host, base_name(path), NULL), path))
        stray.origin = FROM_LINKER_CONFIGURATION;
    stray.entry = stray.entry ? stray.entry : "";
    return stray;
}

void find_stray_libraries(struct host *host, const struct watching *watching,
                          struct observation *observation)
{
    EACH(path, watching->libraries) {
        struct stray_library stray = explain(host, *path);
        bool hides_a_copy = stray.system_copy && (stray.origin == FROM_LIBRARY_PATH ||
                                                  stray.origin == FROM_LINKER_CONFIGURATION);
        bool known = false;
        EACH(other, observation->libraries)
            known |= strcmp(other->path, *path) == 0;
        if (!known && observation->libraries.count < MOST_STRAYS &&
            (hides_a_copy || stray.origin == FROM_PRELOAD || !is_in_system_folder(host, *path)))
            LIST_ADD(host->arena, observation->libraries, stray);
    }
}
