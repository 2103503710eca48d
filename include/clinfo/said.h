/* Judges a line of a program's own output. The library inside the program uses this too, so it is
 * all in the header. */
#ifndef CLINFO_SAID_H
#define CLINFO_SAID_H

#include <stdbool.h>
#include <string.h>

enum { LONGEST_SAID_LINE = 300 };

/* In any case of ASCII's letters. The words are in lower case, and the last is NULL. */
static inline bool line_has_any(const char *line, const char *const *words)
{
    char lower[LONGEST_SAID_LINE + 1] = "";
    for (size_t i = 0; line[i] && i < LONGEST_SAID_LINE; i++)
        lower[i] = (char)(line[i] >= 'A' && line[i] <= 'Z' ? line[i] - 'A' + 'a' : line[i]);
    while (*words && !strstr(lower, *words))
        words++;
    return *words;
}

static inline bool tells_of_trouble(const char *line)
{
    static const char *const words[] = {
        "error",   "fail",         "no ",       "not ",       "n't",    "unable",
        "invalid", "insufficient", "disabl",    "discard",    "skip",   "warn",
        "unsupp",  "fall",         "more than", "missing",    "out of", "not_",
        "out_of",  "requires",     " required", "instead",    "too ",   "abort",
        "exceed",  "ignor",        "unstable",  "impossible", NULL};
    return line_has_any(line, words);
}

static inline bool names_a_function(const char *line)
{
    for (const char *at = line; (at = strstr(at, "cl")); at++)
        if (at[2] >= 'A' && at[2] <= 'Z' && (at == line || at[-1] < 'a'))
            return true;
    return false;
}

#endif
