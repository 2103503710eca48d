/* What a mode asks of the drivers or of a file. */
#include "source.h"

void request_from(struct command *command, struct request base)
{
    const struct options *options = command->options;
    struct request *request = &command->request;
    *request = base;
    request->devices = options->request.devices;
    request->selection = options->request.selection;
    request->runs |= options->runs;
    select_by(request, &options->selection);
    request_conditions(request, &options->requirements, WANT_ASKED);
    if (options->min_devices)
        request_want(request, P_CL_DEVICE_NAME, WANT_ASKED);
    /* A page heads each device's column with it. */
    if (options->sink != SINK_TEXT)
        request_want(request, P_CL_PLATFORM_NAME, WANT_ASKED);
}

struct request completed_request(const struct command *command, struct request asked)
{
    const struct options *options = command->options;
    if (options->save)
        asked = request_for_everything();
    if (asked.keep)
        select_by(&asked, &options->query_selection);
    request_conditions(&asked, &options->requirements, WANT_ASKED);
    request_conditions(&asked, &options->selection, WANT_ASKED);
    return asked;
}

bool obtain_asked(struct command *command, struct request asked)
{
    asked = completed_request(command, asked);
    command->report = obtain_report(command, &asked);
    return command->report;
}

bool obtain_shown(struct command *command)
{
    return obtain_asked(command, command->request);
}
