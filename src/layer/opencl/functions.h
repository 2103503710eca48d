/* What the library knows of each function in opencl_functions.def. */
#ifndef CLINFO_LAYER_FUNCTIONS_H
#define CLINFO_LAYER_FUNCTIONS_H

#include "clinfo/call_record.h"

#include <CL/cl.h>

enum result_kind {
    RESULT_STATUS,
    RESULT_QUERY,   /* a status, whose failure is an answer and no fault */
    RESULT_OBJECT,  /* NULL is a failure */
    RESULT_ADDRESS, /* NULL is no failure. Also for a function that returns nothing. */
};

/* Each kind of parameter, and its type. */
/* clang-format off */
#define PARAMETER_KINDS(X) \
    X(UINT, cl_uint) \
    X(SIZE, size_t) \
    X(BITS, cl_bitfield) \
    X(BLOCKING, cl_bool)            /* if true, earlier kernels have ended when the call does */ \
    X(POINTER, void *)              /* to what is never read */ \
    X(ERROR, cl_int *) \
    X(ANSWER_SIZE, size_t *) \
    X(DEVICE, void *) \
    X(DEVICES, void *)              /* as many as the parameter before it says */ \
    X(CONTEXT, void *) \
    X(QUEUE, void *) \
    X(MEMORY, void *) \
    X(PROGRAM, void *) \
    X(KERNEL, void *) \
    X(KERNEL_NAME, void *) \
    X(OPTIONS, void *) \
    X(WORK_SIZES, void *)           /* work_dim of them */ \
    X(TRIPLE, void *)               /* three sizes */ \
    X(REGION, void *) \
    X(FORMAT, void *) \
    X(IMAGE_SHAPE, void *) \
    X(CONTEXT_PROPERTIES, void *) \
    X(QUEUE_PROPERTIES, void *)
/* clang-format on */

enum parameter_kind {
    KIND_NONE,
#define NAME_KIND(kind, type) KIND_##kind,
    PARAMETER_KINDS(NAME_KIND)
#undef NAME_KIND
};

enum { MOST_PARAMETERS = 14 };

struct function {
    const char *name;
    const char *parameters; /* their names, each with a NUL after it */
    uint8_t result;
    uint8_t device_at;   /* 1 more than the index of its KIND_DEVICE, or 0 */
    uint8_t blocking_at; /* the same for KIND_BLOCKING */
    uint8_t kinds[MOST_PARAMETERS + 1];
};

extern const struct function functions[FUNCTION_COUNT];

#endif
