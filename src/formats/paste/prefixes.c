/* Takes off what stands before each line: quotation marks, and whatever a log puts there. A log's
 * prefix is learnt from a line that has a label after it, so no list of logs is needed. */
#include "lines.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PREFIX = 120 };

static const char digits[] = "0123456789";

bool is_fence(const char *line)
{
    line += strspn(line, BLANKS);
    size_t marks = strspn(line, "`~");
    line += marks + strspn(line + marks, BLANKS);
    line += strspn(line, "abcdefghijklmnopqrstuvwxyz-+");
    return marks >= 3 && strchr(LINE_ENDS, line[strspn(line, BLANKS)]);
}

const char *after_quotes(const char *line)
{
    while (line[strspn(line, BLANKS)] == '>') {
        line += strspn(line, BLANKS) + 1;
        line += *line == ' ';
    }
    return line;
}

/* The rest of the line if it starts as the example does, with any numbers and spacing; or NULL. */
static const char *after_prefix(const char *example, const char *line)
{
    while (*(example += strspn(example, BLANKS))) {
        line += strspn(line, BLANKS);
        bool number = isdigit((unsigned char)*example);
        if (number ? !isdigit((unsigned char)*line) : *line != *example)
            return NULL;
        example += number ? strspn(example, digits) : 1;
        line += number ? strspn(line, digits) : 1;
    }
    return line + (*line == ' ' || *line == '\t');
}

static const char *next_text(const char *line)
{
    line += strcspn(line, LINE_ENDS);
    return line + strspn(line, LINE_ENDS BLANKS);
}

bool starts_dump_line(const label_index *labels, const char *text)
{
    const struct label *label = find_label(labels, text).label;
    return (label && !label->weak) || starts_with(text, "Platform #") ||
           starts_with(text, "\"CL_PLATFORM_") || starts_with(text, "\"platforms\"");
}

/* A machine with no platform prints one line, which its padding has to vouch for. */
static bool is_padded_count(const label_index *labels, const char *text)
{
    struct labelled found = find_label(labels, text);
    return found.label && found.label->id == P_PLATFORM_COUNT && starts_with(found.rest, "   ");
}

/* Sets the example if the line has a prefix that the next line has too. */
static bool learn_prefix(const label_index *labels, const char *line, char *example)
{
    line += strspn(line, BLANKS);
    if (find_label(labels, line).label)
        return false;
    for (size_t length = 1; length < LONGEST_PREFIX && !strchr(LINE_ENDS "{\"", line[length - 1]);
         length++) {
        if (!strchr("NPD#[\"", line[length]) || isalnum((unsigned char)line[length - 1]) ||
            !starts_dump_line(labels, line + length))
            continue;
        char candidate[LONGEST_PREFIX] = "";
        memcpy(candidate, line, length);
        bool shared = after_prefix(candidate, after_quotes(next_text(line))) ||
                      is_padded_count(labels, line + length);
        if (shared)
            memcpy(example, candidate, sizeof candidate);
        return shared;
    }
    return false;
}

/* Markdown's marks for code, which people put around a whole dump. */
static size_t trim_marks(const char **line)
{
    size_t length = strcspn(*line, LINE_ENDS);
    if (is_fence(*line))
        return length;
    size_t marks = starts_with(*line, "`-") ? 0 : strspn(*line, "`");
    *line += marks;
    length -= marks;
    while (length && (*line)[length - 1] == '`')
        length--;
    return length;
}

void strip_prefixes(const label_index *labels, char *text)
{
    char example[LONGEST_PREFIX] = "";
    for (const char *line = text; *line && !learn_prefix(labels, after_quotes(line), example);)
        line = next_text(line);
    char *out = text;
    for (const char *line = text; *line;) {
        line = after_quotes(line);
        const char *rest = *example ? after_prefix(example, line) : NULL;
        if (!rest && learn_prefix(labels, line, example))
            rest = after_prefix(example, line);
        line = rest ? after_quotes(rest) : line;
        size_t length = trim_marks(&line);
        const char *end = line + strcspn(line, LINE_ENDS);
        /* A closing mark shows that the line is whole, as a line end would. */
        char ending = (char)(*end || line + length == end ? *end : '\n');
        memmove(out, line, length);
        out += length;
        line = end + (*end != '\0');
        if (ending)
            *out++ = ending;
    }
    *out = '\0';
}
