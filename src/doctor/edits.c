/* Changes to .icd files: as commands for the user, and as --fix makes and undoes them. */
#include "clinfo/doctor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *move_command(struct arena *arena, const char *from, const char *to)
{
    return arena_printf(arena, "sudo mv %s %s", shell_quoted(arena, from), shell_quoted(arena, to));
}

string_list edit_commands(struct arena *arena, const struct edit *edit)
{
    string_list commands = {0};
    if (edit->missing_directory)
        LIST_ADD(arena, commands,
                 arena_printf(arena, "sudo mkdir -p %s",
                              shell_quoted(arena, directory_of(arena, edit->path))));
    if (edit->kept_as)
        LIST_ADD(arena, commands, move_command(arena, edit->path, edit->kept_as));
    /* tee, as a redirection would be made without root's rights. Some shells' echo acts on \ and -.
     */
    if (edit->library)
        LIST_ADD(arena, commands,
                 arena_printf(arena, "%s %s | sudo tee %s",
                              strchr(edit->library, '\\') || *edit->library == '-'
                                  ? "printf '%s\\n'"
                                  : "echo",
                              shell_quoted(arena, edit->library), shell_quoted(arena, edit->path)));
    return commands;
}

string_list undo_commands(struct arena *arena, const struct edit *edit)
{
    string_list commands = {0};
    LIST_ADD(arena, commands,
             edit->kept_as ? move_command(arena, edit->kept_as, edit->path)
                           : arena_printf(arena, "sudo rm %s", shell_quoted(arena, edit->path)));
    return commands;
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
