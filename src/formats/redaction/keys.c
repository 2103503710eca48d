/* What each key of a report's JSON holds. A path or an enum's word needs no row. Any other text
 * under a key that is not here is hidden, unless every word of it is known. */
#include "redaction.h"

#include <stdio.h>
#include <string.h>

/* A key is given alone, or as PARENT.KEY, which wins. */
static const struct {
    enum role role;
    const char *keys;
} roles[] = {
    {ROLE_LEFT_OUT,
     "said run.complaints run.choices build_log build_options failures.kernel unfinished.kernel"},
    {ROLE_OURS, "id form severity health check_results call query step status time results.unit "
                "results.detail "
                "clinfo_version failures.kind loader.kind errors image_formats limits.option "
                "set_at.before set_at.after nodes.mode _detected_version loader_exports"},
    {ROLE_MAKER, "CL_PLATFORM_VENDOR CL_DEVICE_VENDOR os system.name ids board board_compatible "
                 "container gpus.name model compatible kernel_driver provider packages.has "
                 "packages.versions packages.installed"},
    {ROLE_PRODUCT, "platforms.name devices.name devices.platform devices names version answer "
                   "host.kernel system.kernel machine host.program system.program libc "
                   "architecture address pci_address nvidia_version nvidia_kernel_version "
                   "mali_version mali_kernel_version mali_gpu_info registrations.device "
                   "scheduler enclosure.name variable debug_variables variables.name "
                   "path_lists.name arguments.name limits.name last_queries.name "
                   "vain_query.name vain_query.platform "
                   "function program.lacking what packages.name"},
    {ROLE_MESSAGE, "summary advice commands fix.outcome headline doubt checked next_command "
                   "message loader_error read_error nodes.error detail "
                   "text failure drivers.state untried unavailable crash signal"},
    {ROLE_DRIVER_MESSAGE,
     "messages driver_messages failures.detail kernel_remark failed_calls.log"},
    {ROLE_LOG_LINE, "lines.text evidence"},
    {ROLE_PASTED_LINE, "other_lines"},
    {ROLE_VALUE, "value was"},
    {ROLE_PROGRAM, "program.path"},
    {ROLE_USER, "host.user system.user"},
    {ROLE_HOST, "hostname"},
    {ROLE_HOME, "host.home system.home"},
    {ROLE_ROOT, "system.root"},
    {ROLE_ACCOUNT, "user owner"},
};

static enum role listed_role(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (has_word(roles[i].keys, key))
            return roles[i].role;
    return ROLE_UNKNOWN;
}

enum role role_of(const char *parent, const char *key)
{
    enum { LONGEST_PAIR = 128 };
    char pair[LONGEST_PAIR];
    snprintf(pair, sizeof pair, "%s.%s", parent, key);
    enum role role = listed_role(pair);
    role = role ? role : listed_role(key);
    enum prop_id id = !role && starts_with(key, "CL_") ? prop_named(key) : PROP_COUNT;
    if (id == PROP_COUNT)
        return role;
    if (props[id].flags & PROP_IDENTIFYING)
        return ROLE_UUID;
    return props[id].format == FORMAT_TEXT && !(props[id].flags & PROP_WORD_LIST) ? ROLE_PRODUCT
                                                                                  : ROLE_OURS;
}
