/* --save. */
#include "command.h"

#include <string.h>

enum status save_report(struct command *command)
{
    const char *path = command->options->argument;
    struct request everything = request_for_everything();
    everything.devices = command->request.devices;
    select_by(&everything, &command->options->selection);
    const char *text =
        json_finish(command->arena, report_to_json(command->report, &everything, JSON_SAVED));
    json_object_put(command->json);
    command->json = NULL;
    if (strcmp(path, "-") == 0) {
        text_add(&command->out.text, text);
        return STATUS_DONE;
    }
    int error = write_output(command->arena, path, text);
    if (error)
        complain(command, "cannot write %s: %s", path, strerror(error));
    else if (command->err.width)
        complain(command, "saved %s%s", path,
                 command->options->redact
                     ? ""
                     : "; --redact would leave out names, home paths and UUIDs");
    return error ? STATUS_TROUBLE : STATUS_DONE;
}
