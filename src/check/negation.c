/* A mistake in a name, or in the value after = or ~, matches nothing, and the check fails. Under !,
 * != or !~ the same mistake would pass on every device, so there it is refused. */
#include "parse.h"

#include <ctype.h>
#include <string.h>

static const char *sign_of(const struct term *term)
{
    return term->op == OP_LACKS ? "!~" : "!=";
}

/* The value, without the version that may follow a name in a list. */
static const char *named_in(const struct term *term)
{
    return term->listed_name ? term->listed_name : term->text;
}

/* Such as Mali-T628, cl_khr_fp64 or 535.104.05. */
static bool is_plain_word(const char *text)
{
    return !text[name_length(text)] && !strchr("-.:", *text) &&
           !strchr("-.:", text[strlen(text) - 1]) && !strstr(text, "..");
}

static const char *ask_for_quotes(struct arena *arena, const char *name, const struct term *term)
{
    const char *sign = sign_of(term);
    char quote = strchr(term->text, '"') ? '\'' : '"';
    if (strchr(term->text, quote))
        return arena_printf(arena, "a value after %s cannot hold both kinds of quote; use %s!~PART",
                            sign, name);
    bool is_ascii = true;
    for (const char *at = term->text; *at; at++)
        is_ascii &= (unsigned char)*at < 0x80;
    return arena_printf(arena,
                        "after %s, a value is one plain word or it is quoted%s. For exactly this "
                        "text, which is no pattern, write %s%s%c%s%c; to rule out several, write "
                        "%s%sA, %s%sB",
                        sign, is_ascii ? "" : ", and this one has a character that is not ASCII",
                        name, sign, quote, term->text, quote, name, sign, name, sign);
}

static bool lists_extensions(enum prop_id id)
{
    return id == P_CL_DEVICE_EXTENSIONS || id == P_CL_PLATFORM_EXTENSIONS ||
           id == P_CL_DEVICE_EXTENSIONS_WITH_VERSION ||
           id == P_CL_PLATFORM_EXTENSIONS_WITH_VERSION || id == P_CL_DEVICE_OPENCL_C_FEATURES;
}

/* The name of a flag, such as CL_FP_SOFT_FLOAT, starts as an extension's does. */
static const char *check_flag(struct arena *arena, const char *typed)
{
    for (enum prop_id id = 0; id < FIRST_ROOT_PROP; id++) {
        const struct names *names = id == P_CL_DEVICE_HALF_FP_CONFIG ? NULL : props[id].names;
        for (const struct name *name = names ? names->list : NULL; name && name->symbol; name++)
            if (equal_ignoring_case(name->symbol, typed))
                return arena_printf(arena, "'%s' is a value, and no extension; write %s!=%s", typed,
                                    prop_short_name(arena, id), typed);
    }
    return NULL;
}

static const char *check_extension(struct arena *arena, const struct term *term)
{
    const char *typed = named_in(term);
    if (term->quoted || !lists_extensions(term->id) ||
        (term->op != OP_LACKS && !is_extension_name(typed)))
        return NULL;
    if (is_extension_name(typed) && (*typed == '_') != (term->id == P_CL_DEVICE_OPENCL_C_FEATURES))
        return arena_printf(arena, "'%s' belongs to another list; write !%s", typed, typed);
    const char *problem = check_flag(arena, typed);
    if (problem)
        return problem;
    const char *meant = extension_meant(arena, typed, term->op == OP_LACKS);
    return meant ? arena_printf(arena,
                                "'%s' is not a known name; did you mean %s? If it is right, write "
                                "%s%s\"%s\"",
                                typed, meant, prop_short_name(arena, term->id), sign_of(term),
                                term->text)
                 : NULL;
}

static const char *check_version(struct arena *arena, const char *name, struct term *term)
{
    const char *text = term->text;
    const char *digits = text + strcspn(text, "0123456789");
    const char *end;
    struct version version = version_in(text, &end);
    bool is_opencl = term->id != P_CL_DRIVER_VERSION;
    /* Drivers add words of their own to "OpenCL 3.0", which would make it unequal as a text. */
    if (is_opencl && starts_ignoring_case(text, "OpenCL") && version.count && !*end) {
        term->comparison = COMPARE_VERSION;
        return NULL;
    }
    bool is_slip = is_opencl ? !starts_with(text, "OpenCL ") || equal_ignoring_case(end, ".x")
                             : !term->quoted && version.count &&
                                   ((tolower((unsigned char)*text) == 'v' && !*end) ||
                                    equal_ignoring_case(end, ".x") || strcmp(end, ".") == 0);
    if (!is_slip)
        return NULL;
    return version.count ? arena_printf(arena, "'%s' is not a version; write %s!=%.*s", text, name,
                                        (int)(end - digits), digits)
                         : arena_printf(arena, "'%s' is not a version such as 1.2", text);
}

static bool is_in_some_symbol(const struct names *names, const char *text)
{
    for (const struct name *name = names->list; name->symbol; name++)
        if (find_ignoring_case(name->symbol, text))
            return true;
    return false;
}

static const char *check_inequality(struct arena *arena, const char *name, struct term *term)
{
    const struct prop *prop = &props[term->id];
    const char *text = named_in(term);
    bool is_profile = term->id == P_CL_DEVICE_PROFILE || term->id == P_CL_PLATFORM_PROFILE;
    if (term->comparison == COMPARE_TEXT && (prop->flags & PROP_VERSION_TEXT))
        return check_version(arena, name, term);
    if (is_profile && strcmp(text, "FULL_PROFILE") != 0 && strcmp(text, "EMBEDDED_PROFILE") != 0)
        return "a profile is FULL_PROFILE or EMBEDDED_PROFILE";
    if (((prop->flags & PROP_WORD_LIST) && strpbrk(text, " ;")) ||
        (lists_extensions(term->id) && !is_extension_name(text)))
        return arena_printf(
            arena, "'%s' is not one whole name of the list; for a part, use %s!~TEXT", text, name);
    return NULL;
}

static const char *check_lack(struct arena *arena, const char *name, const struct term *term)
{
    const struct prop *prop = &props[term->id];
    bool is_number = prop->format >= FORMAT_NUMBER && prop->format <= FORMAT_KIBIBYTES;
    bool could_be_found = prop->names ? is_in_some_symbol(prop->names, term->text)
                          : is_number
                              ? prop->format != FORMAT_BOOL &&
                                    !term->text[strspn(term->text, "0123456789abcdefABCDEFx-. ")]
                              : true;
    return could_be_found ? NULL
                          : arena_printf(arena, "%s is not free text; use %s!=VALUE", name, name);
}

const char *check_negation(struct arena *arena, const char *name, struct term *term)
{
    /* Any other value has been parsed as what it must be. */
    bool is_text = term->comparison == COMPARE_TEXT || term->listed_name ||
                   (term->comparison == COMPARE_MEMBER && !props[term->id].names);
    if (!is_negative(term->op) || !is_text)
        return NULL;
    if (!term->quoted && !is_plain_word(term->text))
        return ask_for_quotes(arena, name, term);
    const char *problem = check_extension(arena, term);
    if (problem)
        return problem;
    return term->op == OP_LACKS ? check_lack(arena, name, term)
                                : check_inequality(arena, name, term);
}
