/* Texts that are judged whole: variables' values, and what is under a key that is not known. */
#include "clinfo/knowledge.h"
#include "redaction.h"

#include <string.h>

enum { SHORTEST_SECRET = 4, LONGEST_SWITCH_NUMBER = 3 };

static const char *words_redacted(struct redaction *redaction, const char *text, enum trust trust)
{
    struct text out = {0};
    add_words(redaction, &out, text, text, trust);
    return text_finish(&out, redaction->arena);
}

const char *unknown_text_redacted(struct redaction *redaction, const char *text)
{
    bool is_one_word = !strpbrk(text, " \t\n");
    if (starts_as_path(text) || is_system_path(text) || is_driver_file(text) ||
        (is_one_word && strpbrk(text, "/\\") && !strstr(text, "://")))
        return path_redacted(redaction, text);
    bool is_known =
        strcmp(words_redacted(redaction, text, TRUST_KNOWN_WORDS), text) == 0 && !strchr(text, '@');
    return is_known ? text : hidden(redaction, text, strlen(text));
}

/* Such as "1" or "err,warn". */
static bool is_switch(struct arena *arena, const char *value)
{
    string_list items = split(arena, value, ",()");
    EACH(item, items)
        if (!(strlen(*item) <= LONGEST_SWITCH_NUMBER && !(*item)[strspn(*item, "-.0123456789")]) &&
            !is_among("all auto cpu debug err error false gpu hidden info no none off on true "
                      "verbose warn yes",
                      *item, strlen(*item)))
            return false;
    return true;
}

const char *value_hidden(struct redaction *redaction, const char *value)
{
    const char *sign = strrchr(value, '@');
    string_list parts =
        split(redaction->arena,
              arena_copy_n(redaction->arena, value, sign ? (size_t)(sign - value) : 0), ":/");
    LIST_ADD(redaction->arena, parts, value);
    EACH(part, parts)
        if (strlen(*part) >= SHORTEST_SECRET && !is_public_word(redaction, *part, strlen(*part)))
            learn_secret(redaction, (struct secret){SECRET_VALUE, *part, NULL});
    return hidden(redaction, value, strlen(value));
}

const char *value_redacted(struct redaction *redaction, const char *name, const char *value)
{
    if (!*value || strcmp(value, "(hidden)") == 0)
        return value;
    if (may_hold_a_secret(name))
        return value_hidden(redaction, value);
    if (is_switch(redaction->arena, value))
        return value;
    bool is_known = known_variable_named(name);
    bool has_paths = starts_as_path(value + strspn(value, ":")) || is_driver_file(value) ||
                     strstr(name, "PATH") || (is_known && strpbrk(value, "/\\"));
    if (has_paths && !strstr(value, "://"))
        return path_redacted(redaction, value);
    if (!is_known || strpbrk(value, "@/"))
        return value_hidden(redaction, value);
    /* One word may be a slip that a maintainer has to see. */
    return words_redacted(redaction, value,
                          strchr(value, ' ') ? TRUST_KNOWN_WORDS : TRUST_PLAIN_WORDS);
}
