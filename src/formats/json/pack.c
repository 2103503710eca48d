/* Packs a saved report. */
#include "json_values.h"
#include "streaming.h"

#include "clinfo/lookup.h"
#include "clinfo/packed.h"

#include <string.h>

enum {
    LINE_LENGTH = 72, /* mail programs leave such a line alone, also in a reply */
    LONGER_IF_VITAL = 8,
    VALUES_IN_A_KEY = 16,
};

struct packer {
    struct arena *arena;
    size_t longest;
    string_list left_out;
};

/* A value, and the positions of the objects that have it. */
struct holders {
    json_object *value;
    LIST(size_t) positions;
};

struct key_values {
    const char *key;
    LIST(struct holders *) values;
    struct lookup by_text;
};

static const char *compact(json_object *value)
{
    return must_have((char *)json_object_to_json_string_ext(
        value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
}

static bool has_room(struct packer *packer, const char *key, size_t size, size_t room)
{
    static const char kept[] = "format_version clinfo_version findings health doubt headline "
                               "checked check_results ran_no_kernel failures online "
                               "device_number target";
    static const char vital[] = "CL_PLATFORM_NAME CL_PLATFORM_VERSION CL_DEVICE_NAME "
                                "CL_DEVICE_TYPE CL_DEVICE_VERSION CL_DRIVER_VERSION "
                                "CL_DEVICE_EXTENSIONS errors pasted";
    if (size <= room * (has_word(vital, key) ? LONGER_IF_VITAL : 1) || has_word(kept, key))
        return true;
    if (!list_has(&packer->left_out, key))
        LIST_ADD(packer->arena, packer->left_out, arena_copy(packer->arena, key));
    return false;
}

/* Such as "0-7,9". */
static const char *ranges_text(struct arena *arena, const struct holders *holders)
{
    struct text text = {0};
    EACH(at, holders->positions) {
        size_t first = *at;
        while (at + 1 < at_end && at[1] == *at + 1)
            at++;
        text_separate(&text, ",");
        text_addf(&text, first == *at ? "%zu" : "%zu-%zu", first, *at);
    }
    return text_finish(&text, arena);
}

static void put_key(struct packer *packer, json_object *packed, const struct key_values *key)
{
    json_object *values = json_object_new_object();
    EACH(each, key->values)
        if (has_room(packer, key->key, strlen(compact((*each)->value)), packer->longest))
            json_put(values, ranges_text(packer->arena, *each), json_object_get((*each)->value));
    if (json_object_object_length(values) &&
        has_room(packer, key->key, strlen(compact(values)), VALUES_IN_A_KEY * packer->longest))
        json_put(packed, key->key, values);
    else
        json_object_put(values);
}

static void note_value(struct key_values *key, json_object *value, size_t position)
{
    struct arena *arena = key->by_text.arena;
    void **slot = lookup_text(&key->by_text, compact(value));
    if (!*slot) {
        *slot = arena_array(arena, 1, sizeof(struct holders));
        LIST_ADD(arena, key->values, *slot);
    }
    struct holders *holders = *slot;
    holders->value = value;
    LIST_ADD(arena, holders->positions, position);
}

/* Takes the array. */
static json_object *packed_objects(struct packer *packer, json_object *array)
{
    struct arena *arena = packer->arena;
    struct lookup by_name = {.arena = arena};
    LIST(struct key_values *) keys = {0};
    for (size_t i = 0; i < array_length(array); i++) {
        json_object_object_foreach(json_object_array_get_idx(array, i), name, value)
        {
            void **slot = lookup_text(&by_name, name);
            if (!*slot) {
                struct key_values *key = *slot = arena_array(arena, 1, sizeof *key);
                *key = (struct key_values){.key = name, .by_text.arena = arena};
                LIST_ADD(arena, keys, key);
            }
            note_value(*slot, value, i);
        }
    }
    json_object *packed = json_object_new_object();
    json_put_int(packed, "count", (int64_t)array_length(array));
    EACH(key, keys)
        if (strcmp((*key)->key, "image_formats") != 0)
            put_key(packer, packed, *key);
    json_object_put(array);
    return packed;
}

/* "device_lists" is "devices" with a count in place of each list of devices. */
static void put_devices(struct packer *packer, json_object *packed, json_object *entries)
{
    json_object *lists = json_object_new_array();
    json_object *devices = json_object_new_array();
    for (size_t i = 0; i < array_length(entries); i++) {
        json_object *counts = json_append_object(lists);
        json_object *online =
            member(json_object_array_get_idx(entries, i), "online", json_type_array);
        json_object *errors =
            member(json_object_array_get_idx(entries, i), "errors", json_type_object);
        json_put_int(counts, "online", (int64_t)array_length(online));
        if (errors)
            json_put(counts, "errors", json_object_get(errors));
        for (size_t j = 0; j < array_length(online); j++)
            json_object_array_add(devices, json_object_get(json_object_array_get_idx(online, j)));
    }
    json_put(packed, "device_lists", packed_objects(packer, lists));
    json_put(packed, "devices", packed_objects(packer, devices));
}

/* These characters can stand only in strings, where an escape means the same. So can a space, which
 * a reader cannot tell from an indentation at either end of a line. */
static const char *folded(struct arena *arena, json_object *packed)
{
    struct text safe = {0}, lines = {0};
    add_without_controls(&safe, compact(packed), 0);
    size_t column = 0;
    for (const char *at = safe.data; *at; at++) {
        bool at_edge = !column || column + 1 >= LINE_LENGTH;
        size_t before = lines.length;
        if (strchr("<>&`@*", *at) || (*at == ' ' && (at_edge || at[1] == ' ')))
            text_addf(&lines, "\\u%04x", (unsigned)*at);
        else
            text_add_n(&lines, at, 1);
        column += lines.length - before;
        if (column >= LINE_LENGTH && (at[1] & 0xC0) != 0x80) {
            text_add(&lines, "\n");
            column = 0;
        }
    }
    text_free(&safe);
    return text_finish(&lines, arena);
}

struct packed pack_report(struct arena *arena, json_object *saved, size_t longest)
{
    struct packer packer = {.arena = arena, .longest = longest};
    json_object *packed = json_object_new_object();
    json_put_int(packed, "clinfo_report", 1);
    json_object_object_foreach(saved, key, value)
    {
        if (strcmp(key, "platforms") == 0)
            json_put(packed, key, packed_objects(&packer, json_object_get(value)));
        else if (strcmp(key, "devices") == 0)
            put_devices(&packer, packed, value);
        else if (has_room(&packer, key, strlen(compact(value)), VALUES_IN_A_KEY * longest))
            json_put(packed, key, json_object_get(value));
    }
    const char *text = folded(arena, packed);
    json_object_put(packed);
    return (struct packed){text, packer.left_out};
}
