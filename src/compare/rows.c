/* Compares the rows and the outcomes of two parts. */
#include "internal.h"

#include "clinfo/equality.h"

#include <stdlib.h>
#include <string.h>

int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static string_list missing_from(struct arena *arena, const string_list *items,
                                const string_list *others)
{
    const char **sorted = arena_array(arena, others->count + 1, sizeof *sorted);
    for (size_t i = 0; i < others->count; i++)
        sorted[i] = others->items[i];
    qsort(sorted, others->count, sizeof *sorted, by_text);
    string_list missing = {0};
    EACH(item, *items)
        if (!bsearch(item, sorted, others->count, sizeof *sorted, by_text))
            LIST_ADD(arena, missing, *item);
    return missing;
}

/* PoCL 7 lists some features twice. */
static string_list without_repeats(struct arena *arena, string_list items)
{
    if (items.count)
        qsort(items.items, items.count, sizeof *items.items, by_text);
    string_list kept = {0};
    EACH(item, items)
        if (item == items.items || strcmp(item[0], item[-1]) != 0)
            LIST_ADD(arena, kept, *item);
    return kept;
}

bool row_is_set(enum prop_id id)
{
    const struct prop *prop = &props[id];
    return id == P_IMAGE_FORMATS || (prop->flags & PROP_WORD_LIST) || prop->format == FORMAT_BITS ||
           prop->format == FORMAT_BIT_TABLE || prop->format == FORMAT_ENUMS ||
           prop->format >= FORMAT_WORDS;
}

static string_list names_in(struct arena *arena, const struct answer *answer)
{
    string_list names = {0};
    for (size_t i = 0; i < answer->text_count; i++)
        LIST_ADD(arena, names, answer->texts[i]);
    return names;
}

static const char *image_uses_text(struct arena *arena, uint64_t uses)
{
    string_list list = {0};
    for (size_t type = 0; type < IMAGE_TYPE_COUNT; type++)
        for (size_t access = 0; access < IMAGE_ACCESS_COUNT; access++)
            if (uses & image_use_bit(type, access))
                LIST_ADD(arena, list,
                         arena_printf(arena, "%s %s", image_type_names[type],
                                      image_access_names[access]));
    return arena_printf(arena, " (%s)", joined(arena, &list, "; "));
}

/* The formats that `other` lacks, and for those that it has, the uses that it lacks. */
static string_list image_formats_beyond(struct arena *arena, const struct answer *formats,
                                        const struct answer *other)
{
    struct lookup others = {.arena = arena};
    string_list items = {0};
    for (size_t i = 0; i < other->count; i += IMAGE_FORMAT_FIELDS)
        *lookup_slot(&others, &other->numbers[i], 2 * sizeof(uint64_t)) =
            (void *)&other->numbers[i + 2];
    for (size_t i = 0; i < formats->count; i += IMAGE_FORMAT_FIELDS) {
        const uint64_t *format = &formats->numbers[i];
        const uint64_t *uses = *lookup_slot(&others, format, 2 * sizeof(uint64_t));
        if (!uses || (format[2] & ~*uses))
            LIST_ADD(arena, items,
                     arena_printf(arena, "%s %s%s",
                                  enum_name(arena, &channel_order_names, format[0], SYMBOLS),
                                  enum_name(arena, &channel_type_names, format[1], SYMBOLS),
                                  uses ? image_uses_text(arena, format[2] & ~*uses) : ""));
    }
    return items;
}

static string_list items_of(struct arena *arena, const struct object *object, enum prop_id id,
                            const struct answer *other)
{
    const struct answer *answer = value_of(object, id);
    string_list items = {0};
    if (!answer)
        return items;
    /* The peer's JSON has the wrong capabilities for queue families. */
    if (props[id].format == FORMAT_QUEUE_FAMILIES && (answer->partial || other->partial))
        return names_in(arena, answer);
    if (id == P_IMAGE_FORMATS)
        return image_formats_beyond(arena, answer, other);
    if (props[id].format == FORMAT_BITS || props[id].format == FORMAT_BIT_TABLE)
        return bit_names(arena, props[id].names,
                         answer->numbers[0] & ~(uint64_t)other->unknown_bits, WORDS);
    if (props[id].format != FORMAT_NAME_VERSIONS)
        return value_items(arena, object, id, WORDS);
    string_list names = names_in(arena, answer);
    string_list other_names = names_in(arena, other);
    string_list own = missing_from(arena, &names, &other_names);
    for (size_t i = 0, next_own = 0; i < answer->count; i++) {
        bool is_own = next_own < own.count && own.items[next_own] == answer->texts[i];
        next_own += is_own;
        /* A name that came or went shows in the plain list already; and a partial list may hold
         * only one of a name's versions. */
        if (is_own && id == P_CL_DEVICE_OPENCL_C_FEATURES)
            LIST_ADD(arena, items, answer->texts[i]);
        else if (is_own ? !props[id].ordered_by : !other->partial)
            LIST_ADD(arena, items,
                     arena_printf(arena, "%s %s", answer->texts[i],
                                  version_text(arena, answer->numbers[i])));
    }
    return items;
}

/* What `own` surely has, and `other` surely lacks. */
static string_list items_beyond(struct arena *arena, const struct object *own,
                                const struct object *other, enum prop_id id)
{
    struct answer as_if_whole = *answer_of(own, id);
    if (answer_of(other, id)->cut)
        return (string_list){0};
    as_if_whole.partial &= props[id].format != FORMAT_NAME_VERSIONS;
    string_list sure = items_of(arena, own, id, answer_of(other, id));
    string_list possible = items_of(arena, other, id, &as_if_whole);
    if (id == P_IMAGE_FORMATS)
        return sure;
    return without_repeats(arena, missing_from(arena, &sure, &possible));
}

static string_list copied(struct arena *arena, string_list list)
{
    string_list copy = {0};
    EACH(item, list)
        LIST_ADD(arena, copy, arena_copy(arena, *item));
    return copy;
}

static bool values_differ(struct arena *arena, const struct object *old, const struct object *new,
                          enum prop_id id)
{
    const struct answer *first = answer_of(old, id);
    const struct answer *second = answer_of(new, id);
    const char *a = raw_text(arena, old, id);
    const char *b = raw_text(arena, new, id);
    if (first->respaced || second->respaced) {
        a = single_spaced(arena, a);
        b = single_spaced(arena, b);
    }
    return strcmp(a, b) != 0 && !(first->cut && starts_with(b, a)) &&
           !(second->cut && starts_with(a, b));
}

bool row_differs(struct arena *arena, const struct traits *old, const struct traits *new,
                 enum prop_id id, struct change *change)
{
    old = old->rounded;
    new = new->rounded;
    const struct kept_answer *a = kept_answer_of(old, id);
    const struct kept_answer *b = kept_answer_of(new, id);
    if (a == b || !a || !b || answers_equal(&a->answer, &b->answer))
        return false;
    /* Other programs ask for some rows that this one sees no reason to. */
    if ((a->unadvertised && b->answer.state == ANSWER_NOT_APPLICABLE) ||
        (b->unadvertised && a->answer.state == ANSWER_NOT_APPLICABLE))
        return false;
    if (answer_failed(&a->answer) || answer_failed(&b->answer) ||
        (!row_is_set(id) && a->answer.state != b->answer.state))
        return true;
    struct arena scratch = {0};
    string_list added = {0};
    string_list removed = {0};
    if (row_is_set(id)) {
        added = items_beyond(&scratch, &new->object, &old->object, id);
        removed = items_beyond(&scratch, &old->object, &new->object, id);
    }
    bool differs = row_is_set(id) ? added.count || removed.count
                                  : values_differ(&scratch, &old->object, &new->object, id);
    if (change) {
        change->added = copied(arena, added);
        change->removed = copied(arena, removed);
    }
    arena_free(&scratch);
    return differs;
}

bool outcomes_differ(const struct result *a, const struct result *b)
{
    if (a && b)
        return a->status != b->status;
    return (a && a->status == TASK_FAILED) || (b && b->status == TASK_FAILED);
}

static bool some_outcome_differs(const struct traits *own, const struct traits *other)
{
    EACH(outcome, own->outcomes)
        if (outcomes_differ(outcome, outcome_like(&(struct part){.traits = other}, outcome)))
            return true;
    return false;
}

bool traits_agree(const struct focus *focus, const struct traits *a, const struct traits *b)
{
    if (a->rounded == b->rounded)
        return true;
    EACH_PROP_OF(id, a->object.scope)
        if (focus->rows[id] && row_differs(NULL, a, b, id, NULL))
            return false;
    return !some_outcome_differs(a, b) && !some_outcome_differs(b, a);
}

uint32_t value_hash(const struct object *object, enum prop_id id)
{
    const struct answer *answer = value_of(object, id);
    if ((answer && answer_is_incomplete(answer)) || id == P_IMAGE_FORMATS ||
        props[id].format > FORMAT_WORDS)
        return 0;
    struct arena scratch = {0};
    string_list items = {0};
    if (answer && row_is_set(id))
        items = without_repeats(&scratch, value_items(&scratch, object, id, WORDS));
    else if (answer)
        LIST_ADD(&scratch, items, raw_text(&scratch, object, id));
    const char *text = single_spaced(&scratch, joined(&scratch, &items, " "));
    uint32_t hash = hash_of(text, strlen(text)) | 1;
    arena_free(&scratch);
    return hash;
}
