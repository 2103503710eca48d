/* Questions about what a program was seen to do. */
#include "usage.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

bool is_on_own_path(struct arena *arena, const struct usage *usage, const char *library)
{
    const char *list = usage->elf.runpath ? usage->elf.runpath : usage->elf.rpath;
    string_list entries = split(arena, list ? list : "", ":");
    EACH(entry, entries) {
        const char *folder = *entry;
        if (starts_with(folder, "$ORIGIN") || starts_with(folder, "${ORIGIN}"))
            folder = arena_printf(arena, "%s%s", directory_of(arena, usage->program),
                                  folder + strcspn(folder, "/"));
        if (same_file(folder, directory_of(arena, library)))
            return true;
    }
    return false;
}

bool file_mentions(const char *path, const char *text)
{
    enum { LARGEST_PROGRAM = 64 << 20 };
    struct arena scratch = {0};
    size_t size = 0;
    const char *bytes = read_regular_file(&scratch, path, LARGEST_PROGRAM, &size);
    bool does = bytes && find_bytes(bytes, size, text, strlen(text));
    arena_free(&scratch);
    return does;
}

bool is_a_crash(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
           number == SIGFPE;
}
