/* Preloaded over a real driver, this spoils one element of each result by about one part in ten
 * thousand. The self-test must see even that. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdint.h>

static void *real(const char *name)
{
    return dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), name);
}

#define REAL(function) ((__typeof__(function) *)real(#function))

static void spoil(void *result)
{
    ((uint32_t *)result)[1] ^= 1 << 10;
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    cl_int error = REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size,
                                             ptr, num_events_in_wait_list, event_wait_list, event);
    spoil(ptr);
    return error;
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    cl_int error =
        REAL(clEnqueueReadImage)(command_queue, image, blocking_read, origin, region, row_pitch,
                                 slice_pitch, ptr, num_events_in_wait_list, event_wait_list, event);
    spoil(ptr);
    return error;
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    void *mapped =
        REAL(clEnqueueMapBuffer)(command_queue, buffer, blocking_map, map_flags, offset, size,
                                 num_events_in_wait_list, event_wait_list, event, errcode_ret);
    spoil(mapped);
    return mapped;
}
