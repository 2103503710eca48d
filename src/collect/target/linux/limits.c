/* The resource limits that can stop a driver, from /proc/PID/limits. */
#include "target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
    int resource;
    const char *label;
    const char *option;
} limits[] = {
#define LIMIT(resource, option, setting, label, ...) {resource, label, option},
#include "clinfo/limits.def"
#undef LIMIT
};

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
                 (struct resource_limit){limits[i].resource, soft, hard, limits[i].option});
    }
}
