/* --diff. */
#include "focus.h"

#include <string.h>

struct diffing {
    struct focus focus;
    struct report *old;
};

bool choose_focus(struct command *command, bool one_machine, struct focus *focus)
{
    const struct options *options = command->options;
    *focus = focus_on_everything(&command->request, one_machine);
    if (options->gets.count)
        focus_on_rows(focus, options->gets.items, options->gets.count);
    EACH(names, options->ignored) {
        const char *problem = focus_ignore(command->arena, focus, *names);
        if (problem) {
            complain(command, "%s", problem);
            return false;
        }
    }
    return true;
}

static void request_diff(struct command *command)
{
    struct request request = doctor_request();
    memset(&request.wants[P_NULL_PLATFORM_NAME], 0, P_NULL_TYPE_ALL + 1 - P_NULL_PLATFORM_NAME);
    request_from(command, request);
    /* A diff of two files is about their difference alone. */
    if (command->options->from)
        command->reporting.failures = FAILURES_GRADED;
}

static bool obtain_both(struct command *command)
{
    const struct options *options = command->options;
    struct diffing *diffing = command->state = arena_array(command->arena, 1, sizeof *diffing);
    if (!choose_focus(command, true, &diffing->focus))
        return false;
    diffing->old = read_report_file(command, options->old_report);
    if (!diffing->old)
        return false;
    EACH(id, options->gets)
        request_want(&command->request, *id, WANT_ASKED);
    /* Image formats cost a context for each device, and only a saved report has them. */
    if (diffing->focus.rows[P_IMAGE_FORMATS] && diffing->old->source == SOURCE_SAVED)
        request_want(&command->request, P_IMAGE_FORMATS, WANT_ASKED);
    if (!obtain_shown(command))
        return false;
    if (!options->from && diffing->old->host)
        describe_host(command->report, &command->host);
    /* The report that is shown loses the failures of calls that a live run would not make. */
    for (enum prop_id id = P_NULL_PLATFORM_NAME; options->from && id <= P_NULL_TYPE_ALL; id++)
        request_want(&command->request, id, WANT_ASKED);
    return true;
}

static enum status show_diff(struct command *command)
{
    const struct options *options = command->options;
    const struct diffing *diffing = command->state;
    const struct report *old = redact_if_asked(command, diffing->old);
    struct diff diff = diff_reports(command->arena, &diffing->focus, old, command->report);
    if (command->json)
        add_diff_json(command->json, command->arena, &diff);
    else if (options->html)
        print_diff_html(&command->out, &diffing->focus, &diff,
                        redact_text_if_asked(command, options->old_report),
                        options->from ? redact_text_if_asked(command, options->from)
                                      : "this machine");
    else
        print_diff(&command->out, &diff);
    bool all_named = check_named_devices(command, old, options->old_report);
    return diff_is_empty(&diff) && all_named ? STATUS_DONE : STATUS_FAILED;
}

const struct mode diff_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_IGNORE) | OPTION(O_GET) | OPTION(O_HTML),
    .request = request_diff,
    .obtain = obtain_both,
    .show = show_diff,
};
