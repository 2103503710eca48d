/* Failures and the host's facts, as sorted statements that compare by subject. */
#include "parts.h"

#include "clinfo/host_summary.h"

#include <stdlib.h>
#include <string.h>

static int by_subject(const void *left, const void *right)
{
    const struct statement *a = left;
    const struct statement *b = right;
    int order = strcmp(a->subject, b->subject);
    return order ? order : strcmp(a->text, b->text);
}

static statement_list sorted(statement_list list)
{
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, by_subject);
    size_t kept = 0;
    EACH(statement, list)
        if (!kept || strcmp(statement->subject, list.items[kept - 1].subject) != 0)
            list.items[kept++] = *statement;
    list.count = kept;
    return list;
}

/* Steps to the next subject of either list. False at the end of both. */
static bool next_subject(const statement_list *lists[2], size_t at[2],
                         const struct statement *found[2])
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

static struct restatement restated(const struct statement *found[2])
{
    return (struct restatement){found[!found[0]]->subject, found[0] ? found[0]->text : NULL,
                                found[1] ? found[1]->text : NULL};
}

/* ---- The host ---- */

struct digest {
    struct arena *arena;
    const char *home;
    statement_list list;
};

/* So that neither another account nor --redact makes a difference. */
static const char *with_tilde(const struct digest *digest, const char *string)
{
    struct text text = {0};
    const char *home = digest->home && strlen(digest->home) > 1 ? digest->home : NULL;
    for (const char *at = NULL; home && (at = strstr(string, home)); string = at + strlen(home)) {
        text_add_n(&text, string, (size_t)(at - string));
        text_add(&text, strchr("/\\:", at[strlen(home)]) ? "~" : home);
    }
    text_add(&text, string);
    return text_finish(&text, digest->arena);
}

static void state(struct digest *digest, const char *subject, const char *text)
{
    if (subject && text)
        LIST_ADD(
            digest->arena, digest->list,
            (struct statement){with_tilde(digest, subject), with_tilde(digest, text), PROP_COUNT});
}

static void state_driver(struct digest *digest, const struct driver_summary *driver)
{
    const char *library = driver->library;
    const char *icd = driver->icd;
    /* An origin that is no file is a variable, which can name several libraries. */
    if (icd && library && !strpbrk(icd, "/\\"))
        icd = arena_printf(digest->arena, "%s (%s)", icd, library);
    state(digest, icd,
          driver->resolves_to ? driver->resolves_to
          : library           ? arena_printf(digest->arena, "%s (not found)", library)
                              : "not usable");
}

/* Names and nodes follow the slots, so only the count of each kernel driver's GPUs is a fact. */
static void state_gpus(struct digest *digest, const struct host_summary *host)
{
    string_list kinds = {0};
    EACH(gpu, host->gpus) {
        const char *driver = gpu->kernel_driver;
        LIST_ADD(digest->arena, kinds, driver && *driver ? driver : "no kernel driver");
        EACH(node, gpu->nodes)
            state(digest, node->path, node->error);
    }
    if (kinds.count)
        qsort(kinds.items, kinds.count, sizeof *kinds.items, by_text);
    for (size_t first = 0, end = 0; first < kinds.count; first = end) {
        while (end < kinds.count && strcmp(kinds.items[end], kinds.items[first]) == 0)
            end++;
        state(digest, arena_printf(digest->arena, "GPUs with %s", kinds.items[first]),
              arena_printf(digest->arena, "%zu", end - first));
    }
}

statement_list host_statements(struct arena *arena, const struct host_summary *host)
{
    struct digest digest = {.arena = arena, .home = host->home};
    state(&digest, "OS", host->os);
    state(&digest, "kernel", host->kernel);
    state(&digest, "architecture", host->architecture);
    state(&digest, "C library", host->libc);
    state(&digest, "board", host->board);
    state(&digest, "container", host->container);
    state(&digest, "NVIDIA kernel module", host->nvidia_kernel_version);
    state(&digest, "Mali kernel module", host->mali_kernel_version);
    state(&digest, "loader", host->loader.path);
    state(&digest, "loader kind", host->loader.kind);
    state(&digest, "vendors folder", host->loader.reads);
    state(&digest, "vendors folder's error", host->loader.read_error);
    EACH(variable, host->variables)
        state(&digest, variable->name, variable->value);
    EACH(driver, host->drivers)
        if (driver->registered)
            state_driver(&digest, driver);
    state_gpus(&digest, host);
    return sorted(digest.list);
}

restatement_list host_changes(struct arena *arena, const statement_list *old,
                              const statement_list *new)
{
    restatement_list changes = {0};
    const statement_list *lists[] = {old, new};
    const struct statement *found[2];
    for (size_t at[2] = {0}; old && new &&old != new &&next_subject(lists, at, found);)
        if (!found[0] || !found[1] || strcmp(found[0]->text, found[1]->text) != 0)
            LIST_ADD(arena, changes, restated(found));
    return changes;
}

/* ---- Failures ---- */

/* Drivers have other paths on other machines, and platforms other numbers. */
static const char *culprit_of(const struct failure *failure)
{
    const char *path = failure->icd ? failure->icd : failure->library ? failure->library : "";
    for (const char *slash = NULL; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

statement_list failure_statements(struct arena *arena, const struct request *request,
                                  const struct report *report)
{
    statement_list list = {0};
    EACH(failure, report->failures) {
        struct place place = failure->place;
        enum prop_id item = place.item;
        /* A row or an outcome shows the others, if they count. */
        if (item >= PROP_COUNT || prop_is_query(item) || prop_scope(item) == SCOPE_DEVICE ||
            item == P_OFFLINE_COUNT)
            continue;
        if (prop_scope(item) == SCOPE_PLATFORM &&
            (size_t)place.platform < report->platforms.count &&
            !request_names_platform(request, &report->platforms.items[place.platform]))
            continue;
        LIST_ADD(
            arena, list,
            (struct statement){arena_printf(arena, "%s %s %s %d", culprit_of(failure),
                                            props[item].name, failure_kind_names[failure->kind],
                                            failure->kind == FAILURE_TIMEOUT ? 0 : failure->code),
                               failure_text(arena, failure), item});
    }
    const char *loader_error = text_of(&report->root, P_LOADER_ERROR, NULL);
    if (loader_error)
        LIST_ADD(arena, list,
                 (struct statement){
                     "loader",
                     arena_printf(arena, "the loader is missing or unusable: %s", loader_error),
                     P_LOADER_ERROR});
    return sorted(list);
}

/* Plain JSON may be the peer's, which tells of no failure. So its silence counts only beside other
 * plain JSON, or as the earlier state of one machine. */
static bool would_tell(const struct profile *silent, const struct profile *other, bool is_earlier,
                       enum prop_id item)
{
    if (item >= P_NULL_PLATFORM_LISTED && item != P_EXIT && !silent->made_null_calls)
        return false;
    return silent->source <= SOURCE_SAVED || silent->failures->count ||
           (silent->source == SOURCE_PLAIN_JSON &&
            (is_earlier || other->source == SOURCE_PLAIN_JSON));
}

restatement_list failure_changes(struct arena *arena, const struct focus *focus,
                                 const struct profile *old, const struct profile *new)
{
    restatement_list changes = {0};
    const statement_list *lists[] = {old->failures, new->failures};
    const struct statement *found[2];
    if (old->source == SOURCE_TEXT || new->source == SOURCE_TEXT)
        return changes;
    for (size_t at[2] = {0}; next_subject(lists, at, found);)
        if (found[0] ? !found[1] && would_tell(new, old, false, found[0]->item)
                     : would_tell(old, new, focus->one_machine, found[1]->item))
            LIST_ADD(arena, changes, restated(found));
    return changes;
}
