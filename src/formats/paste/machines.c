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
    bool is_heading; /* it also names the lines below */
};

struct sorter {
    struct arena *arena;
    const label_index *labels;
    size_t prefix_words, name_word; /* where a prefix has none of the known forms */
    struct lookup by_name;
    struct lookup families; /* the names of those that have a dump, without their digits */
    machine_texts machines;
    bool has_lost_one; /* a line tells of a machine on which clinfo failed */
};

static size_t name_length(const char *name, const char *signs)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr(signs, name[length])))
        length++;
    return length <= LONGEST_NAME ? length : 0;
}

static const char *next_word(const char *at)
{
    at += strcspn(at, BLANKS LINE_ENDS);
    return at + strspn(at, BLANKS);
}

static const char *find_in_line(const char *line, const char *text)
{
    return find_bytes(line, strcspn(line, LINE_ENDS), text, strlen(text));
}

/* The name that a word starts with, inside any brackets. */
static struct named_line name_in_word(const char *word, const char *rest)
{
    word += *word == '[' || *word == '(';
    return (struct named_line){word, name_length(word, "._-@/"), rest, false, false};
}

/* Ansible and pssh write a line of their own above each node's. */
static struct named_line heading_in(const char *line)
{
    const char *second = next_word(line), *third = next_word(second);
    bool is_psshs =
        *line == '[' && (starts_with(third, "[SUCCESS] ") || starts_with(third, "[FAILURE] "));
    bool is_ansibles = starts_with(second, "| ") &&
                       (starts_with(next_word(third), "| rc=") || starts_with(third, "UNREACH") ||
                        starts_with(third, "FAILED! =>"));
    struct named_line found = name_in_word(is_psshs ? next_word(third) : line, third);
    found.is_verdict = found.is_heading = true;
    return is_psshs || is_ansibles ? found : (struct named_line){.rest = line};
}

/* How ssh, pdsh, clush and srun tell of a node or a task that failed. */
static struct named_line verdict_in(const char *line)
{
    const char *name = starts_with(line, "pdsh@") || starts_with(line, "clush: ") ? line : NULL;
    if (starts_with(line, "srun: error: ")) {
        name = find_in_line(line, ": task");
        name = name ? name + strlen(": task") : NULL;
    } else if (starts_with(line, "ssh: ") && (name = find_in_line(line, " host"))) {
        struct named_line found = name_in_word(next_word(name + 1), line);
        found.is_verdict = true;
        return found;
    }
    name = name ? name + strcspn(name, " " LINE_ENDS) : "";
    size_t length = *name == ' ' ? name_length(++name, "._-@[],") : 0;
    const char *mark = name + length + strspn(name + length, " (0123456789)");
    return length && starts_with(mark, ": ")
               ? (struct named_line){name, length, mark + 2, true, false}
               : heading_in(line);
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
    return (struct named_line){line + 1, length, rest + (*rest == ' '), false, false};
}

static const char *after_words(const char *at, size_t count)
{
    for (at += strspn(at, BLANKS); count; count--)
        at = next_word(at);
    return at;
}

/* Docker Compose writes "name  | ", and GNU parallel's --tag a tab. */
static struct named_line name_of(const struct sorter *sorter, const char *line)
{
    const char *name = after_words(after_quotes(line), sorter->name_word);
    struct named_line found = verdict_in(name);
    if (!found.length && sorter->prefix_words) {
        const char *rest = after_words(after_quotes(line), sorter->prefix_words - 1);
        rest += strcspn(rest, BLANKS LINE_ENDS);
        return name_in_word(name, rest + (*rest == ' '));
    }
    if (!found.length && *name == '[')
        found = name_in_brackets(sorter->labels, name);
    if (found.length)
        return found;
    size_t length = name_length(name, "._-@/");
    const char *mark = name + length + strspn(name + length, " ");
    bool has_mark = (*mark == '|' && strchr(" " LINE_ENDS, mark[1])) || name[length] == ':';
    if (!length || (!has_mark && name[length] != '\t'))
        return (struct named_line){.rest = line};
    return (struct named_line){name, length, mark + 1 + (has_mark && mark[1] == ' '), false, false};
}

/* Whether ssh, a shell or the linker says that clinfo never ran there. */
static bool never_ran(struct named_line line)
{
    return line.length &&
           (starts_with(line.rest, "ssh: ") || starts_with(line.rest, "Permission denied (") ||
            (find_in_line(line.name, "clinfo: ") &&
             (find_in_line(line.rest, "not found") ||
              find_in_line(line.rest, "error while loading"))));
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

/* The first word of two prefixes that differs, or `words`. A time starts with a digit, and is
 * passed over. */
static size_t first_other_name(const char *a, const char *b, size_t words)
{
    for (size_t i = 0; i < words; i++, a = next_word(a), b = next_word(b)) {
        struct named_line one = name_in_word(a, NULL), other = name_in_word(b, NULL);
        if (isalpha((unsigned char)*one.name) &&
            (one.length != other.length || memcmp(one.name, other.name, one.length) != 0))
            return i;
    }
    return words;
}

/* In a prefix of any other form, the name is the word that changes where the dump's first line
 * comes again, and later changes back. */
static bool learn_name_word(struct sorter *sorter, const char *text)
{
    enum { MOST_WORDS = 8 };
    const char *first = NULL;
    const struct label *label = NULL;
    size_t words = 0, name = 0;
    for (const char *line = text; *line && (words || !label); line = line_after(line)) {
        const char *at = after_words(after_quotes(line), 0);
        if (!label) {
            first = at;
            for (words = 0; words < MOST_WORDS && !label; at = next_word(at)) {
                if (strchr("NPD", *at) && starts_dump_line(sorter->labels, at))
                    label = find_label(sorter->labels, at).label;
                words += !label;
            }
            name = words;
            continue;
        }
        const struct label *found = find_label(sorter->labels, after_words(at, words)).label;
        if (name == words && found == label) {
            name = first_other_name(first, at, words);
        } else if (name < words && found && first_other_name(first, at, words) > name) {
            sorter->prefix_words = words;
            sorter->name_word = name;
            return true;
        }
    }
    return false;
}

/* Returns whether most lines of dumps have a name. */
static bool find_machines(struct sorter *sorter, const char *text)
{
    size_t named = 0, nameless = 0, runs = 0;
    bool has_task_0 = false, has_failed_start = false;
    struct named_line heading = {0};
    for (const char *at = text; *at && !has_task_0; at = line_after(at)) {
        struct named_line line = name_of(sorter, at);
        has_task_0 = line.length && strspn(line.name, "0") == line.length;
    }
    for (const char *at = text; *at && sorter->machines.count <= MAX_RUNS + 1;
         at = line_after(at)) {
        struct named_line line = name_of(sorter, at);
        heading = line.is_heading ? line : heading;
        /* What srun says may be how the only run ended. */
        sorter->has_lost_one |=
            line.length && line.is_verdict && !line.is_heading && !find_in_line(at, "srun: ");
        has_failed_start |= never_ran(line);
        runs += starts_with(line.rest, "Number of platforms");
        /* Tasks count from 0, and the lines of `grep -n` or `cat -n` from 1. */
        if (!shows_dump(sorter->labels, line.rest) || (!has_task_0 && is_a_number(line)))
            continue;
        *(line.length || heading.length ? &named : &nameless) += 1;
        if (line.length)
            *family_of(sorter, line) = machine_of(sorter, line);
    }
    /* Beside a single run, it shows that machine before it was mended. */
    sorter->has_lost_one =
        (named || nameless) && (sorter->has_lost_one || (has_failed_start && runs > 1));
    return named > nameless;
}

machine_texts split_by_machine(struct arena *arena, const label_index *labels, const char *text)
{
    struct sorter sorter = {
        .arena = arena, .labels = labels, .by_name.arena = arena, .families.arena = arena};
    struct machine_text *nameless = machine_of(&sorter, (struct named_line){.name = ""});
    struct machine_text *previous = nameless, *headed = nameless;
    bool has_names = find_machines(&sorter, text) ||
                     (learn_name_word(&sorter, text) && find_machines(&sorter, text));
    if (!has_names && !sorter.has_lost_one)
        return (machine_texts){0};
    unsigned number = 1;
    for (const char *at = text; *at && sorter.machines.count <= MAX_RUNS + 1; at = line_after(at)) {
        struct named_line line = name_of(&sorter, at);
        /* A node that printed only an error is known by that, or by a name like the others'. */
        bool is_named =
            line.length &&
            (line.is_verdict ||
             (headed == nameless && (never_ran(line) || find_in_line(line.rest, ": clinfo: ") ||
                                     *family_of(&sorter, line))));
        /* A terminal wraps a long list, and puts no name before the rest. */
        struct machine_text *machine = is_named             ? machine_of(&sorter, line)
                                       : has_only_names(at) ? previous
                                                            : headed;
        headed = line.is_heading ? machine : headed;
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
    if (sorter.machines.count > 2 || !has_names)
        return sorter.machines;
    EACH(machine, sorter.machines)
        text_free(&(*machine)->text);
    return (machine_texts){0};
}
