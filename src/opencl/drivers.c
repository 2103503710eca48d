/* Goes behind the loader, which says nothing of its drivers: which library serves a platform, and
 * why a registered one has none. */
#include "session.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_mapped(const void *address)
{
    size_t offset = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    return address && msync((char *)address - offset, 1, MS_ASYNC) == 0;
}

/* An ICD's handles begin with a pointer to its functions. A vendor's own libOpenCL may hand out
 * plain numbers. */
const char *library_of(cl_platform_id platform)
{
    if (!is_mapped(platform))
        return NULL;
    void **dispatch = *(void ***)platform;
    const char *file = is_mapped(dispatch) ? file_of(dispatch[1]) : NULL;
    return file ? file : file_of(dispatch);
}

static enum driver_link try_listing(struct caller *caller, void *library, cl_int *error)
{
    static const char entry_point[] = "clIcdGetPlatformIDsKHR";
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *);
    *(void **)&list = extension_function(caller, library, entry_point);
    if (!list)
        return LINK_ENTRY_POINT;
    cl_uint count = 0;
    caller_enter(caller, entry_point);
    *error = list(0, NULL, &count);
    return *error || !count ? LINK_PLATFORM : LINK_ACCEPTANCE;
}

void ask_absent_drivers(struct session *session, struct caller *caller)
{
    const struct report *report = session->report;
    if (!report->platforms.count || session->collection->libraries.count <= report->platforms.count)
        return;
    EACH(name, session->collection->libraries) {
        /* Intel's GPU driver has returned various errors to say that there is no GPU. */
        void *library = strstr(*name, "libigdrcl") ? NULL : dlopen(*name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        cl_int error = CL_SUCCESS;
        try_listing(caller, library, &error);
        if (error && error != PLATFORM_NOT_FOUND && error != CL_DEVICE_NOT_FOUND)
            session->sink->failure(session->sink->context,
                                   &(struct failure){.kind = FAILURE_ERROR,
                                                     .code = error,
                                                     .place = caller->slot->place,
                                                     .call = caller->slot->call,
                                                     .library = *name});
        dlclose(library);
    }
}

void examine_last_driver(struct session *session, struct caller *caller)
{
    const string_list *libraries = &session->collection->libraries;
    if (!libraries->count || !begin_if_due(session, caller, &(struct target){0}, P_DRIVER_LINK))
        return;
    const char *name = libraries->items[libraries->count - 1];
    /* The Khronos loader binds every symbol at once, and ocl-icd only those that are called. */
    caller_enter(caller, "dlopen");
    void *library = dlopen(name, RTLD_NOW);
    struct answer answer =
        text_answer(&caller->scratch, library ? "" : arena_copy(&caller->scratch, dlerror()));
    library = library ? library : dlopen(name, RTLD_LAZY);
    cl_int error = CL_SUCCESS;
    enum driver_link link = library ? try_listing(caller, library, &error) : LINK_LOAD;
    const uint64_t numbers[] = {link, (uint32_t)error};
    answer.numbers = numbers;
    answer.count = COUNT_OF(numbers);
    emit(session, caller, answer);
}
