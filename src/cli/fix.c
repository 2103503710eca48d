/* --fix: shows the plan, asks, applies it, and looks again. */
#include "command.h"

struct fixing {
    struct command *command;
    struct page *page; /* stdout, unless that is for JSON */
    repair_list repairs;
};

static void print_commands(struct page *page, string_list commands)
{
    EACH(line, commands) {
        page_add(page, PLAIN, "      %s", *line);
        page_end_line(page);
    }
}

static void say(struct page *page, enum colour colour, const char *head, const char *rest)
{
    page_add(page, colour, "%s", head);
    page_wrap(page, 4, rest);
}

static void print_plan(const struct fixing *fixing)
{
    struct page *page = fixing->page;
    EACH(repair, fixing->repairs) {
        const struct action *edit = &repair->edit;
        say(page, BOLD, arena_printf(page->arena, "[%s] ", repair->finding.id),
            repair->finding.summary);
        if (edit->value)
            say(page, PLAIN, "  write: ",
                arena_printf(page->arena, "%s, naming %s", edit->subject, edit->value));
        if (edit->kept_as)
            say(page, PLAIN,
                "  keep:  ", arena_printf(page->arena, "%s as %s", edit->subject, edit->kept_as));
        say(page, PLAIN, "  tried: ", repair->finding.outcome);
    }
}

static bool has_rights(const struct fixing *fixing)
{
    struct command *command = fixing->command;
    EACH(repair, fixing->repairs) {
        const char *directory = directory_of(command->arena, repair->edit.subject);
        if (could_write_in(command->arena, directory))
            continue;
        flush_output(command);
        complain(command, "nothing was changed: this user cannot write in %s", directory);
        const char *prefix = root_prefix(&command->report->machine->system);
        text_addf(&command->err.text, "Run '%sclinfo --fix'%s, or these commands:\n", prefix,
                  *prefix ? "" : " as root");
        EACH(each, fixing->repairs)
            print_commands(&command->err, each->finding.commands);
        return false;
    }
    return true;
}

static bool has_consent(struct command *command)
{
    if (command->options->yes)
        return true;
    if (!terminal_of(STANDARD_INPUT, &command->host.environment).present || !command->err.width) {
        complain(command,
                 "nothing was changed: there is no terminal to ask; add --yes to go ahead");
        return false;
    }
    text_add(&command->err.text, "Apply? [y/N] ");
    flush_output(command);
    const char *line = read_line(command->arena);
    if (line && (equal_ignoring_case(line, "y") || equal_ignoring_case(line, "yes")))
        return true;
    complain(command, "nothing was changed");
    return false;
}

static void print_change(const struct fixing *fixing, const struct repair *change)
{
    const struct action *edit = &change->edit;
    struct page *page = fixing->page;
    const char *event = arena_printf(page->arena, "changing %s %s", edit->subject,
                                     change->reason ? change->reason : "");
    if (change->fate == FATE_FAILED)
        complain(fixing->command, "cannot change %s: %s", edit->subject, change->reason);
    if (change->fate == FATE_UNDONE)
        say(page, YELLOW, "Undone: ", event);
    if (change->fate != FATE_APPLIED)
        return;
    if (change->reason)
        say(page, RED, "Not undone: ", arena_printf(page->arena, "%s; to undo:", event));
    else
        say(page, GREEN, "Fixed: ", arena_printf(page->arena, "%s; to undo:", edit->subject));
    print_commands(page, change->undo);
}

/* A signal waits until every edit has been checked or undone, and that has been said. */
static void apply_all(struct fixing *fixing)
{
    struct command *command = fixing->command;
    flush_output(command);
    struct held_signals *held = hold_signals(command->arena);
    apply_repairs(&fixing->repairs, &command->isolation);
    EACH(repair, fixing->repairs)
        print_change(fixing, repair);
    flush_output(command);
    release_signals(held);
    struct report *report = obtain_report(command, &command->request);
    if (report) {
        command->report = report;
        diagnose(report, &command->isolation);
    }
}

static enum status fix_machine(struct command *command)
{
    diagnose(command->report, &command->isolation);
    struct fixing fixing = {.command = command,
                            .page = command->json ? &command->err : &command->out,
                            .repairs = command->report->diagnosis->repairs};
    print_plan(&fixing);
    bool goes_ahead = fixing.repairs.count && has_rights(&fixing) && has_consent(command);
    if (goes_ahead)
        apply_all(&fixing);
    else if (!fixing.repairs.count)
        text_add(&fixing.page->text, "Nothing to change: no verified fix is an edit to an .icd "
                                     "file that can be written here.\n");
    bool complete = true;
    EACH(repair, fixing.repairs)
        complete &= repair->fate == FATE_APPLIED && !repair->reason;
    if (command->json)
        add_changes_json(command->json, &fixing.repairs);
    else if (fixing.repairs.count && !goes_ahead)
        return STATUS_FAILED;
    else
        page_end_line(fixing.page);
    return show_diagnosis(command) == STATUS_DONE && complete ? STATUS_DONE : STATUS_FAILED;
}

static void request_fix(struct command *command)
{
    request_from(command, doctor_request());
}

static bool obtain_machine(struct command *command)
{
    if (inspect_system(&command->host).kind == SYSTEM_LINUX)
        return obtain_asked(command, doctor_request());
    complain(command, "--fix works only on Linux; --doctor prints the commands to run");
    return false;
}

const struct mode fix_mode = {
    .allows = OPTION(O_DOCTOR) | OPTION(O_YES),
    .nature = "works on this machine",
    .reporting = {.failures = FAILURES_GRADED},
    .request = request_fix,
    .obtain = obtain_machine,
    .show = fix_machine,
};
