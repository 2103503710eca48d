/* Writes the report as JSON. */
#include "json_values.h"
#include "sections.h"
#include "streaming.h"

#include "clinfo/equality.h"

/* A row of the device before, which is mostly of the same model. */
struct written_row {
    const struct answer *answer;
    struct text member;
};

struct writer {
    struct arena scratch;
    const struct report *report;
    const struct request *request;
    enum json_form form;
    const struct stream *stream; /* NULL to make the whole tree */
    struct written_row *rows;
};

static json_object *child_object(json_object *object, const char *key)
{
    json_object *child = member(object, key, json_type_object);
    return child ? child : json_put_object(object, key);
}

static void put_error(json_object *object, const char *key, const struct answer *answer)
{
    if (answer_failed(answer))
        json_put(child_object(object, "errors"), key,
                 answer->state == ANSWER_ERROR ? json_object_new_int(answer->error)
                                               : json_text(answer_state_names[answer->state]));
}

static json_object *object_json(struct writer *writer, const struct object *object)
{
    json_object *json = json_object_new_object();
    /* Values come first, so that the keys of our own follow the peer's. */
    for (int errors = 0; errors < 2; errors++) {
        EACH_PROP_OF(id, object->scope) {
            if (!prop_is_query(id) || !request_shows(writer->request, object, id))
                continue;
            const struct answer *answer = answer_of(object, id);
            bool aside = answer->forced && writer->form == JSON_SAVED;
            if (errors) {
                put_error(aside ? child_object(json, "unadvertised") : json, props[id].name,
                          answer);
            } else if (!aside || answer->state == ANSWER_VALUE) {
                json_object *value = value_to_json(&writer->scratch, object, id);
                if (writer->form == JSON_SAVED)
                    add_positions(value, answer);
                json_object_object_add_ex(
                    aside ? child_object(json, "unadvertised") : json, props[id].name, value,
                    JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
            }
        }
    }
    arena_free(&writer->scratch);
    return json;
}

static json_object *name_json(const struct object *object, enum prop_id id)
{
    const char *name = text_of(object, id, NULL);
    return name ? json_text(name) : NULL;
}

static json_object *device_json(struct writer *writer, const struct device *device, size_t position)
{
    if (writer->form == JSON_NAMES)
        return name_json(&device->object, P_CL_DEVICE_NAME);
    json_object *json = object_json(writer, &device->object);
    if (writer->request->keep || (writer->form == JSON_SAVED && (size_t)device->number != position))
        json_put_int(json, "device_number", device->number);
    const struct answer *formats = answer_of(&device->object, P_IMAGE_FORMATS);
    if (writer->form == JSON_SAVED && formats->state == ANSWER_VALUE)
        json_put(json, "image_formats", image_formats_to_json(&writer->scratch, formats));
    else if (writer->form == JSON_SAVED)
        put_error(json, "image_formats", formats);
    return json;
}

static void add_member(struct text *out, const char *key, json_object *value, size_t level)
{
    text_add(out, ",\n");
    text_add_spaces(out, JSON_INDENT * level);
    text_addf(out, "\"%s\": ", key);
    add_json_text(out, value, level);
}

/* The text of device_json(), where json-c is asked only for the values that are new. */
static void write_plain_device(struct writer *writer, const struct device *device, struct text *out,
                               size_t level)
{
    const struct object *object = &device->object;
    json_object *own_keys = json_object_new_object();
    size_t start = out->length;
    EACH_PROP_OF(id, SCOPE_DEVICE) {
        const struct answer *answer = answer_of(object, id);
        if (answer->state < ANSWER_VALUE || !prop_is_query(id) ||
            !request_shows(writer->request, object, id))
            continue;
        struct written_row *row = &writer->rows[id];
        if (row->answer != answer && !(row->answer && answers_equal(row->answer, answer))) {
            json_object *value = value_to_json(&writer->scratch, object, id);
            row->answer = answer;
            text_truncate(&row->member, 0);
            add_member(&row->member, props[id].name, value, level + 1);
            json_object_put(value);
        }
        text_add_n(out, row->member.data, row->member.length);
        put_error(own_keys, props[id].name, answer);
    }
    if (writer->request->keep)
        json_put_int(own_keys, "device_number", device->number);
    json_object_object_foreach(own_keys, key, value) add_member(out, key, value, level + 1);
    if (out->length == start) {
        add_json_text(out, own_keys, level);
    } else {
        out->data[start] = '{'; /* over the first member's comma */
        text_add(out, "\n");
        text_add_spaces(out, JSON_INDENT * level);
        text_add(out, "}");
    }
    json_object_put(own_keys);
}

static void write_device(void *context, const void *device, size_t position, struct text *out,
                         size_t level)
{
    struct writer *writer = context;
    if (writer->form == JSON_PLAIN) {
        write_plain_device(writer, device, out, level);
    } else {
        json_object *json = device_json(writer, device, position);
        add_json_text(out, json, level);
        json_object_put(json);
    }
    arena_free(&writer->scratch);
}

static void put_devices(struct writer *writer, json_object *json, const char *key,
                        const struct platform *platform, const device_list *list)
{
    json_object *array = json_put_array(json, key);
    EACH(device, *list)
        if (request_keeps_device(writer->request, platform, device))
            json_object_array_add(
                array, writer->stream ? deferred_json(writer->stream, device, array_length(array))
                                      : device_json(writer, device, array_length(array)));
}

static json_object *devices_json(struct writer *writer, const struct platform *platform)
{
    json_object *json = json_object_new_object();
    const struct answer *offline = answer_of(&platform->object, P_OFFLINE_COUNT);
    put_devices(writer, json, "online", platform, &platform->online);
    if (!request_names_platform(writer->request, platform))
        return json;
    if (writer->request->offline && offline->state >= ANSWER_VALUE) {
        put_devices(writer, json, "offline", platform, &platform->offline);
        put_error(json, "offline", offline);
    }
    put_error(json, "online", answer_of(&platform->object, P_DEVICE_COUNT));
    return json;
}

static json_object *platform_json(struct writer *writer, const struct platform *platform)
{
    bool kept = request_keeps_platform(writer->request, platform);
    if (writer->form == JSON_NAMES)
        return kept ? name_json(&platform->object, P_CL_PLATFORM_NAME) : json_text("");
    if (!kept)
        return json_object_new_object();
    json_object *json = object_json(writer, &platform->object);
    if (writer->form == JSON_SAVED) {
        json_put_text(json, "icd", platform->icd);
        json_put_text(json, "library", text_of(&platform->object, P_LIBRARY, NULL));
    }
    return json;
}

static void put_platforms(struct writer *writer, json_object *root)
{
    const struct report *report = writer->report;
    json_object *platforms = json_put_array(root, "platforms");
    json_object *devices = json_put_array(root, "devices");
    size_t end =
        writer->form == JSON_SAVED ? report_platform_count(report) : report->platforms.count;
    while (end && !request_names_platform(writer->request, &report->platforms.items[end - 1]))
        end--;
    for (size_t i = 0; i < end; i++) {
        json_object_array_add(platforms, platform_json(writer, &report->platforms.items[i]));
        json_object_array_add(devices, devices_json(writer, &report->platforms.items[i]));
    }
}

static void put_null_platform(struct writer *writer, json_object *root)
{
    const struct report *report = writer->report;
    json_object *json = json_put_object(root, "null_platform");
    json_object *calls = json_put_object(json, "calls");
    for (enum prop_id id = P_NULL_PLATFORM_NAME; id <= P_NULL_TYPE_ALL; id++) {
        const struct answer *answer = answer_of(&report->root, id);
        if (answer_failed(answer))
            json_put(calls, props[id].label, NULL);
        put_error(calls, props[id].label, answer);
        if (answer->state != ANSWER_VALUE)
            continue;
        json_object *call = json_put_object(calls, props[id].label);
        if (answer->count)
            json_put(call, "platform", json_object_new_uint64(answer->numbers[0]));
        json_object *names = json_put_array(call, "names");
        for (size_t i = 0; i < answer->text_count; i++)
            json_object_array_add(names, json_text(answer->texts[i]));
    }
    EACH(platform, report->platforms) {
        if (platform->is_null) {
            json_put(json, "platform", platform_json(writer, platform));
            json_put(json, "devices", devices_json(writer, platform));
        }
    }
}

static void put_loader(struct writer *writer, json_object *root)
{
    const struct object *loader = &writer->report->root;
    unsigned exports = (unsigned)number_of(loader, P_LOADER_EXPORTS, 0);
    char version[sizeof "15.15"];
    snprintf(version, sizeof version, "%u.%u", (exports >> 4) & 0xF, exports & 0xF);
    if (answer_of(loader, P_CL_ICDL_NAME)->state >= ANSWER_VALUE &&
        (writer->request->wants[P_LOADER_EXPORTS] & WANT_SHOWN)) {
        json_object *json = object_json(writer, loader);
        json_put_text(json, "_detected_version", exports ? version : NULL);
        json_put(root, "icd_loader", json);
    }
    if (writer->form == JSON_SAVED)
        json_put_text(root, "loader_exports", exports ? version : NULL);
}

static json_object *document_json(struct writer *writer)
{
    const struct report *report = writer->report;
    enum json_form form = writer->form;
    json_object *root = json_object_new_object();
    if (form == JSON_SAVED) {
        json_put_int(root, "format_version", REPORT_FORMAT_VERSION);
        json_put_text(root, "clinfo_version", CLINFO_VERSION);
    }
    /* What is wrong comes first in a saved file, where a maintainer starts to read. */
    if (form == JSON_SAVED && report->diagnosis)
        add_diagnosis_json(root, report->diagnosis);
    if (form == JSON_SAVED) {
        add_failures_json(root, report);
        add_host_json(root, report);
    }
    put_platforms(writer, root);
    put_loader(writer, root);
    if (form == JSON_SAVED) {
        put_null_platform(writer, root);
        add_runs_json(root, report);
        add_pasted_json(root, report);
        add_application_json(root, report);
        add_machine_json(root, report);
    } else {
        add_failures_json(root, report);
        add_pasted_json(root, report);
    }
    arena_free(&writer->scratch);
    return root;
}

json_object *report_to_json(const struct report *report, const struct request *request,
                            enum json_form form)
{
    return document_json(&(struct writer){.report = report, .request = request, .form = form});
}

void write_report_json(struct json_sink sink, const struct report *report,
                       const struct request *request, enum json_form form, json_object *more_keys)
{
    struct arena arena = {0};
    struct writer writer = {.report = report,
                            .request = request,
                            .form = form,
                            .rows = arena_array(&arena, PROP_COUNT, sizeof *writer.rows)};
    const struct stream stream = {sink, &arena, write_device, &writer};
    writer.stream = &stream;
    json_object *root = document_json(&writer);
    if (more_keys) {
        json_object_object_foreach(more_keys, key, value)
            json_put(root, key, json_object_get(value));
    }
    stream_json(&stream, root);
    for (size_t i = 0; i < PROP_COUNT; i++)
        text_free(&writer.rows[i].member);
    arena_free(&arena);
}
