/* Keeps one copy of each answer, each set of traits and each list of statements. */
#include "internal.h"

#include <string.h>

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

static void **slot_for_key(struct pool *pool)
{
    return lookup_slot(&pool->kept, pool->key.data, pool->key.length);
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
static struct answer *keep_answer(struct pool *pool, const struct object *object, enum prop_id id)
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
    start_key(&pool->key, KEPT_ANSWER);
    text_add_n(&pool->key, head, sizeof head);
    text_add_n(&pool->key, answer.numbers, answer.count * sizeof *answer.numbers);
    for (size_t i = 0; i < answer.text_count; i++)
        add_to_key(&pool->key, answer.texts[i]);
    void **slot = slot_for_key(pool);
    if (!*slot) {
        struct kept_answer *kept = *slot = arena_array(pool->kept.arena, 1, sizeof *kept);
        *kept =
            (struct kept_answer){answer, unadvertised, unadvertised ? 0 : value_hash(object, id)};
        copy_value(pool->kept.arena, &kept->answer);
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

const struct traits *keep_pooled_traits(struct pool *pool, const struct traits *draft)
{
    static const struct answer unknown;
    struct arena *arena = pool->kept.arena;
    enum scope scope = draft->object.scope;
    size_t size = 0;
    size_t known = draft->outcomes.count;
    EACH_PROP_OF(id, scope) {
        size += sizeof(struct answer *);
        known += kept_answer_of(draft, id) != NULL;
    }
    start_key(&pool->key, KEPT_TRAITS);
    text_add_n(&pool->key, &scope, sizeof scope);
    text_add_n(&pool->key, draft->object.answers, size);
    EACH(outcome, draft->outcomes) {
        add_to_key(&pool->key, outcome->workload->id);
        add_to_key(&pool->key, unit_of(outcome));
        text_add_n(&pool->key, &outcome->status, sizeof outcome->status);
    }
    void **slot = slot_for_key(pool);
    if (!*slot) {
        struct traits *kept = *slot = arena_array(arena, 1, sizeof *kept);
        kept->object = (struct object){
            .scope = scope,
            .answers = memcpy(arena_array(arena, 1, size), draft->object.answers, size),
            .platform_version = &unknown};
        kept->known = known;
        kept->rounded = kept;
        copy_outcomes(arena, kept, draft);
        if (scope == SCOPE_DEVICE)
            LIST_ADD(arena, pool->devices, kept);
    }
    return *slot;
}

const struct traits *keep_traits(struct pool *pool, const struct object *object,
                                 result_list outcomes)
{
    struct answer *answers[PROP_COUNT];
    size_t count = 0;
    EACH_PROP_OF(id, object->scope)
        answers[count++] = is_kept(pool->focus, id) ? keep_answer(pool, object, id) : NULL;
    return keep_pooled_traits(
        pool, &(struct traits){.object = {.scope = object->scope, .answers = answers},
                               .outcomes = outcomes});
}

const statement_list *keep_statements(struct pool *pool, statement_list list)
{
    start_key(&pool->key, KEPT_STATEMENTS);
    EACH(statement, list) {
        add_to_key(&pool->key, statement->subject);
        add_to_key(&pool->key, statement->text);
        text_add_n(&pool->key, &statement->count, sizeof statement->count);
    }
    void **slot = slot_for_key(pool);
    if (!*slot) {
        struct arena *arena = pool->kept.arena;
        statement_list *kept = *slot = arena_array(arena, 1, sizeof *kept);
        EACH(statement, list) {
            struct statement copy = *statement;
            copy.subject = arena_copy(arena, statement->subject);
            copy.text = arena_copy(arena, statement->text);
            LIST_ADD(arena, *kept, copy);
        }
    }
    return *slot;
}
