/* The resource limits that can stop a driver, from /proc/PID/limits. */
#include "target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
    int resource;
    const char *label;
    const char *name;   /* in a systemd unit */
    const char *option; /* of ulimit */
} limits[] = {
    {RLIMIT_AS, "Max address space", "LimitAS", "-v"},
    {RLIMIT_DATA, "Max data size", "LimitDATA", "-d"},
    {RLIMIT_STACK, "Max stack size", "LimitSTACK", "-s"},
    {RLIMIT_NPROC, "Max processes", "LimitNPROC", "-u"},
    {RLIMIT_NOFILE, "Max open files", "LimitNOFILE", "-n"},
    {RLIMIT_FSIZE, "Max file size", "LimitFSIZE", "-f"},
    {RLIMIT_MEMLOCK, "Max locked memory", "LimitMEMLOCK", "-l"},
};

struct adjustment lifting_of(struct arena *arena, const struct resource_limit *limit)
{
    size_t row = 0;
    while (row + 1 < COUNT_OF(limits) && limits[row].resource != limit->resource)
        row++;
    return (struct adjustment){.kind = ADJUST_LIMIT,
                               .subject = limits[row].name,
                               .found =
                                   arena_printf(arena, "%llu", (unsigned long long)limit->soft),
                               .wanted = limits[row].option};
}

void read_limits(struct arena *arena, const char *text, struct conditions *conditions)
{
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *line = strstr(text, limits[i].label);
        struct rlimit ours;
        if (!line || getrlimit(limits[i].resource, &ours) != 0)
            continue;
        char *end;
        const char *numbers = line + strlen(limits[i].label);
        uint64_t soft = strtoull(numbers, &end, 10);
        if (end == numbers || soft >= ours.rlim_cur)
            continue;
        numbers = end;
        uint64_t hard = strtoull(numbers, &end, 10);
        if (end == numbers || hard > ours.rlim_max)
            hard = ours.rlim_max == RLIM_INFINITY ? NO_LIMIT : ours.rlim_max;
        LIST_ADD(arena, conditions->limits,
                 (struct resource_limit){limits[i].resource, soft, hard});
    }
}
