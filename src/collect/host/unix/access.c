/* Whether this process may use a file or a device node, and if not, what stands in the way. */
#include "unix.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LARGEST_GROUP_FILE = 1 << 20, LEAST_FREE_BYTES = 256 << 10 };

static bool process_has_group(struct arena *arena, gid_t gid)
{
    int count = getgroups(0, NULL);
    gid_t *groups = arena_array(arena, count > 0 ? (size_t)count : 1, sizeof *groups);
    for (count = getgroups(count, groups); count > 0; count--)
        if (groups[count - 1] == gid)
            return true;
    return getegid() == gid;
}

/* A line is NAME:PASSWORD:GID:MEMBERS. */
static void read_group_file(const struct host *host, struct file_facts *file, const char *user)
{
    struct arena *arena = host->arena;
    const char *text =
        read_regular_file(arena, host_path(host, "/etc/group"), LARGEST_GROUP_FILE, NULL);
    string_list lines = split(arena, text ? text : "", "\n");
    EACH(line, lines) {
        const char *password = strchr(*line, ':');
        const char *gid = password ? strchr(password + 1, ':') : NULL;
        if (!gid || file->group || strtoul(gid + 1, NULL, 10) != file->gid)
            continue;
        string_list members = split(arena, strrchr(gid, ':') + 1, ",");
        file->group = arena_copy_n(arena, *line, (size_t)(password - *line));
        file->user_in_group = list_has(&members, user);
    }
}

/* The name service knows of more than /etc/group, but only for this machine. */
static void ask_name_service(struct arena *arena, struct file_facts *file, const char *user)
{
    const struct group *group = getgrgid(file->gid);
    if (!group)
        return;
    file->group = arena_copy(arena, group->gr_name);
    for (char **member = group->gr_mem; *member; member++)
        file->user_in_group |= strcmp(*member, user) == 0;
}

struct file_facts inspect_file(const struct host *host, const char *path, const char *user)
{
    struct arena *arena = host->arena;
    struct file_facts file = {.path = path, .owner = "", .fault = fault_of(arena, 0)};
    struct stat status;
    if (stat(path, &status) != 0) {
        file.fault = fault_of(arena, errno);
        return file;
    }
    const struct passwd *owner = getpwuid(status.st_uid);
    file.exists = true;
    file.is_directory = S_ISDIR(status.st_mode);
    file.mode = status.st_mode & 0777;
    file.gid = status.st_gid;
    file.is_own = status.st_uid == geteuid();
    /* A person's name is no business of a report, unless it is this user's. */
    file.owner = owner && (status.st_uid < 1000 || file.is_own)
                     ? arena_copy(arena, owner->pw_name)
                     : arena_printf(arena, "uid %u", (unsigned)status.st_uid);
    file.process_in_group = process_has_group(arena, status.st_gid);
    if (*host->root)
        read_group_file(host, &file, user);
    else
        ask_name_service(arena, &file, user);
    return file;
}

struct file_facts inspect_node(const struct host *host, const char *path, const char *user)
{
    struct file_facts node = inspect_file(host, path, user);
    int file = open(path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        node.fault = fault_of(host->arena, errno);
    else
        close(file);
    return node;
}

struct fault folder_fault(struct arena *arena, const char *folder)
{
    while (!path_exists(folder) && strcmp(folder, directory_of(arena, folder)) != 0)
        folder = directory_of(arena, folder);
    if (!is_directory(folder))
        return fault_of(arena, ENOTDIR);
    if (faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS) != 0)
        return fault_of(arena, errno);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || !disk.f_blocks)
        return fault_of(arena, 0);
    uint64_t blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    bool full = blocks * disk.f_frsize < LEAST_FREE_BYTES || (disk.f_files && !disk.f_ffree);
    return fault_of(arena, full ? ENOSPC : 0);
}
