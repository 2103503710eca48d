/* Finds where a value ends. A text may hold "and" or "&", as vendors' names do, and yet must never
 * swallow a second condition. */
#include "parse.h"

#include <ctype.h>
#include <string.h>

static bool is_blank(char c)
{
    return c && strchr(BLANKS, c);
}

size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-' ||
           (length && (text[length] == '.' || text[length] == ':')))
        length++;
    return length;
}

size_t joiner_length(const char *start, const char *at)
{
    static const char *const words[] = {"and", "or", "-a", "-o"};
    size_t signs = strspn(at, "&|;\r\n");
    for (size_t i = 0; !signs && at > start && is_blank(at[-1]) && i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (starts_ignoring_case(at, words[i]) && (!at[length] || strchr(BLANKS "!(", at[length])))
            return length;
    }
    return signs;
}

/* Whether the name, standing bare, is a whole condition. */
static bool is_bare_condition(struct arena *arena, const char *name)
{
    enum prop_id id = prop_typed(name);
    struct term result = {0};
    if (id < PROP_COUNT)
        return props[id].format == FORMAT_BOOL;
    /* A raw value has such words as CL_FP_DENORM, with bars between them. */
    if (is_extension_name(name))
        return !starts_with(name, "CL_") || starts_with(name, "CL_KHR_");
    return name_result(arena, name, &result) && result.comparison == COMPARE_OUTCOME;
}

enum { LONGEST_NAME = 100 };

bool starts_condition(struct arena *arena, const char *text)
{
    const char *start = text + strspn(text, BLANKS "(");
    if (starts_ignoring_case(start, "not "))
        start += strlen("not ");
    start += strspn(start, BLANKS "!");
    size_t length = name_length(start);
    if (!length || length > LONGEST_NAME || isdigit((unsigned char)*start))
        return false;
    const char *after = start + length + strspn(start + length, " \t");
    if (strspn(after, OPERATOR_CHARACTERS) > (*after == '!'))
        return true;
    return (!*after || strchr(",)", *after) || joiner_length(text, after)) &&
           is_bare_condition(arena, arena_copy_n(arena, start, length));
}

/* Whether `at` starts the comparison of a property, as the second of "name~x version>=2" does. */
static bool starts_comparison(struct arena *arena, const char *at)
{
    size_t length = name_length(at);
    const char *after = at + length + strspn(at + length, " \t");
    if (!length || length > LONGEST_NAME || strspn(after, OPERATOR_CHARACTERS) <= (*after == '!'))
        return false;
    const char *name = arena_copy_n(arena, at, length);
    return prop_typed(name) < PROP_COUNT || name_result(arena, name, &(struct term){0});
}

static const char *end_of_plain(struct arena *arena, const char *start)
{
    const char *at = start;
    for (; *at && *at != ','; at++) {
        size_t joiner = joiner_length(start, at);
        if (joiner && starts_condition(arena, at + joiner))
            break;
        if (at > start && is_blank(at[-1]) && starts_comparison(arena, at))
            break;
        if (joiner)
            at += joiner - 1;
    }
    while (at > start && is_blank(at[-1]))
        at--;
    return at;
}

const char *read_value(struct arena *arena, const char **at, struct term *term)
{
    const char *start = *at + strspn(*at, BLANKS);
    bool opens = *start == '"' || *start == '\'';
    const char *closing = opens ? strchr(start + 1, *start) : NULL;
    term->quoted = closing;
    *at = closing ? closing + 1 : end_of_plain(arena, start);
    term->text = closing ? arena_copy_n(arena, start + 1, (size_t)(closing - start) - 1)
                         : arena_copy_n(arena, start, (size_t)(*at - start));
    if (opens && !closing)
        return "a quote is not closed at the end of the value";
    return *term->text || (closing && term->op < OP_CONTAINS) ? NULL : "the value is missing";
}
