/* Looking for words in strings and lists. */
#include "clinfo/text.h"

#include <ctype.h>
#include <string.h>

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    return length >= strlen(suffix) && strcmp(string + length - strlen(suffix), suffix) == 0;
}

static bool is_boundary(char c)
{
    return c == '\0' || c == ';' || isspace((unsigned char)c);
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

const char *joined(struct arena *arena, const string_list *list, const char *separator)
{
    size_t size = 1;
    EACH(item, *list)
        size += strlen(*item) + strlen(separator);
    char *text = arena_array(arena, size, 1);
    char *end = text;
    EACH(item, *list)
        end = stpcpy(end > text ? stpcpy(end, separator) : end, *item);
    return text;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein distance, ignoring case, over the first LONGEST bytes. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 100 };
    size_t row[LONGEST + 1];
    size_t b_length = strnlen(b, LONGEST);
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replace, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    /* Part of a long name is a better lead than a short name that is a few edits away. */
    enum { EDIT = 100, SHORTEST_PART = 4 };
    size_t distance = EDIT * edit_distance(nearest->typed, candidate);
    if (strlen(nearest->typed) >= SHORTEST_PART && strcasestr(candidate, nearest->typed))
        distance = smaller(distance, EDIT + distance / EDIT);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
