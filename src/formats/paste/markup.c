/* Takes out what terminals, editors and web pages put into text. */
#include "lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ESCAPE = 0x1B, LONGEST_MARKUP = 300 };

/* Some bytes of the input, and the character that they stand for, if any. */
struct piece {
    size_t length;
    char meaning;
};

struct spelling {
    const char *text;
    char meaning;
};

static const struct spelling anywhere[] = {
    {"\r\r\n", '\n'},
    {"\r\n", '\n'},
    {"\r", '\n'},
    {"\f", 0},
    /* Spaces of other widths, and the multiplication sign that WordPress makes of 256x256. */
    {"\xC2\xA0", ' '},
    {"\xE2\x80\x82", ' '},
    {"\xE2\x80\x83", ' '},
    {"\xE2\x80\x87", ' '},
    {"\xE2\x80\x89", ' '},
    {"\xE2\x80\xAF", ' '},
    {"\xE2\x80\x8B", 0},
    {"\xEF\xBB\xBF", 0},
    {"\xC3\x97", 'x'},
    /* Markdown and BBCode. */
    {"**", 0},
    {"\\_", '_'},
    {"\\[", '['},
    {"\\]", ']'},
    {"\\<", '<'},
    {"\\#", '#'},
    {"\\`", '`'},
    {"[code]", '\v'},
    {"[/code]", '\v'},
    {"[CODE]", '\v'},
    {"[/CODE]", '\v'},
    {"[b]", 0},
    {"[/b]", 0},
    {"[B]", 0},
    {"[/B]", 0}};

/* In a notebook, and in what Ansible prints, a dump is one string of JSON or a list of them. */
static const struct spelling in_strings[] = {{"\\n", '\v'}, {"\\r", 0},     {"\\t", '\t'},
                                             {"\\\"", '"'}, {"\\\\", '\\'}, {"\",", '\v'},
                                             {"\"", '\v'}};

static const struct spelling entities[] = {{"&lt;", '<'},   {"&gt;", '>'},   {"&amp;", '&'},
                                           {"&quot;", '"'}, {"&nbsp;", ' '}, {"&apos;", '\''}};

static struct piece spelt(const struct spelling *spellings, size_t count, const char *at)
{
    for (size_t i = 0; i < count; i++)
        if (*at == *spellings[i].text && starts_with(at, spellings[i].text))
            return (struct piece){strlen(spellings[i].text), spellings[i].meaning};
    return (struct piece){0};
}

/* Up to the first of `ends`, or of as much as any markup can be. */
static size_t length_before(const char *at, const char *ends)
{
    size_t length = 0;
    while (length < LONGEST_MARKUP && !strchr(ends, at[length]))
        length++;
    return length;
}

/* A colour or a cursor movement, also as `cat -v` shows it; a window's title; a character set. */
static struct piece terminal_code(const char *at)
{
    size_t start = *at == ESCAPE ? 1 : starts_with(at, "^[[") ? 2 : 0;
    if (start && at[start] == '[') {
        size_t end = start + 1 + strspn(at + start + 1, "0123456789;:?");
        return (struct piece){.length = end + (isalpha((unsigned char)at[end]) != 0)};
    }
    if (start && at[start] == ']') {
        size_t end = 2 + length_before(at + 2, "\a\x1B\n");
        return (struct piece){.length = end + (at[end] == '\a')};
    }
    if (start && at[start] == '(' && isalnum((unsigned char)at[start + 1]))
        return (struct piece){.length = start + 2};
    return (struct piece){.length = start && at[start] == '\\' ? 2 : start};
}

/* Only tags of known names, as an error value is in angle brackets too. */
static struct piece html_tag(const char *at)
{
    static const char blocks[] = "br p div pre li tr details summary blockquote html body";
    char name[sizeof "blockquote"] = "";
    const char *start = at + 1 + (at[1] == '/');
    size_t length = length_before(start, " />\n");
    size_t end = length_before(at, ">\n");
    for (size_t i = 0; length < sizeof name && i < length; i++)
        name[i] = (char)tolower((unsigned char)start[i]);
    bool is_block = has_word(blocks, name);
    if (at[end] != '>' ||
        !(is_block || has_word("code span font b i em strong tt a td samp", name)))
        return (struct piece){0};
    return (struct piece){end + 1,
                          is_block && at[end + 1] != '\r' && at[end + 1] != '\n' ? '\v' : 0};
}

static struct piece numbered_entity(const char *at)
{
    char *end = NULL;
    bool hex = at[2] == 'x';
    unsigned long code = strtoul(at + 2 + hex, &end, hex ? 16 : 10);
    code = code == 0xA0 ? ' ' : code;
    bool is_plain = code == '\t' || (code >= ' ' && code < 0x7F);
    return *end == ';' && is_plain ? (struct piece){(size_t)(end - at) + 1, (char)code}
                                   : (struct piece){0};
}

static struct piece html_piece(const char *at)
{
    if (*at == '<')
        return html_tag(at);
    return starts_with(at, "&#") ? numbered_entity(at) : spelt(entities, COUNT_OF(entities), at);
}

/* A driver's own text may look like a tag, which alone does not make the file HTML. */
static bool is_html(const char *text)
{
    static const char *const signs[] = {"<pre",   "<PRE", "<code", "<br",    "<BR",    "<p>",
                                        "&nbsp;", "&lt;", "&gt;",  "&quot;", "&#160;", "<html"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

static bool is_in_strings(const char *text)
{
    static const char label[] = "\"Number of platforms";
    const char *start = strstr(text, label);
    start = start ? start : strstr(text, "\\nNumber of platforms");
    return start && find_bytes(start + 1, length_before(start, "\n"), "\\n", 2);
}

/* Discourse and WordPress make one character of three dots, which some labels have. */
static void spell_out_ellipses(char *text)
{
    while ((text = strstr(text, "\xE2\x80\xA6")))
        memset(text, '.', 3);
}

void strip_markup(char *bytes, size_t size)
{
    bool html = is_html(bytes);
    bool strings = is_in_strings(bytes);
    char *out = bytes;
    unsigned char previous = 0;
    for (const char *at = bytes; at < bytes + size;) {
        struct piece piece = {0};
        if ((*at >= 'a' && *at <= 'z') || *at == ' ') /* most of any text */
            piece = (struct piece){1, *at};
        else if (*at == ESCAPE || *at == '^')
            piece = terminal_code(at);
        else if (strings && (*at == '\\' || *at == '"'))
            piece = spelt(in_strings, COUNT_OF(in_strings), at);
        else if (html && (*at == '<' || *at == '&'))
            piece = html_piece(at);
        else if (*at == '\xA0' && previous < 0x80) /* Windows-1252's no-break space */
            piece = (struct piece){1, ' '};
        else if ((*at & 0x80 || strchr("\r\f\\[*", *at)) && !(*at == '\\' && previous == '\\'))
            piece = spelt(anywhere, COUNT_OF(anywhere), at);
        if (!piece.length)
            piece = (struct piece){1, *at};
        previous = (unsigned char)piece.meaning;
        if (piece.meaning)
            *out++ = piece.meaning;
        at += piece.length;
    }
    *out = '\0';
    spell_out_ellipses(bytes);
}
