/* --summary. */
#include "command.h"

#include "clinfo/summary.h"

static void request_rows(struct command *command)
{
    request_summary(&command->request);
}

static enum status show_summary(struct command *command)
{
    describe_summary(&command->document.body, command->report, &command->request);
    return STATUS_DONE;
}

static void add_rows_json(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    add_summary_json(command->json, command->arena, &devices);
}

const struct mode summary_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_HTML),
    .reporting = {.hints_at_cause = true},
    .request = request_rows,
    .obtain = obtain_shown,
    .show = show_summary,
    .add_json = add_rows_json,
};
