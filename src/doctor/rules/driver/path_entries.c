/* Causes in where a driver finds things: an entry of a search path, a stray copy of a library, or a
 * folder that the linker does not know of. */
#include "trail.h"

#include <string.h>

enum { MOST_ENTRIES = 32, MOST_COPIES_TRIED = 8 };

/* As earlier steps have left it. */
static const char *current_value(const struct trail *trail, const char *name, const char *value)
{
    EACH(change, trail->alone.variables)
        if (starts_with(*change, name) && strchr("=", (*change)[strlen(name)]))
            value = (*change)[strlen(name)] ? *change + strlen(name) + 1 : NULL;
    return value;
}

/* The other entries stay as they are written, empty ones too. NULL if none is left. */
static const char *without_entry(struct arena *arena, const char *list, const char *entry,
                                 const char *separators)
{
    struct text rest = {0};
    size_t kept = 0;
    for (const char *at = list;; at++) {
        size_t length = strcspn(at, separators);
        if (length != strlen(entry) || strncmp(at, entry, length) != 0)
            text_addf(&rest, "%s%.*s", kept++ ? ":" : "", (int)length, at);
        at += length;
        if (!*at)
            break;
    }
    const char *text = text_finish(&rest, arena);
    return *text ? text : NULL;
}

static bool loads_a_namesake(const struct outcome *outcome, const struct stray_library *library)
{
    EACH(other, outcome->observation.libraries)
        if (strcmp(base_name(other->path), base_name(library->path)) == 0)
            return true;
    return library->system_copy;
}

static struct draft *blame_libraries(struct trail *trail, const struct outcome *after,
                                     const char *name, const char *entry)
{
    const struct outcome *before = trail->outcome;
    string_list names = {0};
    string_list lines = {0};
    /* Those that hide another copy are the suspects, if there are any. */
    for (int any = 0; any < 2 && !names.count; any++) {
        EACH(library, before->observation.libraries) {
            if (strcmp(library->entry, entry) != 0 || !(any || loads_a_namesake(after, library)))
                continue;
            LIST_ADD(trail->arena, names, base_name(library->path));
            LIST_ADD(trail->arena, lines, origin_text(trail->arena, library));
        }
    }
    /* A library that the linker refuses may never show as loaded. */
    if (starts_with(before->load.subject, entry) && *entry) {
        names.count = 0;
        LIST_ADD(trail->arena, names, base_name(before->load.subject));
    }
    if (!names.count)
        return NULL;
    struct draft *draft = add_step(
        trail,
        before->load.code == LOAD_VERSION_MISSING ? F_LIBRARY_DEPENDENCY_TOO_OLD
                                                  : F_LIBRARY_SHADOWED,
        arena_printf(trail->arena, "%s brings in a copy of %s that the driver cannot use, from %s",
                     name, joined(trail->arena, &names, ", "), entry));
    EACH(line, lines)
        add_evidence(draft, "%s", *line);
    return draft;
}

struct draft *blame_entry(struct trail *trail, struct variation context, struct variable list)
{
    struct arena *arena = trail->arena;
    bool is_preload = strcmp(list.name, "LD_PRELOAD") == 0;
    const char *separators = is_preload ? ": " : ":";
    const char *value = current_value(trail, list.name, list.value);
    string_list entries = split(arena, value ? value : "", separators);
    const struct outcome *best = NULL;
    const char *culprit = NULL;
    for (size_t i = 0; value && i < entries.count && i < MOST_ENTRIES; i++) {
        const char *rest = without_entry(arena, value, entries.items[i], separators);
        const struct outcome *after = further_with(
            trail, with_variable(arena, context,
                                 rest ? arena_printf(arena, "%s=%s", list.name, rest) : list.name));
        if (after && (!best || after->stage > best->stage)) {
            best = after;
            culprit = entries.items[i];
        }
    }
    if (!best)
        return NULL;
    struct draft *draft = is_preload ? NULL : blame_libraries(trail, best, list.name, culprit);
    if (!draft)
        draft = add_step(
            trail, F_VARIABLE_BREAKS_DRIVER,
            arena_printf(arena, "the entry %s of %s breaks the driver", culprit, list.name));
    add_evidence(draft, "%s=%s", list.name, value);
    if (*trail->outcome->load.text)
        add_evidence(draft, "%s", trail->outcome->load.text);
    quote_output(draft, "printed", trail->outcome->messages);
    advise(draft, "take %s out of %s, here and wherever it is set", culprit, list.name);
    draft->subject = list.name;
    remedy_by_variable(draft, list.name, without_entry(arena, value, culprit, separators));
    return draft;
}

struct draft *try_path_entries(struct trail *trail)
{
    const struct outcome *outcome = trail->outcome;
    struct draft *draft = NULL;
    EACH(variable, trail->consultation->machine->variables)
        if (!draft && has_word("LD_LIBRARY_PATH LD_PRELOAD", variable->name))
            draft = blame_entry(trail, (struct variation){0}, *variable);
    EACH(variable, outcome->observation.path_lists)
        if (!draft)
            draft = blame_entry(trail, (struct variation){0}, *variable);
    return draft;
}

static const char *prepended(struct trail *trail, const char *name, const char *entry)
{
    const char *value =
        current_value(trail, name, machine_variable(trail->consultation->machine, name));
    return value && *value ? arena_printf(trail->arena, "%s:%s", entry, value) : entry;
}

static bool helps(struct trail *trail, const char *name, const char *value)
{
    return further_with(trail, with_variable(trail->arena, (struct variation){0},
                                             arena_printf(trail->arena, "%s=%s", name, value)));
}

/* For a copy that comes by ld.so.conf or an RPATH, or from a folder that is needed for more. */
struct draft *try_system_copies(struct trail *trail)
{
    size_t tried = 0;
    EACH(library, trail->outcome->observation.libraries) {
        if (!library->system_copy || starts_with(base_name(library->path), "libOpenCL.so") ||
            strcmp(base_name(library->path), base_name(trail->library)) == 0 ||
            ++tried > MOST_COPIES_TRIED)
            continue;
        const char *preload = prepended(trail, "LD_PRELOAD", library->system_copy);
        if (!helps(trail, "LD_PRELOAD", preload))
            continue;
        struct draft *draft = add_step(
            trail,
            trail->outcome->load.code == LOAD_VERSION_MISSING ? F_LIBRARY_DEPENDENCY_TOO_OLD
                                                              : F_LIBRARY_SHADOWED,
            arena_printf(trail->arena,
                         "the driver cannot use the copy of %s that is picked up, from %s",
                         base_name(library->path), directory_of(trail->arena, library->path)));
        add_evidence(draft, "%s", origin_text(trail->arena, library));
        if (*trail->outcome->load.text)
            add_evidence(draft, "%s", trail->outcome->load.text);
        advise(draft, "remove that copy%s, or preload the system's",
               library->origin == FROM_LINKER_CONFIGURATION ? " and run ldconfig" : "");
        draft->subject = library->path;
        remedy_by_variable(draft, "LD_PRELOAD", preload);
        return draft;
    }
    return NULL;
}

static bool misses(const missing_list *missing, const char *name)
{
    EACH(library, *missing)
        if (strcmp(library->name, name) == 0)
            return true;
    return false;
}

/* It is progress too if the library is then found, and the driver stops at another one. */
static bool gets_past(struct trail *trail, const char *path, const char *name)
{
    const struct outcome *after =
        outcome_after(trail, with_variable(trail->arena, (struct variation){0},
                                           arena_printf(trail->arena, "LD_LIBRARY_PATH=%s", path)));
    missing_list rest = {0};
    if (after)
        rest = libraries_missed(trail->arena, trail->driver, after, false);
    return helps(trail, "LD_LIBRARY_PATH", path) || (rest.count && !misses(&rest, name));
}

struct draft *try_nearby_libraries(struct trail *trail)
{
    missing_list all = libraries_missed(trail->arena, trail->driver, trail->outcome, false);
    missing_list missing = {0};
    EACH(library, all)
        if (library->trusted && library->found_in &&
            (!missing.count || strcmp(missing.items[0].found_in, library->found_in) == 0))
            LIST_ADD(trail->arena, missing, *library);
    if (!missing.count)
        return NULL;
    const char *path = prepended(trail, "LD_LIBRARY_PATH", missing.items[0].found_in);
    if (!gets_past(trail, path, missing.items[0].name))
        return NULL;
    struct draft *draft = explain_missing(trail->consultation, trail->driver, &missing);
    /* The command that was tried is the one that needs no root. */
    advise(draft, "tell the linker where the libraries are: for this shell as below, or for all "
                  "with that folder in /etc/ld.so.conf.d and sudo ldconfig");
    draft->finding.commands.count = 0;
    remedy_by_variable(draft, "LD_LIBRARY_PATH", path);
    return draft;
}
