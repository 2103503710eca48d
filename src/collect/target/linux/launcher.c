/* Finds the lines of a launcher that set or unset a variable. */
#include "differences.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_SCRIPT = 1 << 20 };

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* As in NAME=, environ["NAME"] =, setenv("NAME", unset NAME or env -u NAME. Returns the name's
 * place. */
static const char *place_of_change(const char *line, const char *name)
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
            return at;
    }
    return NULL;
}

/* The length of the shell's word, whose quotes and $(...) may hold spaces; or 0 if it goes on past
 * the line. */
static size_t word_length(const char *word)
{
    char quote = 0;
    int depth = 0;
    size_t i = 0;
    for (; word[i] && (quote || depth || !strchr(" \t;&|)\r", word[i])); i++) {
        if (word[i] == '\\' && quote != '\'' && !word[++i])
            return 0;
        else if (word[i] == quote)
            quote = 0;
        else if (!quote && strchr("'\"`", word[i]))
            quote = word[i];
        else if (!quote)
            depth += (word[i] == '(') - (word[i] == ')');
    }
    return quote || depth ? 0 : i;
}

/* The rest of the line may hold a secret, or the program's arguments. */
static void take_word(struct arena *arena, const char *line, const char *at,
                      struct script_line *found)
{
    const char *before = arena_copy_n(arena, line, (size_t)(at - line));
    string_list words = split(arena, before, " \t");
    size_t length = found->language == SCRIPT_SETTINGS ? strcspn(at, "\r") : word_length(at);
    const char *rest = at + length + strspn(at + length, " \t\r");
    EACH(word, words)
        if (!has_word("export unset exec env declare -x -u", *word))
            before = arena_printf(arena, "%.*s... ", (int)strspn(line, " \t"), line);
    found->before = before;
    found->word = found->language == SCRIPT_OTHER ? "" : valid_utf8(arena, at, length);
    found->after = *rest && *rest != '#' ? " ..." : "";
}

static enum script_language language_of(struct arena *arena, const char *text)
{
    string_list words = split(arena, arena_copy_n(arena, text, strcspn(text, "\n")), " \t\r/");
    EACH(word, words)
        if (starts_with(text, "#!") && has_word("sh bash dash ash ksh zsh", *word))
            return SCRIPT_SH;
    return starts_with(text, "#!") || strchr(text, '(') ? SCRIPT_OTHER : SCRIPT_SH;
}

static struct script_line search_file(struct arena *arena, const char *path, const char *name)
{
    struct arena scratch = {0};
    struct script_line found = {.before = "", .word = "", .after = ""};
    size_t size = 0;
    char *text = read_regular_file(&scratch, path, LARGEST_SCRIPT, &size);
    char *rest = text && strlen(text) == size ? text : NULL;
    found.language = rest ? language_of(&scratch, rest) : SCRIPT_OTHER;
    unsigned number = 1;
    for (char *line; (line = strsep(&rest, "\n")); number++) {
        const char *at = place_of_change(line, name);
        if (!at)
            continue;
        found.other_lines += found.file != NULL;
        found.file = real_path(arena, path);
        found.number = number;
        take_word(arena, line, at, &found);
    }
    arena_free(&scratch);
    return found;
}

struct script_line find_setter(struct arena *arena, const string_list *launchers,
                               const char *variable)
{
    struct script_line found = {0};
    for (size_t i = launchers->count; i-- > 0 && !found.file;)
        found = search_file(arena, launchers->items[i], variable);
    return found.file ? found : (struct script_line){0};
}
