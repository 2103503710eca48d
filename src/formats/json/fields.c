#include "fields.h"

#include <string.h>

enum { MOST_TEXTS = 4096 };

/* Every LIST has this layout. It is copied in and out, as the types differ. */
struct any_list {
    char *items;
    size_t count;
};

static uint64_t number_at(const struct field *field, const void *place)
{
    return field->kind == FIELD_UINT64 ? *(const uint64_t *)place : *(const unsigned *)place;
}

/* NOLINTBEGIN(misc-no-recursion): it follows the tables of shapes, and none holds itself. */
static json_object *list_to_json(const struct shape *shape, const void *place)
{
    struct any_list list;
    memcpy(&list, place, sizeof list);
    json_object *array = must_have(json_object_new_array());
    for (size_t i = 0; i < list.count; i++)
        json_object_array_add(array, struct_to_json(shape, list.items + i * shape->size));
    return array;
}

static bool is_blank(const struct shape *shape, const void *value);

static bool field_is_blank(const struct field *field, const void *place)
{
    struct any_list list;
    switch (field->kind) {
    case FIELD_TEXT:
        return !*(const char *const *)place || !**(const char *const *)place;
    case FIELD_MAYBE_TEXT:
    case FIELD_POINTER:
        memcpy(&list.items, place, sizeof list.items);
        return !list.items;
    case FIELD_TEXTS:
    case FIELD_LIST:
        memcpy(&list, place, sizeof list);
        return !list.count;
    case FIELD_BOOL:
        return !*(const bool *)place;
    case FIELD_OBJECT:
        return is_blank(field->shape, place);
    default:
        return !number_at(field, place);
    }
}

static bool is_blank(const struct shape *shape, const void *value)
{
    for (const struct field *field = shape->fields; field < shape->fields + shape->count; field++)
        if (!field_is_blank(field, (const char *)value + field->offset))
            return false;
    return true;
}

static json_object *field_to_json(const struct field *field, const void *place)
{
    const void *pointer;
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_MAYBE_TEXT:
        return json_text(*(const char *const *)place);
    case FIELD_TEXTS:
        return json_texts(place);
    case FIELD_BOOL:
        return json_object_new_boolean(*(const bool *)place);
    case FIELD_INT:
        return json_object_new_int(*(const int *)place);
    case FIELD_NAME:
        return json_text(field->names[number_at(field, place)]);
    case FIELD_OBJECT:
        return struct_to_json(field->shape, place);
    case FIELD_POINTER:
        memcpy(&pointer, place, sizeof pointer);
        return struct_to_json(field->shape, pointer);
    case FIELD_LIST:
        return list_to_json(field->shape, place);
    default:
        return json_object_new_uint64(number_at(field, place));
    }
}

json_object *struct_to_json(const struct shape *shape, const void *value)
{
    json_object *json = must_have(json_object_new_object());
    for (const struct field *field = shape->fields; field < shape->fields + shape->count; field++) {
        const void *place = (const char *)value + field->offset;
        bool zero_is_a_value =
            field->kind >= FIELD_INT && field->kind <= FIELD_NAME && !field->optional;
        if (field->always || zero_is_a_value || !field_is_blank(field, place))
            json_put(json, field->key, field_to_json(field, place));
    }
    return json;
}

static bool read_text(struct arena *arena, json_object *json, const char **text)
{
    if (!json_object_is_type(json, json_type_string))
        return false;
    *text =
        valid_utf8(arena, json_object_get_string(json), (size_t)json_object_get_string_len(json));
    return true;
}

static bool read_list(struct arena *arena, const struct field *field, json_object *json,
                      void *place)
{
    if (!json_object_is_type(json, json_type_array) ||
        json_object_array_length(json) > (field->shape ? field->count : MOST_TEXTS))
        return false;
    size_t size = field->shape ? field->shape->size : sizeof(const char *);
    struct any_list list = {0};
    bool read = true;
    for (; read && list.count < json_object_array_length(json); list.count++) {
        list.items = arena_grow(arena, list.items, list.count, size);
        json_object *item = json_object_array_get_idx(json, list.count);
        void *slot = list.items + list.count * size;
        read = field->shape ? struct_from_json(arena, field->shape, item, slot)
                            : read_text(arena, item, slot);
    }
    memcpy(place, &list, sizeof list);
    return read;
}

static bool read_number(const struct field *field, json_object *json, void *place)
{
    if (field->kind == FIELD_INT)
        *(int *)place = json_object_get_int(json);
    else if (field->kind == FIELD_UNSIGNED)
        *(unsigned *)place = (unsigned)json_object_get_uint64(json);
    else
        *(uint64_t *)place = json_object_get_uint64(json);
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
}

static bool read_field(struct arena *arena, const struct field *field, json_object *json,
                       void *place)
{
    void *pointer;
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_MAYBE_TEXT:
        return read_text(arena, json, place);
    case FIELD_TEXTS:
    case FIELD_LIST:
        return read_list(arena, field, json, place);
    case FIELD_BOOL:
        *(bool *)place = json_object_get_boolean(json);
        return json_object_is_type(json, json_type_boolean);
    case FIELD_NAME:
        for (unsigned i = 0; i < field->count; i++)
            if (strcmp(field->names[i], json_object_get_string(json)) == 0)
                *(unsigned *)place = i;
        return json_object_is_type(json, json_type_string);
    case FIELD_OBJECT:
        return struct_from_json(arena, field->shape, json, place);
    case FIELD_POINTER:
        pointer = arena_array(arena, 1, field->shape->size);
        memcpy(place, &pointer, sizeof pointer);
        return struct_from_json(arena, field->shape, json, pointer);
    default:
        return read_number(field, json, place);
    }
}

bool struct_from_json(struct arena *arena, const struct shape *shape, json_object *json,
                      void *value)
{
    if (json && !json_object_is_type(json, json_type_object))
        return false;
    for (const struct field *field = shape->fields; field < shape->fields + shape->count; field++) {
        void *place = (char *)value + field->offset;
        json_object *member = NULL;
        json_object_object_get_ex(json, field->key, &member);
        if (!member && field->kind == FIELD_TEXT)
            *(const char **)place = "";
        /* An object that is absent still has texts to make empty. */
        if ((member || field->kind == FIELD_OBJECT) && !read_field(arena, field, member, place))
            return false;
    }
    return true;
}

bool shape_has_name(const struct shape *shape, const char *name)
{
    for (const struct field *field = shape->fields; field < shape->fields + shape->count; field++) {
        if (field->shape && shape_has_name(field->shape, name))
            return true;
        for (size_t i = 0; field->names && i < field->count; i++)
            if (strcmp(field->names[i], name) == 0)
                return true;
    }
    return false;
}
/* NOLINTEND(misc-no-recursion) */
