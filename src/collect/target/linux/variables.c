/* A process's environment. /proc/PID/environ is as the program started, and misses what it then set
 * for itself, as with os.environ in Python. That is found from the C library's `environ`. */
#include "target.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_TABLE = 32 << 20, LONGEST_VARIABLE = 128 << 10, PAGE = 4096 };

static const char environ_names[] = "__environ environ";

static bool read_word(int memory, uintptr_t address, uintptr_t *word)
{
    return address && pread(memory, word, sizeof *word, (off_t)address) == sizeof *word;
}

/* The array, or 0. A program that uses `environ` holds the one copy that counts. Under LD_AUDIT
 * there is a second C library, whose array stays on the stack, above any that setenv() has made. */
static uintptr_t find_environ(struct arena *arena, const char *folder, int memory)
{
    const char *maps =
        read_regular_file(arena, arena_printf(arena, "%s/maps", folder), LARGEST_TABLE, NULL);
    const char *program = arena_printf(arena, "%s/exe", folder);
    char program_path[4096] = "";
    if (!maps || readlink(program, program_path, sizeof program_path - 1) < 0)
        return 0;
    string_list lines = split(arena, maps, "\n");
    uintptr_t in_program = 0;
    uintptr_t in_library = 0;
    bool asked_program = false;
    EACH(line, lines) {
        const char *path = strchr(*line, '/');
        if (!path || !strstr(*line, "p 00000000 "))
            continue;
        const char *name = base_name(path);
        uintptr_t base = (uintptr_t)strtoull(*line, NULL, 16);
        if (!asked_program && strcmp(path, program_path) == 0) {
            asked_program = true;
            read_word(memory, address_of_symbol(program, environ_names, base), &in_program);
        } else if (starts_with(name, "libc.so") || starts_with(name, "libc-2.") ||
                   starts_with(name, "ld-musl-")) {
            const char *library = arena_printf(arena, "%s/root%s", folder, path);
            uintptr_t array = 0;
            read_word(memory, address_of_symbol(library, environ_names, base), &array);
            in_library = array && (!in_library || array < in_library) ? array : in_library;
        }
    }
    return in_program ? in_program : in_library;
}

static bool read_string(int memory, uintptr_t address, struct text *out)
{
    char page[PAGE];
    for (ssize_t got; out->length < LONGEST_VARIABLE; address += (size_t)got) {
        got = pread(memory, page, PAGE - address % PAGE, (off_t)address);
        if (got <= 0)
            return false;
        text_add_n(out, page, strnlen(page, (size_t)got));
        if (memchr(page, 0, (size_t)got))
            return true;
    }
    return false;
}

static void add_variable(struct arena *arena, string_list *environment, const char *entry)
{
    if (*entry != '=' && strchr(entry, '='))
        LIST_ADD(arena, *environment, arena_copy(arena, entry));
}

static bool read_from_memory(struct arena *arena, int memory, uintptr_t array,
                             string_list *environment)
{
    uintptr_t entry = 1;
    size_t size = 0;
    bool sound = array;
    for (size_t i = 0; sound && entry; i++) {
        struct text text = {0};
        sound = size < LARGEST_TABLE && read_word(memory, array + i * sizeof entry, &entry) &&
                (!entry || read_string(memory, entry, &text));
        size += sizeof entry + text.length;
        add_variable(arena, environment, text_string(&text));
        text_free(&text);
    }
    return sound;
}

/* The Khronos loader splits these lists in place, with a NUL over each colon. In the block that the
 * process started with, the rest then follows as pieces that have no name. */
static void rejoin_split_lists(struct arena *arena, const char *block, size_t size,
                               string_list *environment)
{
    for (size_t at = 0; at < size; at += strlen(block + at) + 1) {
        const char *head = block + at;
        if (!starts_with(head, "OCL_ICD_FILENAMES=") && !starts_with(head, "OPENCL_LAYERS="))
            continue;
        struct text whole = {0};
        text_add(&whole, head);
        for (size_t next = at + strlen(head) + 1; next < size && !strchr(block + next, '=');
             next += strlen(block + next) + 1)
            if (block[next])
                text_addf(&whole, ":%s", block + next);
        const char *rejoined = text_finish(&whole, arena);
        EACH(entry, *environment)
            *entry = strcmp(*entry, head) == 0 ? rejoined : *entry;
    }
}

bool read_environment(struct arena *arena, const char *folder, string_list *environment)
{
    struct arena scratch = {0};
    size_t size = 0;
    const char *first = read_regular_file(&scratch, arena_printf(&scratch, "%s/environ", folder),
                                          LARGEST_TABLE, &size);
    int memory = first ? open(arena_printf(&scratch, "%s/mem", folder), O_RDONLY | O_CLOEXEC) : -1;
    if (memory < 0 ||
        !read_from_memory(arena, memory, find_environ(&scratch, folder, memory), environment)) {
        *environment = (string_list){0};
        for (size_t at = 0; first && at < size; at += strlen(first + at) + 1)
            add_variable(arena, environment, first + at);
    }
    if (first)
        rejoin_split_lists(arena, first, size, environment);
    if (memory >= 0)
        close(memory);
    bool readable = first;
    arena_free(&scratch);
    return readable;
}
