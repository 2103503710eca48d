/* Writing files, so that a failure loses nothing. */
#include "clinfo/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

int write_all(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, bytes + done, size - done);
        /* A parent process can leave a pipe or a terminal non-blocking. */
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return errno;
        done += written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

/* Closes the file, whatever happens. */
static int write_and_close(int file, const char *bytes, size_t size)
{
    if (file < 0)
        return errno;
    signal(SIGXFSZ, SIG_IGN); /* a size limit is then an error like a full disk */
    int error = write_all(file, bytes, size);
    return close(file) != 0 && !error ? errno : error;
}

int write_file(const char *path, const char *bytes, size_t size)
{
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), bytes, size);
}

/* With `like`, the new file gets that owner, or the error is EPERM. */
static int replace(struct arena *arena, const char *path, const char *bytes, size_t size,
                   unsigned mode, const struct stat *like)
{
    char *temporary = arena_printf(arena, "%s/.clinfo-XXXXXX", directory_of(arena, path));
    int file = mkstemp(temporary);
    if (file < 0)
        return errno;
    struct stat made;
    bool differs = like && fstat(file, &made) == 0 &&
                   (made.st_uid != like->st_uid || made.st_gid != like->st_gid);
    int error = differs && fchown(file, like->st_uid, like->st_gid) != 0
                    ? EPERM
                    : write_and_close(dup(file), bytes, size);
    /* File systems without permissions, such as a FAT stick, may refuse the mode. */
    fchmod(file, mode);
    if (!error && (fsync(file) != 0 || rename(temporary, path) != 0))
        error = errno;
    close(file);
    if (error)
        unlink(temporary);
    return error;
}

int write_atomically(struct arena *arena, const char *path, const char *bytes, size_t size,
                     unsigned mode)
{
    /* Ctrl-C waits, so that it leaves no temporary file. */
    struct held_signals *held = hold_signals(arena);
    int error = replace(arena, path, bytes, size, mode, NULL);
    release_signals(held);
    return error;
}

/* The part past the old end goes first, so that a full disk leaves the old contents whole. */
static int overwrite(const char *path, const char *bytes, size_t size, off_t old_size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)size > limit.rlim_cur)
        return EFBIG;
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    size_t head = (uint64_t)old_size < size ? (size_t)old_size : size;
    lseek(file, (off_t)head, SEEK_SET);
    int error = write_all(file, bytes + head, size - head);
    if (!error && lseek(file, 0, SEEK_SET) == 0)
        error = write_all(file, bytes, head);
    if ((ftruncate(file, error ? old_size : (off_t)size) != 0 || fsync(file) != 0) && !error)
        error = errno;
    close(file);
    return error;
}

/* The descriptor of this process that the path names as /dev/fd/N does, or -1. */
static int descriptor_named(struct arena *arena, const char *path)
{
    const char *name = base_name(path);
    const char *directory = real_path(arena, directory_of(arena, path));
    static const char *const own[] = {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"};
    for (size_t i = 0; i < COUNT_OF(own) && *name && !name[strspn(name, "0123456789")]; i++)
        if (strcmp(directory, real_path(arena, own[i])) == 0)
            return (int)strtol(name, NULL, 10);
    return -1;
}

/* Stops at a descriptor's name, and at a name that nothing has yet. */
const char *behind_links(struct arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 };
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS && descriptor_named(arena, path) < 0; links++) {
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        path = arena_printf(arena, "%s%s%.*s", *target == '/' ? "" : directory_of(arena, path),
                            *target == '/' ? "" : "/", (int)length, target);
    }
    return path;
}

int output_descriptor(struct arena *arena, const char *path)
{
    int descriptor = descriptor_named(arena, behind_links(arena, path));
    /* As after `>> FILE`. */
    for (int file = STDOUT_FILENO; descriptor < 0 && file <= STDERR_FILENO; file++)
        if (is_open_as(path, file))
            descriptor = file;
    return descriptor;
}

static int replace_existing(struct arena *arena, const char *path, const char *text,
                            const struct stat *status)
{
    if (access(path, W_OK) != 0)
        return errno;
    struct held_signals *held = hold_signals(arena);
    int error = status->st_nlink == 1
                    ? replace(arena, path, text, strlen(text), status->st_mode & 0777, status)
                    : EPERM;
    /* A new file would part hard links or change the owner, or cannot take the place of this one:
     * its directory is closed to us, or it is mounted by itself, as into a container. */
    if (error == EPERM || error == EACCES || error == EBUSY || error == EROFS)
        error = overwrite(path, text, strlen(text), status->st_size);
    release_signals(held);
    return error;
}

int write_output(struct arena *arena, const char *path, const char *text)
{
    const char *target = behind_links(arena, path);
    struct stat status;
    int missing = stat(path, &status) == 0 ? 0 : errno;
    int descriptor = output_descriptor(arena, path);
    if (descriptor >= 0)
        return write_and_close(dup(descriptor), text, strlen(text));
    if (!missing && !S_ISREG(status.st_mode))
        return write_and_close(open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC), text, strlen(text));
    if (!missing)
        return replace_existing(arena, target, text, &status);
    mode_t mask = umask(0);
    umask(mask);
    return missing == ENOENT ? write_atomically(arena, target, text, strlen(text), 0666 & ~mask)
                             : missing;
}
