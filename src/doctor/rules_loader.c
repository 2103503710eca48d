/* Rules about libOpenCL itself, and the variables that steer it. */
#include "rules.h"

#include <string.h>

static const char *loader_package_command(const struct evidence *evidence, bool again)
{
    const char *command = install_command(evidence->arena, evidence->distribution,
                                          package_of(SOFTWARE_LOADER, evidence->distribution));
    if (command && again && evidence->distribution != ARCH)
        return arena_printf(evidence->arena, "sudo %s reinstall %s",
                            evidence->distribution == FEDORA ? "dnf" : "apt",
                            strrchr(command, ' ') + 1);
    return command;
}

static const struct loader_facts *other_real_loader(const struct evidence *evidence)
{
    const struct loader_facts *found = NULL;
    EACH(loader, evidence->loaders)
        if (loader->path != evidence->registry.loader.path &&
            (loader->kind == LOADER_OCL_ICD || loader->kind == LOADER_KHRONOS))
            found = loader;
    return found;
}

static void fix_by_loader(struct lead *lead, const struct loader_facts *loader)
{
    lead->to_try = true;
    lead->setup.loader = loader->path;
    add_command(lead, arena_printf(lead->arena, "export LD_PRELOAD=%s",
                                   shell_quoted(lead->arena, loader->path)));
}

static void explain_no_loader(struct inquiry *inquiry, const char *error)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct elf_facts *elf = &evidence->first_loader_elf;
    bool foreign = elf->state == ELF_FOREIGN;
    bool missing =
        strstr(error, "libOpenCL.so.1: cannot open") && strstr(error, "No such file") && !foreign;
    struct lead *lead =
        open_lead(inquiry, missing ? F_LOADER_MISSING : F_LOADER_UNUSABLE, STAKE_FATAL, "%s",
                  finding_kinds[missing ? F_LOADER_MISSING : F_LOADER_UNUSABLE].cause);
    add_evidence(lead, "%s", error);
    if (foreign)
        add_evidence(lead, "%s is built for %s, and this program for %s",
                     evidence->loaders.items[0].path, elf->architecture,
                     own_architecture(lead->arena));
    advise(lead, "%s the loader (ocl-icd), and then run clinfo --doctor again",
           missing || foreign ? "install" : "remove that file, or reinstall");
    add_command(lead, loader_package_command(evidence, !missing && !foreign));
}

static void explain_vendor_loader(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct loader_facts *real = other_real_loader(evidence);
    struct lead *lead = open_lead(
        inquiry, F_LOADER_REPLACED, evidence->registry.files.count ? STAKE_BROKEN : STAKE_OPTIONAL,
        "libOpenCL.so.1 is one vendor's driver and not a loader, so no .icd file is read");
    lead->needs_no_gpu = true;
    add_evidence(lead, "in use: %s", evidence->registry.loader.path);
    add_evidence(lead, "programs that were linked against a real loader may warn about symbol "
                       "versions, or fail to start");
    add_messages_of(lead, evidence->report);
    if (real) {
        advise(lead, "move that file out of the linker's way, or preload the real loader; then "
                     "register the driver with clinfo --fix");
        fix_by_loader(lead, real);
    } else {
        advise(lead,
               "restore the loader (ocl-icd), and then register the driver with clinfo --fix");
        add_command(lead, loader_package_command(evidence, true));
    }
}

bool check_loader(struct inquiry *inquiry)
{
    const char *error = text_of(&inquiry->evidence->report->root, P_LOADER_ERROR, NULL);
    bool is_vendors = inquiry->evidence->registry.loader.kind == LOADER_VENDOR;
    if (error)
        explain_no_loader(inquiry, error);
    else if (is_vendors)
        explain_vendor_loader(inquiry);
    return !error && !is_vendors;
}

/* A failure that no driver and no .icd file is to blame for. */
static const struct failure *loader_failure(const struct evidence *evidence)
{
    EACH(failure, evidence->report->failures)
        if (!failure->library && (!failure->icd || *failure->icd != '/') &&
            failure->place.platform == NOWHERE)
            return failure;
    return NULL;
}

static void try_without(struct inquiry *inquiry, const struct variable *variable)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct registry *registry = &evidence->registry;
    const struct failure *failure = loader_failure(evidence);
    const char *name = variable->known->name;
    bool directs = variable->known->role == VARIABLE_DIRECTS_LOADER;
    bool replaces_directory = registry->variable && strcmp(name, registry->variable) == 0;
    /* The others only add drivers or layers, so they can cause a failure but hide no device. */
    if ((directs && !replaces_directory && !failure) || (evidence->report->separated && !failure))
        return;
    struct lead *lead =
        open_lead(inquiry, directs ? F_VARIABLE_MISDIRECTS_LOADER : F_VARIABLE_HIDES_DEVICES,
                  failure ? STAKE_FATAL : STAKE_OPTIONAL, "%s %s", name,
                  failure   ? "makes the loader fail"
                  : directs ? "keeps the loader from a driver"
                            : "hides a device");
    lead->tentative = true;
    lead->goal = failure ? GOAL_NO_FAILURE : GOAL_DEVICE;
    add_evidence(lead, "%s=%s", name, variable->value);
    if (failure)
        add_evidence(lead, "%s", failure_event(lead->arena, failure));
    else if (replaces_directory && registry->directory_error)
        add_evidence(lead, "as a directory: %s", strerror(registry->directory_error));
    advise(lead, "unset it, here and wherever it is set");
    fix_by_variable(lead, name, NULL);
}

void check_variables(struct inquiry *inquiry)
{
    const struct loader_facts *loader = &inquiry->evidence->registry.loader;
    EACH(variable, inquiry->evidence->variables) {
        const struct known_variable *known = variable->known;
        bool too_old = strcmp(known->name, "OPENCL_VENDOR_PATH") == 0 && !loader->reads_vendor_path;
        if ((known->only_for && known->only_for != loader->kind) || too_old) {
            struct lead *lead = open_lead(inquiry, F_VARIABLE_IGNORED, STAKE_HARMLESS,
                                          "%s is set, but this loader (%s) ignores it", known->name,
                                          loader_word(loader->kind));
            add_evidence(lead, "%s=%s", known->name, variable->value);
        } else if (known->role != VARIABLE_OF_INTEREST) {
            try_without(inquiry, variable);
        }
    }
}

void check_loader_last(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct failure *failure = loader_failure(evidence);
    if (failure && !has_lead(inquiry, F_VARIABLE_MISDIRECTS_LOADER)) {
        struct lead *lead = open_lead(
            inquiry, F_LOADER_FAILS, failure->place.item == P_EXIT ? STAKE_BROKEN : STAKE_FATAL,
            "OpenCL fails here, and no single driver or .icd file was found to cause it");
        add_evidence(lead, "%s", failure_event(lead->arena, failure));
        add_messages_of(lead, evidence->report);
        advise(lead, "look at the backtrace: gdb --args clinfo --no-isolate");
    }
    const struct loader_facts *system = other_real_loader(evidence);
    if (!system)
        return;
    bool helped = false;
    EACH(lead, inquiry->leads)
        helped |= (*lead)->gains_device;
    struct lead *lead =
        open_lead(inquiry, F_LOADER_SHADOWED, STAKE_OPTIONAL,
                  "the loader in use (%s) comes before another (%s)",
                  loader_word(evidence->registry.loader.kind), loader_word(system->kind));
    add_evidence(lead, "in use: %s, which reads %s", evidence->registry.loader.path,
                 evidence->registry.loader.default_directory);
    add_evidence(lead, "hidden: %s", system->path);
    if (!helped && (!inquiry->usable || inquiry->unserved)) {
        advise(lead, "take the first one's directory off the linker's path, or preload the other");
        fix_by_loader(lead, system);
    }
}
