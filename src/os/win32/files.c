/* Reading files and paths. */
#include "wide.h"

#include <errno.h>
#include <string.h>

static const char separators[] = "/\\";

static DWORD attributes_of(const char *path)
{
    struct arena arena = {0};
    DWORD attributes = GetFileAttributesW(widened(&arena, path));
    arena_free(&arena);
    return attributes;
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *about)
{
    HANDLE file = open_existing(path, 0, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool described = GetFileInformationByHandle(file, about);
    CloseHandle(file);
    return described;
}

bool path_exists(const char *path)
{
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES &&
           (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT) ||
            describe(path, &(BY_HANDLE_FILE_INFORMATION){0}));
}

bool entry_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool is_directory(const char *path)
{
    return path_exists(path) && (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY);
}

static bool same_identity(const BY_HANDLE_FILE_INFORMATION *a, const BY_HANDLE_FILE_INFORMATION *b)
{
    return a->dwVolumeSerialNumber == b->dwVolumeSerialNumber &&
           a->nFileIndexHigh == b->nFileIndexHigh && a->nFileIndexLow == b->nFileIndexLow;
}

bool same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return a && b && describe(a, &first) && describe(b, &second) && same_identity(&first, &second);
}

bool is_open_as(const char *path, int file)
{
    BY_HANDLE_FILE_INFORMATION named;
    BY_HANDLE_FILE_INFORMATION opened;
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK &&
           GetFileInformationByHandle(handle_of(file), &opened) && describe(path, &named) &&
           same_identity(&named, &opened);
}

const char *base_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, separators));)
        path = separator + 1;
    return path;
}

const char *directory_of(struct arena *arena, const char *path)
{
    size_t length = (size_t)(base_name(path) - path);
    bool is_root = length == 1 || (length == 3 && path[1] == ':');
    return length ? arena_copy_n(arena, path, is_root ? length : length - 1) : ".";
}

const char *real_path(struct arena *arena, const char *path)
{
    HANDLE file = open_existing(path, 0, 0);
    if (file == INVALID_HANDLE_VALUE)
        return path;
    DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *wide = arena_array(arena, (size_t)room + 1, sizeof *wide);
    bool resolved = room && GetFinalPathNameByHandleW(file, wide, room + 1, 0);
    CloseHandle(file);
    const char *real = narrowed(arena, wide);
    static const char share[] = "\\\\?\\UNC";
    static const char drive[] = "\\\\?\\";
    if (!resolved || !starts_with(real, drive))
        return path;
    return starts_with(real, share) ? arena_printf(arena, "\\%s", real + strlen(share))
                                    : real + strlen(drive);
}

static int read_up_to(HANDLE file, size_t limit, struct text *out)
{
    char chunk[16384];
    while (out->length < limit) {
        size_t room = limit - out->length;
        DWORD got = 0;
        if (!ReadFile(file, chunk, (DWORD)(room < sizeof chunk ? room : sizeof chunk), &got, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_errno();
        if (!got)
            break;
        text_add_n(out, chunk, got);
    }
    return 0;
}

static int read_path(const char *path, bool only_regular, size_t limit, struct text *out)
{
    if (is_directory(path))
        return EISDIR;
    HANDLE file = open_existing(path, GENERIC_READ, 0);
    if (file == INVALID_HANDLE_VALUE)
        return errno;
    int error =
        only_regular && GetFileType(file) != FILE_TYPE_DISK ? ESPIPE : read_up_to(file, limit, out);
    CloseHandle(file);
    return error;
}

char *read_regular_file(struct arena *arena, const char *path, size_t limit, size_t *size)
{
    struct text text = {0};
    int error = read_path(path, true, limit, &text);
    if (size)
        *size = text.length;
    char *bytes = text_finish(&text, arena);
    errno = error;
    return error ? NULL : bytes;
}

int read_input(const char *path, size_t limit, struct text *out)
{
    text_add_spaces(out, 0); /* so that even an empty input has its NUL */
    return strcmp(path, "-") == 0 ? read_up_to(GetStdHandle(STD_INPUT_HANDLE), limit + 1, out)
                                  : read_path(path, false, limit + 1, out);
}

int list_directory(struct arena *arena, const char *path, string_list *names)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(widened(arena, arena_printf(arena, "%s\\*", path)), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return last_errno();
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            LIST_ADD(arena, *names, narrowed(arena, entry.cFileName));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

string_list glob_in(struct arena *arena, const char *prefix, const char *pattern)
{
    string_list paths = {0};
    LIST_ADD(arena, paths, prefix);
    string_list steps = split(arena, pattern, "/");
    EACH(step, steps) {
        string_list deeper = {0};
        EACH(path, paths) {
            string_list names = {0};
            list_directory(arena, *path, &names);
            EACH(name, names)
                if (equal_ignoring_case(*step, *name) || matches_pattern(*step, *name))
                    LIST_ADD(arena, deeper, arena_printf(arena, "%s\\%s", *path, *name));
        }
        paths = deeper;
    }
    return paths;
}

bool could_write_in(struct arena *arena, const char *directory)
{
    while (!path_exists(directory) && strcmp(directory, directory_of(arena, directory)) != 0)
        directory = directory_of(arena, directory);
    HANDLE handle = open_existing(directory, FILE_ADD_FILE, 0);
    return handle != INVALID_HANDLE_VALUE && CloseHandle(handle) && is_directory(directory);
}

uint64_t free_bytes_in(const char *directory)
{
    struct arena arena = {0};
    ULARGE_INTEGER available;
    bool known = GetDiskFreeSpaceExW(widened(&arena, directory), &available, NULL, NULL);
    arena_free(&arena);
    return known ? available.QuadPart : 0;
}
