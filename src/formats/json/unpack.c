/* Finds packed reports in a post, and reads each as the saved report that it stands for. */
#include "document.h"
#include "json_values.h"

#include "clinfo/packed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PACKED_BYTES = 1 << 17, MOST_UNPACKED_BYTES = 8 << 20, MOST_PACKED_REPORTS = 64 };

static const char margin[] = " \t>";

struct unpacker {
    struct document document;
    size_t bytes_left; /* a few bytes can give a long value to thousands of devices */
};

/* Joins the lines, less their margins, up to where the JSON ends or the block of code does. Each
 * line of a log also has a prefix of `width` bytes, such as a time. */
static char *unfolded(struct arena *arena, const char *at, size_t width)
{
    struct text json = {0};
    while (*at && *at != '`' && json.length < MOST_PACKED_BYTES) {
        size_t length = strcspn(at, "\r\n`");
        size_t kept = length;
        while (kept && strchr(margin, at[kept - 1]))
            kept--;
        text_add_n(&json, at, kept);
        at += length;
        at += strspn(at, "\r\n");
        at += *at == '`' ? 0 : strnlen(at, width);
        at += strspn(at, "\r\n \t>");
    }
    const char *end = json_value_end(json.data);
    text_truncate(&json, end ? (size_t)(end - json.data) : json.length);
    return text_finish(&json, arena);
}

static bool give_value(struct unpacker *unpacker, json_object *array, const char *key,
                       const char *ranges, json_object *value)
{
    size_t size = strlen(key) + strlen(must_have((char *)json_object_to_json_string(value)));
    for (char *end = NULL; isdigit((unsigned char)*ranges); ranges = end + 1) {
        size_t first = strtoul(ranges, &end, 10);
        size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (last < first || last >= array_length(array))
            return false;
        for (size_t i = first; i <= last; i++) {
            if (unpacker->bytes_left < size + 8)
                return refuse(&unpacker->document, "it unpacks to more than the limit of %d MiB",
                              MOST_UNPACKED_BYTES >> 20);
            unpacker->bytes_left -= size + 8;
            json_put(json_object_array_get_idx(array, i), key, json_object_get(value));
        }
        if (*end != ',')
            return !*end;
    }
    return false;
}

/* Makes the member an array of objects. NULL if it has the wrong shape. */
static json_object *unpack_objects(struct unpacker *unpacker, json_object *root, const char *key)
{
    json_object *packed = member(root, key, json_type_object);
    json_object *count = member(packed, "count", json_type_int);
    if (!count || json_object_get_int(count) < 0 || json_object_get_int(count) > MAX_DEVICES)
        return NULL;
    json_object *array = json_object_new_array();
    for (int i = 0; i < json_object_get_int(count); i++)
        json_append_object(array);
    bool is_sound = true;
    json_object_object_foreach(packed, name, values)
    {
        if (!json_object_is_type(values, json_type_object)) {
            is_sound &= values == count;
            continue;
        }
        json_object_object_foreach(values, ranges, value) is_sound =
            is_sound && give_value(unpacker, array, name, ranges, value);
    }
    json_put(root, key, array);
    return is_sound ? array : NULL;
}

static bool unpack(struct unpacker *unpacker, json_object *root)
{
    json_object *lists = unpack_objects(unpacker, root, "device_lists");
    json_object *devices = unpack_objects(unpacker, root, "devices");
    if (!lists || !devices || !unpack_objects(unpacker, root, "platforms"))
        return false;
    size_t used = 0;
    for (size_t i = 0; i < array_length(lists); i++) {
        json_object *list = json_object_array_get_idx(lists, i);
        int count = json_object_get_int(member(list, "online", json_type_int));
        if (count < 0 || (size_t)count > array_length(devices) - used)
            return false;
        for (json_object *online = json_put_array(list, "online"); count--; used++)
            json_object_array_add(online,
                                  json_object_get(json_object_array_get_idx(devices, used)));
    }
    bool uses_all = used == array_length(devices);
    json_put(root, "devices", json_object_get(lists));
    json_object_object_del(root, "device_lists");
    return uses_all;
}

static struct report *read_one(const struct reading *reading, const char *json, size_t line,
                               const char **problem)
{
    struct unpacker unpacker = {{.reading = reading, .first_line = line}, MOST_UNPACKED_BYTES};
    struct document *document = &unpacker.document;
    struct report *report = NULL;
    json_object *root = json_tokener_parse(json);
    if (root && json_object_get_int(member(root, "clinfo_report", json_type_int)) > 1) {
        refuse(document, "it is in a newer form than this clinfo reads; upgrade clinfo");
    } else if (root && unpack(&unpacker, root)) {
        document->start = must_have((char *)json_object_to_json_string(root));
        report = read_document(document, strlen(document->start));
    }
    json_object_put(root);
    if (report)
        report->is_from_post = true;
    if (!report && !*problem)
        *problem = arena_printf(
            reading->arena, "the data of clinfo --report at line %zu %s%s", line,
            document->problem      ? "cannot be used: "
            : json_value_end(json) ? "has been changed"
                                   : "is cut short",
            document->problem ? document->problem : "; delete it to read the listing alone");
    return report;
}

dump_list read_packed(const struct reading *reading, const char *text, const char **problem)
{
    dump_list dumps = {0};
    string_list seen = {0};
    size_t line = 1, found = 0;
    *problem = NULL;
    const char *line_start = text;
    for (const char *at = text, *counted = text; (at = strstr(at, PACKED_START)); at++) {
        for (; counted < at; counted++) {
            line += *counted == '\n';
            line_start = *counted == '\n' ? counted + 1 : line_start;
        }
        /* What stands before it is on every line, unless it is a margin or a tag of HTML. */
        size_t width = (size_t)(at - line_start);
        if (line_start + strspn(line_start, margin) == at ||
            (at[-1] == '>' && memchr(line_start, '<', width)))
            width = 0;
        if (++found > MOST_PACKED_REPORTS) {
            *problem = arena_printf(reading->arena, "it has more than the limit of %d reports",
                                    MOST_PACKED_REPORTS);
            return (dump_list){0};
        }
        const char *json = unfolded(reading->arena, at, width);
        /* In the middle of a line, it may be no report at all. */
        const char *ignored = NULL;
        struct report *report = list_has(&seen, json)
                                    ? NULL
                                    : read_one(reading, json, line, width ? &ignored : problem);
        LIST_ADD(reading->arena, seen, json);
        if (report)
            LIST_ADD(reading->arena, dumps, (struct dump){report, line, .is_packed = true});
    }
    return dumps;
}

/* Only what the data and its margins can hold is undone. */
dump_list read_escaped_packed(const struct reading *reading, const char *text, const char **problem)
{
    static const char *const in_json[] = {"\\\"", "\"", "\\\\", "\\", "\\n",     "\n", "\\r", "",
                                          "\\t",  "\t", "\\/",  "/",  "\\u003e", ">",  NULL};
    static const char *const in_html[] = {"&quot;", "\"", "&#34;", "\"", "&#39;", "'",
                                          "&#x27;", "'",  "&gt;",  ">",  NULL};
    const char *const *spellings = strstr(text, "clinfo_report\\\":") ? in_json
                                   : strstr(text, ";clinfo_report&")  ? in_html
                                                                      : NULL;
    if (!spellings)
        return (dump_list){0};
    char *plain = arena_copy(reading->arena, text), *to = plain;
    while (*text) {
        const char *const *pair = spellings;
        while (*pair && (*text != **pair || !starts_with(text, *pair)))
            pair += 2;
        *to = *(*pair ? pair[1] : text);
        to += *to != '\0';
        text += *pair ? strlen(*pair) : 1;
    }
    *to = '\0';
    return read_packed(reading, plain, problem);
}
