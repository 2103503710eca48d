/* --list-props: the table, as a user of conditions needs it. */
#include "clinfo/print.h"

#include "clinfo/vocabulary.h"

void print_property_list(struct page *page)
{
    enum { NAME_WIDTH = 40 };
    for (enum prop_id id = 0; id < FIRST_ROOT_PROP; id++) {
        if (!prop_is_query(id))
            continue;
        string_list list = gate_openers(page->arena, &props[id].gate);
        page_add(page, PLAIN, "%-*s %-8s ", NAME_WIDTH, prop_short_name(page->arena, id),
                 type_word(&props[id]));
        page_wrap(page, NAME_WIDTH / 2, joined(page->arena, &list, " or "));
    }
    result_name_list results = result_names(page->arena);
    EACH(result, results) {
        page_add(page, PLAIN, "%-*s %-8s ", NAME_WIDTH, result->name, result->type);
        page_wrap(page, NAME_WIDTH / 2, result->meaning);
    }
}
