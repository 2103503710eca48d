/* Gets this machine's report, whatever its drivers do. */
#include "process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Of two files that name one library, each platform gets its own. */
static const struct icd_file *file_naming(struct host *host, const struct registry *registry,
                                          const char *library, const string_list *taken)
{
    const struct icd_file *found = NULL;
    EACH(file, registry->files)
        if (file->problem == ICD_SOUND && (!found || list_has(taken, icd_origin(found))) &&
            (strcmp(file->library, library) == 0 || library_leads_to(host, file->library, library)))
            found = file;
    return found;
}

struct registry name_drivers(struct report *report, struct host *host)
{
    struct registry registry =
        read_registry(host, inspect_loader(host, text_of(&report->root, P_LOADER_PATH, NULL)));
    string_list taken = {0};
    EACH(platform, report->platforms) {
        const char *library = text_of(&platform->object, P_LIBRARY, NULL);
        const struct icd_file *file =
            library ? file_naming(host, &registry, library, &taken) : NULL;
        platform->icd = file ? icd_origin(file) : NULL;
        if (file && file->path)
            LIST_ADD(report->arena, taken, file->path);
    }
    EACH(failure, report->failures) {
        const struct platform *platform = (size_t)failure->place.platform < report->platforms.count
                                              ? &report->platforms.items[failure->place.platform]
                                              : NULL;
        if (platform && platform->icd) {
            failure->icd = platform->icd;
        } else if (failure->library) {
            const struct icd_file *file =
                file_naming(host, &registry, failure->library, &(string_list){0});
            failure->icd = file ? icd_origin(file) : NULL;
        }
        if (platform)
            failure->library = text_of(&platform->object, P_LIBRARY, failure->library);
    }
    return registry;
}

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
        collect_in_process(&together, isolation->host);
    else
        run_trials(&together, 1, isolation);
    struct report *report = together.report;
    errno = together.error;
    if (together.error || !report->failures.count)
        return together.error ? NULL : report;

    if (!isolation->in_process && load_failure(report))
        report = gather_apart(report, request, isolation);
    else if (!isolation->in_process)
        retry_alone(report, request, isolation);
    mark_unreached(report, request);
    name_drivers(report, isolation->host);
    if (report->failures.count)
        qsort(report->failures.items, report->failures.count, sizeof(struct failure), by_place);
    return report;
}
