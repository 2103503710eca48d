/* Temporary directories. Another user may own one, so nothing in it is reached by a path. */
#include "clinfo/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST = 64 };

string_list temporary_directories(struct arena *arena, const string_list *environment)
{
    /* PoCL runs code from its cache, so the places that often forbid that come late. */
    const char *places[] = {variable_in(environment, "TMPDIR"),
                            "/tmp",
                            "/var/tmp",
                            variable_in(environment, "XDG_RUNTIME_DIR"),
                            variable_in(environment, "HOME"),
                            "/dev/shm",
                            "/run"};
    string_list list = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i] && *places[i])
            LIST_ADD(arena, list, *places[i] == '/' ? places[i] : real_path(arena, places[i]));
    return list;
}

const char *make_scratch_in(struct arena *arena, const char *parent)
{
    return mkdtemp(arena_printf(arena, "%s/clinfo-XXXXXX", parent));
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the files that are left out */
int mirror_in_scratch(struct arena *arena, const char *path, const char *original,
                      const string_list *left_out)
{
    string_list names = {0};
    int error = list_directory(arena, original, &names);
    for (size_t i = 0; !error && i < names.count; i++) {
        const char *from = arena_printf(arena, "%s/%s", original, names.items[i]);
        const char *to = arena_printf(arena, "%s/%s", path, names.items[i]);
        bool is_on_the_way = false;
        EACH(file, *left_out)
            is_on_the_way |= starts_with(*file, from) && (*file)[strlen(from)] == '/';
        if (is_on_the_way)
            error = mkdir(to, 0700) == 0 ? mirror_in_scratch(arena, to, from, left_out) : errno;
        else if (!list_has(left_out, from) && symlink(from, to) != 0)
            error = errno;
    }
    return error;
}

static DIR *open_inside(int parent, const char *name)
{
    int file = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return file < 0 ? NULL : fdopendir(file);
}

static const char *next_name(DIR *directory)
{
    for (struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

int give_scratch(const char *path, const struct identity *owner)
{
    DIR *directory = open_inside(AT_FDCWD, path);
    if (!directory)
        return errno;
    /* The directory goes last: until then, its new owner can put nothing in it. */
    bool given = true;
    for (const char *name; given && (name = next_name(directory));)
        given = fchownat(dirfd(directory), name, owner->uid, owner->gid, AT_SYMLINK_NOFOLLOW) == 0;
    int error = given && fchown(dirfd(directory), owner->uid, owner->gid) == 0 ? 0 : errno;
    closedir(directory);
    return error;
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it */
static void remove_inside(int parent, const char *name, dev_t volume, int depth)
{
    DIR *directory = depth < DEEPEST ? open_inside(parent, name) : NULL;
    if (!directory) {
        unlinkat(parent, name, 0);
        return;
    }
    struct stat status;
    if (fstat(dirfd(directory), &status) == 0 && (!depth || status.st_dev == volume))
        for (const char *entry; (entry = next_name(directory));)
            remove_inside(dirfd(directory), entry, status.st_dev, depth + 1);
    closedir(directory);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_scratch(const char *path)
{
    remove_inside(AT_FDCWD, path, 0, 0);
}
