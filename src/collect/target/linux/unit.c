/* The systemd service that a process belongs to, and what its files say of devices. */
#include "target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_UNIT = 1 << 20 };

/* In falling order of precedence, as systemd.unit(5) has them. */
static const char system_folders[] =
    "/etc/systemd/system.control /run/systemd/system.control /run/systemd/transient "
    "/etc/systemd/system /run/systemd/system /run/systemd/generator /usr/local/lib/systemd/system "
    "/usr/lib/systemd/system /lib/systemd/system";
static const char user_folders[] = "/etc/systemd/user /usr/lib/systemd/user";

static const char *service_in(struct arena *arena, const char *control_groups, bool *is_users)
{
    const char *service = NULL;
    string_list parts = split(arena, control_groups, "/\n");
    EACH(part, parts) {
        *is_users |= starts_with(*part, "user@");
        if (ends_with(*part, ".service") && !starts_with(*part, "user@"))
            service = *part;
    }
    return service;
}

static void apply_file(struct arena *arena, const char *path, struct unit *unit, bool *closed)
{
    const char *text = read_regular_file(arena, path, LARGEST_UNIT, NULL);
    string_list lines = split(arena, text ? text : "", "\r\n");
    EACH(line, lines) {
        string_list words = split(arena, *line, "= \t");
        const char *key = words.count ? words.items[0] : "";
        const char *value = words.count > 1 ? words.items[1] : "";
        if (strcmp(key, "PrivateDevices") == 0)
            unit->private_devices = *value && has_word("1 yes true on", value);
        else if (strcmp(key, "DevicePolicy") == 0)
            *closed = *value && has_word("closed strict", value);
        else if (strcmp(key, "DeviceAllow") == 0 && *value)
            LIST_ADD(arena, unit->allowed_devices, value);
        else if (strcmp(key, "DeviceAllow") == 0)
            unit->allowed_devices = (string_list){0};
    }
}

static int by_base_name(const void *a, const void *b)
{
    return strcmp(base_name(*(const char *const *)a), base_name(*(const char *const *)b));
}

/* The unit's own file, and then its drop-ins in the order in which they apply. */
static string_list unit_files(struct arena *arena, const string_list *folders, const char *name)
{
    const char *at = strchr(name, '@');
    const char *names[] = {
        name, at ? arena_printf(arena, "%.*s@.service", (int)(at - name), name) : name, "service"};
    string_list files = {0};
    string_list drop_in_names = {0};
    LIST_ADD(arena, files, "");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        EACH(folder, *folders) {
            const char *path = arena_printf(arena, "%s/%s", *folder, names[i]);
            string_list drop_ins = glob_in(arena, path, ".d/*.conf");
            if (!*files.items[0] && path_exists(path))
                files.items[0] = path;
            EACH(drop_in, drop_ins) {
                if (!list_has(&drop_in_names, base_name(*drop_in)))
                    LIST_ADD(arena, files, *drop_in);
                LIST_ADD(arena, drop_in_names, base_name(*drop_in));
            }
        }
    }
    qsort(files.items + 1, files.count - 1, sizeof *files.items, by_base_name);
    return files;
}

struct unit read_unit(const struct host *host, const struct target *target)
{
    struct arena *arena = host->arena;
    struct unit unit = {0};
    bool ours_is_users = false;
    /* A folder that stands for a machine can put a process into a service. */
    const char *given = read_regular_file(
        arena, host_path(host, arena_printf(arena, "/proc/%u/cgroup", target->facts->pid)),
        LARGEST_UNIT, NULL);
    const char *ours = service_in(arena, read_proc(arena, getpid(), "cgroup"), &ours_is_users);
    unit.name =
        service_in(arena, given ? given : target->conditions.control_groups, &unit.is_users);
    if (!unit.name || (ours && strcmp(ours, unit.name) == 0))
        return (struct unit){0};
    string_list folders = {0};
    string_list known = split(arena, unit.is_users ? user_folders : system_folders, " ");
    if (unit.is_users)
        LIST_ADD(arena, folders,
                 arena_printf(arena, "%s/.config/systemd/user", target->facts->account.home));
    EACH(folder, known)
        LIST_ADD(arena, folders, host_path(host, *folder));
    string_list files = unit_files(arena, &folders, unit.name);
    bool closed = false;
    EACH(file, files)
        apply_file(arena, *file, &unit, &closed);
    /* A user's own manager cannot filter devices. */
    unit.restricts_devices = !unit.is_users && (closed || unit.allowed_devices.count);
    return unit;
}
