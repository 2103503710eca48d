/* --doctor, and the hint that plain clinfo gives. */
#include "command.h"

enum status show_diagnosis(struct command *command)
{
    const struct diagnosis *diagnosis = command->report->diagnosis;
    if (command->json)
        add_diagnosis_json(command->json, diagnosis);
    else
        print_diagnosis(&command->out, diagnosis);
    return diagnosis_has_error(diagnosis) ? STATUS_FAILED : STATUS_DONE;
}

void hint_at_cause(struct command *command)
{
    struct report *report = command->report;
    struct page *err = &command->err;
    if (!report->diagnosis && !command->options->from && !command->options->no_isolate)
        diagnose(report, &command->isolation);
    if (!report->diagnosis)
        return;
    if (!err->width) {
        complain(command, "no OpenCL device: %s; run 'clinfo --doctor' for the fix",
                 plain_cause(report->diagnosis));
        return;
    }
    EACH(finding, report->diagnosis->findings) {
        if (finding->severity != SEVERITY_NOTE) {
            page_end_line(err);
            print_finding(err, finding);
        }
    }
    text_add(&err->text, "\nclinfo --doctor says what was checked.\n"
                         "clinfo --fix applies the tried fixes to .icd files.\n");
}
