/* Opens libOpenCL, and asks it about itself. */
#include "session.h"

#include <dlfcn.h>

#ifdef __ANDROID__
static const char loader_name[] = "libOpenCL.so";
#else
static const char loader_name[] = "libOpenCL.so.1";
#endif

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
                      {"clSetContextDestructorCallback", 0x30}};
    unsigned version = 0x10;
    for (size_t i = 0; i < COUNT_OF(milestones) && dlsym(library, milestones[i].function); i++)
        version = milestones[i].version;
    return version;
}

/* Through the global scope, so that tracers which preload these functions work as with any program:
 * `oclgrind clinfo` is one. */
static bool find_functions(struct opencl *api)
{
    bool found = true;
#define FIND(function) found &= (*(void **)&api->function = dlsym(RTLD_DEFAULT, #function)) != NULL;
    OPENCL_RUNTIME_FUNCTIONS(FIND)
    api->has_runtime = found;
    found = true;
    OPENCL_LISTING_FUNCTIONS(FIND)
#undef FIND
    return found;
}

const char *file_of(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && *info.dli_fname ? info.dli_fname : NULL;
}

bool open_loader(struct session *session, struct caller *caller)
{
    const char *name = session->collection->loader ? session->collection->loader : loader_name;
    struct opencl *api = &session->api;
    caller_begin(caller, place_of(NULL, NULL, P_PLATFORM_COUNT));
    caller_enter(caller, "dlopen");
    /* Global, as when a program links to it: drivers can tell the difference. */
    api->library = dlopen(name, RTLD_LAZY | RTLD_GLOBAL);
    if (!api->library || !find_functions(api)) {
        const char *why = api->library
                              ? arena_printf(&caller->scratch, "%s lacks OpenCL's functions", name)
                              : dlerror();
        emit_at(session, place_of(NULL, NULL, P_LOADER_ERROR), text_answer(&caller->scratch, why));
        emit(session, caller, number_answer(&caller->scratch, 0));
        return false;
    }
    const char *path = file_of(dlsym(api->library, "clGetPlatformIDs"));
    emit_at(session, place_of(NULL, NULL, P_LOADER_PATH),
            text_answer(&caller->scratch, path ? path : name));
    emit_at(session, place_of(NULL, NULL, P_LOADER_EXPORTS),
            number_answer(&caller->scratch, exported_version(api->library)));
    return true;
}

void *extension_function(struct caller *caller, void *library, const char *name)
{
    void *(*look_up)(const char *);
    *(void **)&look_up = dlsym(library, "clGetExtensionFunctionAddress");
    caller_enter(caller, "clGetExtensionFunctionAddress");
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
        if (!begin_if_due(session, caller, &(struct target){0}, id))
            continue;
        getter.handles[0] = extension_function(caller, RTLD_DEFAULT, getter.name);
        if (!getter.handles[0])
            return;
        emit(session, caller, query(caller, getter, &props[id]));
    }
}
