/* Keeps the few lines of a program's output that are most likely to give a reason. */
#include "watched.h"

#include "clinfo/said.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_LINES = 20 };

/* Without the colours that a program adds on a terminal, and with single spaces. */
static void add_plainly(struct text *plain, const char *line)
{
    for (const char *at = line; *at && plain->length < LONGEST_SAID_LINE; at++) {
        if (starts_with(at, "\033[") && at[2 + strspn(at + 2, "0123456789;?")])
            at += 2 + strspn(at + 2, "0123456789;?");
        else if (!isspace((unsigned char)*at))
            text_add_n(plain, at, 1);
        else if (plain->length && plain->data[plain->length - 1] != ' ')
            text_add(plain, " ");
    }
    if (ends_with(text_string(plain), " "))
        text_truncate(plain, plain->length - 1);
}

static size_t least_telling(const string_list *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (!tells_of_trouble(lines->items[i]))
            return i;
    return 0;
}

void keep_said(struct arena *arena, string_list *lines, const char *line)
{
    enum { ROOM = 4 * LONGEST_SAID_LINE + 1 }; /* any byte may become \xNN */
    struct arena scratch = {0};
    struct text plain = {0};
    add_plainly(&plain, line);
    line = valid_utf8(&scratch, text_string(&plain), plain.length);
    if (*line && !list_has(lines, line)) {
        /* The room of a line that goes is used again, as a program may print for days. */
        if (lines->count < MOST_LINES) {
            LIST_ADD(arena, *lines, arena_array(arena, ROOM, 1));
        } else {
            size_t dropped = least_telling(lines);
            const char *room = lines->items[dropped];
            memmove(lines->items + dropped, lines->items + dropped + 1,
                    (MOST_LINES - 1 - dropped) * sizeof *lines->items);
            lines->items[MOST_LINES - 1] = room;
        }
        memcpy((char *)lines->items[lines->count - 1], line, strlen(line) + 1);
    }
    text_free(&plain);
    arena_free(&scratch);
}

/* Such as "clFinish", "CL_INVALID_VALUE" or "error -30". */
static bool blames_a_call(const char *line)
{
    static const char *const words[] = {"cl_", "build log", "build failed", NULL};
    bool has_code = false;
    for (const char *at = line; (at = strchr(at, '-')); at++)
        has_code |= at > line && strchr(" ([=:", at[-1]) && isdigit((unsigned char)at[1]);
    return names_a_function(line) ||
           (tells_of_trouble(line) && (has_code || line_has_any(line, words)));
}

/* Such as "fp16: not supported", but not "OpenCL: disabled". */
static bool lists_a_feature(const char *line)
{
    static const char *const values[] = {"not supported", "unsupported", "not available",
                                         "unavailable", "disabled"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *value = find_ignoring_case(line, values[i]);
        const char *after = value ? value + strlen(values[i]) : "";
        const char *label = value;
        while (label && label > line && strchr(" .:=", label[-1]))
            label--;
        if (!value || value - label < 2 || isalpha((unsigned char)after[*after == ' ']))
            continue;
        size_t end = (size_t)(label - line);
        bool is_of_all = (end >= 6 && strncasecmp(label - 6, "opencl", 6) == 0) ||
                         (end >= 3 && strncasecmp(label - 3, "gpu", 3) == 0);
        return !is_of_all && strncasecmp(line, "opencl support", strlen("opencl support")) != 0;
    }
    return false;
}

/* A program whose kernels did not build may have printed them. */
static bool has_failed_call(const struct calls *calls)
{
    EACH(process, calls->processes)
        if (process->failures.count)
            return true;
    return false;
}

void sum_up_words(struct command_run *run)
{
    /* Narrower than trouble, as a list of a device's features has "no" and "error" too. */
    static const char *const giving_up[] = {
        "not available", "unavailable",  "disabled",     "disabling",
        "no suitable",   "no usable",    "no valid",     "no compatible",
        "no supported",  "no matching",  "insufficient", "not enough",
        "discard",       "falling back", "fall back",    "fallback",
        "unsupported",   "not support",  "unable to",    "failed",
        "skipping",      "blacklist",    "cannot",       "could not",
        "too old",       "invalid",      "out of",       "requires",
        "is required",   "are required", "cpu instead",  "can't",
        "couldn't",      "no opencl",    "switched off", NULL};
    static const char *const indecision[] = {"more than one", "multiple", "ambiguous", "choose",
                                             "specify",       "select a", NULL};
    static const char *const cpu[] = {"to cpu", "to the cpu", "cpu instead", "using cpu", NULL};
    struct said_topics topics = {0};
    EACH(line, run->said) {
        topics.trouble |= tells_of_trouble(*line);
        bool gives_up = line_has_any(*line, giving_up) && !lists_a_feature(*line);
        topics.giving_up |= gives_up;
        topics.falling_back |= gives_up && line_has_any(*line, cpu);
        topics.indecision |= line_has_any(*line, indecision);
        topics.failed_call |= blames_a_call(*line);
    }
    EACH(line, run->complaints)
        topics.failed_call |= blames_a_call(*line);
    if (has_failed_call(run->calls))
        run->complaints = (string_list){0};
    run->said_topics = topics;
}
