/* What --diff and --compare share. */
#include "focus.h"

bool choose_focus(struct command *command, bool one_machine, struct focus *focus)
{
    const struct options *options = command->options;
    *focus = focus_on_everything(&command->request, one_machine);
    if (options->gets.count)
        focus_on_rows(focus, options->gets.items, options->gets.count);
    EACH(names, options->ignored) {
        const char *problem = focus_ignore(command->arena, focus, *names);
        if (problem) {
            complain(command, "%s", problem);
            return false;
        }
    }
    return true;
}

void find_errors(const struct focus *focus, struct report *report)
{
    if ((focus->aspects & ASPECT_FAILURES) && !report->diagnosis &&
        (report->pasted || report->failures.count))
        diagnose_file(report);
}
