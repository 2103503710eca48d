/* Rules about libraries that take the calls in the loader's place: a vendor's own libOpenCL, or a
 * tool such as Oclgrind. */
#include "../hardware/hardware.h"
#include "loader.h"

#include <string.h>

/* Only a stand-in's own platforms are then left. NULL if that is not known. */
static const struct outcome *without_drivers(struct consultation *consultation)
{
    return outcome_with(consultation, only_library(consultation->arena, NULL), DEPTH_LIST);
}

static const char *preload_entry_for(struct arena *arena, const char *list, const char *library)
{
    string_list entries = split(arena, list ? list : "", entry_separators("LD_PRELOAD"));
    EACH(entry, entries)
        if (strcmp(last_part(*entry), last_part(library)) == 0)
            return *entry;
    return NULL;
}

static void explain_interceptor(struct consultation *consultation, const struct outcome *own)
{
    const char *library = consultation->machine->interceptor;
    const char *list = machine_variable(consultation->machine, "LD_PRELOAD");
    const char *entry = preload_entry_for(consultation->arena, list, library);
    struct draft *draft = add_draft(
        consultation, F_CALLS_INTERCEPTED, OPTIONAL,
        "%s answers OpenCL's calls in the loader's place, so no .icd file is read", library);
    draft->blocks_cpu_driver = true;
    add_evidence(draft, "its own platform: %s", own->platforms.items[0].name);
    if (!entry) {
        advise(draft, "to use the machine's drivers, take it out of /etc/ld.so.preload or whatever "
                      "else loads it; LD_PRELOAD does not");
        return;
    }
    advise(draft, "to use the machine's drivers, run without the tool that puts it in LD_PRELOAD");
    draft->subject = "LD_PRELOAD";
    try_loader(
        consultation, draft,
        (struct action){ACTION_DROP_ENTRY, .subject = "LD_PRELOAD", .value = entry, .was = list});
}

void note_interceptor(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    const struct loader_facts *loader = &machine->registry.loader;
    const char *library = loader->kind == LOADER_VENDOR ? loader->path : machine->interceptor;
    if (library && !draft_about(consultation, "LD_PRELOAD"))
        add_draft(consultation, F_CALLS_INTERCEPTED, HARMLESS,
                  "%s takes OpenCL's calls ahead of the loader, and may change the answers",
                  library);
}

/* Whether the driver is the libOpenCL in use, under whatever name. */
static bool is_in_use(const struct driver_case *driver)
{
    const struct driver *facts = driver->facts;
    return (driver->platform || facts->is_loader_in_use) && facts->file.problem == ICD_SOUND;
}

/* A real loader shows the vendor's devices only if an .icd file names their driver. Returns false
 * if none can be made to. */
static bool keep_vendors_driver(struct consultation *consultation, struct draft *draft,
                                bool replaces_file)
{
    const struct driver *found = NULL;
    EACH(driver, consultation->drivers)
        if (is_in_use(driver) && (!found || is_registered(driver)))
            found = driver->facts;
    if (!found || (replaces_file && starts_with(last_part(found->real_path), "libOpenCL.so.1")))
        return false;
    /* One that has no platform may be a tracer, which must not be registered. */
    if (found->origin == ORIGIN_REGISTERED || !consultation->now.platforms.count)
        return true;
    remedy_by_edit(consultation, draft, found->addition, NULL);
    return found->addition.subject;
}

static void restore_loader(struct consultation *consultation, struct draft *draft)
{
    const struct machine *machine = consultation->machine;
    const struct loader_facts *real = other_real_loader(machine);
    bool is_kept = keep_vendors_driver(consultation, draft, !real);
    const char *first = edit_of(draft) ? "register that driver, and " : "";
    if (real) {
        advise(draft,
               "%sput %s first: for this shell as below, or for all by its folder's place on the "
               "linker's path%s",
               first, real->path, is_kept ? "" : "; then register that driver with clinfo --fix");
        add_action(draft, preloading(machine, real));
        /* Not try_remedy(): --fix would make the edit alone. */
        if (draft->impact == BROKEN)
            try_together(consultation, draft, actions_to_try(draft), depth_of_proof(consultation));
    } else if (is_kept) {
        advise(draft, "%sinstall the loader (ocl-icd); then run clinfo --doctor again", first);
        advise_reinstalling_loader(consultation, draft);
    } else {
        advise(draft, "keep a copy of that library under another name and name it in an .icd file, "
                      "as it may be the GPU's only driver; then restore the loader (ocl-icd)");
    }
}

static void explain_vendor_loader(struct consultation *consultation)
{
    const struct loader_facts *loader = &consultation->machine->registry.loader;
    string_list unread = {0};
    EACH(driver, consultation->drivers)
        if (driver->facts->origin == ORIGIN_REGISTERED && !is_in_use(driver))
            LIST_ADD(consultation->arena, unread, last_part(driver_title(driver)));
    /* A loader would not help a driver that cannot reach its GPU. */
    if (!consultation->usable)
        check_gpus(consultation);
    bool has_other_cause = has_error(consultation);
    struct draft *draft = add_draft(
        consultation, F_LOADER_REPLACED,
        unread.count      ? BROKEN
        : has_other_cause ? HARMLESS
                          : OPTIONAL,
        "libOpenCL.so.1 is one vendor's driver and not a loader, so no .icd file is read");
    draft->blocks_cpu_driver = !has_other_cause;
    add_evidence(draft, "in use: %s", loader->path);
    if (loader->stub_for)
        add_evidence(draft, "that is a stub, and the driver is %s", loader->stub_for);
    if (unread.count)
        add_evidence(draft, "not read: %s", joined(draft->arena, &unread, ", "));
    add_evidence(draft, "programs that were linked against a real loader may warn about symbol "
                        "versions, or fail to start");
    quote_output(draft, "printed", consultation->now.messages);
    if (unread.count || !has_other_cause)
        restore_loader(consultation, draft);
    if (!unread.count && consultation->usable)
        advise(draft, "none is needed while your programs work; otherwise, %s",
               draft->finding.advice);
}

bool explain_stand_in(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    bool is_vendors =
        machine->registry.loader.kind == LOADER_VENDOR && machine->registry.loader.path;
    if (!is_vendors && !machine->interceptor)
        return false;
    const struct outcome *own = without_drivers(consultation);
    if (machine->interceptor && own && own->platforms.count) {
        explain_interceptor(consultation, own);
        return true;
    }
    bool passes_calls_on = own && !own->platforms.count && consultation->now.platforms.count;
    if (!is_vendors || passes_calls_on)
        return false;
    /* On Android that is the way to use Adreno's driver. */
    if (!(machine->system.android && consultation->usable))
        explain_vendor_loader(consultation);
    return true;
}
