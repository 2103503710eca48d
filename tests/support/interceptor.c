/* A tracer, preloaded or in libOpenCL's place. It passes the calls that list devices on to the
 * loader that INTERCEPTOR_LOADER names. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

static void *loader;

/* Global, so that it stands for the functions that a real tracer would wrap too. */
__attribute__((constructor)) static void open_loader(void)
{
    loader = dlopen(getenv("INTERCEPTOR_LOADER"), RTLD_LAZY | RTLD_GLOBAL);
}

#define REAL(function) ((__typeof__(function) *)dlsym(loader, #function))

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return REAL(clGetPlatformIDs)(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return REAL(clGetPlatformInfo)(platform, param_name, param_value_size, param_value,
                                   param_value_size_ret);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    return REAL(clGetDeviceIDs)(platform, device_type, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}
