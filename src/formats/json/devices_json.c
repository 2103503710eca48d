/* --summary, --get and --image-formats: an object for each device. */
#include "clinfo/mode_json.h"

#include "clinfo/summary.h"

json_object *device_to_json(const struct chosen *chosen)
{
    json_object *json = json_object_new_object();
    json_put_int(json, "platform", chosen->platform->number);
    json_put_int(json, "device", chosen->device->number);
    const char *name = text_of(&chosen->device->object, P_CL_DEVICE_NAME, NULL);
    json_put(json, "name", name ? json_text(name) : NULL);
    return json;
}

static json_object *value_json(struct arena *arena, const struct object *object, enum prop_id id)
{
    return value_of(object, id) ? value_to_json(arena, object, id) : NULL;
}

static json_object *support_json(const struct object *device, const char *extension)
{
    return device_support(device, extension)
               ? json_object_new_boolean(has_extension(device, extension))
               : NULL;
}

void add_summary_json(json_object *root, struct arena *arena, const chosen_list *devices)
{
    json_object *array = json_put_array(root, "summary");
    EACH(chosen, *devices) {
        const struct object *device = &chosen->device->object;
        const char *version = device_version_number(arena, device);
        json_object *json = device_to_json(chosen);
        json_put(json, "platform_name",
                 value_json(arena, &chosen->platform->object, P_CL_PLATFORM_NAME));
        json_put_text(json, "board_name", text_of(device, P_CL_DEVICE_BOARD_NAME_AMD, NULL));
        json_put(json, "type",
                 device_type_word(device) ? json_text(device_type_word(device)) : NULL);
        json_put(json, "opencl", version ? json_text(version) : NULL);
        json_put(json, "driver", value_json(arena, device, P_CL_DRIVER_VERSION));
        json_put(json, "compute_units", value_json(arena, device, P_CL_DEVICE_MAX_COMPUTE_UNITS));
        json_put(json, "global_memory", value_json(arena, device, P_CL_DEVICE_GLOBAL_MEM_SIZE));
        json_put(json, "fp16", support_json(device, "cl_khr_fp16"));
        json_put(json, "fp64", support_json(device, "cl_khr_fp64"));
        json_object_array_add(array, json);
    }
}

void add_values_json(json_object *root, struct arena *arena, const chosen_list *devices,
                     const enum prop_id *wanted, size_t count)
{
    json_object *array = json_put_array(root, "values");
    EACH(chosen, *devices) {
        json_object *json = device_to_json(chosen);
        for (const enum prop_id *id = wanted; id < wanted + count; id++) {
            if (*id == PROP_COUNT) {
                json_put_text(
                    json, "id",
                    arena_printf(arena, "%d:%d", chosen->platform->number, chosen->device->number));
                continue;
            }
            const struct object *object = owner_of(chosen->platform, chosen->device, *id);
            json_put(json, props[*id].name, value_json(arena, object, row_in_force(object, *id)));
        }
        json_object_array_add(array, json);
    }
}

void add_image_formats_json(json_object *root, struct arena *arena, const chosen_list *devices)
{
    json_object *array = json_put_array(root, "image_formats");
    EACH(chosen, *devices) {
        const struct object *device = &chosen->device->object;
        json_object *json = device_to_json(chosen);
        bool known = value_of(device, P_IMAGE_FORMATS) ||
                     state_of(device, P_IMAGE_FORMATS) == ANSWER_NOT_APPLICABLE;
        json_put(json, "formats",
                 known ? image_formats_to_json(arena, answer_of(device, P_IMAGE_FORMATS)) : NULL);
        json_object_array_add(array, json);
    }
}
