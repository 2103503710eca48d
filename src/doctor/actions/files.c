/* Changes to files, as commands for sh. */
#include "rendering.h"

#include <string.h>

/* tee, as a redirection would be made without root's rights. Some shells' echo acts on \ and -. */
static void write_line(struct rendering *rendering, const char *prefix, const char *line,
                       const char *path)
{
    struct arena *arena = rendering->arena;
    bool plain = !strchr(line, '\\') && *line != '-';
    add_command(rendering, "%s %s %s %s", plain ? "echo" : "printf '%s\\n'",
                shell_quoted(arena, line), *prefix ? arena_printf(arena, "| %stee", prefix) : ">",
                shell_quoted(arena, path));
}

/* With copies of the sound files, but for those that this fix or another is about. */
static void make_own_vendors(struct rendering *rendering, const struct action *action)
{
    struct arena *arena = rendering->arena;
    const char *folder = shell_quoted(arena, action->subject);
    string_list files = {0};
    EACH(driver, rendering->where->machine->drivers)
        if (driver->origin == ORIGIN_REGISTERED && driver->file.path && !driver->file.problem &&
            !list_has(&rendering->edited_files, driver->file.path))
            LIST_ADD(arena, files, shell_quoted(arena, driver->file.path));
    add_remark(rendering, "the system's folder cannot be changed from here, so this uses one of "
                          "your own");
    add_command(rendering, "mkdir -p %s", folder);
    if (files.count)
        add_command(rendering, "cp -f %s %s", joined(arena, &files, " "), folder);
    /* An earlier fix may have put a copy there. */
    if (action->was && !find_action(&rendering->actions, ACTION_REGISTER_DRIVER, NULL))
        add_command(rendering, "rm -f %s/%s", folder, shell_quoted(arena, last_part(action->was)));
}

static void describe_change(struct rendering *rendering, const struct action *action)
{
    const struct surroundings *where = rendering->where;
    rendering->lacks_a_step = true;
    add_remark(rendering,
               "%s cannot be changed from here, so do that in the image or the package that has it",
               action->subject);
    if (action->kind == ACTION_REGISTER_DRIVER && action->value)
        add_remark(rendering, "it is to hold the line %s", action->value);
    if (is_inside(where, "Apptainer Docker Podman") && action->kind <= ACTION_SET_ASIDE)
        add_remark(rendering,
                   "or do it in a copy of its folder on the host, and start with %s COPY:%s",
                   is_inside(where, "Apptainer") ? "--bind" : "--volume",
                   folder_part(rendering->arena, action->subject));
}

void render_file(struct rendering *rendering, const struct action *action)
{
    struct arena *arena = rendering->arena;
    const char *path = shell_quoted(arena, action->subject);
    const char *value = shell_quoted(arena, action->value ? action->value : "");
    if (is_enclosed(rendering->where) || action->is_read_only ||
        (action->needs_root && is_sealed(rendering->where))) {
        describe_change(rendering, action);
        return;
    }
    if (action->kind == ACTION_USE_OWN_VENDORS) {
        make_own_vendors(rendering, action);
        return;
    }
    const char *prefix = prefix_for(rendering, action->needs_root);
    rendering->needs_restart = true;
    if (action->new_folder)
        add_command(rendering, "%smkdir -p %s", prefix,
                    shell_quoted(arena, folder_part(arena, action->subject)));
    if (action->kept_as)
        add_command(rendering, "%smv %s %s", prefix, path, shell_quoted(arena, action->kept_as));
    if (action->kind == ACTION_REGISTER_DRIVER && action->was)
        add_command(rendering, "%sln -s %s %s", prefix, shell_quoted(arena, action->was), path);
    else if (action->kind == ACTION_REGISTER_DRIVER && action->value)
        write_line(rendering, prefix, action->value, action->subject);
    if (action->kind == ACTION_LINK_LOADER || action->kind == ACTION_LINK_LIBRARY)
        add_command(rendering, "%sln -s %s %s", prefix, value, path);
    if (action->kind == ACTION_CHANGE_MODE)
        add_command(rendering, "%schmod %s %s", prefix, value, path);
}
