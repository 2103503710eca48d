/* Says what an unknown name may have been meant to be. */
#include "parse.h"

#include <string.h>

/* What to write for a column of --summary, or a key of its JSON; or NULL. */
static const char *column_meant(struct arena *arena, const char *typed)
{
    static const char *const columns[][2] = {{"OPENCL", "version"},
                                             {"DRIVER", "driver-version"},
                                             {"CUS", "max-compute-units"},
                                             {"COMPUTE_UNITS", "max-compute-units"},
                                             {"MEMORY", "global-mem-size"},
                                             {"GLOBAL_MEMORY", "global-mem-size"},
                                             {"BOARD_NAME", "board-name-amd"},
                                             {"FP16", "cl_khr_fp16"},
                                             {"FP64", "cl_khr_fp64"}};
    const char *spelling = prop_spelling(arena, typed);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (strcmp(spelling, columns[i][0]) == 0)
            return columns[i][1];
    return NULL;
}

static const char *did_you_mean(struct arena *arena, const char *typed, const char *meant)
{
    return arena_printf(arena, "unknown property '%s'; did you mean %s?", typed, meant);
}

const char *unknown_property_text(struct arena *arena, const char *typed)
{
    const char *column = column_meant(arena, typed);
    const char *extension = column ? column : typed;
    if (is_extension_name(extension) && (column || !prop_nearest(arena, typed)))
        return arena_printf(arena,
                            "'%s' is no property; did you mean %s? It stands alone, as in "
                            "--select %s",
                            typed, extension, extension);
    struct term result = {0};
    if (name_result(arena, typed, &result))
        return arena_printf(arena, "'%s' is no property, but a result of --%s", typed,
                            run_suites[result.run].name);
    const char *meant = column ? column : prop_nearest(arena, typed);
    return meant ? did_you_mean(arena, typed, meant)
                 : arena_printf(arena, "unknown property '%s'; clinfo --list-props lists them",
                                typed);
}

const char *unknown_name(struct arena *arena, const char *name, bool bare)
{
    if (equal_ignoring_case(name, "id"))
        return "to choose a device by its id, use -d P:D";
    if (bare && has_word("GPU CPU ACCELERATOR", prop_spelling(arena, name)))
        return did_you_mean(arena, name, arena_printf(arena, "type=%s", name));
    struct nearest result = {.typed = name};
    offer_result_names(arena, &result);
    const char *meant = column_meant(arena, name) ? NULL : nearest_plausible(&result);
    return meant ? did_you_mean(arena, name, meant) : unknown_property_text(arena, name);
}
