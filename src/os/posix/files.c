/* Reading files and paths, without ever blocking on one. */
#include "clinfo/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool path_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

bool entry_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool is_open_as(const char *path, int file)
{
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(file, &opened) == 0 && !S_ISCHR(named.st_mode) &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *directory_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_copy_n(arena, path, (size_t)(slash - path));
}

const char *real_path(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy(arena, resolved) : path;
}

static int read_up_to(int file, size_t limit, struct text *out)
{
    char chunk[16384];
    while (out->length < limit) {
        size_t room = limit - out->length;
        ssize_t got = read(file, chunk, room < sizeof chunk ? room : sizeof chunk);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got ? errno : 0;
        text_add_n(out, chunk, got < 0 ? 0 : (size_t)got);
    }
    return 0;
}

char *read_regular_file(struct arena *arena, const char *path, size_t limit, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    struct text text = {0};
    int error = read_up_to(file, limit, &text);
    close(file);
    if (size)
        *size = text.length;
    char *bytes = text_finish(&text, arena);
    errno = error;
    return error ? NULL : bytes;
}

int read_input(const char *path, size_t limit, struct text *out)
{
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    text_add_spaces(out, 0); /* so that even an empty input has its NUL */
    int error = read_up_to(file, limit + 1, out);
    close(file);
    return error;
}

string_list glob_in(struct arena *arena, const char *prefix, const char *pattern)
{
    struct text full = {0};
    for (const char *c = prefix; *c; c++)
        text_addf(&full, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    text_add(&full, pattern);
    string_list paths = {0};
    glob_t matches = {0};
    if (glob(text_string(&full), 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            LIST_ADD(arena, paths, arena_copy(arena, matches.gl_pathv[i]));
    globfree(&matches);
    text_free(&full);
    return paths;
}

bool could_write_in(struct arena *arena, const char *directory)
{
    while (!path_exists(directory) && strcmp(directory, directory_of(arena, directory)) != 0)
        directory = directory_of(arena, directory);
    return is_directory(directory) && faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) == 0;
}

int list_directory(struct arena *arena, const char *path, string_list *names)
{
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            LIST_ADD(arena, *names, arena_copy(arena, entry->d_name));
    closedir(directory);
    return 0;
}

uint64_t free_bytes_in(const char *directory)
{
    struct statvfs volume;
    if (statvfs(directory, &volume) != 0)
        return 0;
    return (uint64_t)(geteuid() ? volume.f_bavail : volume.f_bfree) * volume.f_frsize;
}
