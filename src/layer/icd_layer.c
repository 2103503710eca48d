/* The way in under musl, which has no LD_AUDIT: as a layer of the OpenCL loader. */
#include "opencl/layer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <pthread.h>

static int register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void *object)
{
    (void)object;
    return pthread_atfork(prepare, parent, child);
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out)
{
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (size_out)
        *size_out = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
                            const cl_icd_dispatch **table_out)
{
    static void *tables[MOST_LIBRARIES][sizeof(cl_icd_dispatch) / sizeof(void *)];
    static size_t loaders;
    static const size_t places[FUNCTION_COUNT] = {
#define FUNCTION(result, name, ...) [F_##name] = offsetof(cl_icd_dispatch, name) / sizeof(void *),
#include "clinfo/opencl_functions.def"
#undef FUNCTION
    };
    Dl_info loader = {.dli_fname = ""};
    dladdr(next, &loader);
    if (!loaders && !start_layer())
        return CL_INVALID_OPERATION;
    if (loaders == MOST_LIBRARIES) {
        note_bypass(loader.dli_fname);
        return CL_INVALID_OPERATION;
    }
    layer.register_atfork = register_atfork;
    struct library *library = fresh_library(loaders, loader.dli_fname);
    void **table = tables[loaders++];
    *count_out = count < COUNT_OF(tables[0]) ? count : COUNT_OF(tables[0]);
    for (enum function_id id = NO_FUNCTION + 1; id < FUNCTION_COUNT; id++)
        if (places[id] < *count_out)
            table[places[id]] = entry_for(library, id, ((void *const *)next)[places[id]]);
    *table_out = (const cl_icd_dispatch *)table;
    return CL_SUCCESS;
}

/* What Khronos's loader looks for from 2026 on. */
EXPORTED cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *next,
                                          cl_uint *count_out, const cl_icd_dispatch **table_out,
                                          const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(count, next, count_out, table_out);
}
