/* Rules about OpenCL.dll itself. */
#include "windows_rules.h"

static bool is_sound_loader(const struct dll_facts *dll)
{
    return dll->path && !is_faulty(dll) && (dll->reads_vendors || dll->is_wines);
}

/* The one that was loaded; or, if none was, the first. NULL if there is none. */
static const struct dll_facts *loader_taken(const struct consultation *consultation)
{
    const char *loaded = consultation->machine->registry.loader.path;
    EACH(dll, windows_of(consultation)->loaders)
        if (dll->path && (!loaded || equal_ignoring_case(dll->path, loaded)))
            return dll;
    return NULL;
}

static const struct dll_facts *hidden_system_loader(const struct consultation *consultation,
                                                    const struct dll_facts *taken)
{
    EACH(dll, windows_of(consultation)->loaders)
        if (dll > taken && dll->is_in_system && is_sound_loader(dll))
            return dll;
    return NULL;
}

static void advise_uncovering(struct consultation *consultation, struct draft *draft,
                              const struct dll_facts *taken, const struct dll_facts *hidden)
{
    advise(draft, "rename it, so that programs in that folder get the one in System32");
    add_action(draft, (struct action){ACTION_UNCOVER_LOADER, .subject = taken->path,
                                      .value = hidden->path});
    try_remedy(consultation, draft);
}

static void advise_restoring(struct consultation *consultation, struct draft *draft)
{
    const struct windows_facts *windows = windows_of(consultation);
    advise(draft, "install the display driver from the GPU's maker, which brings OpenCL.dll");
    if (!windows->spare_loader)
        return;
    add_action(draft, (struct action){ACTION_LINK_LOADER,
                                      .subject = arena_printf(draft->arena, "%s\\OpenCL.dll",
                                                              windows->system_folder),
                                      .value = windows->spare_loader, .needs_root = true});
    advise(draft, "reinstall the display driver, or copy the loader that it has");
    try_remedy(consultation, draft);
}

static void explain_missing_loader(struct consultation *consultation, const char *error)
{
    struct draft *draft = add_draft(consultation, F_LOADER_MISSING, FATAL,
                                    "the OpenCL loader, OpenCL.dll, is missing");
    add_evidence(draft, "%s", error);
    add_evidence(draft, "it is not beside the program, in %s, or on PATH",
                 windows_of(consultation)->system_folder);
    advise_restoring(consultation, draft);
}

static void explain_unusable_loader(struct consultation *consultation,
                                    const struct dll_facts *taken, const char *error)
{
    const struct dll_facts *hidden = hidden_system_loader(consultation, taken);
    struct draft *draft = add_draft(consultation, hidden ? F_LOADER_SHADOWED : F_LOADER_UNUSABLE,
                                    FATAL, "%s cannot be used%s", taken->path,
                                    hidden ? ", and hides the system's loader" : "");
    add_evidence(draft, "%s", error);
    add_dll_faults(draft, taken, consultation->machine->system.program);
    if (hidden)
        advise_uncovering(consultation, draft, taken, hidden);
    else if (taken->is_in_system)
        advise_restoring(consultation, draft);
    else
        advise(draft, "remove that file, and install the display driver from the GPU's maker");
}

static void explain_vendor_loader(struct consultation *consultation, const struct dll_facts *taken)
{
    const struct dll_facts *hidden = hidden_system_loader(consultation, taken);
    bool any_registered = false;
    EACH(driver, consultation->drivers)
        any_registered |= is_registered(driver);
    struct draft *draft = add_draft(
        consultation, F_LOADER_REPLACED, any_registered ? BROKEN : OPTIONAL,
        "%s is one vendor's driver and not a loader, so the registry is not read", taken->path);
    draft->blocks_cpu_driver = true;
    draft->blocked = consultation->unserved;
    if (hidden)
        advise_uncovering(consultation, draft, taken, hidden);
    else
        advise_restoring(consultation, draft);
}

static void explain_wine(struct consultation *consultation)
{
    static const char fact[] = "wine's OpenCL.dll passes calls to the drivers of the system below";
    add_check(consultation, CHECK_FACT, "%s", fact);
    if (consultation->now.devices.count)
        return;
    struct draft *draft =
        add_draft(consultation, F_NO_DEVICE, FATAL, "%s, which offer nothing", fact);
    advise(draft, "run clinfo --doctor outside wine");
}

static void check_shadowing(struct consultation *consultation, const struct dll_facts *taken)
{
    const struct dll_facts *hidden = hidden_system_loader(consultation, taken);
    if (!hidden)
        return;
    bool is_old = hidden->reads_adapters && !taken->reads_adapters;
    struct draft *draft = add_draft(consultation, F_LOADER_SHADOWED, OPTIONAL,
                                    "%s comes before the system's loader", taken->path);
    add_evidence(draft, "hidden: %s", hidden->path);
    if (is_old)
        add_evidence(draft, "it is too old to find the drivers that display adapters name");
    if (is_old || !consultation->usable || consultation->unserved)
        advise_uncovering(consultation, draft, taken, hidden);
}

void check_windows_loader(struct consultation *consultation)
{
    const char *error = text_of(&consultation->report->root, P_LOADER_ERROR, NULL);
    const struct dll_facts *taken = loader_taken(consultation);
    if (error || (taken && !taken->reads_vendors))
        consultation->closed_topics |= TOPIC_DRIVERS;
    if (error && taken)
        explain_unusable_loader(consultation, taken, error);
    else if (error)
        explain_missing_loader(consultation, error);
    else if (taken && taken->is_wines)
        explain_wine(consultation);
    else if (taken && !taken->reads_vendors)
        explain_vendor_loader(consultation, taken);
    else if (taken)
        check_shadowing(consultation, taken);
}
