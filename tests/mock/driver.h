/* What the two halves of the mock's OpenCL interface share. */
#ifndef MOCK_DRIVER_H
#define MOCK_DRIVER_H

#include "machine.h"

#include <CL/cl_icd.h>

/* A context, program, kernel, queue, buffer or event. */
struct mock_resource {
    const void *dispatch;
    struct mock_object *device; /* the first device, whose faults apply */
    unsigned char *host;        /* of a CL_MEM_USE_HOST_PTR buffer */
    size_t size;
    unsigned char data[]; /* a context's device handles, or a buffer's bytes */
};

/* Sets *error to the outcome of the call named `place`; NULL when that is a failure. */
void *mock_create(struct mock_object *device, const char *place, const void *data, size_t size,
                  cl_int *error);

/* Hands over an answer in the way of the clGet*Info functions. */
cl_int mock_reply(const void *answer, size_t answer_size, size_t size, void *value,
                  size_t *size_out);

/* Answers a query from the machine file. */
cl_int mock_query(struct mock_object *object, const char *function, unsigned id, size_t size,
                  void *value, size_t *size_out);

/* Adds the functions that build and run kernels. */
void mock_add_runtime(cl_icd_dispatch *dispatch);

#endif
