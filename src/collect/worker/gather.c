/* Gets this machine's report, whatever its drivers do. */
#include "parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Threads finish in any order, and a report must not. */
static int by_place(const void *left, const void *right)
{
    const struct failure *a = left;
    const struct failure *b = right;
    if (a->place.platform != b->place.platform)
        return a->place.platform - b->place.platform;
    if (a->place.item != b->place.item)
        return a->place.item - b->place.item;
    if (a->place.device != b->place.device)
        return a->place.device - b->place.device;
    return strcmp(a->library ? a->library : "", b->library ? b->library : "");
}

struct report *gather(const struct request *request, const struct isolation *isolation)
{
    struct trial together = {.request = request,
                             .report = report_new(isolation->host->arena),
                             .serial = isolation->in_process};
    if (isolation->in_process)
        collect_in_process(&together, isolation);
    else
        run_trials(&together, 1, isolation);
    struct report *report = together.report;
    errno = together.error;
    if (together.error || !report->failures.count)
        return together.error ? NULL : report;

    if (!isolation->in_process && load_failure(report))
        report = gather_one_by_one(report, request, isolation);
    else if (!isolation->in_process)
        retry_alone(report, request, isolation);
    errno = reason_to_stop(isolation);
    if (errno)
        return NULL;
    mark_unreached(report, request);
    name_drivers(report, isolation->host);
    if (report->failures.count)
        qsort(report->failures.items, report->failures.count, sizeof(struct failure), by_place);
    return report;
}
