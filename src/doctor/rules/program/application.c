/* The doctor's first and last word on a command, a process or a user. First come the causes that
 * lie in how it differs from this shell. If there is none, the other rules look at the machine as
 * the target has it, and their findings are then weighed for the target. */
#include "../calls/story.h"
#include "program.h"

#include <string.h>

static bool saw_every_call(const struct command_run *run)
{
    return !run->tracing_fault.code && !run->unwatched.count && !run->too_busy;
}

static void note_never_tried(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct command_run *run = application->run;
    bool saw_all =
        saw_every_call(run) && !run->left_running && (!run->calls || saw_all_calls(run->calls));
    struct draft *draft = add_draft(consultation, F_APPLICATION_NEVER_TRIED,
                                    saw_all && run->said_topics.giving_up ? DOUBTFUL : HARMLESS,
                                    "%s %s", program_name(consultation),
                                    saw_all ? "never tried OpenCL" : "was not seen to try OpenCL");
    add_evidence(draft, "%s",
                 application->program.use == USE_LOADED
                     ? "it loaded libOpenCL, and never asked that for a platform"
                 : !saw_all ? "not all of its processes could be watched"
                            : "none of its processes looked for libOpenCL or read an .icd file");
    quote_its_lines(application, draft);
    advise(draft, "%s",
           application->program.use == USE_LOADED
               ? "if it should have, add an option or a setting that turns OpenCL on or gives it a "
                 "device, unless it stopped earlier over something else"
               : "if it should have, see whether it was built with OpenCL, has it switched on, and "
                 "got as far as using it; if it hands the work to a running service, give that "
                 "one to --pid");
    quote_its_choices(application, draft);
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
    const struct loader_view *view = &application->view;
    const struct outcome *other =
        application->untried ? &application->in_shell : target_outcome(consultation);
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
                  application->untried ? "this shell" : "clinfo, with its settings,");
    EACH(node, program->refused)
        add_evidence(draft, "it was refused %s", *node);
    advise(draft,
           "the cause may be inside the program, such as a sandbox that it sets up for itself; "
           "run it with LD_DEBUG=libs OCL_ICD_DEBUG=7 to see where it stops");
}

static const char *doubt_about(struct consultation *consultation, const struct application *target)
{
    struct arena *arena = consultation->arena;
    if (target->run && (target->program.use == USE_NONE || target->program.use == USE_LOADED))
        return arena_printf(arena, "%s was not seen to use OpenCL", program_name(consultation));
    if (target->run)
        return arena_printf(arena, "no kernel of %s's own was seen to run",
                            program_name(consultation));
    return target->untried
               ? arena_printf(arena, "no driver was tried as %s", target_title(arena, target))
               : NULL;
}

void compare_with_shell(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    enum opencl_use use = application->program.use;
    consultation->doubt = doubt_about(consultation, application);
    add_target_checks(consultation);
    if (check_lacking_functions(consultation)) {
        consultation->closed_topics |= TOPIC_MACHINE;
        return;
    }
    if (application->run && (use == USE_NONE || use == USE_LOADED)) {
        note_never_tried(consultation);
        consultation->closed_topics |= TOPIC_MACHINE;
        return;
    }
    struct cure cure = find_cure(consultation);
    if (consultation->unanswered)
        return;
    check_sought_loader(consultation);
    check_architecture(consultation);
    check_needs(consultation);
    check_enclosed_drivers(consultation);
    explain_cure(consultation, &cure);
    if (!has_error(consultation))
        check_what_it_got(consultation);
    if (cure.depth == DEPTH_KERNEL ||
        (has_error(consultation) && usable_in(&application->in_shell)))
        consultation->closed_topics |= TOPIC_MACHINE;
    note_untried(consultation);
    EACH(draft, consultation->drafts) {
        (*draft)->subject = NULL;
        (*draft)->is_of_target = true;
    }
}

/* It has a device on which a kernel runs, and no GPU that it is kept from. */
static bool works(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    bool has_gpu = false;
    bool has_broken_gpu = false;
    EACH(device, consultation->now.devices) {
        has_gpu |= device->is_gpu && device->usable;
        has_broken_gpu |= device->is_gpu && !device->usable;
    }
    bool has_succeeded = application->run && !application->run->status;
    return consultation->usable && !loses_what_matters(consultation) &&
           (!consultation->now.death_count || has_succeeded) &&
           (has_gpu || (!consultation->unserved && !has_broken_gpu));
}

static bool restores_a_shells_device(const struct consultation *consultation,
                                     const struct draft *draft)
{
    const struct seen_device *gained = draft->finding.verified && draft->after
                                           ? device_lacking(draft->after, &consultation->now)
                                           : NULL;
    EACH(device, consultation->where.target->in_shell.devices)
        if (gained && strcmp(gained->name, device->name) == 0)
            return true;
    return false;
}

/* Once the difference from this shell is found, a driver that works in neither is beside the point,
 * unless it would bring a GPU. */
static void demote_bystanders(struct consultation *consultation)
{
    bool is_found = false;
    EACH(draft, consultation->drafts)
        is_found |= !(*draft)->dropped && restores_a_shells_device(consultation, *draft);
    EACH(each, consultation->drafts) {
        struct draft *draft = *each;
        if (is_found && draft->impact == OPTIONAL && !draft->gains_a_gpu && !draft->gained &&
            !draft->blocked && !restores_a_shells_device(consultation, draft))
            draft->impact = HARMLESS;
    }
}

void weigh_for_target(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    size_t own_count = 0;
    EACH(draft, consultation->drafts)
        own_count += (*draft)->is_of_target;
    bool is_working = works(consultation);
    demote_bystanders(consultation);
    for (size_t i = own_count; i < consultation->drafts.count; i++) {
        struct draft *draft = consultation->drafts.items[i];
        if (is_working && draft->id != F_DRIVER_INTERMITTENT)
            draft->impact = HARMLESS;
        /* The first finding of its kind is the one that was worded for the target. */
        for (size_t own = 0; own < own_count; own++) {
            struct draft *earlier = consultation->drafts.items[own];
            if (earlier->id != draft->id || earlier->dropped || draft->dropped)
                continue;
            if (severity_of(consultation, draft) == SEVERITY_ERROR)
                earlier->impact = FATAL;
            draft->dropped = true;
        }
    }
    if (loses_what_matters(consultation) && !has_error(consultation)) {
        struct draft *draft = add_draft(consultation, F_APPLICATION_SEES_LESS, FATAL,
                                        "%s gets fewer devices than this shell, and no difference "
                                        "that was tried accounts for it",
                                        target_title(consultation->arena, application));
        compare_devices(consultation, draft);
        advise(draft, "to ask for help, run this again with --report in place of --doctor, and "
                      "attach its output");
    }
}
