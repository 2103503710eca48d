/* Looking for words in strings and lists. */
#include "clinfo/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool equal_texts(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    return length >= strlen(suffix) && strcmp(string + length - strlen(suffix), suffix) == 0;
}

const char *last_part(const char *path)
{
    const char *part = path + strlen(path);
    while (part > path && part[-1] != '/' && part[-1] != '\\')
        part--;
    return part;
}

const char *folder_part(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_copy_n(arena, path, (size_t)(slash - path));
}

static int in_byte_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_texts(string_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, in_byte_order);
}

static bool is_boundary(char c)
{
    return c == '\0' || c == ';' || isspace((unsigned char)c);
}

bool matches_one_of(const char *patterns, const char *string)
{
    struct arena scratch = {0};
    string_list list = split(&scratch, patterns, " ");
    bool found = false;
    EACH(pattern, list)
        found = found || matches_pattern(*pattern, string);
    arena_free(&scratch);
    return found;
}

bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    /* Extensions all begin alike, so a search for the second half meets far fewer false starts. */
    size_t half = length / 2;
    for (const char *at = list; length && (at = strstr(at, word + half)); at++) {
        size_t offset = (size_t)(at - list);
        if (offset >= half && memcmp(at - half, word, half) == 0 &&
            is_boundary(at[length - half]) &&
            (offset == half || is_boundary(list[offset - half - 1])))
            return true;
    }
    return false;
}

bool list_has(const string_list *list, const char *string)
{
    EACH(item, *list)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

string_list split(struct arena *arena, const char *string, const char *separators)
{
    string_list list = {0};
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        LIST_ADD(arena, list, arena_copy_n(arena, string, length));
        string += length;
    }
    return list;
}

static char *append(char *end, const char *bytes, size_t length)
{
    return (char *)memcpy(end, bytes, length) + length;
}

const char *joined(struct arena *arena, const string_list *list, const char *separator)
{
    size_t separator_length = strlen(separator);
    size_t size = 1;
    EACH(item, *list)
        size += strlen(*item) + separator_length;
    char *text = arena_array(arena, size, 1);
    char *end = text;
    EACH(item, *list) {
        if (end > text)
            end = append(end, separator, separator_length);
        end = append(end, *item, strlen(*item));
    }
    return text;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
