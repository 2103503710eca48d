#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum touch_kind kind_of_open(uint64_t flags)
{
    if (flags & O_CREAT)
        return TOUCH_CREATE;
    if (flags & O_PATH)
        return TOUCH_LOOK;
    return flags & (O_WRONLY | O_RDWR) ? TOUCH_WRITE : TOUCH_READ;
}

bool path_of_descriptor(pid_t task, int descriptor, char path[LONGEST_PATH])
{
    char link[64];
    if (descriptor == AT_FDCWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", (int)task);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", (int)task, descriptor);
    ssize_t length = readlink(link, path, LONGEST_PATH - 1);
    path[length > 0 ? length : 0] = 0;
    return path[0] == '/';
}

bool absolute_path(pid_t task, int directory, const char *name, char path[LONGEST_PATH])
{
    size_t length = 0;
    if (!*name || (*name != '/' && !path_of_descriptor(task, directory, path)))
        return false;
    if (*name != '/') {
        length = path[1] ? strlen(path) : 0;
        path[length++] = '/';
    }
    while (starts_with(name, "./"))
        name += 2;
    return (size_t)snprintf(path + length, LONGEST_PATH - length, "%s", name) <
           LONGEST_PATH - length;
}

bool is_failed_control(pid_t task, int descriptor, uint64_t request, int error,
                       char path[LONGEST_PATH])
{
    /* isatty() and its relatives ask this of anything, and libdrm repeats an interrupted call. */
    bool asks_for_terminal = (request >> 8 & 0xff) == 'T' && error == ENOTTY;
    return error && error != EINTR && error != EAGAIN && descriptor > STDERR_FILENO &&
           !asks_for_terminal && path_of_descriptor(task, descriptor, path) &&
           strstr(path, "/dev/");
}
