/* Goes behind the loader, which says nothing of its drivers: which library serves a platform, and
 * why a registered one has none. */
#include "session.h"

#include <string.h>

enum { PLATFORMS_IN_A_DRIVER = 64 };

/* An ICD's handles begin with a pointer to its functions. A vendor's own libOpenCL may hand out
 * plain numbers. */
static void **dispatch_table_of(cl_platform_id platform)
{
    void **table = address_is_mapped(platform) ? *(void ***)platform : NULL;
    return address_is_mapped(table) ? table : NULL;
}

const char *library_of(struct arena *arena, cl_platform_id platform)
{
    void **table = dispatch_table_of(platform);
    const char *file = table ? library_at(arena, table[1]) : NULL;
    return file || !table ? file : library_at(arena, table);
}

bool is_icd_2(cl_platform_id platform)
{
    enum { FIRST_TAG = 0, SECOND_TAG = 31 };
    /* "OPENCL31", or its last four letters. */
    const uintptr_t tag = (uintptr_t)UINT64_C(0x4F50454E434C3331);
    void **table = dispatch_table_of(platform);
    return table && (uintptr_t)table[FIRST_TAG] == tag && (uintptr_t)table[SECOND_TAG] == tag;
}

/* A driver of cl_khr_icd 2.0 may leave its table empty, and gives its functions by name. */
static const struct opencl *take_functions(struct caller *caller, void *library,
                                           cl_platform_id platform)
{
    static const char by_name[] = "clIcdGetFunctionAddressForPlatformKHR";
    void *(*look_up)(cl_platform_id, const char *) = NULL;
    if (is_icd_2(platform))
        *(void **)&look_up = extension_function(caller, library, by_name);
    void **table = dispatch_table_of(platform);
    struct opencl *api = arena_array(&caller->session->arena, 1, sizeof *api);
    caller_enter(caller, by_name);
#define TAKE(function, place)                                                                      \
    *(void **)&api->function = look_up ? look_up(platform, #function) : table[place];
    OPENCL_LISTING_FUNCTIONS(TAKE)
    OPENCL_RUNTIME_FUNCTIONS(TAKE)
#undef TAKE
    return api;
}

const struct opencl *functions_of(const struct session *session, cl_platform_id platform)
{
    EACH(direct, session->direct)
        if (direct->platform == platform)
            return direct->api;
    return NULL;
}

struct offer {
    enum driver_link link;
    cl_int error;
    cl_uint count;
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *);
};

static const char entry_point[] = "clIcdGetPlatformIDsKHR";

/* ocl-icd also takes an entry point that is exported; the Khronos loader does not. */
static bool loader_takes_exports(const struct session *session, struct arena *arena)
{
    enum { LARGEST_LOADER = 4 << 20 };
    static const char only_in_ocl_icd[] = "OCL_ICD_ASSUME_ICD_EXTENSION";
    size_t size = 0;
    const char *bytes = read_regular_file(arena, text_of(&session->report->root, P_LOADER_PATH, ""),
                                          LARGEST_LOADER, &size);
    return bytes && find_bytes(bytes, size, only_in_ocl_icd, strlen(only_in_ocl_icd));
}

static struct offer offer_of(struct caller *caller, void *library)
{
    struct offer offer = {.link = LINK_ENTRY_POINT};
    *(void **)&offer.list = extension_function(caller, library, entry_point);
    if (!offer.list && library_symbol(library, "clGetExtensionFunctionAddress") &&
        loader_takes_exports(caller->session, &caller->scratch))
        *(void **)&offer.list = library_symbol(library, entry_point);
    if (!offer.list)
        return offer;
    caller_enter(caller, entry_point);
    offer.error = offer.list(0, NULL, &offer.count);
    offer.link = offer.error || !offer.count ? LINK_PLATFORM : LINK_ACCEPTANCE;
    return offer;
}

static handle_list platforms_of(struct arena *arena, struct caller *caller, void *library)
{
    struct offer offer = offer_of(caller, library);
    if (offer.link != LINK_ACCEPTANCE || offer.count > PLATFORMS_IN_A_DRIVER)
        return (handle_list){0};
    void **handles = arena_array(arena, offer.count, sizeof *handles);
    caller_enter(caller, entry_point);
    bool listed = offer.list(offer.count, (cl_platform_id *)handles, NULL) == CL_SUCCESS;
    return (handle_list){handles, listed ? offer.count : 0};
}

static bool holds(const handle_list *list, const void *handle)
{
    EACH(item, *list)
        if (*item == handle)
            return true;
    return false;
}

/* Every loader wants a suffix. */
static bool is_acceptable(struct caller *caller, void *library, cl_platform_id platform)
{
    if (!dispatch_table_of(platform))
        return false;
    caller->api = take_functions(caller, library, platform);
    return caller->api->clGetPlatformInfo &&
           query(caller, platform_getter(platform), &props[P_CL_PLATFORM_ICD_SUFFIX_KHR]).state ==
               ANSWER_VALUE;
}

handle_list platforms_of_drivers(struct session *session, struct caller *caller)
{
    handle_list platforms = {0};
    handle_list opened = {0};
    EACH(name, session->collection->libraries) {
        caller_enter(caller, "dlopen");
        void *library = library_open(*name, LIBRARY_BOUND);
        if (!library || library == session->api.library || holds(&opened, library))
            continue;
        LIST_ADD(&session->arena, opened, library);
        handle_list offered = platforms_of(&session->arena, caller, library);
        EACH(platform, offered) {
            if (!is_acceptable(caller, library, *platform))
                continue;
            LIST_ADD(&session->arena, platforms, *platform);
            LIST_ADD(&session->arena, session->direct, (struct direct){*platform, caller->api});
        }
    }
    return platforms;
}

void ask_absent_drivers(struct session *session, struct caller *caller)
{
    const struct report *report = session->report;
    if (!report->platforms.count || session->collection->libraries.count <= report->platforms.count)
        return;
    EACH(name, session->collection->libraries) {
        /* Intel's GPU driver has returned various errors to say that there is no GPU. */
        void *library = strstr(*name, "libigdrcl") ? NULL : library_open(*name, LIBRARY_IF_LOADED);
        if (!library)
            continue;
        cl_int error = offer_of(caller, library).error;
        if (error && error != PLATFORM_NOT_FOUND && error != CL_DEVICE_NOT_FOUND)
            session->sink->failure(session->sink->context,
                                   &(struct failure){.kind = FAILURE_ERROR,
                                                     .code = error,
                                                     .place = caller->slot->place,
                                                     .call = caller->slot->call,
                                                     .library = *name});
        library_close(library);
    }
}

void examine_last_driver(struct session *session, struct caller *caller)
{
    const string_list *libraries = &session->collection->libraries;
    if (!libraries->count || !begin_if_due(session, caller, &(struct queried){0}, P_DRIVER_LINK))
        return;
    struct arena *arena = &caller->scratch;
    const char *name = libraries->items[libraries->count - 1];
    /* A library that the loader holds is found by its name, even if only the loader's RUNPATH leads
     * to it. The Khronos loader binds every symbol at once, and ocl-icd only those that are called.
     */
    caller_enter(caller, "dlopen");
    void *library = library_open(name, LIBRARY_BOUND);
    const char *complaint = library ? "" : library_error(arena, name);
    library = library ? library : library_open(name, LIBRARY_LAZY);
    const char *path = library ? library_path(arena, library) : NULL;
    struct offer offer = library ? offer_of(caller, library) : (struct offer){.link = LINK_LOAD};
    const uint64_t numbers[] = {offer.link, (uint32_t)offer.error};
    const char *const texts[] = {complaint, path ? path : ""};
    emit(session, caller,
         (struct answer){.state = ANSWER_VALUE,
                         .numbers = numbers,
                         .count = COUNT_OF(numbers),
                         .texts = texts,
                         .text_count = COUNT_OF(texts)});
}

/* A registered driver that the loader has loaded. */
struct loaded {
    const char *name;
    void *library;
    const char *path;
    handle_list served; /* ocl-icd lists a platform once for each file that leads to it */
};
typedef LIST(struct loaded) loaded_list;

static loaded_list loaded_drivers(struct session *session, struct arena *arena)
{
    loaded_list drivers = {0};
    EACH(name, session->collection->libraries) {
        void *library = library_open(*name, LIBRARY_IF_LOADED);
        const char *path = library ? library_path(arena, library) : NULL;
        if (path && library != session->api.library)
            LIST_ADD(arena, drivers,
                     (struct loaded){*name, library, valid_utf8(arena, path, strlen(path)), {0}});
        /* The loader keeps it open. */
        if (library)
            library_close(library);
    }
    return drivers;
}

static bool claim(struct caller *caller, struct loaded *driver, const struct platform *platform)
{
    const struct session *session = caller->session;
    void *handle = session->handles[platform->number].platform;
    if (platform->registered_as || holds(&driver->served, handle))
        return false;
    LIST_ADD(&caller->scratch, driver->served, handle);
    session->sink->registration(session->sink->context, platform, driver->name);
    return true;
}

void find_registrations(struct session *session, struct caller *caller)
{
    struct report *report = session->report;
    caller_begin(caller, place_of(NULL, NULL, P_PLATFORM_COUNT));
    loaded_list drivers = loaded_drivers(session, &caller->scratch);
    size_t unclaimed = report_platform_count(report);
    EACH(platform, report->platforms) {
        const char *library = text_of(&platform->object, P_LIBRARY, "");
        EACH(driver, drivers)
            unclaimed -= !platform->registered_as && strcmp(driver->path, library) == 0 &&
                         claim(caller, driver, platform);
    }
    /* What is left may come from a wrapper, which hands on another library's platform. */
    EACH(driver, drivers) {
        if (!unclaimed || driver->served.count)
            continue;
        handle_list offered = platforms_of(&caller->scratch, caller, driver->library);
        EACH(platform, report->platforms)
            unclaimed -= !platform->is_null &&
                         holds(&offered, session->handles[platform->number].platform) &&
                         claim(caller, driver, platform);
    }
}
