/* Tells what kind of sandbox or container a target is in, if it is not in this shell's. */
#include "target.h"

#include <string.h>

const char *path_inside(struct arena *arena, const struct conditions *conditions, const char *path)
{
    int root = conditions->spaces[SPACE_ROOT];
    return root ? arena_printf(arena, "/proc/self/fd/%d%s", root, path) : path;
}

static bool has_alone(struct arena *arena, const struct conditions *conditions, const char *path)
{
    return path_exists(path_inside(arena, conditions, path)) &&
           !same_file(path, path_inside(arena, conditions, path));
}

static const char *flatpak_name(struct arena *arena, const struct conditions *conditions)
{
    static const char key[] = "\nname=";
    const char *info =
        read_regular_file(arena, path_inside(arena, conditions, "/.flatpak-info"), 4096, NULL);
    const char *name = info ? strstr(info, key) : NULL;
    if (!name)
        return variable_in(&conditions->environment, "FLATPAK_ID");
    name += strlen(key);
    return arena_copy_n(arena, name, strcspn(name, "\n"));
}

/* SNAP is /snap/NAME/REVISION. */
static const char *snap_name(struct arena *arena, const string_list *environment)
{
    const char *name = variable_in(environment, "SNAP_NAME");
    const char *folder = variable_in(environment, "SNAP");
    return name || !folder || !strstr(folder, "/snap/") ? name
                                                        : base_name(directory_of(arena, folder));
}

static const char *container_engine(struct arena *arena, const struct conditions *conditions)
{
    const char *groups = conditions->control_groups;
    if (has_alone(arena, conditions, "/.singularity.d") ||
        (conditions->spaces[SPACE_ROOT] &&
         variable_in(&conditions->environment, "APPTAINER_CONTAINER")))
        return "Apptainer";
    /* A pod may well be run by one of the engines below. */
    if (conditions->spaces[SPACE_ROOT] && strstr(groups, "kubepods"))
        return "Kubernetes";
    if (has_alone(arena, conditions, "/run/.containerenv"))
        return "Podman";
    if (has_alone(arena, conditions, "/.dockerenv"))
        return "Docker";
    if (!conditions->spaces[SPACE_ROOT])
        return NULL;
    if (strstr(groups, "/lxc"))
        return "LXC";
    return same_file("/", path_inside(arena, conditions, "/")) ? NULL : "";
}

struct enclosure find_enclosure(const struct host *host, const struct target *target)
{
    struct arena *arena = host->arena;
    const struct conditions *conditions = &target->conditions;
    const char *flatpak = flatpak_name(arena, conditions);
    const char *snap = snap_name(arena, &conditions->environment);
    const char *engine = container_engine(arena, conditions);
    /* Variables alone prove nothing: an editor that is a snap hands them to its terminal. */
    bool has_own_view = conditions->spaces[SPACE_ROOT];
    const string_list *ours = &host->environment;
    if (flatpak && (has_own_view || !variable_in(ours, "FLATPAK_ID")) &&
        !path_exists("/.flatpak-info"))
        return (struct enclosure){ENCLOSURE_FLATPAK, flatpak};
    if (snap && (has_own_view || (target->facts->run && !snap_name(arena, ours))))
        return (struct enclosure){ENCLOSURE_SNAP, snap};
    if (engine)
        return (struct enclosure){ENCLOSURE_CONTAINER, engine};
    return (struct enclosure){has_own_view ? ENCLOSURE_MOUNTS : ENCLOSURE_NONE, ""};
}
