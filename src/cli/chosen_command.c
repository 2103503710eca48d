/* -d or --select with a command, which then sees only those devices. */
#include "clinfo/calls.h"
#include "command.h"

#include <errno.h>
#include <string.h>

/* A shell's statuses. */
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

/* Every device is named, as it takes the others' names to tell twins apart. */
bool obtain_names(struct command *command)
{
    struct request everywhere = {0};
    request_want(&everywhere, P_CL_PLATFORM_NAME, WANT_ASKED);
    request_want(&everywhere, P_CL_DEVICE_NAME, WANT_ASKED);
    return obtain_asked(command, everywhere);
}

shown_device_list chosen_for_command(const struct command *command)
{
    EACH(number, command->request.devices)
        if (!device_numbered(command->report, *number))
            return (shown_device_list){0};
    return shown_devices(command->report, &command->request);
}

/* Where no device matches, command.c says so. */
static enum status become_command(struct command *command)
{
    char *const *words = command->options->command;
    struct layer_request request = {.command = words[0], .shown = chosen_for_command(command)};
    if (!request.shown.count)
        return STATUS_FAILED;
    struct call_layer *layer = open_layer(command->arena, &request);
    if (layer_problem(layer)) {
        complain(command, "cannot choose devices for %s: %s", words[0], layer_problem(layer));
        return STATUS_TROUBLE;
    }
    int error = execute_in_layer(layer, words, &command->host.environment);
    complain(command, "cannot run %s: %s", words[0], strerror(error));
    flush_output(command);
    end_at_once(error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

const struct mode chosen_command_mode = {
    .nature = "takes this process's place",
    .obtain = obtain_names,
    .show = become_command,
};
