/* --require, by itself and beside another mode. */
#include "command.h"

#include "clinfo/pasted.h"

static bool was_given_to(const struct target_brief *target, const struct chosen *chosen)
{
    EACH(number, target->not_given)
        if (number->platform == chosen->platform->number &&
            number->device == chosen->device->number)
            return false;
    return !target->doubt;
}

struct verdict *judge_requirements(const struct command *command, const struct report *report)
{
    const struct options *options = command->options;
    if (!options->min_devices)
        return NULL;
    chosen_list devices = request_choose(&command->request, report);
    const struct target_brief *target = brief_of_target(report);
    const char *doubt = target ? target->doubt : NULL;
    struct verdict *verdict = arena_array(report->arena, 1, sizeof *verdict);
    size_t given = 0;
    EACH(chosen, devices)
        if (!target || was_given_to(target, chosen))
            devices.items[given++] = *chosen;
    doubt = doubt || given || !devices.count ? doubt : "the program was given none of the devices";
    devices.count = given;
    *verdict = judge(report->arena, &devices, &options->requirements, options->min_devices);
    if (doubt)
        verdict->why_none = doubt;
    else if (report_device_count(report))
        verdict->why_none = "-d and --select leave no device";
    else if (!report_lists_all_devices(report))
        verdict->why_none = "the text shows no device";
    return verdict;
}

bool tell_verdict(struct command *command)
{
    const struct verdict *verdict = command->verdict;
    if (!verdict)
        return true;
    bool passed = verdict->matching >= verdict->required;
    bool is_alone = command->options->mode == &require_mode;
    describe_verdict(doc_only(&command->document.body, is_alone ? 0 : SINK_PAGES), verdict);
    if (!passed || is_alone)
        doc_verdict(&command->document.body, passed ? GREEN : RED,
                    passed ? "The requirements are met." : "The requirements are not met.")
            ->only = SINK_PAGES;
    if (!passed && !is_alone && !command->json) {
        struct block aside = {.kind = BLOCK_GROUP, .arena = command->arena};
        describe_verdict(&aside, verdict);
        print_text(&command->err, &aside);
    }
    const char *death = pasted_death(command->arena, command->report);
    if (death)
        complain(command, "%s", death);
    return passed && !death;
}

/* The verdict, which every mode tells, is all that this one shows. */
const struct mode require_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_MARKDOWN),
    .obtain = obtain_shown,
};
