/* Finds a library of the program's that a driver cannot share a process with, as Mesa's OpenGL and
 * ROCm cannot where both set up one LLVM. It may be the system's own copy. */
#include "target.h"

static struct sight sight_after(const struct isolation *isolation, const string_list *libraries,
                                size_t count, bool without_drivers)
{
    struct host host = *isolation->host;
    struct isolation changed = *isolation;
    struct request request = request_for_sight();
    struct trial trial = {
        .setup.replaces_drivers = without_drivers, .request = &request, .skips_exit = true};
    changed.host = &host;
    host.preloaded = (string_list){libraries->items, count};
    run_trials(&trial, 1, &changed);
    return sight_of(host.arena, &trial);
}

void find_clash(const struct isolation *isolation, const struct target *target)
{
    const struct usage *usage = &target->usage;
    struct application *facts = target->facts;
    string_list early = {0};
    for (size_t i = 0; i < usage->libraries_before_asking; i++) {
        const char *library = usage->libraries.items[i];
        if (!is_part_of_the_runtime(base_name(library)) && !is_loader_name(library))
            LIST_ADD(isolation->host->arena, early, library);
    }
    /* One that reached the GPU and then gave up has got past any clash. */
    bool stopped_early =
        facts->program.crash || (facts->program.failed && !facts->program.nodes.count);
    if (!stopped_early || facts->changes.count || !early.count)
        return;
    struct sight sight = sight_after(isolation, &early, early.count, false);
    if (!sight.known || !sees_more(&facts->sight, &sight))
        return;
    size_t harmless = 0;
    size_t harmful = early.count;
    while (harmless + 1 < harmful) {
        size_t middle = (harmless + harmful) / 2;
        struct sight fewer = sight_after(isolation, &early, middle, false);
        *(sees_more(&facts->sight, &fewer) ? &harmful : &harmless) = middle;
    }
    /* Some libraries cannot start outside their program, with or without a driver. */
    if (sight_after(isolation, &early, harmful, true).failure)
        return;
    facts->clashing_library = early.items[harmful - 1];
    facts->with_clash = sight;
}
