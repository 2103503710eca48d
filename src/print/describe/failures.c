/* How the drivers failed. */
#include "clinfo/print.h"

static bool is_repeat(const struct failure *a, const struct failure *b)
{
    return a->place.platform == b->place.platform && a->place.item == b->place.item &&
           a->kind == b->kind && a->code == b->code && a->place.device != NOWHERE;
}

void print_failures(struct page *page, const struct report *report, bool with_messages)
{
    if (with_messages && report->messages)
        page_block(page, 0, report->messages);
    for (size_t i = 0, repeats; i < report->failures.count; i += 1 + repeats) {
        const struct failure *failure = &report->failures.items[i];
        for (repeats = 0;
             i + 1 + repeats < report->failures.count && is_repeat(failure, failure + 1 + repeats);)
            repeats++;
        page_add(page, PLAIN, "clinfo: %s", failure_text(page->arena, failure));
        if (repeats)
            page_add(page, PLAIN, " (and on %zu more device%s)", repeats, plural(repeats));
        page_end_line(page);
        if (failure->detail)
            page_block(page, 2, failure->detail);
    }
    if (report->separated && report->platforms.count)
        text_add(&page->text,
                 "clinfo: the drivers were loaded one at a time, so platform numbers and "
                 "NULL-platform behavior may differ from an application's\n");
}

static struct block *describe_failure(struct block *parent, const char *text, const char *detail)
{
    struct block *card = doc_line(parent, RED, "failure", text);
    card->kind = BLOCK_CARD;
    card->only = SINK_PAGES;
    if (detail)
        doc_block(card, BLOCK_CODE, detail);
    return card;
}

void describe_failures(struct block *parent, const struct report *report)
{
    const char *loader_error = text_of(&report->root, P_LOADER_ERROR, NULL);
    if (loader_error)
        describe_failure(parent, "The OpenCL loader is missing or unusable", loader_error);
    EACH(failure, report->failures) {
        const char *text = failure_text(parent->arena, failure);
        describe_failure(parent, text, failure->detail)->test =
            (struct test_case){"drivers", failure->call, CASE_FAILED, text, NULL};
    }
}
