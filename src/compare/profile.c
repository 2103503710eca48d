/* Reduces a report to its profile. */
#include "parts.h"

#include <string.h>

struct reduction {
    struct pool *pool;
    struct arena *arena; /* the pool's */
    const struct report *report;
    struct text key;
};

enum kept_kind { KEPT_ANSWER, KEPT_TRAITS, KEPT_STATEMENTS };

static void start_key(struct text *key, enum kept_kind kind)
{
    text_truncate(key, 0);
    text_add_n(key, &kind, sizeof kind);
}

static void add_to_key(struct text *key, const char *text)
{
    text_add_n(key, text, strlen(text) + 1);
}

static void **slot_for_key(struct reduction *reduction)
{
    return lookup_slot(&reduction->pool->kept, reduction->key.data, reduction->key.length);
}

static void copy_value(struct arena *arena, struct answer *answer)
{
    uint64_t *numbers = arena_array(arena, answer->count, sizeof *numbers);
    const char **texts = arena_array(arena, answer->text_count, sizeof *texts);
    for (size_t i = 0; i < answer->count; i++)
        numbers[i] = answer->numbers[i];
    for (size_t i = 0; i < answer->text_count; i++)
        texts[i] = arena_copy(arena, answer->texts[i]);
    answer->numbers = numbers;
    answer->texts = texts;
}

/* NULL for a row that is unknown. */
static struct answer *keep_answer(struct reduction *reduction, const struct object *object,
                                  enum prop_id id)
{
    enum answer_state state = state_of(object, id);
    if (state == ANSWER_NOT_ASKED || state == ANSWER_SKIPPED)
        return NULL;
    bool applies = state != ANSWER_NOT_APPLICABLE;
    struct answer answer = applies ? *answer_of(object, id) : (struct answer){.state = state};
    bool unadvertised = applies && gate_of(object, id) == GATE_SHUT;
    const uint32_t head[] = {id,           state,           (uint32_t)answer.error,
                             answer.count, answer.partial,  answer.cut,
                             unadvertised, answer.respaced, answer.unknown_bits};
    start_key(&reduction->key, KEPT_ANSWER);
    text_add_n(&reduction->key, head, sizeof head);
    text_add_n(&reduction->key, answer.numbers, answer.count * sizeof *answer.numbers);
    for (size_t i = 0; i < answer.text_count; i++)
        add_to_key(&reduction->key, answer.texts[i]);
    void **slot = slot_for_key(reduction);
    if (!*slot) {
        struct kept_answer *kept = *slot = arena_array(reduction->arena, 1, sizeof *kept);
        *kept = (struct kept_answer){answer, unadvertised, unadvertised ? 0 : gist_of(object, id)};
        copy_value(reduction->arena, &kept->answer);
    }
    return *slot;
}

/* Beside the rows that count, those that name a part, pair it, or say how many it has. */
static bool is_kept(const struct focus *focus, enum prop_id id)
{
    switch (id) {
    case P_CL_PLATFORM_NAME:
    case P_CL_DEVICE_NAME:
    case P_CL_DEVICE_TYPE:
    case P_CL_ICDL_NAME:
        return true;
    case P_PLATFORM_COUNT:
    case P_DEVICE_COUNT:
        return !request_is_narrowed(focus->request);
    case P_CL_DEVICE_UUID_KHR:
    case P_CL_DEVICE_PCI_BUS_INFO_KHR:
    case P_CL_DEVICE_TOPOLOGY_AMD:
    case P_CL_DEVICE_PCI_BUS_ID_NV:
    case P_CL_DEVICE_PCI_SLOT_ID_NV:
    case P_CL_DEVICE_PCI_DOMAIN_ID_NV:
        return focus->one_machine || focus->rows[id];
    default:
        return focus->rows[id];
    }
}

static const char *unit_of(const struct result *outcome)
{
    return outcome->workload->unit ? outcome->workload->unit : "";
}

static void copy_outcomes(struct arena *arena, struct traits *to, const struct traits *from)
{
    EACH(outcome, from->outcomes) {
        const struct workload *workload = outcome->workload;
        struct workload *copy = arena_array(arena, 1, sizeof *copy);
        copy->id = arena_copy(arena, workload->id);
        copy->title = arena_copy(arena, workload->title);
        copy->unit = workload->unit ? arena_copy(arena, workload->unit) : NULL;
        copy->meaning = workload->meaning ? arena_copy(arena, workload->meaning) : NULL;
        LIST_ADD(arena, to->outcomes,
                 (struct result){.workload = copy, .status = outcome->status, .detail = ""});
    }
}

/* `draft` has the report's own object and outcomes. */
static const struct traits *keep_traits(struct reduction *reduction, const struct traits *draft)
{
    static const struct answer unknown;
    enum scope scope = draft->object.scope;
    struct answer *answers[PROP_COUNT];
    size_t count = 0;
    size_t known = draft->outcomes.count;
    EACH_PROP_OF(id, scope) {
        answers[count] =
            is_kept(reduction->pool->focus, id) ? keep_answer(reduction, &draft->object, id) : NULL;
        known += answers[count++] != NULL;
    }
    size_t size = count * sizeof(struct answer *);
    start_key(&reduction->key, KEPT_TRAITS);
    text_add_n(&reduction->key, &scope, sizeof scope);
    text_add_n(&reduction->key, answers, size);
    EACH(outcome, draft->outcomes) {
        add_to_key(&reduction->key, outcome->workload->id);
        add_to_key(&reduction->key, unit_of(outcome));
        text_add_n(&reduction->key, &outcome->status, sizeof outcome->status);
    }
    void **slot = slot_for_key(reduction);
    if (!*slot) {
        struct traits *kept = *slot = arena_array(reduction->arena, 1, sizeof *kept);
        kept->object = (struct object){
            .scope = scope,
            .answers = memcpy(arena_array(reduction->arena, 1, size), answers, size),
            .platform_version = &unknown};
        kept->known = known;
        copy_outcomes(reduction->arena, kept, draft);
    }
    return *slot;
}

static const statement_list *keep_statements(struct reduction *reduction, statement_list list)
{
    start_key(&reduction->key, KEPT_STATEMENTS);
    EACH(statement, list) {
        add_to_key(&reduction->key, statement->subject);
        add_to_key(&reduction->key, statement->text);
    }
    void **slot = slot_for_key(reduction);
    if (!*slot) {
        struct arena *arena = reduction->arena;
        statement_list *kept = *slot = arena_array(arena, 1, sizeof *kept);
        EACH(statement, list)
            LIST_ADD(arena, *kept,
                     (struct statement){arena_copy(arena, statement->subject),
                                        arena_copy(arena, statement->text), statement->item});
    }
    return *slot;
}

static struct part device_part(struct reduction *reduction, const struct device *device)
{
    static const enum aspect aspects[] = {
        [RUN_SELF_TEST] = ASPECT_SELF_TEST, [RUN_BENCH] = ASPECT_BENCH};
    struct traits draft = {.object = device->object};
    for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
        result_list results = results_of(device, kind);
        if (reduction->pool->focus->aspects & aspects[kind])
            EACH(result, results)
                LIST_ADD(reduction->report->arena, draft.outcomes, *result);
    }
    double *figures = arena_array(reduction->arena, draft.outcomes.count, sizeof *figures);
    for (size_t i = 0; i < draft.outcomes.count; i++)
        figures[i] = has_figure(&draft.outcomes.items[i]) ? draft.outcomes.items[i].value : 0;
    return (struct part){
        .traits = keep_traits(reduction, &draft), .number = device->number, .figures = figures};
}

static void keep_parts(struct reduction *reduction, struct profile *profile)
{
    const struct report *report = reduction->report;
    const struct request *request = reduction->pool->focus->request;
    /* Devices point at their platform, so the list must not move. */
    profile->platforms.items =
        arena_array(reduction->arena, report->platforms.count, sizeof(struct part));
    EACH(platform, report->platforms) {
        if (!request_keeps_platform(request, platform)) {
            profile->loader.lacks_some |= platform->devices_missing;
            continue;
        }
        struct part *part = &profile->platforms.items[profile->platforms.count++];
        *part = (struct part){
            .traits = keep_traits(reduction, &(struct traits){.object = platform->object}),
            .number = platform->number,
            .lacks_some = platform->devices_missing};
        EACH(device, platform->online) {
            if (!request_keeps_device(request, platform, device))
                continue;
            struct part kept = device_part(reduction, device);
            kept.platform = part;
            part->device_count++;
            LIST_ADD(reduction->arena, profile->devices, kept);
        }
    }
}

struct profile *profile_of(struct pool *pool, const struct report *report)
{
    struct reduction reduction = {.pool = pool, .arena = pool->kept.arena, .report = report};
    const struct focus *focus = pool->focus;
    struct arena scratch = {0};
    struct profile *profile = arena_array(reduction.arena, 1, sizeof *profile);
    profile->source = report->source;
    profile->made_null_calls = answer_of(&report->root, P_NULL_DEVICES)->state != ANSWER_NOT_ASKED;
    profile->loader =
        (struct part){.traits = keep_traits(&reduction, &(struct traits){.object = report->root}),
                      .number = NOWHERE,
                      .lacks_some = report->platforms_missing};
    keep_parts(&reduction, profile);
    profile->failures =
        keep_statements(&reduction, focus->aspects & ASPECT_FAILURES
                                        ? failure_statements(&scratch, focus->request, report)
                                        : (statement_list){0});
    if (report->host && (focus->aspects & ASPECT_HOST))
        profile->host = keep_statements(&reduction, host_statements(&scratch, report->host));
    text_free(&reduction.key);
    arena_free(&scratch);
    return profile;
}

const char *part_name(const struct part *part, const char *otherwise)
{
    const struct object *object = &part->traits->object;
    return text_of(object, scope_start(object->scope), otherwise);
}

const struct result *outcome_like(const struct part *device, const struct result *outcome)
{
    const struct workload *wanted = outcome->workload;
    EACH(own, device->traits->outcomes)
        if (strcmp(own->workload->id, wanted->id) == 0 &&
            strcmp(unit_of(own), unit_of(outcome)) == 0)
            return own;
    return NULL;
}

double figure_of(const struct part *device, const struct result *outcome)
{
    return outcome ? device->figures[outcome - device->traits->outcomes.items] : 0;
}

bool profile_lacks_some(const struct profile *profile)
{
    EACH(platform, profile->platforms)
        if (platform->lacks_some)
            return true;
    return profile->loader.lacks_some;
}
