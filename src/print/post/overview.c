/* The machine, in the lines that a maintainer asks for first. */
#include "post.h"

#include "clinfo/host_summary.h"

#include <string.h>

enum { LONGEST_FACT = 200, MOST_ROWS = 32, MOST_LINES = 24, MOST_UNMET = 8 };

/* A line of those of the texts that are known; nothing if none is. */
static void add_facts(struct block *parent, const char *label, const char *const *texts,
                      size_t count)
{
    string_list known = {0};
    for (size_t i = 0; i < count; i++)
        if (texts[i] && *texts[i])
            LIST_ADD(parent->arena, known, texts[i]);
    if (known.count)
        doc_line(parent, PLAIN, label, joined(parent->arena, &known, ", "));
}
#define ADD_FACTS(parent, label, ...)                                                              \
    add_facts(parent, label, (const char *[]){__VA_ARGS__},                                        \
              COUNT_OF(((const char *[]){__VA_ARGS__})))

static const char *prefixed(struct arena *arena, const char *prefix, const char *text)
{
    return text && *text ? arena_printf(arena, "%s %s", prefix, text) : NULL;
}

static const char *package_text(struct arena *arena, const struct host_summary *host,
                                const char *file)
{
    EACH(package, host->packages)
        if (file && strcmp(package->file, file) == 0)
            return arena_printf(arena, "package %s %s", package->name, package->version);
    return NULL;
}

static void describe_host(struct block *list, const struct report *report)
{
    static const struct host_summary unknown;
    struct arena *arena = list->arena;
    const struct host_summary *host = report->host ? report->host : &unknown;
    ADD_FACTS(list, "System", host->os, prefixed(arena, "kernel", host->kernel), host->architecture,
              host->libc, host->board, prefixed(arena, "in", host->container));
    ADD_FACTS(list, "Loader", host->loader.path,
              prefixed(arena, text_of(&report->root, P_CL_ICDL_NAME, "version"),
                       text_of(&report->root, P_CL_ICDL_VERSION, NULL)),
              package_text(arena, host, host->loader.path));
    EACH(driver, host->drivers)
        ADD_FACTS(list, "Driver", driver->library ? driver->library : driver->icd,
                  package_text(arena, host, driver->resolves_to), driver->state);
    EACH(gpu, host->gpus)
        ADD_FACTS(list, "GPU", gpu->name, prefixed(arena, "kernel driver", gpu->kernel_driver));
    ADD_FACTS(list, "Kernel modules", prefixed(arena, "NVIDIA", host->nvidia_kernel_version),
              prefixed(arena, "Mali", host->mali_kernel_version));
    EACH(variable, host->variables)
        ADD_FACTS(
            list, "Variable",
            arena_printf(arena, "%s=%s", variable->name, variable->value ? variable->value : ""));
}

static void keep_first(struct block *list, size_t most)
{
    size_t count = list->children.count;
    if (count <= most)
        return;
    list->children.count = most;
    doc_text(list, arena_printf(list->arena, "and %zu more lines", count - most));
}

void describe_overview(struct block *parent, const struct report *report,
                       const struct request *request, const struct verdict *verdict, size_t longest)
{
    struct arena *arena = parent->arena;
    struct request first = request_for_first(request, report, MOST_ROWS);
    chosen_list devices = request_choose(request, report);
    struct block *overview = doc_only(parent, 0);
    if (verdict) {
        describe_verdict(overview, verdict);
        struct block *card = overview->children.items[0];
        keep_first(card, MOST_UNMET);
        EACH(device, card->children)
            keep_first(*device, MOST_UNMET);
    }
    struct block *summary = doc_only(overview, 0);
    describe_summary(summary, report, &first);
    keep_first(summary, MOST_LINES);
    if (devices.count > MOST_ROWS)
        doc_text(overview, arena_printf(arena, "and %zu more devices", devices.count - MOST_ROWS));
    struct block *list = doc_block(overview, BLOCK_HEADING, "Machine");
    describe_host(list, report);
    keep_first(list, MOST_LINES);
    overview->children.count -= !list->children.count;
    abridge_blocks(overview, longest < LONGEST_FACT ? longest : LONGEST_FACT);
}
