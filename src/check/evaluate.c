/* Holds conditions against devices. */
#include "clinfo/check.h"

#include <ctype.h>
#include <string.h>

static bool order_satisfies(enum operator_kind op, int order)
{
    switch (op) {
    case OP_EQUAL:
        return order == 0;
    case OP_UNEQUAL:
        return order != 0;
    case OP_LESS:
        return order < 0;
    case OP_AT_MOST:
        return order <= 0;
    case OP_MORE:
        return order > 0;
    default:
        return order >= 0;
    }
}

static bool numbers_hold(const struct condition *condition, const struct answer *answer)
{
    const struct prop *prop = &props[condition->id];
    /* Flipping the sign bit gives signed numbers the order of unsigned ones. */
    uint64_t sign = prop->wire == WIRE_INT ? UINT64_C(1) << 31 : 0;
    for (size_t i = 0; i < answer->count; i++) {
        uint64_t actual = prop->format == FORMAT_BOOL        ? answer->numbers[i] != 0
                          : prop->format == FORMAT_KIBIBYTES ? answer->numbers[i] * 1024
                                                             : answer->numbers[i] ^ sign;
        uint64_t wanted = condition->number ^ sign;
        if (!order_satisfies(condition->op, (actual > wanted) - (actual < wanted)))
            return false;
    }
    return answer->count;
}

/* Only as many parts count as the user gave, so 580.178.04 is equal to 580. */
static bool version_holds(struct arena *arena, const struct condition *condition,
                          const struct answer *answer)
{
    struct version actual = version_in(
        answer->text_count ? answer->texts[0] : version_text(arena, answer->numbers[0]), NULL);
    int order = 0;
    for (size_t i = 0; !order && i < condition->version.count; i++)
        order = (actual.parts[i] > condition->version.parts[i]) -
                (actual.parts[i] < condition->version.parts[i]);
    return actual.count && order_satisfies(condition->op, order);
}

static bool is_member(struct arena *arena, const struct condition *condition,
                      const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    for (size_t i = 0; props[id].names && i < answer->count; i++)
        if (condition->comparison == COMPARE_BITS ? answer->numbers[i] & condition->number
                                                  : answer->numbers[i] == condition->number)
            return true;
    string_list words = props[id].format == FORMAT_TEXT ? value_items(arena, object, id, SYMBOLS)
                                                        : (string_list){0};
    const char *const *items = props[id].format == FORMAT_TEXT ? words.items : answer->texts;
    for (size_t i = 0; i < (props[id].format == FORMAT_TEXT ? words.count : answer->text_count);
         i++)
        if (strcasecmp(items[i], condition->text) == 0)
            return true;
    return false;
}

/* Drivers pad their strings, which nobody can see in order to type it. */
static bool same_text(const char *actual, const char *wanted)
{
    while (isspace((unsigned char)*actual) && !starts_with(actual, wanted))
        actual++;
    return starts_with(actual, wanted) &&
           !actual[strlen(wanted) + strspn(actual + strlen(wanted), " \t")];
}

static bool value_holds(struct arena *arena, const struct condition *condition,
                        const struct object *object, enum prop_id id)
{
    if (condition->op == OP_CONTAINS)
        return strcasestr(raw_text(arena, object, id), condition->text);
    switch (condition->comparison) {
    case COMPARE_NUMBER:
        return numbers_hold(condition, answer_of(object, id));
    case COMPARE_VERSION:
        return version_holds(arena, condition, answer_of(object, id));
    case COMPARE_TEXT:
        return same_text(raw_text(arena, object, id), condition->text) ==
               (condition->op == OP_EQUAL);
    default:
        return is_member(arena, condition, object, id) == (condition->op == OP_EQUAL);
    }
}

bool condition_holds(const struct condition *condition, const struct platform *platform,
                     const struct device *device)
{
    const struct object *object = owner_of(platform, device, condition->id);
    enum prop_id id = row_in_force(object, condition->id);
    enum answer_state state = state_of(object, id);
    /* A device from before OpenCL 3.0 names no features, so it surely lacks each. */
    if (state == ANSWER_NOT_APPLICABLE && id == P_CL_DEVICE_OPENCL_C_FEATURES)
        return condition->op == OP_UNEQUAL;
    struct arena scratch = {0};
    bool holds = state == ANSWER_VALUE && value_holds(&scratch, condition, object, id);
    arena_free(&scratch);
    return holds;
}

void request_conditions(struct request *request, const condition_list *conditions, unsigned want)
{
    EACH(condition, *conditions) {
        request_want(request, condition->id, want);
        request_want(request, prop_twin(condition->id), want);
    }
}

static bool meets_all(const void *conditions, const struct platform *platform,
                      const struct device *device)
{
    EACH(condition, *(const condition_list *)conditions)
        if (!condition_holds(condition, platform, device))
            return false;
    return true;
}

void select_by(struct request *request, const condition_list *conditions)
{
    request_conditions(request, conditions, WANT_FIRST);
    request->keep = conditions->count ? meets_all : NULL;
    request->keep_context = conditions;
}

struct verdict judge(struct arena *arena, const chosen_list *devices,
                     const condition_list *conditions, size_t required)
{
    struct verdict verdict = {.conditions = conditions, .required = required};
    EACH(chosen, *devices) {
        struct device_verdict device = {.chosen = *chosen};
        EACH(condition, *conditions)
            if (!condition_holds(condition, chosen->platform, chosen->device))
                LIST_ADD(arena, device.unmet, condition);
        verdict.matching += !device.unmet.count;
        LIST_ADD(arena, verdict.devices, device);
    }
    return verdict;
}
