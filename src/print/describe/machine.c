/* What a page of one machine has beside its mode's own blocks. */
#include "clinfo/print_comparison.h"

#include "clinfo/application.h"
#include "clinfo/pasted.h"

static void describe_background(struct block *parent, const struct report *report,
                                const struct profile *profile)
{
    struct arena *arena = parent->arena;
    struct block *fold = doc_block(parent, BLOCK_FOLD, "Platforms, loader and host");
    fold->open = !profile->devices.count;
    if (report->pasted)
        doc_text(fold, arena_printf(arena, "read as %s", pasted_summary(arena, report)));
    EACH(platform, profile->platforms)
        doc_text(fold,
                 arena_printf(arena, "platform %s: %zu device%s%s", part_title(arena, platform),
                              platform->device_count, plural(platform->device_count),
                              platform->lacks_some ? " listed" : ""));
    EACH_PROP_OF(id, SCOPE_ROOT)
        if (prop_is_query(id) && value_of(&report->root, id))
            doc_text(fold, arena_printf(arena, "%s: %s", props[id].label,
                                        brief_text(arena, &report->root, id)));
    for (size_t i = 0; profile->host && i < profile->host->count; i++)
        doc_text(fold, arena_printf(arena, "%s: %s", profile->host->items[i].subject,
                                    profile->host->items[i].text));
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++)
        if (run_time(report, kind))
            doc_text(fold, arena_printf(arena, "%s run at %s", run_suites[kind].name,
                                        run_time(report, kind)));
    parent->children.count -= !fold->children.count;
    if (report->messages)
        doc_block(doc_block(parent, BLOCK_FOLD, "What the drivers printed"), BLOCK_CODE,
                  report->messages);
}

enum { FEW_ROWS = 24 };

static bool shown_rows_only(const struct request *request)
{
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        if (prop_is_query(id) && (request->wants[id] & WANT_SHOWN))
            return true;
    return false;
}

/* A listing shows what it was told to; any other mode, what it has asked for. */
static struct focus focus_for(const struct request *request)
{
    struct focus focus = focus_on_everything(request, true);
    unsigned want = shown_rows_only(request) ? WANT_SHOWN : WANT_ASKED;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        focus.rows[id] =
            (prop_is_query(id) || id == P_IMAGE_FORMATS) && (request->wants[id] & want);
    return focus;
}

static void count_problems(struct block *body)
{
    size_t counts[RED + 1] = {0};
    block_list blocks = children_in(body, SINK_HTML);
    EACH(block, blocks)
        counts[(*block)->colour] += (*block)->kind == BLOCK_CARD;
    const struct block *verdict = verdict_in(body, SINK_HTML);
    if ((counts[RED] || counts[YELLOW]) && !(verdict && verdict->colour == RED))
        doc_verdict(body, counts[RED] ? RED : YELLOW,
                    arena_printf(body->arena, "%zu error%s, %zu warning%s.", counts[RED],
                                 plural(counts[RED]), counts[YELLOW], plural(counts[YELLOW])));
}

void name_page(struct document *document, const struct report *report,
               const struct profile *profile)
{
    struct arena *arena = document->body.arena;
    const struct target_brief *target = brief_of_target(report);
    document->kind =
        target ? arena_printf(arena, "OpenCL diagnosis of %s", target->name) : "OpenCL report";
    document->title = profile->devices.count || profile_lacks_some(profile)
                          ? hardware_text(arena, profile, false)
                          : "No OpenCL device";
}

void describe_machine(struct document *document, const struct report *report,
                      const struct request *request)
{
    struct block *body = &document->body;
    struct arena *arena = body->arena;
    struct sheet sheet = {.focus = focus_for(request)};
    const struct profile *profile =
        profile_of(&(struct pool){.focus = &sheet.focus, .kept.arena = arena}, report);
    name_page(document, report, profile);
    if (!report->diagnosis)
        count_problems(body);
    describe_background(body, report, profile);
    EACH(device, profile->devices)
        LIST_ADD(arena, sheet.columns,
                 (struct column){.caption =
                                     arena_printf(arena, "%d:%d %s", device->platform->number,
                                                  device->number, part_name(device->platform, "")),
                                 .device = device});
    size_t rows = 0;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        rows += sheet.focus.rows[id];
    /* As for -l and --prop, where the sheet is all that was asked for. */
    bool is_short = rows <= FEW_ROWS && shown_rows_only(request);
    if (sheet.columns.count)
        doc_sheet(body, sheet)->open = is_short;
}
