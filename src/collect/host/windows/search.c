/* Looks for drivers that nothing registers. */
#include "inspect.h"

#include <shlobj.h>
#include <string.h>

/* Such as nvopencl64.dll, amdocl64.dll, igdrcl64.dll, intelocl64.dll and pocl.dll. */
static const char *const name_parts[] = {"opencl", "ocl", "igdrcl"};

/* Under each of Windows's protected folders: where to look, and how many levels down. */
static const struct {
    const char *folder;
    int base;
    int depth;
} places[] = {
    {"", CSIDL_SYSTEM, 0},
    {"\\DriverStore\\FileRepository", CSIDL_SYSTEM, 2},
    {"\\Common Files\\Intel", CSIDL_PROGRAM_FILESX86, 3},
    {"\\Intel\\oneAPI\\compiler\\latest", CSIDL_PROGRAM_FILESX86, 3},
    {"\\PoCL", CSIDL_PROGRAM_FILES, 1},
};

/* From the shell, as the variables that name these folders are the user's to set. */
static const char *known_folder(struct arena *arena, int id)
{
    wchar_t path[MAX_PATH];
    return SHGetFolderPathW(NULL, id, NULL, 0, path) == S_OK ? narrowed(arena, path) : NULL;
}

static bool has_likely_name(const char *name)
{
    size_t length = strlen(name);
    if (length < strlen(".dll") || !equal_ignoring_case(name + length - strlen(".dll"), ".dll"))
        return false;
    for (size_t i = 0; i < COUNT_OF(name_parts); i++)
        if (find_ignoring_case(name, name_parts[i]))
            return true;
    return false;
}

static void search_folder(struct arena *arena, const char *folder, string_list *subfolders,
                          string_list *found)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(widened(arena, arena_printf(arena, "%s\\*", folder)), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        const char *name = narrowed(arena, entry.cFileName);
        bool is_folder = entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        string_list *list = is_folder ? subfolders : found;
        if (is_folder ? *name != '.' : has_likely_name(name))
            LIST_ADD(arena, *list, arena_printf(arena, "%s\\%s", folder, name));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

string_list subfolders_of(struct arena *arena, const char *folder)
{
    string_list subfolders = {0};
    search_folder(arena, folder, &subfolders, &(string_list){0});
    return subfolders;
}

string_list likely_dlls(struct arena *arena)
{
    string_list found = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *base = known_folder(arena, places[i].base);
        string_list level = {0};
        if (base)
            LIST_ADD(arena, level, arena_printf(arena, "%s%s", base, places[i].folder));
        for (int depth = 0; depth <= places[i].depth; depth++) {
            string_list below = {0};
            EACH(folder, level)
                search_folder(arena, *folder, &below, &found);
            level = below;
        }
    }
    return found;
}

bool is_in_protected_folder(struct arena *arena, const char *path)
{
    const char *real = real_path(arena, path);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *base = known_folder(arena, places[i].base);
        /* System32 has a few subfolders that anyone may write in, such as Tasks. */
        bool whole_tree = places[i].base != CSIDL_SYSTEM;
        const char *folder =
            base ? arena_printf(arena, "%s%s\\", base, whole_tree ? "" : places[i].folder) : NULL;
        if (folder && starts_ignoring_case(real, folder) &&
            (whole_tree || places[i].depth || !strchr(real + strlen(folder), '\\')))
            return true;
    }
    return false;
}
