/* Well-known paths, under the root. */
#include "clinfo/host.h"

const char *host_path(const struct host *host, const char *well_known)
{
    return arena_printf(host->arena, "%s%s", host->root, well_known);
}

string_list host_glob(const struct host *host, const char *pattern)
{
    return glob_in(host->arena, host->root, pattern);
}
