/* What --redact takes out of a report before it is shown. */
#include "source.h"

/* Plain JSON, pasted text and --no-isolate have no facts that would name them. */
static struct own_names own_names(const struct command *command)
{
    struct system_facts system = inspect_system(&command->host);
    return (struct own_names){system.user, system.home, system.hostname};
}

struct report *redact_if_asked(struct command *command, struct report *report)
{
    return command->options->redact ? report_redacted(report, own_names(command)) : report;
}

const char *redact_text_if_asked(struct command *command, const char *text)
{
    return command->options->redact ? text_redacted(command->arena, text, own_names(command))
                                    : text;
}
