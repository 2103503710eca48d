/* Loads the drivers that show nothing, each in a worker of its own, to see how far they get. */
#include "evidence.h"

static bool family_has_devices(const struct evidence *evidence, enum family family)
{
    EACH(driver, evidence->drivers)
        if (family != FAMILY_OTHER && driver->family == family && driver->platform &&
            driver->platform->online.count)
            return true;
    return false;
}

static bool is_worth_trying(const struct evidence *evidence, const struct driver *driver)
{
    if (!driver->path || !driver->trusted || driver->elf.state != ELF_USABLE || driver->same_as)
        return false;
    if (driver->origin != ORIGIN_REGISTERED)
        return driver->origin != ORIGIN_DISABLED && !family_has_devices(evidence, driver->family);
    /* One that has crashed or hung would only do so again. */
    return !driver->platform && driver->file.problem != ICD_NAMES_LOADER &&
           !(driver->failure && failure_is_fatal(driver->failure));
}

struct attempts {
    LIST(struct trial) trials;
    LIST(struct driver *) subjects;
    LIST(const struct driver *) companions;
    struct request *request;
};

static void add_attempt(struct arena *arena, struct attempts *attempts,
                        const struct driver *companion, struct driver *subject)
{
    struct setup setup = setup_with_only(arena, companion ? companion->path : subject->path);
    if (companion)
        LIST_ADD(arena, setup.libraries, subject->path);
    LIST_ADD(arena, attempts->trials,
             (struct trial){.setup = setup, .request = attempts->request, .skips_exit = true});
    LIST_ADD(arena, attempts->subjects, subject);
    LIST_ADD(arena, attempts->companions, companion);
}

static void find_what_hides(struct evidence *evidence, struct request *request,
                            const struct isolation *isolation)
{
    struct attempts pairs = {.request = request};
    EACH(driver, evidence->drivers) {
        if (driver->origin != ORIGIN_REGISTERED || driver->file.problem || !driver->alone ||
            !driver->alone->platforms.count)
            continue;
        EACH(other, evidence->drivers)
            if (other != driver && other->origin == ORIGIN_REGISTERED && !other->file.problem &&
                other->path && !other->failure)
                add_attempt(evidence->arena, &pairs, other, driver);
    }
    run_trials(pairs.trials.items, pairs.trials.count, isolation);
    for (size_t i = 0; i < pairs.trials.count; i++) {
        const struct object *root = &pairs.trials.items[i].report->root;
        if (number_of(root, P_DRIVER_LINK, LINK_ACCEPTANCE) != LINK_ACCEPTANCE) {
            pairs.subjects.items[i]->hidden_by = pairs.companions.items[i];
            pairs.subjects.items[i]->hidden_because = text_of(root, P_DRIVER_LINK, "");
        }
    }
}

void try_drivers(struct evidence *evidence, const struct isolation *isolation)
{
    struct attempts alone = {.request = listing_request(evidence->arena)};
    request_want(alone.request, P_DRIVER_LINK, WANT_ASKED);
    EACH(driver, evidence->drivers)
        if (is_worth_trying(evidence, driver))
            add_attempt(evidence->arena, &alone, NULL, driver);
    run_trials(alone.trials.items, alone.trials.count, isolation);
    for (size_t i = 0; i < alone.trials.count; i++)
        alone.subjects.items[i]->alone =
            alone.trials.items[i].error ? NULL : alone.trials.items[i].report;
    find_what_hides(evidence, alone.request, isolation);
}
