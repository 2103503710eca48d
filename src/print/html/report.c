/* The page of one machine: what is wrong, and then what there is. */
#include "html.h"

#include "clinfo/application.h"
#include "clinfo/pasted.h"

#include <string.h>

static void add_finding(struct page *page, const struct finding *finding)
{
    const char *tone = severity_names[finding->severity];
    html(page,
         "<article class=\"card %\">\n<p><b class=\"tag\">%</b> <code>%</code></p>\n<h3>%</h3>\n",
         tone, tone, finding->id, finding->summary);
    html_list(page, finding->evidence.items, finding->evidence.count);
    if (finding->advice && *finding->advice) {
        html(page, "<div class=\"fix\">\n<p><b>Fix:</b> %</p>\n", finding->advice);
        EACH(command, finding->commands)
            html(page, "<pre class=\"command\">%</pre>\n", *command);
        if (finding->outcome)
            html(page, "<p><b class=\"tag %\">tried</b> %</p>\n",
                 finding->verified ? "good" : "note", finding->outcome);
        else if (finding->commands.count)
            html(page, "<p><b class=\"tag note\">not tried</b></p>\n");
        html(page, "</div>\n");
    }
    html(page, "</article>\n");
}

static void add_card(struct page *page, const char *tone, const char *kind, const char *summary,
                     const char *detail)
{
    html(page, "<article class=\"card %\">\n<p><b class=\"tag\">%</b></p>\n<h3>%</h3>\n", tone,
         kind, summary);
    html_list(page, &detail, detail && *detail);
    html(page, "</article>\n");
}

struct tally {
    size_t counts[SEVERITY_COUNT];
    size_t passed; /* workloads */
};

static void add_problem(struct page *page, struct tally *tally, const char *kind,
                        const char *summary, const char *detail)
{
    add_card(page, "error", kind, summary, detail);
    tally->counts[SEVERITY_ERROR]++;
}

static void add_results(struct page *page, struct tally *tally, const struct chosen *chosen,
                        enum run_kind kind)
{
    struct arena *arena = page->arena;
    const char *suite = run_suites[kind].name;
    const char *device = device_title(arena, chosen->platform, chosen->device);
    result_list results = results_of(chosen->device, kind);
    tally->passed += count_results(results, TASK_PASSED);
    EACH(result, results) {
        const char *title = result->workload->title;
        if (result->status == TASK_FAILED) {
            add_problem(page, tally, suite,
                        arena_printf(arena, "%s failed on device %s", title, device),
                        result->detail);
        } else if (result->warns) {
            add_card(page, "warning", suite,
                     arena_printf(arena, "%s passed on device %s, with a warning", title, device),
                     result->detail);
            tally->counts[SEVERITY_WARNING]++;
        }
    }
    if (results.count && count_results(results, TASK_SKIPPED) == results.count)
        add_problem(page, tally, suite, arena_printf(arena, "device %s could run nothing", device),
                    results.items[0].detail);
}

static void add_unmet(struct page *page, struct tally *tally, const struct verdict *verdict)
{
    if (!verdict || verdict->matching >= verdict->required)
        return;
    struct page plain = {.arena = page->arena};
    print_verdict(&plain, verdict);
    add_problem(page, tally, "require", "The requirements are not met",
                text_finish(&plain.text, page->arena));
}

/* Where the doctor has looked, its findings tell of them. */
static void add_failures(struct page *page, struct tally *tally, const struct report *report)
{
    const char *loader_error = text_of(&report->root, P_LOADER_ERROR, NULL);
    if (loader_error)
        add_problem(page, tally, "failure", "The OpenCL loader is missing or unusable",
                    loader_error);
    EACH(failure, report->failures)
        add_problem(page, tally, "failure", failure_text(page->arena, failure), failure->detail);
}

static void add_findings(struct page *page, struct tally *tally, const struct diagnosis *diagnosis)
{
    EACH(finding, diagnosis->findings) {
        add_finding(page, finding);
        tally->counts[finding->severity]++;
    }
    if (diagnosis->next_command)
        html(page,
             "<article class=\"card note\">\n<h3>Next, on that machine, run:</h3>\n"
             "<pre class=\"command\">%</pre>\n</article>\n",
             diagnosis->next_command);
}

static void add_folded(struct page *page, const char *title, const char *const *items, size_t count,
                       bool open)
{
    if (!count)
        return;
    html(page, open ? "<details open>\n" : "<details>\n");
    html(page, "<summary>%</summary>\n", title);
    html_list(page, items, count);
    html(page, "</details>\n");
}

static void add_background(struct page *page, const struct report *report,
                           const struct profile *profile)
{
    struct arena *arena = page->arena;
    string_list facts = {0};
    if (report->pasted)
        LIST_ADD(arena, facts, arena_printf(arena, "read as %s", pasted_summary(arena, report)));
    EACH(platform, profile->platforms)
        LIST_ADD(arena, facts,
                 arena_printf(arena, "platform %s: %zu device%s%s", part_title(arena, platform),
                              platform->device_count, plural(platform->device_count),
                              platform->lacks_some ? " listed" : ""));
    EACH_PROP_OF(id, SCOPE_ROOT)
        if (prop_is_query(id) && value_of(&report->root, id))
            LIST_ADD(arena, facts,
                     arena_printf(arena, "%s: %s", props[id].label,
                                  brief_text(arena, &report->root, id)));
    for (size_t i = 0; profile->host && i < profile->host->count; i++)
        LIST_ADD(arena, facts,
                 arena_printf(arena, "%s: %s", profile->host->items[i].subject,
                              profile->host->items[i].text));
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++)
        if (run_time(report, kind))
            LIST_ADD(
                arena, facts,
                arena_printf(arena, "%s run at %s", run_suites[kind].name, run_time(report, kind)));
    string_list checked = {0};
    if (report->diagnosis)
        EACH(check, report->diagnosis->checked)
            LIST_ADD(arena, checked, check->text);
    add_folded(page, "What was checked", checked.items, checked.count, !profile->devices.count);
    add_folded(page, "Platforms, loader and host", facts.items, facts.count,
               !profile->devices.count);
    add_folded(page, "What the drivers printed", &report->messages, report->messages != NULL,
               false);
}

/* A listing shows what it was told to; any other mode, what it has asked for. */
static struct focus focus_for(const struct request *request)
{
    struct focus focus = focus_on_everything(request, true);
    unsigned want = WANT_ASKED;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        want = prop_is_query(id) && (request->wants[id] & WANT_SHOWN) ? WANT_SHOWN : want;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        focus.rows[id] =
            (prop_is_query(id) || id == P_IMAGE_FORMATS) && (request->wants[id] & want);
    return focus;
}

struct headline {
    const char *tone;
    const char *text; /* NULL if nothing was checked */
};

static struct headline headline_for(struct arena *arena, const struct report *report,
                                    const struct tally *tally)
{
    size_t errors = tally->counts[SEVERITY_ERROR];
    size_t warnings = tally->counts[SEVERITY_WARNING];
    if (errors || warnings)
        return (struct headline){errors ? "error" : "warning",
                                 arena_printf(arena, "%zu error%s, %zu warning%s", errors,
                                              plural(errors), warnings, plural(warnings))};
    if (report->diagnosis)
        return (struct headline){report->diagnosis->health == HEALTH_SOUND ? "good" : "note",
                                 diagnosis_verdict(arena, report->diagnosis)};
    return (struct headline){
        "good", tally->passed ? "Every workload that ran gave the right results" : NULL};
}

static void open_report(struct page *page, const struct report *report,
                        const struct profile *profile, const struct tally *tally)
{
    struct arena *arena = page->arena;
    struct headline headline = headline_for(arena, report, tally);
    open_document(page,
                  report->application
                      ? arena_printf(arena, "OpenCL diagnosis of %s", report->application->name)
                      : "OpenCL report",
                  profile->devices.count || profile_lacks_some(profile)
                      ? hardware_text(arena, profile, false)
                      : "No OpenCL device",
                  headline.tone, headline.text);
}

void print_report_html(struct page *page, const struct report *report,
                       const struct request *request, const struct verdict *verdict)
{
    struct arena *arena = page->arena;
    struct focus focus = focus_for(request);
    const struct profile *profile =
        profile_of(&(struct pool){.focus = &focus, .kept.arena = arena}, report);
    chosen_list devices = request_choose(request, report);
    struct page cards = {.arena = arena};
    struct tally tally = {0};
    if (report->diagnosis)
        add_findings(&cards, &tally, report->diagnosis);
    else
        add_failures(&cards, &tally, report);
    add_unmet(&cards, &tally, verdict);
    EACH(chosen, devices)
        for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++)
            add_results(&cards, &tally, chosen, kind);

    open_report(page, report, profile, &tally);
    html(page, cards.text.length ? "<h2>Findings</h2>\n" : "");
    text_add(&page->text, text_finish(&cards.text, arena));
    add_background(page, report, profile);
    column_list columns = {0};
    EACH(device, profile->devices)
        LIST_ADD(arena, columns,
                 (struct column){.caption =
                                     arena_printf(arena, "%d:%d %s", device->platform->number,
                                                  device->number, part_name(device->platform, "")),
                                 .device = device});
    if (columns.count)
        html_controls(page);
    html_table(page, &focus, &columns, false);
    close_document(page);
}
