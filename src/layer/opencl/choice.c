/* Shows a program only the chosen devices, and only the platforms that have one. */
#include "layer.h"

#include <CL/cl_ext.h>
#include <sys/mman.h>

enum { MOST_LISTED = 4096 };

/* The chosen devices that this process has, in the loader's order. */
struct choice {
    size_t count;
    struct shown {
        cl_platform_id platform;
        cl_device_id device;
        cl_device_type type;
    } shown[MOST_SHOWN_DEVICES];
};

struct search {
    cl_platform_id platforms[MOST_LISTED];
    cl_device_id devices[MOST_LISTED];
    unsigned twins[MOST_SHOWN_DEVICES]; /* for each chosen device, how many have had its names */
};

static bool is_chosen(struct search *search, uint64_t names)
{
    const struct record_head *head = &layer.record->head;
    bool found = false;
    for (size_t i = 0; i < head->shown_count && i < MOST_SHOWN_DEVICES; i++)
        if (head->shown[i].names == names)
            found |= search->twins[i]++ == head->shown[i].twin;
    return found;
}

static void search_platform(const struct library *library, cl_platform_id platform,
                            struct search *search, struct choice *choice)
{
    char platform_text[RECORDED_NAME_SIZE];
    char name[RECORDED_NAME_SIZE];
    cl_uint count = 0;
    if (ASK(library, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, search->devices,
            &count))
        return;
    platform_name(library, platform, platform_text);
    for (size_t i = 0; i < count && i < MOST_LISTED && choice->count < MOST_SHOWN_DEVICES; i++) {
        device_text(library, search->devices[i], CL_DEVICE_NAME, name);
        if (!is_chosen(search, hash_of_names(platform_text, name)))
            continue;
        struct shown *shown = &choice->shown[choice->count++];
        *shown = (struct shown){.platform = platform, .device = search->devices[i]};
        ASK(library, clGetDeviceInfo, shown->device, CL_DEVICE_TYPE, sizeof shown->type,
            &shown->type, NULL);
    }
}

/* Threads that race here each search, and find the same. */
static const struct choice *choice_in(struct library *library)
{
    static const struct choice nothing;
    if (library->choice)
        return library->choice;
    struct search *search = take_memory(sizeof *search);
    struct choice *choice = take_memory(sizeof *choice);
    cl_uint count = 0;
    if (!search || !choice)
        return &nothing;
    if (ASK(library, clGetPlatformIDs, MOST_LISTED, search->platforms, &count))
        count = 0;
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        search_platform(library, search->platforms[i], search, choice);
    munmap(search, sizeof *search);
    library->choice = choice;
    return choice;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? !room : !count)
        return CL_INVALID_VALUE;
    const struct choice *choice = choice_in(this_thread.library);
    cl_uint found = 0;
    for (size_t i = 0; i < choice->count; i++) {
        if (i && choice->shown[i].platform == choice->shown[i - 1].platform)
            continue;
        if (platforms && found < room)
            platforms[found] = choice->shown[i].platform;
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_platform_id or_first(const struct choice *choice, cl_platform_id platform)
{
    return platform || !choice->count ? platform : choice->shown[0].platform;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_out)
{
    struct library *library = this_thread.library;
    platform = or_first(choice_in(library), platform);
    return platform ? ASK(library, clGetPlatformInfo, platform, name, size, value, size_out)
                    : CL_INVALID_PLATFORM;
}

/* The first chosen device of a platform is its default one. */
static cl_int list_devices(const struct choice *choice, cl_platform_id platform,
                           cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_CUSTOM * 2 - 1;
    if (!platform)
        return CL_INVALID_PLATFORM;
    if (!(type & known))
        return CL_INVALID_DEVICE_TYPE;
    cl_uint found = 0;
    bool is_first = true;
    for (const struct shown *shown = choice->shown; shown < choice->shown + choice->count;
         shown++) {
        if (shown->platform != platform)
            continue;
        cl_device_type own = shown->type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
        if (type == CL_DEVICE_TYPE_ALL ||
            (type & (is_first ? own | CL_DEVICE_TYPE_DEFAULT : own))) {
            if (devices && found < room)
                devices[found] = shown->device;
            found++;
        }
        is_first = false;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    if (devices ? !room : !count)
        return CL_INVALID_VALUE;
    const struct choice *choice = choice_in(this_thread.library);
    return list_devices(choice, or_first(choice, platform), type, room, devices, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_device_type type,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                           void *),
                                 void *user_data, cl_int *error)
{
    struct library *library = this_thread.library;
    const struct choice *choice = choice_in(library);
    __typeof__(clCreateContext) *create = library->functions[F_clCreateContext];
    cl_platform_id platform = NULL;
    for (const cl_context_properties *at = properties; at && *at; at += 2)
        if (at[0] == CL_CONTEXT_PLATFORM)
            platform = as_pointer((uintptr_t)at[1]);
    cl_device_id devices[MOST_SHOWN_DEVICES];
    cl_uint count = 0;
    /* The entry has made sure of `error`. */
    *error = create ? list_devices(choice, or_first(choice, platform), type, MOST_SHOWN_DEVICES,
                                   devices, &count)
                    : CL_INVALID_OPERATION;
    return *error ? NULL : create(properties, count, devices, notify, user_data, error);
}

void *choosing_function(enum function_id function)
{
    switch (function) {
    case F_clGetPlatformIDs:
        return get_platforms;
    case F_clGetPlatformInfo:
        return get_platform_info;
    case F_clGetDeviceIDs:
        return get_devices;
    case F_clCreateContextFromType:
        return create_context;
    default:
        return NULL;
    }
}
