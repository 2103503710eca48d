/* A change to a user's script is shown, and left to them: no command can edit every script rightly.
 */
#include "rendering.h"

#include <string.h>

/* Added entries join the word as it is written, as it may well depend on where the script lies. */
static const char *new_assignment(const struct rendering *rendering, const struct action *action,
                                  const char *word, const char *value)
{
    struct arena *arena = rendering->arena;
    const char *name = action->subject;
    const char *written = word + strlen(name) + strlen("=");
    bool only_adds = action->was && *action->was;
    EACH(each, rendering->actions) {
        if (!changes_a_value(each) || !equal_texts(each->subject, name))
            continue;
        only_adds &= each->kind == ACTION_APPEND_ENTRY || each->kind == ACTION_PREPEND_ENTRY;
        struct action quoted = *each;
        quoted.value = shell_quoted(arena, each->value ? each->value : "");
        written = only_adds ? value_after(arena, &quoted, written) : written;
    }
    return arena_printf(arena, "%s=%s", name, only_adds ? written : shell_quoted(arena, value));
}

/* A command that is only the assignment must stay a command, as after `then`. */
static const char *without_word(struct arena *arena, const struct script_line *line,
                                const char *name)
{
    const char *before = line->before;
    const char *export = strstr(before, "export ");
    const char *declare = strstr(before, "declare ");
    const char *start = export ? export : declare ? declare : before + strlen(before);
    /* Without the word, an `export` before it could list the environment. */
    if (*line->after == ' ')
        return *start ? NULL : arena_printf(arena, "%s%s", before, line->after + 1);
    if (ends_with(before, "... "))
        return NULL;
    return arena_printf(arena, "%.*sunset %s%s", (int)(start - before), before, name, line->after);
}

/* NULL if that cannot be told. */
static const char *new_line(const struct rendering *rendering, const struct action *action,
                            const struct script_line *line, const char *value)
{
    struct arena *arena = rendering->arena;
    const char *name = action->subject;
    int indent = (int)strspn(line->before, " \t");
    bool stands_alone = !*line->after && !strstr(line->before, "...");
    if (line->language == SCRIPT_OTHER || (action->is_secret && value))
        return NULL;
    if (value && ends_with(line->before, "env -u ") && strcmp(line->word, name) == 0)
        return arena_printf(arena, "%.*s%s=%s%s", (int)(strlen(line->before) - strlen("-u ")),
                            line->before, name, shell_quoted(arena, value), line->after);
    if (!starts_with(line->word, arena_printf(arena, "%s=", name)))
        return value && stands_alone ? arena_printf(arena, "%.*sexport %s=%s", indent, line->before,
                                                    name, shell_quoted(arena, value))
                                     : NULL;
    if (value)
        return arena_printf(arena, "%s%s%s", line->before,
                            new_assignment(rendering, action, line->word, value), line->after);
    if (line->language == SCRIPT_SETTINGS)
        return arena_printf(arena, "# %s", line->word);
    return without_word(arena, line, name);
}

void render_script_change(struct rendering *rendering, const struct action *action,
                          const struct script_line *line, const char *value)
{
    struct arena *arena = rendering->arena;
    const char *becomes = *line->word ? new_line(rendering, action, line, value) : NULL;
    struct text change = {0};
    text_addf(&change, "%s is changed in %s, line %u", action->subject, line->file, line->number);
    if (line->other_lines)
        text_addf(&change, ", and on %u more", line->other_lines);
    if (ends_with(line->word, "\r"))
        text_add(&change, ", where a Windows line end (CRLF) joins its value");
    if (*line->word)
        text_addf(&change, ":\n    %s%s%s", line->before, line->word, line->after);
    if (becomes)
        text_addf(&change, "\nwhich should become:\n    %s", becomes);
    else if (value && !action->is_secret)
        text_addf(&change, "\nits value should be %s", value);
    add_once(arena, &rendering->script_changes, text_finish(&change, arena));
    add_remark(rendering, "change line %u of %s%s", line->number, last_part(line->file),
               becomes ? " as shown" : "");
}
