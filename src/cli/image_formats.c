/* --image-formats. */
#include "command.h"

static void request_formats(struct command *command)
{
    request_want(&command->request, P_IMAGE_FORMATS, WANT_ASKED);
    request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
}

static void print_formats(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    print_image_formats(&command->out, &devices);
}

static void add_formats_json(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    add_image_formats_json(command->json, command->arena, &devices);
}

const struct mode image_formats_mode = {
    .allows = REPORT_OPTIONS,
    .reporting = {.hints_at_cause = true},
    .request = request_formats,
    .obtain = obtain_shown,
    .print = print_formats,
    .add_json = add_formats_json,
};
