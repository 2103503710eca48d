/* What a machine is called: by its host name or its file, and in a list that pdsh takes. */
#include "internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9 };

static size_t shared_folder_length(const machine_list *machines)
{
    const char *first = machines->items[0]->file;
    size_t shared = strlen(first);
    EACH(machine, *machines)
        while (strncmp((*machine)->file, first, shared) != 0)
            shared--;
    while (shared && !strchr("/\\", first[shared - 1]))
        shared--;
    return shared;
}

/* A list of hosts is pasted into commands, so a name from a file must be no more than a name. */
static bool is_host_name(const char *name)
{
    if (!name || !isalnum((unsigned char)*name))
        return false;
    while (isalnum((unsigned char)*name) || (*name && strchr("._-", *name)))
        name++;
    return !*name;
}

/* Two reports of one host, or one host name among files, tell no machines apart. */
static bool host_names_are_distinct(const machine_list *machines)
{
    struct arena scratch = {0};
    struct lookup names = {.arena = &scratch};
    size_t named = 0;
    EACH(machine, *machines) {
        if (is_host_name((*machine)->hostname)) {
            lookup_text(&names, (*machine)->hostname);
            named++;
        }
    }
    arena_free(&scratch);
    return named > 1 && names.count == named;
}

void label_machines(const machine_list *machines)
{
    size_t shared = shared_folder_length(machines);
    bool by_host = host_names_are_distinct(machines);
    EACH(machine, *machines) {
        const char *name = (*machine)->hostname;
        (*machine)->label = by_host && is_host_name(name) ? name : (*machine)->file + shared;
        (*machine)->position = (size_t)(machine - machines->items);
    }
}

/* ---- Folding ---- */

/* A host name, cut around the last number before its domain. */
struct numbered_name {
    const char *prefix;
    const char *digits; /* empty if it has no number */
    const char *suffix;
};

static struct numbered_name numbered(struct arena *arena, const char *name)
{
    size_t end = strcspn(name, ".");
    while (end && !isdigit((unsigned char)name[end - 1]))
        end--;
    size_t start = end;
    while (start && end - start < MOST_DIGITS && isdigit((unsigned char)name[start - 1]))
        start--;
    if (!end)
        return (struct numbered_name){name, "", ""};
    return (struct numbered_name){arena_copy_n(arena, name, start),
                                  arena_copy_n(arena, name + start, end - start), name + end};
}

static int by_family(const struct numbered_name *a, const struct numbered_name *b)
{
    int order = strcmp(a->prefix, b->prefix);
    order = order ? order : strcmp(a->suffix, b->suffix);
    return order ? order : !*b->digits - !*a->digits;
}

static int by_name(const void *left, const void *right)
{
    const struct numbered_name *a = left;
    const struct numbered_name *b = right;
    int order = by_family(a, b);
    order = order ? order : (int)strlen(a->digits) - (int)strlen(b->digits);
    return order ? order : strcmp(a->digits, b->digits);
}

/* A range pads its numbers to the width of its first. */
static bool continues(struct arena *arena, const struct numbered_name *first,
                      const struct numbered_name *next)
{
    return strcmp(next->digits, arena_printf(arena, "%0*lu", (int)strlen(first->digits),
                                             strtoul(next[-1].digits, NULL, 10) + 1)) == 0;
}

static const char *family_text(struct arena *arena, const struct numbered_name *start,
                               const struct numbered_name *end)
{
    string_list ranges = {0};
    for (const struct numbered_name *first = start, *next = NULL; first < end; first = next) {
        for (next = first + 1; next < end && continues(arena, first, next);)
            next++;
        LIST_ADD(arena, ranges,
                 next - first > 1 ? arena_printf(arena, "%s-%s", first->digits, next[-1].digits)
                                  : first->digits);
    }
    return arena_printf(arena, end - start > 1 ? "%s[%s]%s" : "%s%s%s", start->prefix,
                        joined(arena, &ranges, ","), start->suffix);
}

const char *folded_hosts(struct arena *arena, const machine_list *machines)
{
    LIST(struct numbered_name) names = {0};
    string_list families = {0};
    EACH(machine, *machines)
        if ((*machine)->label == (*machine)->hostname)
            LIST_ADD(arena, names, numbered(arena, (*machine)->hostname));
    if (!names.count)
        return NULL;
    qsort(names.items, names.count, sizeof *names.items, by_name);
    const struct numbered_name *end = names.items + names.count;
    for (const struct numbered_name *first = names.items, *next = NULL; first < end; first = next) {
        for (next = first + 1; next < end && by_family(first, next) == 0;)
            next++;
        LIST_ADD(arena, families, family_text(arena, first, next));
    }
    return joined(arena, &families, ",");
}
