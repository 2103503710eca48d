/* --compare. */
#include "clinfo/print_comparison.h"

#include <string.h>

/* What a terminal shows of each. A page has them all. */
enum { MOST_LABELS = 4, MOST_DETAILS = 6, MOST_HOST_POINTS = 4, MOST_ODD_HOSTS = 5 };

/* Adds `lines` under `parent`; a page folds those after the first `most`, and text counts them. */
static void add_lines(struct block *parent, string_list lines, size_t most, const char *what)
{
    size_t open = lines.count > most ? most - 1 : lines.count;
    for (size_t i = 0; i < open; i++)
        doc_line(parent, PLAIN, NULL, lines.items[i]);
    if (open == lines.count)
        return;
    const char *more = arena_printf(parent->arena, "%zu more %s", lines.count - open, what);
    doc_text(doc_only(parent, SINK_TEXT),
             arena_printf(parent->arena, "and %s, which --json and --html show", more));
    struct block *fold = doc_block(doc_only(parent, SINK_PAGES), BLOCK_FOLD, more);
    for (size_t i = open; i < lines.count; i++)
        doc_line(fold, PLAIN, NULL, lines.items[i]);
}

static void describe_hosts(struct block *card, const struct group *group)
{
    struct arena *arena = card->arena;
    string_list reasons = host_points(arena, &group->diff.host);
    string_list odd_hosts = {0};
    if (reasons.count) {
        doc_line(doc_only(card, SINK_TEXT), PLAIN, "likely reason",
                 some_of(arena, &reasons, MOST_HOST_POINTS, "; "));
        doc_line(doc_only(card, SINK_PAGES), PLAIN, "likely reason", joined(arena, &reasons, "; "));
    }
    EACH(odd, group->odd_hosts) {
        string_list points = host_points(arena, &odd->changes);
        LIST_ADD(arena, odd_hosts,
                 arena_printf(arena, "only the host differs in %s: %s",
                              labels_text(arena, &odd->machines, MOST_LABELS),
                              some_of(arena, &points, MOST_HOST_POINTS, "; ")));
    }
    add_lines(card, odd_hosts, MOST_ODD_HOSTS, "hosts");
}

/* One line for the machines that share a doubt. */
static void describe_doubts(struct block *card, const struct group *group)
{
    struct arena *arena = card->arena;
    struct lookup by_doubt = {.arena = arena};
    LIST(machine_list *) lists = {0};
    machine_list undecided = {0};
    EACH(machine, group->machines) {
        if ((*machine)->undecided)
            LIST_ADD(arena, undecided, *machine);
        if (!(*machine)->doubt || !(*machine)->profile->devices.count)
            continue;
        void **slot = lookup_text(&by_doubt, (*machine)->doubt);
        if (!*slot)
            LIST_ADD(arena, lists, *slot = arena_array(arena, 1, sizeof(machine_list)));
        LIST_ADD(arena, *(machine_list *)*slot, *machine);
    }
    EACH(list, lists)
        doc_line(card, YELLOW, "not known",
                 arena_printf(arena, "%s, as %s", labels_text(arena, *list, SIZE_MAX),
                              (*list)->items[0]->doubt));
    if (undecided.count)
        doc_line(card, PLAIN, NULL,
                 arena_printf(arena, "too little is known to rule out another group for %s",
                              labels_text(arena, &undecided, SIZE_MAX)));
}

/* The other groups are told by how they differ from the first, so its own faults must be told. */
static string_list faults_of(struct arena *arena, const struct profile *profile)
{
    struct lookup told = {.arena = arena};
    string_list faults = {0};
    EACH(error, *profile->errors)
        LIST_ADD(arena, faults, arena_printf(arena, "%s (%s)", error->text, error->subject));
    EACH(device, profile->devices) {
        EACH(outcome, device->traits->outcomes) {
            const char *id = outcome->workload->id;
            if (outcome->status != TASK_FAILED || *lookup_text(&told, id))
                continue;
            *lookup_text(&told, id) = outcome;
            LIST_ADD(arena, faults,
                     arena_printf(arena, "%s failed", workload_name(arena, outcome->workload)));
        }
    }
    return faults;
}

static bool has_doubt(const struct group *group)
{
    EACH(machine, group->machines)
        if ((*machine)->doubt)
            return true;
    return false;
}

static void describe_group(struct block *parent, const struct group *group, string_list details)
{
    struct arena *arena = parent->arena;
    size_t count = group->machines.count;
    string_list faults = group->old ? (string_list){0} : faults_of(arena, group->fullest->profile);
    bool is_sure = !has_doubt(group);
    struct block *card =
        doc_line(parent, !group->old && is_sure && !faults.count ? GREEN : YELLOW,
                 count > 1 ? arena_printf(arena, "%zu %s", count, is_sure ? "alike" : "machines")
                           : group->machines.items[0]->label,
                 group->old ? group->headline : group->hardware);
    card->kind = BLOCK_CARD;
    if (count > 1) {
        doc_line(doc_only(card, SINK_TEXT), PLAIN, NULL,
                 labels_text(arena, &group->machines, group->old ? SIZE_MAX : MOST_LABELS));
        struct block *pages = doc_only(card, SINK_PAGES);
        doc_line(group->old || group->hosts ? pages : doc_block(pages, BLOCK_FOLD, "Files"), PLAIN,
                 NULL, labels_text(arena, &group->machines, SIZE_MAX));
    }
    if (faults.count)
        doc_line(card, RED, "broken", some_of(arena, &faults, MOST_DETAILS, "; "));
    add_lines(card, details, MOST_DETAILS, "differences");
    describe_hosts(card, group);
    describe_doubts(card, group);
}

static void add_cases(struct block *parent, const struct group *group, string_list points)
{
    struct arena *arena = parent->arena;
    string_list reasons = host_points(arena, &group->diff.host);
    struct text evidence = {0};
    text_addf(&evidence, "beside %s:", group->old ? group->old->file : "");
    EACH(point, points)
        text_addf(&evidence, "\n%s", *point);
    EACH(reason, reasons)
        text_addf(&evidence, "\nlikely reason: %s", *reason);
    const char *differences = text_finish(&evidence, arena);
    EACH(machine, group->machines)
        doc_case(parent,
                 (struct test_case){"compare", (*machine)->file,
                                    group->old || (*machine)->doubt ? CASE_FAILED : CASE_PASSED,
                                    group->old ? group->headline : (*machine)->doubt,
                                    group->old ? differences : NULL});
}

/* ---- A row for each machine ---- */

/* The distinct values of its devices. */
static const char *values_text(struct arena *arena, const struct profile *profile, enum prop_id id)
{
    string_list values = {0};
    EACH(device, profile->devices) {
        const struct object *object = &device->traits->object;
        const char *text = value_of(object, id) ? brief_text(arena, object, id) : "?";
        if (values.count <= MOST_LABELS && !list_has(&values, text))
            LIST_ADD(arena, values, text);
    }
    if (values.count > MOST_LABELS)
        values.items[MOST_LABELS] = "...";
    return values.count ? joined(arena, &values, "; ") : "-";
}

static const char *remark_on(struct arena *arena, const struct group *group,
                             const struct fleet_machine *machine)
{
    if (group->old)
        return group->headline;
    string_list faults = faults_of(arena, machine->profile);
    if (faults.count)
        return arena_printf(arena, "broken: %s", faults.items[0]);
    return machine->doubt ? arena_printf(arena, "not known: %s", machine->doubt) : "-";
}

static void describe_machines(struct block *parent, const struct fleet *fleet)
{
    enum { MACHINE, GROUP, DEVICES, DRIVER, MEMORY, REMARK };
    static const char *const heads[] = {"Machine", "Group",  "Devices",
                                        "Driver",  "Memory", "Remark"};
    struct arena *arena = parent->arena;
    struct table table = {.columns = COUNT_OF(heads)};
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        LIST_ADD(arena, table.cells, heads[i]);
    EACH(each, fleet->machines) {
        const struct fleet_machine *machine = *each;
        const struct group *group = &fleet->groups.items[machine->group];
        const char *cells[] = {machine->label,
                               arena_printf(arena, "%zu", machine->group + 1),
                               hardware_text(arena, machine->profile, false),
                               values_text(arena, machine->profile, P_CL_DRIVER_VERSION),
                               values_text(arena, machine->profile, P_CL_DEVICE_GLOBAL_MEM_SIZE),
                               remark_on(arena, group, machine)};
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            LIST_ADD(arena, table.cells, cells[i]);
    }
    /* For a terminal that is too narrow for the table. */
    struct block *lines = doc_table(parent, table);
    for (size_t i = table.columns; i < table.cells.count; i += table.columns) {
        const char *const *row = table.cells.items + i;
        bool has_remark = strcmp(row[REMARK], "-") != 0;
        doc_line(lines, has_remark ? YELLOW : PLAIN, row[MACHINE],
                 has_remark ? arena_printf(arena, "group %s; %s", row[GROUP], row[REMARK])
                            : arena_printf(arena, "group %s; %s, driver %s, %s", row[GROUP],
                                           row[DEVICES], row[DRIVER], row[MEMORY]));
    }
}

/* ---- The whole ---- */

static void describe_shortfalls(struct block *parent, const struct fleet *fleet)
{
    struct arena *arena = parent->arena;
    size_t failing = 0;
    EACH(each, fleet->machines) {
        const char *unmet = (*each)->unmet;
        failing += unmet != NULL;
        doc_case(parent,
                 (struct test_case){"require", (*each)->file, unmet ? CASE_FAILED : CASE_PASSED,
                                    unmet ? "the requirements are not met" : NULL, unmet});
    }
    doc_add(parent,
            (struct block){
                .kind = BLOCK_HEADING,
                .colour = failing ? RED : GREEN,
                .apart = true,
                .text = failing ? arena_printf(arena, "The requirements are not met by %zu of %zu:",
                                               failing, fleet->machines.count)
                                : "Every machine meets the requirements."});
    if (failing)
        doc_verdict(doc_only(parent, SINK_PAGES), RED, "The requirements are not met.");
    EACH(shortfall, fleet->shortfalls) {
        struct block *card =
            doc_block(parent, BLOCK_CARD, labels_text(arena, &shortfall->machines, SIZE_MAX));
        card->colour = RED;
        doc_block(card, BLOCK_CODE, shortfall->reasons);
    }
}

void describe_fleet(struct document *document, const struct fleet *fleet, bool as_table)
{
    struct block *body = &document->body;
    struct arena *arena = body->arena;
    size_t unread = fleet->unread.count;
    document->kind = "OpenCL comparison";
    document->title = unread ? arena_printf(arena, "%s; %zu file%s could not be read",
                                            fleet_text(arena, fleet), unread, plural(unread))
                             : fleet_text(arena, fleet);
    doc_line(doc_only(body, SINK_TEXT), unread ? RED : BOLD, NULL, document->title);
    struct block *grid = doc_block(body, BLOCK_GRID, NULL);
    EACH(group, fleet->groups) {
        struct points points = points_of(arena, &group->diff, &group->machines);
        add_cases(body, group, points.all);
        string_list details = {.count = points.all.count - points.headline_count};
        details.items = details.count ? points.all.items + points.headline_count : NULL;
        if (!as_table)
            describe_group(grid, group, details);
    }
    if (as_table && fleet->machines.count)
        describe_machines(body, fleet);
    /* Text has these on stderr. */
    EACH(file, fleet->unread)
        doc_add(body,
                (struct block){.kind = BLOCK_CARD,
                               .colour = RED,
                               .label = "not read",
                               .text = file->complaint,
                               .only = SINK_PAGES | SINK_JUNIT,
                               .test = {"compare", file->file, CASE_ERROR, file->complaint, NULL}});
    if (fleet->has_requirements && fleet->machines.count)
        describe_shortfalls(body, fleet);
}
