/* Rules about the differences from this shell that were seen to cost a target its devices. */
#include "program.h"

#include <string.h>

static bool lacks_a_gpu_driver(const struct application *application)
{
    EACH(driver, application->shell_view.drivers)
        if (driver->serves_gpu && !has_driver(&application->view, driver->library))
            return true;
    return false;
}

/* For a difference that could not be tried. */
static enum gravity gravity_of_suspect(const struct application *application,
                                       const struct adjustment *change)
{
    const struct view *view = &application->view;
    if (application->program.nodes.count || !application->shell_sight.devices.count)
        return HARMLESS;
    if (change->kind == ADJUST_DRIVER ||
        (view->variable && strcmp(view->variable, change->subject) == 0))
        return !has_driver(view, NULL)           ? FATAL
               : lacks_a_gpu_driver(application) ? DOUBTFUL
                                                 : HARMLESS;
    bool names_no_device = !*change->found || has_word("-1 none void NoDevFiles", change->found);
    return !change->unsets || names_no_device ? DOUBTFUL : HARMLESS;
}

static struct draft *open_draft(struct consultation *consultation, enum finding_id id,
                                const struct adjustment *change)
{
    const struct application *application = consultation->report->application;
    const struct sight *own = &application->sight;
    /* PoCL needs a PATH to build a kernel, and a program that has not failed has built none. */
    bool is_latent =
        own->by_kernel && change->kind == ADJUST_VARIABLE && !change->is_set &&
        !(application->run && application->run->status && !application->run->interrupted);
    bool matters =
        !is_latent && (!own->devices.count || (!own->gpus && application->with_changes.gpus));
    enum gravity gravity = !own->known ? gravity_of_suspect(application, change)
                           : matters   ? FATAL
                                       : HARMLESS;
    return add_draft(consultation, id, gravity, "%s", "");
}

static void close_draft(struct draft *draft, const struct application *application, bool is_alone)
{
    if (application->enclosure.kind)
        add_evidence(draft, "it runs in %s", enclosure_text(application->enclosure.kind));
    add_both_sights(draft, application);
    add_restart(draft, application);
    credit_sight(draft, application, &application->with_changes);
    if (!is_alone && draft->finding.verified)
        draft->finding.outcome =
            arena_printf(draft->arena, "with the other fixes here, %s", draft->finding.outcome);
}

static void add_setter(struct draft *draft, const char *variable, const struct setter *setter)
{
    if (setter->file)
        add_evidence(draft, "%s is changed in %s, line %s", variable, setter->file,
                     joined(draft->arena, &setter->lines, " and "));
}

static const char *setting_text(struct arena *arena, const struct adjustment *change, bool is_set,
                                const char *value)
{
    return !is_set ? arena_printf(arena, "no %s", change->subject)
           : change->is_secret
               ? arena_printf(arena, "%s (its value may be a secret)", change->subject)
               : arena_printf(arena, "%s=%s", change->subject, value);
}

static struct draft *explain_variable(struct consultation *consultation,
                                      const struct adjustment *change)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    struct draft *draft = open_draft(consultation, F_APPLICATION_VARIABLE, change);
    bool is_certain = application->sight.known || draft->gravity == FATAL;
    const struct sight *own = &application->sight;
    const char *effect = own->by_kernel       ? "keeps it from running kernels"
                         : !is_certain        ? "may cost it a device"
                         : own->devices.count ? "costs it a device"
                                              : "costs it every device";
    draft->finding.summary =
        arena_printf(arena, "%s runs %s %s, which %s", target_title(arena, application),
                     !change->is_set  ? "without"
                     : change->unsets ? "with"
                                      : "with another value of",
                     change->subject, effect);
    /* This shell's own value is not shown to another account, which was tried with none. */
    add_evidence(draft, "it has %s; this shell %s",
                 setting_text(arena, change, change->is_set, change->found),
                 change->unsets && !application->run
                     ? "works without it"
                     : arena_printf(arena, "has %s",
                                    setting_text(arena, change, !change->unsets, change->wanted)));
    add_setter(draft, change->subject, &change->setter);
    bool has_no_command = change->is_secret && !change->unsets && !change->setter.file;
    const char *where =
        has_no_command ? "wherever it is started"
                       : deliver_variable(draft, application, change->subject,
                                          change->unsets ? NULL : change->wanted, &change->setter);
    if (change->setter.file || change->unsets)
        advise(draft, "%s %s %s", change->setter.file ? "stop changing" : "unset", change->subject,
               where);
    else
        advise(draft, "set %s %s", setting_text(arena, change, true, change->wanted), where);
    return draft;
}

static void add_link_in_place(struct draft *draft, const struct application *application,
                              const struct adjustment *change)
{
    if (application->enclosure.kind < ENCLOSURE_CONTAINER)
        add_command(draft,
                    arena_printf(draft->arena, "%sln -sfb %s %s", change->needs_root ? "sudo " : "",
                                 shell_quoted(draft->arena, change->wanted),
                                 shell_quoted(draft->arena, change->subject)));
}

static void quote_linker(struct consultation *consultation, struct draft *draft)
{
    EACH(driver, consultation->report->application->shell_view.drivers) {
        if (!driver->serves)
            continue;
        const struct outcome *alone = outcome_with(
            consultation, only_library(draft->arena, driver->library), DEPTH_LIST, false);
        if (alone && alone->load.code)
            add_evidence(draft, "loading %s: %s", base_name(driver->library), alone->load.text);
    }
}

static struct draft *explain_library(struct consultation *consultation,
                                     const struct adjustment *change)
{
    const struct application *application = consultation->report->application;
    bool is_loader = change->kind == ADJUST_LOADER;
    struct draft *draft = open_draft(
        consultation, is_loader ? F_APPLICATION_OWN_LOADER : F_APPLICATION_BUNDLED_LIBRARY, change);
    draft->finding.summary =
        arena_printf(draft->arena, "%s has its own %s, %s", target_title(draft->arena, application),
                     base_name(change->subject),
                     is_loader ? "which does not give it the system's drivers"
                               : "with which the system's driver does not work");
    add_evidence(draft, "in use: %s%s%s", change->subject, change->variable ? ", through " : "",
                 change->variable ? change->variable : "");
    add_evidence(draft, "the system's: %s", change->wanted);
    if (!is_loader)
        quote_linker(consultation, draft);
    if (change->variable)
        add_setter(draft, change->variable, &change->setter);
    advise(draft,
           "put a link to the system's copy in its place, which keeps the old file with a ~ at its "
           "end; or start the program with LD_PRELOAD=%s",
           change->wanted);
    add_link_in_place(draft, application, change);
    return draft;
}

static struct draft *explain_limit(struct consultation *consultation,
                                   const struct adjustment *change)
{
    const struct application *application = consultation->report->application;
    struct draft *draft = open_draft(consultation, F_APPLICATION_LIMIT, change);
    string_list settings = {0};
    LIST_ADD(draft->arena, settings, arena_printf(draft->arena, "%s=infinity", change->subject));
    draft->finding.summary =
        arena_printf(draft->arena, "%s has a resource limit that is too low for the driver",
                     target_title(draft->arena, application));
    add_evidence(draft, "its limit is %s=%s, which is lower than this shell's", change->subject,
                 change->found);
    advise(draft, "raise it where it is set: in a unit, or by ulimit %s in a script",
           change->wanted);
    if (application->unit.name)
        add_drop_in(draft, &application->unit, &settings);
    return draft;
}

static struct draft *explain_own_directory(struct consultation *consultation,
                                           const struct adjustment *first)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    const struct view *view = &application->view;
    const char *sudo = view->directory_needs_root ? "sudo " : "";
    const char *directory = view->directory ? view->directory : "";
    struct draft *draft = open_draft(consultation, F_APPLICATION_OWN_LOADER, first);
    draft->finding.summary = arena_printf(
        arena, "%s has its own OpenCL loader, which does not read the system's drivers",
        target_title(arena, application));
    add_evidence(draft, "it uses %s", loader_text(arena, &application->program));
    add_evidence(draft, "that reads %s, which %s", directory,
                 !view->directory_exists ? "does not exist"
                 : view->drivers.count   ? "has other drivers"
                                         : "has no .icd file");
    if (!view->directory_exists)
        add_command(draft,
                    arena_printf(arena, "%smkdir -p %s", sudo, shell_quoted(arena, directory)));
    EACH(change, application->changes) {
        if (change->kind != ADJUST_DRIVER)
            continue;
        /* It may have a file of that name, for a build of its own. */
        const char *name = base_name(change->subject);
        EACH(own, view->drivers)
            if (strcmp(base_name(own->file), name) == 0)
                name = arena_printf(arena, "system-%s", name);
        add_evidence(draft, "it lacks %s", change->subject);
        add_command(draft, arena_printf(
                               arena, "%sln -s %s %s", sudo, shell_quoted(arena, change->subject),
                               shell_quoted(arena, arena_printf(arena, "%s/%s", directory, name))));
    }
    advise(draft, "link the system's .icd file into that folder%s",
           application->program.conda_prefix
               ? "; conda-forge's package ocl-icd-system does that for every driver"
               : "");
    return draft;
}

void check_adjustments(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    size_t drivers = 0;
    EACH(change, application->changes)
        drivers += change->kind == ADJUST_DRIVER;
    bool is_alone = application->changes.count - drivers + (drivers > 0) == 1;
    bool has_named_drivers = false;
    EACH(change, application->changes) {
        if (change->kind == ADJUST_DRIVER && !has_named_drivers)
            close_draft(explain_own_directory(consultation, change), application, is_alone);
        has_named_drivers |= change->kind == ADJUST_DRIVER;
        if (change->kind == ADJUST_DRIVER)
            continue;
        close_draft(change->kind == ADJUST_VARIABLE ? explain_variable(consultation, change)
                    : change->kind == ADJUST_LIMIT  ? explain_limit(consultation, change)
                                                    : explain_library(consultation, change),
                    application, is_alone);
    }
}
