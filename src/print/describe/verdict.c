/* --require: which devices meet the conditions, and why the others do not. */
#include "../rows.h"

#include <string.h>

static const char *value_text(struct arena *arena, const struct object *object, enum prop_id id,
                              const struct term *term)
{
    const struct answer *answer = answer_of(object, id);
    bool is_long_list =
        (props[id].flags & PROP_WORD_LIST) || props[id].format == FORMAT_NAME_VERSIONS;
    if (answer_is_incomplete(answer) || (answer->partial && term->op >= OP_CONTAINS))
        return arena_printf(arena, "%s%sthe file has only a part of the value",
                            is_long_list ? "" : brief_text(arena, object, id),
                            is_long_list ? "" : "; ");
    if (is_long_list)
        return term->op == OP_UNEQUAL || term->op == OP_LACKS ? "present" : "absent";
    return props[id].format == FORMAT_BYTES ? human_text(arena, object, id)
                                            : brief_text(arena, object, id);
}

static const char *term_text(struct arena *arena, const struct chosen *chosen,
                             const struct term *term)
{
    if (term->id == PROP_COUNT)
        return run_outcome_text(arena, chosen->device, term->run, term->workload);
    const struct object *object = owner_of(chosen->platform, chosen->device, term->id);
    enum prop_id id = row_in_force(object, term->id);
    if (state_of(object, id) != ANSWER_VALUE)
        return brief_text(arena, object, id);
    const char *remark = term_remark(arena, term, chosen);
    const char *value = value_text(arena, object, id, term);
    return remark ? arena_printf(arena, "%s (%s)", value, remark) : value;
}

/* What the device has, where it fails the condition. */
static const char *unmet_text(struct arena *arena, const struct chosen *chosen,
                              const struct condition *condition)
{
    string_list texts = {0};
    EACH(term, condition->terms) {
        const char *text = term_text(arena, chosen, term);
        if (!list_has(&texts, text))
            LIST_ADD(arena, texts, text);
    }
    return joined(arena, &texts, "; ");
}

static const char *verdict_text(struct arena *arena, const struct verdict *verdict)
{
    if (!verdict->devices.count)
        return verdict->why_none ? verdict->why_none
                                 : "there is no OpenCL device; run clinfo --doctor to see why";
    return arena_printf(arena, "%zu of %zu device%s match%s (%zu required)", verdict->matching,
                        verdict->devices.count, plural(verdict->devices.count),
                        verdict->matching == 1 || verdict->devices.count == 1 ? "es" : "",
                        verdict->required);
}

/* A line for each device that fails the condition, or any condition if that is NULL. */
static const char *unmet_lines(struct arena *arena, const struct verdict *verdict,
                               const struct condition *only)
{
    struct text text = {0};
    EACH(device, verdict->devices)
        EACH(unmet, device->unmet)
            if (!only || *unmet == only)
                text_addf(&text, "%s: %s: %s\n",
                          device_title(arena, device->chosen.platform, device->chosen.device),
                          (*unmet)->source, unmet_text(arena, &device->chosen, *unmet));
    return text.length ? text_finish(&text, arena) : NULL;
}

static void add_case(struct block *parent, const char *name, const struct verdict *verdict,
                     const struct condition *only)
{
    bool passed = verdict->matching >= verdict->required;
    doc_case(parent, (struct test_case){"require", name, passed ? CASE_PASSED : CASE_FAILED,
                                        verdict_text(parent->arena, verdict),
                                        passed ? NULL : unmet_lines(parent->arena, verdict, only)});
}

/* A condition fails when too few devices meet it. As they must all hold on the same devices, the
 * whole has a case too, unless that would say the same. */
static void add_cases(struct block *parent, const struct verdict *verdict)
{
    EACH(condition, *verdict->conditions) {
        struct verdict alone = *verdict;
        alone.matching = 0;
        EACH(device, verdict->devices)
            alone.matching += !is_unmet(device, condition);
        add_case(parent, condition->source, &alone, condition);
    }
    if (verdict->conditions->count != 1)
        add_case(parent,
                 arena_printf(parent->arena, "%sat least %zu device%s",
                              verdict->conditions->count ? "all conditions, on " : "",
                              verdict->required, plural(verdict->required)),
                 verdict, NULL);
}

static void describe_devices(struct block *parent, const struct verdict *verdict,
                             bool with_matching)
{
    struct arena *arena = parent->arena;
    bool passed = verdict->matching >= verdict->required;
    struct block *card = doc_line(parent, passed ? GREEN : RED, passed ? "ok" : "not met",
                                  verdict_text(arena, verdict));
    card->kind = BLOCK_CARD;
    EACH(device, verdict->devices) {
        if (device->unmet.count ? passed : !with_matching)
            continue;
        struct block *line = doc_line(
            card, PLAIN, device_title(arena, device->chosen.platform, device->chosen.device),
            device->unmet.count ? "fails" : "matches");
        EACH(condition, device->unmet)
            doc_line(line, PLAIN, (*condition)->source,
                     unmet_text(arena, &device->chosen, *condition));
    }
}

void describe_verdict(struct block *parent, const struct verdict *verdict)
{
    describe_devices(parent, verdict, true);
    add_cases(parent, verdict);
}

void print_shortfall(struct page *page, const struct verdict *verdict)
{
    struct block all = {.kind = BLOCK_GROUP, .arena = page->arena};
    describe_devices(&all, verdict, false);
    print_text(page, &all);
}
