/* Plans, makes and undoes a change to an .icd file. */
#include "unix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `stem` and `suffix`, with a number between them if that name is taken. */
static const char *free_name(struct arena *arena, const char *stem, const char *suffix)
{
    const char *name = arena_printf(arena, "%s%s", stem, suffix);
    for (int number = 2; entry_exists(name); number++)
        name = arena_printf(arena, "%s-%d%s", stem, number, suffix);
    return name;
}

/* Root's commands keep their sudo where the folder is the system's: they may be pasted later, or
 * by someone else. Root's own home is taken for a user's. */
static bool needs_root(struct arena *arena, const char *path)
{
    const char *folder = directory_of(arena, path);
    if (geteuid() != 0)
        return !could_write_in(arena, folder);
    return strstr(path, "/etc/OpenCL/") && !starts_with(path, "/root/");
}

struct edit plan_setting_aside(struct arena *arena, const char *path)
{
    return (struct edit){.path = path,
                         .kept_as = free_name(arena, path, ".disabled"),
                         .needs_root = needs_root(arena, path)};
}

struct edit plan_rewriting(struct arena *arena, const struct icd_file *file)
{
    return (struct edit){.path = file->path,
                         .library = file->library,
                         .kept_as = free_name(arena, file->path, ".bak"),
                         .needs_root = needs_root(arena, file->path)};
}

struct edit plan_adding(struct arena *arena, const struct registry *registry, const char *name,
                        const char *library)
{
    struct edit edit = {.library = library};
    const char *directory = registry->directory;
    name += strspn(name, ".");
    if (registry->only_file && !entry_exists(registry->only_file))
        edit.path = registry->only_file;
    else if (directory && *directory == '/' &&
             (!registry->directory_fault.code || registry->directory_fault.code == FAULT_MISSING))
        edit.path = free_name(arena,
                              arena_printf(arena, "%s%s%.*s", directory,
                                           ends_with(directory, "/") ? "" : "/",
                                           (int)strcspn(name, "."), name),
                              ".icd");
    /* The loader reads nothing else, so the missing part of the way is all that needs making. */
    for (const char *up = edit.path; up && !path_exists(up = directory_of(arena, up));)
        edit.missing_directory = up;
    edit.needs_root = edit.path && needs_root(arena, edit.path);
    return edit;
}

/* Every user's loader must get in, whatever root's umask is. */
static int make_directories(struct arena *arena, const struct edit *edit)
{
    for (const char *slash = edit->path + strlen(edit->missing_directory); slash;
         slash = strchr(slash + 1, '/')) {
        const char *directory = arena_copy_n(arena, edit->path, (size_t)(slash - edit->path));
        if (mkdir(directory, 0755) == 0 ? chmod(directory, 0755) != 0 : errno != EEXIST)
            return errno;
    }
    return 0;
}

static void remove_directories(struct arena *arena, const struct edit *edit)
{
    const char *directory = directory_of(arena, edit->path);
    while (edit->missing_directory && strlen(directory) >= strlen(edit->missing_directory) &&
           rmdir(directory) == 0)
        directory = directory_of(arena, directory);
}

int apply_edit(struct arena *arena, const struct edit *edit)
{
    if (entry_exists(edit->kept_as ? edit->kept_as : edit->path))
        return EEXIST;
    if (!edit->library)
        return rename(edit->path, edit->kept_as) == 0 ? 0 : errno;
    int error = edit->missing_directory ? make_directories(arena, edit) : 0;
    /* A second link, so that the file is at no moment missing. */
    if (!error && edit->kept_as && linkat(AT_FDCWD, edit->path, AT_FDCWD, edit->kept_as, 0) != 0)
        return errno;
    const char *line = arena_printf(arena, "%s\n", edit->library);
    if (!error)
        error = write_atomically(arena, edit->path, line, strlen(line), 0644);
    if (error && edit->kept_as)
        unlink(edit->kept_as);
    if (error)
        remove_directories(arena, edit);
    return error;
}

int undo_edit(struct arena *arena, const struct edit *edit)
{
    if ((edit->kept_as ? rename(edit->kept_as, edit->path) : unlink(edit->path)) != 0)
        return errno;
    remove_directories(arena, edit);
    return 0;
}
