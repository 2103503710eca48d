/* A drop-in for a service. */
#include "rendering.h"

#include <string.h>

/* The releases of systemd that brought UnsetEnvironment=, and CacheDirectory= with %C. */
enum { FIRST_TO_UNSET = 235, FIRST_WITH_CACHE = 236 };

/* Drop-ins apply in the order of their names, and this must follow `systemctl edit`'s. */
static const char drop_in[] = "zz-opencl.conf";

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

bool set_in_unit(struct rendering *rendering, const struct action *action, const char *value)
{
    struct arena *arena = rendering->arena;
    string_list *settings = &rendering->unit_settings;
    const char *name = action->subject;
    unsigned version = rendering->where->machine->system.systemd_version;
    if (action->kind == ACTION_LIFT_LIMIT) {
        const struct limit_kind *limit = limit_with_option(name);
        if (limit)
            add_once(arena, settings, arena_printf(arena, "%s=infinity", limit->unit_setting));
        return limit;
    }
    if (action->kind == ACTION_USE_EMPTY_FOLDER) {
        if (version && version < FIRST_WITH_CACHE)
            return false;
        add_once(arena, settings, "CacheDirectory=opencl-%N");
        add_once(arena, settings, arena_printf(arena, "Environment=%s=%%C/opencl-%%N", name));
        return true;
    }
    if (!value && version && version < FIRST_TO_UNSET)
        return false;
    add_once(arena, settings,
             value ? environment_setting(arena, name, value)
                   : arena_printf(arena, "UnsetEnvironment=%s", name));
    return true;
}

/* A unit cannot allow what a slice above it forbids, and its first DeviceAllow= shuts out the rest.
 */
void allow_in_unit(struct rendering *rendering, const char *node)
{
    const struct unit *unit = rendering->where->unit;
    const char *setting = arena_printf(rendering->arena, "DeviceAllow=%s rw", node);
    if (unit && unit->closed_slice)
        add_remark(rendering, "set %s in %s, which limits every service in it", setting,
                   unit->closed_slice);
    if (unit && unit->closed_slice && !unit->restricts_devices)
        return;
    add_once(rendering->arena, &rendering->unit_settings, setting);
    add_remark(rendering, "set %s in its unit%s", setting,
               unit ? "" : ", or the like in whatever else starts it");
}

void finish_unit(struct rendering *rendering)
{
    struct arena *arena = rendering->arena;
    const struct unit *unit = rendering->where->unit;
    if (!unit || !(rendering->unit_settings.count || rendering->needs_restart))
        return;
    const char *prefix = prefix_for(rendering, !unit->is_users);
    const char *systemctl =
        arena_printf(arena, "%ssystemctl%s", prefix, unit->is_users ? " --user" : "");
    const char *folder = arena_printf(
        arena, "%s/%s", unit->is_users ? "~/.config/systemd/user" : "/etc/systemd/system",
        shell_quoted(arena, arena_printf(arena, "%s.d", unit->name)));
    string_list words = {0};
    EACH(setting, rendering->unit_settings)
        LIST_ADD(arena, words, shell_quoted(arena, *setting));
    if (words.count) {
        add_command(rendering, "%smkdir -p %s", prefix, folder);
        add_command(rendering, "printf '%%s\\n' '[Service]' %s | %stee -a %s/%s",
                    joined(arena, &words, " "), prefix, folder, drop_in);
        add_command(rendering, "%s daemon-reload", systemctl);
    }
    add_command(rendering, "%s restart %s", systemctl, shell_quoted(arena, unit->name));
}
