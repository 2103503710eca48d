/* Plans, makes and undoes a change to an .icd file. */
#include "unix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char *free_name(struct arena *arena, const char *stem, const char *suffix)
{
    const char *name = arena_printf(arena, "%s%s", stem, suffix);
    for (int number = 2; entry_exists(name); number++)
        name = arena_printf(arena, "%s-%d%s", stem, number, suffix);
    return name;
}

/* Root's own home is taken for a user's. */
static struct action with_rights(struct arena *arena, struct action edit)
{
    const char *path = edit.subject;
    const char *folder = directory_of(arena, edit.new_folder ? edit.new_folder : path);
    struct statvfs mount;
    edit.is_read_only = statvfs(folder, &mount) == 0 && (mount.f_flag & ST_RDONLY);
    edit.needs_root = geteuid() != 0 ? !could_write_in(arena, folder)
                                     : strstr(path, "/etc/OpenCL/") && !starts_with(path, "/root/");
    return edit;
}

struct action plan_setting_aside(struct arena *arena, const char *path)
{
    return with_rights(arena, (struct action){ACTION_SET_ASIDE, .subject = path,
                                              .kept_as = free_name(arena, path, ".disabled")});
}

struct action plan_rewriting(struct arena *arena, const struct icd_file *file)
{
    return with_rights(arena, (struct action){ACTION_REGISTER_DRIVER, .subject = file->path,
                                              .value = file->library,
                                              .kept_as = free_name(arena, file->path, ".bak")});
}

struct action plan_adding(struct arena *arena, const struct registry *registry, const char *name,
                          const char *library)
{
    struct action edit = {ACTION_REGISTER_DRIVER, .value = library};
    const char *directory = registry->directory;
    name += strspn(name, ".");
    if (registry->only_file && !entry_exists(registry->only_file))
        edit.subject = registry->only_file;
    else if (directory && *directory == '/' &&
             (!registry->directory_fault.code || registry->directory_fault.code == FAULT_MISSING))
        edit.subject = free_name(arena,
                                 arena_printf(arena, "%s%s%.*s", directory,
                                              ends_with(directory, "/") ? "" : "/",
                                              (int)strcspn(name, "."), name),
                                 ".icd");
    /* The loader reads nothing else, so the missing part of the way is all that needs making. */
    for (const char *up = edit.subject; up && !path_exists(up = directory_of(arena, up));)
        edit.new_folder = up;
    return edit.subject ? with_rights(arena, edit) : (struct action){0};
}

/* Every user's loader must get in, whatever root's umask is. */
static int make_directories(struct arena *arena, const struct action *edit)
{
    for (const char *slash = edit->subject + strlen(edit->new_folder); slash;
         slash = strchr(slash + 1, '/')) {
        const char *directory = arena_copy_n(arena, edit->subject, (size_t)(slash - edit->subject));
        if (mkdir(directory, 0755) == 0 ? chmod(directory, 0755) != 0 : errno != EEXIST)
            return errno;
    }
    return 0;
}

static void remove_directories(struct arena *arena, const struct action *edit)
{
    const char *directory = directory_of(arena, edit->subject);
    while (edit->new_folder && strlen(directory) >= strlen(edit->new_folder) &&
           rmdir(directory) == 0)
        directory = directory_of(arena, directory);
}

int apply_edit(struct arena *arena, const struct action *edit)
{
    if (entry_exists(edit->kept_as ? edit->kept_as : edit->subject))
        return EEXIST;
    if (!edit->value)
        return rename(edit->subject, edit->kept_as) == 0 ? 0 : errno;
    int error = edit->new_folder ? make_directories(arena, edit) : 0;
    /* A second link, so that the file is at no moment missing. */
    if (!error && edit->kept_as && linkat(AT_FDCWD, edit->subject, AT_FDCWD, edit->kept_as, 0) != 0)
        return errno;
    const char *line = arena_printf(arena, "%s\n", edit->value);
    if (!error)
        error = write_atomically(arena, edit->subject, line, strlen(line), 0644);
    if (error && edit->kept_as)
        unlink(edit->kept_as);
    if (error)
        remove_directories(arena, edit);
    return error;
}

int undo_edit(struct arena *arena, const struct action *edit)
{
    if ((edit->kept_as ? rename(edit->kept_as, edit->subject) : unlink(edit->subject)) != 0)
        return errno;
    remove_directories(arena, edit);
    return 0;
}
