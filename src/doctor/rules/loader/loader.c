/* Rules about libOpenCL itself. */
#include "loader.h"

#include <string.h>

static void advise_reinstalling(const struct consultation *consultation, struct draft *draft)
{
    const char *package =
        packages[SOFTWARE_LOADER].names[distribution_of(&consultation->machine->system)];
    if (package)
        add_action(draft, (struct action){ACTION_REINSTALL_PACKAGE, .subject = package});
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

/* A command that was tried in vain is not printed. */
static void remedy_by_loader(struct consultation *consultation, struct draft *draft,
                             const struct loader_facts *loader)
{
    add_action(draft, (struct action){
                          ACTION_PRELOAD_LOADER, .subject = "LD_PRELOAD", .value = loader->path,
                          .was = machine_variable(consultation->machine, "LD_PRELOAD")});
    if (try_remedy(consultation, draft) || !draft->finding.outcome)
        return;
    add_evidence(draft, "with %s preloaded, %s", loader->path, draft->finding.outcome);
    draft->finding.outcome = NULL;
    draft->finding.actions.count = 0;
}

static void explain_no_loader(struct consultation *consultation, const char *text)
{
    const struct machine *machine = consultation->machine;
    struct load_error error = classify_load_error(consultation->arena, text);
    const struct loader_facts *first = machine->loaders.count ? machine->loaders.items : NULL;
    bool foreign =
        first && first->path && first->binary.state == BINARY_FOREIGN && first->binary.architecture;
    bool missing = error.code == LOAD_FILE_MISSING &&
                   starts_with(last_part(error.subject), "libOpenCL") && !foreign;
    enum finding_id id = missing ? F_LOADER_MISSING : F_LOADER_UNUSABLE;
    struct draft *draft = add_draft(consultation, id, FATAL, "%s", finding_kinds[id].cause);
    const struct loader_facts *other = other_real_loader(machine);
    add_evidence(draft, "%s", text);
    if (foreign)
        add_evidence(draft, "%s is built for %s, and this program for %s", first->path,
                     first->binary.architecture, machine->system.program);
    advise(draft, "%s the loader (ocl-icd), and then run clinfo --doctor again",
           missing || foreign ? "install" : "reinstall");
    if (missing || foreign) {
        advise_package(consultation, draft, &packages[SOFTWARE_LOADER]);
    } else if (other && first && first->path && other != first) {
        advise(draft, "move %s out of the linker's way, so that %s is taken", first->path,
               other->path);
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
        advise(draft,
               "take the folder of that libOpenCL.so.1 off the linker's path, so that %s is taken; "
               "then register the driver with clinfo --fix",
               real->path);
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
    consultation->closed_topics |= TOPIC_DRIVERS;
}

const struct failure *loader_failure(const struct consultation *consultation)
{
    EACH(failure, consultation->report->failures)
        if (!failure->library && (!failure->icd || *failure->icd != '/') &&
            failure->place.platform == NOWHERE && !(consultation->closed_topics & TOPIC_FAILURES))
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
    if (!draft->finding.actions.count)
        draft->finding.advice = NULL;
}
