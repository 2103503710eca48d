/* Where a report comes from: a file, or the drivers. */
#include "source.h"

#include "clinfo/pasted.h"
#include "clinfo/pasted_knowledge.h"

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

/* No rule can tell every line that a person wrote, so only those that the doctor knows stay. */
static void keep_known_messages(struct pasted *pasted)
{
    size_t kept = 0;
    EACH(line, pasted->other_lines)
        if (known_pasted_message(*line + strspn(*line, " \t")))
            pasted->other_lines.items[kept++] = *line;
    pasted->other_lines.count = kept;
}

static const char *shown_name(const struct command *command, const struct dump *dump)
{
    return dump->name && !command->options->redact
               ? arena_printf(command->arena, " (%s)", dump->name)
               : "";
}

/* Such as "line 2 and line 9". */
static const char *starts_of(struct command *command, const dump_list *dumps)
{
    struct text lines = {0};
    EACH(dump, *dumps) {
        text_separate(&lines, dump + 1 == dump_end ? " and " : ", ");
        text_addf(&lines, "line %zu%s", dump->first_line, shown_name(command, dump));
    }
    return text_finish(&lines, command->arena);
}

/* `wanted` is a line's number or a machine's name. The tasks of srun have numbers for names, and a
 * line comes first. */
static dump_list pick_runs(struct arena *arena, const dump_list *dumps, const char *wanted)
{
    dump_list by_line = {0}, by_name = {0};
    EACH(dump, *dumps) {
        if (strcmp(arena_printf(arena, "%zu", dump->first_line), wanted) == 0)
            LIST_ADD(arena, by_line, *dump);
        if (dump->name && strcmp(dump->name, wanted) == 0)
            LIST_ADD(arena, by_name, *dump);
    }
    return by_line.count ? by_line : by_name;
}

/* A pipe hides which file it is fed from. */
static bool is_piped_from(const char *input, const struct text *bytes, const char *path)
{
    struct arena scratch = {0};
    size_t size = 0;
    bool is_pipe = strcmp(input, "-") == 0 || !read_regular_file(&scratch, input, 1, &size);
    const char *held = is_pipe ? read_regular_file(&scratch, path, bytes->length + 1, &size) : NULL;
    bool is_same = held && size == bytes->length && memcmp(held, text_string(bytes), size) == 0;
    arena_free(&scratch);
    return is_same;
}

static dump_list read_file_quietly(struct command *command, struct arena *arena, const char *path,
                                   unsigned skipped_parts)
{
    struct text bytes = {0};
    dump_list dumps = {0};
    const char *file = input_file(arena, path);
    int error = read_input(file, MAX_REPORT_BYTES, &bytes);
    const char *problem = error ? strerror(error) : NULL;
    if (!command->read_cache)
        command->read_cache = read_cache_new(command->arena);
    struct reading reading = {arena, skipped_parts, command->read_cache,
                              command->options->diagnoses};
    if (!error && command->options->save)
        command->saves_over_input = is_piped_from(file, &bytes, command->options->save);
    if (!error)
        dumps = dumps_parse(&reading, bytes.data, bytes.length, &problem);
    text_free(&bytes);
    if (dumps.count && file != path) {
        problem = arena_printf(arena, "no run of clinfo starts there, only at %s",
                               starts_of(command, &dumps));
        dumps = pick_runs(arena, &dumps, path + strlen(file) + 1);
    }
    if (!dumps.count)
        complain(command, "cannot read %s: %s", file_name(command, path), problem);
    EACH(dump, dumps)
        if (dump->is_in_text)
            keep_known_messages(dump->report->pasted);
    return dumps;
}

static void say_what_was_read(struct command *command, const char *path, const struct dump *dump,
                              bool is_one_of_several)
{
    struct arena *arena = dump->report->arena;
    if (dump->is_in_text)
        complain(command, "read %s%s%s as %s", file_name(command, path),
                 is_one_of_several ? arena_printf(arena, " from line %zu", dump->first_line) : "",
                 shown_name(command, dump), pasted_summary(arena, dump->report));
}

dump_list read_dumps(struct command *command, struct arena *arena, const char *path,
                     unsigned skipped_parts)
{
    dump_list dumps = read_file_quietly(command, arena, path, skipped_parts);
    EACH(dump, dumps)
        say_what_was_read(command, path, dump, dumps.count > 1);
    return dumps;
}

struct report *read_report_file(struct command *command, const char *path)
{
    dump_list dumps = read_file_quietly(command, command->arena, path, SKIP_NOTHING);
    if (!dumps.count)
        return NULL;
    const struct dump *fullest = dumps.count > 1 ? fullest_run(&dumps) : dumps.items;
    EACH(dump, dumps)
        if (dump != fullest && relation_of_run(dump, fullest) == RUN_DIFFERS) {
            complain(command,
                     "cannot read %s: it has %zu runs of clinfo, which start at %s; pick one as in "
                     "%s:%zu, or see "
                     "them side by side with --compare",
                     file_name(command, path), dumps.count, starts_of(command, &dumps),
                     redact_text_if_asked(command, input_file(command->arena, path)),
                     fullest->first_line);
            return NULL;
        }
    say_what_was_read(command, path, fullest, dumps.count > 1);
    EACH(dump, dumps)
        if (dump != fullest)
            complain(command, "left out the run at line %zu, which %s", dump->first_line,
                     relation_of_run(dump, fullest) == RUN_REPEATS
                         ? "agrees with that one and is no fuller"
                     : dump->report->pasted->never_started ? "failed or is damaged"
                                                           : "came before and found no device");
    return fullest->report;
}

struct report *obtain_report(struct command *command, const struct request *request)
{
    if (command->options->from)
        return read_report_file(command, command->options->from);
    struct report *report = gather(request, &command->isolation);
    if (!report)
        complain(command, "cannot start a process for the drivers: %s; try --no-isolate",
                 strerror(errno));
    return report;
}
