/* Parses conditions. Every mistake is refused, as a mistyped check must not pass. */
#include "clinfo/check.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const operators[] = {"=", "!=", "<", "<=", ">", ">=", "~"};
static const char operator_characters[] = "=!<>~";
static const char blanks[] = " \t\r\n";

static const char *trimmed(struct arena *arena, const char *start, size_t length)
{
    for (; length && strchr(blanks, *start); length--)
        start++;
    while (length && strchr(blanks, start[length - 1]))
        length--;
    return arena_copy_n(arena, start, length);
}

struct version version_in(const char *text, const char **end)
{
    struct version version = {0};
    text += strcspn(text, "0123456789");
    while (isdigit((unsigned char)*text)) {
        char *after;
        version.parts[version.count++] = strtoull(text, &after, 10);
        text = after;
        if (*text != '.' || !isdigit((unsigned char)text[1]) || version.count == VERSION_PARTS)
            break;
        text++;
    }
    if (end)
        *end = text;
    return version;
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
    const char *own = prop->unit ? prop->unit + strspn(prop->unit, " ") : "";
    *scale = 1;
    if (!*unit || strcasecmp(unit, own) == 0)
        return NULL;
    if (prop->format != FORMAT_BYTES && prop->format != FORMAT_KIBIBYTES &&
        strcmp(own, "bytes") != 0)
        return *own ? arena_printf(arena, "unknown unit '%s'; did you mean %s?", unit, own)
                    : arena_printf(arena, "this property is a plain number, and has no unit '%s'",
                                   unit);
    struct nearest nearest = {.typed = unit};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        *scale = units[i].bytes;
        if (strcasecmp(unit, units[i].name) == 0)
            return NULL;
        if (toupper((unsigned char)*unit) == toupper(*units[i].name) || !nearest.best)
            nearest_offer(&nearest, units[i].name);
    }
    return arena_printf(arena, "unknown unit '%s'; did you mean %s?", unit, nearest.best);
}

static const char *parse_number(struct arena *arena, const struct prop *prop,
                                struct condition *condition)
{
    const char *text = condition->text;
    bool negative = prop->wire == WIRE_INT && *text == '-';
    text += negative;
    if (!isdigit((unsigned char)*text))
        return arena_printf(arena, "'%s' is not a number", condition->text);
    char *end;
    errno = 0;
    uint64_t whole = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    bool too_large = errno == ERANGE;
    double fraction = 0;
    if (*end == '.' && isdigit((unsigned char)end[1])) {
        size_t length = 1 + strspn(end + 1, "0123456789");
        fraction = strtod(arena_copy_n(arena, end, length), NULL);
        end += length;
    }
    uint64_t scale;
    const char *problem = parse_unit(arena, prop, end + strspn(end, blanks), &scale);
    if (problem)
        return problem;
    if (fraction > 0 && scale == 1)
        return arena_printf(arena, "'%s' is not a whole number", condition->text);
    if (too_large || __builtin_mul_overflow(whole, scale, &whole) ||
        __builtin_add_overflow(whole, (uint64_t)(fraction * (double)scale + 0.5), &whole) ||
        (prop->wire == WIRE_INT && whole > INT32_MAX))
        return arena_printf(arena, "'%s' is too large", condition->text);
    condition->comparison = COMPARE_NUMBER;
    condition->number = negative ? (uint32_t)-whole : whole;
    return NULL;
}

static const char *parse_boolean(struct arena *arena, struct condition *condition)
{
    const char *word = prop_spelling(arena, condition->text);
    condition->comparison = COMPARE_NUMBER;
    condition->number = has_word("TRUE YES 1 CL_TRUE", word);
    if (strpbrk(word, " ;") || (!condition->number && !has_word("FALSE NO 0 CL_FALSE", word)))
        return arena_printf(arena, "'%s' is not true or false", condition->text);
    return NULL;
}

/* A name is typed as its words, its symbol, or the end of its symbol: "gpu", "fma",
 * "read-write-cache". */
static const char *parse_name(struct arena *arena, const struct prop *prop,
                              struct condition *condition)
{
    const char *typed = prop_spelling(arena, condition->text);
    const char *tail = arena_printf(arena, "_%s", typed);
    const struct name *found = NULL;
    struct nearest nearest = {.typed = condition->text};
    for (const struct name *name = prop->names->list; name->symbol; name++) {
        const char *symbol = prop_spelling(arena, name->symbol);
        if (strcmp(symbol, typed) == 0 || strcasecmp(name->words, condition->text) == 0 ||
            (!found && ends_with(symbol, tail)))
            found = name;
        nearest_offer(&nearest, name->words);
    }
    bool is_bits = prop->format == FORMAT_BITS || prop->format == FORMAT_BIT_TABLE ||
                   prop->format == FORMAT_BIT_SETS;
    if (!found && isdigit((unsigned char)*typed)) {
        const char *problem = parse_number(arena, prop, condition);
        condition->comparison =
            prop->format == FORMAT_ENUM || is_bits ? COMPARE_NUMBER : COMPARE_MEMBER;
        return problem;
    }
    if (!found)
        return arena_printf(arena, "unknown value '%s'; did you mean '%s'?", condition->text,
                            nearest.best);
    condition->number = found->value;
    condition->comparison = is_bits ? COMPARE_BITS : COMPARE_MEMBER;
    return NULL;
}

static const char *parse_version(struct arena *arena, const struct prop *prop,
                                 struct condition *condition)
{
    const char *end;
    condition->version = version_in(condition->text, &end);
    condition->comparison = COMPARE_VERSION;
    if (isdigit((unsigned char)*condition->text) && !*end)
        return NULL;
    condition->comparison = COMPARE_TEXT;
    if (prop->format == FORMAT_TEXT && condition->op <= OP_UNEQUAL)
        return NULL;
    return arena_printf(arena, "'%s' is not a version such as 1.2", condition->text);
}

static const char *parse_value(struct arena *arena, struct condition *condition)
{
    const struct prop *prop = &props[condition->id];
    enum format format = prop->format;
    if (condition->op == OP_CONTAINS)
        return NULL;
    if (format == FORMAT_VERSION || (prop->flags & PROP_VERSION_TEXT))
        return parse_version(arena, prop, condition);
    if (!prop->names && format != FORMAT_BOOL && format >= FORMAT_NUMBER &&
        format <= FORMAT_KIBIBYTES)
        return parse_number(arena, prop, condition);
    if (condition->op > OP_UNEQUAL)
        return arena_printf(arena, "%s has no order; use =, != or ~",
                            prop_short_name(arena, condition->id));
    if (format == FORMAT_BOOL)
        return parse_boolean(arena, condition);
    if (prop->names)
        return parse_name(arena, prop, condition);
    if (format >= FORMAT_WORDS || (prop->flags & PROP_WORD_LIST))
        condition->comparison = COMPARE_MEMBER;
    return NULL;
}

static const char *unknown_property(struct arena *arena, const char *name, bool bare)
{
    const char *spelling = prop_spelling(arena, name);
    const char *nearest = bare && strcmp(spelling, "FP64") == 0   ? "cl_khr_fp64"
                          : bare && strcmp(spelling, "FP16") == 0 ? "cl_khr_fp16"
                          : bare && has_word("GPU CPU ACCELERATOR", spelling)
                              ? arena_printf(arena, "type=%s", name)
                              : prop_nearest(arena, name);
    return arena_printf(arena, "unknown property '%s'; did you mean %s?", name, nearest);
}

static const char *parse_bare(struct arena *arena, const char *name, bool absent,
                              struct condition *condition)
{
    condition->op = absent ? OP_UNEQUAL : OP_EQUAL;
    if (condition->id < PROP_COUNT) {
        condition->comparison = COMPARE_NUMBER;
        condition->number = 1;
        return props[condition->id].format == FORMAT_BOOL
                   ? NULL
                   : arena_printf(arena,
                                  "%s is not true or false, so it needs an operator and a value",
                                  name);
    }
    bool is_feature = strncasecmp(name, "__opencl_c_", strlen("__opencl_c_")) == 0;
    bool is_query = starts_with(name, "CL_DEVICE_") || starts_with(name, "CL_PLATFORM_");
    if ((!is_feature && strncasecmp(name, "cl_", strlen("cl_")) != 0) || is_query ||
        strchr(name, '-'))
        return unknown_property(arena, name, true);
    condition->id = is_feature ? P_CL_DEVICE_OPENCL_C_FEATURES : P_CL_DEVICE_EXTENSIONS;
    condition->comparison = COMPARE_MEMBER;
    condition->text = name;
    return NULL;
}

static const char *parse_operator(struct arena *arena, const char *typed,
                                  struct condition *condition)
{
    static const char *const slips[][2] = {{"==", "="},  {"=>", ">="}, {"=<", "<="},
                                           {"<>", "!="}, {"=~", "~"},  {"~=", "~"}};
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        condition->op = (enum operator_kind)i;
        if (strcmp(typed, operators[i]) == 0)
            return NULL;
        nearest_offer(&nearest, operators[i]);
    }
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (strcmp(typed, slips[i][0]) == 0)
            nearest.best = slips[i][1];
    return arena_printf(arena, "unknown operator '%s'; did you mean %s?", typed, nearest.best);
}

static const char *parse_one(struct arena *arena, struct condition *condition)
{
    const char *at = condition->source;
    bool absent = *at == '!';
    at += absent;
    at += strspn(at, blanks);
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '-')
        length++;
    if (!length)
        return "a property's name must come first";
    const char *name = arena_copy_n(arena, at, length);
    at += length + strspn(at + length, blanks);
    condition->id = prop_typed(name);
    if (!*at)
        return parse_bare(arena, name, absent, condition);
    length = strspn(at, operator_characters);
    if (!length)
        return arena_printf(arena, "expected a comma, or one of = != < <= > >= ~, after '%s'",
                            name);
    if (condition->id == PROP_COUNT)
        return unknown_property(arena, name, false);
    if (absent)
        return "! goes only before a bare name; use != to compare";
    const char *problem = parse_operator(arena, arena_copy_n(arena, at, length), condition);
    if (problem)
        return problem;
    const char *value = trimmed(arena, at + length, strlen(at + length));
    if (!*value || (condition->op == OP_CONTAINS && strcmp(value, "\"\"") == 0))
        return "the value is missing";
    if (*value == '"' && (strlen(value) < 2 || !ends_with(value, "\"")))
        return "a quote is not closed at the end of the value";
    condition->text = *value == '"' ? arena_copy_n(arena, value + 1, strlen(value) - 2) : value;
    return parse_value(arena, condition);
}

const char *parse_conditions(struct arena *arena, const char *source, condition_list *conditions)
{
    for (const char *start = source;; start++) {
        const char *end = start;
        for (bool quoted = false; *end && (quoted || *end != ','); end++)
            quoted ^= *end == '"';
        struct condition condition = {.source = trimmed(arena, start, (size_t)(end - start))};
        if (!*condition.source)
            return arena_printf(arena, "'%s' has an empty condition", source);
        const char *problem = parse_one(arena, &condition);
        if (problem)
            return arena_printf(arena, "in '%s': %s", condition.source, problem);
        LIST_ADD(arena, *conditions, condition);
        start = end;
        if (!*end)
            return NULL;
    }
}
