#include "clinfo/summary.h"

#include "clinfo/check.h"

#include <inttypes.h>

static const enum prop_id rows[] = {
    P_CL_PLATFORM_NAME,          P_CL_DEVICE_NAME,       P_CL_DEVICE_TYPE,
    P_CL_DEVICE_VERSION,         P_CL_DRIVER_VERSION,    P_CL_DEVICE_MAX_COMPUTE_UNITS,
    P_CL_DEVICE_GLOBAL_MEM_SIZE, P_CL_DEVICE_EXTENSIONS, P_CL_DEVICE_BOARD_NAME_AMD};

void request_summary(struct request *request)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        request_want(request, rows[i], WANT_ASKED);
}

const char *device_type_word(const struct object *device)
{
    /* Oclgrind claims every type at once. */
    static const uint64_t by_rank[] = {TYPE_GPU, TYPE_CPU, TYPE_ACCELERATOR, TYPE_CUSTOM,
                                       TYPE_DEFAULT};
    for (size_t i = 0; i < COUNT_OF(by_rank); i++)
        if (number_of(device, P_CL_DEVICE_TYPE, 0) & by_rank[i])
            return name_of_value(&device_type_names, by_rank[i])->words;
    return NULL;
}

const char *device_version_number(struct arena *arena, const struct object *device)
{
    struct version version = version_in(text_of(device, P_CL_DEVICE_VERSION, ""), NULL);
    return version.count < 2
               ? NULL
               : arena_printf(arena, "%" PRIu64 ".%" PRIu64, version.parts[0], version.parts[1]);
}

const char *device_support(const struct object *device, const char *extension)
{
    const struct answer *extensions = value_of(device, P_CL_DEVICE_EXTENSIONS);
    if (extensions && has_extension(device, extension))
        return "yes";
    return extensions && !answer_is_incomplete(extensions) ? "no" : NULL;
}
