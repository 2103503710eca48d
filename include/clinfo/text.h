/* Building strings, and making untrusted ones safe to show. */
#ifndef CLINFO_TEXT_H
#define CLINFO_TEXT_H

#include "clinfo/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A growing string. Starts as {0}; `data` is NULL until something is added. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

void text_add(struct text *text, const char *string);
void text_add_n(struct text *text, const void *bytes, size_t length);
void text_addf(struct text *text, const char *format, ...) PRINTF_LIKE(2);

void text_add_spaces(struct text *text, size_t count);
/* Adds `separator` unless the text is still empty, that is, before the first item. */
void text_separate(struct text *text, const char *separator);
/* Adds the string with control characters and invalid UTF-8 written as \xNN. */
void text_add_shown(struct text *text, const char *string);
const char *shown_text(struct arena *arena, const char *string);
/* The same for HTML or XML, in an element or in a quoted attribute. */
void text_add_as_markup(struct text *text, const char *string);
void text_truncate(struct text *text, size_t length);
const char *text_string(const struct text *text);
void text_free(struct text *text);
/* Moves the string into the arena, and frees the text. */
char *text_finish(struct text *text, struct arena *arena);

/* A copy that is valid UTF-8: other bytes, and NUL, become \xNN. Control characters stay. */
char *valid_utf8(struct arena *arena, const char *bytes, size_t length);
/* The byte length of the character at `string` if a terminal would act on it, else 0. */
size_t control_length(const char *string);
/* The terminal columns of valid UTF-8, taking each character as one. */
size_t column_count(const char *string);
/* The string, or so much of it as has that many bytes with "..." at its end. */
const char *abridged(struct arena *arena, const char *string, size_t most);
/* One word of a shell command that stands for exactly this string and is safe to display. */
const char *shell_quoted(struct arena *arena, const char *string);

/* Either may be NULL. */
bool equal_texts(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
/* What follows the last / or \: a file's name, whichever system the path is from. */
const char *last_part(const char *path);
/* What comes before the last /; or ".". */
const char *folder_part(struct arena *arena, const char *path);
/* These three ignore the case of ASCII letters, whatever the locale. */
bool equal_ignoring_case(const char *a, const char *b);
bool starts_ignoring_case(const char *string, const char *prefix);
const char *find_ignoring_case(const char *string, const char *part);
/* The first `part` in the bytes, and the last `byte`; or NULL. */
const char *find_bytes(const char *bytes, size_t size, const char *part, size_t part_size);
const char *find_last_byte(const char *bytes, size_t size, char byte);
/* Whether the whole string fits a pattern of *, ?, [a-z], [!a-z] and \ escapes. */
bool matches_pattern(const char *pattern, const char *string);
/* The same for any of several patterns that spaces separate. */
bool matches_one_of(const char *patterns, const char *string);
/* Whether `word` is a whole item of a list that white space or semicolons separate. */
bool has_word(const char *list, const char *word);
bool list_has(const string_list *list, const char *string);
void sort_texts(string_list *list);
/* The non-empty items between any of the separators. */
string_list split(struct arena *arena, const char *string, const char *separators);
const char *joined(struct arena *arena, const string_list *list, const char *separator);
const char *plural(size_t count);
/* Words for what ended a process, such as "Segmentation fault": a signal, or Windows's exception.
 */
const char *signal_text(struct arena *arena, int code);

/* Finds the candidate that is fewest edits away from `typed`. Starts as {.typed = ...}. */
struct nearest {
    const char *typed;
    const char *best;
    size_t distance;
    size_t containers; /* how many candidates have what was typed as a part */
};
void nearest_offer(struct nearest *nearest, const char *candidate);
/* The best candidate, or NULL if even that is too far from what was typed to be what was meant. */
const char *nearest_plausible(const struct nearest *nearest);

#endif
