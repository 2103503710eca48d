/* Explains the differences from this shell that cost a target its devices. */
#include "program.h"

#include <string.h>

static bool lacks_a_gpu_driver(const struct application *target)
{
    EACH(driver, target->shell_view.drivers)
        if (driver->serves_gpu && !has_driver(&target->view, driver->library))
            return true;
    return false;
}

/* For a difference that could not be tried. */
static enum impact impact_of_suspect(const struct application *target, const struct action *change)
{
    const struct loader_view *view = &target->view;
    if (target->program.nodes.count || !usable_in(&target->in_shell))
        return HARMLESS;
    if (change->kind == ACTION_REGISTER_DRIVER || equal_texts(view->variable, change->subject))
        return !has_driver(view, NULL) ? FATAL : lacks_a_gpu_driver(target) ? DOUBTFUL : HARMLESS;
    bool names_no_device =
        !change->was || !*change->was || has_word("-1 none void NoDevFiles", change->was);
    return change->kind != ACTION_UNSET_VARIABLE || names_no_device ? DOUBTFUL : HARMLESS;
}

static enum impact impact_of(const struct application *target, const struct cure *cure,
                             const struct action *change)
{
    if (!cure->before)
        return impact_of_suspect(target, change);
    /* PoCL needs a PATH to build a kernel, and a program that has not failed has built none. */
    bool is_latent = cure->depth == DEPTH_KERNEL && change->kind == ACTION_SET_VARIABLE &&
                     !change->was &&
                     !(target->run && target->run->status && !target->run->interrupted);
    const struct outcome *after = cure->after ? cure->after : &target->in_shell;
    bool matters =
        !usable_in(cure->before) || (!usable_gpus_in(cure->before) && usable_gpus_in(after));
    return matters && !is_latent ? FATAL : HARMLESS;
}

static const char *setting_text(struct arena *arena, const struct action *change, const char *value)
{
    return change->is_secret
               ? arena_printf(arena, "%s (its value may be a secret)", change->subject)
           : value ? arena_printf(arena, "%s=%s", change->subject, value)
                   : arena_printf(arena, "no %s", change->subject);
}

static void explain_variable(struct draft *draft, const struct cure *cure,
                             const struct action *change)
{
    struct arena *arena = draft->arena;
    const char *name = change->subject;
    bool adds = change->kind == ACTION_APPEND_ENTRY || change->kind == ACTION_PREPEND_ENTRY;
    const char *how = adds ? arena_printf(arena, "without %s in", change->value)
                      : change->kind == ACTION_DROP_ENTRY
                          ? arena_printf(arena, "with %s in", change->value)
                      : change->kind == ACTION_UNSET_VARIABLE ? "with"
                      : change->was                           ? "with another value of"
                                                              : "without";
    const char *effect = cure->depth == DEPTH_KERNEL               ? "keeps it from running kernels"
                         : !cure->before && draft->impact != FATAL ? "may cost it a device"
                         : cure->before && usable_in(cure->before) ? "costs it a device"
                                                                   : "costs it every device";
    draft->finding.summary =
        arena_printf(arena, "%s runs %s %s, which %s", draft->finding.summary, how, name, effect);
    if (change->was || change->kind != ACTION_SET_VARIABLE)
        add_evidence(draft, "it has %s", setting_text(arena, change, change->was));
    if (change->kind == ACTION_SET_VARIABLE)
        advise(draft, "set %s", setting_text(arena, change, change->value));
    else if (change->kind == ACTION_UNSET_VARIABLE)
        advise(draft, "unset %s", name);
    else
        advise(draft, adds ? "add that to %s" : "take that out of %s", name);
}

static void quote_linker(struct consultation *consultation, struct draft *draft)
{
    EACH(driver, consultation->where.target->shell_view.drivers) {
        const struct outcome *alone =
            driver->serves ? outcome_with(consultation, only_library(draft->arena, driver->library),
                                          DEPTH_LIST)
                           : NULL;
        if (alone && alone->load.code)
            add_evidence(draft, "loading %s: %s", last_part(driver->library), alone->load.text);
    }
}

static void explain_library(struct consultation *consultation, struct draft *draft,
                            const struct action *change)
{
    bool is_loader = change->kind == ACTION_LINK_LOADER;
    draft->finding.summary = arena_printf(
        draft->arena, "%s has its own %s, %s", draft->finding.summary, last_part(change->subject),
        is_loader ? "which does not give it the system's drivers"
                  : "with which the system's driver does not work");
    add_evidence(draft, "in use: %s%s%s", change->subject, change->was ? ", through " : "",
                 change->was ? change->was : "");
    add_evidence(draft, "the system's: %s", change->value);
    if (!is_loader)
        quote_linker(consultation, draft);
    advise(draft,
           "put a link to the system's copy in its place, or start the program with LD_PRELOAD=%s",
           change->value);
}

static void explain_limit(struct draft *draft, const struct action *change)
{
    const struct limit_kind *kind = limit_with_option(change->subject);
    draft->finding.summary =
        arena_printf(draft->arena, "%s has a resource limit that is too low for the driver",
                     draft->finding.summary);
    add_evidence(draft, "its limit is %s=%s, which is lower than this shell's",
                 kind ? kind->unit_setting : change->subject, change->was ? change->was : "");
    advise(draft, "raise it");
}

static void explain_own_directory(struct draft *draft, const struct application *target)
{
    const struct loader_view *view = &target->view;
    draft->finding.summary = arena_printf(
        draft->arena, "%s has its own OpenCL loader, which does not read the system's drivers",
        draft->finding.summary);
    add_evidence(draft, "it uses %s", loader_text(draft->arena, &target->program));
    add_evidence(draft, "that reads %s, which %s", view->directory ? view->directory : "",
                 !view->directory_exists ? "does not exist"
                 : view->drivers.count   ? "has other drivers"
                                         : "has no .icd file");
    advise(draft, "register the system's driver in that folder%s",
           target->program.conda_prefix
               ? "; conda-forge's package ocl-icd-system does that for every driver"
               : "");
}

void credit_cure(struct draft *draft, const struct cure *cure)
{
    if (!cure->after)
        return;
    draft->finding.verified = cure->is_confirmed;
    draft->finding.outcome =
        cure->is_confirmed ? arena_printf(draft->arena, "%s then gets %s",
                                          cure->as_bare_account ? "its account" : "it",
                                          outcome_text(draft->arena, cure->after, cure->depth))
                           : "that alone gave no new device";
}

/* No worker shows that a program can still start. */
static void check_own_folders(struct draft *draft, const struct application *target)
{
    const char *before = joined(draft->arena, &target->own_folders, ":");
    const char *value =
        value_after_all(draft->arena, &draft->finding.actions, "LD_LIBRARY_PATH", before);
    string_list kept = split(draft->arena, value ? value : "", ":");
    EACH(folder, target->own_folders) {
        if (list_has(&kept, *folder))
            continue;
        advise(draft,
               "the program needs other libraries from %s, so keep that entry, and move away only "
               "what stops the driver there",
               *folder);
        draft->finding.actions.count = 0;
        draft->finding.verified = false;
        draft->finding.outcome = NULL;
    }
}

static enum finding_id id_of(const struct action *change)
{
    return changes_a_value(change)               ? F_APPLICATION_VARIABLE
           : change->kind == ACTION_LIFT_LIMIT   ? F_APPLICATION_LIMIT
           : change->kind == ACTION_LINK_LIBRARY ? F_APPLICATION_BUNDLED_LIBRARY
                                                 : F_APPLICATION_OWN_LOADER;
}

/* The entries of one variable are one finding, and so are the drivers that one loader lacks. */
static void explain_change(struct consultation *consultation, const struct cure *cure,
                           const struct action *change)
{
    const struct application *target = consultation->where.target;
    const char *subject = change->kind == ACTION_REGISTER_DRIVER ? "its drivers" : change->subject;
    struct draft *draft = find_draft(consultation, id_of(change), subject);
    if (!draft) {
        draft = add_draft(consultation, id_of(change), impact_of(target, cure, change), "%s",
                          target_title(consultation->arena, target));
        draft->subject = subject;
        if (changes_a_value(change))
            explain_variable(draft, cure, change);
        else if (change->kind == ACTION_LIFT_LIMIT)
            explain_limit(draft, change);
        else if (change->kind == ACTION_REGISTER_DRIVER)
            explain_own_directory(draft, target);
        else
            explain_library(consultation, draft, change);
    }
    add_action(draft, *change);
}

void explain_cure(struct consultation *consultation, const struct cure *cure)
{
    const struct application *target = consultation->where.target;
    size_t first = consultation->drafts.count;
    EACH(change, cure->actions)
        if (change->subject)
            explain_change(consultation, cure, change);
    for (size_t i = first; i < consultation->drafts.count; i++) {
        struct draft *draft = consultation->drafts.items[i];
        if (target->enclosure.kind)
            add_evidence(draft, "it runs in %s", enclosure_text(target->enclosure.kind));
        if (cure->depth == DEPTH_KERNEL)
            add_evidence(draft, "it gets %s",
                         outcome_text(draft->arena, cure->before, cure->depth));
        else
            compare_devices(consultation, draft);
        credit_cure(draft, cure);
        if (consultation->drafts.count > first + 1 && draft->finding.verified)
            draft->finding.outcome =
                arena_printf(draft->arena, "with the other fixes here, %s", draft->finding.outcome);
        check_own_folders(draft, target);
    }
}
