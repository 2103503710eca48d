/* Reads rows one by one, and parses no value twice. */
#include "rows_from_json.h"

#include "../paste/scan.h"
#include "json_values.h"
#include "problems_json.h"

#include <string.h>

enum { VALUES_PER_ROW = 8, LONGEST_CACHED = 1 << 16 };

struct cached_value {
    struct span bytes;
    const char *order; /* the list that has put its names in order, itself a cached text */
    struct answer answer;
};

struct read_cache {
    struct arena *arena;
    LIST(struct cached_value) rows[PROP_COUNT];
};

struct read_cache *read_cache_new(struct arena *arena)
{
    struct read_cache *cache = arena_array(arena, 1, sizeof *cache);
    cache->arena = arena;
    return cache;
}

static const char *key_of(enum prop_id id)
{
    return id == P_IMAGE_FORMATS ? "image_formats" : prop_is_query(id) ? props[id].name : NULL;
}

/* Keys mostly come in the table's order, so the search starts after the last row. */
static enum prop_id row_of_key(const struct cursor *cursor, enum scope scope, enum prop_id last)
{
    for (enum prop_id id = last + 1, left = scope_end(scope) - scope_start(scope); left--; id++) {
        id = id < scope_end(scope) ? id : scope_start(scope);
        if (key_of(id) &&
            (key_is(cursor, key_of(id)) || (props[id].alias && key_is(cursor, props[id].alias))))
            return id;
    }
    return PROP_COUNT;
}

bool read_error(json_object *errors, const char *key, struct answer *answer)
{
    json_object *error = NULL;
    json_object_object_get_ex(errors, key, &error);
    size_t state = name_index(answer_state_names, ANSWER_STATE_COUNT, error);
    if (is_integer(error))
        *answer = (struct answer){.state = ANSWER_ERROR, .error = json_object_get_int(error)};
    else if (state > ANSWER_ERROR && state < ANSWER_STATE_COUNT)
        *answer = (struct answer){.state = (uint8_t)state};
    else
        return false;
    return true;
}

static bool is_cached_text(const struct read_cache *cache, enum prop_id id, const char *text)
{
    EACH(value, cache->rows[id])
        if (value->answer.texts[0] == text)
            return true;
    return !text;
}

static void read_value(struct json_reader *reader, const struct object *object, enum prop_id id,
                       struct span span, struct answer *answer)
{
    struct read_cache *cache = reader->cache;
    enum prop_id ordering = props[id].ordered_by;
    const char *order = ordering ? text_of(object, ordering, NULL) : NULL;
    EACH(value, cache->rows[id]) {
        if (value->bytes.length == span.length && value->order == order &&
            memcmp(value->bytes.start, span.start, span.length) == 0) {
            *answer = value->answer;
            return;
        }
    }
    bool is_kept = cache->rows[id].count < VALUES_PER_ROW && span.length <= LONGEST_CACHED &&
                   is_cached_text(cache, ordering, order);
    json_object *json = parse_span(reader->document, span);
    if (!value_from_json(is_kept ? cache->arena : reader->report->arena, object, id, json, answer))
        refuse(reader->document, "%s has a value of the wrong type", key_of(id));
    else if (is_kept)
        LIST_ADD(cache->arena, cache->rows[id],
                 (struct cached_value){
                     {arena_copy_n(cache->arena, span.start, span.length), span.length},
                     order,
                     *answer});
    json_object_put(json);
}

/* The peer stores a failed query as the string "<... : error -30>". */
static bool read_peer_error(struct json_reader *reader, enum prop_id id, struct span span,
                            struct answer *answer, struct object_extras *extras)
{
    if (reader->report->source == SOURCE_SAVED || !starts_with(span.start, "\"<"))
        return false;
    json_object *json = parse_span(reader->document, span);
    bool is_error = json && read_printed_error(json_object_get_string(json), answer);
    if (is_error && id == P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        extras->failed_call = call_named_in(json_object_get_string(json));
    json_object_put(json);
    return is_error;
}

static bool has_value(enum prop_id id, struct span span)
{
    /* The peer writes AMD's P2P handles as bare hex, which is not JSON. They mean nothing outside
     * the process that had them. */
    return span.start && !(span.length == strlen("null") && starts_with(span.start, "null")) &&
           !(id == P_CL_DEVICE_P2P_DEVICES_AMD && starts_with(span.start, "[ 0x"));
}

struct row_members {
    struct span rows[PROP_COUNT];
    struct span unadvertised;
    json_object *errors;
};

static void read_extra(struct json_reader *reader, struct cursor *cursor, struct object *object,
                       struct row_members *members, struct object_extras *extras)
{
    struct arena *arena = reader->report->arena;
    json_object *json = parse_span(reader->document, take_span(reader->document, cursor));
    if (key_is(cursor, "errors") && !members->errors)
        members->errors = json_object_get(json);
    else if (key_is(cursor, "device_number") && is_integer(json))
        extras->device_number = json_object_get_int(json);
    else if (key_is(cursor, "icd"))
        extras->icd = text_from_json(arena, json);
    else if (key_is(cursor, "_detected_version"))
        extras->loader_version = text_from_json(arena, json);
    else if (key_is(cursor, "library") && object->scope == SCOPE_PLATFORM &&
             json_object_is_type(json, json_type_string))
        value_from_json(arena, object, P_LIBRARY, json, answer_slot(arena, object, P_LIBRARY));
    json_object_put(json);
}

static void read_members(struct json_reader *reader, struct cursor *cursor, struct object *object,
                         struct row_members *members, struct object_extras *extras)
{
    struct document *document = reader->document;
    for (enum prop_id last = scope_end(object->scope); next_value(document, cursor);) {
        bool may_be_row = cursor->key.start[1] == 'C' || key_is(cursor, key_of(P_IMAGE_FORMATS));
        enum prop_id id = may_be_row ? row_of_key(cursor, object->scope, last) : PROP_COUNT;
        if (id < PROP_COUNT)
            members->rows[last = id] = take_span(document, cursor);
        else if (key_is(cursor, "unadvertised") && *cursor->at == '{')
            members->unadvertised = take_span(document, cursor);
        else
            read_extra(reader, cursor, object, members, extras);
    }
}

/* In the table's order, since one row can give the order of a later one. */
static void store_members(struct json_reader *reader, struct object *object,
                          struct row_members *members, bool forced, struct object_extras *extras)
{
    struct report *report = reader->report;
    bool skips_formats = reader->document->reading->skipped_parts & SKIP_IMAGE_FORMATS;
    EACH_PROP_OF(id, object->scope) {
        struct span span = members->rows[id];
        struct answer answer = {0};
        if (reader->document->problem || (id == P_IMAGE_FORMATS && skips_formats))
            continue;
        if (!has_value(id, span)) {
            if (!members->errors || !key_of(id) ||
                !read_error(members->errors, key_of(id), &answer))
                continue;
        } else if (!read_peer_error(reader, id, span, &answer, extras)) {
            read_value(reader, object, id, span, &answer);
        }
        answer.forced = forced;
        answer.partial =
            report->source != SOURCE_SAVED &&
            ((props[id].flags & PROP_NAMES_REPEAT) || props[id].format == FORMAT_QUEUE_FAMILIES);
        struct answer *slot = answer_slot(report->arena, object, id);
        if (!forced || slot->state == ANSWER_NOT_ASKED)
            *slot = answer;
    }
    json_object_put(members->errors);
}

struct object_extras read_rows(struct json_reader *reader, struct cursor *cursor,
                               struct object *object)
{
    struct object_extras extras = {0};
    struct row_members members = {0};
    if (*cursor->at == '"' || *cursor->at == 'n') {
        members.rows[scope_start(object->scope)] = take_span(reader->document, cursor);
    } else if (*cursor->at == '{') {
        struct cursor inside = {.at = cursor->at};
        read_members(reader, &inside, object, &members, &extras);
        cursor->at = inside.at;
    } else {
        refuse(reader->document, "a platform or a device is not a JSON object");
    }
    store_members(reader, object, &members, false, &extras);
    if (members.unadvertised.start &&
        !(reader->document->reading->skipped_parts & SKIP_UNADVERTISED)) {
        struct cursor inside = {.at = members.unadvertised.start};
        members = (struct row_members){0};
        read_members(reader, &inside, object, &members, &extras);
        store_members(reader, object, &members, true, &extras);
    }
    return extras;
}
