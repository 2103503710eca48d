/* Calls that failed or never returned, and that the program did not get past. */
#include "story.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FINDINGS = 3, SECONDS_OF_A_HANG = 3 };

struct fault_case {
    const struct story *story;
    const struct process_calls *process;
    const struct seen_call *call;
    const struct listed_device *device; /* or NULL */
    const char *name;                   /* of the program */
};

static const char *general_advice(const struct seen_call *call)
{
    static const struct {
        int error;
        const char *advice;
    } meanings[] = {
        {-2, "the device is busy or in an exclusive mode; see which other process has it"},
        {-4,
         "the device's memory is full; give it a smaller input, or stop other users of the GPU"},
        {-5, "a kernel read or wrote out of bounds, ran into the driver's watchdog, or needs more "
             "memory or registers than there are; try a smaller input, or Oclgrind to check it"},
        {-6, "the process is short of memory; see its ulimit -v, and what else uses the memory"},
        {-11, "the log's first error says what this compiler rejects; that is for the program's "
              "authors, unless it is a file that is not installed"},
        {-14, "an earlier command failed as it ran; Oclgrind can check the kernels"},
        {-33, "the device is not one of that context's, or the devices are of several platforms"},
        {-36, "on NVIDIA's driver, an earlier kernel read or wrote out of bounds; Oclgrind can "
              "check that"},
        {-34, "the program went on without a context, or mixes the objects of two"},
        {-38, "the program uses a buffer that it failed to make, or has released"},
        {-42, "its cached kernels are for another driver; empty the program's cache"},
        {-43, "this compiler rejects one of the options"},
        {-45, "the program went on although its kernels had not been built for this device"},
        {-46, "no kernel of that name is in the source, or the preprocessor left it out"},
        {-51,
         "the size is not that of the kernel's parameter; see the type that the program passes"},
        {-52, "the program has not set each of the kernel's arguments"},
        {-63, "a global work size is 0 or too large; see whether its input is empty"},
        {-1000, "OpenGL and OpenCL must be on one GPU and one driver to share; switch sharing off, "
                "or run both there"},
        {-9999, "that is NVIDIA's code for a kernel that read or wrote out of bounds"}};
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].error == call->error)
            return meanings[i].advice;
    return "send its authors this finding; the specification lists the causes of that code";
}

static const char *call_text(struct arena *arena, const struct seen_call *call)
{
    return *call->kernel ? arena_printf(arena, "%s for the kernel %s", call->function, call->kernel)
                         : call->function;
}

/* Those that are sizes, counts or flags; a pointer is only worth naming when it is NULL. */
static void add_arguments(struct draft *draft, const struct seen_call *call)
{
    struct text text = {0};
    EACH(argument, call->arguments) {
        const char *name = argument->name;
        bool is_object = has_word("context command_queue program kernel device buffer", name);
        if (is_object ? argument->value
                      : argument->value <= 1 && !strchr(name, '[') &&
                            !has_word("size arg_index arg_size flags", name))
            continue;
        text_separate(&text, ", ");
        text_addf(&text, ends_with(name, "flags") ? "%s 0x%" PRIx64 : "%s %" PRIu64, name,
                  argument->value);
    }
    if (text.length)
        add_evidence(draft, "arguments: %s", text_string(&text));
    text_free(&text);
}

static bool is_build(const struct seen_call *call)
{
    return has_word("clBuildProgram clCompileProgram clLinkProgram", call->function) ||
           (*call->build_log && call->error == -45);
}

/* The codes from CL_INVALID_VALUE on mostly blame the program. */
static bool may_be_the_drivers(const struct seen_call *call)
{
    return call->error > -30 || call->error == -59 || call->error <= -1000 || is_build(call);
}

static void add_cause(const struct fault_case *fault, struct draft *draft, struct breach breach,
                      const char *otherwise)
{
    if (!breach.what && fault->process->forked_after_init)
        breach =
            (struct breach){"its parent had started OpenCL before it forked",
                            .advice = "drivers seldom survive a fork; have each child start OpenCL "
                                      "itself (in Python, with the \"spawn\" start method)"};
    if (breach.what)
        draft->finding.summary =
            arena_printf(draft->arena, "%s: %s", draft->finding.summary, breach.what);
    advise(draft, "%s", breach.what ? breach.advice : otherwise);
    if (fault->device)
        add_evidence(draft, "the device is %s, of %s (%s)", fault->device->name,
                     fault->device->platform, fault->device->version);
    if (breach.what)
        offer_device_with(fault->story, draft, fault->device, breach.requirement);
    else if (fault->device && may_be_the_drivers(fault->call))
        offer_other_gpu(fault->story, draft, fault->device->name);
    quote_its_lines(fault->story->target, draft);
}

static void explain_failure(const struct fault_case *fault, enum impact impact)
{
    const struct story *story = fault->story;
    const struct seen_call *call = fault->call;
    struct arena *arena = story->arena;
    struct breach breach = too_new_for(story, call->function, fault->device);
    breach = breach.what ? breach : lack_of_sharing(story, call, fault->device);
    breach = breach.what ? breach : broken_limit(arena, call, fault->device);
    const char *error = error_text(arena, call->error);
    struct draft *draft;
    if (is_build(call)) {
        const char *first = first_error_in(arena, call->build_log);
        breach = breach.what ? breach : cause_of_build(story, call, fault->device);
        draft = add_draft(story->consultation, F_APPLICATION_BUILD_FAILS, impact,
                          "the kernels of %s do not build", fault->name);
        add_evidence(draft, "%s returned %s", call->function, error);
        if (first)
            add_evidence(draft, "build log: %s", first);
        if (call->kernels_followed)
            add_evidence(draft, "it went on, and launched other kernels");
        if (*call->build_options)
            add_evidence(draft, "options: %s", one_line_of(arena, call->build_options));
    } else {
        draft = add_draft(story->consultation, F_APPLICATION_CALL_FAILS, impact,
                          "%s got %s from %s", fault->name, error, call_text(arena, call));
        add_arguments(draft, call);
        const uint64_t *memory =
            fault->device && (call->error == -4 || call->error == -5 || call->error == -6)
                ? number_named(&fault->device->limits, "CL_DEVICE_GLOBAL_MEM_SIZE")
                : NULL;
        if (memory)
            add_evidence(draft, "the device has %s of memory", size_text(arena, (double)*memory));
    }
    if (call->repeats)
        add_evidence(draft, "that happened %u more time%s", call->repeats, plural(call->repeats));
    add_cause(fault, draft, breach, general_advice(call));
    const uint64_t *devices = number_named(&call->arguments, "num_devices");
    const struct seen_device *best = best_device(story);
    if (strcmp(call->function, "clCreateContext") == 0 && devices && *devices > 1 && best &&
        !draft->finding.actions.count && offer_device(story, draft, best->name))
        advise(draft, "%s; or show it only %s", draft->finding.advice, best->name);
}

static bool explain_unfinished(const struct fault_case *fault)
{
    const struct story *story = fault->story;
    const struct command_run *run = story->target->run;
    const char *crash = story->target->program.crash;
    const char *function = fault->call->function;
    bool waits =
        has_word("clFinish clWaitForEvents", function) || starts_with(function, "clEnqueue");
    bool died = fault->process->exited ? story->failed && !waits : crash != NULL;
    bool hung = !fault->process->exited && (run->status || run->interrupted) &&
                fault->call->seconds >= SECONDS_OF_A_HANG;
    if (!died && !hung)
        return false;
    struct draft *draft =
        died ? add_draft(story->consultation, F_APPLICATION_DIES_IN_CALL, FATAL, "%s %s in %s",
                         fault->name, fault->process->exited ? "exited" : "crashed", function)
             : add_draft(story->consultation, F_APPLICATION_HANGS_IN_CALL,
                         story->finished_kernels ? DOUBTFUL : FATAL,
                         "%s had been in %s for %u s when it was stopped", fault->name, function,
                         fault->call->seconds);
    if (died && !fault->process->exited)
        add_evidence(draft, "it was ended by a signal (%s)", crash);
    const char *advice =
        waits && died
            ? "a kernel or a transfer probably went out of bounds; Oclgrind can check that"
        : waits ? "a kernel is slow or never ends, or waits for an event that is never set; try a "
                  "smaller input"
        : died && fault->process->exited
            ? "the driver ends the process at this call; see what it printed"
        : ends_with(function, "Program") ? "the driver's compiler cannot cope with these kernels; "
                                           "try another version of the driver"
                                         : "the driver fails at this call, or was given a bad "
                                           "pointer; a backtrace from gdb tells which";
    struct breach breach = died ? too_new_for(story, function, fault->device) : (struct breach){0};
    add_cause(fault, draft,
              breach.what ? breach : lack_of_sharing(story, fault->call, fault->device), advice);
    return true;
}

/* A failure to tidy up is of no consequence. With no device found, all that follows must fail. */
static bool can_matter(const struct fault_case *fault, const struct seen_call *call)
{
    bool found_none = fault->process->requests.count && !fault->process->devices.count;
    EACH(request, fault->process->requests)
        found_none &= !request->found;
    return !starts_with(call->function, "clRelease") && !starts_with(call->function, "clUnload") &&
           !found_none;
}

/* What a failure weighs that kernels or a success followed. The program may have coped, or not have
 * checked the code. False if there is no sign of the latter. */
static bool weigh_passed_failure(const struct story *story, const struct seen_call *call,
                                 enum impact *impact)
{
    bool is_blamed = story->target->run->said_topics.failed_call;
    bool crashed = story->target->program.crash;
    bool is_of_kernel = *call->kernel && !starts_with(call->function, "clCreate");
    /* Another buffer is no substitute for one that was refused. */
    bool is_of_memory = starts_with(call->function, "clCreateBuffer") ||
                        starts_with(call->function, "clCreateImage");
    *impact = DOUBTFUL;
    if (call->recovered)
        return is_of_memory && (crashed || (story->failed && is_blamed));
    if (is_of_kernel && !story->failed && !is_blamed && !call->repeats)
        *impact = HARMLESS;
    return is_of_kernel || crashed ||
           (is_blamed && (story->failed || is_of_memory || is_build(call)));
}

/* The first that it did not get past, or else the first that it should not have passed. */
static const struct seen_call *decisive_failure(const struct fault_case *fault, enum impact *impact)
{
    const struct story *story = fault->story;
    *impact =
        story->finished_kernels && !story->failed && !story->target->run->said_topics.failed_call
            ? DOUBTFUL
            : FATAL;
    EACH(call, fault->process->failures)
        if (can_matter(fault, call) && !call->recovered && !call->kernels_followed)
            return call;
    EACH(call, fault->process->failures)
        if (can_matter(fault, call) && weigh_passed_failure(story, call, impact))
            return call;
    return NULL;
}

/* The doctor's own findings then have the cause. */
static bool fails_for_everyone(const struct fault_case *fault)
{
    EACH(device, fault->story->consultation->now.devices)
        if (fault->device && device->usable && strcmp(device->name, fault->device->name) == 0)
            return false;
    return has_error(fault->story->consultation);
}

static bool check_process(const struct story *story, const struct process_calls *process,
                          bool machine_has_error)
{
    struct fault_case fault = {story, process, .name = *process->program ? process->program : "it"};
    enum impact impact = FATAL;
    const struct seen_call *failure =
        only_lists(story, process) ? NULL : decisive_failure(&fault, &impact);
    fault.call = failure ? failure : process->unfinished.items;
    fault.device = fault.call ? device_of(process, fault.call->device) : NULL;
    if (!fault.call || (machine_has_error && fails_for_everyone(&fault)))
        return false;
    bool has_finding = false;
    EACH(call, process->unfinished) {
        struct fault_case last = {story, process, call, device_of(process, call->device),
                                  fault.name};
        has_finding = has_finding || explain_unfinished(&last);
    }
    if (failure)
        explain_failure(&fault, has_finding ? DOUBTFUL : impact);
    return has_finding || failure;
}

bool check_faults(const struct story *story)
{
    const struct calls *calls = story->calls;
    bool machine_has_error = has_error(story->consultation);
    size_t first = 0;
    size_t findings = 0;
    bool has_fault = false;
    /* A launcher may try one device after another, each in a process of its own. */
    for (size_t i = 0; !story->failed && i < calls->processes.count; i++)
        first = kernels_launched(&calls->processes.items[i]) ? i : first;
    for (size_t i = first; i < calls->processes.count && findings < MOST_FINDINGS; i++) {
        size_t drafts = story->consultation->drafts.count;
        if (!check_process(story, &calls->processes.items[i], machine_has_error))
            continue;
        /* Workers of one pool fail alike. */
        struct draft **all = story->consultation->drafts.items;
        for (size_t earlier = 0; earlier < drafts; earlier++)
            all[drafts]->dropped |=
                strcmp(all[earlier]->finding.summary, all[drafts]->finding.summary) == 0;
        findings += !all[drafts]->dropped;
        has_fault |= all[drafts]->impact != HARMLESS;
    }
    return has_fault;
}
