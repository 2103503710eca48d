/* The doctor's checks, findings and verdict. */
#include "clinfo/print.h"

static void describe_fix(struct block *card, const struct finding *finding)
{
    struct block *fix = doc_line(card, finding->verified ? GREEN : BOLD, "fix", finding->advice);
    fix->joint = finding->outcome ? arena_printf(card->arena, " (tried: %s): ", finding->outcome)
                 : finding->commands.count ? " (not tried): "
                                           : NULL;
    EACH(command, finding->commands)
        doc_block(fix, BLOCK_COMMAND, *command);
}

void describe_finding(struct block *parent, const struct finding *finding)
{
    static const enum colour colours[SEVERITY_COUNT] = {RED, YELLOW, CYAN};
    struct block *card = doc_add(
        parent,
        (struct block){.kind = BLOCK_CARD,
                       .colour = colours[finding->severity],
                       .label = severity_names[finding->severity],
                       .id = finding->id,
                       .text = finding->summary,
                       .apart = true,
                       .test = {"doctor", finding->id,
                                finding->severity == SEVERITY_ERROR ? CASE_FAILED : CASE_PASSED,
                                finding->summary, NULL}});
    EACH(evidence, finding->evidence)
        doc_text(card, *evidence);
    if (finding->advice && *finding->advice)
        describe_fix(card, finding);
}

static void describe_checks(struct block *parent, const struct diagnosis *diagnosis)
{
    static const enum colour colours[CHECK_RESULT_COUNT] = {YELLOW, GREEN, RED, PLAIN};
    struct block *fold = doc_block(parent, BLOCK_FOLD, "Checked");
    EACH(check, diagnosis->checked) {
        const char *mark = check->result == CHECK_FACT ? "" : check_result_names[check->result];
        struct block *row = doc_line(fold, colours[check->result],
                                     arena_printf(parent->arena, "%-10s", mark), check->text);
        row->kind = BLOCK_ROW;
        row->joint = "";
        /* One that failed has a finding, whose severity decides whether JUnit shows a failure. */
        if (check->result != CHECK_FAILED)
            row->test = (struct test_case){
                .suite = "doctor",
                .name = arena_printf(parent->arena, "checked: %s", check->text),
                .result = check->result == CHECK_NOT_TRIED ? CASE_SKIPPED : CASE_PASSED};
    }
}

void describe_diagnosis(struct block *parent, const struct diagnosis *diagnosis)
{
    static const enum colour colours[HEALTH_COUNT] = {YELLOW, GREEN, RED};
    if (diagnosis->headline)
        doc_line(parent, BOLD, NULL, diagnosis->headline);
    if (diagnosis->checked.count)
        describe_checks(parent, diagnosis);
    if (diagnosis->findings.count)
        doc_block(parent, BLOCK_HEADING, "Findings")->only = SINK_HTML;
    EACH(finding, diagnosis->findings)
        describe_finding(parent, finding);
    if (diagnosis->next_command) {
        doc_line(parent, BOLD, NULL, "Next, on that machine, run:")->apart = true;
        doc_block(parent, BLOCK_COMMAND, diagnosis->next_command);
    }
    bool warns = count_findings(diagnosis, SEVERITY_WARNING) && diagnosis->health == HEALTH_SOUND;
    const char *verdict = diagnosis_verdict(parent->arena, diagnosis);
    doc_verdict(parent, warns ? YELLOW : colours[diagnosis->health], verdict);
    if (diagnosis->health == HEALTH_UNKNOWN)
        doc_case(parent, (struct test_case){"doctor", "OpenCL works", CASE_SKIPPED, verdict, NULL});
}
