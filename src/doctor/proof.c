/* Tries fixes in workers. A fix is verified only if a device appeared or the failure went. */
#include "rules.h"

#include <string.h>

static size_t fatal_failures(const struct report *report)
{
    size_t count = 0;
    EACH(failure, report->failures)
        count += failure_is_fatal(failure) &&
                 (failure->place.item >= FIRST_ROOT_PROP || failure->place.item == P_DEVICE_COUNT);
    return count;
}

static const char *gains(struct lead *lead, const struct report *before, const struct report *after)
{
    string_list parts = {0};
    EACH(platform, after->platforms) {
        const char *devices = devices_text(lead->arena, platform, before, &lead->gained_vendors);
        if (*devices)
            LIST_ADD(lead->arena, parts,
                     arena_printf(lead->arena, "%s appears, with %s",
                                  text_of(&platform->object, P_CL_PLATFORM_NAME, "a platform"),
                                  devices));
    }
    return parts.count ? joined(lead->arena, &parts, "; ") : NULL;
}

static void judge_proof(struct lead *lead, const struct report *before, const struct trial *trial)
{
    const struct report *after = trial->report;
    struct finding *finding = &lead->finding;
    if (trial->error) {
        add_evidence(lead, "the fix could not be tried: %s", strerror(trial->error));
        return;
    }
    if (fatal_failures(after)) {
        finding->outcome = arena_printf(lead->arena, "it did not help, as %s",
                                        failure_event(lead->arena, after->failures.items));
        return;
    }
    finding->outcome = gains(lead, before, after);
    lead->gains_device = finding->outcome;
    if (lead->goal == GOAL_NO_FAILURE && fatal_failures(before))
        finding->outcome = "the failure goes";
    if (lead->goal == GOAL_FEWER_PLATFORMS &&
        after->platforms.count < report_platform_count(before))
        finding->outcome = "the platform is listed once";
    finding->verified = finding->outcome;
    if (!finding->verified)
        finding->outcome = "no new device appeared";
}

void prove(struct inquiry *inquiry, const struct isolation *isolation)
{
    const struct report *before = inquiry->evidence->report;
    struct request *listing = listing_request(inquiry->arena);
    struct request *with_null_calls = listing_request(inquiry->arena);
    request_want_null_calls(with_null_calls);
    LIST(struct trial) trials = {0};
    EACH(lead, inquiry->leads) {
        bool of_failure = (*lead)->goal == GOAL_NO_FAILURE;
        if ((*lead)->to_try)
            LIST_ADD(inquiry->arena, trials,
                     (struct trial){.setup = (*lead)->setup,
                                    .request = of_failure ? with_null_calls : listing,
                                    .skips_exit = !of_failure});
    }
    run_trials(trials.items, trials.count, isolation);
    size_t tried = 0;
    size_t kept = 0;
    EACH(lead, inquiry->leads) {
        if ((*lead)->to_try && tried < trials.count)
            judge_proof(*lead, before, &trials.items[tried++]);
        (*lead)->to_try = false;
        if (!(*lead)->tentative || (*lead)->finding.verified)
            inquiry->leads.items[kept++] = *lead;
    }
    inquiry->leads.count = kept;
}

bool repair_helped(const struct repair *repair, const struct report *before,
                   const struct report *after)
{
    if (repair->goal == GOAL_NO_FAILURE)
        return !after->separated && fatal_failures(after) < fatal_failures(before);
    if (repair->goal == GOAL_FEWER_PLATFORMS && !after->separated)
        return report_platform_count(after) < report_platform_count(before) ||
               report_device_count(after) > report_device_count(before);
    EACH(platform, after->platforms)
        if (platform->online.count && same_file(platform->icd, repair->edit.path))
            return before->separated || !after->separated;
    return false;
}
