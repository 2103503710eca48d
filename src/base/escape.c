/* Keeps text from a driver or a file text: in a terminal, in JSON and in a shell command. */
#include "clinfo/text.h"

#include <string.h>

/* The length of the well-formed UTF-8 character that starts here, or 0 (RFC 3629, section 4). */
static size_t character_length(const char *string, size_t available)
{
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return bytes[0] ? 1 : 0;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > available)
        return 0;
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

size_t control_length(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < ' ' || bytes[0] == 0x7F)
        return 1;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return 2;
    /* Line separators and direction overrides, U+2028 to U+202E and U+2066 to U+2069, can make a
     * line read as another. */
    if (bytes[0] == 0xE2 && ((bytes[1] == 0x80 && bytes[2] >= 0xA8 && bytes[2] <= 0xAE) ||
                             (bytes[1] == 0x81 && bytes[2] >= 0xA6 && bytes[2] <= 0xA9)))
        return 3;
    return 0;
}

/* Nearly all text is. With no early exit, the compiler can test many bytes at once. */
static bool is_printable_ascii(const char *bytes, size_t length)
{
    unsigned char other = 0;
    for (size_t i = 0; i < length; i++)
        other |= (unsigned char)(bytes[i] - ' ') >= 0x7F - ' ';
    return !other;
}

static size_t acceptable_prefix(const char *bytes, size_t length, bool controls_too)
{
    size_t at = 0;
    while (at < length) {
        size_t step = bytes[at] >= ' ' && bytes[at] < 0x7F;
        if (!step) {
            step = character_length(bytes + at, length - at);
            if (!step || (!controls_too && control_length(bytes + at)))
                break;
        }
        at += step;
    }
    return at;
}

static void add_escaped(struct text *text, const char *bytes, size_t length, bool keep_controls)
{
    for (size_t at = 0; at < length; at++) {
        size_t plain = acceptable_prefix(bytes + at, length - at, keep_controls);
        text_add_n(text, bytes + at, plain);
        at += plain;
        if (at < length)
            text_addf(text, "\\x%02x", (unsigned char)bytes[at]);
    }
}

void text_add_shown(struct text *text, const char *string)
{
    size_t length = strlen(string);
    if (is_printable_ascii(string, length))
        text_add_n(text, string, length);
    else
        add_escaped(text, string, length, false);
}

char *valid_utf8(struct arena *arena, const char *bytes, size_t length)
{
    if (is_printable_ascii(bytes, length))
        return arena_copy_n(arena, bytes, length);
    struct text text = {0};
    add_escaped(&text, bytes, length, true);
    return text_finish(&text, arena);
}

size_t column_count(const char *string)
{
    size_t columns = 0;
    for (; *string; string++)
        columns += (*string & 0xC0) != 0x80;
    return columns;
}

/* Inside single quotes, for plain sh. Returns how many bytes it has added. */
static size_t add_unprintable(struct text *text, const char *bytes)
{
    /* Command substitution drops final newlines, so the byte after them goes in too. Where there is
     * none, the shell's own newline stands at the end of IFS. */
    size_t count = strspn(bytes, "\n") + 1;
    if (!bytes[count - 1]) {
        text_add(text, "'\"${IFS#??}\"'");
        return 1;
    }
    text_add(text, "'\"$(printf '");
    for (size_t i = 0; i < count; i++)
        text_addf(text, "\\%03o", (unsigned char)bytes[i]);
    text_add(text, "')\"'");
    return count;
}

const char *shell_quoted(struct arena *arena, const char *string)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
    size_t length = strlen(string);
    if (length && strspn(string, plain) == length)
        return string;
    struct text text = {0};
    text_add(&text, "'");
    for (size_t at = 0; at < length;) {
        for (size_t end = at + acceptable_prefix(string + at, length - at, false); at < end; at++)
            text_add_n(&text, string[at] == '\'' ? "'\\''" : string + at,
                       string[at] == '\'' ? 4 : 1);
        if (at < length)
            at += add_unprintable(&text, string + at);
    }
    text_add(&text, "'");
    return text_finish(&text, arena);
}

const char *abridged(struct arena *arena, const char *string, size_t most)
{
    if (strlen(string) <= most)
        return string;
    size_t length = most - strlen("...");
    while (length && (string[length] & 0xC0) == 0x80)
        length--;
    return arena_printf(arena, "%.*s...", (int)length, string);
}

const char *shown_text(struct arena *arena, const char *string)
{
    struct text text = {0};
    text_add_shown(&text, string);
    return text_finish(&text, arena);
}

/* XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF. */
void text_add_as_markup(struct text *text, const char *string)
{
    static const char special[] = "&<>\"'\xef";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\xef"};
    struct text shown = {0};
    text_add_shown(&shown, string);
    for (const char *at = text_string(&shown); *at;) {
        size_t plain = strcspn(at, special);
        text_add_n(text, at, plain);
        at += plain;
        if (starts_with(at, "\xef\xbf\xbe") || starts_with(at, "\xef\xbf\xbf")) {
            text_addf(text, "\\xef\\xbf\\x%02x", (unsigned char)at[2]);
            at += 3;
        } else if (*at) {
            text_add(text, entities[strchr(special, *at++) - special]);
        }
    }
    text_free(&shown);
}
