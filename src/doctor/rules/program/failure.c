/* Rules for a target that fails although a worker in its conditions does not. The cause is then in
 * what the program itself does, or in when it did it. */
#include "program.h"

static void explain_clash(struct consultation *consultation, const struct application *application)
{
    struct arena *arena = consultation->arena;
    struct draft *draft =
        add_draft(consultation, F_APPLICATION_LIBRARY_CLASH, FATAL,
                  "%s loads %s before OpenCL, and the driver fails beside that",
                  target_title(arena, application), base_name(application->clashing_library));
    add_evidence(draft, "a worker that loads the program's libraries up to %s gets %s",
                 application->clashing_library, sight_text(arena, &application->with_clash));
    add_evidence(draft, "without that one it gets %s", sight_text(arena, &application->sight));
    advise(draft, "the two most likely share a library, such as LLVM; install builds of both that "
                  "come from one source, or use another OpenCL driver for this program");
}

/* What programs are known to stumble over, where this machine has it. */
static void add_leads(const struct consultation *consultation, struct draft *draft)
{
    const struct outcome *now = &consultation->now;
    bool has_gpu = false;
    bool first_has_gpu = false;
    EACH(device, now->devices) {
        has_gpu |= device->is_gpu;
        first_has_gpu |= device->is_gpu && !device->platform;
    }
    EACH(platform, now->platforms)
        if (!platform->device_count)
            add_evidence(draft,
                         "some programs give up at a platform with no device, such as %s here; "
                         "try without %s",
                         platform->name, platform->icd ? platform->icd : "its .icd file");
    if (!has_gpu)
        add_evidence(draft, "no device here is a GPU, and many programs take nothing else");
    else if (!first_has_gpu)
        add_evidence(draft, "some programs look only at the first platform, and %s has no GPU",
                     now->platforms.items[0].name);
}

static void explain_own_failure(struct consultation *consultation,
                                const struct application *application)
{
    const struct program *program = &application->program;
    struct draft *draft = add_draft(
        consultation, F_APPLICATION_FAILED,
        program->crash || program->fork_failed ? DOUBTFUL : HARMLESS,
        "%s %s after it asked for OpenCL, although a kernel runs in its conditions",
        target_title(consultation->arena, application), program->crash ? "crashed" : "failed");
    advise(draft, "see its own messages; it may have turned the device down for its version, its "
                  "memory or its driver, or have failed over something else");
    if (program->crash) {
        add_evidence(draft, "it was ended by a signal (%s)", program->crash);
        advise(draft, "run it under gdb; a backtrace shows whether the crash is in the driver");
    }
    if (program->fork_failed) {
        add_evidence(draft, "it forked after the drivers had started, and that child failed");
        advise(draft, "drivers seldom survive a fork, so this is probably the cause; have each "
                      "child start OpenCL itself (in Python, with the \"spawn\" start method)");
    } else {
        add_leads(consultation, draft);
    }
}

static void check_start(struct consultation *consultation, const struct application *application)
{
    const struct program *program = &application->program;
    struct draft *draft = NULL;
    EACH(need, application->needs) {
        bool has_it = need->kind == NEED_NODE ? program->nodes.count : program->drivers.count;
        if (!need->used || !need->is_newer || has_it)
            continue;
        /* With no loader, it may well leave OpenCL to a child that has yet to start. */
        draft = draft ? draft
                      : add_draft(consultation, F_APPLICATION_STARTED_EARLY,
                                  program->use >= USE_LOADED ? DOUBTFUL : HARMLESS,
                                  "%s may have looked for devices before the driver was ready",
                                  target_title(consultation->arena, application));
        add_evidence(draft, "%s is newer than the process", need->path);
    }
    if (!draft)
        return;
    advise(draft, "restart it, as most programs look only once; a service should start after the "
                  "GPU's driver");
    add_restart(draft, application);
}

void check_own_failure(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct program *program = &application->program;
    if (application->clashing_library)
        explain_clash(consultation, application);
    else if (application->kind == TARGET_PROCESS)
        check_start(consultation, application);
    else if ((program->failed || program->fork_failed) && application->run &&
             application->run->status && !application->untried && kernels_that_ran(consultation))
        explain_own_failure(consultation, application);
}
