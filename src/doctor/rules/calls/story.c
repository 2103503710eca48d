/* How far a command got with OpenCL. */
#include "story.h"

#include <inttypes.h>
#include <string.h>

static void add_name(struct arena *arena, string_list *names, const char *name)
{
    name = *name ? name : "a device with no name";
    if (!list_has(names, name))
        LIST_ADD(arena, *names, name);
}

static void add_process(struct story *story, const struct process_calls *process)
{
    EACH(device, process->devices) {
        story->kernels += device->kernels;
        story->finished_kernels += device->finished_kernels;
        story->used_a_gpu |= device->kernels && !(device->type & TYPE_CPU);
        if (device->kernels)
            add_name(story->arena, &story->used, device->name);
        if (device->has_context)
            add_name(story->arena, &story->in_context, device->name);
    }
    if (*process->program && (kernels_launched(process) || !story->kernels))
        story->name = process->program;
    story->has_queue |= process->has_queue;
    EACH(request, process->requests) {
        bool is_for_all = request->type == UINT32_MAX || request->type == UINT64_MAX;
        story->asked_for_all |= is_for_all;
        story->found_a_device |= request->found > 0;
        if (!is_for_all)
            *(request->found ? &story->types_found : &story->types_missed) |= request->type;
    }
    story->types_missed &= ~story->types_found;
}

static bool is_a_listing(const struct process_calls *process)
{
    /* A program that vets a device before it uses it asks 10 to 40 things. */
    enum { QUERIES_OF_A_LISTING = 60 };
    return !process->has_queue && process->devices.count &&
           process->query_count / process->devices.count >= QUERIES_OF_A_LISTING;
}

/* A script often runs clinfo before or after the program. */
static const struct process_calls *subject_of(const struct calls *calls)
{
    const struct process_calls *subject = NULL;
    int best = 0;
    EACH(process, calls->processes) {
        int rank = is_a_listing(process) || strcmp(process->program, "clinfo") == 0 ? 0
                   : process->has_queue                                             ? 2
                                                                                    : 1;
        subject = rank >= best ? process : subject;
        best = rank > best ? rank : best;
    }
    return subject;
}

bool read_story(struct consultation *consultation, struct story *story)
{
    const struct application *target = consultation->report->application;
    const struct command_run *run = target->run;
    if (!run || !run->calls || run->calls->unavailable)
        return false;
    *story = (struct story){.consultation = consultation,
                            .arena = consultation->arena,
                            .target = target,
                            .calls = run->calls,
                            .name = target->name,
                            .failed = run->status && !run->interrupted};
    story->subject = subject_of(run->calls);
    bool has_kernel = false;
    EACH(process, run->calls->processes)
        has_kernel |= kernels_launched(process) > 0;
    EACH(process, run->calls->processes)
        if (has_kernel || process == story->subject || story->subject->forked_after_init)
            add_process(story, process);
    return true;
}

const char *program_name(struct consultation *consultation)
{
    const struct application *target = consultation->report->application;
    struct story story;
    if (read_story(consultation, &story) && story.subject)
        return story.name;
    const char *file = last_part(target->program.path);
    /* python3 is a link to python3.11. */
    return target->program.use && *file && !starts_with(file, target->name) ? file : target->name;
}

const struct seen_device *working_gpu(const struct story *story)
{
    EACH(device, story->consultation->now.devices)
        if (device->is_gpu && device->kernel_state == KERNEL_RAN && !story->target->untried)
            return device;
    return NULL;
}

const struct seen_device *best_device(const struct story *story)
{
    const struct seen_device *best = working_gpu(story);
    EACH(device, story->consultation->now.devices)
        best = best || !device->usable ? best : device;
    return best;
}

bool gives_up(const struct story *story)
{
    const struct said_topics *topics = &story->target->run->said_topics;
    /* One that has made a queue has taken a device, and may have failed over anything. */
    return story->has_queue ? topics->falling_back || (story->failed && topics->giving_up)
                            : topics->giving_up || (story->failed && topics->trouble);
}

bool only_lists(const struct story *story, const struct process_calls *process)
{
    return !story->failed && is_a_listing(process);
}

static const char *kernels_text(const struct story *story)
{
    struct arena *arena = story->arena;
    const char *devices = joined(arena, &story->used, " and ");
    const char *kernels = arena_printf(arena, "%" PRIu64 " kernel%s on %s", story->kernels,
                                       story->kernels == 1 ? "" : "s", devices);
    if (!story->finished_kernels)
        return arena_printf(arena, "launched %s, and none was seen to finish", kernels);
    if (!story->used_a_gpu && working_gpu(story) && !story->calls->had_chosen_devices)
        return arena_printf(arena, "used the CPU, though a GPU works: it ran %s", kernels);
    return arena_printf(arena, "ran %s", kernels);
}

static const char *distance_text(const struct story *story)
{
    struct arena *arena = story->arena;
    const struct process_calls *subject = story->subject;
    if (story->kernels)
        return kernels_text(story);
    if (story->in_context.count && !only_lists(story, subject))
        return arena_printf(arena, "made a context on %s, and ran no kernel",
                            joined(arena, &story->in_context, " and "));
    if (subject->devices.count)
        return arena_printf(arena, "listed %zu device%s and used none", subject->devices.count,
                            plural(subject->devices.count));
    if (subject->unfinished.count)
        return arena_printf(arena, "got as far as %s", subject->unfinished.items[0].function);
    if (subject->asked_for_platforms && !subject->platforms)
        return "asked for OpenCL's platforms, and found none";
    if (story->types_missed == TYPE_GPU && !story->types_found)
        return "asked for a GPU, and found none";
    if (story->found_a_device)
        return "counted the devices and used none";
    return subject->requests.count ? "asked for devices, and found none" : "asked for no device";
}

static void note_what_was_missed(struct consultation *consultation, const struct calls *calls)
{
    if (calls->unavailable)
        add_check(consultation, CHECK_NOT_TRIED, "its OpenCL calls could not be seen: %s",
                  calls->unavailable);
    if (calls->unseen)
        add_check(consultation, CHECK_NOT_TRIED, "the OpenCL calls of %u process%s were not seen",
                  calls->unseen, calls->unseen == 1 ? "" : "es");
    EACH(process, calls->processes)
        if (process->is_cut)
            add_check(consultation, CHECK_NOT_TRIED,
                      "%s had more devices, failures or threads than could be recorded",
                      process->program);
}

void tell_how_far(struct consultation *consultation)
{
    const struct application *target = consultation->report->application;
    struct arena *arena = consultation->arena;
    struct story story;
    if (!target->run || !target->run->calls)
        return;
    note_what_was_missed(consultation, target->run->calls);
    bool saw_all = saw_all_calls(target->run->calls) && !target->run->unwatched.count;
    if (!read_story(consultation, &story) || (!story.subject && !saw_all)) {
        consultation->headline =
            arena_printf(arena, "The OpenCL calls of %s could not be seen", target->name);
        return;
    }
    consultation->headline =
        arena_printf(arena, "%s %s%s", program_name(consultation),
                     story.subject ? distance_text(&story) : "made no OpenCL call",
                     saw_all ? "" : ", as far as could be seen");
    if (story.finished_kernels)
        consultation->doubt = NULL;
    /* Whatever a worker met in its place, the program itself got to use the GPU. */
    if (story.finished_kernels && story.used_a_gpu && !story.failed)
        EACH(draft, consultation->drafts)
            if ((*draft)->is_of_target && severity_of(consultation, *draft) == SEVERITY_ERROR)
                (*draft)->impact = HARMLESS;
    bool has_fault = false;
    EACH(draft, consultation->drafts)
        has_fault |= !(*draft)->dropped && starts_with((*draft)->finding.id, "application-") &&
                     severity_of(consultation, *draft) != SEVERITY_NOTE;
    if (has_fault)
        add_check(consultation, CHECK_FAILED, "%s%s", consultation->headline,
                  story.finished_kernels ? ", but not all went well" : "");
}
