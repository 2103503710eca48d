/* Cuts down what a driver or a program has made too long for a post. */
#include "post.h"

#include "clinfo/application.h"

#include <string.h>

enum { SHORTEST_TEXT = 40, FEWEST_ITEMS = 2, BYTES_AN_ITEM = 16, LONGER_IF_PROSE = 4 };

struct abridger {
    struct arena *arena;
    size_t longest;
    size_t most_items;
    string_list *left_out;
};

static void note(const struct abridger *abridger, const char *what)
{
    if (!list_has(abridger->left_out, what))
        LIST_ADD(abridger->arena, *abridger->left_out, what);
}

static void cut_text(const struct abridger *abridger, const char **text)
{
    if (!*text || strlen(*text) <= abridger->longest)
        return;
    *text = abridged(abridger->arena, *text, abridger->longest);
    note(abridger, "the ends of long texts");
}

/* Returns a copy of the items that are kept. */
static void *cut_list(const struct abridger *abridger, const void *items, size_t *count,
                      size_t size, const char *what)
{
    if (*count > abridger->most_items) {
        note(abridger, what);
        *count = abridger->most_items;
    }
    return *count ? memcpy(arena_array(abridger->arena, *count, size), items, *count * size) : NULL;
}
#define CUT_LIST(abridger, list, what)                                                             \
    ((list).items = cut_list(abridger, (list).items, &(list).count, sizeof *(list).items, what))

static void cut_finding(const struct abridger *abridger, struct finding *finding)
{
    cut_text(abridger, &finding->id);
    cut_text(abridger, &finding->summary);
    cut_text(abridger, &finding->advice);
    cut_text(abridger, &finding->outcome);
    CUT_LIST(abridger, finding->evidence, "some evidence");
    EACH(line, finding->evidence)
        cut_text(abridger, line);
    /* A part of a fix could do harm. */
    if (strlen(joined(abridger->arena, &finding->commands, "\n")) > abridger->longest) {
        *finding = (struct finding){.id = finding->id,
                                    .severity = finding->severity,
                                    .summary = finding->summary,
                                    .evidence = finding->evidence};
        note(abridger, "long fixes");
    }
}

static struct diagnosis *cut_diagnosis(const struct abridger *abridger,
                                       const struct diagnosis *whole)
{
    struct diagnosis *diagnosis = arena_array(abridger->arena, 1, sizeof *diagnosis);
    *diagnosis = *whole;
    cut_text(abridger, &diagnosis->headline);
    cut_text(abridger, &diagnosis->doubt);
    cut_text(abridger, &diagnosis->next_command);
    CUT_LIST(abridger, diagnosis->findings, "the last findings");
    EACH(finding, diagnosis->findings)
        cut_finding(abridger, finding);
    CUT_LIST(abridger, diagnosis->checked, "the last checks");
    EACH(check, diagnosis->checked)
        cut_text(abridger, &check->text);
    return diagnosis;
}

struct report *abridged_report(struct arena *arena, const struct report *report, size_t longest,
                               string_list *left_out)
{
    struct abridger abridger = {arena, SHORTEST_TEXT + LONGER_IF_PROSE * longest,
                                FEWEST_ITEMS + longest * LONGER_IF_PROSE / BYTES_AN_ITEM, left_out};
    struct report *copy = arena_array(arena, 1, sizeof *copy);
    *copy = *report;
    copy->arena = arena;
    copy->platforms.count = report_platform_count(report);
    copy->machine = NULL;
    copy->application = NULL;
    copy->target = brief_of_target(report);
    if (copy->target) {
        struct target_brief *cut = arena_array(arena, 1, sizeof *cut);
        *cut = *copy->target;
        cut_text(&abridger, &cut->name);
        cut_text(&abridger, &cut->doubt);
        copy->target = cut;
    }
    copy->diagnosis = cut_diagnosis(&abridger, report->diagnosis);
    cut_text(&abridger, &copy->messages);
    CUT_LIST(&abridger, copy->failures, "the last failures");
    EACH(failure, copy->failures) {
        const char **texts[] = {&failure->call, &failure->icd, &failure->library, &failure->beside,
                                &failure->detail};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            cut_text(&abridger, texts[i]);
    }
    return copy;
}

struct request request_for_first(const struct request *request, const struct report *report,
                                 size_t most)
{
    chosen_list devices = request_choose(request, report);
    struct request first = *request;
    if (devices.count <= most)
        return first;
    first.devices.items = NULL;
    first.devices.count = 0;
    devices.count = most;
    EACH(chosen, devices)
        LIST_ADD(report->arena, first.devices,
                 (struct device_number){chosen->platform->number, chosen->device->number});
    return first;
}

void abridge_blocks(struct block *block, size_t longest)
{
    if (block->text)
        block->text = abridged(block->arena, block->text, SHORTEST_TEXT + longest);
    for (size_t i = 0; block->kind == BLOCK_TABLE && i < block->table->cells.count; i++)
        block->table->cells.items[i] =
            abridged(block->arena, block->table->cells.items[i], SHORTEST_TEXT + longest);
    EACH(child, block->children)
        abridge_blocks(*child, longest);
}
