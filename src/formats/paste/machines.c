#include "machines.h"

#include "around.h"
#include "clinfo/lookup.h"
#include "clinfo/read.h"
#include "lines.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 255 };

struct named_line {
    const char *name;
    size_t length; /* 0 if the line has no name */
    const char *rest;
};

struct sorter {
    struct arena *arena;
    struct lookup by_name;
    struct lookup families; /* the names of those that have a dump, without their digits */
    machine_texts machines;
};

/* Docker Compose writes "name  | ", and GNU parallel's --tag a tab. */
static struct named_line name_of(const char *line)
{
    const char *name = after_quotes(line);
    name += strspn(name, " ");
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("._-", name[length])))
        length++;
    const char *mark = name + length + strspn(name + length, " ");
    bool has_mark =
        (*mark == '|' || (*mark == ':' && mark == name + length)) && strchr(" " LINE_ENDS, mark[1]);
    if (!length || length > LONGEST_NAME || (!has_mark && name[length] != '\t'))
        return (struct named_line){.rest = line};
    return (struct named_line){name, length, mark + 1 + (has_mark && mark[1] == ' ')};
}

static void **family_of(struct sorter *sorter, struct named_line line)
{
    char letters[LONGEST_NAME];
    size_t count = 0;
    for (size_t i = 0; i < line.length; i++)
        if (!isdigit((unsigned char)line.name[i]))
            letters[count++] = line.name[i];
    return lookup_slot(&sorter->families, letters, count);
}

static struct machine_text *machine_of(struct sorter *sorter, struct named_line line)
{
    void **slot = lookup_slot(&sorter->by_name, line.name, line.length);
    if (!*slot) {
        struct machine_text *machine = *slot = arena_array(sorter->arena, 1, sizeof *machine);
        machine->name = line.length ? arena_copy_n(sorter->arena, line.name, line.length) : NULL;
        LIST_ADD(sorter->arena, sorter->machines, machine);
    }
    return *slot;
}

static bool shows_dump(const label_index *labels, const char *text)
{
    text += strspn(text, BLANKS);
    return starts_dump_line(labels, text) || starts_with(text, "{ \"platforms\"") ||
           starts_with(text, "ERROR: clGet");
}

/* Such as 12 or a log's 1.25, and no address. */
static bool is_a_number(struct named_line line)
{
    return line.length && strspn(line.name, "0123456789.") == line.length &&
           memchr(line.name, '.', line.length) == find_last_byte(line.name, line.length, '.');
}

/* Returns whether most lines of dumps have a name. */
static bool find_machines(struct sorter *sorter, const label_index *labels, const char *text)
{
    size_t named = 0, nameless = 0;
    bool has_task_0 = false;
    for (const char *at = text; *at && !has_task_0; at = line_after(at)) {
        struct named_line line = name_of(at);
        has_task_0 = line.length && strspn(line.name, "0") == line.length;
    }
    for (const char *at = text; *at && sorter->machines.count <= MAX_RUNS + 1;
         at = line_after(at)) {
        struct named_line line = name_of(at);
        /* Tasks count from 0, and the lines of `grep -n` or `cat -n` from 1. */
        if (!shows_dump(labels, line.rest) || (!has_task_0 && is_a_number(line)))
            continue;
        *(line.length ? &named : &nameless) += 1;
        if (line.length)
            *family_of(sorter, line) = machine_of(sorter, line);
    }
    return named > nameless;
}

machine_texts split_by_machine(struct arena *arena, const label_index *labels, const char *text)
{
    struct sorter sorter = {arena, {.arena = arena}, {.arena = arena}, {0}};
    struct machine_text *nameless = machine_of(&sorter, (struct named_line){.name = ""});
    struct machine_text *previous = nameless;
    if (!find_machines(&sorter, labels, text))
        return (machine_texts){0};
    unsigned number = 1;
    for (const char *at = text; *at && sorter.machines.count <= MAX_RUNS + 1; at = line_after(at)) {
        struct named_line line = name_of(at);
        /* A node that printed only an error is known by its name, which is like the others'. */
        bool is_named = line.length && *family_of(&sorter, line);
        /* A terminal wraps a long list, and puts no name before the rest. */
        struct machine_text *machine = is_named             ? machine_of(&sorter, line)
                                       : has_only_names(at) ? previous
                                                            : nameless;
        const char *start = is_named ? line.rest : at;
        size_t length = strcspn(start, LINE_ENDS);
        text_add_n(&machine->text, start, length);
        text_add(&machine->text, start[length] ? "\n" : "");
        LIST_ADD(arena, machine->line_numbers, number);
        number += start[length] == '\n';
        previous = machine;
    }
    bool filtered = filters_clinfo(text_string(&nameless->text));
    EACH(machine, sorter.machines)
        (*machine)->filtered = filtered && *machine != nameless;
    if (sorter.machines.count > 2)
        return sorter.machines;
    EACH(machine, sorter.machines)
        text_free(&(*machine)->text);
    return (machine_texts){0};
}
