/* Writing files, so that a failure loses nothing. */
#include "wide.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_WRITE = 1 << 20, LARGEST_FOR_A_CONSOLE = 8192 };

static int write_handle(HANDLE file, const char *bytes, size_t size)
{
    for (DWORD written = 0; size; bytes += written, size -= written)
        if (!WriteFile(file, bytes, (DWORD)(size < LARGEST_WRITE ? size : LARGEST_WRITE), &written,
                       NULL))
            return last_errno();
    return 0;
}

/* A console would read bytes in its own code page, which is not ours to change. */
static int write_console(HANDLE console, const char *bytes, size_t size)
{
    enum { LONGEST_CHARACTER = 4 };
    wchar_t wide[LARGEST_FOR_A_CONSOLE + LONGEST_CHARACTER];
    while (size) {
        size_t part = size < LARGEST_FOR_A_CONSOLE ? size : LARGEST_FOR_A_CONSOLE;
        while (part < size && part < COUNT_OF(wide) && (bytes[part] & 0xC0) == 0x80)
            part++;
        int count = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)part, wide, COUNT_OF(wide));
        if (!WriteConsoleW(console, wide, (DWORD)count, &(DWORD){0}, NULL))
            return last_errno();
        bytes += part;
        size -= part;
    }
    return 0;
}

int write_all(int file, const char *bytes, size_t size)
{
    HANDLE handle = handle_of(file);
    return GetConsoleMode(handle, &(DWORD){0}) ? write_console(handle, bytes, size)
                                               : write_handle(handle, bytes, size);
}

int write_file(const char *path, const char *bytes, size_t size)
{
    struct arena arena = {0};
    HANDLE file = CreateFileW(widened(&arena, path), GENERIC_WRITE, FILE_SHARE_READ, NULL,
                              CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    int error = file == INVALID_HANDLE_VALUE ? last_errno() : write_handle(file, bytes, size);
    if (file != INVALID_HANDLE_VALUE) {
        FlushFileBuffers(file);
        CloseHandle(file);
    }
    arena_free(&arena);
    return error;
}

int write_atomically(struct arena *arena, const char *path, const char *bytes, size_t size,
                     unsigned mode)
{
    (void)mode;
    struct held_signals *held = hold_signals(arena);
    const char *temporary =
        arena_printf(arena, "%s\\.clinfo-%lu", directory_of(arena, path), GetCurrentProcessId());
    const wchar_t *from = widened(arena, temporary);
    const wchar_t *to = widened(arena, path);
    int error = write_file(temporary, bytes, size);
    /* ReplaceFileW() keeps the old file's access rights. */
    if (!error && !ReplaceFileW(to, from, NULL, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL) &&
        !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
        error = last_errno();
    if (error)
        DeleteFileW(from);
    release_signals(held);
    return error;
}

const char *behind_links(struct arena *arena, const char *path)
{
    return real_path(arena, path);
}

int output_descriptor(struct arena *arena, const char *path)
{
    (void)arena;
    return is_open_as(path, STANDARD_OUTPUT)  ? STANDARD_OUTPUT
           : is_open_as(path, STANDARD_ERROR) ? STANDARD_ERROR
                                              : -1;
}

int write_output(struct arena *arena, const char *path, const char *text)
{
    size_t size = strlen(text);
    int descriptor = output_descriptor(arena, path);
    if (descriptor >= 0)
        return write_all(descriptor, text, size);
    if (is_directory(path))
        return EISDIR;
    HANDLE file = open_existing(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0);
    if (file == INVALID_HANDLE_VALUE && errno != ENOENT)
        return errno;
    if (file == INVALID_HANDLE_VALUE)
        return entry_exists(path) ? write_file(path, text, size)
                                  : write_atomically(arena, path, text, size, 0);
    BY_HANDLE_FILE_INFORMATION about = {0};
    bool is_file = GetFileType(file) == FILE_TYPE_DISK;
    bool in_place =
        !is_file || (GetFileInformationByHandle(file, &about) && about.nNumberOfLinks > 1);
    int error = in_place ? write_handle(file, text, size) : 0;
    if (in_place && is_file && !error && !SetEndOfFile(file))
        error = last_errno();
    CloseHandle(file);
    return in_place ? error : write_atomically(arena, real_path(arena, path), text, size, 0);
}
