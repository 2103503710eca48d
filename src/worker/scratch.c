/* A worker's temporary directory. It is the only way to give ocl-icd several chosen drivers. */
#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool write_line(const char *path, const char *line)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool written = file >= 0 && dprintf(file, "%s\n", line) > 0;
    return file >= 0 && close(file) == 0 && written;
}

/* Loaders go by readdir's order, which names cannot set. So the files are made first, and filled in
 * the order that they turn out to have. */
static bool fill(struct arena *arena, const char *path, const string_list *libraries)
{
    for (size_t i = 0; i < libraries->count; i++)
        if (!write_line(arena_printf(arena, "%s/%zu.icd", path, i), ""))
            return false;
    DIR *directory = opendir(path);
    size_t filled = 0;
    for (struct dirent *entry;
         directory && filled < libraries->count && (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            filled += write_line(arena_printf(arena, "%s/%s", path, entry->d_name),
                                 libraries->items[filled]);
    if (directory)
        closedir(directory);
    return filled == libraries->count;
}

const char *make_scratch(struct arena *arena, const string_list *libraries)
{
    const char *parent = getenv("TMPDIR");
    char *path = arena_printf(arena, "%s/clinfo-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(path))
        return NULL;
    /* Old Khronos loaders join the directory and the name with nothing between. */
    if (fill(arena, path, libraries))
        return arena_printf(arena, "%s/", path);
    int error = errno;
    remove_scratch(path);
    errno = error;
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void remove_scratch(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
