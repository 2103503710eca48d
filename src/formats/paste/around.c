#include "around.h"

#include "lines.h"
#include "scan.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PROMPT = 200, LONGEST_SENTENCE = 1000 };

bool is_prompt(const char *line)
{
    static const char *const shapes[] = {
        "$ *",          "[#%] *clinfo*", "*[$#%>] *clinfo", "*[$#%>] *clinfo[ .][-|e2]*",
        "PS ?:\\\\*>*", "?:\\\\*>*"};
    if (!strpbrk(line, "$#%>"))
        return false;
    size_t head = strcspn(line, "$#%");
    const char *at = memchr(line, '@', head);
    if (at && line[head] && strchr(" ", line[head + 1]) && head < 120 && at > line &&
        isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]))
        return true;
    for (size_t i = 0; strnlen(line, LONGEST_PROMPT) < LONGEST_PROMPT && i < COUNT_OF(shapes); i++)
        if (matches_pattern(shapes[i], line))
            return true;
    return false;
}

bool ends_in_command(const char *line)
{
    return ends_with(line, "clinfo") || filters_clinfo(line);
}

bool filters_clinfo(const char *line)
{
    static const char *const filters[] = {"grep", "egrep", "fgrep",   "rg",   "awk", "sed",
                                          "head", "tail",  "findstr", "find", "sls", "select"};
    const char *command = strstr(line, "clinfo");
    for (const char *at = command; at && (at = strchr(at + 1, '|'));) {
        const char *program = at + 1 + strspn(at + 1, "& ");
        for (size_t i = 0; i < COUNT_OF(filters); i++)
            if (starts_ignoring_case(program, filters[i]) &&
                !isalpha((unsigned char)program[strlen(filters[i])]))
                return true;
    }
    return false;
}

bool is_gap(const char *line)
{
    const char *at = line + strspn(line, "[<(- ");
    bool marked =
        take(&at, "..") || take(&at, "snip") || take(&at, "truncated") || take(&at, "omitted");
    return marked && (!at[strspn(at, "]>)-. ")] || (strnlen(at, 40) < 40 && !is_prose(at)));
}

bool has_personal_word(const char *line)
{
    static const char words[] = "i my we me thanks fixed solved cured gone went earlier yesterday "
                                "previously anymore originally initially reinstalled";
    char word[sizeof "reinstalled"];
    size_t end = strnlen(line, LONGEST_SENTENCE);
    for (size_t at = 0; at < end; at += strcspn(line + at, " ") + 1) {
        size_t length = 0;
        for (; length + 1 < sizeof word && isalpha((unsigned char)line[at + length]); length++)
            word[length] = (char)tolower((unsigned char)line[at + length]);
        word[length] = '\0';
        if (length && strchr(" ,.!'\xE2", line[at + length]) && has_word(words, word))
            return true;
    }
    return false;
}

bool is_prose(const char *line)
{
    const char *colon = strchr(line, ':');
    bool introduces = colon && !colon[1];
    bool quotes_code = strchr(line, '`') != strrchr(line, '`');
    return introduces || quotes_code || ends_with(line, "?") || has_personal_word(line);
}

bool tells_of_death(const char *line)
{
    static const char *const marks[] = {
        "segmentation fault",        "core dumped",      "bus error",
        "illegal instruction",       "terminate called", "stack smashing detected",
        "double free or corruption", "LLVM ERROR:"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *mark = find_ignoring_case(line, marks[i]);
        /* Inside a sentence, a word and one space come before it. "5 Bus error" has a pid. */
        if (mark && !(mark > line + 1 && mark[-1] == ' ' && isalpha((unsigned char)mark[-2])))
            return true;
    }
    /* A shell gives 128 more than the signal's number. */
    return strcmp(line, "Aborted") == 0 ||
           matches_pattern("*xited with exit code 13[2459]", line) ||
           matches_pattern("clinfo: *: process exit crashed *", line);
}

bool names_another_program(const char *line)
{
    const char *dumped = strstr(line, "(core dumped)");
    const char *fault = find_ignoring_case(line, "segmentation fault");
    const char *rest = dumped  ? dumped + strlen("(core dumped)")
                       : fault ? fault + strlen("segmentation fault")
                               : "";
    /* Bash repeats the command as it was written, which may be a variable. */
    return *rest == ' ' && !strstr(rest, "clinfo") && !strchr(rest, '$');
}

const char *failed_start_in(const char *line)
{
    const char *cause = strstr(line, "clinfo: ");
    return cause && (strstr(cause, "error while loading shared libraries") ||
                     strstr(cause, "symbol lookup error") || strstr(cause, "relocation error") ||
                     strstr(cause, "not found (required by"))
               ? cause
               : NULL;
}
