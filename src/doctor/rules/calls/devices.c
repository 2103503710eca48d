/* A program that made no failed call may still have taken the wrong device, or none. Its own words
 * then have the reason. */
#include "story.h"

static bool gives_up(const struct story *story)
{
    const struct said_topics *topics = &story->target->run->said_topics;
    /* One that has made a queue has taken a device, whatever it says of the others. */
    return (story->failed && topics->trouble) || (!story->has_queue && topics->giving_up);
}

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

static void explain_lack_of_gpu(const struct story *story)
{
    struct consultation *consultation = story->consultation;
    const struct seen_device *gpu = working_gpu(story);
    bool has_cause = has_error(consultation);
    const char *devices =
        devices_text(story->arena, &consultation->now, NULL, &(struct outcome){0});
    if (!*devices || story->target->untried)
        return;
    struct draft *draft =
        add_draft(consultation, F_APPLICATION_WANTS_GPU, has_cause ? HARMLESS : FATAL,
                  "%s asked only for a GPU, %s", story->target->name,
                  story->calls->had_chosen_devices ? "and none was chosen for it"
                  : gpu                            ? "and of a platform that has none"
                                                   : "and OpenCL has none here");
    add_evidence(draft, "it asked for CL_DEVICE_TYPE_GPU, and there is %s", devices);
    quote_its_lines(story->target, draft);
    if (story->calls->had_chosen_devices) {
        advise(draft, "choose a GPU for it");
    } else if (gpu) {
        advise(draft, "show it only %s, whose platform then comes first", gpu->name);
        offer_device(story, draft, gpu->name);
    } else {
        add_evidence(draft, "%s",
                     has_cause || consultation->machine->gpus.count
                         ? "the other findings say why no driver offers the GPU"
                         : "there is no GPU because this system shows no GPU hardware");
        advise(draft,
               "give it a GPU, or see whether it has a setting that lets it take a CPU device");
    }
}

static void explain_refusal_to_choose(const struct story *story)
{
    const struct seen_device *best = working_gpu(story);
    EACH(device, story->consultation->now.devices)
        best = best || !device->usable ? best : device;
    struct draft *draft = add_draft(story->consultation, F_APPLICATION_MUST_CHOOSE, FATAL,
                                    "%s found %zu devices, and will not choose between them",
                                    story->target->name, story->widest->devices.count);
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
        quote_its_lines(story->target, draft);
        advise(draft, "its own lines give the reason; if it turned the device down, it may have a "
                      "setting that lowers its demands");
    } else if (story->failed && story->target->program.failed) {
        draft = add_draft(consultation, F_APPLICATION_FAILED, HARMLESS,
                          "%s failed and %s, although no OpenCL call failed", name, extent);
        advise(draft, "see its own messages; it may have turned the device down over its last "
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
    if (!story->has_queue)
        add_last_queries(draft, story->widest);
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
}

void check_devices_used(const struct story *story)
{
    const struct process_calls *widest = story->widest;
    const struct seen_device *gpu = working_gpu(story);
    if (story->kernels && !story->used_a_gpu && gpu && !story->calls->had_chosen_devices)
        explain_cpu(story, gpu);
    if (!widest || story->kernels || only_lists(story, widest) || !saw_all_calls(story->calls))
        return;
    bool gave_up = gives_up(story);
    bool has_context = story->in_context.count;
    if ((story->types_missed & TYPE_GPU) && !story->types_found && !has_context &&
        (!story->asked_for_all || gave_up || story->failed))
        explain_lack_of_gpu(story);
    else if (has_error(story->consultation) || !story->consultation->usable)
        return;
    else if (story->failed && !has_context && widest->devices.count > 1 &&
             story->target->run->said_topics.indecision)
        explain_refusal_to_choose(story);
    else
        explain_disuse(story, gave_up);
}
