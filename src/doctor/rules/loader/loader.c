/* Rules about libOpenCL itself. */
#include "../rules.h"

#include <string.h>

static void advise_reinstalling(const struct consultation *consultation, struct draft *draft)
{
    enum distribution distribution = distribution_of(&consultation->machine->system);
    add_command(draft, reinstall_command(draft->arena, distribution,
                                         packages[SOFTWARE_LOADER].names[distribution]));
}

static const struct loader_facts *other_real_loader(const struct machine *machine)
{
    const char *in_use = machine->registry.loader.path;
    const struct loader_facts *found = NULL;
    EACH(loader, machine->loaders)
        if (loader->path && !(in_use && strcmp(loader->path, in_use) == 0) &&
            loader->binary.state == BINARY_USABLE &&
            (loader->kind == LOADER_OCL_ICD || loader->kind == LOADER_KHRONOS))
            found = loader;
    return found;
}

static void remedy_by_loader(struct consultation *consultation, struct draft *draft,
                             const struct loader_facts *loader)
{
    draft->remedy.loader = loader->path;
    add_command(draft, arena_printf(draft->arena, "export LD_PRELOAD=%s",
                                    shell_quoted(draft->arena, loader->path)));
    try_remedy(consultation, draft);
}

static void explain_no_loader(struct consultation *consultation, const char *text)
{
    const struct machine *machine = consultation->machine;
    struct load_error error = classify_load_error(consultation->arena, text);
    const struct loader_facts *first = machine->loaders.count ? machine->loaders.items : NULL;
    bool foreign =
        first && first->path && first->binary.state == BINARY_FOREIGN && first->binary.architecture;
    bool missing = error.code == LOAD_FILE_MISSING &&
                   starts_with(base_name(error.subject), "libOpenCL") && !foreign;
    enum finding_id id = missing ? F_LOADER_MISSING : F_LOADER_UNUSABLE;
    struct draft *draft = add_draft(consultation, id, FATAL, "%s", finding_kinds[id].cause);
    const struct loader_facts *other = other_real_loader(machine);
    add_evidence(draft, "%s", text);
    if (foreign)
        add_evidence(draft, "%s is built for %s, and this program for %s", first->path,
                     first->binary.architecture, machine->system.program);
    advise(draft, "%s the loader (ocl-icd), and then run clinfo --doctor again",
           missing || foreign ? "install" : "remove that file, or reinstall");
    if (missing || foreign) {
        advise_package(consultation, draft, &packages[SOFTWARE_LOADER]);
    } else if (other && other != first) {
        advise(draft, "move that file out of the linker's way, or preload the sound loader");
        remedy_by_loader(consultation, draft, other);
    } else {
        advise_reinstalling(consultation, draft);
    }
}

static void explain_vendor_loader(struct consultation *consultation)
{
    const struct machine *machine = consultation->machine;
    const struct loader_facts *real = other_real_loader(machine);
    bool any_registered = false;
    EACH(driver, machine->drivers)
        any_registered |= driver->origin == ORIGIN_REGISTERED;
    /* On Android that is the way to use Adreno's driver. */
    if (machine->system.android && consultation->usable)
        return;
    struct draft *draft = add_draft(
        consultation, F_LOADER_REPLACED, any_registered ? BROKEN : OPTIONAL,
        "libOpenCL.so.1 is one vendor's driver and not a loader, so no .icd file is read");
    draft->blocks_cpu_driver = true;
    add_evidence(draft, "in use: %s", machine->registry.loader.path);
    add_evidence(draft, "programs that were linked against a real loader may warn about symbol "
                        "versions, or fail to start");
    quote_output(draft, "printed", consultation->now.messages);
    if (real) {
        advise(draft, "move that file out of the linker's way, or preload the real loader; then "
                      "register the driver with clinfo --fix");
        remedy_by_loader(consultation, draft, real);
    } else {
        advise(draft,
               "restore the loader (ocl-icd), and then register the driver with clinfo --fix");
        advise_reinstalling(consultation, draft);
    }
}

void check_loader(struct consultation *consultation)
{
    const char *error = text_of(&consultation->report->root, P_LOADER_ERROR, NULL);
    const struct loader_facts *loader = &consultation->machine->registry.loader;
    if (error)
        explain_no_loader(consultation, error);
    else if (loader->kind == LOADER_VENDOR && loader->path)
        explain_vendor_loader(consultation);
    else
        return;
    consultation->loader_unusable = true;
}

const struct failure *loader_failure(const struct consultation *consultation)
{
    EACH(failure, consultation->report->failures)
        if (!failure->library && (!failure->icd || *failure->icd != '/') &&
            failure->place.platform == NOWHERE && !consultation->failures_explained)
            return failure;
    return NULL;
}

void check_loader_last(struct consultation *consultation)
{
    const struct loader_facts *in_use = &consultation->machine->registry.loader;
    const struct failure *failure = loader_failure(consultation);
    if (failure) {
        struct draft *draft =
            add_draft(consultation, F_LOADER_FAILS, failure->place.item == P_EXIT ? BROKEN : FATAL,
                      "OpenCL fails here, and no single driver or .icd file was found to cause it");
        add_evidence(draft, "%s", failure_event(draft->arena, failure));
        quote_output(draft, "printed", consultation->now.messages);
        advise(draft, "look at the backtrace: gdb --args clinfo --no-isolate");
    }
    const struct loader_facts *hidden = other_real_loader(consultation->machine);
    if (!hidden || !in_use->path)
        return;
    bool helped = false;
    EACH(each, consultation->drafts)
        helped |= (*each)->gains_device;
    struct draft *draft = add_draft(consultation, F_LOADER_SHADOWED, OPTIONAL,
                                    "the loader in use (%s) comes before another (%s)",
                                    loader_word(in_use->kind), loader_word(hidden->kind));
    add_evidence(draft, "in use: %s, which reads %s", in_use->path, in_use->default_directory);
    add_evidence(draft, "hidden: %s", hidden->path);
    if (!helped && (!consultation->usable || consultation->unserved)) {
        advise(draft, "take the first one's directory off the linker's path, or preload the other");
        remedy_by_loader(consultation, draft, hidden);
    }
    if (draft->finding.outcome && !draft->finding.verified) {
        add_evidence(draft, "with the other, no new device appeared");
        draft->finding.advice = draft->finding.outcome = NULL;
        draft->finding.commands.count = 0;
    }
}
