/* Tells whether a process is a systemd service's own. Every process is in some control group, and
 * restarting the service that merely started it would end other people's work. */
#include "target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 16, MOST_ANCESTORS = 64, TERMINAL_AFTER_THE_NAME = 4 };

/* Services that run whatever they are given, and those whose name lasts for one run. */
static const char starters[] =
    "app-* run-* dbus* ssh.* sshd.* ssh@* sshd@* dropbear* *getty@* cron.* crond.* cronie.* "
    "anacron.* atd.* rc-local.* slurm* pbs* lsfd.* sge* condor.* docker.* containerd.* crio.* "
    "kubelet.* k3s* snap.docker.* snap.lxd.* lxc* supervisor* gdm* sddm.* lightdm.* xrdp* "
    "*vncserver* display-manager.* org.gnome.* gnome-* plasma-* wayland-wm* tmux* screen.* "
    "jupyterhub.* gitlab-runner.* actions.runner.* jenkins.*";

/* NULL unless a folder stands for the machine, and has this file. */
static const char *made_up(const struct host *host, unsigned pid, const char *name)
{
    const char *path = host_path(host, arena_printf(host->arena, "/proc/%u/%s", pid, name));
    return *host->root ? read_regular_file(host->arena, path, LARGEST_FILE, NULL) : NULL;
}

const char *control_groups_of(const struct host *host, unsigned pid)
{
    const char *given = made_up(host, pid, "cgroup");
    return given ? given : read_proc(host->arena, (pid_t)pid, "cgroup");
}

static struct service service_in(struct arena *arena, const char *control_groups)
{
    struct service service = {0};
    string_list parts = split(arena, control_groups, "/\n");
    EACH(part, parts) {
        service.is_users |= starts_with(*part, "user@");
        if (ends_with(*part, ".slice") && !list_has(&service.slices, *part))
            LIST_ADD(arena, service.slices, *part);
        if (ends_with(*part, ".service") && !starts_with(*part, "user@"))
            service.name = *part;
    }
    return service;
}

static bool starts_others(struct arena *arena, const struct service *service)
{
    string_list patterns = split(arena, starters, " ");
    EACH(pattern, patterns)
        if (matches_pattern(*pattern, service->name))
            return true;
    return service->is_users && list_has(&service->slices, "session.slice");
}

static const char *process_file(const struct host *host, unsigned pid, const char *name)
{
    const char *given = made_up(host, pid, name);
    if (given || made_up(host, pid, "cgroup"))
        return given ? given : "";
    return read_proc(host->arena, (pid_t)pid, name);
}

/* A user's manager hands the id of its own login to all its services. */
static bool is_of_a_login(const struct host *host, unsigned pid, bool is_users)
{
    const char *after_name = strrchr(process_file(host, pid, "stat"), ')');
    string_list fields = split(host->arena, after_name ? after_name + 1 : "", " ");
    const char *login = process_file(host, pid, "loginuid");
    return (fields.count > TERMINAL_AFTER_THE_NAME &&
            strcmp(fields.items[TERMINAL_AFTER_THE_NAME], "0") != 0) ||
           (!is_users && *login && strtoul(login, NULL, 10) != UINT32_MAX);
}

static unsigned status_of(struct arena *arena, unsigned pid, const char *label)
{
    return (unsigned)status_field(read_proc(arena, (pid_t)pid, "status"), label, 10);
}

static unsigned first_in_service(const struct host *host, unsigned pid, const char *name)
{
    for (int i = 0; i < MOST_ANCESTORS; i++) {
        unsigned parent = status_of(host->arena, pid, "\nPPid:");
        if (!equal_texts(service_in(host->arena, control_groups_of(host, parent)).name, name))
            break;
        pid = parent;
    }
    return pid;
}

bool is_run_for_another(const struct host *host, unsigned pid, const char *service)
{
    struct arena *arena = host->arena;
    unsigned first = first_in_service(host, pid, service);
    return status_of(arena, first, "\nUid:") != status_of(arena, pid, "\nUid:") &&
           strcmp(read_proc(arena, (pid_t)first, "comm"), read_proc(arena, (pid_t)pid, "comm")) !=
               0;
}

struct service service_of(const struct host *host, const struct application *process)
{
    struct arena *arena = host->arena;
    struct service service = service_in(arena, control_groups_of(host, process->pid));
    const char *ours = service_in(arena, read_proc(arena, getpid(), "cgroup")).name;
    if (!service.name || equal_texts(ours, service.name) || process->scheduler ||
        starts_others(arena, &service) || is_of_a_login(host, process->pid, service.is_users))
        return (struct service){0};
    return service;
}
