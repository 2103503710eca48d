/* The operating system, the board, and who is asking. */
#include "unix.h"

#include <pwd.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *release_field(struct arena *arena, const string_list *lines, const char *key)
{
    EACH(line, *lines) {
        if (!starts_with(*line, key))
            continue;
        const char *value = *line + strlen(key) + strspn(*line + strlen(key), "\"'");
        return arena_copy_n(arena, value, strcspn(value, "\"'"));
    }
    return "";
}

static const char *container_kind(const struct host *host)
{
    static const char *const files[][2] = {
        {"/.flatpak-info", "Flatpak"}, {"/run/.containerenv", "Podman"}, {"/.dockerenv", "Docker"}};
    static const char *const variables[][2] = {{"SNAP", "Snap"},
                                               {"KUBERNETES_SERVICE_HOST", "Kubernetes"},
                                               {"APPTAINER_CONTAINER", "Apptainer"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (variable_in(&host->environment, variables[i][0]))
            return variables[i][1];
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (path_exists(host_path(host, files[i][0])))
            return files[i][1];
    const char *said = first_line(host->arena, host->root, "run/systemd/container");
    return said ? said : variable_in(&host->environment, "container");
}

static bool has_program(const struct host *host, const char *name)
{
    const char *path = variable_in(&host->environment, "PATH");
    string_list folders = split(host->arena, path ? path : "/usr/bin:/bin", ":");
    LIST_ADD(host->arena, folders, host_path(host, "/usr/bin"));
    EACH(folder, folders)
        if (access(arena_printf(host->arena, "%s/%s", *folder, name), X_OK) == 0)
            return true;
    return false;
}

static void describe_user(const struct host *host, struct system_facts *facts)
{
    struct arena *arena = host->arena;
    /* Under sudo, the groups that matter and the name to keep private are the caller's. */
    const char *caller = geteuid() == 0 ? variable_in(&host->environment, "SUDO_USER") : NULL;
    const struct passwd *entry = caller ? getpwnam(caller) : getpwuid(geteuid());
    const char *name = entry    ? entry->pw_name
                       : caller ? caller
                                : variable_in(&host->environment, "USER");
    const char *home = caller && entry ? entry->pw_dir : variable_in(&host->environment, "HOME");
    facts->user = arena_copy(arena, name ? name : "");
    facts->home = arena_copy(arena, home ? home : "");
}

struct system_facts inspect_system(const struct host *host)
{
    struct arena *arena = host->arena;
    const char *release = read_regular_file(arena, host_path(host, "/etc/os-release"), 8192, NULL);
    if (!release)
        release = read_regular_file(arena, host_path(host, "/usr/lib/os-release"), 8192, NULL);
    string_list lines = split(arena, release ? release : "", "\n");
    struct utsname names = {0};
    uname(&names);
    const char *kernel = first_line(arena, host->root, "proc/sys/kernel/osrelease");
    const char *command_line = first_line(arena, host->root, "proc/cmdline");
    struct system_facts facts = {
        .name = release_field(arena, &lines, "PRETTY_NAME="),
        .ids = arena_printf(arena, "%s %s", release_field(arena, &lines, "ID="),
                            release_field(arena, &lines, "ID_LIKE=")),
        .kernel = kernel ? kernel : arena_copy(arena, names.release),
        .machine = arena_copy(arena, names.machine),
        .kind = this_system.kind,
        .program = own_architecture(arena),
        .libc = own_c_library(arena),
        .root = host->root,
        .board_compatible =
            device_tree_strings(arena, host_path(host, "/proc/device-tree/compatible")),
        .boots_with_nomodeset = command_line && has_word(command_line, "nomodeset"),
        .is_root = geteuid() == 0,
        .lacks_sudo = !has_program(host, "sudo") && !variable_in(&host->environment, "SUDO_USER"),
        .has_doas = has_program(host, "doas"),
        .board = first_line(arena, host->root, "proc/device-tree/model"),
        .container = container_kind(host),
        .android = path_exists(host_path(host, "/data/data/com.termux/files/usr")),
        .hostname = arena_copy(arena, names.nodename)};
    facts.wsl = find_ignoring_case(facts.kernel, "microsoft");
    /* systemd counts WSL as a container. */
    if (facts.container && strcmp(facts.container, "wsl") == 0)
        facts.container = NULL;
    describe_user(host, &facts);
    return facts;
}
