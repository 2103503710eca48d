/* Loads drivers one at a time, once they have failed together: to find the culprit, and to get
 * from each all that it can give. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DRIVERS_PAIRED = 6 };

trial_list trials_for_each(struct arena *arena, const string_list *libraries,
                           const struct request *request)
{
    trial_list trials = {0};
    EACH(library, *libraries)
        LIST_ADD(arena, trials,
                 (struct trial){.setup = setup_with_only(arena, *library), .request = request});
    return trials;
}

const struct failure *failure_at(const struct report *report, enum prop_id id)
{
    EACH(failure, report->failures)
        if (failure->place.item == id)
            return failure;
    return NULL;
}

void look_for_culprit(const trial_list *trials, const struct failure *known,
                      const struct isolation *isolation)
{
    bool hung = known && known->kind == FAILURE_TIMEOUT;
    EACH(trial, *trials) {
        trial->may_have_hung = hung;
        trial->expects_busy_loop = hung && known->still_busy;
    }
    run_trials(trials->items, trials->count, isolation);
    /* ocl-icd lists the devices while it lists two platforms, so that is the same hang. */
    EACH(trial, *trials)
        EACH(failure, trial->report->failures)
            if (hung && failure->kind == FAILURE_TIMEOUT &&
                (failure->place.item == known->place.item ||
                 (failure->place.item == P_DEVICE_COUNT && known->place.item == P_PLATFORM_COUNT)))
                failure->code = known->code;
}

struct request without_numbers(const struct request *request)
{
    struct request plain = *request;
    plain.devices.count = 0;
    plain.null_platform = false;
    plain.tasks = NULL;
    for (enum prop_id id = P_NULL_PLATFORM_NAME; id <= P_NULL_TYPE_ALL; id++)
        plain.wants[id] = 0;
    return plain;
}

/* Enough to order the platforms, and all that can be asked without listing their devices. */
static struct request survey_for(const struct request *request)
{
    struct request survey = {.breadth = request->breadth};
    EACH_PROP_OF(id, SCOPE_PLATFORM)
        survey.wants[id] = prop_is_query(id) ? request->wants[id] : 0;
    request_want(&survey, P_CL_DEVICE_TYPE, WANT_ASKED);
    return survey;
}

static int count_of_type(const struct platform *platform, uint64_t type)
{
    int count = 0;
    EACH(device, platform->online)
        count += !type || (number_of(&device->object, P_CL_DEVICE_TYPE, 0) & type);
    return count;
}

/* ocl-icd puts first the platform with most GPUs, then most CPUs, then most devices. */
static int as_ocl_icd_sorts(const void *left, const void *right)
{
    static const uint64_t types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, 0};
    const struct platform *a = left;
    const struct platform *b = right;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (count_of_type(a, types[i]) != count_of_type(b, types[i]))
            return count_of_type(b, types[i]) - count_of_type(a, types[i]);
    return a->number - b->number;
}

static void merge_platforms(struct report *report, const trial_list *surveys,
                            enum loader_kind loader, const struct host *host)
{
    EACH(survey, *surveys) {
        EACH(surveyed, survey->report->platforms) {
            struct platform *platform = report_add_platform(report);
            if (!platform)
                break;
            int number = platform->number;
            *platform = *surveyed;
            platform->number = number;
            platform->source = (int)(survey - surveys->items);
            report->device_total += platform->online.count;
        }
    }
    const char *sort = variable_in(&host->environment, "OCL_ICD_PLATFORM_SORT");
    if (report->platforms.count && loader != LOADER_KHRONOS && !(sort && strcmp(sort, "none") == 0))
        qsort(report->platforms.items, report->platforms.count, sizeof(struct platform),
              as_ocl_icd_sorts);
    EACH(platform, report->platforms)
        platform->number = (int)(platform - report->platforms.items);
    *answer_slot(report->arena, &report->root, P_PLATFORM_COUNT) =
        number_answer(report->arena, report->platforms.count);
}

static void merge_failures(struct report *report, const struct trial *survey, int source)
{
    EACH(surveyed, survey->report->failures) {
        struct failure failure = *surveyed;
        failure.library = survey->setup.libraries.items[0];
        EACH(platform, report->platforms)
            if (platform->source == source && platform->source_index == surveyed->place.platform)
                failure.place.platform = platform->number;
        LIST_ADD(report->arena, report->failures, failure);
    }
    add_messages(report, survey->report->messages);
}

/* Blames each pair that fails as the whole set did. Returns whether there was one. */
static bool blame_pairs(struct report *report, const struct failure *known,
                        const string_list *libraries, const struct isolation *isolation)
{
    const struct request listing = {0};
    trial_list pairs = {0};
    for (size_t second = 1; second < libraries->count && libraries->count <= MOST_DRIVERS_PAIRED;
         second++) {
        for (size_t first = 0; first < second; first++) {
            struct setup pair = setup_with_only(report->arena, libraries->items[first]);
            LIST_ADD(report->arena, pair.libraries, libraries->items[second]);
            LIST_ADD(report->arena, pairs,
                     (struct trial){.setup = pair, .request = &listing, .skips_exit = true});
        }
    }
    look_for_culprit(&pairs, known, isolation);
    size_t before = report->failures.count;
    EACH(pair, pairs) {
        if (!load_failure(pair->report))
            continue;
        struct failure failure = *load_failure(pair->report);
        failure.library = pair->setup.libraries.items[1];
        failure.beside = pair->setup.libraries.items[0];
        LIST_ADD(report->arena, report->failures, failure);
    }
    return report->failures.count > before;
}

/* Finds the cause of `failure` among the files that stop the loader, or else in a pair of drivers.
 */
static void blame_the_rest(struct report *report, struct failure failure,
                           const struct registry *registry, const string_list *libraries,
                           const struct isolation *isolation)
{
    size_t before = report->failures.count;
    EACH(file, registry->files) {
        failure.icd = icd_origin(file);
        if (file->stops_loader)
            LIST_ADD(report->arena, report->failures, failure);
    }
    failure.icd = NULL;
    if (!load_failure(report) && !failure_at(report, P_DEVICE_COUNT) &&
        before == report->failures.count && !blame_pairs(report, &failure, libraries, isolation))
        LIST_ADD(report->arena, report->failures, failure);
}

static void complete_source(struct report *report, const struct trial *survey, int source,
                            const struct request *request, const struct isolation *isolation)
{
    /* NULL-platform calls go to the first platform, so only its worker makes them. */
    struct request own = *request;
    if (report->platforms.items[0].source != source) {
        own = without_numbers(request);
        own.devices = request->devices;
        own.tasks = request->tasks;
    }
    /* The survey has been through process exit already. */
    struct trial trial = {.setup = survey->setup,
                          .request = &own,
                          .report = report,
                          .source = source,
                          .may_have_hung = survey->may_have_hung,
                          .slowest_call_ms = survey->slowest_call_ms,
                          .skips_exit = true};
    size_t known = report->failures.count;
    run_trials(&trial, 1, isolation);
    for (; known < report->failures.count; known++)
        report->failures.items[known].library = survey->setup.libraries.items[0];
}

struct report *gather_one_by_one(const struct report *together, const struct request *request,
                                 const struct isolation *isolation)
{
    struct arena *arena = together->arena;
    const struct failure *first_failure = load_failure(together);
    struct registry registry = read_registry(
        isolation->host,
        inspect_loader(isolation->host, text_of(&together->root, P_LOADER_PATH, NULL)));
    string_list libraries = registered_libraries(arena, &registry);
    if (registry.loader.kind == LOADER_VENDOR || !registry.loader.path)
        libraries.count = 0;
    struct request survey_request = survey_for(request);
    trial_list surveys = trials_for_each(arena, &libraries, &survey_request);
    bool blames_a_file = false;
    EACH(file, registry.files)
        blames_a_file |= file->stops_loader;
    look_for_culprit(&surveys, blames_a_file ? NULL : first_failure, isolation);

    struct report *report = report_new(arena);
    for (enum prop_id id = P_LOADER_PATH; id <= P_LOADER_EXPORTS; id++)
        *answer_slot(report->arena, &report->root, id) = *answer_of(&together->root, id);
    report->messages = together->messages;
    report->separated = true;
    merge_platforms(report, &surveys, registry.loader.kind, isolation->host);
    EACH(survey, surveys)
        merge_failures(report, survey, (int)(survey - surveys.items));
    blame_the_rest(report, *first_failure, &registry, &libraries, isolation);
    EACH(survey, surveys) {
        if (!survey->report->platforms.count)
            continue;
        /* The hang that all drivers shared counts only against one that then hung alone. */
        bool hung = false;
        EACH(failure, survey->report->failures)
            hung |= failure->kind == FAILURE_TIMEOUT;
        survey->may_have_hung &= hung;
        complete_source(report, survey, (int)(survey - surveys.items), request, isolation);
    }
    /* With no platform left, a worker with no drivers can still describe the loader. */
    struct trial bare = {.setup.replaces_drivers = true, .request = request, .report = report};
    if (!report->platforms.count && libraries.count)
        run_trials(&bare, 1, isolation);
    return report;
}
