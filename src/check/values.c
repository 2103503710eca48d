/* Parses the value that a property is compared with, by the property's type. */
#include "parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *suggestion(struct arena *arena, const struct nearest *nearest,
                              const char *otherwise)
{
    const char *best = nearest_plausible(nearest);
    return best ? arena_printf(arena, "; did you mean '%s'?", best) : otherwise;
}

const char *true_unit(enum prop_id id)
{
    const char *unit = id == P_CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT ? "pixels" : props[id].unit;
    return unit ? unit + strspn(unit, " ") : "";
}

static const char *parse_unit(struct arena *arena, const struct prop *prop, const char *unit,
                              uint64_t *scale)
{
    static const struct {
        const char *name;
        uint64_t bytes;
    } units[] = {{"KiB", 1 << 10},           {"MiB", 1 << 20},      {"GiB", 1 << 30},
                 {"TiB", UINT64_C(1) << 40}, {"kB", 1000},          {"MB", 1000000},
                 {"GB", 1000000000},         {"TB", 1000000000000}, {"B", 1}};
    const char *own = true_unit((enum prop_id)(prop - props));
    *scale = 1;
    if (!*unit || equal_ignoring_case(unit, own))
        return NULL;
    if (prop->format != FORMAT_BYTES && prop->format != FORMAT_KIBIBYTES &&
        strcmp(own, "bytes") != 0)
        return *own ? arena_printf(arena, "unknown unit '%s'; this property is in %s", unit, own)
                    : arena_printf(arena, "this property is a plain number, and has no unit '%s'",
                                   unit);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        *scale = units[i].bytes;
        if (equal_ignoring_case(unit, units[i].name))
            return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (toupper((unsigned char)*unit) == toupper(*units[i].name) && strlen(unit) <= 5 &&
            !strpbrk(unit, "iI") == !strchr(units[i].name, 'i'))
            return arena_printf(arena, "unknown unit '%s'; did you mean %s?", unit, units[i].name);
    return arena_printf(arena, "unknown unit '%s'; use KiB, MiB, GiB, TiB, kB, MB, GB or TB", unit);
}

static const char *parse_number(struct arena *arena, const struct prop *prop, struct term *term)
{
    const char *text = term->text;
    bool negative = prop->wire == WIRE_INT && *text == '-';
    text += negative;
    if (!isdigit((unsigned char)*text))
        return arena_printf(arena, "'%s' is not a number", term->text);
    char *end;
    errno = 0;
    uint64_t whole = strtoull(text, &end, starts_ignoring_case(text, "0x") ? 16 : 10);
    bool too_large = errno == ERANGE;
    double fraction = 0;
    if (*end == '.' && isdigit((unsigned char)end[1])) {
        size_t length = 1 + strspn(end + 1, "0123456789");
        fraction = strtod(arena_copy_n(arena, end, length), NULL);
        end += length;
    }
    uint64_t scale;
    const char *problem = parse_unit(arena, prop, end + strspn(end, BLANKS), &scale);
    if (problem)
        return problem;
    if (fraction > 0 && scale == 1)
        return arena_printf(arena, "'%s' is not a whole number", term->text);
    if (too_large || __builtin_mul_overflow(whole, scale, &whole) ||
        __builtin_add_overflow(whole, (uint64_t)(fraction * (double)scale + 0.5), &whole) ||
        (prop->wire == WIRE_INT && whole > INT32_MAX))
        return arena_printf(arena, "'%s' is too large", term->text);
    term->comparison = COMPARE_NUMBER;
    term->number = negative ? (uint32_t)-whole : whole;
    return NULL;
}

const char *parse_boolean(struct arena *arena, const char *text, bool *truth)
{
    const char *word = prop_spelling(arena, text);
    *truth = has_word("TRUE YES 1 CL_TRUE", word);
    if (strpbrk(word, " ;") || (!*truth && !has_word("FALSE NO 0 CL_FALSE", word)))
        return arena_printf(arena, "'%s' is not true or false", text);
    return NULL;
}

static const char *parse_truth(struct arena *arena, struct term *term)
{
    bool truth;
    const char *problem = parse_boolean(arena, term->text, &truth);
    term->comparison = COMPARE_NUMBER;
    term->number = truth;
    return problem;
}

/* A name is typed as its words, its symbol, or the end of its symbol: "gpu", "fma",
 * "read-write-cache". */
static const char *parse_name(struct arena *arena, const struct prop *prop, struct term *term)
{
    const char *typed = prop_spelling(arena, term->text);
    const char *tail = arena_printf(arena, "_%s", typed);
    const struct name *found = NULL;
    string_list choices = {0};
    struct nearest nearest = {.typed = term->text};
    for (const struct name *name = prop->names->list; name->symbol; name++) {
        const char *symbol = prop_spelling(arena, name->symbol);
        if (strcmp(symbol, typed) == 0 || equal_ignoring_case(name->words, term->text) ||
            (!found && ends_with(symbol, tail)))
            found = name;
        nearest_offer(&nearest, name->words);
        LIST_ADD(arena, choices, name->words);
    }
    bool is_bits = prop->format == FORMAT_BITS || prop->format == FORMAT_BIT_TABLE ||
                   prop->format == FORMAT_BIT_SETS;
    if (!found && isdigit((unsigned char)*typed)) {
        const char *problem = parse_number(arena, prop, term);
        term->comparison = prop->format == FORMAT_ENUM || is_bits ? COMPARE_NUMBER : COMPARE_MEMBER;
        return problem;
    }
    if (!found)
        return arena_printf(
            arena, "unknown value '%s'%s", term->text,
            suggestion(arena, &nearest,
                       arena_printf(arena, "; it is one of: %s", joined(arena, &choices, ", "))));
    term->number = found->value;
    term->comparison = is_bits ? COMPARE_BITS : COMPARE_MEMBER;
    return NULL;
}

const char *parse_value(struct arena *arena, struct term *term)
{
    const struct prop *prop = &props[term->id];
    enum format format = prop->format;
    /* The column of --summary that has this name is another property. */
    if (term->id == P_CL_DEVICE_PLATFORM && !isdigit((unsigned char)*term->text))
        return "platform is a handle; did you mean platform-name?";
    if (term->op >= OP_CONTAINS)
        return NULL;
    if (format == FORMAT_VERSION || (prop->flags & PROP_VERSION_TEXT))
        return parse_version(arena, term);
    if (lists_versions(term->id))
        return parse_listed_version(arena, term);
    if (!prop->names && format != FORMAT_BOOL && format >= FORMAT_NUMBER &&
        format <= FORMAT_KIBIBYTES)
        return parse_number(arena, prop, term);
    if (term->op > OP_UNEQUAL)
        return arena_printf(arena, "%s has no order; use =, !=, ~ or !~",
                            prop_short_name(arena, term->id));
    if (format == FORMAT_BOOL)
        return parse_truth(arena, term);
    if (prop->names)
        return parse_name(arena, prop, term);
    if (format >= FORMAT_WORDS || (prop->flags & PROP_WORD_LIST))
        term->comparison = COMPARE_MEMBER;
    return NULL;
}
