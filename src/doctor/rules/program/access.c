/* Rules about device nodes and drivers' files that this shell's devices need, and a target cannot
 * open. */
#include "program.h"

#include <string.h>

enum { GROUP_MAY_USE = 060 };

/* As the machine itself names it, where a folder stands for the machine. */
static const char *node_name(const struct need *need)
{
    const char *name = strstr(need->path, "/dev/");
    return name ? name : need->path;
}

static const char *group_of(struct arena *arena, const struct file_facts *file)
{
    return file->group ? file->group : arena_printf(arena, "%u", file->gid);
}

static const char *user_of(struct arena *arena, const struct account *account)
{
    return shell_quoted(arena,
                        account->user ? account->user : arena_printf(arena, "%u", account->uid));
}

static enum finding_id cause_of(const struct application *application, const struct need *need)
{
    enum enclosure_kind enclosure = application->enclosure.kind;
    const struct file_facts *file = &need->file;
    enum fault_code code = need->fault.code;
    if (need->kind == NEED_FILE || (code == FAULT_DENIED && file->is_directory))
        return F_APPLICATION_FILE_DENIED;
    if (code == FAULT_MISSING || code == FAULT_NOT_PERMITTED)
        return enclosure == ENCLOSURE_CONTAINER  ? F_CONTAINER_LACKS_DEVICE
               : enclosure > ENCLOSURE_CONTAINER ? F_APPLICATION_SANDBOX
                                                 : F_APPLICATION_DEVICES_HIDDEN;
    if (code != FAULT_DENIED ||
        ((file->mode & GROUP_MAY_USE) == GROUP_MAY_USE && file->process_in_group) ||
        (file->mode & 06) == 06)
        return F_DEVICE_NODE_ERROR;
    if ((file->mode & GROUP_MAY_USE) != GROUP_MAY_USE || !file->gid)
        return F_DEVICE_NODE_UDEV_RULE;
    if (enclosure == ENCLOSURE_CONTAINER)
        return F_DEVICE_NODE_CONTAINER_GID;
    return file->user_in_group ? F_DEVICE_NODE_STALE_LOGIN : F_DEVICE_NODE_GROUP;
}

/* One cause, with all the needs that it accounts for. */
struct obstacle {
    const struct application *application;
    struct draft *draft;
    const char *title;
    LIST(const struct need *) needs;
};

static void summarize(const struct obstacle *obstacle, const char *what)
{
    obstacle->draft->finding.summary =
        arena_printf(obstacle->draft->arena, "%s %s", obstacle->title, what);
}

/* Each distinct node or group, between two texts. */
static string_list listed(const struct obstacle *obstacle, const char *before, const char *after,
                          const char *(*name_of)(struct arena *arena, const struct need *need))
{
    struct arena *arena = obstacle->draft->arena;
    string_list list = {0};
    EACH(need, obstacle->needs) {
        const char *item = arena_printf(arena, "%s%s%s", before, name_of(arena, *need), after);
        if (!list_has(&list, item))
            LIST_ADD(arena, list, item);
    }
    return list;
}

static const char *by_node(struct arena *arena, const struct need *need)
{
    (void)arena;
    return node_name(need);
}

static const char *by_group(struct arena *arena, const struct need *need)
{
    return group_of(arena, &need->file);
}

static const char *by_gid(struct arena *arena, const struct need *need)
{
    return arena_printf(arena, "%u", need->file.gid);
}

static void explain_group(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    struct arena *arena = draft->arena;
    const struct application *application = obstacle->application;
    string_list names = listed(obstacle, "", "", by_group);
    const char *groups = joined(arena, &names, ",");
    /* A command has only just started, so it cannot have missed a change of its account's. */
    bool changed_user_only = !application->account.is_shells &&
                             (application->run || application->account.has_another_s_gid);
    if (draft->id == F_DEVICE_NODE_STALE_LOGIN && changed_user_only) {
        summarize(obstacle, arena_printf(arena,
                                         "lacks the group %s, which its account has: it seems to "
                                         "have changed its user without taking on the groups",
                                         groups));
        advise(draft, "restart it as that account with all its groups, as User= in a unit or "
                      "runuser does, and not through an option of its own");
    } else if (draft->id == F_DEVICE_NODE_STALE_LOGIN) {
        summarize(obstacle, arena_printf(arena,
                                         "lacks the group %s, which its account has: it "
                                         "probably started before the account joined",
                                         groups));
        advise(draft, "%s",
               application->unit.name && !application->unit.is_users
                   ? "restart the service"
                   : "restart it from a new login; a desktop or a user's services "
                     "get the group only when all that user's sessions have ended");
    } else if (!application->account.user) {
        summarize(obstacle, arena_printf(arena,
                                         "is not in the group %s, which may open the GPU's "
                                         "device node",
                                         groups));
        advise(draft, "start it with that group");
        string_list settings = listed(obstacle, "SupplementaryGroups=", "", by_group);
        if (application->unit.name)
            add_drop_in(draft, &application->unit, &settings);
    } else {
        summarize(obstacle, arena_printf(arena,
                                         "is not in the group %s, which may open the GPU's "
                                         "device node",
                                         groups));
        advise(draft, "add the account to the group, and restart what runs as it");
        add_command(draft,
                    arena_printf(arena, "sudo usermod -aG %s %s", shell_quoted(arena, groups),
                                 user_of(arena, &application->account)));
    }
    if (!application->unit.is_users)
        add_restart(draft, application);
    credit_sight(draft, application, &application->with_groups);
}

static void explain_closed_to_all(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    struct arena *arena = draft->arena;
    summarize(obstacle, "may not open the GPU's device node, and no group that it could join may");
    advise(draft, "give the node to the video group with a udev rule, add the account to that "
                  "group, and restart what runs as it");
    EACH(need, obstacle->needs) {
        const char *rule = arena_printf(arena, "KERNEL==\"%s\", GROUP=\"video\", MODE=\"0660\"",
                                        base_name((*need)->path));
        add_command(draft,
                    arena_printf(arena, "echo %s | sudo tee -a /etc/udev/rules.d/70-opencl.rules",
                                 shell_quoted(arena, rule)));
    }
    add_command(draft, "sudo udevadm control --reload && sudo udevadm trigger");
    add_command(draft, arena_printf(arena, "sudo usermod -aG video %s",
                                    user_of(arena, &obstacle->application->account)));
    add_restart(draft, obstacle->application);
}

static void explain_hidden(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    const struct unit *unit = &obstacle->application->unit;
    bool is_missing = obstacle->needs.items[0]->fault.code == FAULT_MISSING;
    summarize(obstacle, is_missing ? "has a /dev of its own, without the GPU's device node, as "
                                     "systemd's PrivateDevices= gives"
                                   : "is kept from the GPU's device node by its control group, as "
                                     "systemd's DeviceAllow= and DevicePolicy= do");
    if (unit->private_devices)
        add_evidence(draft, "its unit has PrivateDevices=yes");
    EACH(allowed, unit->allowed_devices)
        add_evidence(draft, "its unit has DeviceAllow= for %s", *allowed);
    string_list settings = {0};
    /* One DeviceAllow= shuts out every device that none names. */
    if (!is_missing || unit->restricts_devices)
        settings = listed(obstacle, "DeviceAllow=", " rw", by_node);
    if (is_missing)
        LIST_ADD(draft->arena, settings, "PrivateDevices=no");
    advise(draft, "set %s in its unit%s, and restart it", joined(draft->arena, &settings, " and "),
           unit->name ? "" : ", or the like in whatever else starts it");
    if (unit->name)
        add_drop_in(draft, unit, &settings);
    add_restart(draft, obstacle->application);
}

static void explain_sandbox(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    struct arena *arena = draft->arena;
    const struct enclosure *enclosure = &obstacle->application->enclosure;
    const char *name = shell_quoted(arena, enclosure->name);
    bool only_graphics = true;
    EACH(need, obstacle->needs)
        only_graphics &= starts_with(node_name(*need), "/dev/dri/");
    if (enclosure->kind == ENCLOSURE_FLATPAK) {
        summarize(obstacle, "runs in a Flatpak sandbox that lacks the GPU's device node");
        advise(draft, "give the Flatpak the device");
        add_command(draft, arena_printf(arena, "flatpak override --user --device=%s %s",
                                        only_graphics ? "dri" : "all", name));
    } else {
        summarize(obstacle, "runs in a Snap sandbox that is kept from the GPU's device node");
        advise(draft, "connect the snap's opengl interface");
        add_command(draft, arena_printf(arena, "sudo snap connect %s:opengl", name));
    }
}

static void explain_container(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    bool lacks_node = draft->id == F_CONTAINER_LACKS_DEVICE;
    string_list options = lacks_node ? listed(obstacle, "--device ", "", by_node)
                                     : listed(obstacle, "--group-add ", "", by_gid);
    const char *text = joined(draft->arena, &options, " ");
    summarize(obstacle, lacks_node ? "runs in a container that was not given the GPU's device node"
                                   : "runs in a container without the host's group for the GPU's "
                                     "device node");
    advise(draft, "start the container with %s",
           strstr(text, "/dev/nvidia") ? "--gpus all, and compute in NVIDIA_DRIVER_CAPABILITIES"
                                       : text);
}

static void explain_file(const struct obstacle *obstacle)
{
    struct draft *draft = obstacle->draft;
    summarize(obstacle, "may not read a file that the driver needs");
    advise(draft, "let all accounts reach it, or install the driver where they can");
    EACH(each, obstacle->needs) {
        const struct need *need = *each;
        bool is_on_the_way = strcmp(need->file.path, need->path) != 0;
        add_command(draft, arena_printf(draft->arena, "sudo chmod o+%s %s",
                                        is_on_the_way             ? "x"
                                        : need->file.is_directory ? "rx"
                                                                  : "r",
                                        shell_quoted(draft->arena, need->file.path)));
    }
}

static void explain_other(const struct obstacle *obstacle)
{
    summarize(obstacle, "cannot open the GPU's device node, and not for lack of a group");
    advise(obstacle->draft, "look for a security policy (SELinux, AppArmor) or a nodev mount");
}

static const struct {
    enum finding_id id;
    void (*explain)(const struct obstacle *obstacle);
} causes[] = {
    {F_APPLICATION_FILE_DENIED, explain_file},
    {F_APPLICATION_DEVICES_HIDDEN, explain_hidden},
    {F_APPLICATION_SANDBOX, explain_sandbox},
    {F_CONTAINER_LACKS_DEVICE, explain_container},
    {F_DEVICE_NODE_CONTAINER_GID, explain_container},
    {F_DEVICE_NODE_GROUP, explain_group},
    {F_DEVICE_NODE_STALE_LOGIN, explain_group},
    {F_DEVICE_NODE_UDEV_RULE, explain_closed_to_all},
    {F_DEVICE_NODE_ERROR, explain_other},
};

static bool is_closed(const struct application *application, const struct need *need)
{
    /* Another view of the file system may have drivers of its own. */
    if (need->kind == NEED_FILE)
        return need->fault.code == FAULT_DENIED && !application->view.directory_is_own;
    return need->fault.code && !list_has(&application->program.nodes, need->path);
}

static bool costs_a_device(const struct application *application, const struct need *need)
{
    if (application->sight.known)
        return loses_what_matters(application) && (need->used || !application->changes.count) &&
               (need->used || application->shell_sight.gpus);
    bool any_in_use = false;
    bool reaches_one = application->program.nodes.count;
    EACH(other, application->needs) {
        any_in_use |= other->kind == NEED_NODE && other->used;
        reaches_one |= other->kind == NEED_NODE && !other->fault.code &&
                       starts_with(base_name(other->path), "renderD") &&
                       starts_with(base_name(need->path), "renderD");
    }
    return !reaches_one && (need->used || !any_in_use);
}

static void add_need_evidence(struct draft *draft, const struct need *need)
{
    const struct file_facts *file = &need->file;
    const char *verdict = arena_printf(draft->arena, "%s%s", need->fault.text,
                                       need->tried ? "" : ", by reasoning; it was not tried");
    if (need->fault.code == FAULT_MISSING || !file->exists)
        add_evidence(draft, "%s: %s", need->path, verdict);
    else
        add_evidence(draft, "%s (owner %s, group %s, mode %04o): %s", file->path, file->owner,
                     group_of(draft->arena, file), file->mode, verdict);
}

void check_needs(struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        struct obstacle obstacle = {.application = application,
                                    .title = target_title(arena, application)};
        bool costs = false;
        EACH(need, application->needs) {
            if (!is_closed(application, need) || cause_of(application, need) != causes[i].id)
                continue;
            LIST_ADD(arena, obstacle.needs, need);
            costs |= costs_a_device(application, need);
        }
        /* A command has shown that it does without. */
        if (!obstacle.needs.count || (!costs && application->run))
            continue;
        obstacle.draft = add_draft(consultation, causes[i].id, costs ? FATAL : HARMLESS, "%s", "");
        EACH(need, obstacle.needs)
            add_need_evidence(obstacle.draft, *need);
        causes[i].explain(&obstacle);
        add_both_sights(obstacle.draft, application);
    }
}
