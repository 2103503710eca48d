/* Works out, without being the target, whether it may open a file: by the kernel's rules for
 * owners, modes and ACLs. logind gives the user at the screen a GPU through an ACL. */
#include "target.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The kernel's form of system.posix_acl_access, which is little-endian. */
enum { NAMED_USER = 2, OWNING_GROUP = 4, NAMED_GROUP = 8, MOST_ENTRIES = 128 };
struct acl {
    uint32_t version;
    struct acl_entry {
        uint16_t tag;
        uint16_t rights;
        uint32_t id;
    } entries[MOST_ENTRIES];
};

static bool grants(unsigned rights, unsigned wanted)
{
    return (rights & wanted) == wanted;
}

static bool may(const struct identity *identity, const char *path, const struct stat *file,
                unsigned wanted)
{
    if (identity->uid == 0 || identity->uid == file->st_uid)
        return identity->uid == 0 || grants(file->st_mode >> 6, wanted);
    struct acl acl;
    unsigned mask = file->st_mode >> 3;
    ssize_t size = getxattr(path, "system.posix_acl_access", &acl, sizeof acl);
    if (size <= (ssize_t)sizeof acl.version)
        return grants(identity_has_group(identity, file->st_gid) ? mask : file->st_mode, wanted);
    bool in_a_group = false;
    for (size_t i = 0; i < ((size_t)size - sizeof acl.version) / sizeof *acl.entries; i++) {
        unsigned tag = le16toh(acl.entries[i].tag);
        unsigned id = tag == OWNING_GROUP ? file->st_gid : le32toh(acl.entries[i].id);
        bool granted = grants(le16toh(acl.entries[i].rights) & mask, wanted);
        bool is_member =
            (tag == OWNING_GROUP || tag == NAMED_GROUP) && identity_has_group(identity, id);
        if ((tag == NAMED_USER && id == identity->uid) || (is_member && granted))
            return granted;
        in_a_group |= is_member;
    }
    return !in_a_group && grants(file->st_mode, wanted);
}

/* Returns errno, with the file or folder that it is about in *obstacle. */
static int walk(const struct host *host, const struct conditions *conditions,
                const struct need *need, const char **obstacle)
{
    struct arena *arena = host->arena;
    const char *path = conditions->spaces[SPACE_ROOT] ? need->path : real_path(arena, need->path);
    size_t end = starts_with(path, host->root) ? strlen(host->root) : 0;
    while (path[end]) {
        end += 1 + strcspn(path + end + 1, "/");
        *obstacle = path[end] ? arena_copy_n(arena, path, end) : need->path;
        const char *seen_at = path_inside(arena, conditions, *obstacle);
        unsigned wanted = path[end] ? X_OK : need->kind == NEED_NODE ? R_OK | W_OK : R_OK;
        struct stat file;
        if (stat(seen_at, &file) != 0)
            return errno;
        if (!may(&conditions->identity, seen_at, &file, wanted))
            return EACCES;
    }
    return 0;
}

static bool unit_allows(const struct host *host, const struct unit *unit, const char *node)
{
    node += starts_with(node, host->root) ? strlen(host->root) : 0;
    EACH(allowed, unit->allowed_devices) {
        /* The names of /proc/devices stand for whole classes, and may be patterns. */
        const char *class = starts_with(*allowed, "char-") ? *allowed + strlen("char-") : "";
        const char *name = starts_with(node, "/dev/dri/") ? "drm" : base_name(node);
        if (strcmp(*allowed, node) == 0 || matches_pattern(class, name) ||
            (starts_with(class, "nvidia") && starts_with(name, "nvidia")))
            return true;
    }
    return !unit->restricts_devices;
}

/* Packages keep a file's own date, and each login changes the ACL of a node. */
static bool is_newer(const struct need *need, double started_at)
{
    struct stat file;
    return started_at > 0 && stat(need->path, &file) == 0 && !S_ISDIR(file.st_mode) &&
           (double)(need->kind == NEED_NODE ? file.st_mtime : file.st_ctime) > started_at + 1;
}

void reason_about_need(const struct host *host, const struct target *target, struct need *need)
{
    struct arena *arena = host->arena;
    const struct conditions *conditions = &target->conditions;
    const struct application *facts = target->facts;
    const char *obstacle = need->path;
    int error = walk(host, conditions, need, &obstacle);
    if (need->kind == NEED_NODE && facts->unit.private_devices)
        error = ENOENT;
    else if (need->kind == NEED_NODE && !error && !unit_allows(host, &facts->unit, need->path))
        error = EPERM;
    EACH(slice, target->slices) {
        if (need->kind == NEED_NODE && !unit_allows(host, slice, need->path)) {
            target->facts->unit.closed_slice = slice->name;
            error = error ? error : EPERM;
        }
    }
    need->fault = fault_of(arena, error);
    need->is_newer = is_newer(need, target->started_at);
    /* For what it cannot see, the owner and the mode are those that it would meet. */
    need->file =
        inspect_file(host, error == ENOENT ? need->path : path_inside(arena, conditions, obstacle),
                     facts->account.user ? facts->account.user : "");
    need->file.path = error == ENOENT ? need->path : obstacle;
    need->file.is_own = false;
    need->file.process_in_group = identity_has_group(&conditions->identity, need->file.gid);
}
