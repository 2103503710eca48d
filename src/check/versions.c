/* Versions, in a condition and in a device's lists. */
#include "parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

const char *parse_version(struct arena *arena, struct term *term)
{
    const char *end;
    term->version = version_in(term->text, &end);
    term->comparison = COMPARE_VERSION;
    if (isdigit((unsigned char)*term->text) && !*end)
        return NULL;
    term->comparison = COMPARE_TEXT;
    bool after_v = tolower((unsigned char)*term->text) == 'v' &&
                   isdigit((unsigned char)term->text[1]) && !*end;
    /* Only a driver's own version can really begin so. */
    if (after_v && (term->id != P_CL_DRIVER_VERSION || term->op > OP_UNEQUAL))
        return arena_printf(arena, "'%s' is not a version; write %s", term->text, term->text + 1);
    if (props[term->id].format == FORMAT_TEXT && term->op <= OP_UNEQUAL)
        return NULL;
    return arena_printf(arena, "'%s' is not a version such as 1.2", term->text);
}

bool asks_for_language_version(const struct term *term)
{
    return (term->id == P_CL_DEVICE_OPENCL_C_VERSION ||
            term->id == P_CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR) &&
           term->comparison == COMPARE_VERSION &&
           (term->op == OP_EQUAL || term->op == OP_MORE || term->op == OP_AT_LEAST);
}

bool lists_versions(enum prop_id id)
{
    return props[id].format == FORMAT_NAME_VERSIONS || id == P_CL_DEVICE_IL_VERSION ||
           id == P_CL_DEVICE_SPIR_VERSIONS;
}

/* Splits "3.0", "OpenCL C 3.0", "SPIR-V_1.2" or "cl_khr_fp64:0x400000". The version is NULL if
 * there is none, and the name may be empty. */
static struct listed_version split_item(struct arena *arena, const char *text)
{
    const char *last = text + strlen(text);
    while (last > text && !strchr(" :_", last[-1]))
        last--;
    char *end;
    uint64_t packed = strtoull(last, &end, 16);
    const char *version = starts_with(last, "0x") && !*end ? version_text(arena, packed) : last;
    const char *rest;
    version_in(version, &rest);
    /* A name may end in a number, as cl_ext_atomic_counters_32 does. */
    if (!isdigit((unsigned char)*version) || *rest ||
        (last > text && last[-1] == '_' && !strchr(version, '.') && is_extension_name(text)))
        return (struct listed_version){text, NULL};
    return (struct listed_version){arena_copy_n(arena, text, (size_t)(last - text) - (last > text)),
                                   version};
}

const char *parse_listed_version(struct arena *arena, struct term *term)
{
    const struct prop *prop = &props[term->id];
    struct listed_version item = split_item(arena, term->text);
    /* The items of some lists are all versions of one thing. */
    bool is_of_one_thing = prop->format == FORMAT_TEXT || (prop->flags & PROP_NAMES_REPEAT);
    const char *form = is_of_one_thing ? "a version such as 1.2" : "NAME:VERSION";
    bool is_sound = is_of_one_thing ? !*item.name || equal_ignoring_case(item.name, "OpenCL C") ||
                                          equal_ignoring_case(item.name, "SPIR-V") ||
                                          (term->op != OP_UNEQUAL && item.version)
                                    : *item.name && !strpbrk(item.name, ".:");
    if (!is_sound || (!item.version && term->op > OP_UNEQUAL))
        return arena_printf(arena, "'%s' is not %s", term->text, form);
    term->comparison = COMPARE_LISTED_VERSION;
    term->listed_name = *item.name ? item.name : NULL;
    term->version = version_in(item.version ? item.version : "", NULL);
    return NULL;
}

listed_versions versions_listed(struct arena *arena, const struct object *object, enum prop_id id,
                                const char *name)
{
    listed_versions listed = {0};
    string_list texts = value_items(arena, object, id, SYMBOLS);
    EACH(text, texts) {
        struct listed_version item = split_item(arena, *text);
        if (item.version && (!name || equal_ignoring_case(item.name, name)))
            LIST_ADD(arena, listed, item);
    }
    return listed;
}
