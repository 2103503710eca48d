/* The doctor's first and last word on a command, a process or a user. First come the causes that
 * lie in how it differs from this shell. If there is none, the other rules look at the machine as
 * the target has it, and their findings are then fitted to the target. */
#include "program.h"

#include <string.h>

/* Marks the drafts of the first rule, for the last. */
static const char about_the_target[] = "the target";

static bool saw_every_call(const struct command_run *run)
{
    return !run->tracing_fault.code && !run->unwatched.count && !run->too_busy;
}

static void note_never_tried(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct command_run *run = application->run;
    bool saw_all = saw_every_call(run) && !run->left_running;
    struct draft *draft =
        add_draft(consultation, F_APPLICATION_NEVER_TRIED, HARMLESS, "%s %s", application->name,
                  saw_all ? "never tried OpenCL" : "was not seen to try OpenCL");
    add_evidence(draft, "%s",
                 application->program.use == USE_LOADED
                     ? "it loaded libOpenCL, and never asked that for a platform"
                     : "none of its processes looked for libOpenCL or read an .icd file");
    advise(draft,
           "if it should have, see whether it was built with OpenCL, has it switched on, and "
           "got as far as using it; if it hands the work to a running service, give that "
           "one to --pid");
}

static void note_untried(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    if (!application->untried)
        return;
    struct draft *draft = add_draft(
        consultation, F_APPLICATION_NOT_TRIED, HARMLESS, "no driver was tried as %s, because %s",
        target_title(consultation->arena, application), application->untried);
    if (!application->program.lost_files)
        add_evidence(draft, "%s",
                     application->view.known
                         ? "its device nodes and .icd files were opened with its own rights"
                         : "what it may open was reasoned from owners and modes");
}

/* A worker stands in for the program, and may be luckier; or none could. */
static void check_what_it_got(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct command_run *run = application->run;
    const struct program *program = &application->program;
    const struct view *view = &application->view;
    const struct sight *other =
        application->untried ? &application->shell_sight : &application->sight;
    bool has_none = !program->drivers.count && !program->nodes.count &&
                    (view->drivers.count || application->untried);
    /* Under a root folder, the workers have drivers that the command does not. */
    bool is_comparable = !*consultation->machine->system.root || view->variable;
    if (!run || program->use != USE_ASKED || !other->devices.count || !saw_every_call(run) ||
        !is_comparable || !view->known || view->loader_is_driver || program->is_foreign ||
        !(has_none || (program->refused.count && !program->nodes.count)))
        return;
    struct draft *draft =
        add_draft(consultation, F_APPLICATION_SEES_LESS, FATAL, "%s %s, although %s does",
                  target_title(consultation->arena, application),
                  has_none ? "loaded no driver" : "could not open the GPU's node",
                  application->untried ? "this shell" : "a worker in its conditions");
    EACH(node, program->refused)
        add_evidence(draft, "it was refused %s", *node);
    advise(draft,
           "the cause may be inside the program, such as a sandbox that it sets up for itself; "
           "run it with LD_DEBUG=libs OCL_ICD_DEBUG=7 to see where it stops");
}

void check_application_first(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    if (!application)
        return;
    add_application_account(consultation);
    enum opencl_use use = application->program.use;
    if (application->run && (use == USE_NONE || use == USE_LOADED)) {
        note_never_tried(consultation);
        consultation->finished = true;
        return;
    }
    check_sought_loader(consultation);
    check_architecture(consultation);
    check_needs(consultation);
    check_enclosed_drivers(consultation);
    check_adjustments(consultation);
    if (!has_error(consultation))
        check_what_it_got(consultation);
    consultation->finished = application->sight.by_kernel ||
                             (has_error(consultation) && application->shell_sight.devices.count);
    note_untried(consultation);
    EACH(draft, consultation->drafts) {
        (*draft)->subject = about_the_target;
        say_who_runs_it(*draft, application);
    }
}

/* It has a device on which a kernel runs, and no GPU that it is kept from. */
static bool works(const struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    bool has_gpu = false;
    bool has_broken_gpu = false;
    EACH(device, consultation->now.devices) {
        has_gpu |= device->is_gpu && device->usable;
        has_broken_gpu |= device->is_gpu && !device->usable;
    }
    bool has_succeeded = application->run && !application->run->status;
    return consultation->usable && !loses_what_matters(application) &&
           (!consultation->now.death_count || has_succeeded) &&
           (has_gpu || (!consultation->unserved && !has_broken_gpu));
}

static bool restores_a_shells_device(const struct draft *draft,
                                     const struct application *application)
{
    EACH(device, application->shell_sight.devices)
        if (draft->finding.verified && strstr(draft->finding.outcome, *device))
            return true;
    return false;
}

/* Once the difference from this shell is found, a driver that works in neither is beside the point,
 * unless it would bring a GPU. */
static void demote_bystanders(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    bool is_found = false;
    EACH(draft, consultation->drafts)
        is_found |= !(*draft)->dropped && restores_a_shells_device(*draft, application);
    EACH(each, consultation->drafts) {
        struct draft *draft = *each;
        if (is_found && draft->gravity == OPTIONAL && !draft->gains_a_gpu && !draft->gained &&
            !draft->blocked && !restores_a_shells_device(draft, application))
            draft->gravity = HARMLESS;
    }
}

void check_application_last(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    if (!application)
        return;
    size_t own_count = 0;
    EACH(draft, consultation->drafts)
        own_count += (*draft)->subject == about_the_target;
    bool is_working = works(consultation);
    demote_bystanders(consultation);
    for (size_t i = own_count; i < consultation->drafts.count; i++) {
        struct draft *draft = consultation->drafts.items[i];
        if (!application->untried)
            fit_fix(draft, application);
        if (is_working)
            draft->gravity = HARMLESS;
        /* The first finding of its kind is the one that was worded for the target. */
        for (size_t own = 0; own < own_count; own++) {
            struct draft *earlier = consultation->drafts.items[own];
            if (earlier->id != draft->id || draft->dropped)
                continue;
            if (severity_of(consultation, draft) == SEVERITY_ERROR)
                earlier->gravity = FATAL;
            draft->dropped = true;
        }
    }
    if (loses_what_matters(application) && !has_error(consultation)) {
        struct draft *draft = add_draft(consultation, F_APPLICATION_SEES_LESS, FATAL,
                                        "%s gets fewer devices than this shell, and no difference "
                                        "that was tried accounts for it",
                                        target_title(consultation->arena, application));
        add_both_sights(draft, application);
        advise(draft, "to ask for help, attach the report that --save adds to this command");
    }
    if (!has_error(consultation))
        check_own_failure(consultation);
}
