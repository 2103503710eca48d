/* Functions that a device's version of OpenCL, or its extensions, do not have. */
#include "story.h"

#include <string.h>

static const struct {
    unsigned version;
    enum prop_id feature; /* that OpenCL 3.0 made optional; 0 if there is none */
    const char *functions;
    const char *instead;
} additions[] = {
    {0x11, 0,
     "clCreateSubBuffer clCreateUserEvent clSetEventCallback clEnqueueReadBufferRect "
     "clEnqueueWriteBufferRect clEnqueueCopyBufferRect clSetMemObjectDestructorCallback",
     NULL},
    {0x12, 0, "clCreateImage", "clCreateImage2D"},
    {0x12, 0,
     "clCreateSubDevices clRetainDevice clReleaseDevice clCompileProgram clLinkProgram "
     "clCreateProgramWithBuiltInKernels clUnloadPlatformCompiler clGetKernelArgInfo "
     "clEnqueueFillBuffer clEnqueueFillImage clEnqueueMigrateMemObjects "
     "clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList clCreateFromGLTexture "
     "clGetExtensionFunctionAddressForPlatform",
     NULL},
    {0x20, 0, "clCreateCommandQueueWithProperties", "clCreateCommandQueue"},
    {0x20, 0, "clCreateSamplerWithProperties", "clCreateSampler"},
    {0x20, P_CL_DEVICE_PIPE_SUPPORT, "clCreatePipe clGetPipeInfo", NULL},
    {0x20, P_CL_DEVICE_SVM_CAPABILITIES,
     "clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap "
     "clEnqueueSVMUnmap clSetKernelArgSVMPointer clSetKernelExecInfo",
     "buffers"},
    {0x21, 0, "clCreateProgramWithIL", "clCreateProgramWithSource"},
    {0x21, 0,
     "clCloneKernel clEnqueueSVMMigrateMem clGetDeviceAndHostTimer clGetHostTimer "
     "clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue",
     NULL},
    {0x22, 0, "clSetProgramReleaseCallback clSetProgramSpecializationConstant", NULL},
    {0x30, 0, "clCreateBufferWithProperties", "clCreateBuffer"},
    {0x30, 0, "clCreateImageWithProperties", "clCreateImage"},
    {0x30, 0, "clSetContextDestructorCallback", NULL},
};

struct breach too_new_for(const struct story *story, const char *function,
                          const struct listed_device *device)
{
    struct arena *arena = story->arena;
    size_t row = 0;
    while (row < COUNT_OF(additions) && !has_word(additions[row].functions, function))
        row++;
    if (row == COUNT_OF(additions) || !device || !starts_with(device->version, "OpenCL "))
        return (struct breach){0};
    unsigned needed = additions[row].version;
    unsigned own = opencl_version(device->version);
    enum prop_id feature = additions[row].feature;
    const struct object *answers = answers_of(story, device);
    const char *instead = additions[row].instead;
    struct breach breach = {
        .advice = instead ? arena_printf(arena, "have the program use %s on this device", instead)
                          : "have the program do without that call on this device",
        .requirement = {.version = needed, .limit = feature, .at_least = feature != 0}};
    if (own < needed) {
        breach.what = arena_printf(arena, "that call is from OpenCL %x.%x, and %s has OpenCL %x.%x",
                                   needed >> 4, needed & 15, device->name, own >> 4, own & 15);
        breach.advice = arena_printf(arena,
                                     "%s, as a build with -DCL_TARGET_OPENCL_VERSION=%x0 or "
                                     "-DCL_HPP_TARGET_OPENCL_VERSION=%x0 often does",
                                     breach.advice, own, own);
    } else if (answers && ends_with(function, "WithIL") &&
               !*text_of(answers, P_CL_DEVICE_IL_VERSION, "?")) {
        breach.what = arena_printf(arena, "%s takes no SPIR-V (its CL_DEVICE_IL_VERSION is empty)",
                                   device->name);
        breach.requirement.extension = "cl_khr_il_program";
    } else if (feature && answers && !number_of(answers, feature, 1)) {
        breach.what = arena_printf(arena, "that call is optional, and the %s of %s is 0",
                                   props[feature].name, device->name);
    }
    return breach;
}

struct breach lack_of_sharing(const struct story *story, const struct seen_call *call,
                              const struct listed_device *device)
{
    static const char extension[] = "cl_khr_gl_sharing";
    const struct object *answers = answers_of(story, device);
    if (!answers || has_extension(answers, extension) ||
        !(strstr(call->function, "GL") || number_named(&call->arguments, "CL_GL_CONTEXT_KHR")) ||
        strstr(call->function, "EGL"))
        return (struct breach){0};
    return (struct breach){arena_printf(story->arena, "it shares with OpenGL, and %s lacks %s",
                                        device->name, extension),
                           "switch sharing with OpenGL off in the program",
                           {.extension = extension}};
}
