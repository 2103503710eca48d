/* Looks for the files that a driver's compiler or linker says it cannot find. */
#include "unix.h"

#include <errno.h>
#include <string.h>

enum { MOST_FILES = 4 };

static const char places[] =
    "/usr/lib*/clang/*/include/ /usr/lib*/llvm*/lib*/clang/*/include/ "
    "/usr/lib*/llvm/*/lib*/clang/*/include/ /usr/include/clang/*/include/ /usr/include/clc/ "
    "/usr/local/lib*/clang/*/include/ /usr/lib*/clc/ /usr/share/clc/ /usr/local/lib*/clc/ "
    "/usr/local/share/clc/ /usr/share/pocl/ /usr/share/pocl/include/ /usr/local/share/pocl/ "
    "/usr/local/share/pocl/include/ /usr/lib*/amdgcn/bitcode/ /opt/*/amdgcn/bitcode/ /opt/*/lib*/ "
    "/opt/*/lib*/bitcode/ /opt/*/share/clc/ /opt/*/include/ /opt/*/llvm/lib/clang/*/include/ "
    "/opt/*/lib/llvm/lib/clang/*/include/ /opt/*/llvm/bin/ /opt/*/bin/ /usr/bin/ /usr/local/bin/ "
    "/usr/lib*/llvm*/bin/";
static const char places_near_driver[] = "/ /*/ /../*/ /../share/*/ /../share/*/include/";

static bool tells_of_a_missing_file(const char *line)
{
    static const char *const marks[] = {"not found",   "no such file",  "cannot find",
                                        "cannot open", "doesn't exist", "does not exist"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (find_ignoring_case(line, marks[i]))
            return true;
    return false;
}

/* Start files such as crti.o are left out: a copy elsewhere is most often another processor's. */
static bool is_a_compilers_file(const char *name)
{
    static const char *const patterns[] = {"?*.h", "?*.bc", "?*.pch", "?*.spv"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (matches_pattern(patterns[i], name))
            return true;
    return has_word("ld ld.lld ld.gold ld.bfd lld llvm-spirv", name);
}

/* How much the two have in common at their starts and at their ends. */
static size_t likeness(const char *a, const char *b)
{
    size_t start = 0;
    size_t end = 0;
    while (a[start] && a[start] == b[start])
        start++;
    while (end < strlen(a) && end < strlen(b) && a[strlen(a) - 1 - end] == b[strlen(b) - 1 - end])
        end++;
    return start + end;
}

/* Where the log spells out no path, the watch has those that were tried. A link in a folder for
 * temporary files would not last. */
static string_list paths_tried(struct host *host, const char *word, const struct watching *watching)
{
    string_list paths = {0};
    if (*word == '/') {
        LIST_ADD(host->arena, paths, word);
        return paths;
    }
    EACH(touch, watching->touches)
        if (touch->error == ENOENT && strcmp(base_name(touch->path), base_name(word)) == 0 &&
            (starts_with(touch->path, host_path(host, "/usr/")) ||
             starts_with(touch->path, host_path(host, "/opt/"))))
            LIST_ADD(host->arena, paths, touch->path);
    return paths;
}

static void add_copies(struct arena *arena, string_list *copies, const char *top,
                       const char *patterns, const char *name)
{
    string_list each = split(arena, patterns, " ");
    EACH(pattern, each) {
        string_list folders = glob_in(arena, top, *pattern);
        EACH(folder, folders) {
            const char *path = arena_printf(arena, "%s/%s", real_path(arena, *folder), name);
            if (path_exists(path))
                LIST_ADD(arena, *copies, path);
        }
    }
}

static struct missing_library look_for_file(struct host *host, const char *library,
                                            const char *name, const string_list *tried)
{
    struct arena *arena = host->arena;
    struct missing_library file = {.name = name,
                                   .sought_at = tried->count ? tried->items[0] : NULL};
    string_list copies = {0};
    if (library)
        add_copies(arena, &copies, directory_of(arena, real_path(arena, library)),
                   places_near_driver, name);
    add_copies(arena, &copies, host->root, places, name);
    const char *best = copies.count ? copies.items[0] : NULL;
    EACH(copy, copies) {
        EACH(path, *tried) {
            if (likeness(*copy, *path) > likeness(best, file.sought_at)) {
                best = *copy;
                file.sought_at = *path;
            }
        }
    }
    file.found_in = best ? directory_of(arena, best) : NULL;
    file.trusted = best && is_trusted(host, best);
    return file;
}

void find_named_files(struct host *host, const char *library, const struct watching *watching,
                      struct outcome *outcome)
{
    struct arena *arena = host->arena;
    string_list names = {0};
    const char *said = outcome->messages;
    EACH(device, outcome->devices)
        if (device->kernel_state == KERNEL_FAILED && said == outcome->messages)
            said = arena_printf(arena, "%s\n%s", device->kernel_remark, said);
    string_list lines = split(arena, said == outcome->messages ? "" : said, "\r\n");
    EACH(line, lines) {
        string_list words =
            split(arena, tells_of_a_missing_file(*line) ? *line : "", " \t'\"`<>():,");
        EACH(word, words) {
            const char *name = base_name(*word);
            /* The file that includes it, and the linker that speaks, are named too. */
            bool is_speaker =
                starts_with(strstr(*line, *word) + strlen(*word), ":") && word == words.items;
            if (!is_a_compilers_file(name) || is_speaker || (**word == '/' && path_exists(*word)) ||
                list_has(&names, name) || names.count == MOST_FILES)
                continue;
            string_list tried = paths_tried(host, *word, watching);
            LIST_ADD(arena, names, name);
            LIST_ADD(arena, outcome->observation.named_files,
                     look_for_file(host, library, name, &tried));
        }
    }
}
