/* Failures and findings as JSON, both ways. */
#include "problems_json.h"

#include "fields.h"
#include "json_values.h"

#include <string.h>

static const char *const code_keys[FAILURE_KIND_COUNT] = {[FAILURE_ERROR] = "code",
                                                          [FAILURE_CRASH] = "signal",
                                                          [FAILURE_EXIT] = "status",
                                                          [FAILURE_TIMEOUT] = "limit_ms"};

static void put_failure(json_object *json, const struct failure *failure)
{
    struct arena scratch = {0};
    struct place place = failure->place;
    json_put_text(json, "message", failure_text(&scratch, failure));
    json_put_text(json, "kind", failure_kind_names[failure->kind]);
    if (code_keys[failure->kind])
        json_put_int(json, code_keys[failure->kind], failure->code);
    json_put_text(json, "call", failure->call);
    if (place.item < PROP_COUNT)
        json_put_text(json, prop_is_query(place.item) ? "query" : "step", props[place.item].name);
    if (place.platform != NOWHERE)
        json_put_int(json, "platform", place.platform);
    if (place.device != NOWHERE)
        json_put_int(json, "device", place.device);
    if (place.offline)
        json_put_bool(json, "offline", true);
    if (place.forced)
        json_put_bool(json, "unadvertised", true);
    json_put_text(json, "icd", failure->icd);
    json_put_text(json, "library", failure->library);
    json_put_text(json, "crashed_in", failure->crashed_in);
    if (failure->still_busy)
        json_put_bool(json, "still_busy", true);
    json_put_text(json, "only_beside", failure->beside);
    json_put_text(json, "detail", failure->detail);
    arena_free(&scratch);
}

void add_failures_json(json_object *root, const struct report *report)
{
    json_object *array = report->failures.count ? json_put_array(root, "failures") : NULL;
    EACH(failure, report->failures)
        put_failure(json_append_object(array), failure);
    if (report->separated)
        json_put_bool(root, "numbering_may_differ", true);
    json_put_text(root, "loader_error", text_of(&report->root, P_LOADER_ERROR, NULL));
    json_put_text(root, "driver_messages", report->messages);
}

void add_diagnosis_json(json_object *root, const struct diagnosis *diagnosis)
{
    json_object *array = json_put_array(root, "findings");
    EACH(finding, diagnosis->findings) {
        json_object *json = json_append_object(array);
        json_put_text(json, "id", finding->id);
        json_put_text(json, "severity", severity_names[finding->severity]);
        json_put_text(json, "summary", finding->summary);
        json_put(json, "evidence", json_texts(&finding->evidence));
        json_object *fix = json_put_object(json, "fix");
        json_put_text(fix, "advice", finding->advice ? finding->advice : "");
        json_object *actions = json_put_array(fix, "actions");
        EACH(action, finding->actions)
            json_object_array_add(actions, struct_to_json(&action_shape, action));
        json_put(fix, "commands", json_texts(&finding->commands));
        json_put_bool(fix, "verified", finding->verified);
        json_put_text(fix, "outcome", finding->outcome);
    }
    json_put_text(root, "health", health_names[diagnosis->health]);
    json_put_text(root, "doubt", diagnosis->doubt);
    json_put_text(root, "headline", diagnosis->headline);
    json_object *texts = json_put_array(root, "checked");
    json_object *results = json_put_array(root, "check_results");
    EACH(check, diagnosis->checked) {
        json_object_array_add(texts, json_text(check->text));
        json_object_array_add(results, json_text(check_result_names[check->result]));
    }
    if (diagnosis->ran_no_kernel)
        json_put_bool(root, "ran_no_kernel", true);
    json_put_text(root, "next_command", diagnosis->next_command);
}

size_t name_index(const char *const *names, size_t count, json_object *string)
{
    size_t index = json_object_is_type(string, json_type_string) ? 0 : count;
    while (index < count && strcmp(names[index], json_object_get_string(string)) != 0)
        index++;
    return index;
}

static const char *text_member(struct arena *arena, json_object *json, const char *key)
{
    return text_from_json(arena, member(json, key, json_type_string));
}

static int int_member(json_object *json, const char *key, int otherwise)
{
    json_object *value = key ? member(json, key, json_type_int) : NULL;
    return value ? json_object_get_int(value) : otherwise;
}

static bool flag_member(json_object *json, const char *key)
{
    return json_object_get_boolean(member(json, key, json_type_boolean));
}

/* A row that only a later release knows counts as a workload's, which every view shows. */
static uint16_t item_member(struct arena *arena, json_object *json)
{
    const char *name = text_member(arena, json, "query");
    name = name ? name : text_member(arena, json, "step");
    uint16_t item = name ? 0 : PROP_COUNT;
    while (item < PROP_COUNT && strcmp(props[item].name, name) != 0)
        item++;
    return item;
}

bool read_failures(struct report *report, json_object *root)
{
    struct arena *arena = report->arena;
    json_object *array = member(root, "failures", json_type_array);
    for (size_t i = 0; i < array_length(array); i++) {
        json_object *json = json_object_array_get_idx(array, i);
        size_t kind = name_index(failure_kind_names, FAILURE_KIND_COUNT,
                                 member(json, "kind", json_type_string));
        const char *call = text_member(arena, json, "call");
        if (kind == FAILURE_KIND_COUNT || !call)
            return false;
        LIST_ADD(arena, report->failures,
                 (struct failure){.kind = (enum failure_kind)kind,
                                  .code = int_member(json, code_keys[kind], 0),
                                  .place = {.platform = int_member(json, "platform", NOWHERE),
                                            .device = int_member(json, "device", NOWHERE),
                                            .item = item_member(arena, json),
                                            .offline = flag_member(json, "offline"),
                                            .forced = flag_member(json, "unadvertised")},
                                  .call = call,
                                  .icd = text_member(arena, json, "icd"),
                                  .library = text_member(arena, json, "library"),
                                  .crashed_in = text_member(arena, json, "crashed_in"),
                                  .still_busy = flag_member(json, "still_busy"),
                                  .beside = text_member(arena, json, "only_beside"),
                                  .detail = text_member(arena, json, "detail")});
    }
    report->separated = flag_member(root, "numbering_may_differ");
    report->messages = text_member(arena, root, "driver_messages");
    return true;
}

static string_list texts_member(struct arena *arena, json_object *json, const char *key)
{
    string_list list = {0};
    json_object *array = member(json, key, json_type_array);
    for (size_t i = 0; i < array_length(array); i++) {
        const char *text = text_from_json(arena, json_object_array_get_idx(array, i));
        if (text)
            LIST_ADD(arena, list, text);
    }
    return list;
}

static check_list read_checks(struct arena *arena, json_object *root)
{
    check_list checks = {0};
    string_list texts = texts_member(arena, root, "checked");
    json_object *results = member(root, "check_results", json_type_array);
    for (size_t i = 0; i < texts.count; i++) {
        json_object *word =
            i < array_length(results) ? json_object_array_get_idx(results, i) : NULL;
        size_t result = name_index(check_result_names, CHECK_RESULT_COUNT, word);
        LIST_ADD(arena, checks,
                 (struct check){result < CHECK_RESULT_COUNT ? result : CHECK_FACT, texts.items[i]});
    }
    return checks;
}

static bool read_actions(struct arena *arena, json_object *fix, action_list *actions)
{
    json_object *array = member(fix, "actions", json_type_array);
    for (size_t i = 0; i < array_length(array); i++) {
        struct action action = {0};
        if (!struct_from_json(arena, &action_shape, json_object_array_get_idx(array, i), &action))
            return false;
        LIST_ADD(arena, *actions, action);
    }
    return true;
}

bool read_diagnosis(struct report *report, json_object *root)
{
    struct arena *arena = report->arena;
    json_object *array = member(root, "findings", json_type_array);
    if (!array)
        return true;
    report->diagnosis = arena_array(arena, 1, sizeof *report->diagnosis);
    report->diagnosis->checked = read_checks(arena, root);
    report->diagnosis->headline = text_member(arena, root, "headline");
    report->diagnosis->doubt = text_member(arena, root, "doubt");
    report->diagnosis->ran_no_kernel = flag_member(root, "ran_no_kernel");
    report->diagnosis->next_command = text_member(arena, root, "next_command");
    for (size_t i = 0; i < array_length(array); i++) {
        json_object *json = json_object_array_get_idx(array, i);
        json_object *fix = member(json, "fix", json_type_object);
        size_t severity =
            name_index(severity_names, SEVERITY_COUNT, member(json, "severity", json_type_string));
        struct finding finding = {.id = text_member(arena, json, "id"),
                                  .severity = (enum severity)severity,
                                  .summary = text_member(arena, json, "summary"),
                                  .evidence = texts_member(arena, json, "evidence"),
                                  .advice = text_member(arena, fix, "advice"),
                                  .commands = texts_member(arena, fix, "commands"),
                                  .outcome = text_member(arena, fix, "outcome"),
                                  .verified = flag_member(fix, "verified")};
        if (!finding.id || !finding.summary || severity == SEVERITY_COUNT ||
            !read_actions(arena, fix, &finding.actions))
            return false;
        LIST_ADD(arena, report->diagnosis->findings, finding);
    }
    /* 1.0.0 ran no kernel, and had no key to say so. */
    report->diagnosis->ran_no_kernel |=
        !json_object_object_get(root, "facts") && !json_object_object_get(root, "health");
    settle_health(report->diagnosis);
    return true;
}
