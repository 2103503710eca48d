/* Finds the lines of a launcher that set or unset a variable. */
#include "differences.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_SCRIPT = 1 << 20, MOST_SOURCED = 16 };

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
            strstr(line, "putenv") || strstr(line, " -u ") ||
            (is_quoted && (strstr(line, "environ.pop(") || strstr(line, "environ.setdefault(") ||
                           starts_with(line, "del "))))
            return at;
    }
    return NULL;
}

/* The length of the shell's word, whose quotes and $(...) may hold spaces; or 0 if it goes on past
 * the line. To a shell, a carriage return is a part of the word. */
static size_t word_length(const char *word)
{
    char quote = 0;
    int depth = 0;
    size_t i = 0;
    for (; word[i] && (quote || depth || !strchr(" \t;&|)", word[i])); i++) {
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

/* The words just before `at` that are the shell's own. The others may be private. */
static const char *words_before(struct arena *arena, const char *line, const char *at)
{
    const char *kept = line;
    for (const char *word = line + strspn(line, " \t"); word < at; word += strspn(word, " \t")) {
        const char *end = word + strcspn(word, " \t");
        end = end < at ? end : at;
        if (!has_word("export unset exec env declare -x -u then else do && ||",
                      arena_copy_n(arena, word, (size_t)(end - word))) ||
            *word == ';')
            kept = end + strspn(end, " \t");
        word = end;
    }
    if (kept == line)
        return arena_copy_n(arena, line, (size_t)(at - line));
    return arena_printf(arena, "%.*s... %.*s", (int)strspn(line, " \t"), line, (int)(at - kept),
                        kept);
}

/* The rest of the line may hold a secret, or the program's arguments. */
static void take_word(struct arena *arena, const char *line, const char *at,
                      struct script_line *found)
{
    size_t length = found->language == SCRIPT_SETTINGS ? strcspn(at, "\r") : word_length(at);
    const char *rest = at + length + strspn(at + length, " \t\r");
    found->before = words_before(arena, line, at);
    found->word = found->language == SCRIPT_OTHER ? "" : valid_utf8(arena, at, length);
    found->after = !*rest || *rest == '#' ? "" : strchr(";&|)", *rest) ? "..." : " ...";
}

static enum script_language language_of(struct arena *arena, const char *path, const char *text)
{
    string_list words = split(arena, arena_copy_n(arena, text, strcspn(text, "\n")), " \t\r/");
    EACH(word, words)
        if (starts_with(text, "#!") && has_word("sh bash dash ash ksh zsh", *word))
            return SCRIPT_SH;
    return starts_with(text, "#!") || (strchr(text, '(') && !ends_with(path, "sh")) ? SCRIPT_OTHER
                                                                                    : SCRIPT_SH;
}

struct search {
    struct arena *arena;
    const struct conditions *conditions;
    const char *name;
    struct script_line found;
    bool has_the_value; /* the line that was found spells out what the variable holds */
    string_list scripts;
};

/* A folder that is worked out, as by $(dirname "$0"), is taken for the script's own. */
static const char *sourced_path(const struct search *search, const char *script, const char *word)
{
    struct arena *arena = search->arena;
    string_list pieces = split(arena, arena_copy_n(arena, word, word_length(word)), "\"'\r");
    const char *path = joined(arena, &pieces, "");
    const char *folder = directory_of(arena, script);
    if (*path == '/')
        return path;
    if (*path != '$' && *path != '~') {
        const char *beside = arena_printf(arena, "%s/%s", folder, path);
        return path_exists(beside) || !search->conditions->directory
                   ? beside
                   : arena_printf(arena, "%s/%s", search->conditions->directory, path);
    }
    const char *closing = strrchr(path, path[1] == '(' ? ')' : '}');
    const char *rest = strchr(closing ? closing : path, '/');
    const char *name = path + strspn(path, "${");
    const char *value =
        variable_in(&search->conditions->environment,
                    *path == '~' ? "HOME" : arena_copy_n(arena, name, strcspn(name, "}/")));
    return arena_printf(arena, "%s%s", value ? value : folder, rest ? rest : "");
}

static void note_sourced(struct search *search, const char *script, const char *line)
{
    line += strspn(line, " \t");
    for (const char *at = line; *at && *at != '#' && search->scripts.count <= MOST_SOURCED; at++) {
        if ((at > line && !strchr(" \t;&|", at[-1])) ||
            !(starts_with(at, ". ") || starts_with(at, "source ")))
            continue;
        const char *word = strchr(at, ' ');
        const char *path =
            real_path(search->arena, sourced_path(search, script, word + strspn(word, " ")));
        if (!list_has(&search->scripts, path))
            LIST_ADD(search->arena, search->scripts, path);
        return;
    }
}

/* systemd takes no `export`, nor anything else before the name. */
static const char *place_of_setting(const char *line, const char *name)
{
    line += strspn(line, " \t");
    return starts_with(line, name) && line[strlen(name)] == '=' ? line : NULL;
}

/* The last line wins, but one under a condition may not have run: so one that has the value comes
 * first. With SCRIPT_OTHER, the text tells the language. */
static void search_file(struct search *search, const char *path, enum script_language language)
{
    struct arena scratch = {0};
    size_t size = 0;
    char *text = read_regular_file(&scratch, path, LARGEST_SCRIPT, &size);
    char *rest = text && strlen(text) == size ? text : NULL;
    const char *value = variable_in(&search->conditions->environment, search->name);
    struct script_line found = {.language = language || !rest ? language
                                                              : language_of(&scratch, path, rest)};
    bool has_the_value = false;
    unsigned number = 1;
    for (char *line; (line = strsep(&rest, "\n")); number++) {
        if (found.language == SCRIPT_SH)
            note_sourced(search, path, line);
        const char *at = language == SCRIPT_SETTINGS ? place_of_setting(line, search->name)
                                                     : place_of_change(line, search->name);
        bool fits = at && value && *value && strstr(at + strlen(search->name), value);
        found.other_lines += at && found.file;
        if (!at || (has_the_value && !fits))
            continue;
        has_the_value = fits;
        found.file = found.file ? found.file : real_path(search->arena, path);
        found.number = number;
        take_word(search->arena, line, at, &found);
    }
    if (found.file && (!search->found.file || (has_the_value && !search->has_the_value))) {
        search->found = found;
        search->has_the_value = has_the_value;
    }
    arena_free(&scratch);
}

struct script_line find_setter(struct arena *arena, const struct target *target,
                               const char *variable)
{
    struct search search = {.arena = arena, .conditions = &target->conditions, .name = variable};
    const string_list *launchers = &target->usage.launchers;
    for (size_t i = launchers->count; i-- > 0 && !search.found.file;) {
        search.scripts = (string_list){0};
        LIST_ADD(arena, search.scripts, launchers->items[i]);
        for (size_t next = 0; next < search.scripts.count; next++)
            search_file(&search, search.scripts.items[next], next ? SCRIPT_SH : SCRIPT_OTHER);
    }
    for (size_t i = target->settings_files.count; i-- > 0 && !search.found.file;)
        search_file(&search, target->settings_files.items[i], SCRIPT_SETTINGS);
    return search.found;
}
