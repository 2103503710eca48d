/* What the results of a run add to a diagnosis, so that the two have one verdict. */
#include "clinfo/runs.h"

#include <string.h>

enum { MOST_EXAMPLES = 3 };

static void add_error(struct arena *arena, struct diagnosis *diagnosis, struct finding finding)
{
    size_t place = count_findings(diagnosis, SEVERITY_ERROR);
    /* A report that has no facts keeps the findings that it was saved with. */
    EACH(known, diagnosis->findings)
        if (strcmp(known->summary, finding.summary) == 0)
            return;
    LIST_ADD(arena, diagnosis->findings, finding);
    struct finding *findings = diagnosis->findings.items;
    memmove(findings + place + 1, findings + place,
            (diagnosis->findings.count - 1 - place) * sizeof finding);
    findings[place] = finding;
}

static struct finding finding_for(struct arena *arena, const struct chosen *chosen,
                                  enum run_kind kind)
{
    result_list results = results_of(chosen->device, kind);
    bool ran = count_results(results, TASK_FAILED);
    bool only_late = ran;
    EACH(result, results)
        only_late &= result->status != TASK_FAILED || result->timed_out;
    struct finding finding = {
        .id = only_late ? "timeout-too-short"
              : ran     ? "kernel-run-fails"
                        : "kernel-not-run",
        .severity = SEVERITY_ERROR,
        .summary = arena_printf(
            arena, "device %s %s --%s", device_title(arena, chosen->platform, chosen->device),
            only_late ? "ran out of time in" : "does not pass", run_suites[kind].name),
        .advice = only_late ? "allow more time, with --timeout or CLINFO_TIMEOUT" : NULL};
    EACH(result, results)
        if ((ran ? result->status == TASK_FAILED : result == results.items) &&
            finding.evidence.count < MOST_EXAMPLES)
            LIST_ADD(
                arena, finding.evidence,
                arena_printf(arena, "%s %s", result->workload->id, result_text(arena, result)));
    if (count_results(results, TASK_FAILED) > MOST_EXAMPLES)
        LIST_ADD(arena, finding.evidence,
                 arena_printf(arena, "and %zu more",
                              count_results(results, TASK_FAILED) - MOST_EXAMPLES));
    return finding;
}

static void add_check(struct arena *arena, struct diagnosis *diagnosis, struct check check)
{
    EACH(known, diagnosis->checked)
        if (strcmp(known->text, check.text) == 0)
            return;
    LIST_ADD(arena, diagnosis->checked, check);
}

void weigh_results(struct report *report, const chosen_list *devices, unsigned asked)
{
    struct arena *arena = report->arena;
    for (enum run_kind kind = 0; report->diagnosis && kind < RUN_KIND_COUNT; kind++) {
        size_t ran = 0, passed = 0;
        EACH(chosen, *devices) {
            result_list results = results_of(chosen->device, kind);
            if (!results.count && !(asked & RUN_BIT(kind)))
                continue;
            ran++;
            passed += results_pass(results);
            if (!results_pass(results))
                add_error(arena, report->diagnosis, finding_for(arena, chosen, kind));
        }
        if (ran)
            add_check(
                arena, report->diagnosis,
                (struct check){passed == ran ? CHECK_PASSED : CHECK_FAILED,
                               arena_printf(arena, "%s: %zu of %zu device%s passed",
                                            run_suites[kind].name, passed, ran, plural(ran))});
        if (passed < ran)
            settle_health(report->diagnosis);
    }
}
