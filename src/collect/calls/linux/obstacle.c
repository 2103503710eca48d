/* Whether the dynamic linker will put the library into a command's program. */
#include "../../host/unix/unix.h"
#include "parts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_INTERPRETERS = 4, LONGEST_FIRST_LINE = 256 };

/* As execvp finds it; or NULL. */
static const char *program_file(struct arena *arena, const char *command)
{
    if (strchr(command, '/'))
        return command;
    const char *search = getenv("PATH");
    string_list folders = split(arena, search ? search : "/bin:/usr/bin", ":");
    EACH(folder, folders) {
        const char *path = arena_printf(arena, "%s/%s", *folder, command);
        if (access(path, X_OK) == 0 && !is_directory(path))
            return path;
    }
    return NULL;
}

static const char *behind_scripts(struct arena *arena, const char *path)
{
    for (int depth = 0; path && depth < MOST_INTERPRETERS; depth++) {
        size_t size;
        const char *start = read_regular_file(arena, path, LONGEST_FIRST_LINE, &size);
        if (!start || !starts_with(start, "#!"))
            break;
        string_list words = split(arena, start + 2, " \t\n");
        path = words.count ? words.items[0] : NULL;
    }
    return path;
}

static bool gains_privileges(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
            ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
            (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0));
}

static bool needs_other_c_library(const string_list *needed)
{
#ifdef __GLIBC__
    EACH(name, *needed)
        if (strcmp(*name, "libc.so") == 0 || starts_with(*name, "libc.musl"))
            return true;
    return false;
#else
    return list_has(needed, "libc.so.6");
#endif
}

const char *obstacle_in(struct arena *arena, const char *command, bool static_will_do)
{
    const char *path = behind_scripts(arena, program_file(arena, command));
    if (!path)
        return NULL;
    struct elf_facts elf = inspect_elf(arena, path);
    const char *name = base_name(path);
    if (elf.binary.state == BINARY_FOREIGN)
        return arena_printf(arena, "%s is for %s, and clinfo for %s", name, elf.binary.architecture,
                            own_architecture(arena));
    if (gains_privileges(path))
        return arena_printf(arena, "%s runs with privileges of its own", name);
    if (needs_other_c_library(&elf.needed))
        return arena_printf(arena, "%s uses another C library than clinfo does", name);
    /* The dynamic linker needs no library either, and can be run as a program. */
    bool is_static = elf.binary.state == BINARY_USABLE && !elf.needed.count &&
                     !starts_with(name, "ld-") && !starts_with(name, "ld.so");
    return is_static && !static_will_do ? arena_printf(arena, "%s is linked statically", name)
                                        : NULL;
}
