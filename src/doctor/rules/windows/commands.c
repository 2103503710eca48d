/* Commands for the user to paste at Windows's Command Prompt. */
#include "windows_rules.h"

#include <string.h>

static bool can_be_typed(const char *text)
{
    for (; *text; text++)
        if (control_length(text) || strchr("\t\r\n", *text))
            return false;
    return true;
}

/* As a program splits its command line: backslashes count only before a quote. */
static const char *in_quotes(struct arena *arena, const char *word)
{
    struct text quoted = {0};
    size_t backslashes = 0;
    text_add(&quoted, "\"");
    for (;; word++) {
        for (size_t i = 0; (*word == '"' || !*word) && i < backslashes; i++)
            text_add(&quoted, "\\");
        if (!*word)
            break;
        text_addf(&quoted, "%s%c", *word == '"' ? "\\" : "", *word);
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
    text_add(&quoted, "\"");
    return text_finish(&quoted, arena);
}

/* Quotes keep cmd from acting on all but % and ". For those, the quotes themselves are escaped, and
 * so then is all that cmd acts on; a ^ after a % spoils the name of the variable. */
static const char *cmd_quoted(struct arena *arena, const char *word)
{
    const char *quoted = in_quotes(arena, word);
    if (!strpbrk(word, "%\""))
        return quoted;
    struct text escaped = {0};
    for (const char *at = quoted; *at; at++) {
        bool follows_percent = at > quoted && at[-1] == '%';
        text_addf(&escaped, "%s%c", follows_percent || strchr("\"^&|<>()", *at) ? "^" : "", *at);
    }
    return text_finish(&escaped, arena);
}

static const char *if_typable(const char *command)
{
    return can_be_typed(command) ? command : NULL;
}

const char *vendors_command(struct arena *arena, const char *dll, unsigned data)
{
    return if_typable(arena_printf(arena, "reg add %s /v %s /t REG_DWORD /d %u /f", VENDORS_KEY,
                                   cmd_quoted(arena, dll), data));
}

const char *adapter_command(struct arena *arena, const char *key, const char *dll)
{
    return if_typable(arena_printf(arena, "reg add %s /v OpenCLDriverName /t REG_SZ /d %s /f",
                                   cmd_quoted(arena, key), cmd_quoted(arena, dll)));
}

const char *delete_value_command(struct arena *arena, const char *key, const char *name)
{
    return if_typable(arena_printf(arena, "reg delete %s %s%s /f", cmd_quoted(arena, key),
                                   *name ? "/v " : "/ve", *name ? cmd_quoted(arena, name) : ""));
}

const char *copy_command(struct arena *arena, const char *from, const char *to)
{
    return if_typable(
        arena_printf(arena, "copy /y %s %s", cmd_quoted(arena, from), cmd_quoted(arena, to)));
}

const char *rename_command(struct arena *arena, const char *path, const char *name)
{
    return if_typable(arena_printf(arena, "ren %s %s", cmd_quoted(arena, path), name));
}

const char *extend_path_command(struct arena *arena, const char *folder)
{
    return strpbrk(folder, "%\";")
               ? NULL
               : if_typable(arena_printf(arena, "set \"PATH=%s;%%PATH%%\"", folder));
}

void advise_as_administrator(struct draft *draft, const char *advice)
{
    advise(draft, "%s%s", advice,
           draft->finding.commands.count ? " (in an administrator's Command Prompt)" : "");
}
