/* From an option's argument to its field of `struct options`. */
#include "options.h"

#include "clinfo/os.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TIMEOUT_S = 1000000 };

/* Returns the character after the number, or NULL. */
static const char *parse_count(const char *text, int *count)
{
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    *count = (int)number;
    return isdigit((unsigned char)*text) && number <= INT_MAX ? end : NULL;
}

static const char *parse_positive(struct parser *parser, enum option_id id, const char *text,
                                  int *count)
{
    const char *end = parse_count(text, count);
    return end && !*end && *count
               ? NULL
               : arena_printf(parser->arena, "--%s takes a whole number from 1 up, not '%s'",
                              option_table[id].name, text);
}

const char *parse_timeout(struct parser *parser, const char *source, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= LONGEST_TIMEOUT_S))
        return arena_printf(parser->arena, "%s takes a number of seconds from 0 to %d, not '%s'",
                            source, LONGEST_TIMEOUT_S, text);
    parser->options->timeout_ms = (int)ceil(seconds * 1000);
    return NULL;
}

static const char *parse_device(struct parser *parser, const char *text)
{
    struct device_number number;
    const char *end = parse_count(text, &number.platform);
    if (!end || *end != ':' || !(end = parse_count(end + 1, &number.device)) || *end)
        return arena_printf(
            parser->arena,
            "invalid device specification '%s'; use PLATFORM:DEVICE, as clinfo -l numbers them",
            text);
    LIST_ADD(parser->arena, parser->options->request.devices, number);
    return NULL;
}

static const char *parse_get(struct parser *parser, const char *text)
{
    enum prop_id id = prop_typed(text);
    if (equal_ignoring_case(text, "id"))
        id = GET_ID;
    else if (id == PROP_COUNT)
        return arena_printf(parser->arena, "--get: %s", unknown_property_text(parser->arena, text));
    LIST_ADD(parser->arena, parser->options->gets, id);
    return NULL;
}

static const char *parse_ignore(struct parser *parser, const char *text)
{
    string_list names = split(parser->arena, text, ", \t\r\n");
    EACH(name, names)
        LIST_ADD(parser->arena, parser->options->ignored, *name);
    return names.count ? NULL : "--ignore needs its PROPERTIES";
}

/* "-" is a standard stream, and "-x.json" is hardly an option. */
static bool looks_like_option(const char *text)
{
    return text[0] == '-' && text[1] && (text[1] == '-' || !strpbrk(text, "./"));
}

/* For the options that take one name, once. */
static const char *parse_name(struct parser *parser, enum option_id id, const char *text,
                              const char **name)
{
    const struct option_row *row = &option_table[id];
    if (was_given(parser, id) || !*text)
        return arena_printf(parser->arena, "--%s takes one %s", row->name, row->argument);
    if (looks_like_option(text))
        return arena_printf(parser->arena, "--%s needs its %s, and '%s' is an option%s", row->name,
                            row->argument, text,
                            row->kind == ARGUMENT_FILE
                                ? arena_printf(parser->arena, "; a file of that name is ./%s", text)
                                : "");
    *name = text;
    return NULL;
}

static const char *read_conditions(struct parser *parser, const char *path,
                                   condition_list *conditions)
{
    if (!*path)
        return "@ needs its FILE";
    LIST_ADD(parser->arena, parser->condition_files, path);
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    struct text bytes = {0};
    int error = read_input(path, MAX_CONDITION_BYTES, &bytes);
    const char *problem =
        error ? arena_printf(parser->arena, "cannot read %s: %s", name, strerror(error))
              : parse_condition_file(parser->arena, name, bytes.data, bytes.length, conditions);
    text_free(&bytes);
    return problem;
}

static const char *parse_condition_list(struct parser *parser, enum option_id id, const char *text,
                                        condition_list *conditions)
{
    const char *problem = *text == '@' ? read_conditions(parser, text + 1, conditions)
                                       : parse_conditions(parser->arena, text, conditions);
    return problem ? arena_printf(parser->arena, "--%s: %s", option_table[id].name, problem) : NULL;
}

const char *parse_argument(struct parser *parser, enum option_id id, const char *text)
{
    struct arena *arena = parser->arena;
    struct options *options = parser->options;
    switch (id) {
    case O_REQUIRE:
        return parse_condition_list(parser, id, text, &options->requirements);
    case O_SELECT:
        return parse_condition_list(parser, id, text, &options->selection);
    case O_GET:
        return parse_get(parser, text);
    case O_DEVICE:
        return parse_device(parser, text);
    case O_PROP:
        LIST_ADD(arena, options->prop_filters, prop_spelling(arena, text));
        return NULL;
    case O_MIN_DEVICES: {
        int count;
        const char *problem = parse_positive(parser, id, text, &count);
        options->min_devices = (size_t)count;
        return problem;
    }
    case O_PID:
        return options->pid ? "--pid takes one PID"
                            : parse_positive(parser, id, text, &options->pid);
    case O_TIMEOUT:
        return parse_timeout(parser, "--timeout", text);
    case O_IGNORE:
        return parse_ignore(parser, text);
    case O_COMPARE:
        LIST_ADD(arena, parser->operands, text);
        return NULL;
    case O_FROM:
        return parse_name(parser, id, text, &options->from);
    case O_DIFF:
        return parse_name(parser, id, text, &options->old_report);
    case O_SAVE:
        return parse_name(parser, id, text, &options->save);
    case O_JUNIT:
        return parse_name(parser, id, text, &options->junit);
    case O_USER:
        return parse_name(parser, id, text, &options->user);
    default:
        return parse_name(parser, id, text, &options->completion);
    }
}
