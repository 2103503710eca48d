/* Rules about the variables that are known to steer the loader, or to hide devices. Each is blamed
 * only if doing without it is seen to help. */
#include "../driver/driver.h"
#include "loader.h"

#include <string.h>

/* Showing a program some of one maker's GPUs is what these variables are for. */
static bool is_a_choice(const struct consultation *consultation, const struct draft *draft)
{
    const struct machine *machine = consultation->machine;
    EACH(gpu, machine->gpus)
        if ((draft->gained & GPU_BIT(machine, gpu)) &&
            !(gpus_of(machine, gpu->vendor) & consultation->matches.served))
            return false;
    return draft->gained;
}

/* The variable hides drivers that fail for a reason of their own too, so it is the first of two. */
static bool follow_overridden(struct consultation *consultation, struct draft *draft)
{
    bool any = false;
    EACH(driver, consultation->drivers)
        if (is_registered(driver) && (driver->facts->path || driver->platform))
            return false;
    EACH(driver, consultation->drivers) {
        if (driver->facts->origin != ORIGIN_OVERRIDDEN || !driver->facts->trusted)
            continue;
        any = true;
        concerns(consultation, draft, driver);
        if (!explain_bad_binary(consultation, driver))
            follow_driver(consultation, driver, library_to_try(driver), draft);
    }
    return any;
}

static void try_without(struct consultation *consultation, const struct variable *variable,
                        bool directs)
{
    const struct registry *registry = &consultation->machine->registry;
    const struct failure *failure = loader_failure(consultation);
    const char *name = variable->name;
    bool replaces_directory = registry->variable && strcmp(name, registry->variable) == 0;
    /* The others only add drivers, so they can cause a failure but hide no device. */
    if (!failure && ((directs && !replaces_directory) || consultation->report->separated))
        return;
    struct draft *draft =
        add_draft(consultation, directs ? F_VARIABLE_MISDIRECTS_LOADER : F_VARIABLE_HIDES_DEVICES,
                  failure ? FATAL : OPTIONAL, "%s %s", name,
                  failure   ? "makes the loader fail"
                  : directs ? "keeps the loader from a driver"
                            : "hides a device");
    draft->subject = name;
    draft->goal = failure ? GOAL_NO_FAILURE : GOAL_DEVICE;
    add_evidence(draft, "%s=%s", name, variable->value);
    if (failure)
        add_evidence(draft, "%s", failure_event(draft->arena, failure));
    else if (replaces_directory && registry->directory_fault.code)
        add_evidence(draft, "as a directory: %s", registry->directory_fault.text);
    advise(draft, "unset it, here and wherever it is set");
    remedy_by_variable(draft, name, NULL);
    if (try_remedy(consultation, draft)) {
        consultation->closed_topics |= failure ? TOPIC_FAILURES : 0;
        if (!directs && is_a_choice(consultation, draft))
            draft->impact = HARMLESS;
    } else {
        draft->dropped = !(replaces_directory && !failure && draft->finding.outcome &&
                           follow_overridden(consultation, draft));
    }
}

/* Unlike most such variables, the loader's takes one folder and no list. */
static bool try_each_entry(struct consultation *consultation, const struct variable *variable)
{
    enum { MOST_ENTRIES = 8 };
    const struct registry *registry = &consultation->machine->registry;
    string_list entries = split(consultation->arena, variable->value, ":;");
    if (!registry->variable || strcmp(registry->variable, variable->name) != 0 ||
        !strpbrk(variable->value, ":;") || !registry->directory_fault.code)
        return false;
    for (size_t i = 0; i < entries.count && i < MOST_ENTRIES; i++) {
        struct draft *draft = add_draft(
            consultation, F_VARIABLE_MISDIRECTS_LOADER, OPTIONAL,
            "%s holds a list, which the loader takes for one folder's name", variable->name);
        add_evidence(draft, "%s=%s", variable->name, variable->value);
        advise(draft, "name one folder, here and wherever it is set");
        draft->subject = variable->name;
        remedy_by_variable(draft, variable->name, entries.items[i]);
        draft->dropped = !try_remedy(consultation, draft);
        if (!draft->dropped)
            return true;
    }
    return false;
}

/* Which folder a loader reads is known only from the strings in its file, and what it does counts
 * for more. */
static void check_own_directory(struct consultation *consultation)
{
    const struct registry *registry = &consultation->machine->registry;
    bool any_works = false;
    EACH(driver, consultation->drivers)
        any_works |= is_registered(driver) && works_alone(driver);
    if (!any_works || consultation->now.platforms.count || consultation->now.failure_count ||
        registry->variable || !registry->directory)
        return;
    struct draft *draft = add_draft(consultation, F_ICD_DIRECTORY_NOT_READ, OPTIONAL,
                                    "the loader in use does not read %s", registry->directory);
    add_evidence(draft, "loader: %s", registry->loader.path);
    advise(draft, "point it there");
    remedy_by_variable(draft, "OCL_ICD_VENDORS",
                       arena_printf(draft->arena, "%s/", registry->directory));
    draft->dropped = !try_remedy(consultation, draft);
    EACH(driver, consultation->drivers)
        driver->explained |= !draft->dropped && is_registered(driver) && works_alone(driver);
}

static bool is_ignored(const struct known_variable *known, const struct loader_facts *loader)
{
    return (known->only_for && known->only_for != loader->kind) ||
           (strcmp(known->name, "OPENCL_VENDOR_PATH") == 0 && !loader->reads_vendor_path) ||
           (known->role == VARIABLE_DIRECTS_LOADER && !loader->reads_variables);
}

void check_variables(struct consultation *consultation)
{
    const struct loader_facts *loader = &consultation->machine->registry.loader;
    EACH(variable, consultation->machine->variables) {
        const struct known_variable *known = known_variable_named(variable->name);
        /* The loader for Windows has rules of its own. */
        if (known && consultation->machine->windows && known->role != VARIABLE_HIDES_DEVICES)
            continue;
        /* Such a libOpenCL passes the calls on, to a loader whose ways are not known. */
        if (known && loader->kind != LOADER_VENDOR && is_ignored(known, loader)) {
            struct draft *draft = add_draft(consultation, F_VARIABLE_IGNORED, HARMLESS,
                                            "%s is set, but this loader (%s) ignores it",
                                            known->name, loader_word(loader->kind));
            add_evidence(draft, "%s=%s", known->name, variable->value);
        } else if (known && known->role != VARIABLE_OF_INTEREST &&
                   !try_each_entry(consultation, variable)) {
            try_without(consultation, variable, known->role == VARIABLE_DIRECTS_LOADER);
        }
    }
    if (!consultation->machine->windows)
        check_own_directory(consultation);
}
