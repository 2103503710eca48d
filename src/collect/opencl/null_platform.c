/* What the calls that take a NULL platform do on this machine. Each result comes from that call. */
#include "session.h"

static bool begin_null_call(struct session *session, struct caller *caller, enum prop_id id,
                            int platform)
{
    if (session->bypassing || !report_platform_count(session->report))
        return false;
    struct queried queried = {
        .platform = platform == NOWHERE ? NULL : &session->report->platforms.items[platform]};
    return begin_if_due(session, caller, &queried, id);
}

/* A value that holds the number of the device's platform, if that is one of the report's. */
static struct answer platform_answer(struct session *session, struct caller *caller,
                                     cl_device_id device)
{
    struct answer owner = query(caller, device_getter(device), &props[P_CL_DEVICE_PLATFORM]);
    for (size_t i = 0; owner.count && i < report_platform_count(session->report); i++)
        if (session->handles[i].present &&
            (uintptr_t)session->handles[i].platform == owner.numbers[0])
            return number_answer(&caller->scratch, i);
    return (struct answer){.state = ANSWER_VALUE};
}

static struct answer null_devices(struct session *session, struct caller *caller)
{
    cl_device_id first = NULL;
    cl_int error = CL(caller, clGetDeviceIDs, NULL, CL_DEVICE_TYPE_ALL, 1, &first, NULL);
    if (error || !first)
        return error_answer(error ? error : CL_DEVICE_NOT_FOUND);
    return platform_answer(session, caller, first);
}

static void choose_context_devices(struct session *session, int default_platform)
{
    for (size_t i = report_platform_count(session->report); i--;)
        if (session->handles[i].online && session->handles[i].online[0])
            session->null_contexts[(int)i != default_platform] =
                (struct null_context){session->handles[i].online[0], (int)i};
}

void find_null_platform(struct session *session, struct caller *caller)
{
    const struct object *root = &session->report->root;
    /* Both loaders use the first platform, unless ocl-icd is told otherwise. */
    session->null_platform =
        variable_in(session->collection->environment, "OCL_ICD_DEFAULT_PLATFORM") ? NOWHERE : 0;
    if (begin_null_call(session, caller, P_NULL_DEVICES, session->null_platform))
        emit(session, caller, null_devices(session, caller));
    uint64_t found = number_of(root, P_NULL_DEVICES, UINT64_MAX);
    if (found < report_platform_count(session->report))
        session->null_platform = (int)found;
    if (answer_of(root, P_NULL_DEVICES)->state != ANSWER_NOT_ASKED)
        choose_context_devices(session, found < MAX_PLATFORMS ? (int)found : NOWHERE);
}

cl_context create_plain_context(struct session *session, struct caller *caller, cl_int *error)
{
    cl_context context = CL(caller, clCreateContext, NULL, 1, &caller->device, NULL, NULL, error);
    for (int i = 0; i < 2; i++) {
        const struct null_context *same = &session->null_contexts[i];
        bool is_that_call = caller->slot->place.item == P_NULL_CONTEXT_DEFAULT + i;
        if (is_that_call || (session->shares_contexts && same->device == caller->device))
            emit_at(session, place_of(NULL, NULL, P_NULL_CONTEXT_DEFAULT + i),
                    context ? number_answer(&caller->scratch, (uint64_t)same->platform)
                            : error_answer(*error));
    }
    return context;
}

static struct answer describe_context(struct session *session, struct caller *caller,
                                      cl_context context)
{
    cl_device_id *devices = NULL;
    size_t count = 0;
    cl_int error = context_devices(caller, &caller->scratch, context, &devices, &count);
    if (error || !count)
        return error_answer(error ? error : CL_DEVICE_NOT_FOUND);
    struct answer answer = platform_answer(session, caller, devices[0]);
    const char **names = arena_array(&caller->scratch, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        struct answer name = query(caller, device_getter(devices[i]), &props[P_CL_DEVICE_NAME]);
        if (!name.text_count)
            return name;
        names[i] = name.texts[0];
    }
    answer.texts = names;
    answer.text_count = (uint32_t)count;
    return answer;
}

static void ask_context(struct session *session, struct caller *caller, enum prop_id id)
{
    cl_int error = CL_SUCCESS;
    cl_context context = NULL;
    if (id <= P_NULL_CONTEXT_OTHER) {
        const struct null_context *chosen = &session->null_contexts[id - P_NULL_CONTEXT_DEFAULT];
        caller->device = chosen->device;
        if (chosen->device && begin_null_call(session, caller, id, chosen->platform))
            context = create_plain_context(session, caller, &error);
    } else if (begin_null_call(session, caller, id, session->null_platform)) {
        context = CL(caller, clCreateContextFromType, NULL, props[id].id, NULL, NULL, &error);
        emit(session, caller,
             context ? describe_context(session, caller, context) : error_answer(error));
    }
    if (context)
        CL(caller, clReleaseContext, context);
}

void ask_null_calls(struct session *session, struct caller *caller)
{
    if (begin_null_call(session, caller, P_NULL_PLATFORM_NAME, session->null_platform))
        emit(session, caller, query(caller, platform_getter(NULL), &props[P_CL_PLATFORM_NAME]));
    for (enum prop_id id = P_NULL_CONTEXT_DEFAULT;
         session->api.has_runtime && id <= P_NULL_TYPE_ALL; id++)
        ask_context(session, caller, id);
}
