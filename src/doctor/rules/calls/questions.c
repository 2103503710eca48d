/* A search that finds no device is no fault, nor is a query that fails; unless the program stops
 * there. */
#include "story.h"

#include <inttypes.h>
#include <string.h>

/* OpenCL's values. */
enum { DEVICE_NOT_FOUND = -1, PROFILING_NOT_AVAILABLE = -7, INVALID_PLATFORM = -32 };

const char *vain_query_text(struct arena *arena, const struct vain_query *query)
{
    const char *subject = *query->name       ? arena_printf(arena, " for %s", query->name)
                          : *query->platform ? arena_printf(arena, " on %s", query->platform)
                                             : "";
    return arena_printf(arena, "%s%s returned %s", query->function, subject,
                        error_text(arena, query->error));
}

void tell_why_no_gpu(const struct story *story, struct draft *draft)
{
    const struct consultation *consultation = story->consultation;
    bool has_cause = consultation->machine->gpus.count;
    EACH(device, consultation->now.devices)
        if (device->is_gpu)
            return;
    EACH(other, consultation->drafts)
        has_cause |= *other != draft && !(*other)->dropped &&
                     severity_of(consultation, *other) == SEVERITY_ERROR;
    add_evidence(draft, "%s",
                 has_cause ? "the other findings say why no driver offers the GPU"
                           : "there is no GPU because this system shows no GPU hardware");
}

/* NULL for a search that any device would satisfy. */
static const char *type_text(uint64_t type)
{
    return type & TYPE_DEFAULT       ? NULL
           : type & TYPE_GPU         ? "a GPU"
           : type & TYPE_CPU         ? "a CPU"
           : type & TYPE_ACCELERATOR ? "an accelerator"
                                     : "a custom device";
}

static const struct seen_device *working_device_of(const struct story *story, uint64_t type)
{
    if (type & (TYPE_DEFAULT | TYPE_GPU))
        return type & (TYPE_DEFAULT | TYPE_CPU) ? best_device(story) : working_gpu(story);
    EACH(device, story->consultation->now.devices) {
        const struct object *answers = answers_of_seen(story, device);
        if (device->usable && answers && (number_of(answers, P_CL_DEVICE_TYPE, 0) & type))
            return device;
    }
    return NULL;
}

/* `search` may be NULL. */
static const char *why_none(const struct story *story, const struct vain_query *search, bool exists)
{
    if (story->calls->had_chosen_devices)
        return "and none was chosen for it";
    if (!exists)
        return "and OpenCL has none here";
    if (search && !search->gave_platform)
        return search->error == INVALID_PLATFORM
                   ? "and named no platform, which the loader or its first driver refuses"
                   : "and named no platform, so it got one that has none";
    return search && *search->platform
               ? arena_printf(story->arena, "and the platform %s has none", search->platform)
               : "and of a platform that has none";
}

static bool explain_empty_search(const struct story *story, uint64_t type,
                                 const struct vain_query *search)
{
    struct consultation *consultation = story->consultation;
    const struct seen_device *device = working_device_of(story, type);
    const char *kind = type_text(type);
    bool wants_gpu = kind && (type & TYPE_GPU);
    bool has_cause = has_error(consultation);
    const char *devices =
        devices_text(story->arena, &consultation->now, NULL, &(struct outcome){0});
    if (!*devices || story->target->untried || (has_cause && !wants_gpu))
        return false;
    struct draft *draft =
        add_draft(consultation, wants_gpu ? F_APPLICATION_WANTS_GPU : F_APPLICATION_USES_NO_DEVICE,
                  has_cause ? HARMLESS : FATAL, "%s %s for %s, %s", story->name,
                  story->found_a_device ? "stopped when it asked"
                  : kind                ? "asked only"
                                        : "asked",
                  kind ? kind : "a device", why_none(story, search, device));
    string_list types = bit_names(story->arena, &device_type_names, type, SYMBOLS);
    add_evidence(draft, "it asked for %s, and there is %s",
                 kind ? joined(story->arena, &types, " or ") : "any type", devices);
    if (search)
        add_evidence(draft, "%s", vain_query_text(story->arena, search));
    quote_its_lines(story->target, draft);
    if (story->calls->had_chosen_devices) {
        advise(draft, "choose %s for it", kind ? kind : "another device");
    } else if (device) {
        advise(draft, "have it take %s%s, or show it only that, as device 0 of platform 0",
               device->name,
               search && !search->gave_platform
                   ? " by naming its platform (for a context, with CL_CONTEXT_PLATFORM)"
                   : "");
        offer_device(story, draft, device->name);
    } else if (wants_gpu) {
        tell_why_no_gpu(story, draft);
        advise(draft,
               "give it a GPU, or see whether it has a setting that lets it take a CPU device");
    } else {
        advise(draft, "have it ask for another type of device%s",
               type & TYPE_CPU ? ", or install a driver for the CPU, such as PoCL" : "");
    }
    quote_its_choices(story->target, draft);
    return true;
}

/* Such as "OpenCL 2.0" or "cl_nv_device_attribute_query"; NULL if every device has the query. */
static const char *origin_of_query(struct arena *arena, const char *name)
{
    for (const struct prop *prop = props; prop < props + PROP_COUNT; prop++) {
        const struct gate *gate = &prop->gate;
        if (strcmp(prop->name, name) == 0)
            return gate->version
                       ? arena_printf(arena, "OpenCL %x.%x", gate->version >> 4, gate->version & 15)
                       : gate->extensions[0];
    }
    return NULL;
}

static void explain_last_query(const struct story *story, const struct process_calls *process,
                               enum impact impact)
{
    struct arena *arena = story->arena;
    const struct vain_query *query = process->vain_query;
    const struct listed_device *device = device_of(process, query->device);
    const char *origin = origin_of_query(arena, query->name);
    const char *cause = "";
    const char *advice = "send its authors this finding; the program should go on without that";
    if (query->needed > query->room) {
        cause = arena_printf(arena, ": it gave %" PRIu64 " bytes for an answer of %" PRIu64,
                             query->room, query->needed);
        advice = "have the program ask for the answer's size first";
    } else if (origin) {
        cause = arena_printf(arena, ": that query comes with %s", origin);
    } else if (query->error == PROFILING_NOT_AVAILABLE) {
        advice = "have the program make its queue with CL_QUEUE_PROFILING_ENABLE, and wait for the "
                 "event";
    } else if (!query->error) {
        cause = ": the driver lacks that function's extension";
    }
    struct draft *draft =
        add_draft(story->consultation, F_APPLICATION_CALL_FAILS, impact, "%s %s right after %s%s",
                  story->name, story->target->program.crash ? "crashed" : "stopped",
                  vain_query_text(arena, query), cause);
    advise(draft, "%s", advice);
    if (device) {
        add_evidence(draft, "the device is %s, of %s (%s)", device->name, device->platform,
                     device->version);
        offer_other_gpu(story, draft, device->name);
    }
    quote_its_lines(story->target, draft);
}

bool check_questions(const struct story *story)
{
    const struct process_calls *process = story->subject;
    if (!process || only_lists(story, process) || !saw_all_calls(story->calls))
        return false;
    const struct command_run *run = story->target->run;
    const struct vain_query *query = process->vain_query;
    const struct vain_query *search =
        query && query->type &&
                (query->error == DEVICE_NOT_FOUND || query->error == INVALID_PLATFORM)
            ? query
            : NULL;
    bool has_device = story->kernels || story->in_context.count;
    bool stopped = story->failed || gives_up(story);
    if (!has_device && story->types_missed && !story->types_found &&
        (!story->asked_for_all || (stopped && (story->types_missed & TYPE_GPU))))
        return explain_empty_search(story, story->types_missed, search);
    if (!has_device && search && !story->found_a_device)
        return explain_empty_search(story, search->type, search);
    /* A list of all platforms often ends with an empty one, so that alone proves nothing. */
    bool is_blamed = run->said_topics.failed_call || story->target->program.crash;
    if (!query || !query->is_last || !stopped || run->said_topics.indecision ||
        has_error(story->consultation))
        return false;
    if (search)
        return !has_device && is_blamed && explain_empty_search(story, search->type, search);
    bool has_other_reason = run->said_topics.trouble || run->complaints.count || !query->error;
    if (!is_blamed && has_other_reason)
        return false;
    explain_last_query(story, process, is_blamed ? FATAL : DOUBTFUL);
    return true;
}
