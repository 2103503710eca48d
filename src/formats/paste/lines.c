/* Cuts text into lines, and undoes wrapping. A list of extensions is longer than any terminal or
 * mail is wide, so what has become of one shows what has become of all lines. */
#include "lines.h"

#include <ctype.h>
#include <string.h>

enum { NARROWEST = 40, WIDEST = 400, VALUE_COLUMN = 50 };

static size_t line_length(const char *line)
{
    return strcspn(line, LINE_ENDS);
}

const char *line_after(const char *line)
{
    line += line_length(line);
    return line + (*line != '\0');
}

bool is_extension_row(const struct label *label)
{
    return label && label->kind == LABEL_ROW &&
           (label->id == P_CL_PLATFORM_EXTENSIONS || label->id == P_CL_DEVICE_EXTENSIONS);
}

bool has_only_names(const char *line)
{
    size_t length = line_length(line);
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)line[i]) && !strchr(BLANKS "_", line[i]))
            return false;
    return memchr(line, '_', length);
}

/* What a pager leaves of a list: it ends in a piece of a name, at the same column as other lines.
 */
static bool is_chopped(const char *line, const char *other, size_t width)
{
    return width > VALUE_COLUMN + 20 &&
           memcmp(line + VALUE_COLUMN, other + VALUE_COLUMN, width - VALUE_COLUMN) != 0;
}

struct lines open_lines(const label_index *labels, const char *text)
{
    struct lines lines = {.labels = labels, .next = text, .next_number = 1};
    const char *longest = NULL;
    bool in_list = false, list_is_longest = false, others_as_long = false;
    for (const char *line = text; *line; line = line_after(line)) {
        const struct label *label = find_label(labels, line).label;
        size_t length = line_length(line);
        const char *start = line + strspn(line, BLANKS);
        in_list = label ? is_extension_row(label) : in_list && has_only_names(line);
        lines.has_raw_list |= isdigit((unsigned char)*start) && starts_with(start + 1, ".0: ");
        if (in_list && !label && lines.wrapping != WRAPPED_ANYWHERE)
            lines.wrapping = starts_with(start, "cl_") ? WRAPPED_AT_SPACES : WRAPPED_ANYWHERE;
        if ((label || in_list) && length > lines.width) {
            lines.width = length;
            longest = line;
            list_is_longest = others_as_long = false;
        }
        if (label && length == lines.width) {
            list_is_longest |= in_list;
            others_as_long |= is_chopped(line, longest, length);
        }
    }
    if (lines.width < NARROWEST || lines.width > WIDEST)
        lines.wrapping = UNWRAPPED;
    else if (lines.wrapping == UNWRAPPED && list_is_longest && others_as_long)
        lines.wrapping = CHOPPED;
    return lines;
}

/* Such as "0x400000 (1.0.0)" or "(1.0.0)", which only the end of a line can be. */
static bool is_version_alone(const char *text)
{
    if (starts_with(text, "0x"))
        text += 2 + strspn(text + 2, "0123456789abcdef" BLANKS);
    else if (*text != '(')
        return false;
    return strchr(LINE_ENDS, text[strspn(text, "(0123456789.)" BLANKS)]);
}

/* What to put between a piece of a line and the next piece; NULL if that is a line of its own. */
static const char *joint(const struct lines *lines, const char *piece, const char *next)
{
    size_t length = line_length(piece);
    const char *word = next + strspn(next, BLANKS);
    size_t word_length = strcspn(word, BLANKS LINE_ENDS);
    bool is_full = lines->wrapping == WRAPPED_ANYWHERE && length == lines->width;
    if (!length || !word_length)
        return NULL;
    if (!is_full && is_version_alone(word))
        return " ";
    if (lines->wrapping == UNWRAPPED || lines->wrapping == CHOPPED || is_fence(next) ||
        find_label(lines->labels, next).label)
        return NULL;
    if (lines->wrapping == WRAPPED_ANYWHERE) /* Terminals drop a space at the edge. */
        return is_full ? "" : length + 1 == lines->width ? " " : NULL;
    /* A mail program breaks a line only where the next word would not fit. */
    struct labelled found = find_label(lines->labels, piece);
    if (found.label && found.label->kind == LABEL_ROW &&
        strchr(LINE_ENDS, found.rest[strspn(found.rest, BLANKS)]))
        return (length > VALUE_COLUMN ? length : VALUE_COLUMN) + 2 + word_length > lines->width
                   ? "\t"
                   : NULL;
    bool was_broken = length <= lines->width && length + 1 + word_length > lines->width;
    return !was_broken ? NULL : piece[length - 1] == ' ' ? "" : " ";
}

/* A list of extensions goes on in a line of names, at whatever column it was broken. */
static const char *list_joint(const char *list, const char *next)
{
    size_t length = line_length(next);
    bool ends_a_name =
        length && strspn(next, NAME_LETTERS) == length && ends_in_piece_of_a_name(list);
    if (!has_only_names(next) && !ends_a_name)
        return NULL;
    return starts_with(next, "cl_") || starts_with(next, "cles_") ? " " : "";
}

bool next_line(struct lines *lines)
{
    if (!*lines->next)
        return false;
    lines->start = lines->next;
    lines->number = lines->next_number;
    text_truncate(&lines->text, 0);
    bool is_list = is_extension_row(find_label(lines->labels, lines->start).label);
    for (const char *between = ""; between;) {
        const char *piece = lines->next;
        size_t length = line_length(piece);
        text_add(&lines->text, between);
        text_add_n(&lines->text, piece, length);
        lines->next = line_after(piece);
        lines->next_number += piece[length] == '\n';
        lines->unfinished =
            !piece[length] || (lines->wrapping == CHOPPED && length == lines->width);
        between = joint(lines, piece, lines->next);
        if (!between && is_list && !find_label(lines->labels, lines->next).label)
            between = list_joint(text_string(&lines->text), lines->next);
    }
    return true;
}

void continue_at(struct lines *lines, const char *place)
{
    lines->next = place;
    lines->next_number = lines->number;
    for (const char *at = lines->start; at < place; at++)
        lines->next_number += *at == '\n';
}
