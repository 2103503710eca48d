/* A device says in several ways whether it has fp16 and fp64. Programs such as OpenCV read one of
 * them, and then build kernels that fail if another is the true one. */
#include "rules.h"

/* A config has one of these, to nearest or to zero, so a paste need not show its other bits. */
enum { ROUNDING_MODES = 0xC, MOST_NAMED = 8 };

static const struct precision {
    const char *name;
    const char *extension;
    const char *feature;
    bool needs_feature;      /* from OpenCL 3.0 on; fp16's is optional */
    enum prop_id numbers[3]; /* each is 0 exactly when the device lacks it */
} precisions[] = {
    {"fp16",
     "cl_khr_fp16",
     "__opencl_c_fp16",
     false,
     {P_CL_DEVICE_HALF_FP_CONFIG, P_CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
      P_CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF}},
    {"fp64",
     "cl_khr_fp64",
     "__opencl_c_fp64",
     true,
     {P_CL_DEVICE_DOUBLE_FP_CONFIG, P_CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
      P_CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE}},
};

/* The answers that say that the device has it, and those that say that it does not. */
struct sides {
    struct arena *arena;
    string_list yes;
    string_list no;
};

static void take_side(struct sides *sides, const struct answer *answer, bool yes, const char *words)
{
    if (answer && yes)
        LIST_ADD(sides->arena, sides->yes, words);
    else if (answer && !answer->cut && !(answer->unknown_bits & ROUNDING_MODES))
        LIST_ADD(sides->arena, sides->no, words);
}

static void take_name(struct sides *sides, const struct answer *list, bool has, const char *name)
{
    take_side(sides, list, has,
              arena_printf(sides->arena, "%s is %slisted", name, has ? "" : "not "));
}

static struct sides sides_of(struct arena *arena, const struct object *device,
                             const struct precision *precision)
{
    struct sides sides = {.arena = arena};
    bool has = has_extension(device, precision->extension);
    /* A vendor's own extension, such as cl_amd_fp64, gives a part of it. */
    string_list extensions = split(arena, text_of(device, P_CL_DEVICE_EXTENSIONS, ""), " ");
    EACH(extension, extensions)
        if (!has && matches_pattern(arena_printf(arena, "cl_*_%s*", precision->name), *extension))
            return sides;
    take_name(&sides, value_of(device, P_CL_DEVICE_EXTENSIONS), has, precision->extension);
    const struct answer *features = value_of(device, P_CL_DEVICE_OPENCL_C_FEATURES);
    bool has_feature = false;
    for (size_t i = 0; features && i < features->text_count; i++)
        has_feature |= equal_texts(features->texts[i], precision->feature);
    if (has_feature || precision->needs_feature)
        take_name(&sides, features, has_feature, precision->feature);
    for (size_t i = 0; i < COUNT_OF(precision->numbers); i++) {
        enum prop_id id = precision->numbers[i];
        bool is_set = number_of(device, id, 0);
        take_side(&sides, value_of(device, id), is_set,
                  arena_printf(arena, "%s is %s0", props[id].name, is_set ? "not " : ""));
    }
    return sides;
}

static void check_precision(struct consultation *consultation, const struct precision *precision)
{
    struct arena *arena = consultation->arena;
    struct draft *draft = NULL;
    EACH(platform, consultation->report->platforms) {
        EACH(device, platform->online) {
            if (platform->is_null || (draft && draft->finding.evidence.count >= MOST_NAMED))
                break;
            struct sides sides = sides_of(arena, &device->object, precision);
            if (!sides.yes.count || !sides.no.count)
                continue;
            if (!draft)
                draft =
                    add_draft(consultation, F_DEVICE_CONTRADICTS_ITSELF, HARMLESS,
                              "a device's answers on %s contradict each other", precision->name);
            add_evidence(draft, "device %s: %s, but %s", device_title(arena, platform, device),
                         sides.yes.items[0], joined(arena, &sides.no, ", and "));
            advise(draft,
                   "if a program's %s kernels do not build, turn them off there, or upgrade the "
                   "driver",
                   precision->name);
        }
    }
}

void check_precisions(struct consultation *consultation)
{
    for (size_t i = 0; i < COUNT_OF(precisions); i++)
        check_precision(consultation, &precisions[i]);
}
