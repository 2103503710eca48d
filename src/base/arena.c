#include "clinfo/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

/* Under AddressSanitizer each allocation gets a block of its own, so that overruns are seen. */
#ifdef CLINFO_SANITIZED
enum { SMALLEST_BLOCK = 0, LARGEST_BLOCK = 0 };
#else
enum { SMALLEST_BLOCK = 4 * 1024, LARGEST_BLOCK = 1024 * 1024 };
#endif

struct arena_block {
    struct arena_block *next;
    size_t size;
    _Alignas(max_align_t) unsigned char bytes[];
};

void *must_have(void *memory)
{
    if (!memory) {
        fputs("clinfo: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

/* On Linux, one call costs far less than a fault for each page. */
static void prepare_pages(char *memory, size_t size)
{
#ifdef __linux__
    enum { POPULATE_FOR_WRITING = 23 };
    madvise(memory - (uintptr_t)memory % (size_t)getpagesize(), size, POPULATE_FOR_WRITING);
#else
    (void)memory, (void)size;
#endif
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        return must_have(NULL);
    size_t bytes = count * size;
    size_t alignment = size == 1 ? 1 : sizeof(uint64_t);
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->blocks || start + bytes > arena->blocks->size) {
        size_t room = arena->blocks ? 2 * arena->blocks->size : SMALLEST_BLOCK;
        room = room > LARGEST_BLOCK ? LARGEST_BLOCK : room;
        room = bytes > room ? bytes : room;
        struct arena_block *block = must_have(calloc(1, sizeof *block + room));
        if (room == LARGEST_BLOCK && room)
            prepare_pages((char *)block, room);
        block->next = arena->blocks;
        block->size = room;
        arena->blocks = block;
        start = 0;
    }
    arena->used = start + bytes;
    return arena->blocks->bytes + start;
}

char *arena_copy_n(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_array(arena, length + 1, 1), text, length);
}

char *arena_copy(struct arena *arena, const char *text)
{
    return arena_copy_n(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char small[128];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    char *text = arena_array(arena, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if ((size_t)length < sizeof small)
        memcpy(text, small, (size_t)length);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

/* The capacity is the next power of two, so a list need not store it. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_array(arena, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->used = 0;
}
