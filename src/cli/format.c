/* The one place that tells the formats of output apart. */
#include "command.h"

static void add_json(struct command *command)
{
    if (command->shows_diagnosis)
        add_diagnosis_json(command->json, command->report->diagnosis);
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        if (command->options->runs & RUN_BIT(kind)) {
            chosen_list devices = request_choose(&command->request, command->report);
            add_results_json(command->json, command->report, &devices, kind);
        }
    }
    if (command->options->mode->add_json)
        command->options->mode->add_json(command);
    if (command->verdict)
        add_verdict_json(command->json, command->arena, command->verdict);
}

/* What a page has of the report, beside what the mode has shown. */
static void complete_page(const struct command *command, struct document *page)
{
    const struct report *report = command->report;
    struct block *body = &page->body;
    chosen_list devices = request_choose(&command->request, report);
    struct block *rest = doc_only(body, SINK_PAGES);
    if (report->diagnosis && !command->shows_diagnosis)
        describe_diagnosis(rest, report->diagnosis);
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++)
        if (run_time(report, kind) && !(command->options->runs & RUN_BIT(kind)))
            describe_results(rest, &devices, kind);
    describe_machine(page, report, &command->request);
}

static const char *origin_of_post(const struct command *command)
{
    char text[sizeof "2026-01-31"] = "";
    struct tm now;
    if (universal_time(time(NULL), &now))
        strftime(text, sizeof text, "%Y-%m-%d", &now);
    return arena_printf(command->arena, "on %s%s", text,
                        command->options->from ? " from a file" : "");
}

void show_document(struct command *command)
{
    const struct options *options = command->options;
    /* A page gets blocks that JUnit must not count. */
    struct document document = command->document;
    if (command->json) {
        add_json(command);
    } else if (options->report) {
        print_post(&command->out, command->report, &command->request, command->verdict,
                   verdict_in(&document.body, SINK_MARKDOWN), origin_of_post(command));
    } else if (options->sink == SINK_TEXT) {
        if (options->mode->print)
            options->mode->print(command);
        print_text(&command->out, &document.body);
    } else {
        if (!document.kind)
            complete_page(command, &document);
        (options->sink == SINK_HTML ? print_html : print_markdown)(&command->out, &document);
    }
}

/* Trouble leaves stdout empty, unless the mode has something to show in spite of it. */
void write_json(struct command *command, enum status status)
{
    const struct mode *mode = command->options->mode;
    if (status == STATUS_TROUBLE && !json_object_object_length(command->json)) {
        json_object_put(command->json);
    } else if (mode->write_json) {
        mode->write_json(command);
        json_object_put(command->json);
    } else {
        text_add(&command->out.text, json_finish(command->arena, command->json));
    }
}

/* A test view must not be green where the status is not. */
bool write_junit(struct command *command, enum status status)
{
    struct block *body = &command->document.body;
    if (status != STATUS_DONE && !has_failed_case(body))
        doc_case(body,
                 (struct test_case){
                     "clinfo", "exit status", status == STATUS_TROUBLE ? CASE_ERROR : CASE_FAILED,
                     arena_printf(command->arena, "clinfo exits with status %d", status),
                     command->complaints.count ? joined(command->arena, &command->complaints, "\n")
                                               : NULL});
    return write_document(command, command->options->junit, junit_xml(&command->document));
}
