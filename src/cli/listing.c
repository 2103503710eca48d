/* The peer's modes. */
#include "command.h"

#include <string.h>

static bool passes_filters(struct arena *arena, const string_list *filters, enum prop_id id,
                           enum breadth breadth)
{
    const char *name = prop_spelling(arena, props[id].name);
    bool by_part = breadth != BREADTH_ADVERTISED || !(props[id].flags & PROP_OBSCURE);
    EACH(filter, *filters) {
        /* The newer name of a query that prints under its older one counts, when given whole. */
        bool whole = prop_named(*filter) == id ||
                     ((props[id].flags & PROP_OBSCURE) && prop_typed(*filter) == id);
        if (whole || (by_part && strstr(name, *filter)))
            return true;
    }
    return false;
}

static void request_filtered(struct command *command)
{
    const struct options *options = command->options;
    struct request *request = &command->request;
    for (enum prop_id id = 0; id < PROP_COUNT; id++) {
        bool listed = !options->listing.names_only || prop_scope(id) != SCOPE_DEVICE ||
                      id == P_CL_DEVICE_NAME;
        if (prop_is_query(id) && listed &&
            passes_filters(command->arena, &options->prop_filters, id, request->breadth))
            request_want(request, id, WANT_SHOWN);
    }
    request_want(request, P_CL_ICDL_NAME, WANT_ASKED);
    request_want(request, P_LOADER_EXPORTS, WANT_SHOWN);
}

static void adjust_reporting(struct command *command)
{
    const struct options *options = command->options;
    command->reporting.hints_at_cause =
        !options->listing.raw && (!options->listing.names_only || command->err.width);
    /* Conditions and the page are ours, so no script written for the peer has them. */
    if (options->min_devices || options->selection.count || options->sink != SINK_TEXT)
        command->reporting.failures = FAILURES_FAIL;
}

static void request_listing(struct command *command)
{
    const struct options *options = command->options;
    struct request *request = &command->request;
    bool narrowed = request_is_narrowed(request);
    adjust_reporting(command);
    if (request->offline)
        request_want(request, P_OFFLINE_COUNT, WANT_ASKED);
    if (options->listing.raw && !options->json && !options->listing.names_only)
        request_want(request, P_CL_PLATFORM_ICD_SUFFIX_KHR, WANT_ASKED);
    if (options->listing.filtered) {
        request_filtered(command);
        return;
    }
    request_want(request, P_CL_PLATFORM_NAME, WANT_ASKED);
    if (options->listing.names_only) {
        request_want(request, P_CL_DEVICE_NAME, WANT_SHOWN);
        return;
    }
    request_want_scope(request, SCOPE_DEVICE, WANT_SHOWN);
    if (!narrowed || (options->json && request->keep))
        request_want_scope(request, SCOPE_PLATFORM, WANT_SHOWN);
    if (!narrowed) {
        request_want_scope(request, SCOPE_ROOT, WANT_SHOWN);
        request_want(request, P_LOADER_EXPORTS, WANT_SHOWN);
    }
    if (!narrowed && !options->json && !options->listing.raw)
        request_want_null_calls(request);
}

static bool obtain_listed(struct command *command)
{
    const struct options *options = command->options;
    /* A page of the whole report starts with the doctor's findings. */
    if (options->sink == SINK_TEXT || options->listing.filtered || options->listing.names_only ||
        options->no_isolate)
        return obtain_shown(command);
    struct request asked = doctor_request();
    asked.breadth = command->request.breadth;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        asked.wants[id] |= command->request.wants[id];
    if (!obtain_asked(command, asked))
        return false;
    diagnose_report(command);
    return true;
}

static void write_listing_json(struct command *command)
{
    struct listing listing = command->options->listing;
    struct page *out = &command->out;
    write_report_json((struct json_sink){&out->text, out->drain, out->drain_context},
                      command->report, &command->request,
                      listing.names_only && !listing.filtered ? JSON_NAMES : JSON_PLAIN,
                      command->json);
}

static void print_listed(struct command *command)
{
    print_listing(&command->out, command->report, &command->request, command->options->listing);
}

static enum status check_null_platform(struct command *command)
{
    EACH(platform, command->report->platforms) {
        const struct answer *count = answer_of(&platform->object, P_DEVICE_COUNT);
        if (platform->is_null && request_names_platform(&command->request, platform) &&
            count->state == ANSWER_ERROR) {
            complain(command, "the NULL platform gives %s for the number of devices : error %d",
                     opencl_error_name(count->error), (int)count->error);
            return STATUS_FAILED;
        }
    }
    return STATUS_DONE;
}

const struct mode listing_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_LIST) | OPTION(O_PROP) | OPTION(O_HTML),
    .reporting = {.failures = FAILURES_AS_PEER, .json_has_failures = true},
    .request = request_listing,
    .obtain = obtain_listed,
    .show = check_null_platform,
    .print = print_listed,
    .write_json = write_listing_json,
};
