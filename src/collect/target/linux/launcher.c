/* Finds the lines of a launcher that set or unset a variable. */
#include "target.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SCRIPT = 1 << 20, MOST_LINES = 8 };

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* As in NAME=, environ["NAME"] =, setenv("NAME", unset NAME or env -u NAME. */
static bool changes(const char *line, const char *name)
{
    line += strspn(line, " \t");
    for (const char *at = line; *line != '#' && (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        if (is_in_word(*after) || (at > line && (is_in_word(at[-1]) || strchr("${", at[-1]))))
            continue;
        bool is_quoted = *after == '"' || *after == '\'';
        after += is_quoted ? strspn(after, "\"']} ") : 0;
        if ((after[0] == '=' && after[1] != '=') || (is_quoted && *after == ':') ||
            starts_with(after, "+=") || strstr(line, "unset") || strstr(line, "setenv") ||
            strstr(line, "putenv") || strstr(line, " -u "))
            return true;
    }
    return false;
}

static bool does_nothing_else(const char *line, const char *name)
{
    line += strspn(line, " \t");
    bool is_unset = starts_with(line, "unset ");
    if (is_unset || starts_with(line, "export "))
        line += strcspn(line, " ") + 1;
    if (!starts_with(line, name))
        return false;
    line += strlen(name);
    return (is_unset ? !*line : *line == '=') && !strpbrk(line, " \t;&|\\`(") &&
           strchr(line, '"') == strchr(line, '\'');
}

static struct setter search_file(struct arena *arena, const char *path, const char *name)
{
    struct arena scratch = {0};
    struct setter setter = {.whole_lines = true};
    size_t size = 0;
    char *text = read_regular_file(&scratch, path, LARGEST_SCRIPT, &size);
    size_t number = 0;
    for (char *rest = text && strlen(text) == size ? text : NULL, *line;
         setter.lines.count < MOST_LINES && (line = strsep(&rest, "\n"));) {
        number++;
        if (!changes(line, name))
            continue;
        setter.file = path;
        setter.whole_lines &= does_nothing_else(line, name);
        LIST_ADD(arena, setter.lines, arena_printf(arena, "%zu", number));
    }
    arena_free(&scratch);
    return setter;
}

bool needs_root_to_replace(struct arena *arena, const char *path)
{
    return !could_write_in(arena, directory_of(arena, path));
}

struct setter find_setter(struct arena *arena, const string_list *launchers, const char *variable)
{
    for (size_t i = launchers->count; i-- > 0;) {
        struct setter setter = search_file(arena, launchers->items[i], variable);
        if (!setter.file)
            continue;
        /* sed would put a copy in the place of a link. */
        setter.file = real_path(arena, setter.file);
        setter.needs_root = needs_root_to_replace(arena, setter.file);
        return setter;
    }
    return (struct setter){0};
}
