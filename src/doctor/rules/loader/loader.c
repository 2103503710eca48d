/* Rules about libOpenCL itself. */
#include "loader.h"

/* A vendor's library may be the machine's only driver, so that is never moved. */
static void uncover_loader(struct consultation *consultation, struct draft *draft,
                           const struct loader_facts *broken, const struct loader_facts *other)
{
    if (!broken->disable.subject ||
        (broken->kind == LOADER_VENDOR && broken->binary.state == BINARY_USABLE)) {
        advise(draft, "take the folder of %s off the linker's path, or preload %s", broken->path,
               other->path);
        try_loader(consultation, draft, preloading(consultation->machine, other));
        return;
    }
    struct action edit = broken->disable;
    edit.kind = ACTION_UNCOVER_LOADER;
    edit.value = other->path;
    advise(draft, "set %s aside, so that %s is taken; then run clinfo --doctor again", broken->path,
           other->path);
    try_loader(consultation, draft, edit);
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
        uncover_loader(consultation, draft, first, other);
    } else {
        advise_reinstalling_loader(consultation, draft);
    }
}

void check_loader(struct consultation *consultation)
{
    const char *error = text_of(&consultation->report->root, P_LOADER_ERROR, NULL);
    if (error)
        explain_no_loader(consultation, error);
    if (error || explain_stand_in(consultation))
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
    note_interceptor(consultation);
    const struct loader_facts *hidden = other_real_loader(consultation->machine);
    if (!hidden || !in_use->path || in_use->kind == LOADER_VENDOR ||
        find_draft(consultation, F_LOADER_DEFECTIVE, NULL))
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
        try_loader(consultation, draft, preloading(consultation->machine, hidden));
    }
    if (!draft->finding.actions.count)
        draft->finding.advice = NULL;
}
