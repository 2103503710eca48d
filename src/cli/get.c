/* --get. */
#include "command.h"

static void request_values(struct command *command)
{
    EACH(id, command->options->gets) {
        if (*id == GET_ID)
            continue;
        request_want(&command->request, *id, WANT_ASKED);
        request_want(&command->request, prop_twin(*id), WANT_ASKED);
    }
    if (command->json)
        request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
}

static enum answer_state show_id(struct command *command, const struct chosen *chosen,
                                 json_object *json)
{
    const char *id =
        arena_printf(command->arena, "%d:%d", chosen->platform->number, chosen->device->number);
    if (json)
        json_put_text(json, "id", id);
    else
        text_add(&command->out.text, id);
    return ANSWER_VALUE;
}

/* Returns the state of the value. A device with none keeps its line, which is then empty. */
static enum answer_state show_value(struct command *command, const struct chosen *chosen,
                                    enum prop_id wanted, json_object *json)
{
    const struct object *object = owner_of(chosen->platform, chosen->device, wanted);
    enum prop_id id = row_in_force(object, wanted);
    enum answer_state state = state_of(object, id);
    if (json)
        json_put(json, props[wanted].name,
                 state == ANSWER_VALUE ? value_to_json(command->arena, object, id) : NULL);
    else if (state == ANSWER_VALUE)
        text_add_shown(&command->out.text, raw_text(command->arena, object, id));
    if (state != ANSWER_VALUE && !json)
        complain(command, "device %d:%d: %s: %s", chosen->platform->number, chosen->device->number,
                 props[wanted].name, brief_text(command->arena, object, id));
    return state;
}

static enum status show_values(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    json_object *array = command->json ? json_put_array(command->json, "values") : NULL;
    bool any_value = false;
    bool any_failed = false;
    EACH(chosen, devices) {
        json_object *json = array ? device_to_json(chosen) : NULL;
        EACH(id, command->options->gets) {
            text_add(&command->out.text, !json && id > command->options->gets.items ? "\t" : "");
            enum answer_state state = *id == GET_ID ? show_id(command, chosen, json)
                                                    : show_value(command, chosen, *id, json);
            /* Beside a property, an id is only its label. */
            any_value |=
                state == ANSWER_VALUE && (*id != GET_ID || command->options->gets.count == 1);
            any_failed |= state > ANSWER_VALUE;
        }
        if (array)
            json_object_array_add(array, json);
        else
            page_end_line(&command->out);
    }
    return any_value && !any_failed ? STATUS_DONE : STATUS_FAILED;
}

const struct mode get_mode = {
    .allows = REPORT_OPTIONS,
    .reporting = {.needs_device = true},
    .request = request_values,
    .obtain = obtain_shown,
    .show = show_values,
};
