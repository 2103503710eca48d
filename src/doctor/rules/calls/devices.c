/* A program that made no failed call may still have taken the wrong device, or none. Its own words
 * then have the reason. */
#include "story.h"

static bool is_gpu(const struct listed_device *device)
{
    return device && (device->type & TYPE_GPU);
}

/* Of the GPUs, if there are any, as those are what the user misses. */
static void add_last_queries(struct draft *draft, const struct process_calls *process)
{
    enum { MOST_SHOWN = 6 };
    bool has_gpu = false;
    string_list lines = {0};
    EACH(query, process->last_queries)
        has_gpu |= is_gpu(device_of(process, query->device));
    EACH(query, process->last_queries) {
        const struct listed_device *device = device_of(process, query->device);
        if ((*query->answer || query->error) && has_gpu == is_gpu(device))
            LIST_ADD(draft->arena, lines,
                     arena_printf(draft->arena, "it asked %s for %s: %s",
                                  device ? device->name : "the platform", query->name,
                                  query->error ? error_text(draft->arena, query->error)
                                               : query->answer));
    }
    EACH(line, lines)
        if (line_end - line <= MOST_SHOWN)
            add_evidence(draft, "%s", *line);
}

/* A library may leave such work to the CPU without a word. */
static void add_lacks(const struct story *story, struct draft *draft)
{
    EACH(device, story->subject->devices) {
        const struct object *answers = answers_of(story, device);
        if (!answers || !is_gpu(device) || (story->in_context.count && !device->has_context))
            continue;
        uint64_t memory = number_of(answers, P_CL_DEVICE_GLOBAL_MEM_SIZE, 0);
        if (memory && story->has_queue && draft->impact != HARMLESS)
            add_evidence(draft, "%s has %s of memory, and up to %s in one buffer", device->name,
                         size_text(draft->arena, (double)memory),
                         size_text(draft->arena,
                                   (double)number_of(answers, P_CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0)));
        if (draft->impact == HARMLESS &&
            !number_of(answers, P_CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 1))
            add_evidence(draft, "%s has no double precision (cl_khr_fp64)", device->name);
        if (!number_of(answers, P_CL_DEVICE_IMAGE_SUPPORT, 1))
            add_evidence(draft, "%s has no images", device->name);
        if (object_version(answers) < 0x12)
            add_evidence(draft, "%s has only %s", device->name, device->version);
    }
}

static void explain_refusal_to_choose(const struct story *story)
{
    const struct seen_device *best = best_device(story);
    struct draft *draft = add_draft(story->consultation, F_APPLICATION_MUST_CHOOSE, FATAL,
                                    "%s found %zu devices, and will not choose between them",
                                    story->target->name, story->subject->devices.count);
    quote_its_lines(story->target, draft);
    advise(draft, "name one in its own options");
    if (best && offer_device(story, draft, best->name))
        advise(draft, "name one in its own options, or show it only %s", best->name);
}

static void explain_disuse(const struct story *story, bool gave_up)
{
    struct consultation *consultation = story->consultation;
    bool has_context = story->in_context.count;
    const char *name = story->target->name;
    const char *extent = has_context ? "ran no kernel" : "used no device";
    struct draft *draft;
    if (gave_up) {
        /* With a context it had settled on a device, and may have stopped over something else. */
        draft =
            add_draft(consultation, F_APPLICATION_USES_NO_DEVICE, has_context ? DOUBTFUL : FATAL,
                      "%s %s, although no call failed", name, extent);
        advise(draft, "its own lines give the reason%s",
               story->has_queue ? ""
                                : "; if it turned the device down, it may have a "
                                  "setting that lowers its demands");
    } else if (story->failed && story->target->program.failed) {
        draft = add_draft(consultation, F_APPLICATION_FAILED, HARMLESS,
                          "%s failed and %s, although no OpenCL call failed", name, extent);
        advise(draft, "see its own messages; %s",
               story->has_queue ? "the cause may have nothing to do with OpenCL"
                                : "it may have turned the device down over its last "
                                  "queries, or have failed over something else");
    } else {
        draft =
            add_draft(consultation, F_APPLICATION_USES_NO_DEVICE, HARMLESS, "%s %s", name, extent);
        advise(draft, "%s",
               story->has_queue
                   ? "if it should have, give it work that it does with OpenCL"
                   : "that is right for a tool that lists devices; any other may have turned the "
                     "device down over its last queries");
    }
    quote_its_lines(story->target, draft);
    if (!has_context && quote_its_choices(story->target, draft) && !story->found_a_device &&
        draft->impact == HARMLESS)
        draft->impact = DOUBTFUL;
    if (!story->has_queue)
        add_last_queries(draft, story->subject);
    add_lacks(story, draft);
    const struct vain_query *search = story->subject->vain_query;
    if (story->failed && search && search->type && search->is_last)
        add_evidence(draft, "its last call, %s", vain_query_text(story->arena, search));
    if (gave_up && !has_context)
        tell_why_no_gpu(story, draft);
}

static void explain_cpu(const struct story *story, const struct seen_device *gpu)
{
    bool meant_it = story->types_found == TYPE_CPU && !story->types_missed && !story->asked_for_all;
    struct draft *draft = add_draft(
        story->consultation, F_APPLICATION_USES_CPU, meant_it ? HARMLESS : DOUBTFUL,
        "%s ran its kernels on the CPU, although %s works", story->target->name, gpu->name);
    add_evidence(draft, "it used %s%s", joined(story->arena, &story->used, " and "),
                 meant_it ? ", and asked only for a CPU" : "");
    EACH(process, story->calls->processes)
        EACH(call, process->failures) {
            const struct listed_device *device = device_of(process, call->device);
            if (is_gpu(device))
                add_evidence(draft, "on %s, %s had returned %s", device->name, call->function,
                             error_text(story->arena, call->error));
        }
    quote_its_lines(story->target, draft);
    advise(draft, "choose the GPU in its own settings");
    if (!meant_it && offer_device(story, draft, gpu->name))
        advise(draft, "choose the GPU in its own settings, or show it only that");
    quote_its_choices(story->target, draft);
}

/* Many programs take the first GPU, which is often the weaker of two. */
static void note_idle_gpu(const struct story *story)
{
    EACH(device, story->consultation->now.devices) {
        if (!device->is_gpu || device->kernel_state != KERNEL_RAN ||
            list_has(&story->used, device->name))
            continue;
        struct draft *draft =
            add_draft(story->consultation, F_APPLICATION_OTHER_GPU, HARMLESS,
                      "%s ran its kernels on %s, and none on %s", story->target->name,
                      joined(story->arena, &story->used, " and "), device->name);
        advise(draft, "if it should use that one, choose it in its own settings");
        if (offer_device(story, draft, device->name))
            advise(draft, "%s, or show it only that", draft->finding.advice);
        quote_its_choices(story->target, draft);
        return;
    }
}

/* Its first kernels may only have cleared a buffer, or tested the device. */
static void check_late_complaint(const struct story *story)
{
    bool complained = false;
    EACH(process, story->calls->processes)
        complained = kernels_launched(process) ? process->told_of_trouble : complained;
    if (!complained || !story->failed || !story->target->run->said_topics.giving_up)
        return;
    struct draft *draft =
        add_draft(story->consultation, F_APPLICATION_FAILED, DOUBTFUL,
                  "%s reported trouble after its last kernel and failed, although no call did",
                  story->target->name);
    quote_its_lines(story->target, draft);
    add_lacks(story, draft);
    advise(draft, "its own lines give the reason");
    if (story->used.count == 1)
        offer_other_gpu(story, draft, story->used.items[0]);
}

void check_devices_used(const struct story *story)
{
    const struct process_calls *subject = story->subject;
    const struct seen_device *gpu = working_gpu(story);
    check_late_complaint(story);
    bool had_a_choice = story->kernels && gpu && !story->calls->had_chosen_devices;
    if (had_a_choice && story->used_a_gpu)
        note_idle_gpu(story);
    else if (had_a_choice)
        explain_cpu(story, gpu);
    if (!subject || story->kernels || only_lists(story, subject) || !saw_all_calls(story->calls) ||
        has_error(story->consultation) || !story->consultation->usable)
        return;
    if (story->failed && !story->in_context.count && subject->devices.count > 1 &&
        story->target->run->said_topics.indecision)
        explain_refusal_to_choose(story);
    else
        explain_disuse(story, gives_up(story));
}
