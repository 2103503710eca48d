#include "clinfo/request.h"

void request_want(struct request *request, enum prop_id id, unsigned want)
{
    /* Gates are two deep at most: an input may have a gate, whose own inputs have none. */
    unsigned passed_on = WANT_ASKED | (want & WANT_FIRST);
    enum prop_id inputs[4];
    request->wants[id] |= want | WANT_ASKED;
    if (props[id].gate.platform_version)
        request->wants[P_CL_PLATFORM_VERSION] |= WANT_ASKED;
    /* The version tells which image types and kinds of access there are to ask about. */
    if (id == P_IMAGE_FORMATS)
        request->wants[P_CL_DEVICE_VERSION] |= WANT_ASKED;
    for (size_t i = gate_inputs(id, inputs); i--;) {
        enum prop_id deeper[4];
        request->wants[inputs[i]] |= passed_on;
        for (size_t j = gate_inputs(inputs[i], deeper); j--;)
            request->wants[deeper[j]] |= passed_on;
    }
}

void request_want_scope(struct request *request, enum scope scope, unsigned want)
{
    EACH_PROP_OF(id, scope)
        if (prop_is_query(id) &&
            (request->breadth != BREADTH_ADVERTISED || !(props[id].flags & PROP_OBSCURE)))
            request_want(request, id, want);
}

void request_want_null_calls(struct request *request)
{
    request_want(request, P_CL_PLATFORM_NAME, WANT_ASKED);
    for (enum prop_id id = P_NULL_PLATFORM_NAME; id <= P_NULL_TYPE_ALL; id++)
        request_want(request, id, WANT_SHOWN);
}

static struct request showing_all_rows(struct request request)
{
    for (enum scope scope = SCOPE_PLATFORM; scope <= SCOPE_ROOT; scope++)
        request_want_scope(&request, scope, WANT_SHOWN);
    request_want_null_calls(&request);
    request_want(&request, P_LOADER_EXPORTS, WANT_SHOWN);
    return request;
}

struct request request_for_listing(void)
{
    return showing_all_rows((struct request){0});
}

struct request request_for_everything(void)
{
    struct request request = showing_all_rows(
        (struct request){.breadth = BREADTH_ALL, .offline = true, .null_platform = true});
    request_want(&request, P_OFFLINE_COUNT, WANT_ASKED);
    request_want(&request, P_IMAGE_FORMATS, WANT_SHOWN);
    return request;
}

bool request_is_narrowed(const struct request *request)
{
    return request->devices.count || request->keep;
}

bool request_names_device(const struct request *request, const struct platform *platform,
                          const struct device *device)
{
    if (platform->is_null && !request->null_platform)
        return false;
    EACH(named, request->devices)
        if (named->platform == platform->number && (!device || named->device == device->number))
            return true;
    return !request->devices.count;
}

bool request_names_platform(const struct request *request, const struct platform *platform)
{
    return request_names_device(request, platform, NULL);
}

bool request_keeps_device(const struct request *request, const struct platform *platform,
                          const struct device *device)
{
    return request_names_device(request, platform, device) &&
           (!request->keep || request->keep(request->keep_context, platform, device));
}

bool request_keeps_platform(const struct request *request, const struct platform *platform)
{
    if (!request->keep)
        return request_names_platform(request, platform);
    EACH(device, platform->online)
        if (request_keeps_device(request, platform, device))
            return true;
    EACH(device, platform->offline)
        if (request->offline && request_keeps_device(request, platform, device))
            return true;
    return false;
}

bool request_shows(const struct request *request, const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    if (!(request->wants[id] & WANT_SHOWN) || answer->state < ANSWER_VALUE)
        return false;
    return !answer->forced || request->breadth == BREADTH_ALL ||
           (request->breadth == BREADTH_ANSWERED && answer->state == ANSWER_VALUE);
}

bool request_meets(const struct request *request, const struct report *report,
                   const struct failure *failure)
{
    struct place place = failure->place;
    bool always = place.item == P_PLATFORM_COUNT || place.item == P_EXIT ||
                  place.item == P_DEVICE_COUNT || place.item == P_LIBRARY ||
                  place.item == P_LOADER_PATH || place.item >= PROP_COUNT;
    if (place.item >= PROP_COUNT && report->runs && !request->runs)
        return false;
    if ((!always && !request->wants[place.item]) || (place.offline && !request->offline) ||
        (place.forced && request->breadth == BREADTH_ADVERTISED))
        return false;
    if ((size_t)place.platform >= report->platforms.count ||
        (place.item < PROP_COUNT && prop_scope(place.item) == SCOPE_ROOT))
        return true;
    const struct platform *platform = &report->platforms.items[place.platform];
    const device_list *list = place.offline ? &platform->offline : &platform->online;
    EACH(device, *list) {
        if (device->number != place.device)
            continue;
        if (place.item < PROP_COUNT && (request->wants[place.item] & WANT_FIRST))
            return request_names_device(request, platform, device);
        return request_keeps_device(request, platform, device);
    }
    return request_names_platform(request, platform);
}

chosen_list request_choose(const struct request *request, const struct report *report)
{
    chosen_list chosen = {0};
    EACH(platform, report->platforms)
        EACH(device, platform->online)
            if (request_keeps_device(request, platform, device))
                LIST_ADD(report->arena, chosen, (struct chosen){platform, device});
    return chosen;
}

struct request doctor_request(void)
{
    struct request request = {0};
    for (enum scope scope = SCOPE_PLATFORM; scope <= SCOPE_ROOT; scope++)
        request_want_scope(&request, scope, WANT_ASKED);
    request_want_null_calls(&request);
    return request;
}
