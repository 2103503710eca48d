/* Rules about a driver's DLL: the first link that breaks between its file and its platform. */
#include "windows_rules.h"

#include <string.h>

bool is_faulty(const struct dll_facts *dll)
{
    return dll->binary.state != BINARY_USABLE || dll->failed_imports.count;
}

static const char *flaw_of(struct arena *arena, const struct binary_facts *binary,
                           const char *own_architecture)
{
    if (binary->state == BINARY_FOREIGN)
        return arena_printf(arena, "is built for %s, and this program for %s",
                            binary->architecture ? binary->architecture : "another processor",
                            own_architecture);
    if (binary->state == BINARY_UNREADABLE)
        return arena_printf(arena, "cannot be read: %s", binary->fault.text);
    return binary->state == BINARY_TRUNCATED ? "is cut short" : "is not a DLL";
}

void add_dll_faults(struct draft *draft, const struct dll_facts *dll, const char *own_architecture)
{
    if (dll->binary.state != BINARY_USABLE)
        add_evidence(draft, "it %s", flaw_of(draft->arena, &dll->binary, own_architecture));
    EACH(import, dll->failed_imports) {
        if (import->problem == IMPORT_MISSING || !import->path)
            add_evidence(draft, "%s is not found, and %s needs it", import->name,
                         import->needed_by);
        else if (import->problem == IMPORT_UNUSABLE)
            add_evidence(draft, "%s needs %s, which %s", import->needed_by, import->path,
                         flaw_of(draft->arena, &import->binary, own_architecture));
        else
            add_evidence(draft, "%s lacks %s, which %s needs", import->path, import->function,
                         import->needed_by);
        if (import->found_in)
            add_evidence(draft, "%s has a copy that would do", import->found_in);
    }
}

static struct draft *add_complaint(struct consultation *consultation, enum finding_id id,
                                   struct driver_case *driver, const char *complaint)
{
    const char *path = registration_of(consultation, driver)->dll.path;
    return add_dll_draft(consultation, id, BROKEN, driver,
                         arena_printf(consultation->arena, "%s %s", path, complaint));
}

static void explain_bad_file(struct consultation *consultation, struct driver_case *driver,
                             const struct binary_facts *binary)
{
    const char *own = consultation->machine->system.program;
    enum finding_id id = binary->state == BINARY_FOREIGN      ? F_LIBRARY_WRONG_ARCHITECTURE
                         : binary->state == BINARY_UNREADABLE ? F_LIBRARY_LOAD_FAILS
                                                              : F_LIBRARY_DAMAGED;
    struct draft *draft =
        add_complaint(consultation, id, driver, flaw_of(consultation->arena, binary, own));
    if (binary->state != BINARY_FOREIGN)
        advise(draft, "reinstall the driver");
    else if (consultation->usable && !(draft->blocked & consultation->unserved))
        draft->impact = HARMLESS;
    else
        advise(draft, "install the driver's build for %s; 32-bit drivers belong in %s", own,
               VENDORS_KEY_32);
}

static bool is_visual_cpp(const char *name)
{
    return starts_ignoring_case(name, "vcruntime") || starts_ignoring_case(name, "msvc") ||
           starts_ignoring_case(name, "vcomp") || starts_ignoring_case(name, "concrt");
}

static void explain_imports(struct consultation *consultation, struct driver_case *driver,
                            const struct dll_facts *dll)
{
    struct arena *arena = consultation->arena;
    const struct failed_import *first = dll->failed_imports.items;
    bool too_old = first->problem == IMPORT_LACKS_FUNCTION;
    struct draft *draft = add_complaint(
        consultation, too_old ? F_LIBRARY_DEPENDENCY_TOO_OLD : F_LIBRARY_DEPENDENCY_MISSING, driver,
        too_old
            ? arena_printf(arena, "needs a newer %s than the one that is picked up", first->name)
            : arena_printf(arena, "needs %s, and no usable copy is found", first->name));
    add_dll_faults(draft, dll, consultation->machine->system.program);
    advise(draft, is_visual_cpp(first->name)
                      ? "install Microsoft's latest Visual C++ Redistributable"
                      : "reinstall the driver, with all that it needs");
    if (!first->found_in || !driver->facts->trusted)
        return;
    advise(draft, "put that folder on PATH");
    add_action(draft,
               (struct action){ACTION_PREPEND_ENTRY, .subject = "PATH", .value = first->found_in});
    draft->staging = with_library(arena, safe_drivers(consultation, NULL), dll->path);
    try_remedy(consultation, draft);
}

static bool is_ascii(const char *text)
{
    for (; *text; text++)
        if (*text & 0x80)
            return false;
    return true;
}

static void explain_passed_by(struct consultation *consultation, struct driver_case *driver)
{
    struct draft *draft = add_complaint(consultation, F_DRIVER_VANISHES, driver,
                                        "works by itself, but the loader does not list it");
    add_evidence(draft, "%s", driver_state(consultation, driver));
    draft->gains_device = true;
    advise(draft,
           is_ascii(driver->facts->file.library)
               ? "see whether another driver loads a DLL of the same name as one that it needs"
               : "the loader takes names in the ANSI code page, so install the driver in a "
                 "folder whose name is plain ASCII");
}

static void explain_outcome(struct consultation *consultation, struct driver_case *driver,
                            const struct outcome *alone)
{
    struct draft *draft = NULL;
    if (alone->stage == STAGE_NO_LOAD) {
        draft = add_complaint(consultation, F_LIBRARY_LOAD_FAILS, driver, "does not load");
        add_evidence(draft, "%s", alone->load.text);
        advise(draft, "reinstall the driver, in the build that is for this version of Windows");
    } else if (alone->stage == STAGE_NO_ENTRY || alone->stage == STAGE_REFUSED) {
        draft = add_complaint(consultation, F_LIBRARY_NOT_ICD, driver,
                              "is not a driver that the loader can use");
        add_evidence(draft, "it %s", state_alone(draft->arena, alone));
        advise(draft, "register the driver's own DLL in its place");
    } else if (is_registered(driver) && device_lacking(alone, &consultation->now)) {
        explain_passed_by(consultation, driver);
    }
    if (draft)
        quote_output(draft, "printed", alone->messages);
}

void explain_dll(struct consultation *consultation, struct driver_case *driver)
{
    const struct dll_facts *dll = &registration_of(consultation, driver)->dll;
    bool loads = driver->alone && driver->alone->stage != STAGE_NO_LOAD;
    if (dll->binary.state != BINARY_USABLE)
        explain_bad_file(consultation, driver, &dll->binary);
    else if (dll->failed_imports.count && !loads)
        explain_imports(consultation, driver, dll);
    else if (dll->reads_vendors)
        advise(add_complaint(consultation, F_ICD_NAMES_LOADER, driver, "is a loader, not a driver"),
               "register the driver's own DLL in its place");
    else if (driver->alone)
        explain_outcome(consultation, driver, driver->alone);
}
