/* Gathers the evidence: the system, the variables and the loaders here, and the rest next door. */
#include "evidence.h"

#include <stdlib.h>
#include <string.h>

const char *variable_value(const struct evidence *evidence, const char *name)
{
    EACH(variable, evidence->variables)
        if (strcmp(variable->known->name, name) == 0)
            return variable->value;
    return NULL;
}

struct request *listing_request(struct arena *arena)
{
    static const enum prop_id rows[] = {P_CL_PLATFORM_NAME,    P_CL_DEVICE_NAME,
                                        P_CL_DEVICE_TYPE,      P_CL_DEVICE_VENDOR,
                                        P_CL_DEVICE_VENDOR_ID, P_CL_DEVICE_AVAILABLE};
    struct request *request = arena_array(arena, 1, sizeof *request);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        request_want(request, rows[i], WANT_ASKED);
    return request;
}

static void gather_loaders(struct evidence *evidence, struct host *host)
{
    static const char name[] = "libOpenCL.so.1";
    const char *first = resolve_library(host, name);
    if (first)
        evidence->first_loader_elf = inspect_elf(host->arena, first);
    string_list places = library_places(host, name);
    EACH(place, places)
        if (*place == first || same_file(*place, first) ||
            inspect_elf(host->arena, *place).state == ELF_USABLE)
            LIST_ADD(host->arena, evidence->loaders,
                     same_file(*place, evidence->registry.loader.path)
                         ? evidence->registry.loader
                         : inspect_loader(host, *place));
}

/* PoCL takes the first of these that is set, and shows no device if it cannot write there. */
static const char *unwritable_pocl_cache(struct arena *arena)
{
    static const char *const choices[][2] = {{"POCL_CACHE_DIR", ""},
                                             {"XDG_CACHE_HOME", "/pocl/kcache"},
                                             {"HOME", "/.cache/pocl/kcache"}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *value = getenv(choices[i][0]);
        const char *path =
            value && *value ? arena_printf(arena, "%s%s", value, choices[i][1]) : NULL;
        if (path)
            return could_write_in(arena, path)
                       ? NULL
                       : arena_printf(arena, "%s (from %s)", path, choices[i][0]);
    }
    return NULL;
}

struct evidence gather_evidence(struct report *report, const struct isolation *isolation)
{
    struct host *host = isolation->host;
    struct evidence evidence = {.arena = host->arena,
                                .report = report,
                                .system = inspect_system(host),
                                .registry = name_drivers(report, host),
                                .unwritable_pocl_cache = unwritable_pocl_cache(host->arena)};
    evidence.distribution = distribution_of(&evidence.system);
    for (size_t i = 0; i < known_variable_count; i++) {
        const char *value = getenv(known_variables[i].name);
        if (value)
            LIST_ADD(host->arena, evidence.variables,
                     (struct variable){&known_variables[i], value});
    }
    gather_loaders(&evidence, host);
    gather_drivers(&evidence, isolation);
    gather_hardware(&evidence, host);
    return evidence;
}
