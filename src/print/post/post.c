/* --report: Markdown that fits an issue, and that --from reads back. */
#include "post.h"

#include "clinfo/packed.h"

#include <string.h>

enum {
    /* GitHub takes 65,536 characters, of which some are for the question. */
    MOST_BYTES = 58000,
    LEAST_LISTING_BYTES = 1000,
    FIRST_CUT = 4096,
    MOST_DEVICES = 256,
    LONGEST_TITLE = 120,
    LONGEST_NOTE = 1000,
};

struct post {
    const struct report *report;
    const struct request *request; /* chooses the devices */
    const struct profile *profile;
    const struct verdict *verdict;
    const struct block *ending;
    const char *origin;
    size_t devices_left_out;
};

static struct packed pack(const struct report *report, const struct request *choice, size_t longest)
{
    struct request request = request_for_listing();
    request.devices = choice->devices;
    request.keep = choice->keep;
    request.keep_context = choice->keep_context;
    json_object *saved = report_to_json(report, &request, JSON_SAVED);
    struct packed packed = pack_report(report->arena, saved, longest);
    json_object_put(saved);
    return packed;
}

static void describe_origin(struct block *body, const struct post *post, string_list left_out)
{
    struct arena *arena = body->arena;
    if (post->devices_left_out)
        doc_line(body, YELLOW, "Left out",
                 arena_printf(arena, "the last %zu devices; -d or --select chooses others",
                              post->devices_left_out));
    if (left_out.count)
        doc_line(body, YELLOW, "Left out to fit",
                 abridged(arena, joined(arena, &left_out, ", "), LONGEST_NOTE));
    doc_text(body, arena_printf(arena,
                                "Written by clinfo-ng %s %s, without names, home paths and "
                                "UUIDs. Image formats and the doctor's experiments are only in a "
                                "saved report.",
                                CLINFO_VERSION, post->origin));
}

/* With no `room`, it has no listing. */
static const char *markdown_of(struct arena *arena, const struct post *post, size_t longest,
                               size_t room)
{
    string_list left_out = {0};
    const struct report *report = abridged_report(arena, post->report, longest, &left_out);
    struct packed packed = pack(report, post->request, longest);
    EACH(key, packed.left_out)
        LIST_ADD(arena, left_out, *key);
    struct document document = {.body = {.kind = BLOCK_GROUP, .arena = arena}};
    struct block *body = &document.body;
    name_page(&document, post->report, post->profile);
    document.kind = abridged(arena, document.kind, LONGEST_TITLE);
    document.title = abridged(arena, document.title, LONGEST_TITLE);
    /* Where all works, the devices matter more than the notes, which come last. */
    struct diagnosis first = *report->diagnosis;
    if (first.health == HEALTH_SOUND)
        first.findings.count -= count_findings(&first, SEVERITY_NOTE);
    describe_diagnosis(body, &first);
    /* It also counts the findings that were cut. */
    if (post->ending && post->ending->colour >= verdict_in(body, SINK_MARKDOWN)->colour)
        doc_verdict(body, post->ending->colour, abridged(arena, post->ending->text, LONGEST_NOTE));
    describe_overview(body, report, post->request, post->verdict, longest);
    for (size_t i = first.findings.count; i < report->diagnosis->findings.count; i++)
        describe_finding(body, &report->diagnosis->findings.items[i]);
    describe_origin(body, post, left_out);
    if (room)
        describe_listing(body, report, post->request, post->profile, room);
    struct page page = {.arena = arena};
    print_markdown(&page, &document);
    /* A driver's text must not pass for the data. */
    for (char *at = page.text.data; (at = strstr(at, PACKED_START));)
        *at = '(';
    text_addf(
        &page.text,
        "<details><summary>Data for clinfo --from</summary>\n\n```\n%s\n```\n\n</details>\n\n",
        packed.text);
    return text_finish(&page.text, arena);
}

void print_post(struct page *page, const struct report *report, const struct request *request,
                const struct verdict *verdict, const struct block *ending, const char *origin)
{
    chosen_list devices = request_choose(request, report);
    struct request first = request_for_first(request, report, MOST_DEVICES);
    struct focus focus = focus_on_everything(&first, false);
    struct post post = {
        report,
        &first,
        profile_of(&(struct pool){.focus = &focus, .kept.arena = page->arena}, report),
        verdict,
        ending,
        origin,
        devices.count > MOST_DEVICES ? devices.count - MOST_DEVICES : 0};
    for (size_t longest = MOST_BYTES;;
         longest = longest > FIRST_CUT ? FIRST_CUT : longest * 2 / 3) {
        struct arena scratch = {0};
        size_t size = strlen(markdown_of(&scratch, &post, longest, 0));
        bool is_last = size + LEAST_LISTING_BYTES <= MOST_BYTES || !longest;
        if (is_last)
            text_add(&page->text, markdown_of(&scratch, &post, longest,
                                              size < MOST_BYTES ? MOST_BYTES - size : 1));
        arena_free(&scratch);
        if (is_last)
            return;
    }
}
