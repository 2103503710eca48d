/* Turns JSON, ours or the peer's, into a report. Keys that it does not know are passed over, and
 * what a file lacks stays unknown. */
#include "clinfo/pasted.h"
#include "json_values.h"
#include "problems_json.h"
#include "rows_from_json.h"
#include "sections.h"

#include <string.h>

/* The members that hold rows stay as text until their turn; the others are parsed into `rest`. */
struct outline {
    struct span platforms, devices, null_platform, loader;
    json_object *rest;
};

static void set_number(struct report *report, struct object *object, enum prop_id id,
                       uint64_t number)
{
    *answer_slot(report->arena, object, id) = number_answer(report->arena, number);
}

/* Plain JSON has no list of failures, so the doctor needs to be told of this one. */
static void note_failed_kernel(struct report *report, const struct platform *platform,
                               const struct device *device, const char *call)
{
    if (!report->pasted)
        report->pasted = arena_array(report->arena, 1, sizeof *report->pasted);
    report->pasted->form = FORM_JSON;
    LIST_ADD(
        report->arena, report->pasted->failed_calls,
        (struct failed_call){
            .call = call,
            .code =
                answer_of(&device->object, P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)->error,
            .platform = platform->number,
            .device = device->number});
}

static void read_device_list(struct json_reader *reader, struct cursor *cursor,
                             struct platform *platform, bool offline)
{
    struct cursor list = {.at = cursor->at};
    while (next_value(reader->document, &list)) {
        struct device *device = report_add_device(reader->report, platform, offline);
        if (!device) {
            refuse(reader->document, "it has more than %d devices", MAX_DEVICES);
            return;
        }
        struct object_extras extras = read_rows(reader, &list, &device->object);
        if (extras.device_number > 0 && extras.device_number < MAX_DEVICES)
            device->number = extras.device_number;
        if (extras.failed_call && !offline)
            note_failed_kernel(reader->report, platform, device, extras.failed_call);
    }
    cursor->at = list.at;
    set_number(reader->report, &platform->object, offline ? P_OFFLINE_COUNT : P_DEVICE_COUNT,
               (offline ? platform->offline : platform->online).count);
}

static void read_devices(struct json_reader *reader, struct cursor *cursor,
                         struct platform *platform)
{
    struct document *document = reader->document;
    struct object *object = &platform->object;
    struct cursor entry = {.at = cursor->at};
    json_object *rest = must_have(json_object_new_object());
    for (bool is_object = *entry.at == '{'; is_object && next_value(document, &entry);) {
        if (*entry.at == '[' && (key_is(&entry, "online") || key_is(&entry, "offline")))
            read_device_list(reader, &entry, platform, key_is(&entry, "offline"));
        else
            parse_member(document, &entry, rest);
    }
    cursor->at = entry.at;
    json_object *errors = member(rest, "errors", json_type_object);
    if (!value_of(object, P_DEVICE_COUNT))
        refuse(document, "an entry of \"devices\" has no \"online\" list");
    read_error(errors, "online", answer_slot(reader->report->arena, object, P_DEVICE_COUNT));
    if (value_of(object, P_OFFLINE_COUNT))
        read_error(errors, "offline", answer_slot(reader->report->arena, object, P_OFFLINE_COUNT));
    json_object_put(rest);
}

static struct platform *read_platform(struct json_reader *reader, struct cursor *cursor)
{
    struct platform *platform = report_add_platform(reader->report);
    if (platform)
        platform->icd = read_rows(reader, cursor, &platform->object).icd;
    else
        refuse(reader->document, "it has more than %d platforms", MAX_PLATFORMS);
    return platform;
}

static void read_platforms(struct json_reader *reader, const struct outline *outline)
{
    struct document *document = reader->document;
    struct cursor platforms = {.at = outline->platforms.start};
    struct cursor devices = {.at = outline->devices.start ? outline->devices.start : "[]"};
    for (bool more = true; more;) {
        more = next_value(document, &platforms);
        if (next_value(document, &devices) != more)
            more =
                refuse(document, "it is JSON, but not a clinfo report: \"devices\" does not have "
                                 "an entry for each of \"platforms\"");
        struct platform *platform = more ? read_platform(reader, &platforms) : NULL;
        if (platform)
            read_devices(reader, &devices, platform);
    }
    set_number(reader->report, &reader->report->root, P_PLATFORM_COUNT,
               reader->report->platforms.count);
}

static void read_null_calls(struct report *report, json_object *calls)
{
    for (enum prop_id id = P_NULL_PLATFORM_NAME; id <= P_NULL_TYPE_ALL; id++) {
        struct answer *answer = answer_slot(report->arena, &report->root, id);
        json_object *call = member(calls, props[id].label, json_type_object);
        if (read_error(member(calls, "errors", json_type_object), props[id].label, answer) || !call)
            continue;
        uint64_t platform = 0;
        if (number_from_json(member(call, "platform", json_type_int), &platform))
            set_number(report, &report->root, id, platform);
        json_object *names = member(call, "names", json_type_array);
        const char **texts = arena_array(report->arena, array_length(names), sizeof *texts);
        for (size_t i = 0; i < array_length(names); i++) {
            const char *name = text_from_json(report->arena, json_object_array_get_idx(names, i));
            texts[answer->text_count++] = name ? name : "";
        }
        answer->texts = texts;
        answer->state = ANSWER_VALUE;
    }
}

static void read_null_platform(struct json_reader *reader, struct span span)
{
    struct document *document = reader->document;
    struct cursor cursor = {.at = span.start};
    struct cursor devices = {0};
    struct platform *platform = NULL;
    json_object *rest = must_have(json_object_new_object());
    while (next_value(document, &cursor)) {
        if (*cursor.at == '{' && key_is(&cursor, "platform") && !platform)
            platform = read_platform(reader, &cursor);
        else if (*cursor.at == '{' && key_is(&cursor, "devices"))
            devices.at = take_span(document, &cursor).start;
        else
            parse_member(document, &cursor, rest);
    }
    if (platform)
        platform->is_null = true;
    if (platform && devices.at)
        read_devices(reader, &devices, platform);
    read_null_calls(reader->report, member(rest, "calls", json_type_object));
    json_object_put(rest);
}

static void read_loader(struct json_reader *reader, const struct outline *outline)
{
    struct arena *arena = reader->report->arena;
    struct object *loader = &reader->report->root;
    struct cursor cursor = {.at = outline->loader.start};
    const char *detected = cursor.at ? read_rows(reader, &cursor, loader).loader_version : NULL;
    const char *version =
        text_from_json(arena, member(outline->rest, "loader_exports", json_type_string));
    if (version || detected)
        set_number(reader->report, loader, P_LOADER_EXPORTS,
                   opencl_version(arena_printf(arena, "OpenCL %s", version ? version : detected)));
    json_object *error = member(outline->rest, "loader_error", json_type_string);
    if (error)
        value_from_json(arena, loader, P_LOADER_ERROR, error,
                        answer_slot(arena, loader, P_LOADER_ERROR));
}

static void read_version(struct json_reader *reader, json_object *root)
{
    json_object *version = NULL;
    bool saved = json_object_object_get_ex(root, "format_version", &version);
    int number = is_integer(version) ? json_object_get_int(version) : 0;
    reader->report->source = saved ? SOURCE_SAVED : SOURCE_PLAIN_JSON;
    if (saved && number < 1)
        refuse(reader->document, "its \"format_version\" is not a version number");
    if (number > REPORT_FORMAT_VERSION)
        refuse(
            reader->document,
            "it is in report format %d, which is newer than this clinfo reads (%d); upgrade clinfo",
            number, REPORT_FORMAT_VERSION);
}

static void read_sections(struct json_reader *reader, json_object *root)
{
    struct report *report = reader->report;
    if (!read_failures(report, root) || !read_diagnosis(report, root))
        refuse(reader->document, "one of its failures or findings is incomplete");
    if (!read_host(report, root) || !read_runs(report, root) || !read_pasted(report, root) ||
        !read_application(report, root) || !read_machine(report, root) ||
        (json_object_get_int(json_object_object_get(root, "format_version")) == 1 &&
         !migrate_format_1(report, root)))
        refuse(reader->document, "one of its results or facts has the wrong shape");
}

static void read_outline(struct document *document, size_t size, struct outline *outline)
{
    unsigned skipped = document->reading->skipped_parts;
    struct cursor cursor = {.at = after_json_space(document->start)};
    bool is_object = *cursor.at == '{';
    if (!is_object)
        json_object_put(parse_span(document, take_span(document, &cursor)));
    while (is_object && next_value(document, &cursor)) {
        struct span *span = *cursor.at == '[' && key_is(&cursor, "platforms") ? &outline->platforms
                            : *cursor.at == '[' && key_is(&cursor, "devices") ? &outline->devices
                            : *cursor.at == '{' && key_is(&cursor, "null_platform")
                                ? &outline->null_platform
                            : *cursor.at == '{' && key_is(&cursor, "icd_loader") ? &outline->loader
                                                                                 : NULL;
        if (span)
            *span = take_span(document, &cursor);
        else if ((skipped & SKIP_FACTS) &&
                 (key_is(&cursor, "facts") || key_is(&cursor, "application")))
            take_span(document, &cursor);
        else
            parse_member(document, &cursor, outline->rest);
    }
    if (!document->problem && after_json_space(cursor.at) < document->start + size)
        refuse_syntax(document, after_json_space(cursor.at));
}

struct report *read_document(struct document *document, size_t size)
{
    const struct reading *reading = document->reading;
    struct json_reader reader = {document, report_new(reading->arena),
                                 reading->cache ? reading->cache : read_cache_new(reading->arena)};
    struct outline outline = {.rest = must_have(json_object_new_object())};
    document->memory_left = TREE_MEMORY_BASE + (uint64_t)TREE_MEMORY_PER_BYTE * size;
    document->tokener = must_have(json_tokener_new_ex(MAX_REPORT_DEPTH));
    json_tokener_set_flags(document->tokener, JSON_TOKENER_STRICT);
    read_outline(document, size, &outline);
    read_version(&reader, outline.rest);
    if (!outline.platforms.start)
        refuse(document, "it is JSON, but not a clinfo report: it has no \"platforms\" list");
    if (!document->problem)
        read_platforms(&reader, &outline);
    if (outline.null_platform.start && !(reading->skipped_parts & SKIP_NULL_PLATFORM))
        read_null_platform(&reader, outline.null_platform);
    if (!document->problem) {
        read_loader(&reader, &outline);
        read_sections(&reader, outline.rest);
    }
    json_object_put(outline.rest);
    json_tokener_free(document->tokener);
    return document->problem ? NULL : reader.report;
}
