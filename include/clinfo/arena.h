/* Memory that is freed all at once. A run builds one report and ends, so nothing needs an owner.
 * Running out of memory ends the program with status 2; no caller checks for NULL. */
#ifndef CLINFO_ARENA_H
#define CLINFO_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts as {0}. Not safe to share between threads. */
struct arena {
    struct arena_block *blocks;
    size_t used; /* of the first block */
};

/* Zeroed room for `count` items. */
void *arena_array(struct arena *arena, size_t count, size_t size);
char *arena_copy(struct arena *arena, const char *text);
char *arena_copy_n(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void arena_free(struct arena *arena);

/* Passes on a pointer from an allocator, or ends the program if it is NULL. */
void *must_have(void *memory);

/* A growing array in an arena. Starts as {0}. Adding may move the items. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }
#define LIST_ADD(arena, list, ...)                                                                 \
    do {                                                                                           \
        (list).items = arena_grow(arena, (list).items, (list).count, sizeof *(list).items);        \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *item = (list).items,                                           \
                                   *item##_end = item ? item + (list).count : 0;                   \
         item != item##_end; item++)

typedef LIST(const char *) string_list;

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);

#endif
