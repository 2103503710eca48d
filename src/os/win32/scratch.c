/* Temporary directories. */
#include "wide.h"

#include <errno.h>

enum { DEEPEST = 64, MOST_TRIES = 1000 };

string_list temporary_directories(struct arena *arena, const string_list *environment)
{
    static const char *const variables[] = {"TMP", "TEMP", "LOCALAPPDATA", "USERPROFILE"};
    string_list list = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *place = variable_in(environment, variables[i]);
        if (place && *place)
            LIST_ADD(arena, list, place);
    }
    return list;
}

const char *make_scratch_in(struct arena *arena, const char *parent)
{
    for (int number = 0; number < MOST_TRIES; number++) {
        const char *path =
            arena_printf(arena, "%s\\clinfo-%lu-%d", parent, GetCurrentProcessId(), number);
        if (CreateDirectoryW(widened(arena, path), NULL))
            return path;
        if ((errno = last_errno()) != EEXIST)
            break;
    }
    return NULL;
}

int mirror_in_scratch(struct arena *arena, const char *path, const char *original,
                      const string_list *left_out)
{
    (void)arena, (void)path, (void)original, (void)left_out;
    return ENOSYS;
}

int give_scratch(const char *path, const struct identity *owner)
{
    (void)path, (void)owner;
    return ENOSYS;
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it */
static void remove_tree(struct arena *arena, const char *path, int depth)
{
    const wchar_t *wide = widened(arena, path);
    string_list names = {0};
    if (depth < DEEPEST && !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT))
        list_directory(arena, path, &names);
    EACH(name, names)
        remove_tree(arena, arena_printf(arena, "%s\\%s", path, *name), depth + 1);
    if (!DeleteFileW(wide))
        RemoveDirectoryW(wide);
}

void remove_scratch(const char *path)
{
    struct arena arena = {0};
    remove_tree(&arena, path, 0);
    arena_free(&arena);
}
