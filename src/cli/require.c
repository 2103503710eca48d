/* --require, by itself and beside another mode. */
#include "command.h"

void judge_requirements(struct command *command)
{
    const struct options *options = command->options;
    if (!options->min_devices)
        return;
    chosen_list devices = request_choose(&command->request, command->report);
    const char *doubt = why_devices_are_not_targets(command->report);
    struct verdict *verdict = arena_array(command->arena, 1, sizeof *verdict);
    size_t given = 0;
    EACH(chosen, devices)
        if (!doubt && target_was_given(command->report, chosen))
            devices.items[given++] = *chosen;
    doubt = doubt || given || !devices.count ? doubt : "the program was given none of the devices";
    devices.count = given;
    *verdict = judge(command->arena, &devices, &options->requirements, options->min_devices);
    if (doubt)
        verdict->why_none = doubt;
    else if (report_device_count(command->report))
        verdict->why_none = "-d and --select leave no device";
    else if (!report_lists_all_devices(command->report))
        verdict->why_none = "the text shows no device";
    command->verdict = verdict;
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
    return passed;
}

/* The verdict, which every mode tells, is all that this one shows. */
const struct mode require_mode = {
    .allows = REPORT_OPTIONS | OPTION(O_MARKDOWN),
    .obtain = obtain_shown,
};
