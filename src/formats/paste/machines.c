#include "machines.h"

#include "around.h"
#include "clinfo/lookup.h"
#include "clinfo/read.h"
#include "lines.h"
#include "scan.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 255 };

struct named_line {
    const char *name;
    size_t length; /* 0 if the line has no name */
    const char *rest;
    bool is_verdict; /* of the program that ran clinfo there */
};

struct sorter {
    struct arena *arena;
    struct lookup by_name;
    struct lookup families; /* the names of those that have a dump, without their digits */
    machine_texts machines;
};

static size_t name_length(const char *name, const char *signs)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr(signs, name[length])))
        length++;
    return length <= LONGEST_NAME ? length : 0;
}

/* How pdsh, clush and srun tell of a node or a task that failed. */
static struct named_line verdict_in(const char *line)
{
    const char *name = starts_with(line, "pdsh@") || starts_with(line, "clush: ") ? line : NULL;
    if (starts_with(line, "srun: error: ")) {
        name = find_bytes(line, strcspn(line, LINE_ENDS), ": task", strlen(": task"));
        name = name ? name + strlen(": task") : NULL;
    }
    name = name ? name + strcspn(name, " " LINE_ENDS) : "";
    size_t length = *name == ' ' ? name_length(++name, "._-@[],") : 0;
    const char *mark = name + length + strspn(name + length, " (0123456789)");
    return length && starts_with(mark, ": ") ? (struct named_line){name, length, mark + 2, true}
                                             : (struct named_line){.rest = line};
}

/* MPI's launchers and kubectl write "[name] ". So does --raw, with a tag that names no machine. */
static struct named_line name_in_brackets(const label_index *labels, const char *line)
{
    size_t length = name_length(line + 1, "._-@/,");
    const char *rest = line + 1 + length;
    /* Such as a log's [0.25s]. */
    bool is_time = isdigit((unsigned char)line[1]) && strspn(line + 1, "0123456789,") < length;
    if (!length || is_time || !take(&rest, "]") || find_label(labels, line).label)
        return (struct named_line){0};
    for (const char *at = rest; take(&at, "<stdout>:") || take(&at, "<stderr>:");)
        rest = at;
    return (struct named_line){line + 1, length, rest + (*rest == ' '), false};
}

/* Docker Compose writes "name  | ", and GNU parallel's --tag a tab. */
static struct named_line name_of(const label_index *labels, const char *line)
{
    const char *name = after_quotes(line);
    name += strspn(name, " ");
    struct named_line found = *name == '[' ? name_in_brackets(labels, name) : verdict_in(name);
    if (found.length)
        return found;
    size_t length = name_length(name, "._-@");
    const char *mark = name + length + strspn(name + length, " ");
    bool has_mark = (*mark == '|' && strchr(" " LINE_ENDS, mark[1])) || name[length] == ':';
    if (!length || (!has_mark && name[length] != '\t'))
        return (struct named_line){.rest = line};
    return (struct named_line){name, length, mark + 1 + (has_mark && mark[1] == ' '), false};
}

/* Whether ssh or a shell says that clinfo never ran there. */
static bool never_ran(struct named_line line)
{
    const char *rest = line.rest;
    return starts_with(rest, "ssh: ") ||
           find_bytes(rest, strcspn(rest, LINE_ENDS), ": clinfo: ", strlen(": clinfo: "));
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
        struct named_line line = name_of(labels, at);
        has_task_0 = line.length && strspn(line.name, "0") == line.length;
    }
    for (const char *at = text; *at && sorter->machines.count <= MAX_RUNS + 1;
         at = line_after(at)) {
        struct named_line line = name_of(labels, at);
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
        struct named_line line = name_of(labels, at);
        /* A node that printed only an error is known by that, or by a name like the others'. */
        bool is_named =
            line.length && (line.is_verdict || never_ran(line) || *family_of(&sorter, line));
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
