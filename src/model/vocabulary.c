#include "clinfo/vocabulary.h"

const char *type_word(const struct prop *prop)
{
    if (prop->format == FORMAT_VERSION || (prop->flags & PROP_VERSION_TEXT))
        return "version";
    if ((prop->flags & PROP_WORD_LIST) || prop->format >= FORMAT_WORDS)
        return "list";
    switch (prop->format) {
    case FORMAT_BOOL:
        return "boolean";
    case FORMAT_BYTES:
        return "size";
    case FORMAT_BITS:
    case FORMAT_BIT_TABLE:
    case FORMAT_BIT_SETS:
        return "flags";
    case FORMAT_ENUM:
        return "choice";
    case FORMAT_NUMBERS:
    case FORMAT_DIMENSIONS:
    case FORMAT_KIBIBYTES:
        return "numbers";
    default:
        return prop->names ? "list" : format_is_scalar(prop->format) ? "number" : "text";
    }
}

string_list gate_openers(struct arena *arena, const struct gate *gate)
{
    string_list list = {0};
    if (gate->version || !gate->extensions[0])
        LIST_ADD(arena, list,
                 arena_printf(arena, "%d.%d", gate->version ? gate->version >> 4 : 1,
                              gate->version & 0xF));
    for (size_t i = 0; i < COUNT_OF(gate->extensions) && gate->extensions[i]; i++)
        LIST_ADD(arena, list, gate->extensions[i]);
    return list;
}

result_name_list result_names(struct arena *arena)
{
    result_name_list names = {0};
    const struct suite *tests = &run_suites[RUN_SELF_TEST];
    LIST_ADD(arena, names, (struct result_name){tests->name, "boolean", "passes --self-test"});
    EACH(test, *tests)
        LIST_ADD(arena, names,
                 (struct result_name){arena_printf(arena, "%s.%s", tests->name, test->id),
                                      "boolean", test->title});
    EACH(figure, run_suites[RUN_BENCH])
        LIST_ADD(arena, names,
                 (struct result_name){figure->id, figure->unit,
                                      arena_printf(arena, "--bench: %s", figure->title)});
    return names;
}
