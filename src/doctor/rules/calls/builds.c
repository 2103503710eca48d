/* Why a program's kernels did not build, from the log and the options. */
#include "story.h"

#include <string.h>

const char *first_error_in(struct arena *arena, const char *log)
{
    string_list lines = split(arena, log, "\r\n");
    EACH(line, lines) {
        if (!find_ignoring_case(*line, "error"))
            continue;
        bool is_heading = (ends_with(*line, ":") || ends_with(*line, ": ")) && line + 1 < line_end;
        return one_line_of(arena,
                           is_heading ? arena_printf(arena, "%s %s", *line, line[1]) : *line);
    }
    return lines.count ? one_line_of(arena, lines.items[0]) : NULL;
}

/* Of a built-in function, or NULL. */
static const char *extension_with(const char *function)
{
    static const char *const prefixes[][2] = {{"intel_sub_group_", "cl_intel_subgroups"},
                                              {"sub_group_shuffle", "cl_khr_subgroup_shuffle"},
                                              {"sub_group_", "cl_khr_subgroups"},
                                              {"get_sub_group_", "cl_khr_subgroups"},
                                              {"amd_bf", "cl_amd_media_ops2"},
                                              {"amd_b", "cl_amd_media_ops"},
                                              {"arm_dot", "cl_arm_integer_dot_product_int8"},
                                              {"atom_", "cl_khr_int64_base_atomics"}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(function, prefixes[i][0]))
            return prefixes[i][1];
    return NULL;
}

const char *missing_extension(struct arena *arena, const char *line, const struct object *device)
{
    string_list words = split(arena, line, " \t'\"`,.:;()[]*");
    EACH(word, words) {
        size_t letters = strcspn(*word, "0123456789");
        bool is_extension = starts_with(*word, "cl_") && strchr(*word + strlen("cl_"), '_') &&
                            !starts_with(*word, "cl_mem_") && !strchr(*word, '/');
        const char *name =
            is_extension ? *word
            : ends_with(*word, "_c_fp64") || (letters == 6 && starts_with(*word, "double"))
                ? "cl_khr_fp64"
            : letters == 4 && starts_with(*word, "half") ? "cl_khr_fp16"
                                                         : extension_with(*word);
        /* Only an extension's name can be judged without the device's list. */
        if (name &&
            (device ? !has_extension(device, name) : is_extension && strstr(line, "require")))
            return name;
    }
    return NULL;
}

static struct breach lack_in_log(struct arena *arena, const char *log, const char *name,
                                 const struct object *device)
{
    string_list lines = split(arena, log, "\r\n");
    EACH(line, lines) {
        if (!find_ignoring_case(*line, "error") && !find_ignoring_case(*line, "extension"))
            continue;
        const char *extension = missing_extension(arena, *line, device);
        bool is_fp64 = extension && strcmp(extension, "cl_khr_fp64") == 0;
        if (extension)
            return (struct breach){arena_printf(arena, "they need %s%s, which %s lacks", extension,
                                                is_fp64 ? " (double precision)" : "", name),
                                   is_fp64 ? "have the program use float in place of double"
                                           : "switch off the part of the program that needs it",
                                   {.extension = extension}};
        if (strstr(*line, "file not found") || strstr(*line, "open source file"))
            return (struct breach){
                "a file that they include is not found",
                .advice = "see whether it is installed; a path or an -I that is not absolute "
                          "starts from the folder that the program is run in"};
        if (strstr(*line, "'work_group_") || strstr(*line, "'atomic_fetch_") ||
            strstr(*line, "'atomic_load") || strstr(*line, "'get_global_linear_id"))
            return (struct breach){"they use a function of OpenCL C 2.0",
                                   .advice = "have the program pass -cl-std=CL2.0 or CL3.0, on a "
                                             "device that has the feature; the default is 1.2"};
        if (device && !number_of(device, P_CL_DEVICE_IMAGE_SUPPORT, 1) && strstr(*line, "image"))
            return (struct breach){arena_printf(arena, "they use images, which %s lacks", name),
                                   "have the program use buffers",
                                   {.limit = P_CL_DEVICE_IMAGE_SUPPORT, .at_least = 1}};
    }
    return (struct breach){0};
}

static bool compiles(const struct object *device, unsigned version)
{
    const struct answer *all = value_of(device, P_CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    for (size_t i = 0; all && i < all->count; i++)
        if ((all->numbers[i] >> 22 << 4 | (all->numbers[i] >> 12 & 15)) == version)
            return true;
    const char *newest = text_of(device, P_CL_DEVICE_OPENCL_C_VERSION, "");
    size_t prefix = strlen("OpenCL C ");
    return strlen(newest) < prefix + 3 ||
           (unsigned)((newest[prefix] - '0') * 16 + newest[prefix + 2] - '0') >= version;
}

struct breach cause_of_build(const struct story *story, const struct seen_call *call,
                             const struct listed_device *device)
{
    static const char option[] = "-cl-std=CL";
    struct arena *arena = story->arena;
    const struct object *answers = answers_of(story, device);
    const char *name = device ? device->name : "the device";
    const char *standard = strstr(call->build_options, option);
    standard = standard ? standard + strlen(option) : "";
    if (answers && matches_pattern("[1-9].[0-9]*", standard)) {
        unsigned version = (unsigned)((standard[0] - '0') * 16 + standard[2] - '0');
        if (!compiles(answers, version))
            return (struct breach){
                arena_printf(arena, "it asks for OpenCL C %.3s, and %s has %s", standard, name,
                             text_of(answers, P_CL_DEVICE_OPENCL_C_VERSION, "")),
                "have the program ask for an older -cl-std, if its kernels allow that",
                {.version = version}};
    }
    return lack_in_log(arena, call->build_log, name, answers);
}
