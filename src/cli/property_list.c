/* --list-props. */
#include "command.h"

static void print_names(struct command *command)
{
    print_property_list(&command->out);
}

static void add_names_json(struct command *command)
{
    add_property_list_json(command->json, command->arena);
}

const struct mode property_list_mode = {
    .allows = REPORT_OPTIONS & ~REQUIREMENT_OPTIONS,
    .print = print_names,
    .add_json = add_names_json,
};
