/* --list-props. */
#include "clinfo/mode_json.h"

#include "clinfo/vocabulary.h"

void add_property_list_json(json_object *root, struct arena *arena)
{
    json_object *array = json_put_array(root, "properties");
    for (enum prop_id id = 0; id < FIRST_ROOT_PROP; id++) {
        if (!prop_is_query(id))
            continue;
        json_object *json = json_append_object(array);
        string_list list = gate_openers(arena, &props[id].gate);
        json_put_text(json, "name", props[id].name);
        json_put_text(json, "short_name", prop_short_name(arena, id));
        json_put_text(json, "alias", props[id].alias);
        json_put_int(json, "id", props[id].id);
        json_put_text(json, "object", prop_scope(id) == SCOPE_PLATFORM ? "platform" : "device");
        json_put_text(json, "type", type_word(&props[id]));
        json_put(json, "enabled_by", json_texts(&list));
        json_put_bool(json, "volatile", props[id].flags & PROP_VOLATILE);
    }
    result_name_list results = result_names(arena);
    array = json_put_array(root, "result_names");
    EACH(result, results) {
        json_object *json = json_append_object(array);
        json_put_text(json, "name", result->name);
        json_put_text(json, "type", result->type);
        json_put_text(json, "meaning", result->meaning);
    }
}
