/* Notes the last question that got no answer. That is no fault, unless the program stops at it. */
#include "layer.h"

#include <stdio.h>
#include <string.h>

static cl_platform_id platform_asked(const struct call *call)
{
    if (call->function == F_clGetDeviceIDs)
        return as_pointer(call->arguments[0]);
    for (const cl_context_properties *at = as_pointer(call->arguments[0]); at && *at; at += 2)
        if (at[0] == CL_CONTEXT_PLATFORM)
            return as_pointer((uintptr_t)at[1]);
    return NULL;
}

/* Threads that race here can only garble it, and the reader does not trust it anyway. */
void note_vain_query(const struct call *call, cl_int error)
{
    const uint64_t *arguments = call->arguments;
    struct recorded_vain_query query = {call->function, error, .is_last = true};
    size_t needed = 0;
    switch (call->function) {
    case F_clGetDeviceIDs:
    case F_clCreateContextFromType:
        query.handle = (uintptr_t)platform_asked(call);
        query.asked = arguments[1];
        if (error == CL_DEVICE_NOT_FOUND && query.handle)
            platform_name(call->library, as_pointer(query.handle), query.name);
        break;
    case F_clGetPlatformInfo:
    case F_clGetDeviceInfo:
        query.handle = arguments[0];
        query.asked = arguments[1];
        query.room = arguments[2];
        /* The two take the same types. */
        if (error == CL_INVALID_VALUE && arguments[3] &&
            !((__typeof__(clGetDeviceInfo) *)call->library->functions[call->function])(
                as_pointer(query.handle), (cl_uint)query.asked, 0, NULL, &needed))
            query.needed = needed;
        break;
    case F_clGetExtensionFunctionAddress:
    case F_clGetExtensionFunctionAddressForPlatform: {
        const char *name = as_pointer(arguments[call->function != F_clGetExtensionFunctionAddress]);
        snprintf(query.name, sizeof query.name, "%s", name ? name : "");
        break;
    }
    default:
        break;
    }
    call->process->vain_query = query;
}

void note_going_on(const struct call *call)
{
    if (strncmp(functions[call->function].name, "clRelease", strlen("clRelease")) != 0)
        call->process->vain_query.is_last = false;
}
