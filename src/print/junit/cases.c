/* From findings, results, verdicts and failures to cases. */
#include "clinfo/junit.h"

#include "clinfo/print.h"

void junit_add(struct junit *junit, struct test_case test_case)
{
    if (junit)
        LIST_ADD(junit->arena, junit->cases, test_case);
}

static const char *finding_evidence(struct arena *arena, const struct finding *finding)
{
    struct text text = {0};
    text_addf(&text, "%s: %s\n", severity_names[finding->severity], finding->summary);
    EACH(line, finding->evidence)
        text_addf(&text, "%s\n", *line);
    if (finding->advice)
        text_addf(&text, "fix: %s\n", finding->advice);
    EACH(line, finding->commands)
        text_addf(&text, "  %s\n", *line);
    if (finding->outcome)
        text_addf(&text, "tried: %s\n", finding->outcome);
    return text_finish(&text, arena);
}

void junit_add_diagnosis(struct junit *junit, const struct diagnosis *diagnosis)
{
    if (!junit)
        return;
    EACH(finding, diagnosis->findings)
        junit_add(junit, (struct test_case){
                             "doctor", finding->id,
                             finding->severity == SEVERITY_ERROR ? CASE_FAILED : CASE_PASSED,
                             finding->summary, finding_evidence(junit->arena, finding)});
    EACH(checked, diagnosis->checked)
        junit_add(junit, (struct test_case){
                             .suite = "doctor",
                             .name = arena_printf(junit->arena, "checked: %s", checked->text)});
}

void junit_add_results(struct junit *junit, const chosen_list *devices, enum run_kind kind)
{
    static const enum case_result outcomes[] = {
        [TASK_PASSED] = CASE_PASSED, [TASK_FAILED] = CASE_FAILED, [TASK_SKIPPED] = CASE_SKIPPED};
    if (!junit)
        return;
    struct arena *arena = junit->arena;
    const char *suite = run_suites[kind].name;
    if (!devices->count)
        junit_add(junit, (struct test_case){suite, "a device to run on", CASE_FAILED,
                                            "there is no OpenCL device, or none was chosen", NULL});
    EACH(chosen, *devices) {
        const char *title = device_title(arena, chosen->platform, chosen->device);
        result_list results = results_of(chosen->device, kind);
        EACH(result, results)
            junit_add(junit, (struct test_case){
                                 suite, arena_printf(arena, "%s: %s", title, result->workload->id),
                                 outcomes[result->status], result_text(arena, result),
                                 *result->detail && !has_figure(result) ? result->detail : NULL});
        if (!results_pass(results) && !count_results(results, TASK_FAILED))
            junit_add(junit, (struct test_case){suite, title, CASE_FAILED,
                                                "this device could run nothing", NULL});
    }
}

/* A line for each device that fails the condition, or any condition if that is NULL. */
static const char *unmet_lines(struct arena *arena, const struct verdict *verdict,
                               const struct condition *only)
{
    struct text text = {0};
    EACH(device, verdict->devices)
        EACH(unmet, device->unmet)
            if (!only || *unmet == only)
                text_addf(&text, "%s: %s: %s\n",
                          device_title(arena, device->chosen.platform, device->chosen.device),
                          (*unmet)->source, unmet_text(arena, &device->chosen, *unmet));
    return text.length ? text_finish(&text, arena) : NULL;
}

/* A condition fails when too few devices meet it. As they must all hold on the same devices, the
 * whole has a case too, unless that would say the same. */
void junit_add_verdict(struct junit *junit, const struct verdict *verdict)
{
    if (!junit)
        return;
    struct arena *arena = junit->arena;
    EACH(condition, *verdict->conditions) {
        struct verdict alone = *verdict;
        alone.matching = 0;
        EACH(device, verdict->devices)
            alone.matching += !is_unmet(device, condition);
        bool passed = alone.matching >= alone.required;
        junit_add(junit, (struct test_case){
                             "require", condition->source, passed ? CASE_PASSED : CASE_FAILED,
                             verdict_text(arena, &alone),
                             passed ? NULL : unmet_lines(arena, verdict, condition)});
    }
    if (verdict->conditions->count == 1)
        return;
    bool passed = verdict->matching >= verdict->required;
    const char *name = arena_printf(arena, "%sat least %zu device%s",
                                    verdict->conditions->count ? "all conditions, on " : "",
                                    verdict->required, plural(verdict->required));
    junit_add(junit, (struct test_case){"require", name, passed ? CASE_PASSED : CASE_FAILED,
                                        verdict_text(arena, verdict),
                                        passed ? NULL : unmet_lines(arena, verdict, NULL)});
}

void junit_add_failures(struct junit *junit, const struct report *report)
{
    EACH(failure, report->failures) {
        if (!junit)
            return;
        const char *text = failure_text(junit->arena, failure);
        junit_add(junit, (struct test_case){"drivers", failure->call, CASE_FAILED, text,
                                            arena_printf(junit->arena, "%s\n%s", text,
                                                         failure->detail ? failure->detail : "")});
    }
}

bool junit_has_failure(const struct junit *junit)
{
    EACH(test_case, junit->cases)
        if (test_case->result == CASE_FAILED || test_case->result == CASE_ERROR)
            return true;
    return false;
}
