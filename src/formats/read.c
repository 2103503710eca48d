/* Tells JSON from pasted text, with a clear cause for whatever is refused. */
#include "clinfo/read.h"

#include "clinfo/os.h"
#include "clinfo/packed.h"
#include "clinfo/pasted.h"
#include "paste/paste.h"
#include "json/document.h"

#include <string.h>

/* The text around reports repeats their devices, but only it can tell of a machine with none. */
static void add_failed_machines(const struct reading *reading, dump_list *dumps, char *bytes,
                                size_t size)
{
    const char *ignored = NULL;
    dump_list runs = read_paste(reading, bytes, size, &ignored);
    EACH(run, runs)
        if (run->name && run->report->pasted->never_started)
            LIST_ADD(reading->arena, *dumps, *run);
}

static dump_list parse_utf8(const struct reading *reading, char *bytes, size_t size,
                            const char **problem)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    dump_list dumps = {0};
    if (starts_with(bytes, byte_order_mark)) {
        bytes += strlen(byte_order_mark);
        size -= strlen(byte_order_mark);
    }
    *problem = after_json_space(bytes) == bytes + size ? "it is empty" : NULL;
    if (*problem)
        return dumps;
    dumps = read_packed(reading, bytes, problem);
    if (dumps.count)
        add_failed_machines(reading, &dumps, bytes, size);
    if (dumps.count || *problem)
        return dumps;
    const char *start = after_json_space(bytes);
    struct document document = {.reading = reading, .start = bytes, .first_line = 1};
    /* A log's lines may start with a bracket too. */
    bool is_json =
        *start == '{' || (*start == '[' && strchr("[{\"]", *after_json_space(start + 1)));
    struct report *report = is_json ? read_document(&document, size) : NULL;
    if (report)
        LIST_ADD(reading->arena, dumps, (struct dump){.report = report, .first_line = 1});
    else
        dumps = read_escaped_packed(reading, bytes, problem);
    if (!dumps.count && !*problem)
        dumps = read_paste(reading, bytes, size, problem);
    if (!dumps.count && !*problem)
        *problem = document.problem;
    if (!dumps.count && !*problem)
        *problem =
            "it is not a clinfo report: no output of clinfo was found in it, as text or as JSON";
    return dumps;
}

dump_list dumps_parse(const struct reading *reading, char *bytes, size_t size, const char **problem)
{
    dump_list dumps = {0};
    bool big_endian = starts_with(bytes, "\xFE\xFF");
    if (size > MAX_REPORT_BYTES) {
        *problem = arena_printf(reading->arena, "it is larger than the limit of %d MiB",
                                MAX_REPORT_BYTES >> 20);
        return dumps;
    }
    if (!big_endian && !starts_with(bytes, "\xFF\xFE"))
        return parse_utf8(reading, bytes, size, problem);
    struct text text = {0};
    int error = utf16_to_utf8(bytes, size, big_endian, &text);
    if (error)
        *problem =
            arena_printf(reading->arena, "its UTF-16 cannot be converted: %s", strerror(error));
    else
        dumps = parse_utf8(reading, text.data, text.length, problem);
    text_free(&text);
    return dumps;
}
