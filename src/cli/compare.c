/* --compare. One file is in memory at a time, and only its profile stays. */
#include "focus.h"

#include "clinfo/host_summary.h"
#include "clinfo/pasted.h"

#include <string.h>

struct comparing {
    struct command *command;
    struct focus focus;
    struct pool pool;
    struct fleet fleet;
    struct lookup shortfalls; /* reasons, and their index in the fleet's list */
    bool all_named;           /* every file has the devices of -d */
    bool any_selected;
};

/* Why `--from FILE --require` would fail, or an empty page. */
static struct page shortfall_of(const struct command *command, const struct report *report)
{
    struct page page = {.arena = report->arena};
    const struct verdict *verdict = judge_requirements(command, report);
    if (verdict->matching < verdict->required)
        print_shortfall(&page, verdict);
    EACH(failure, report->failures) {
        if (request_meets(&command->request, report, failure)) {
            page_add(&page, PLAIN, "failure: %s", failure_text(report->arena, failure));
            page_end_line(&page);
        }
    }
    const char *death = pasted_death(report->arena, report);
    if (death) {
        page_add(&page, PLAIN, "failure: %s", death);
        page_end_line(&page);
    }
    return page;
}

static void judge_machine(struct comparing *comparing, struct fleet_machine *machine,
                          const struct report *report, bool has_named_devices)
{
    struct command *command = comparing->command;
    struct page page = shortfall_of(command, report);
    if (!has_named_devices)
        text_add(&page.text, "not met: it lacks a device that -d names\n");
    if (!page.text.length)
        return;
    void **slot = lookup_text(&comparing->shortfalls, text_string(&page.text));
    if (!*slot) {
        size_t *index = *slot = arena_array(command->arena, 1, sizeof *index);
        *index = comparing->fleet.shortfalls.count;
        LIST_ADD(command->arena, comparing->fleet.shortfalls,
                 (struct shortfall){.reasons = text_finish(&page.text, command->arena)});
    }
    text_free(&page.text);
    struct shortfall *shortfall = &comparing->fleet.shortfalls.items[*(size_t *)*slot];
    LIST_ADD(command->arena, shortfall->machines, machine);
    machine->unmet = shortfall->reasons;
}

static void add_machine(struct comparing *comparing, const char *file, const struct dump *dump)
{
    struct command *command = comparing->command;
    struct fleet_machine *machine = arena_array(command->arena, 1, sizeof *machine);
    find_errors(&comparing->focus, dump->report);
    const struct report *report = redact_if_asked(command, dump->report);
    const struct host_summary *host = report->host;
    const char *hostname = dump->name                ? dump->name
                           : host && !host->redacted ? host->hostname
                                                     : NULL;
    machine->file = file;
    if (hostname && !command->options->redact)
        machine->hostname = arena_copy(command->arena, hostname);
    machine->profile = profile_of(&comparing->pool, report);
    LIST_ADD(command->arena, comparing->fleet.machines, machine);
    bool has_named_devices = check_named_devices(command, report, file);
    comparing->all_named &= has_named_devices;
    comparing->any_selected |= machine->profile->devices.count > 0;
    if (comparing->fleet.has_requirements)
        judge_machine(comparing, machine, report, has_named_devices);
}

/* What --from takes for one of a file's runs. */
static const char *name_of_run(const struct command *command, const char *file,
                               const dump_list *dumps, const struct dump *dump)
{
    bool is_named = dump->name && !command->options->redact;
    EACH(other, *dumps)
        is_named =
            is_named && (other == dump || !other->name || strcmp(other->name, dump->name) != 0);
    return dumps->count == 1 ? file
           : is_named        ? arena_printf(command->arena, "%s:%s", file, dump->name)
                             : arena_printf(command->arena, "%s:%zu", file, dump->first_line);
}

static void add_file(struct comparing *comparing, const char *path)
{
    static const char prefix[] = "clinfo: ";
    struct command *command = comparing->command;
    struct arena arena = {0};
    size_t said = command->err.text.length;
    /* The facts say whether the devices are a target's. */
    unsigned skipped = SKIP_UNADVERTISED | (comparing->fleet.has_requirements ? 0 : SKIP_FACTS) |
                       (comparing->focus.rows[P_IMAGE_FORMATS] ? 0 : SKIP_IMAGE_FORMATS);
    dump_list dumps = read_dumps(command, &arena, path, skipped);
    const char *name = redact_text_if_asked(command, path);
    EACH(dump, dumps)
        add_machine(comparing, name_of_run(command, name, &dumps, dump), dump);
    if (!dumps.count) {
        const char *complaint = text_string(&command->err.text) + said;
        complaint += starts_with(complaint, prefix) ? strlen(prefix) : 0;
        LIST_ADD(command->arena, comparing->fleet.unread,
                 (struct unread_file){
                     name, arena_copy_n(command->arena, complaint, strcspn(complaint, "\n"))});
    }
    arena_free(&arena);
}

static enum status show_comparison(struct command *command)
{
    const struct options *options = command->options;
    struct arena *arena = command->arena;
    struct comparing *comparing = command->state = arena_array(arena, 1, sizeof *comparing);
    struct fleet *fleet = &comparing->fleet;
    *comparing = (struct comparing){.command = command,
                                    .pool = {.focus = &comparing->focus, .kept.arena = arena},
                                    .fleet.has_requirements = options->min_devices,
                                    .shortfalls.arena = arena,
                                    .all_named = true};
    if (!choose_focus(command, false, &comparing->focus))
        return STATUS_TROUBLE;
    EACH(path, options->files)
        add_file(comparing, *path);
    round_sizes(&comparing->pool);
    fleet->groups = group_machines(arena, &comparing->focus, &fleet->machines);
    word_groups(arena, &fleet->groups);
    describe_fleet(&command->document, fleet, options->summary);
    describe_fleet_sheets(&command->document.body, &comparing->focus, fleet);
    if (command->request.keep && fleet->machines.count && !comparing->any_selected)
        complain(command, "no device matches --select");
    if (fleet->unread.count)
        return STATUS_TROUBLE;
    return fleet_is_alike(fleet) && !fleet->shortfalls.count && comparing->all_named
               ? STATUS_DONE
               : STATUS_FAILED;
}

static void add_json(struct command *command)
{
    const struct comparing *comparing = command->state;
    add_fleet_json(command->json, command->arena, &comparing->fleet);
}

const struct mode compare_mode = {
    .allows = (REPORT_OPTIONS & ~OPTION(O_FROM)) | OPTION(O_IGNORE) | OPTION(O_GET) |
              OPTION(O_SUMMARY) | OPTION(O_HTML) | OPTION(O_JUNIT),
    .show = show_comparison,
    .add_json = add_json,
};
