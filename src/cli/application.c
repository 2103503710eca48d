/* --doctor with a target: a command, a process or a user. */
#include "command.h"

static void request_target(struct command *command)
{
    request_from(command, doctor_request());
}

static bool obtain_target(struct command *command)
{
    const struct options *options = command->options;
    struct request request = completed_request(command, doctor_request());
    struct target_choice choice = {.command = options->command,
                                   .pid = options->pid,
                                   .user = options->user,
                                   .command_output = stdout_is_document(options) ? STANDARD_ERROR
                                                                                 : STANDARD_OUTPUT};
    if (options->command && request_is_narrowed(&command->request)) {
        if (!obtain_names(command))
            return false;
        /* With no device to show it, the command is not run, and command.c says why. */
        choice.shown = chosen_for_command(command);
        if (!choice.shown.count)
            return true;
    }
    const char *problem = NULL;
    command->report =
        examine_application(&choice, &request, &command->isolation, diagnose_with, &problem);
    if (!command->report)
        complain(command, "%s", problem);
    return command->report;
}

static enum status show_target(struct command *command)
{
    const struct options *options = command->options;
    if (!command->report->application)
        return STATUS_FAILED;
    /* Sets the diagnosis apart from the command's output, whose last line may be unfinished. */
    if (options->command && !stdout_is_document(options))
        page_end_line(&command->out);
    return show_diagnosis(command);
}

static void add_target_json(struct command *command)
{
    add_application_json(command->json, command->report);
}

const struct mode application_mode = {
    .allows = TARGET_OPTIONS | REQUIREMENT_OPTIONS | OPTION(O_REDACT) | OPTION(O_SAVE) |
              OPTION(O_HTML) | OPTION(O_JUNIT) | DIAGNOSIS_OPTIONS | OPTION(O_SELF_TEST),
    .nature = "is examined on this machine, in separate processes",
    .reporting = {.failures = FAILURES_GRADED},
    .request = request_target,
    .obtain = obtain_target,
    .show = show_target,
    .add_json = add_target_json,
};
