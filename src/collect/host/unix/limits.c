/* What may stop a sound driver in this process alone: resource limits, and unusable folders. */
#include "unix.h"

#include <sys/resource.h>

static void survey_resource_limits(struct arena *arena, struct machine *machine)
{
    static const struct {
        int resource;
        unsigned unit;
        uint64_t ample;
        const char *what;
        const char *option;
    } kinds[] = {
#define LIMIT(resource, option, setting, label, what, unit, ample)                                 \
    {resource, unit, ample, what, option},
#include "clinfo/limits.def"
#undef LIMIT
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct rlimit limit;
        if (getrlimit(kinds[i].resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
            (uint64_t)limit.rlim_cur < kinds[i].ample)
            LIST_ADD(arena, machine->limits,
                     (struct limit){kinds[i].what, kinds[i].option, limit.rlim_cur / kinds[i].unit,
                                    limit.rlim_cur == limit.rlim_max});
    }
}

static bool note_if_spoilt(const struct host *host, struct machine *machine, const char *variable,
                           const char *path)
{
    struct fault fault = folder_fault(host->arena, path);
    if (fault.code)
        LIST_ADD(host->arena, machine->spoilt_folders,
                 (struct spoilt_folder){variable, path, fault});
    return fault.code;
}

/* Of the caches, PoCL and most others take the first whose variable is set. */
static void survey_folders(const struct host *host, struct machine *machine)
{
    static const char *const caches[][2] = {
        {"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", "/.cache"}};
    static const char *const spares[] = {"/tmp", "/var/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        const char *value = variable_in(&host->environment, caches[i][0]);
        if (!value || !*value)
            continue;
        const char *path = arena_printf(host->arena, "%s%s", value, caches[i][1]);
        /* An earlier run as root may have left PoCL's own folder behind. */
        if (!note_if_spoilt(host, machine, caches[i][0], path) && i)
            note_if_spoilt(host, machine, caches[i][0],
                           arena_printf(host->arena, "%s/pocl/kcache", path));
        break;
    }
    const char *temporary = variable_in(&host->environment, "TMPDIR");
    if (!note_if_spoilt(host, machine, "TMPDIR", temporary && *temporary ? temporary : "/tmp"))
        return;
    for (size_t i = 0; i < COUNT_OF(spares) && !machine->spare_temporary; i++)
        if (is_directory(spares[i]) && !folder_fault(host->arena, spares[i]).code)
            machine->spare_temporary = spares[i];
}

void survey_limits(const struct host *host, struct machine *machine)
{
    survey_resource_limits(host->arena, machine);
    survey_folders(host, machine);
}
