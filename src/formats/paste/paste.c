/* From a file to each machine's text, and from their runs back to the file's lines. */
#include "paste.h"

#include "lines.h"
#include "machines.h"
#include "reader.h"

#include <string.h>

static size_t count_lines(const char *bytes, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == '\n';
    return count;
}

/* Of a huge log, only the stretch that can hold a dump is worth reading line by line. Returns the
 * count of lines before it. */
static size_t narrow_to_dumps(char **bytes, size_t *size)
{
    enum { MARGIN = 256 << 10 };
    static const char *const words[] = {"Platform", "platforms", "PLATFORM",
                                        "Device",   "DEVICE",    "clinfo"};
    size_t first = *size, last = 0;
    if (*size / 2 <= MARGIN)
        return 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *at = *bytes;
             (at = find_bytes(at, *size - (size_t)(at - *bytes), words[i], strlen(words[i])));
             at++) {
            size_t place = (size_t)(at - *bytes);
            first = place < first ? place : first;
            last = place > last ? place : last;
        }
    size_t start = first > MARGIN ? first - MARGIN : 0;
    size_t end = first > last ? start : last + MARGIN < *size ? last + MARGIN : *size;
    /* A report in JSON may go on for long without those words. */
    end = memchr(*bytes + start, '{', end - start) && memchr(*bytes + end, '}', *size - end) ? *size
                                                                                             : end;
    size_t lines_before = count_lines(*bytes, start);
    (*bytes)[end] = '\0';
    *bytes += start;
    *size = end - start;
    return lines_before;
}

static size_t line_in_file(const struct machine_text *machine, size_t lines_before, size_t line)
{
    bool is_listed = line && line <= machine->line_numbers.count;
    return line ? lines_before + (is_listed ? machine->line_numbers.items[line - 1] : line) : 0;
}

dump_list read_paste(const struct reading *reading, char *bytes, size_t size, const char **problem)
{
    dump_list dumps = {0};
    size_t lines_before = narrow_to_dumps(&bytes, &size);
    if (count_lines(bytes, size) > MAX_LINES) {
        *problem =
            arena_printf(reading->arena, "it has more than the limit of %d lines", MAX_LINES);
        return dumps;
    }
    struct arena scratch = {0};
    label_index labels = index_labels(&scratch);
    strip_markup(bytes, size);
    machine_texts machines = split_by_machine(&scratch, &labels, bytes);
    struct machine_text whole = {0};
    if (!machines.count)
        LIST_ADD(&scratch, machines, &whole);
    size_t room = machines.count > MAX_RUNS + 1 ? 0 : MAX_DEVICES + 2 * MAX_PLATFORMS + 1;
    EACH(each, machines) {
        struct machine_text *machine = *each;
        char *text = machine == &whole ? bytes : machine->text.data;
        dump_list runs = room && text
                             ? runs_in_text(reading, &labels, text, machine, &room, problem)
                             : (dump_list){0};
        EACH(run, runs) {
            unsigned *unread = &run->report->pasted->first_unread_line;
            if (run->report->source == SOURCE_TEXT)
                *unread = (unsigned)line_in_file(machine, lines_before, *unread);
            run->first_line = line_in_file(machine, lines_before, run->first_line);
            if (machine->name || machine == &whole || !run->report->pasted->never_started)
                LIST_ADD(reading->arena, dumps, *run);
        }
        text_free(&machine->text);
    }
    arena_free(&scratch);
    if (room && dumps.count <= MAX_RUNS)
        return dumps;
    *problem = arena_printf(reading->arena,
                            "it has more than the limit of %d runs, %d platforms or %d devices",
                            MAX_RUNS, MAX_PLATFORMS, MAX_DEVICES);
    return (dump_list){0};
}
