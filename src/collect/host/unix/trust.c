/* Decides whether a library that a search turned up is safe to run. */
#include "unix.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool only_we_can_change(const struct stat *status)
{
    return (status->st_uid == 0 || status->st_uid == geteuid()) &&
           (S_ISLNK(status->st_mode) || !(status->st_mode & (S_IWGRP | S_IWOTH)));
}

/* Whoever names a root answers for the directories above it. */
static bool is_above_root(const struct host *host, const char *path)
{
    return starts_with(host->root, path) && host->root[strlen(path)] == '/';
}

/* Follows the path as the kernel does, and checks each directory and link on the way. */
bool is_trusted(const struct host *host, const char *path)
{
    const char *reached = "";
    int links = 0;
    if (*path != '/')
        return false;
    while (*(path += strspn(path, "/"))) {
        int length = (int)strcspn(path, "/");
        const char *next = arena_printf(host->arena, "%s/%.*s", reached, length, path);
        path += length;
        struct stat status;
        if (lstat(next, &status) != 0 ||
            !(only_we_can_change(&status) || is_above_root(host, next)))
            return false;
        if (!S_ISLNK(status.st_mode)) {
            reached = next;
            continue;
        }
        char target[PATH_MAX];
        ssize_t size = readlink(next, target, sizeof target);
        if (size <= 0 || ++links > MOST_LINKS)
            return false;
        path = arena_printf(host->arena, "%.*s%s", (int)size, target, path);
        reached = *path == '/' ? "" : reached;
    }
    return true;
}
