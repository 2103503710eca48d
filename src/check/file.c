/* A file of conditions: one a line, with comments. */
#include "parse.h"

#include "clinfo/os.h"

#include <string.h>

/* The first # that is in no quoted value, or the end of the line. */
static const char *comment_in(const char *line)
{
    bool after_operator = false;
    const char *at = line;
    for (; *at && *at != '#'; at++) {
        if (after_operator && strchr("'\"", *at) && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
        if (!strchr(BLANKS, *at))
            after_operator = strchr(OPERATOR_CHARACTERS, *at);
    }
    return at;
}

static const char *parse_line(struct arena *arena, const char *line, condition_list *conditions)
{
    const char *comment = comment_in(line);
    const char *source = arena_copy_n(arena, line, (size_t)(comment - line));
    if (!source[strspn(source, BLANKS)])
        return NULL;
    const char *problem = parse_conditions(arena, source, conditions);
    if (problem || !*comment || strchr(BLANKS, comment[-1]))
        return problem;
    /* Cut to name!=card, name!=card#2 would pass on every device. */
    const struct condition *condition = &conditions->items[conditions->count - 1];
    const struct term *term = &condition->terms.items[condition->terms.count - 1];
    return term->op == OP_UNEQUAL && term->comparison == COMPARE_TEXT && !term->quoted
               ? "put a space before a comment, or quote a value that has a #"
               : NULL;
}

static const char *parse_lines(struct arena *arena, const char *name, const char *bytes,
                               size_t size, condition_list *conditions)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strlen(bytes) != size)
        return arena_printf(arena, "%s is not text", name);
    size_t before = conditions->count;
    for (size_t number = 1; *bytes; number++) {
        /* Files that were joined have a mark each. */
        bytes += starts_with(bytes, byte_order_mark) ? strlen(byte_order_mark) : 0;
        size_t length = strcspn(bytes, "\r\n");
        const char *problem = parse_line(arena, arena_copy_n(arena, bytes, length), conditions);
        if (problem)
            return arena_printf(arena, "%s:%zu: %s", name, number, problem);
        bytes += length;
        bytes += starts_with(bytes, "\r\n") ? 2 : *bytes != '\0';
    }
    return conditions->count > before ? NULL : arena_printf(arena, "%s has no condition", name);
}

const char *parse_condition_file(struct arena *arena, const char *name, char *bytes, size_t size,
                                 condition_list *conditions)
{
    if (size > MAX_CONDITION_BYTES)
        return arena_printf(arena, "%s is larger than the limit of %d KiB", name,
                            MAX_CONDITION_BYTES >> 10);
    bool big_endian = starts_with(bytes, "\xFE\xFF");
    if (!big_endian && !starts_with(bytes, "\xFF\xFE"))
        return parse_lines(arena, name, bytes, size, conditions);
    struct text text = {0};
    int error = utf16_to_utf8(bytes, size, big_endian, &text);
    const char *problem =
        error ? arena_printf(arena, "%s: its UTF-16 cannot be converted: %s", name, strerror(error))
              : parse_lines(arena, name, text_string(&text), text.length, conditions);
    text_free(&text);
    return problem;
}
