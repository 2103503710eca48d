/* The growing string. */
#include "clinfo/text.h"

#include <stdlib.h>
#include <string.h>

static char *extend(struct text *text, size_t length)
{
    if (!text->data || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        text->data = must_have(realloc(text->data, text->capacity));
    }
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void text_add_n(struct text *text, const void *bytes, size_t length)
{
    if (length)
        memcpy(extend(text, length), bytes, length);
}

void text_add(struct text *text, const char *string)
{
    text_add_n(text, string, strlen(string));
}

void text_addf(struct text *text, const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vprintf(&scratch, format, arguments));
    va_end(arguments);
    arena_free(&scratch);
}

void text_add_spaces(struct text *text, size_t count)
{
    memset(extend(text, count), ' ', count);
}

void text_separate(struct text *text, const char *separator)
{
    if (text->length)
        text_add(text, separator);
}

void text_truncate(struct text *text, size_t length)
{
    text->length = length;
    if (text->data)
        text->data[length] = '\0';
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

char *text_finish(struct text *text, struct arena *arena)
{
    char *copy = arena_copy_n(arena, text_string(text), text->length);
    text_free(text);
    return copy;
}
