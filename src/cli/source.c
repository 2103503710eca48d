/* Where a report comes from: a file, or the drivers. */
#include "source.h"

#include "clinfo/pasted.h"

#include <errno.h>
#include <string.h>

static const char *file_name(struct command *command, const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : redact_text_if_asked(command, path);
}

const char *input_file(struct arena *arena, const char *path)
{
    const char *colon = strrchr(path, ':');
    if (!colon || !colon[1] || path_exists(path))
        return path;
    const char *file = arena_copy_n(arena, path, (size_t)(colon - path));
    return strcmp(file, "-") == 0 || path_exists(file) ? file : path;
}

static dump_list read_file_quietly(struct command *command, struct arena *arena, const char *path,
                                   unsigned skipped_parts)
{
    struct text bytes = {0};
    dump_list dumps = {0};
    int error = read_input(path, MAX_REPORT_BYTES, &bytes);
    const char *problem = error ? strerror(error) : NULL;
    if (!command->read_cache)
        command->read_cache = read_cache_new(command->arena);
    struct reading reading = {arena, skipped_parts, command->read_cache,
                              command->options->mode == &doctor_mode};
    if (!error)
        dumps = dumps_parse(&reading, bytes.data, bytes.length, &problem);
    text_free(&bytes);
    if (!dumps.count)
        complain(command, "cannot read %s: %s", file_name(command, path), problem);
    return dumps;
}

static void say_what_was_read(struct command *command, const char *path, const dump_list *dumps)
{
    EACH(dump, *dumps) {
        struct arena *arena = dump->report->arena;
        if (dump->is_in_text)
            complain(command, "read %s%s as %s", file_name(command, path),
                     dumps->count > 1 ? arena_printf(arena, " from line %zu", dump->first_line)
                                      : "",
                     pasted_summary(arena, dump->report));
    }
}

dump_list read_dumps(struct command *command, struct arena *arena, const char *path,
                     unsigned skipped_parts)
{
    dump_list dumps = read_file_quietly(command, arena, path, skipped_parts);
    say_what_was_read(command, path, &dumps);
    return dumps;
}

struct report *read_report_file(struct command *command, const char *path)
{
    dump_list dumps = read_file_quietly(command, command->arena, path, SKIP_NOTHING);
    if (dumps.count > 1) {
        struct text lines = {0};
        EACH(dump, dumps)
            text_addf(&lines, "%sline %zu",
                      !lines.length          ? ""
                      : dump + 1 == dump_end ? " and "
                                             : ", ",
                      dump->first_line);
        complain(command,
                 "cannot read %s: it has %zu runs of clinfo, which start at %s; keep one, or see "
                 "them side by side with --compare",
                 file_name(command, path), dumps.count, text_finish(&lines, command->arena));
        return NULL;
    }
    say_what_was_read(command, path, &dumps);
    return dumps.count ? dumps.items[0].report : NULL;
}

struct report *obtain_report(struct command *command, const struct request *request)
{
    if (command->options->from)
        return read_report_file(command, command->options->from);
    struct report *report = gather(request, &command->isolation);
    if (!report)
        complain(command, "cannot start a worker process: %s; try --no-isolate", strerror(errno));
    return report;
}
