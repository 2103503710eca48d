/* The texts that a report has shown to be private, and placeholders. */
#include "../json/json_values.h"
#include "redaction.h"

#include <string.h>

enum { MOST_SECRETS = 1024, SHORTEST_NAME_IN_A_WORD = 4 };

const char *numbered(struct redaction *redaction, json_object **numbers, const char *prefix,
                     const char *text)
{
    if (redaction->is_learning)
        return prefix;
    /* Redacting twice changes nothing. */
    if (starts_with(text, prefix) &&
        !text[strlen(prefix) + run_length(text + strlen(prefix), is_digit)])
        return text;
    if (!*numbers)
        *numbers = must_have(json_object_new_object());
    if (!member(*numbers, text, json_type_int))
        json_put_int(*numbers, text, json_object_object_length(*numbers) + 1);
    return arena_printf(redaction->arena, "%s%d", prefix,
                        json_object_get_int(member(*numbers, text, json_type_int)));
}

const char *hidden(struct redaction *redaction, const char *at, size_t length)
{
    const char *text = arena_copy_n(redaction->arena, at, length);
    EACH(secret, redaction->secrets)
        if (secret->placeholder && equal_ignoring_case(secret->text, text))
            return secret->placeholder;
    return has_word("USER HOST UUID", text)
               ? text
               : numbered(redaction, &redaction->redactor->hidden_texts, "PRIVATE", text);
}

void learn_secret(struct redaction *redaction, struct secret secret)
{
    if (!redaction->is_learning || !secret.text || !*secret.text ||
        redaction->secrets.count == MOST_SECRETS ||
        has_word("root nobody localhost USER HOST UUID", secret.text) ||
        starts_with(secret.text, "PRIVATE"))
        return;
    EACH(known, redaction->secrets)
        if (known->kind == secret.kind && strcmp(known->text, secret.text) == 0)
            return;
    secret.text = arena_copy(redaction->arena, secret.text);
    LIST_ADD(redaction->arena, redaction->secrets, secret);
}

/* "/srv/ann-b" is not in the folder "/srv/ann". */
static bool ends_folder(const char *at)
{
    return !is_in_word(at[*at && strchr("-_.", *at) ? 1 : 0]);
}

const struct secret *secret_at(const struct redaction *redaction, enum secret_kind kind,
                               const char *at)
{
    const struct secret *longest = NULL;
    EACH(secret, redaction->secrets)
        if (secret->kind == kind && starts_ignoring_case(at, secret->text) &&
            (kind != SECRET_FOLDER || ends_folder(at + strlen(secret->text))) &&
            (!longest || strlen(secret->text) > strlen(longest->text)))
            longest = secret;
    return longest;
}

bool has_name(const struct redaction *redaction, const char *part, size_t size, bool even_if_public)
{
    for (const char *at = part; at < part + size; at++) {
        const struct secret *name = secret_at(redaction, SECRET_NAME, at);
        size_t length = name ? strlen(name->text) : 0;
        bool is_apart =
            (at == part || !is_letter(at[-1]) || (at == part + 3 && starts_with(part, "lib"))) &&
            !is_letter(at[length]);
        if (name && (is_apart || length >= SHORTEST_NAME_IN_A_WORD) &&
            (even_if_public || (length > 2 && !is_public_word(redaction, at, length))))
            return true;
    }
    return false;
}

void redactor_free(struct redactor *redactor)
{
    json_object_put(redactor->hidden_texts);
    json_object_put(redactor->hidden_files);
}
