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

const struct object *answers_of_seen(const struct story *story, const struct seen_device *device)
{
    const struct seen_platform *platform = platform_of(&story->consultation->now, device);
    return answers_of(
        story, &(struct listed_device){device->name, .platform = platform ? platform->name : ""});
}

const char *error_text(struct arena *arena, int error)
{
    return error ? arena_printf(arena, "%s (%d)", opencl_error_name(error), error) : "NULL";
}

/* The last ones that tell of trouble, as a program gives its reason before it gives up; or else, if
 * it failed, its very last. Of its other complaints the first is the likeliest cause, and the last
 * sums up. */
void quote_its_lines(const struct application *target, struct draft *draft)
{
    enum { MOST_LINES = 5, MOST_PLAIN_LINES = 2, FIRST_COMPLAINTS = 2 };
    const struct command_run *run = target->run;
    string_list lines = {0};
    EACH(line, run->said) {
        /* Of a Python traceback, or a banner with the options of the program's build. */
        bool adds_nothing = starts_with(*line, "File \"") || starts_with(*line, "raise ") ||
                            (strstr(*line, " --disable-") && !strstr(*line, " --disable-opencl"));
        EACH(known, draft->finding.evidence)
            adds_nothing |= ends_with(*known, *line);
        if (!adds_nothing && (tells_of_trouble(*line) || names_a_function(*line) ||
                              (run->status && !run->said_topics.trouble)))
            LIST_ADD(draft->arena, lines, *line);
    }
    EACH(line, lines)
        if (line_end - line <= (run->said_topics.trouble ? MOST_LINES : MOST_PLAIN_LINES))
            add_evidence(draft, "it said: %s", *line);
    EACH(line, run->complaints)
        if (line - run->complaints.items < FIRST_COMPLAINTS || line + 1 == line_end)
            add_evidence(draft, "it complained: %s", *line);
    if (!run->said.count && run->said_topics.trouble)
        add_evidence(draft, "its own lines tell of trouble; redaction has left them out");
}

bool quote_its_choices(const struct application *target, struct draft *draft)
{
    EACH(choice, target->run->choices)
        add_evidence(draft, "it had %s", *choice);
    if (target->run->choices.count)
        advise(draft, "see whether %.*s switches OpenCL off or names the wrong device; else %s",
               (int)strcspn(target->run->choices.items[0], "="), target->run->choices.items[0],
               draft->finding.advice);
    return target->run->choices.count;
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
           (!requirement.type || (number_of(device, P_CL_DEVICE_TYPE, 0) & requirement.type)) &&
           (!requirement.at_least ||
            number_of(device, requirement.limit, 0) >= requirement.at_least);
}

void offer_device_with(const struct story *story, struct draft *draft,
                       const struct listed_device *lacking, struct requirement requirement)
{
    if (!lacking ||
        !(requirement.extension || requirement.version || requirement.at_least || requirement.type))
        return;
    const struct outcome *now = &story->consultation->now;
    const struct seen_device *best = NULL;
    EACH(device, now->devices) {
        const struct object *answers = answers_of_seen(story, device);
        if (device->usable && answers && answers != answers_of(story, lacking) &&
            meets(answers, requirement) && (!best || (device->is_gpu && !best->is_gpu)))
            best = device;
    }
    if (best && offer_device(story, draft, best->name))
        advise(draft, "%s; or run it on %s, which has %s", draft->finding.advice, best->name,
               requirement.limit == P_CL_DEVICE_GLOBAL_MEM_SIZE ? "more" : "what it needs");
    else if (!best && !story->calls->had_chosen_devices)
        add_evidence(draft, "no other device here has what it needs");
}

void offer_other_gpu(const struct story *story, struct draft *draft, const char *name)
{
    EACH(device, story->consultation->now.devices)
        if (device->is_gpu && device->kernel_state == KERNEL_RAN &&
            strcmp(device->name, name) != 0 && !story->calls->had_chosen_devices &&
            offer_device(story, draft, device->name)) {
            advise(draft, "%s; or try it on %s", draft->finding.advice, device->name);
            return;
        }
}
