/* Lists platforms and devices, and keeps their handles. */
#include "session.h"

#include <string.h>

enum { CONTEXT_OFFLINE_DEVICES_AMD = 0x403F, DEVICES_IN_A_PLATFORM = 4096 };

static struct answer count_answer(struct caller *caller, cl_int error, size_t count, size_t limit)
{
    if (error)
        return error_answer(error);
    if (count > limit)
        return malformed_answer(caller, arena_printf(&caller->scratch,
                                                     "it claims %zu of them, and the cap is %zu",
                                                     count, limit));
    return number_answer(&caller->scratch, count);
}

/* A worker that carries on must see what the last one saw, or its answers would be misfiled. */
static bool emit_count(struct session *session, struct caller *caller, struct answer count)
{
    const struct answer *known = report_answer_at(session->report, caller->slot->place);
    if (known->state == ANSWER_NOT_ASKED) {
        emit_failure(session, caller, count);
        emit(session, caller, count);
    }
    return count.count && known->count && count.numbers[0] == known->numbers[0];
}

static void list_null_platform(struct session *session, struct caller *caller)
{
    if (!session->request->null_platform || session->bypassing ||
        answer_of(&session->report->root, P_NULL_PLATFORM_LISTED)->state != ANSWER_NOT_ASKED)
        return;
    caller_begin(caller, place_of(NULL, NULL, P_NULL_PLATFORM_LISTED));
    bool listed =
        session->report->platforms.count ||
        query(caller, platform_getter(NULL), &props[P_CL_PLATFORM_NAME]).state == ANSWER_VALUE;
    emit(session, caller, number_answer(&caller->scratch, listed));
}

static cl_int platforms_of_loader(struct session *session, struct caller *caller,
                                  handle_list *handles)
{
    cl_uint count = 0;
    cl_int error = CL(caller, clGetPlatformIDs, 0, NULL, &count);
    if (error)
        return error == PLATFORM_NOT_FOUND ? CL_SUCCESS : error;
    handles->count = count;
    if (!count || count > MAX_PLATFORMS)
        return CL_SUCCESS;
    handles->items = arena_array(&session->arena, count, sizeof(void *));
    return CL(caller, clGetPlatformIDs, count, (cl_platform_id *)handles->items, NULL);
}

bool list_platforms(struct session *session, struct caller *caller)
{
    struct report *report = session->report;
    session->is_resuming = answer_of(&report->root, P_PLATFORM_COUNT)->state != ANSWER_NOT_ASKED;
    handle_list handles = {0};
    cl_int error = CL_SUCCESS;
    if (session->bypassing)
        handles = platforms_of_drivers(session, caller);
    else
        error = platforms_of_loader(session, caller, &handles);
    struct answer count = count_answer(caller, error, handles.count, MAX_PLATFORMS);
    if (!emit_count(session, caller, count) && !report->separated)
        return false;
    handles.count = count.count ? handles.count : 0;
    session->handles =
        arena_array(&session->arena, report->platforms.count + 1, sizeof *session->handles);
    if (!session->is_resuming)
        ask_absent_drivers(session, caller);
    examine_last_driver(session, caller);
    list_null_platform(session, caller);
    pair_platforms(session, caller, handles);
    if (!session->is_resuming)
        find_registrations(session, caller);
    return true;
}

static void list_online(struct session *session, struct caller *caller,
                        const struct platform *platform)
{
    struct handles *handles = &session->handles[platform->number];
    cl_uint count = 0;
    cl_int error =
        CL(caller, clGetDeviceIDs, handles->platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (error == CL_DEVICE_NOT_FOUND) {
        count = 0;
        error = CL_SUCCESS;
    }
    cl_device_id *devices = (cl_device_id *)caller->buffer;
    bool fetch = !error && count && count <= DEVICES_IN_A_PLATFORM;
    if (fetch) {
        memset(devices, 0, count * sizeof(void *));
        error =
            CL(caller, clGetDeviceIDs, handles->platform, CL_DEVICE_TYPE_ALL, count, devices, NULL);
    }
    struct answer answer = count_answer(caller, error, count, DEVICES_IN_A_PLATFORM);
    if (fetch && !error && !devices[count - 1])
        answer = malformed_answer(caller, "it counts more devices than it hands over");
    if (emit_count(session, caller, answer) && count)
        handles->online = pair_devices(session, caller, &platform->online,
                                       memcpy(arena_array(&session->arena, count, sizeof(void *)),
                                              devices, count * sizeof(void *)));
}

cl_int context_devices(struct caller *caller, struct arena *arena, cl_context context,
                       cl_device_id **devices, size_t *count)
{
    size_t size = 0;
    cl_int error = CL(caller, clGetContextInfo, context, CL_CONTEXT_DEVICES, 0, NULL, &size);
    *count = size / sizeof(void *);
    if (error || *count > DEVICES_IN_A_PLATFORM)
        return error ? error : CL_OUT_OF_RESOURCES;
    *devices = arena_array(arena, *count + 1, sizeof(void *));
    return CL(caller, clGetContextInfo, context, CL_CONTEXT_DEVICES, size, *devices, NULL);
}

static void list_offline(struct session *session, struct caller *caller,
                         const struct platform *platform)
{
    struct handles *handles = &session->handles[platform->number];
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)handles->platform,
                                                CONTEXT_OFFLINE_DEVICES_AMD, 1, 0};
    cl_int error = CL_SUCCESS;
    cl_device_id *devices = NULL;
    size_t count = 0;
    handles->offline_context =
        CL(caller, clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &error);
    if (handles->offline_context)
        error =
            context_devices(caller, &session->arena, handles->offline_context, &devices, &count);
    if (error == CL_DEVICE_NOT_FOUND)
        error = CL_SUCCESS;
    if (emit_count(session, caller, count_answer(caller, error, count, DEVICES_IN_A_PLATFORM)))
        handles->offline = pair_devices(session, caller, &platform->offline, devices);
}

void list_devices(struct session *session, struct caller *caller, const struct platform *platform)
{
    const struct object *object = &platform->object;
    if (answer_failed(answer_of(object, P_DEVICE_COUNT)))
        return;
    caller_begin(caller, place_of(platform, NULL, P_DEVICE_COUNT));
    list_online(session, caller, platform);
    if (session->request->offline && session->api.has_runtime &&
        gate_of(object, P_OFFLINE_COUNT) == GATE_OPEN &&
        !answer_failed(answer_of(object, P_OFFLINE_COUNT))) {
        caller_begin(caller, place_of(platform, NULL, P_OFFLINE_COUNT));
        list_offline(session, caller, platform);
    }
}
