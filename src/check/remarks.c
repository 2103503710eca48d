/* Hints for a term that fails on a device that seems to meet it. */
#include "parse.h"

#include <string.h>

static const char *list_remark(struct arena *arena, const struct term *term,
                               const struct object *object)
{
    listed_versions listed = versions_listed(arena, object, term->id, term->listed_name);
    string_list versions = {0};
    EACH(item, listed)
        LIST_ADD(arena, versions, item->version);
    if (!versions.count)
        return NULL;
    return arena_printf(arena, "it lists %s%s", joined(arena, &versions, ", "),
                        answer_of(object, term->id)->partial ? "; the file may lack others" : "");
}

/* An OpenCL 3.0 device that lacks a part of OpenCL C 2.0 must give 1.2 as its one version. */
static const char *language_remark(struct arena *arena, const struct term *term,
                                   const struct chosen *chosen)
{
    struct term in_list = *term;
    in_list.id = P_CL_DEVICE_OPENCL_C_ALL_VERSIONS;
    in_list.comparison = COMPARE_LISTED_VERSION;
    if (!term_holds(&in_list, chosen->platform, chosen->device))
        return NULL;
    return arena_printf(arena, "it lists later versions apart; write opencl-c-all-versions%s",
                        strpbrk(term->source, OPERATOR_CHARACTERS));
}

const char *term_remark(struct arena *arena, const struct term *term, const struct chosen *chosen)
{
    if (term->comparison == COMPARE_LISTED_VERSION)
        return list_remark(arena, term, owner_of(chosen->platform, chosen->device, term->id));
    if (asks_for_language_version(term))
        return language_remark(arena, term, chosen);
    if (term->text && !term->quoted && strchr(term->text, '|'))
        return "this | is a part of the text; it joins only whole conditions";
    return NULL;
}
