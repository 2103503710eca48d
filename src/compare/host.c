/* The host's facts, which are the likely reason for a difference and never one themselves. */
#include "internal.h"

#include "clinfo/host_summary.h"

#include <stdlib.h>
#include <string.h>

struct host_facts {
    struct arena *arena;
    const char *home;
    statement_list list;
};

/* So that neither another account nor --redact makes a difference. */
static const char *with_tilde(const struct host_facts *facts, const char *string)
{
    struct text text = {0};
    const char *home = facts->home && strlen(facts->home) > 1 ? facts->home : NULL;
    for (const char *at = NULL; home && (at = strstr(string, home)); string = at + strlen(home)) {
        text_add_n(&text, string, (size_t)(at - string));
        text_add(&text, strchr("/\\:", at[strlen(home)]) ? "~" : home);
    }
    text_add(&text, string);
    return text_finish(&text, facts->arena);
}

static void state(struct host_facts *facts, const char *subject, const char *text)
{
    if (subject && text)
        LIST_ADD(facts->arena, facts->list,
                 (struct statement){with_tilde(facts, subject), with_tilde(facts, text),
                                    .item = PROP_COUNT});
}

static void state_driver(struct host_facts *facts, const struct driver_summary *driver)
{
    const char *library = driver->library;
    const char *icd = driver->icd;
    /* An origin that is no file is a variable, which can name several libraries. */
    if (icd && library && !strpbrk(icd, "/\\"))
        icd = arena_printf(facts->arena, "%s (%s)", icd, library);
    state(facts, icd,
          driver->resolves_to ? driver->resolves_to
          : library           ? arena_printf(facts->arena, "%s (not found)", library)
                              : "not usable");
}

/* Names and nodes follow the slots, so only the count of each kernel driver's GPUs is a fact. */
static void state_gpus(struct host_facts *facts, const struct host_summary *host)
{
    string_list kinds = {0};
    EACH(gpu, host->gpus) {
        const char *driver = gpu->kernel_driver;
        LIST_ADD(facts->arena, kinds, driver && *driver ? driver : "no kernel driver");
        EACH(node, gpu->nodes)
            state(facts, node->path, node->error);
    }
    if (kinds.count)
        qsort(kinds.items, kinds.count, sizeof *kinds.items, by_text);
    for (size_t first = 0, end = 0; first < kinds.count; first = end) {
        while (end < kinds.count && strcmp(kinds.items[end], kinds.items[first]) == 0)
            end++;
        state(facts, arena_printf(facts->arena, "GPUs with %s", kinds.items[first]),
              arena_printf(facts->arena, "%zu", end - first));
    }
}

statement_list host_statements(struct arena *arena, const struct host_summary *host)
{
    struct host_facts facts = {.arena = arena, .home = host->home};
    state(&facts, "OS", host->os);
    state(&facts, "kernel", host->kernel);
    state(&facts, "architecture", host->architecture);
    state(&facts, "C library", host->libc);
    state(&facts, "board", host->board);
    state(&facts, "container", host->container);
    state(&facts, "NVIDIA kernel module", host->nvidia_kernel_version);
    state(&facts, "Mali kernel module", host->mali_kernel_version);
    state(&facts, "loader", host->loader.path);
    state(&facts, "loader kind", host->loader.kind);
    state(&facts, "vendors folder", host->loader.reads);
    state(&facts, "vendors folder's error", host->loader.read_error);
    EACH(variable, host->variables)
        state(&facts, variable->name, variable->value);
    EACH(driver, host->drivers)
        if (driver->registered)
            state_driver(&facts, driver);
    state_gpus(&facts, host);
    EACH(package, host->packages)
        if (package->name && package->version)
            LIST_ADD(arena, facts.list,
                     (struct statement){arena_printf(arena, "package %s", package->name),
                                        package->version, .is_optional = true});
    return sorted_statements(facts.list);
}

statement_change_list host_changes(struct arena *arena, const statement_list *old,
                                   const statement_list *new)
{
    statement_change_list changes = {0};
    const statement_list *lists[] = {old, new};
    const struct statement *found[2];
    if (!old || !new || old == new)
        return changes;
    for (size_t at[2] = {0}; next_subject(lists, at, found);)
        if (found[0] && found[1] ? strcmp(found[0]->text, found[1]->text) != 0
                                 : !found[!found[0]]->is_optional)
            LIST_ADD(arena, changes, change_between(found));
    return changes;
}

void group_hosts(struct arena *arena, struct group *group)
{
    struct lookup hosts = {.arena = arena};
    LIST(machine_list *) lists = {0};
    const machine_list *commonest = NULL;
    EACH(machine, group->machines) {
        const statement_list *host = (*machine)->profile->host;
        if (!host)
            continue;
        void **slot = lookup_slot(&hosts, &host, sizeof(statement_list *));
        if (!*slot) {
            *slot = arena_array(arena, 1, sizeof(machine_list));
            LIST_ADD(arena, lists, *slot);
        }
        machine_list *list = *slot;
        LIST_ADD(arena, *list, *machine);
        if (!commonest || list->count > commonest->count) {
            commonest = list;
            group->host = host;
        }
    }
    EACH(list, lists) {
        statement_change_list changes =
            host_changes(arena, group->host, (*list)->items[0]->profile->host);
        if (changes.count)
            LIST_ADD(arena, group->odd_hosts, (struct odd_host){**list, changes});
    }
}
