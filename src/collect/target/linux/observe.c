/* Notes how far a process gets with OpenCL, and in what conditions. */
#include "watched.h"

#include <string.h>

enum { MOST_KEPT = 4096, MOST_LAUNCHERS = 128, MOST_LACKING = 8 };

static void keep(struct watched *process, string_list *list, const char *path, size_t most)
{
    if (list->count < most && !list_has(list, path))
        LIST_ADD(&process->arena, *list, arena_copy(&process->arena, path));
}

/* A path that the process gave, without relying on its working folder later. */
static const char *absolute(struct arena *arena, const struct watched *process, const char *path)
{
    if (*path == '/')
        return path;
    while (starts_with(path, "./"))
        path += 2;
    const char *folder = real_path(arena, arena_printf(arena, "/proc/%d/cwd", (int)process->pid));
    return arena_printf(arena, "%s/%s", folder[1] ? folder : "", path);
}

bool refresh_conditions(struct watched *process)
{
    struct conditions now = read_conditions(&process->arena, process->pid);
    if (!now.known)
        return false;
    release_conditions(&process->conditions);
    process->conditions = now;
    return true;
}

/* False if the process has gone. What it named then counts for nothing, as a worker would load that
 * with other rights than its own. */
static bool advance(struct watched *process, enum opencl_use use)
{
    if (!refresh_conditions(process))
        return false;
    process->usage.use = use;
    process->advanced_at = monotonic_seconds();
    return true;
}

void note_launcher(struct watched *process, const char *path)
{
    struct arena scratch = {0};
    struct stat file;
    path = absolute(&scratch, process, path);
    if (!starts_with(path, "/proc/") && !starts_with(path, "/dev/") && stat(path, &file) == 0 &&
        S_ISREG(file.st_mode))
        keep(process, &process->usage.launchers, path, MOST_LAUNCHERS);
    arena_free(&scratch);
}

/* An interpreter's script is its first argument that is no option. */
void note_script(struct watched *process)
{
    struct arena scratch = {0};
    size_t size = 0;
    const char *words = read_regular_file(
        &scratch, arena_printf(&scratch, "/proc/%d/cmdline", (int)process->pid), MOST_KEPT, &size);
    size_t at = words ? strlen(words) + 1 : size;
    while (at < size && words[at] == '-')
        at += strlen(words + at) + 1;
    if (at < size)
        note_launcher(process, words + at);
    arena_free(&scratch);
}

void note_sought(struct watched *process, const char *path, int error)
{
    struct usage *usage = &process->usage;
    struct arena *arena = &process->arena;
    if (usage->use == USE_ASKED || usage->attempts.count == MOST_KEPT || !is_loader_name(path))
        return;
    LIST_ADD(arena, usage->attempts,
             (struct attempt){arena_copy(arena, absolute(arena, process, path)), error});
    /* x264 opens libOpenCL.so, although its libavutil has brought libOpenCL.so.1 along. */
    enum opencl_use use = usage->loader && !error ? USE_LOADED : USE_SOUGHT;
    if (usage->use != use)
        advance(process, use);
}

void note_library(struct watched *process, const char *path)
{
    struct usage *usage = &process->usage;
    struct arena scratch = {0};
    path = absolute(&scratch, process, path);
    keep(process, &usage->libraries, path, MOST_KEPT);
    if (usage->use != USE_ASKED) {
        usage->libraries_before_asking = usage->libraries.count;
        if (is_loader_name(path) && advance(process, USE_LOADED))
            usage->loader = arena_copy(&process->arena, path);
    }
    arena_free(&scratch);
}

void note_lacking(struct watched *process, const char *function)
{
    if (matches_pattern("cl[A-Z]*", function))
        keep(process, &process->usage.lacking,
             valid_utf8(&process->arena, function, strlen(function)), MOST_LACKING);
}

void note_asking(struct watched *process, const char *library)
{
    struct usage *usage = &process->usage;
    if (usage->use == USE_ASKED || !advance(process, USE_ASKED))
        return;
    /* Programs on Mali boards link to the driver itself, and Oclgrind is preloaded. Any other
     * library before a loader is taken for a shim, which passes the calls on. */
    struct arena *arena = &process->arena;
    if (*library && (!usage->loader || is_loader_name(library) || strstr(library, "oclgrind") ||
                     family_of(arena, library) != FAMILY_OTHER))
        usage->loader = arena_copy(arena, absolute(arena, process, library));
    const char *steered = variable_in(&process->conditions.environment, "OCL_ICD_VENDORS");
    if (steered && *steered == '/' && path_exists(steered))
        keep(process, &usage->icd_files, steered, MOST_KEPT);
}

void note_folder(struct watched *process, const char *path)
{
    struct usage *usage = &process->usage;
    size_t length = strlen(path);
    const char *program = arena_printf(&process->arena, "/proc/%d/exe", (int)process->pid);
    /* ls reads that folder too. */
    if (usage->use == USE_ASKED || usage->loader ||
        !file_mentions(program, "clIcdGetPlatformIDsKHR"))
        return;
    while (length > 1 && path[length - 1] == '/')
        length--;
    usage->vendors_directory = arena_copy_n(&process->arena, path, length);
    note_asking(process, "");
}

void note_nodes(struct watched *process)
{
    struct arena scratch = {0};
    string_list nodes = open_nodes(&scratch, process->pid);
    EACH(node, nodes)
        keep(process, &process->usage.nodes, *node, MOST_KEPT);
    arena_free(&scratch);
}
