/* --redact: for reports, for the names that the user gave, and for complaints. */
#include "source.h"

#include "clinfo/host_summary.h"

#include <string.h>

/* Plain JSON, pasted text and --no-isolate have no facts that would give this machine's names. */
static struct redactor *redactor_of(struct command *command)
{
    if (!command->redactor.root) {
        struct system_facts system = inspect_system(&command->host);
        command->redactor = (struct redactor){.user = system.user,
                                              .home = system.home,
                                              .hostname = system.hostname,
                                              .root = command->host.root};
    }
    return &command->redactor;
}

struct report *redact_if_asked(struct command *command, struct report *report)
{
    if (!command->options->redact)
        return report;
    struct report *copy = report_redacted(redactor_of(command), report);
    /* Findings that come from redacted facts cannot quote anything else. */
    if (copy->diagnosis && copy->pasted)
        copy->diagnosis = NULL;
    /* A post's have come from such facts already, and a second pass would spoil their commands. */
    if (report->is_from_post) {
        copy->diagnosis = report->diagnosis;
        copy->target = report->target;
    }
    if (report->diagnosis)
        diagnose_file(copy);
    return copy;
}

static bool is_redacted(const struct report *report)
{
    return report->host && report->host->redacted;
}

const struct report *redacted_like(struct command *command, const struct report *report,
                                   const struct report *other)
{
    return is_redacted(other) && !is_redacted(report)
               ? report_redacted(redactor_of(command), report)
               : report;
}

const char *redact_text_if_asked(struct command *command, const char *text)
{
    return command->options->redact ? file_name_redacted(redactor_of(command), command->arena, text)
                                    : text;
}

static const char *without_name(struct command *command, const char *text, const char *name)
{
    struct text out = {0};
    for (const char *at; name && *name && (at = strstr(text, name)); text = at + strlen(name)) {
        bool is_whole = at > text && strchr(" '", at[-1]) && strchr(" ':;,", at[strlen(name)]);
        text_add_n(&out, text, (size_t)(at - text));
        text_add(&out, is_whole ? redact_text_if_asked(command, name) : name);
    }
    text_add(&out, text);
    return text_finish(&out, command->arena);
}

const char *redact_complaint_if_asked(struct command *command, const char *complaint)
{
    const struct options *options = command->options;
    const char *const names[] = {options->from, options->old_report,
                                 options->save, options->junit,
                                 options->user, options->command ? options->command[0] : NULL};
    if (!options->redact)
        return complaint;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        complaint = without_name(command, complaint, names[i]);
    return sentence_redacted(redactor_of(command), command->arena, complaint);
}
