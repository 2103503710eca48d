/* Prints the tables of src/formats/json/ as definitions of a JSON schema, for tools/schema. */
#include "formats/json/fields.h"

#include <stdio.h>

extern const struct shape pasted_shape, gaps_shape, target_shape;

static json_object *of_type(const char *type)
{
    json_object *schema = json_object_new_object();
    json_put_text(schema, "type", type);
    return schema;
}

static json_object *array_of(json_object *items)
{
    json_object *schema = of_type("array");
    json_put(schema, "items", items);
    return schema;
}

/* NOLINTBEGIN(misc-no-recursion): it follows the tables, and none holds itself. */
static json_object *reference_to(json_object *definitions, const struct shape *shape);

static json_object *schema_of(json_object *definitions, const struct field *field)
{
    if (field->kind == FIELD_LIST)
        return array_of(reference_to(definitions, field->shape));
    if (field->shape)
        return reference_to(definitions, field->shape);
    if (field->kind == FIELD_TEXTS)
        return array_of(of_type("string"));
    if (field->kind != FIELD_NAME)
        return of_type(field->kind == FIELD_BOOL         ? "boolean"
                       : field->kind <= FIELD_MAYBE_TEXT ? "string"
                                                         : "integer");
    json_object *schema = json_object_new_object();
    json_put(schema, "enum", json_texts(&(string_list){(const char **)field->names, field->count}));
    return schema;
}

static json_object *reference_to(json_object *definitions, const struct shape *shape)
{
    json_object *definition = of_type("object");
    json_object *properties = json_put_object(definition, "properties");
    for (size_t i = 0; i < shape->count; i++)
        json_put(properties, shape->fields[i].key, schema_of(definitions, &shape->fields[i]));
    json_object_object_add(definitions, shape->name, definition);
    char path[100];
    snprintf(path, sizeof path, "#/definitions/%s", shape->name);
    json_object *reference = json_object_new_object();
    json_put_text(reference, "$ref", path);
    return reference;
}
/* NOLINTEND(misc-no-recursion) */

int main(void)
{
    const struct shape *roots[] = {&machine_shape, &application_shape, &pasted_shape, &gaps_shape,
                                   &target_shape};
    json_object *definitions = json_object_new_object();
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        json_object_put(reference_to(definitions, roots[i]));
    puts(json_object_to_json_string(definitions));
    json_object_put(definitions);
    return 0;
}
