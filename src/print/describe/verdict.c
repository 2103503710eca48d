/* --require: which devices meet the conditions, and why the others do not. */
#include "../rows.h"

#include <string.h>

static const char *outcome_text(struct arena *arena, const struct device *device,
                                const struct term *term)
{
    result_list results = results_of(device, term->run);
    const struct result *one =
        term->workload ? result_named(device, term->run, term->workload->id) : NULL;
    if (one)
        return result_text(arena, one);
    if (term->workload || !results.count)
        return arena_printf(arena, "unknown: --%s was not run on this device",
                            run_suites[term->run].name);
    size_t failed = count_results(results, TASK_FAILED);
    EACH(result, results)
        if (!results_pass(results) && result->status == (failed ? TASK_FAILED : TASK_SKIPPED))
            return arena_printf(arena, "%s %s%s", result->workload->id, result_text(arena, result),
                                failed > 1 ? arena_printf(arena, " (and %zu more)", failed - 1)
                                           : "");
    return task_status_names[TASK_PASSED];
}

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
        return outcome_text(arena, chosen->device, term);
    const struct object *object = owner_of(chosen->platform, chosen->device, term->id);
    enum prop_id id = row_in_force(object, term->id);
    if (state_of(object, id) != ANSWER_VALUE)
        return brief_text(arena, object, id);
    bool has_bar = term->text && !term->quoted && strchr(term->text, '|');
    return arena_printf(arena, "%s%s", value_text(arena, object, id, term),
                        has_bar ? " (this | is a part of the text; it joins only whole conditions)"
                                : "");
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

static void put_result_term(json_object *json, struct arena *arena, const struct device *device,
                            const struct term *term)
{
    const struct workload *workload = term->workload;
    result_list results = results_of(device, term->run);
    const struct result *one = workload ? result_named(device, term->run, workload->id) : NULL;
    bool known = workload ? one && one->workload == workload && (!workload->unit || has_figure(one))
                          : results.count;
    json_put_text(json, "property",
                  arena_printf(arena, "%s%s%s", run_suites[term->run].name, workload ? "." : "",
                               workload ? workload->id : ""));
    json_put_text(json, "state",
                  answer_state_names[known                         ? ANSWER_VALUE
                                     : !one                        ? ANSWER_NOT_ASKED
                                     : one->status == TASK_SKIPPED ? ANSWER_NOT_APPLICABLE
                                                                   : ANSWER_ERROR]);
    if (known && workload && workload->unit) {
        json_put(json, "actual", json_figure(one->value));
        json_put_text(json, "unit", workload->unit);
    } else {
        json_put(json, "actual",
                 known ? json_object_new_boolean(one ? one->status == TASK_PASSED
                                                     : results_pass(results))
                       : NULL);
        json_put_text(json, "detail", outcome_text(arena, device, term));
    }
}

static void put_term(json_object *json, struct arena *arena, const struct chosen *chosen,
                     const struct term *term)
{
    if (term->id == PROP_COUNT) {
        put_result_term(json, arena, chosen->device, term);
        return;
    }
    const struct object *object = owner_of(chosen->platform, chosen->device, term->id);
    enum prop_id id = row_in_force(object, term->id);
    json_put_text(json, "property", props[id].name);
    json_put_text(json, "state", answer_state_names[state_of(object, id)]);
    json_put(json, "actual", value_of(object, id) ? value_to_json(arena, object, id) : NULL);
}

/* With alternatives, "property", "state" and "actual" are of the first that holds, or else the
 * first. */
static void put_condition(json_object *json, struct arena *arena, const struct chosen *chosen,
                          const struct condition *condition)
{
    const struct term *holding = NULL;
    EACH(term, condition->terms)
        if (!holding && term_holds(term, chosen->platform, chosen->device))
            holding = term;
    json_put_text(json, "condition", condition->source);
    json_put_bool(json, "passed", holding);
    put_term(json, arena, chosen, holding ? holding : condition->terms.items);
    if (condition->terms.count == 1)
        return;
    json_object *alternatives = json_put_array(json, "alternatives");
    EACH(term, condition->terms) {
        json_object *each = json_append_object(alternatives);
        json_put_text(each, "condition", term->source);
        json_put_bool(each, "passed", term_holds(term, chosen->platform, chosen->device));
        put_term(each, arena, chosen, term);
    }
}

void add_verdict_json(json_object *root, struct arena *arena, const struct verdict *verdict)
{
    json_object *json = json_put_object(root, "verdict");
    json_put_bool(json, "passed", verdict->matching >= verdict->required);
    json_put_int(json, "matching", (int64_t)verdict->matching);
    json_put_int(json, "required", (int64_t)verdict->required);
    json_object *devices = json_put_array(json, "devices");
    EACH(device, verdict->devices) {
        json_object *entry = device_to_json(&device->chosen);
        json_put_bool(entry, "passed", !device->unmet.count);
        json_object *conditions = json_put_array(entry, "conditions");
        EACH(condition, *verdict->conditions)
            put_condition(json_append_object(conditions), arena, &device->chosen, condition);
        json_object_array_add(devices, entry);
    }
}
