/* What several of the findings about calls say. */
#include "story.h"

#include "clinfo/said.h"

const struct listed_device *device_of(const struct process_calls *process, int index)
{
    return (size_t)index < process->devices.count ? &process->devices.items[index] : NULL;
}

const struct object *answers_of(const struct story *story, const struct listed_device *listed)
{
    EACH(platform, story->consultation->report->platforms)
        EACH(device, platform->online)
            if (listed &&
                strcmp(text_of(&device->object, P_CL_DEVICE_NAME, ""), listed->name) == 0 &&
                strcmp(text_of(&platform->object, P_CL_PLATFORM_NAME, ""), listed->platform) == 0)
                return &device->object;
    return NULL;
}

const char *error_text(struct arena *arena, int error)
{
    return error ? arena_printf(arena, "%s (%d)", opencl_error_name(error), error) : "NULL";
}

/* The last ones that tell of trouble, as a program gives its reason before it gives up. */
void quote_its_lines(const struct application *target, struct draft *draft)
{
    enum { MOST_LINES = 5 };
    const string_list *said = &target->run->said;
    string_list lines = {0};
    EACH(line, *said) {
        bool adds_nothing = starts_with(*line, "File \""); /* of a Python traceback */
        EACH(known, draft->finding.evidence)
            adds_nothing |= ends_with(*known, *line);
        if (tells_of_trouble(*line) && !adds_nothing)
            LIST_ADD(draft->arena, lines, *line);
    }
    EACH(line, lines)
        if (line_end - line <= MOST_LINES)
            add_evidence(draft, "it said: %s", *line);
    if (!said->count && target->run->said_topics.trouble)
        add_evidence(draft, "its own lines tell of trouble; redaction has left them out");
}

bool offer_device(const struct story *story, struct draft *draft, const char *name)
{
    EACH(device, story->target->in_shell.devices)
        if (strcmp(device->name, name) == 0) {
            const char *id = arena_printf(story->arena, "%u:%u", device->platform, device->number);
            add_action(draft, (struct action){ACTION_CHOOSE_DEVICE, .value = id});
            return true;
        }
    return false;
}

static bool meets(const struct object *device, struct requirement requirement)
{
    return (!requirement.extension || has_extension(device, requirement.extension)) &&
           object_version(device) >= requirement.version &&
           (!requirement.at_least ||
            number_of(device, requirement.limit, 0) >= requirement.at_least);
}

void offer_device_with(const struct story *story, struct draft *draft,
                       const struct listed_device *lacking, struct requirement requirement)
{
    if (!lacking || !(requirement.extension || requirement.version || requirement.at_least))
        return;
    const struct outcome *now = &story->consultation->now;
    const struct seen_device *best = NULL;
    EACH(device, now->devices) {
        const struct seen_platform *platform = platform_of(now, device);
        const struct object *answers =
            answers_of(story, &(struct listed_device){device->name,
                                                      .platform = platform ? platform->name : ""});
        if (device->usable && answers && answers != answers_of(story, lacking) &&
            meets(answers, requirement) && (!best || (device->is_gpu && !best->is_gpu)))
            best = device;
    }
    if (best && offer_device(story, draft, best->name))
        advise(draft, "%s; or run it on %s, which has what it needs", draft->finding.advice,
               best->name);
    else if (!best && !story->calls->had_chosen_devices)
        add_evidence(draft, "no other device here has what it needs");
}
