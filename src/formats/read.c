/* Tells JSON from pasted text, with a clear cause for whatever is refused. */
#include "clinfo/read.h"

#include "paste/paste.h"
#include "json/document.h"

#include <string.h>

static bool is_utf16(const char *bytes, size_t size)
{
    enum { LOOKED_AT = 8 };
    bool alternates = size >= LOOKED_AT;
    for (size_t i = 0; alternates && i < LOOKED_AT; i += 2)
        alternates = !bytes[i] != !bytes[i + 1];
    return alternates || starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF");
}

static const char *unfit_for_reading(struct arena *arena, const char *bytes, size_t size)
{
    if (size > MAX_REPORT_BYTES)
        return arena_printf(arena, "it is larger than the limit of %d MiB", MAX_REPORT_BYTES >> 20);
    if (after_json_space(bytes) == bytes + size)
        return "it is empty";
    if (is_utf16(bytes, size))
        return "it is UTF-16; convert it with: iconv -f UTF-16 -t UTF-8";
    return NULL;
}

dump_list dumps_parse(const struct reading *reading, char *bytes, size_t size, const char **problem)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    dump_list dumps = {0};
    if (size <= MAX_REPORT_BYTES && starts_with(bytes, byte_order_mark)) {
        bytes += strlen(byte_order_mark);
        size -= strlen(byte_order_mark);
    }
    *problem = unfit_for_reading(reading->arena, bytes, size);
    if (*problem)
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
        dumps = read_paste(reading, bytes, size, problem);
    if (!dumps.count && !*problem)
        *problem = document.problem;
    if (!dumps.count && !*problem)
        *problem =
            "it is not a clinfo report: no output of clinfo was found in it, as text or as JSON";
    return dumps;
}
