/* --diff. */
#include "focus.h"

#include <string.h>

struct diffing {
    struct focus focus;
    struct report *old;
    struct diff diff;
};

static void request_diff(struct command *command)
{
    request_from(command, doctor_request());
    /* A diff of two files is about their difference alone. */
    if (command->options->from)
        command->reporting.failures = FAILURES_GRADED;
}

/* This machine is put to the tests that the old report had, so that a new fault shows. */
static bool obtain_live(struct command *command, const struct focus *focus,
                        const struct report *old)
{
    struct request *request = &command->request;
    bool diagnoses =
        old->diagnosis && (focus->aspects & ASPECT_FAILURES) && !command->options->no_isolate;
    EACH(id, command->options->gets)
        request_want(request, *id, WANT_ASKED);
    /* Image formats cost a context for each device, and only a saved report has them. */
    if (focus->rows[P_IMAGE_FORMATS] && old->source == SOURCE_SAVED)
        request_want(request, P_IMAGE_FORMATS, WANT_ASKED);
    if ((focus->aspects & ASPECT_SELF_TEST) && run_time(old, RUN_SELF_TEST))
        request->runs |= RUN_BIT(RUN_SELF_TEST);
    if (!diagnoses)
        memset(&request->wants[P_NULL_PLATFORM_NAME], 0,
               P_NULL_TYPE_ALL + 1 - P_NULL_PLATFORM_NAME);
    /* The doctor looks at the whole machine, whichever devices are chosen. */
    struct request whole = {0};
    memcpy(whole.wants, request->wants, sizeof whole.wants);
    if (!obtain_asked(command, diagnoses ? whole : *request))
        return false;
    if (diagnoses)
        diagnose_report(command);
    else if (old->host)
        describe_host(command->report, &command->host);
    return true;
}

static bool obtain_both(struct command *command)
{
    struct diffing *diffing = command->state = arena_array(command->arena, 1, sizeof *diffing);
    if (!choose_focus(command, true, &diffing->focus))
        return false;
    diffing->old = read_report_file(command, command->options->old_report);
    if (!diffing->old)
        return false;
    bool obtained = command->options->from ? obtain_shown(command)
                                           : obtain_live(command, &diffing->focus, diffing->old);
    if (!obtained)
        return false;
    find_errors(&diffing->focus, diffing->old);
    find_errors(&diffing->focus, command->report);
    return true;
}

static enum status show_diff(struct command *command)
{
    const struct options *options = command->options;
    struct diffing *diffing = command->state;
    const struct report *old = redact_if_asked(command, diffing->old);
    const char *old_name = redact_text_if_asked(command, options->old_report);
    const char *new_name =
        options->from ? redact_text_if_asked(command, options->from) : "this machine";
    if (strcmp(last_part(old_name), last_part(new_name)) != 0) {
        old_name = last_part(old_name);
        new_name = last_part(new_name);
    }
    old = redacted_like(command, old, command->report);
    diffing->diff = diff_reports(command->arena, &diffing->focus, old,
                                 redacted_like(command, command->report, old));
    describe_diff(&command->document, &diffing->diff, old_name, new_name);
    describe_diff_sheets(&command->document.body, &diffing->focus, &diffing->diff, old_name,
                         new_name);
    if (diff_has_no_device(&diffing->diff) && !request_is_narrowed(&command->request))
        complain(command, "there is no device to compare, on either side; --doctor says why");
    bool all_named = check_named_devices(command, old, options->old_report);
    return diff_passes(&diffing->diff) && all_named ? STATUS_DONE : STATUS_FAILED;
}

static void add_json(struct command *command)
{
    const struct diffing *diffing = command->state;
    add_diff_json(command->json, command->arena, &diffing->diff);
}

const struct mode diff_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_IGNORE) | OPTION(O_GET) | OPTION(O_HTML) | OPTION(O_JUNIT),
    .request = request_diff,
    .obtain = obtain_both,
    .show = show_diff,
    .add_json = add_json,
};
