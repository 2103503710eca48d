/* A fix must reach the target: an `export` in this shell does nothing for a service, nor against a
 * launcher that sets the variable again. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

static bool is_plain_name(const char *name)
{
    static const char characters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    return *name && !name[strspn(name, characters)];
}

static const char *systemctl(const struct unit *unit)
{
    return unit->is_users ? "systemctl --user" : "sudo systemctl";
}

void add_drop_in(struct draft *draft, const struct unit *unit, const string_list *settings)
{
    struct arena *arena = draft->arena;
    const char *sudo = unit->is_users ? "" : "sudo ";
    const char *folder = arena_printf(
        arena, "%s/%s", unit->is_users ? "~/.config/systemd/user" : "/etc/systemd/system",
        shell_quoted(arena, arena_printf(arena, "%s.d", unit->name)));
    string_list words = {0};
    EACH(setting, *settings)
        LIST_ADD(arena, words, shell_quoted(arena, *setting));
    add_command(draft, arena_printf(arena, "%smkdir -p %s", sudo, folder));
    add_command(draft,
                arena_printf(arena, "printf '%%s\\n' '[Service]' %s | %stee -a %s/opencl.conf",
                             joined(arena, &words, " "), sudo, folder));
    add_command(draft, arena_printf(arena, "%s daemon-reload", systemctl(unit)));
}

void add_restart(struct draft *draft, const struct application *application)
{
    const struct unit *unit = &application->unit;
    if (unit->name)
        add_command(draft, arena_printf(draft->arena, "%s restart %s", systemctl(unit),
                                        shell_quoted(draft->arena, unit->name)));
}

/* In the quoting of systemd.syntax(7), where % starts a specifier. */
static const char *environment_setting(struct arena *arena, const char *name, const char *value)
{
    struct text text = {0};
    text_addf(&text, "Environment=\"%s=", name);
    for (const char *c = value; *c; c++) {
        if ((unsigned char)*c < ' ')
            text_addf(&text, "\\x%02x", *c);
        else
            text_addf(&text, "%s%c", *c == '%' ? "%" : *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    text_add(&text, "\"");
    return text_finish(&text, arena);
}

/* A line that does nothing else becomes a comment, behind a `:` that keeps a block from being
 * empty. In any other line, and in any language, the variable is renamed. */
static const char *edit_launcher(struct draft *draft, const char *name, const struct setter *setter)
{
    struct arena *arena = draft->arena;
    string_list edits = {0};
    EACH(line, setter->lines) {
        unsigned long number = strtoul(*line, NULL, 10);
        LIST_ADD(arena, edits,
                 setter->whole_lines
                     ? arena_printf(arena, "%lus/^/: # /", number)
                     : arena_printf(arena, "%lus/\\b%s\\b/UNUSED_&/", number, name));
    }
    add_command(draft, arena_printf(arena, "%ssed -i.bak %s %s", setter->needs_root ? "sudo " : "",
                                    shell_quoted(arena, joined(arena, &edits, ";")),
                                    shell_quoted(arena, setter->file)));
    return arena_printf(arena, "in %s, line %s", base_name(setter->file),
                        joined(arena, &setter->lines, " and "));
}

const char *deliver_variable(struct draft *draft, const struct application *application,
                             const char *name, const char *value, const struct setter *setter)
{
    struct arena *arena = draft->arena;
    const struct enclosure *enclosure = &application->enclosure;
    if (!is_plain_name(name))
        return "wherever it is started";
    const char *assignment = value ? arena_printf(arena, "%s=%s", name, value) : name;
    if (enclosure->kind == ENCLOSURE_FLATPAK && !(setter && setter->file && !setter->needs_root)) {
        add_command(draft,
                    arena_printf(arena, "flatpak override --user --%s=%s %s",
                                 value ? "env" : "unset-env", shell_quoted(arena, assignment),
                                 shell_quoted(arena, enclosure->name)));
        return "for the Flatpak";
    }
    if (enclosure->kind == ENCLOSURE_CONTAINER)
        return "where the container is started, or in its image";
    if (setter && setter->file)
        return edit_launcher(draft, name, setter);
    if (application->unit.name) {
        string_list settings = {0};
        LIST_ADD(arena, settings,
                 value ? environment_setting(arena, name, value)
                       : arena_printf(arena, "UnsetEnvironment=%s", name));
        add_drop_in(draft, &application->unit, &settings);
        return "in the service's unit, and restart it";
    }
    if (application->kind == TARGET_COMMAND)
        return "on the command line, or in the launcher or program that changes it";
    add_command(draft, value ? arena_printf(arena, "export %s=%s", name, shell_quoted(arena, value))
                             : arena_printf(arena, "unset %s", name));
    return application->kind == TARGET_USER ? "wherever that account's programs are started"
                                            : "where it is started, and start it again";
}

static bool is_for_a_shell(const char *command)
{
    return starts_with(command, "export ") || starts_with(command, "unset ") ||
           starts_with(command, "newgrp ");
}

static void add_advice(struct draft *draft, const char *more)
{
    if (draft->finding.advice)
        advise(draft, "%s; %s", draft->finding.advice, more);
}

void say_who_runs_it(struct draft *draft, const struct application *application)
{
    const struct account *account = &application->account;
    bool has_plain_command = false;
    EACH(command, draft->finding.commands)
        has_plain_command |= !strstr(*command, "sudo ") && !is_for_a_shell(*command);
    if (has_plain_command && !account->is_shells)
        add_advice(draft, arena_printf(draft->arena, "run as %s what has no sudo",
                                       account->user ? account->user : "its account"));
}

static const char *deliver_folder(struct draft *draft, const struct application *application,
                                  const char *variable)
{
    if (!application->unit.name)
        return "wherever it is started";
    string_list settings = {0};
    LIST_ADD(draft->arena, settings, "CacheDirectory=opencl-%N");
    LIST_ADD(draft->arena, settings,
             arena_printf(draft->arena, "Environment=%s=%%C/opencl-%%N", variable));
    add_drop_in(draft, &application->unit, &settings);
    return "in the service's unit, and restart it";
}

static void fit_to_other_process(struct draft *draft, const struct application *application)
{
    struct arena *arena = draft->arena;
    string_list for_a_shell = {0};
    string_list commands = draft->finding.commands;
    const char *where = NULL;
    draft->finding.commands = (string_list){0};
    EACH(command, commands) {
        if (is_for_a_shell(*command))
            LIST_ADD(arena, for_a_shell, *command);
        else
            add_command(draft, *command);
    }
    size_t count = draft->finding.commands.count;
    if (count && application->enclosure.kind >= ENCLOSURE_CONTAINER)
        add_advice(draft, "its files are those inside its sandbox or image");
    else if (count && application->kind == TARGET_PROCESS && !application->account.is_shells)
        add_advice(draft, "that account chose the paths, so read a command before root runs it");
    if (for_a_shell.count && draft->remedy.scratch_variable)
        where = deliver_folder(draft, application, draft->remedy.scratch_variable);
    EACH(change, draft->remedy.variables) {
        const char *value = strchr(*change, '=');
        if (for_a_shell.count)
            where = deliver_variable(draft, application,
                                     arena_copy_n(arena, *change, strcspn(*change, "=")),
                                     value ? value + 1 : NULL, NULL);
    }
    if (where)
        add_advice(draft, arena_printf(arena, "do that %s", where));
    if (draft->finding.commands.count == count)
        EACH(command, for_a_shell)
            add_command(draft, *command);
    if (draft->finding.commands.count)
        add_restart(draft, application);
}

void fit_fix(struct draft *draft, const struct application *application)
{
    /* What is exported in this shell reaches a command. */
    if (!application->run || application->enclosure.kind >= ENCLOSURE_CONTAINER)
        fit_to_other_process(draft, application);
    say_who_runs_it(draft, application);
}
