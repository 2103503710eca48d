/* Refuses, before any work is done, an output file that would replace something of value. */
#include "source.h"

#include <errno.h>
#include <string.h>

struct output {
    enum option_id option;
    const char **path;
    const char *kind;
    /* Whether the bytes are one document of that kind, and nothing else. It may change them. */
    bool (*is_of_kind)(struct arena *arena, char *bytes, size_t size);
};

static bool is_report(struct arena *arena, char *bytes, size_t size)
{
    const char *problem = NULL;
    struct reading reading = {.arena = arena, .cache = read_cache_new(arena)};
    dump_list dumps = dumps_parse(&reading, bytes, size, &problem);
    return dumps.count == 1 && !dumps.items[0].is_in_text && !dumps.items[0].is_packed;
}

static bool is_our_junit(struct arena *arena, char *bytes, size_t size)
{
    (void)size;
    string_list lines = split(arena, bytes, "\r\n");
    return lines.count > 2 && starts_with(lines.items[0], "<?xml ") &&
           starts_with(lines.items[1], "<testsuites name=\"clinfo\"") &&
           strcmp(lines.items[lines.count - 1], "</testsuites>") == 0;
}

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Either may be "-", which is stdout for the first and stdin for the second. */
static bool writes_to(const char *output, const char *input)
{
    if (is_standard(output))
        return !is_standard(input) && is_open_as(input, STANDARD_OUTPUT);
    return is_standard(input) ? is_open_as(output, STANDARD_INPUT) : same_file(output, input);
}

/* The one way to write over an input, as it keeps all that the user did not ask to have removed. */
static bool redacts_in_place(const struct parser *parser, const struct output *output)
{
    const struct options *options = parser->options;
    const char *path = *output->path;
    return output->option == O_SAVE && options->redact && options->from &&
           !options->selection.count && !options->request.devices.count && !is_standard(path) &&
           output_descriptor(parser->arena, path) < 0 && writes_to(path, options->from);
}

static const char *check_inputs(const struct parser *parser, const struct output *output)
{
    struct arena *arena = parser->arena;
    const struct options *options = parser->options;
    string_list inputs = {0};
    EACH(file, parser->condition_files)
        LIST_ADD(arena, inputs, *file);
    EACH(file, options->files)
        LIST_ADD(arena, inputs, *file);
    if (options->old_report)
        LIST_ADD(arena, inputs, options->old_report);
    if (options->from && !redacts_in_place(parser, output))
        LIST_ADD(arena, inputs, options->from);
    EACH(input, inputs)
        if (writes_to(*output->path, input_file(arena, *input)))
            return arena_printf(
                arena, "--%s would write over %s, which is an input; give it a file of its own%s",
                option_table[output->option].name, is_standard(*input) ? *output->path : *input,
                output->option == O_SAVE && *input == options->from
                    ? ". Only --redact works in place, on a whole report, without -d or --select"
                    : "");
    return NULL;
}

static const char *check_contents(struct arena *arena, const struct output *output)
{
    const char *path = *output->path;
    if (is_standard(path) || !path_exists(path) || output_descriptor(arena, path) >= 0)
        return NULL;
    struct arena scratch = {0};
    size_t size = 0;
    char *bytes = read_regular_file(&scratch, path, MAX_REPORT_BYTES + 1, &size);
    int error = bytes ? 0 : errno;
    /* A pipe or a terminal has no contents to lose, and nor has what mktemp made. */
    bool is_free =
        bytes ? strspn(bytes, " \t\r\n") == size || output->is_of_kind(&scratch, bytes, size)
              : error == ESPIPE;
    arena_free(&scratch);
    if (is_free)
        return NULL;
    if (error == EISDIR)
        return arena_printf(arena, "cannot write %s: %s", path, strerror(error));
    return arena_printf(arena,
                        "--%s would write over %s, which %s; name another file, or remove it",
                        option_table[output->option].name, path,
                        error ? arena_printf(arena, "cannot be read (%s)", strerror(error))
                              : arena_printf(arena, "holds something other than %s", output->kind));
}

/* Also for files that do not exist yet. */
static bool same_destination(struct arena *arena, const char *a, const char *b)
{
    if (is_standard(a) || is_standard(b))
        return strcmp(a, b) == 0;
    if (same_file(a, b))
        return true;
    a = behind_links(arena, a);
    b = behind_links(arena, b);
    return strcmp(base_name(a), base_name(b)) == 0 &&
           same_file(directory_of(arena, a), directory_of(arena, b));
}

const char *check_output_files(const struct parser *parser)
{
    struct arena *arena = parser->arena;
    struct options *options = parser->options;
    const struct output outputs[] = {
        {O_SAVE, &options->save, "a JSON report", is_report},
        {O_JUNIT, &options->junit, "clinfo's JUnit XML", is_our_junit},
    };
    for (const struct output *output = outputs; output < outputs + COUNT_OF(outputs); output++) {
        const char *path = *output->path;
        if (!path)
            continue;
        /* A descriptor's name is meant to go wherever that leads; a file's is not. */
        const char *target = behind_links(arena, path);
        if (is_open_as(path, STANDARD_ERROR) && !starts_with(target, "/dev/") &&
            !starts_with(target, "/proc/"))
            return arena_printf(arena, "--%s names %s, where standard error goes too",
                                option_table[output->option].name, path);
        if (output_descriptor(arena, path) == STANDARD_OUTPUT || is_open_as(path, STANDARD_OUTPUT))
            path = *output->path = "-";
        for (const struct output *other = outputs; other < output; other++)
            if (*other->path && same_destination(arena, *other->path, path))
                return arena_printf(arena, "--%s and --%s name the same file",
                                    option_table[other->option].name,
                                    option_table[output->option].name);
        const char *problem = check_inputs(parser, output);
        problem = problem ? problem : check_contents(arena, output);
        if (problem)
            return problem;
    }
    return NULL;
}
