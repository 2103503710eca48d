/* Opens libOpenCL, and asks it about itself. */
#include "session.h"

#include <stdio.h>

static unsigned exported_version(void *library)
{
    static const struct {
        const char *function;
        unsigned version;
    } milestones[] = {{"clCreateSubBuffer", 0x11},
                      {"clCreateImage", 0x12},
                      {"clSVMAlloc", 0x20},
                      {"clGetHostTimer", 0x21},
                      {"clSetProgramSpecializationConstant", 0x22},
                      {"clSetContextDestructorCallback", 0x30},
                      {"clGetKernelSuggestedLocalWorkSize", 0x31}};
    unsigned version = 0x10;
    for (size_t i = 0; i < COUNT_OF(milestones) && library_symbol(library, milestones[i].function);
         i++)
        version = milestones[i].version;
    return version;
}

/* Through the global scope, so that tracers which preload these functions work as with any program:
 * `oclgrind clinfo` is one. */
static bool find_functions(struct opencl *api)
{
    bool found = true;
#define FIND(function, place)                                                                      \
    found &= (*(void **)&api->function = linked_symbol(api->library, #function)) != NULL;
    OPENCL_RUNTIME_FUNCTIONS(FIND)
    api->has_runtime = found;
    found = true;
    OPENCL_LISTING_FUNCTIONS(FIND)
#undef FIND
    return found;
}

static const char *interceptor_of(struct arena *arena, const struct opencl *api)
{
#define NAME(function, place) #function,
    static const char *const names[] = {OPENCL_LISTING_FUNCTIONS(NAME)};
#undef NAME
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        void *taken = linked_symbol(api->library, names[i]);
        if (taken != library_symbol(api->library, names[i]))
            return library_at(arena, taken);
    }
    return NULL;
}

static void preload(struct session *session, struct caller *caller)
{
    EACH(name, session->collection->preloaded) {
        caller_enter(caller, "dlopen");
        if (!library_open(*name, LIBRARY_GLOBAL))
            fprintf(stderr, "%s\n", library_error(&caller->scratch, *name));
    }
}

/* Returns NULL, or why the first of the names gives no loader. */
static const char *open_any(struct opencl *api, struct caller *caller, const char *const *names)
{
    const char *why = NULL;
    for (; *names; names++) {
        caller_enter(caller, "dlopen");
        /* Global, as when a program links to it: drivers can tell the difference. */
        api->library = library_open(*names, LIBRARY_GLOBAL);
        if (api->library && find_functions(api))
            return NULL;
        if (!why)
            why = api->library
                      ? arena_printf(&caller->scratch, "%s lacks OpenCL's functions", *names)
                      : library_error(&caller->scratch, *names);
    }
    return why;
}

bool open_loader(struct session *session, struct caller *caller)
{
    const struct collection *collection = session->collection;
    const char *const chosen[] = {collection->loader, NULL};
    const char *const *names = collection->loader ? chosen : loader_names;
    struct opencl *api = &session->api;
    caller_begin(caller, place_of(NULL, NULL, P_PLATFORM_COUNT));
    preload(session, caller);
    const char *why = open_any(api, caller, names);
    if (why) {
        emit_at(session, place_of(NULL, NULL, P_LOADER_ERROR), text_answer(&caller->scratch, why));
        emit(session, caller, number_answer(&caller->scratch, 0));
        return false;
    }
    const char *path = library_path(&caller->scratch, api->library);
    path = path ? path : *names;
    emit_at(session, place_of(NULL, NULL, P_LOADER_PATH), text_answer(&caller->scratch, path));
    const char *interceptor = interceptor_of(&caller->scratch, api);
    if (interceptor)
        emit_at(session, place_of(NULL, NULL, P_INTERCEPTOR),
                text_answer(&caller->scratch, interceptor));
    emit_at(session, place_of(NULL, NULL, P_LOADER_EXPORTS),
            number_answer(&caller->scratch, exported_version(api->library)));
    session->bypassing = collection->bypasses && collection->bypasses(path);
    return true;
}

void *extension_function(struct caller *caller, void *library, const char *name)
{
    static const char function[] = "clGetExtensionFunctionAddress";
    void *(*look_up)(const char *);
    *(void **)&look_up = library == caller->session->api.library
                             ? linked_symbol(library, function)
                             : library_symbol(library, function);
    caller_enter(caller, function);
    return look_up ? look_up(name) : NULL;
}

static cl_int get_loader_info(const struct opencl *api, void *const *handles, cl_uint id,
                              size_t size, void *value, size_t *size_out)
{
    (void)api;
    cl_int (*get)(cl_uint, size_t, void *, size_t *);
    *(void **)&get = handles[0];
    return get(id, size, value, size_out);
}

void ask_loader_info(struct session *session, struct caller *caller)
{
    struct getter getter = {.name = "clGetICDLoaderInfoOCLICD", .get = get_loader_info};
    for (enum prop_id id = P_CL_ICDL_NAME; id <= P_CL_ICDL_OCL_VERSION; id++) {
        if (session->bypassing || !begin_if_due(session, caller, &(struct queried){0}, id))
            continue;
        getter.handles[0] = extension_function(caller, session->api.library, getter.name);
        if (!getter.handles[0])
            return;
        emit(session, caller, query(caller, getter, &props[id]));
    }
}
