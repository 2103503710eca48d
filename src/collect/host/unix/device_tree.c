/* What a board's firmware says of it. */
#include "unix.h"

const char *device_tree_strings(struct arena *arena, const char *path)
{
    size_t size = 0;
    char *list = read_regular_file(arena, path, 512, &size);
    for (size_t i = 0; list && i + 1 < size; i++)
        if (!list[i])
            list[i] = ' ';
    return list ? list : "";
}
