/* Parses conditions. Every mistake is refused, as a mistyped check must not pass. */
#include "parse.h"

#include <string.h>

static const char *const operators[] = {"=", "!=", "<", "<=", ">", ">=", "~", "!~"};

static const char *trimmed(struct arena *arena, const char *start, const char *end)
{
    while (start < end && strchr(BLANKS, *start))
        start++;
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    return arena_copy_n(arena, start, (size_t)(end - start));
}

static const char *parse_bare(struct arena *arena, const char *name, struct term *term)
{
    if (term->id < PROP_COUNT) {
        term->comparison = COMPARE_NUMBER;
        term->number = 1;
        return props[term->id].format == FORMAT_BOOL
                   ? NULL
                   : arena_printf(arena,
                                  "%s is not true or false, so it needs an operator and a value",
                                  name);
    }
    if (name_result(arena, name, term))
        return parse_result_value(arena, name, term);
    if (!is_extension_name(name))
        return unknown_name(arena, name, true);
    term->id = *name == '_' ? P_CL_DEVICE_OPENCL_C_FEATURES : P_CL_DEVICE_EXTENSIONS;
    term->comparison = COMPARE_MEMBER;
    term->text = name;
    return check_negation(arena, name, term);
}

static const char *parse_operator(struct arena *arena, const char *typed, struct term *term)
{
    static const char *const slips[][2] = {
        {"==", "="},   {"===", "="},  {"=>", ">="},  {"=<", "<="}, {"<>", "!="},
        {"!==", "!="}, {"=!", "!="},  {"=~", "~"},   {"~=", "~"},  {"~~", "~"},
        {"~!", "!~"},  {"!=~", "!~"}, {"!~=", "!~"}, {"!~~", "!~"}};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        term->op = (enum operator_kind)i;
        if (strcmp(typed, operators[i]) == 0)
            return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (strcmp(typed, slips[i][0]) == 0)
            return arena_printf(arena, "unknown operator '%s'; did you mean %s?", typed,
                                slips[i][1]);
    return arena_printf(arena, "unknown operator '%s'; use one of = != < <= > >= ~ !~", typed);
}

static const char *parse_property_value(struct arena *arena, const char *name, struct term *term)
{
    const char *problem = parse_value(arena, term);
    const char *bar = term->quoted ? NULL : strchr(term->text, '|');
    if (problem && bar && !ends_with(bar, "|") && term->op == OP_EQUAL)
        return arena_printf(arena, "| joins whole conditions, as in '%s=%s | %s=%s'", name,
                            trimmed(arena, term->text, bar), name,
                            trimmed(arena, bar + strspn(bar, "|"), bar + strlen(bar)));
    return problem ? problem : check_negation(arena, name, term);
}

/* Moves *at past the term, or as far as it could be read. */
static const char *parse_term(struct arena *arena, const char **at, struct term *term)
{
    bool absent = **at == '!';
    const char *start = *at + absent + strspn(*at + absent, BLANKS);
    const char *name = arena_copy_n(arena, start, name_length(start));
    if (!*name)
        return *start == '(' ? "there are no brackets; | binds tighter than the comma"
                             : "a property's name must come first";
    *at = start + strlen(name);
    const char *sign = *at + strspn(*at, BLANKS);
    size_t length = strspn(sign, OPERATOR_CHARACTERS);
    term->id = prop_typed(name);
    term->op = absent ? OP_UNEQUAL : OP_EQUAL;
    if (equal_ignoring_case(name, "not"))
        return "write ! before a bare name, or use != or !~";
    if (!length || (*sign == '!' && length == 1 && starts_condition(arena, sign)))
        return parse_bare(arena, name, term);
    *at = sign + length;
    const char *problem = parse_operator(arena, arena_copy_n(arena, sign, length), term);
    const char *bad_value = read_value(arena, at, term);
    if (term->id == PROP_COUNT && !name_result(arena, name, term))
        return unknown_name(arena, name, false);
    if (absent)
        return "! goes only before a bare name; use != or !~ to compare";
    if (problem || bad_value)
        return problem ? problem : bad_value;
    return term->id == PROP_COUNT ? parse_result_value(arena, name, term)
                                  : parse_property_value(arena, name, term);
}

/* For what stands at `at`, after a whole term, and is neither a comma nor one bar. */
static const char *wrong_joiner(struct arena *arena, const char *source, const char *at)
{
    const char *joiner = at + strspn(at, " \t");
    size_t length = joiner_length(source, joiner);
    const char *rest = trimmed(arena, joiner + length, joiner + strlen(joiner));
    if (!*rest || (!length && !starts_condition(arena, rest)))
        return arena_printf(arena, "expected a comma, a | or an operator, and not '%s'", joiner);
    bool either =
        *joiner == '|' || starts_ignoring_case(joiner, "or ") || starts_with(joiner, "-o ");
    return arena_printf(arena, "%s; write '%s%s %s'",
                        either ? "alternatives are joined by one |"
                               : "conditions are joined by a comma",
                        trimmed(arena, source, at), either ? " |" : ",", rest);
}

/* Moves *at to the comma or the end after the condition. */
static const char *parse_condition(struct arena *arena, const char *source, const char **at,
                                   struct condition *condition)
{
    for (const char *first = *at;; ++*at) {
        const char *start = *at += strspn(*at, BLANKS);
        if (!*start || *start == ',')
            return arena_printf(arena, "'%s' has an empty condition", source);
        struct term term = {0};
        const char *problem = parse_term(arena, at, &term);
        if (problem)
            return arena_printf(arena, "in '%s': %s",
                                trimmed(arena, start, *at + strcspn(*at, ",|")), problem);
        term.source = trimmed(arena, start, *at);
        LIST_ADD(arena, condition->terms, term);
        condition->source = trimmed(arena, first, *at);
        const char *next = *at + strspn(*at, BLANKS);
        if (*next && *next != ',' && (*next != '|' || next[1] == '|'))
            return wrong_joiner(arena, source, *at);
        *at = next;
        if (*next != '|')
            return NULL;
    }
}

const char *parse_conditions(struct arena *arena, const char *source, condition_list *conditions)
{
    for (const char *at = source;; at++) {
        struct condition condition = {0};
        const char *problem = parse_condition(arena, source, &at, &condition);
        if (problem)
            return problem;
        LIST_ADD(arena, *conditions, condition);
        if (!*at)
            return NULL;
    }
}
