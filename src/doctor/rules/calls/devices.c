/* A program that made no failed call may still have taken the wrong device, or none. Its own words
 * then have the reason. */
#include "story.h"

#include "clinfo/said.h"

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

/* What the line complains of, if the device's own answers bear that out. */
static struct breach lack_in_line(const struct story *story, const char *line,
                                  const struct listed_device *device)
{
    static const char *const shortage[] = {"enough", "insufficient", "out of", "too ", NULL};
    static const char *const of_device[] = {"device", "gpu", "global", "video", NULL};
    static const char *const gpu_only[] = {"gpus only", "gpu only", "not a gpu", "only gpu", NULL};
    struct arena *arena = story->arena;
    const struct object *answers = answers_of(story, device);
    if (!answers || !tells_of_trouble(line))
        return (struct breach){0};
    const char *extension = missing_extension(arena, line, answers);
    uint64_t memory = number_of(answers, P_CL_DEVICE_GLOBAL_MEM_SIZE, 0);
    if (find_ignoring_case(line, "image") && find_ignoring_case(line, "support") &&
        !number_of(answers, P_CL_DEVICE_IMAGE_SUPPORT, 1))
        return (struct breach){"has no images",
                               "use another driver for this device, one that has images",
                               {.limit = P_CL_DEVICE_IMAGE_SUPPORT, .at_least = 1}};
    if (extension)
        return (struct breach){arena_printf(arena, "lacks %s", extension),
                               "switch off the part of the program that needs it",
                               {.extension = extension}};
    if (memory && find_ignoring_case(line, "memory") && line_has_any(line, shortage) &&
        line_has_any(line, of_device))
        return (struct breach){
            "has too little memory for it",
            "give it a smaller input, lower its demands in its settings, or stop other users of "
            "the device",
            {.limit = P_CL_DEVICE_GLOBAL_MEM_SIZE, .at_least = memory + 1}};
    if (!is_gpu(device) && line_has_any(line, gpu_only))
        return (struct breach){
            "is no GPU",
            "give it a GPU, or see whether it has a setting that lets it take any device",
            {.type = TYPE_GPU}};
    return (struct breach){0};
}

/* Of the device that it took; or else of a GPU, if it listed any. True if its words name a lack. */
static bool blame_lack(const struct story *story, struct draft *draft)
{
    bool has_gpu = false;
    EACH(device, story->subject->devices)
        has_gpu |= is_gpu(device);
    EACH(device, story->subject->devices) {
        if (story->in_context.count ? !device->has_context : has_gpu != is_gpu(device))
            continue;
        EACH(line, story->target->run->said) {
            struct breach lack = lack_in_line(story, *line, device);
            if (!lack.what)
                continue;
            draft->finding.summary = arena_printf(story->arena, "%s: %s %s", draft->finding.summary,
                                                  device->name, lack.what);
            advise(draft, "%s", lack.advice);
            offer_device_with(story, draft, device, lack.requirement);
            return true;
        }
    }
    return false;
}

/* A filter by type and a choice by number can leave it with nothing between them. */
static void suspect_own_choice(const struct story *story, struct draft *draft)
{
    const struct listed_device *cpu = NULL;
    bool has_gpu = false;
    EACH(device, story->subject->devices) {
        cpu = device->type & TYPE_CPU ? device : cpu;
        has_gpu |= is_gpu(device);
    }
    if (cpu && has_gpu && !story->calls->had_chosen_devices &&
        offer_device(story, draft, cpu->name))
        advise(draft,
               "%s. If its options name a device: many a program takes a CPU only when told to, or "
               "when it sees no GPU; to use %s, drop that option and show it only that",
               draft->finding.advice, cpu->name);
}

static void explain_refusal_to_choose(const struct story *story)
{
    const struct seen_device *best = best_device(story);
    struct draft *draft = add_draft(story->consultation, F_APPLICATION_MUST_CHOOSE, FATAL,
                                    "%s found %zu devices, and will not choose between them",
                                    story->name, story->subject->devices.count);
    quote_its_lines(story->target, draft);
    advise(draft, "name one in its own options");
    if (best && offer_device(story, draft, best->name))
        advise(draft, "name one in its own options, or show it only %s", best->name);
}

static void explain_disuse(const struct story *story, bool gave_up)
{
    struct consultation *consultation = story->consultation;
    bool has_context = story->in_context.count;
    const char *name = story->name;
    const char *extent = has_context ? "ran no kernel" : "used no device";
    struct draft *draft;
    if (gave_up) {
        /* With a context it had settled on a device, and may have stopped over something else. */
        draft =
            add_draft(consultation, F_APPLICATION_USES_NO_DEVICE, has_context ? DOUBTFUL : FATAL,
                      "%s %s, although no call failed", name, extent);
        advise(draft, "see its own lines%s",
               story->has_queue ? ""
                                : "; if it turned the device down, it may have a "
                                  "setting that lowers its demands");
        if (blame_lack(story, draft))
            draft->impact = story->failed ? FATAL : draft->impact;
        else if (!has_context)
            suspect_own_choice(story, draft);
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
    struct draft *draft =
        add_draft(story->consultation, F_APPLICATION_USES_CPU, meant_it ? HARMLESS : DOUBTFUL,
                  "%s ran its kernels on the CPU, although %s works", story->name, gpu->name);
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
        struct draft *draft = add_draft(story->consultation, F_APPLICATION_OTHER_GPU, HARMLESS,
                                        "%s ran its kernels on %s, and none on %s", story->name,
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
    struct draft *draft = add_draft(
        story->consultation, F_APPLICATION_FAILED, DOUBTFUL,
        "%s reported trouble after its last kernel and failed, although no call did", story->name);
    quote_its_lines(story->target, draft);
    add_lacks(story, draft);
    advise(draft, "see its own lines");
    if (!blame_lack(story, draft) && story->used.count == 1)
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
