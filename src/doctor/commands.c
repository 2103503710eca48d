/* A change to an .icd file, as commands for the user to paste. */
#include "clinfo/doctor.h"

#include <string.h>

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
