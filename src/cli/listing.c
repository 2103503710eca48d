/* The peer's modes, and --get. */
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

void request_listing(struct command *command)
{
    const struct options *options = command->options;
    struct request *request = &command->request;
    bool narrowed = request_is_narrowed(request);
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

enum status show_listing(struct command *command)
{
    struct listing listing = command->options->listing;
    if (command->json) {
        json_object_put(command->json);
        command->json =
            report_to_json(command->report, &command->request,
                           listing.names_only && !listing.filtered ? JSON_NAMES : JSON_PLAIN);
    } else {
        print_listing(&command->out, command->report, &command->request, listing);
    }
    return STATUS_DONE;
}

void request_values(struct command *command)
{
    EACH(id, command->options->gets) {
        request_want(&command->request, *id, WANT_ASKED);
        request_want(&command->request, prop_twin(*id), WANT_ASKED);
    }
    if (command->json)
        request_want(&command->request, P_CL_DEVICE_NAME, WANT_ASKED);
}

/* Returns the state of the value. A device with none keeps its line, which is then empty. */
static enum answer_state show_value(struct command *command, const struct chosen *chosen,
                                    enum prop_id wanted, json_object *json)
{
    const struct object *object = owner_of(chosen->platform, chosen->device, wanted);
    enum prop_id id = row_in_force(object, wanted);
    enum answer_state state = state_of(object, id);
    if (json)
        json_put(json, props[wanted].name,
                 state == ANSWER_VALUE ? value_to_json(command->arena, object, id) : NULL);
    else if (state == ANSWER_VALUE)
        text_add_shown(&command->out.text, raw_text(command->arena, object, id));
    if (state != ANSWER_VALUE && !json)
        complain(command, "device %d:%d: %s: %s", chosen->platform->number, chosen->device->number,
                 props[wanted].name, brief_text(command->arena, object, id));
    return state;
}

enum status show_values(struct command *command)
{
    chosen_list devices = request_choose(&command->request, command->report);
    json_object *array = command->json ? json_put_array(command->json, "values") : NULL;
    bool any_value = false;
    bool any_failed = false;
    EACH(chosen, devices) {
        json_object *json = array ? device_to_json(chosen) : NULL;
        EACH(id, command->options->gets) {
            text_add(&command->out.text, !json && id > command->options->gets.items ? "\t" : "");
            enum answer_state state = show_value(command, chosen, *id, json);
            any_value |= state == ANSWER_VALUE;
            any_failed |= state > ANSWER_VALUE;
        }
        if (array)
            json_object_array_add(array, json);
        else
            page_end_line(&command->out);
    }
    return any_value && !any_failed ? STATUS_DONE : STATUS_FAILED;
}
