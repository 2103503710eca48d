/* --require. */
#include "clinfo/mode_json.h"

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
        json_put_text(json, "detail", run_outcome_text(arena, device, term->run, workload));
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
