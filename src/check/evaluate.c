/* Holds one term against one device. */
#include "parse.h"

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

static bool numbers_hold(const struct term *term, const struct answer *answer)
{
    const struct prop *prop = &props[term->id];
    /* Flipping the sign bit gives signed numbers the order of unsigned ones. */
    uint64_t sign = prop->wire == WIRE_INT ? UINT64_C(1) << 31 : 0;
    for (size_t i = 0; i < answer->count; i++) {
        uint64_t actual = prop->format == FORMAT_BOOL        ? answer->numbers[i] != 0
                          : prop->format == FORMAT_KIBIBYTES ? answer->numbers[i] * 1024
                                                             : answer->numbers[i] ^ sign;
        uint64_t wanted = term->number ^ sign;
        if (!order_satisfies(term->op, (actual > wanted) - (actual < wanted)))
            return false;
    }
    return answer->count;
}

/* Only as many parts count as the user gave, so 580.178.04 is equal to 580. */
static bool version_satisfies(enum operator_kind op, const char *text, const struct version *wanted)
{
    struct version actual = version_in(text, NULL);
    int order = 0;
    for (size_t i = 0; !order && i < wanted->count; i++)
        order = (actual.parts[i] > wanted->parts[i]) - (actual.parts[i] < wanted->parts[i]);
    return actual.count && order_satisfies(op, order);
}

static bool version_holds(struct arena *arena, const struct term *term, const struct answer *answer)
{
    return version_satisfies(
        term->op, answer->text_count ? answer->texts[0] : version_text(arena, answer->numbers[0]),
        &term->version);
}

/* For !=, whether an item is equal. */
static bool is_listed(struct arena *arena, const struct term *term, const struct object *object,
                      enum prop_id id)
{
    listed_versions listed = versions_listed(arena, object, id, term->listed_name);
    EACH(item, listed)
        if (version_satisfies(term->op == OP_UNEQUAL ? OP_EQUAL : term->op, item->version,
                              &term->version))
            return true;
    return false;
}

/* The raw value has versions packed in hexadecimal, where nobody would look for "3.0". */
static bool is_in_dotted_version(struct arena *arena, const struct term *term,
                                 const struct answer *answer)
{
    enum format format = props[term->id].format;
    if ((format != FORMAT_VERSION && format != FORMAT_NAME_VERSIONS) || !strchr(term->text, '.'))
        return false;
    for (size_t i = 0; i < answer->count; i++)
        if (find_ignoring_case(arena_printf(arena, "%s:%s",
                                            i < answer->text_count ? answer->texts[i] : "",
                                            version_text(arena, answer->numbers[i])),
                               term->text))
            return true;
    return false;
}

static bool is_member(struct arena *arena, const struct term *term, const struct object *object,
                      enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    for (size_t i = 0; props[id].names && i < answer->count; i++)
        if (term->comparison == COMPARE_BITS ? answer->numbers[i] & term->number
                                             : answer->numbers[i] == term->number)
            return true;
    string_list words = props[id].format == FORMAT_TEXT ? value_items(arena, object, id, SYMBOLS)
                                                        : (string_list){0};
    const char *const *items = props[id].format == FORMAT_TEXT ? words.items : answer->texts;
    for (size_t i = 0; i < (props[id].format == FORMAT_TEXT ? words.count : answer->text_count);
         i++)
        if (equal_ignoring_case(items[i], term->text))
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

/* Whether what is not known of the value could change the term's outcome. `found` is whether the
 * known part has what the term names. */
static bool rest_could_decide(const struct term *term, const struct answer *answer, bool found)
{
    if (term->comparison == COMPARE_LISTED_VERSION && !term->version.count)
        return !found && answer_is_incomplete(answer);
    if (term->op >= OP_CONTAINS || term->comparison == COMPARE_LISTED_VERSION)
        return !found && (answer_is_incomplete(answer) || answer->partial);
    if (term->comparison == COMPARE_BITS)
        return !found && (answer->cut || (answer->unknown_bits & term->number));
    return answer_is_incomplete(answer) && !(found && term->comparison == COMPARE_MEMBER);
}

/* Whether the value has, or is, what the term names. */
static bool is_found(struct arena *arena, const struct term *term, const struct object *object,
                     enum prop_id id)
{
    if (term->comparison == COMPARE_LISTED_VERSION)
        return is_listed(arena, term, object, id);
    if (term->op >= OP_CONTAINS && is_in_dotted_version(arena, term, answer_of(object, id)))
        return true;
    if (term->op < OP_CONTAINS && term->comparison != COMPARE_TEXT)
        return is_member(arena, term, object, id);
    const char *actual = raw_text(arena, object, id);
    bool respaced = answer_of(object, id)->respaced;
    /* A slip in case or spacing must not let the device through. */
    if (term->op == OP_UNEQUAL)
        return equal_ignoring_case(single_spaced(arena, actual), single_spaced(arena, term->text));
    if (term->op < OP_CONTAINS)
        return respaced ? same_but_for_spaces(actual, term->text) : same_text(actual, term->text);
    return respaced
               ? find_ignoring_case(single_spaced(arena, actual), single_spaced(arena, term->text))
               : find_ignoring_case(actual, term->text);
}

static bool value_holds(struct arena *arena, const struct term *term, const struct object *object,
                        enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    if (term->comparison == COMPARE_NUMBER)
        return !answer_is_incomplete(answer) && numbers_hold(term, answer);
    if (term->comparison == COMPARE_VERSION)
        return !answer_is_incomplete(answer) && version_holds(arena, term, answer);
    bool found = is_found(arena, term, object, id);
    return !rest_could_decide(term, answer, found) && found != is_negative(term->op);
}

static bool result_holds(const struct term *term, const struct device *device)
{
    result_list results = results_of(device, term->run);
    if (!term->workload)
        return term->op == OP_EQUAL ? results_pass(results) : count_results(results, TASK_FAILED);
    const struct result *result = result_named(device, term->run, term->workload->id);
    if (!result || result->workload != term->workload)
        return false;
    if (term->comparison == COMPARE_OUTCOME)
        return result->status == (term->op == OP_EQUAL ? TASK_PASSED : TASK_FAILED);
    return has_figure(result) && order_satisfies(term->op, (result->value > term->figure) -
                                                               (result->value < term->figure));
}

bool term_holds(const struct term *term, const struct platform *platform,
                const struct device *device)
{
    if (term->id == PROP_COUNT)
        return result_holds(term, device);
    const struct object *object = owner_of(platform, device, term->id);
    enum prop_id id = row_in_force(object, term->id);
    enum answer_state state = state_of(object, id);
    /* A device from before OpenCL 3.0 names no features, so it surely lacks each. */
    if (state == ANSWER_NOT_APPLICABLE && id == P_CL_DEVICE_OPENCL_C_FEATURES)
        return is_negative(term->op);
    struct arena scratch = {0};
    bool holds = state == ANSWER_VALUE && value_holds(&scratch, term, object, id);
    arena_free(&scratch);
    return holds;
}
