/* Opening leads, and giving them evidence and fixes. */
#include "rules.h"

#include <stdarg.h>
#include <string.h>

const struct finding_kind finding_kinds[] = {
#define FINDING(name, id, cause) {id, cause},
#include "findings.def"
#undef FINDING
};
const size_t finding_kind_count = COUNT_OF(finding_kinds);

struct lead *open_lead(struct inquiry *inquiry, enum finding_id id, enum stake stake,
                       const char *summary, ...)
{
    struct lead *lead = arena_array(inquiry->arena, 1, sizeof *lead);
    va_list arguments;
    va_start(arguments, summary);
    *lead = (struct lead){.finding = {.id = finding_kinds[id].id,
                                      .summary = arena_vprintf(inquiry->arena, summary, arguments)},
                          .arena = inquiry->arena,
                          .stake = stake};
    va_end(arguments);
    LIST_ADD(inquiry->arena, inquiry->leads, lead);
    return lead;
}

struct lead *open_gpu_lead(struct inquiry *inquiry, enum finding_id id, const struct gpu *gpu,
                           const char *summary)
{
    struct lead *lead = open_lead(inquiry, id, STAKE_FATAL, "%s", summary);
    lead->vendors = VENDOR_BIT(gpu->vendor);
    add_evidence(lead, "GPU: %s", gpu->name);
    return lead;
}

void add_evidence(struct lead *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(lead->arena, lead->finding.evidence, arena_vprintf(lead->arena, format, arguments));
    va_end(arguments);
}

void add_messages_of(struct lead *lead, const struct report *report)
{
    enum { MOST_LINES = 8 };
    string_list lines =
        split(lead->arena, report && report->messages ? report->messages : "", "\r\n");
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++) {
        const char *line = arena_printf(lead->arena, "printed: %.300s", lines.items[i]);
        if (!list_has(&lead->finding.evidence, line))
            LIST_ADD(lead->arena, lead->finding.evidence, line);
    }
}

void advise(struct lead *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lead->finding.advice = arena_vprintf(lead->arena, format, arguments);
    va_end(arguments);
}

void add_command(struct lead *lead, const char *command)
{
    if (command)
        LIST_ADD(lead->arena, lead->finding.commands, command);
}

void concerns(struct lead *lead, const struct driver *driver)
{
    const struct driver_family *family = &families[driver->family];
    lead->vendors = family->vendor ? VENDOR_BIT(family->vendor) : 0;
    lead->needs_no_gpu = !family->needs_gpu;
}

/* A driver that stops the whole process would hide what any other fix does. */
static bool loads_safely(const struct driver *driver)
{
    const struct failure *failure = driver->failure;
    return driver->origin == ORIGIN_REGISTERED && driver->file.problem == ICD_SOUND &&
           driver->path &&
           !(failure && failure_is_fatal(failure) &&
             (failure->place.item == P_PLATFORM_COUNT || failure->place.item == P_DEVICE_COUNT));
}

void fix_by_edit(struct inquiry *inquiry, struct lead *lead, struct edit edit,
                 const struct driver *replaced)
{
    if (!edit.path)
        return;
    lead->edit = edit;
    lead->finding.commands = edit_commands(lead->arena, &edit);
    lead->to_try = edit.library || lead->goal != GOAL_DEVICE;
    lead->setup.replaces_drivers = true;
    EACH(driver, inquiry->evidence->drivers)
        if (driver != replaced && loads_safely(driver))
            LIST_ADD(lead->arena, lead->setup.libraries, driver->file.library);
    if (edit.library)
        LIST_ADD(lead->arena, lead->setup.libraries, edit.library);
}

void fix_by_variable(struct lead *lead, const char *name, const char *value)
{
    struct arena *arena = lead->arena;
    lead->to_try = true;
    LIST_ADD(arena, lead->setup.variables,
             value ? arena_printf(arena, "%s=%s", name, value) : name);
    add_command(lead, value ? arena_printf(arena, "export %s=%s", name, shell_quoted(arena, value))
                            : arena_printf(arena, "unset %s", name));
}

unsigned explained_vendors(const struct inquiry *inquiry, bool verified_only)
{
    unsigned vendors = 0;
    EACH(lead, inquiry->leads)
        vendors |= (*lead)->gained_vendors |
                   (verified_only || (*lead)->stake == STAKE_HARMLESS ? 0 : (*lead)->vendors);
    return vendors;
}

bool has_lead(const struct inquiry *inquiry, enum finding_id id)
{
    EACH(lead, inquiry->leads)
        if ((*lead)->finding.id == finding_kinds[id].id)
            return true;
    return false;
}
