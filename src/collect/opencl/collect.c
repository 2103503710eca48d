/* Decides what to ask, and in which order. */
#include "session.h"

typedef LIST(struct target) target_list;

/* After a hang, the same call on the driver's other devices and any call on the same device are
 * the likeliest to hang too. They go last, and all at once, so that they share one time limit. */
static bool is_deferred(const struct session *session, struct place place)
{
    EACH(hang, session->hangs)
        if (session->deferring && hang->platform == place.platform &&
            (hang->item == place.item || prop_scope(place.item) == SCOPE_ROOT ||
             (hang->device == place.device && place.device != NOWHERE)))
            return true;
    return false;
}

static const struct object *object_of(const struct session *session, const struct target *target,
                                      enum prop_id id)
{
    return prop_scope(id) == SCOPE_ROOT ? &session->report->root
                                        : owner_of(target->platform, target->device, id);
}

bool begin_if_due(struct session *session, struct caller *caller, const struct target *target,
                  enum prop_id id)
{
    const struct object *object = object_of(session, target, id);
    if (!session->request->wants[id] || answer_of(object, id)->state != ANSWER_NOT_ASKED)
        return false;
    enum gate_state gate = gate_of(object, id);
    if (gate == GATE_UNKNOWN ||
        (gate == GATE_SHUT &&
         (session->request->breadth == BREADTH_ADVERTISED || !prop_is_query(id))))
        return false;
    struct place place = place_of(target->platform, target->device, (int)id);
    place.forced = gate == GATE_SHUT;
    if (is_deferred(session, place) || (place.offline && !(props[id].flags & PROP_OFFLINE)) ||
        (target->platform && target->platform->abandoned))
        return false;
    caller_begin(caller, place);
    return true;
}

static void ask(struct session *session, struct caller *caller, const struct target *target,
                enum prop_id id)
{
    if (!prop_is_query(id) || (props[id].flags & PROP_COSTLY) ||
        !begin_if_due(session, caller, target, id))
        return;
    struct answer answer = query(
        caller, target->device ? device_getter(target->handle) : platform_getter(target->handle),
        &props[id]);
    /* NVIDIA gives stale memory for a LUID that it says is not valid. */
    if (props[id].valid_if && !number_of(&target->device->object, props[id].valid_if, true))
        answer.numbers = arena_array(&caller->scratch, answer.count, sizeof *answer.numbers);
    /* CL_INVALID_VALUE is how a driver says that it has no such query. Sound ones do, even for
     * extensions that they advertise: NVIDIA's for its semaphore types. */
    if (answer.error != CL_INVALID_VALUE)
        emit_failure(session, caller, answer);
    emit(session, caller, answer);
}

static void ask_rows(struct session *session, struct caller *caller, const struct target *target,
                     unsigned want)
{
    /* Any other input of a gate stands above the rows that it opens; a test holds the table to it.
     */
    static const enum prop_id first[] = {P_CL_PLATFORM_VERSION, P_CL_PLATFORM_EXTENSIONS,
                                         P_CL_DEVICE_VERSION, P_CL_DEVICE_EXTENSIONS,
                                         P_CL_DEVICE_EXTENSIONS_WITH_VERSION};
    enum scope scope = target->device ? SCOPE_DEVICE : SCOPE_PLATFORM;
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (prop_scope(first[i]) == scope && (session->request->wants[first[i]] & want))
            ask(session, caller, target, first[i]);
    const struct object *object = object_of(session, target, scope_start(scope));
    const char *absent = NULL;
    EACH_PROP_OF(id, scope) {
        /* A vendor's rows come in runs, and one search for the extension settles a whole run. */
        const struct gate *gate = &props[id].gate;
        const char *only = gate->version || gate->extensions[1] ? NULL : gate->extensions[0];
        if (!(session->request->wants[id] & want) || (only && only == absent))
            continue;
        if (only && session->request->breadth == BREADTH_ADVERTISED && !has_extension(object, only))
            absent = only;
        else
            ask(session, caller, target, id);
    }
    arena_free(&caller->scratch);
}

/* Returns whether the request keeps the device. */
static bool ask_device(struct session *session, struct caller *caller, const struct target *target)
{
    const struct request *request = session->request;
    if (request->keep) {
        ask_rows(session, caller, target, WANT_FIRST);
        if (request->wants[P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE] & WANT_FIRST)
            probe_device(session, caller, target);
        if (!request_keeps_device(request, target->platform, target->device))
            return false;
    }
    ask_rows(session, caller, target, WANT_ASKED);
    return true;
}

static void add_targets(struct session *session, target_list *targets,
                        const struct platform *platform, const device_list *devices,
                        cl_device_id *handles)
{
    EACH(device, *devices)
        if (handles && handles[device->number] &&
            request_names_device(session->request, platform, device))
            LIST_ADD(&session->arena, *targets,
                     (struct target){platform, device, handles[device->number]});
}

static target_list ask_platforms(struct session *session, struct caller *caller)
{
    target_list devices = {0};
    EACH(platform, session->report->platforms) {
        struct handles *handles = &session->handles[platform->number];
        if (!handles->present || !request_names_platform(session->request, platform))
            continue;
        ask_rows(session, caller, &(struct target){platform, NULL, handles->platform}, WANT_ASKED);
        list_devices(session, caller, platform);
        add_targets(session, &devices, platform, &platform->online, handles->online);
        add_targets(session, &devices, platform, &platform->offline, handles->offline);
    }
    return devices;
}

/* A target with no device stands for the NULL-platform calls. */
static void finish_target(struct session *session, struct caller *caller,
                          const struct target *target)
{
    if (!target->device) {
        find_null_platform(session, caller);
        ask_null_calls(session, caller);
    } else if (ask_device(session, caller, target)) {
        probe_device(session, caller, target);
    }
}

static void run_tasks(struct session *session, struct caller *caller, const struct target *target)
{
    const struct tasks *tasks = session->request->tasks;
    if (!request_keeps_device(session->request, target->platform, target->device))
        return;
    for (size_t i = 0; i < tasks->count; i++) {
        struct place place = place_of(target->platform, target->device, (int)(PROP_COUNT + i));
        if (place.offline || report_answer_at(session->report, place)->state != ANSWER_NOT_ASKED)
            continue;
        caller_begin(caller, place);
        caller->device = target->handle;
        emit(session, caller,
             session->api.has_runtime ? tasks->items[i].run(caller, &target->device->object)
                                      : error_answer(CL_INVALID_OPERATION));
        arena_free(&caller->scratch);
    }
    if (caller->context)
        CL(caller, clReleaseContext, caller->context);
    caller->context = NULL;
}

static void ask_everything(struct session *session, struct caller *caller)
{
    const uint8_t *wants = session->request->wants;
    target_list devices = ask_platforms(session, caller);
    target_list to_probe = {0};
    EACH(target, devices)
        if (ask_device(session, caller, target) &&
            (wants[P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE] || wants[P_IMAGE_FORMATS]))
            LIST_ADD(&session->arena, to_probe, *target);
    ask_loader_info(session, caller);
    find_null_platform(session, caller);
    run_overlapped(session, caller, to_probe.items, to_probe.count, probe_device);
    ask_null_calls(session, caller);

    if (session->hangs.count) {
        target_list late = {0};
        LIST_ADD(&session->arena, late, (struct target){0});
        EACH(target, devices)
            LIST_ADD(&session->arena, late, *target);
        session->deferring = false;
        /* The job that would choose them runs beside the others, which must not read them. */
        session->shares_contexts = false;
        run_overlapped(session, caller, late.items, late.count, finish_target);
        ask_loader_info(session, caller);
    }
    const struct tasks *tasks = session->request->tasks;
    if (tasks && tasks->may_overlap)
        run_overlapped(session, caller, devices.items, devices.count, run_tasks);
    else if (tasks)
        EACH(target, devices)
            run_tasks(session, caller, target);
}

void collect(const struct collection *collection, const struct sink *sink)
{
    struct session session = {.collection = collection,
                              .request = collection->request,
                              .report = collection->report,
                              .sink = sink,
                              .deferring = true,
                              .shares_contexts = true};
    session.sink_lock = lock_new(&session.arena);
    EACH(failure, collection->report->failures)
        if (failure->kind == FAILURE_TIMEOUT && failure->place.item < PROP_COUNT &&
            failure->place.platform != NOWHERE)
            LIST_ADD(&session.arena, session.hangs, failure->place);
    struct caller caller = caller_open(&session, 0);
    if (open_loader(&session, &caller) && list_platforms(&session, &caller))
        ask_everything(&session, &caller);
    EACH(platform, session.report->platforms) {
        if (!session.handles || !session.handles[platform->number].offline_context)
            continue;
        caller_begin(&caller, place_of(platform, NULL, P_OFFLINE_COUNT));
        CL(&caller, clReleaseContext, session.handles[platform->number].offline_context);
    }
    caller_close(&caller);
    arena_free(&session.arena);
}
