/* --self-test and --bench. HTML has the figures and the passes in its sheet of devices. */
#include "clinfo/print.h"

#include <string.h>

enum { NOT_HTML = SINK_TEXT | SINK_MARKDOWN };

static const char *against_host(struct arena *arena, const struct result *result)
{
    double speedup = result->host_value / result->value;
    return arena_printf(arena, "one host core takes %s %s, so the device is %s times as %s",
                        figure_text(arena, result->host_value), result->workload->unit,
                        figure_text(arena, speedup < 1 ? 1 / speedup : speedup),
                        speedup < 1 ? "slow" : "fast");
}

static void describe_figure(struct block *row, const struct result *result)
{
    struct arena *arena = row->arena;
    const struct workload *workload = result->workload;
    row->subject = arena_printf(arena, "%-19s", workload->title);
    row->label = arena_printf(arena, "%8s %-8s", figure_text(arena, result->value), workload->unit);
    row->joint = "";
    row->text = workload->meaning;
    if (result->host_value > 0 && result->value > 0)
        doc_text(row, against_host(arena, result));
    if (*result->detail)
        doc_block(row, BLOCK_CODE, result->detail);
}

static void describe_outcome(struct block *row, const struct result *result)
{
    static const enum colour colours[] = {GREEN, RED, YELLOW};
    const struct workload *workload = result->workload;
    size_t first_line = strcspn(result->detail, "\n");
    row->subject = arena_printf(row->arena, "%-*s", workload->unit ? 21 : 27, workload->title);
    row->colour = result->warns ? YELLOW : colours[result->status];
    row->label = status_text(result);
    row->joint = first_line && result->warns ? ", but " : NULL;
    row->text = arena_copy_n(row->arena, result->detail, first_line);
    if (result->detail[first_line])
        doc_block(row, BLOCK_CODE, result->detail + first_line);
}

static void describe_conclusion(struct block *card, result_list results)
{
    size_t late = 0;
    EACH(result, results)
        late += result->timed_out;
    size_t failed = count_results(results, TASK_FAILED) - late;
    doc_line(card, results_pass(results) ? GREEN : RED,
             results_pass(results) ? "This device computes correctly"
             : failed              ? "This device has failed"
             : late ? "This device ran out of time, and may or may not compute correctly"
                    : "This device could run nothing",
             arena_printf(card->arena, "(%zu passed, %zu failed, %s%zu skipped).",
                          count_results(results, TASK_PASSED), failed,
                          late ? arena_printf(card->arena, "%zu out of time, ", late) : "",
                          count_results(results, TASK_SKIPPED)))
        ->joint = " ";
    if (card->colour == YELLOW)
        doc_line(card, YELLOW, NULL, "Its profiling timestamps cannot be trusted.");
}

static void describe_device(struct block *parent, const struct chosen *chosen, enum run_kind kind)
{
    static const enum case_result outcomes[] = {
        [TASK_PASSED] = CASE_PASSED, [TASK_FAILED] = CASE_FAILED, [TASK_SKIPPED] = CASE_SKIPPED};
    struct arena *arena = parent->arena;
    const char *suite = run_suites[kind].name;
    const char *title = device_title(arena, chosen->platform, chosen->device);
    result_list results = results_of(chosen->device, kind);
    struct block *card = doc_block(parent, BLOCK_CARD, arena_printf(arena, "Device %s", title));
    card->apart = true;
    card->colour = results_pass(results) ? BOLD : RED;
    EACH(result, results) {
        struct block *row = doc_block(card, BLOCK_ROW, NULL);
        (has_figure(result) ? describe_figure : describe_outcome)(row, result);
        row->only = result->status == TASK_PASSED && !result->warns ? NOT_HTML : 0;
        row->test = (struct test_case){
            suite, arena_printf(arena, "%s: %s", title, result->workload->id),
            outcomes[result->status], result_text(arena, result),
            *result->detail && !has_figure(result) ? result->detail : result_text(arena, result)};
        card->colour = result->warns && card->colour != RED ? YELLOW : card->colour;
    }
    card->only = card->colour == BOLD ? NOT_HTML : 0;
    if (!results.count)
        doc_text(card, "Nothing was run on this device.");
    else if (kind == RUN_SELF_TEST)
        describe_conclusion(card, results);
    if (!results_pass(results) && !count_results(results, TASK_FAILED))
        doc_case(card, (struct test_case){suite, title, CASE_FAILED,
                                          "this device could run nothing", NULL});
}

void describe_results(struct block *parent, const chosen_list *devices, enum run_kind kind)
{
    if (!devices->count)
        doc_case(parent,
                 (struct test_case){run_suites[kind].name, "a device to run on", CASE_FAILED,
                                    "there is no OpenCL device, or none was chosen", NULL});
    EACH(chosen, *devices)
        describe_device(parent, chosen, kind);
}
