/* Sorted lists of statements, which compare by subject. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static int by_subject(const void *left, const void *right)
{
    const struct statement *a = left;
    const struct statement *b = right;
    int order = strcmp(a->subject, b->subject);
    return order ? order : strcmp(a->text, b->text);
}

statement_list sorted_statements(statement_list list)
{
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, by_subject);
    size_t kept = 0;
    EACH(statement, list) {
        if (!kept || strcmp(statement->subject, list.items[kept - 1].subject) != 0)
            list.items[kept++] = *statement;
        list.items[kept - 1].count++;
    }
    list.count = kept;
    return list;
}

bool next_subject(const statement_list *lists[2], size_t at[2], const struct statement *found[2])
{
    for (size_t i = 0; i < 2; i++)
        found[i] = at[i] < lists[i]->count ? &lists[i]->items[at[i]] : NULL;
    int order = found[0] && found[1] ? strcmp(found[0]->subject, found[1]->subject) : 0;
    if (order)
        found[order < 0] = NULL;
    for (size_t i = 0; i < 2; i++)
        at[i] += found[i] != NULL;
    return found[0] || found[1];
}

struct statement_change change_between(const struct statement *found[2])
{
    return (struct statement_change){found[!found[0]]->subject, found[0] ? found[0]->text : NULL,
                                     found[1] ? found[1]->text : NULL};
}
