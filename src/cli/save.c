/* --save. */
#include "command.h"

#include <string.h>

enum status save_report(struct command *command)
{
    const char *path = command->options->save;
    struct request everything = request_for_everything();
    everything.devices = command->request.devices;
    select_by(&everything, &command->options->selection);
    size_t chosen = request_choose(&everything, command->report).count;
    bool loses_input = command->saves_over_input && chosen < report_device_count(command->report);
    if (request_is_narrowed(&everything) && (!chosen || loses_input) && strcmp(path, "-") != 0 &&
        path_exists(path)) {
        complain(command, "%s stays as it was, as %s", path,
                 chosen ? "it is the input, and would lose devices" : "no device was chosen");
        return chosen ? STATUS_TROUBLE : STATUS_FAILED;
    }
    struct text text = {0};
    write_report_json((struct json_sink){.text = &text}, command->report, &everything, JSON_SAVED,
                      NULL);
    bool written = write_document(command, path, text.data);
    text_free(&text);
    if (!written)
        return STATUS_TROUBLE;
    if (command->err.width && strcmp(path, "-") != 0)
        complain(command, "saved %s%s", path,
                 command->options->redact
                     ? ""
                     : "; --redact would leave out names, home paths and UUIDs");
    return STATUS_DONE;
}

static void request_saved(struct command *command)
{
    request_from(command, doctor_request());
    /* The file is this mode's JSON. */
    json_object_put(command->json);
    command->json = NULL;
}

const struct mode save_mode = {
    .allows = REPORT_OPTIONS,
    .reporting = {.hides_messages = true},
    .request = request_saved,
    .obtain = obtain_shown,
};
