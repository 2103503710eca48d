/* The doctor's findings. */
#include "clinfo/print.h"

#include <string.h>

void print_finding(struct page *page, const struct finding *finding)
{
    static const enum colour colours[SEVERITY_COUNT] = {RED, YELLOW, CYAN};
    page_add(page, colours[finding->severity], "%s[%s]", severity_names[finding->severity],
             finding->id);
    page_add(page, PLAIN, ": ");
    page_wrap(page, 4, finding->summary);
    EACH(evidence, finding->evidence) {
        if (strchr(*evidence, '\n')) {
            page_block(page, 2, *evidence);
        } else {
            page_add(page, PLAIN, "  ");
            page_wrap(page, 4, *evidence);
        }
    }
    if (!finding->advice || !*finding->advice)
        return;
    page_add(page, finding->verified ? GREEN : BOLD, "  fix");
    const char *proof = finding->outcome
                            ? arena_printf(page->arena, " (tried: %s)", finding->outcome)
                        : finding->commands.count ? " (not tried)"
                                                  : "";
    page_add(page, PLAIN, "%s", *proof ? " " : "");
    page_wrap(page, 4,
              arena_printf(page->arena, "%s: %s", proof + (*proof != '\0'), finding->advice));
    /* Commands are never wrapped, so that they can be pasted. */
    EACH(command, finding->commands) {
        page_add(page, PLAIN, "      %s", *command);
        page_end_line(page);
    }
}

void print_diagnosis(struct page *page, const struct diagnosis *diagnosis)
{
    if (diagnosis->checked.count) {
        page_add(page, BOLD, "Checked");
        page_end_line(page);
    }
    EACH(check, diagnosis->checked) {
        page_add(page, PLAIN, "  ");
        page_wrap(page, 4, check->text);
    }
    EACH(finding, diagnosis->findings) {
        page_end_line(page);
        print_finding(page, finding);
    }
    page_end_line(page);
    static const enum colour colours[HEALTH_COUNT] = {YELLOW, GREEN, RED};
    page_add(page, colours[diagnosis->health], "%s", diagnosis_verdict(page->arena, diagnosis));
    page_end_line(page);
    if (diagnosis->next_command) {
        page_end_line(page);
        page_add(page, BOLD, "Next, on that machine, run:");
        page_end_line(page);
        page_add(page, PLAIN, "  %s", diagnosis->next_command);
        page_end_line(page);
    }
}
