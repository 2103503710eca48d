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
    if (command->options->json)
        request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
}

static enum answer_state state_for(const struct chosen *chosen, enum prop_id wanted)
{
    if (wanted == GET_ID)
        return ANSWER_VALUE;
    const struct object *object = owner_of(chosen->platform, chosen->device, wanted);
    return state_of(object, row_in_force(object, wanted));
}

static enum status judge_values(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    bool any_value = false;
    bool any_failed = false;
    EACH(chosen, devices) {
        EACH(id, command->options->gets) {
            enum answer_state state = state_for(chosen, *id);
            /* Beside a property, an id is only its label. */
            bool counts = *id != GET_ID || command->options->gets.count == 1;
            any_value |= counts && state == ANSWER_VALUE;
            any_failed |= state > ANSWER_VALUE;
        }
    }
    return any_value && !any_failed ? STATUS_DONE : STATUS_FAILED;
}

static void print_value(struct command *command, const struct chosen *chosen, enum prop_id wanted)
{
    if (wanted == GET_ID) {
        text_addf(&command->out.text, "%d:%d", chosen->platform->number, chosen->device->number);
        return;
    }
    const struct object *object = owner_of(chosen->platform, chosen->device, wanted);
    enum prop_id id = row_in_force(object, wanted);
    if (state_of(object, id) == ANSWER_VALUE)
        text_add_shown(&command->out.text, raw_text(command->arena, object, id));
    else
        complain(command, "device %d:%d: %s: %s", chosen->platform->number, chosen->device->number,
                 props[wanted].name, brief_text(command->arena, object, id));
}

/* A device with no value keeps its line, which is then empty. */
static void print_values(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    EACH(chosen, devices) {
        EACH(id, command->options->gets) {
            text_add(&command->out.text, id > command->options->gets.items ? "\t" : "");
            print_value(command, chosen, *id);
        }
        page_end_line(&command->out);
    }
}

static void add_got_json(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    add_values_json(command->json, command->arena, &devices, command->options->gets.items,
                    command->options->gets.count);
}

const struct mode get_mode = {
    .allows = REPORT_OPTIONS,
    .reporting = {.needs_device = true},
    .request = request_values,
    .obtain = obtain_shown,
    .show = judge_values,
    .print = print_values,
    .add_json = add_got_json,
};
