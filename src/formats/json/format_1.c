/* Format 1 described an experiment by flags, and kept only the result of a target's searches. This
 * reads both into the actions and experiments of format 2. */
#include "clinfo/application.h"
#include "fields.h"
#include "sections.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 1024, WAIT_FOR_A_HANG_MS = 4000 };

struct old_experiment {
    bool replaces_drivers;
    string_list libraries;
    string_list variables;
    const char *scratch_variable;
    const char *loader;
    unsigned withheld_from;
    unsigned withheld_to;
    bool spares_known;
    bool names_withheld;
    bool lifts_limits;
    unsigned timeout_ms;
};

#define STRUCT struct old_experiment
SHAPE(old_experiment_shape, BOOL_FIELD("replaces_drivers", replaces_drivers),
      TEXTS_FIELD("libraries", libraries), TEXTS_FIELD("variables", variables),
      MAYBE_TEXT_FIELD("scratch_variable", scratch_variable), MAYBE_TEXT_FIELD("loader", loader),
      NUMBER_FIELD("withheld_from", withheld_from, UNSIGNED),
      NUMBER_FIELD("withheld_to", withheld_to, UNSIGNED), BOOL_FIELD("spares_known", spares_known),
      BOOL_FIELD("names_withheld", names_withheld), BOOL_FIELD("lifts_limits", lifts_limits),
      NUMBER_FIELD("timeout_ms", timeout_ms, UNSIGNED));
#undef STRUCT

struct old_devices {
    bool known;
    bool by_kernel;
    string_list names;
    unsigned gpus;
    const char *failure;
};

#define STRUCT struct old_devices
SHAPE(old_devices_shape, BOOL_FIELD("known", known), BOOL_FIELD("by_kernel", by_kernel),
      TEXTS_FIELD("devices", names), NUMBER_FIELD("gpus", gpus, UNSIGNED),
      MAYBE_TEXT_FIELD("failure", failure));
#undef STRUCT

struct old_setter {
    const char *file;
    string_list lines;
};

#define STRUCT struct old_setter
SHAPE(old_setter_shape, MAYBE_TEXT_FIELD("file", file), TEXTS_FIELD("lines", lines));
#undef STRUCT

struct old_change {
    const char *kind;
    const char *subject;
    const char *found;
    const char *wanted;
    bool is_set;
    bool unsets;
    bool is_secret;
    bool needs_root;
    const char *variable;
    struct old_setter setter;
};

#define STRUCT struct old_change
SHAPE(old_change_shape, TEXT_FIELD("kind", kind), TEXT_FIELD("subject", subject),
      TEXT_FIELD("found", found), TEXT_FIELD("wanted", wanted), BOOL_FIELD("is_set", is_set),
      BOOL_FIELD("unsets", unsets), BOOL_FIELD("is_secret", is_secret),
      BOOL_FIELD("needs_root", needs_root), MAYBE_TEXT_FIELD("variable", variable),
      OBJECT_FIELD("setter", setter, old_setter_shape));
#undef STRUCT

struct old_searches {
    struct old_devices own;
    struct old_devices in_shell;
    struct old_devices with_groups;
    LIST(struct old_change) changes;
    struct old_devices with_changes;
    const char *clashing_library;
    struct old_devices with_clash;
    struct account account;
};

#define STRUCT struct account
SHAPE(old_account_shape, BOOL_FIELD("is_shells", is_this_shells),
      BOOL_FIELD("has_another_s_gid", has_foreign_gid));
#undef STRUCT

#define STRUCT struct old_searches
SHAPE(old_searches_shape, OBJECT_FIELD("sight", own, old_devices_shape),
      OBJECT_FIELD("shell_sight", in_shell, old_devices_shape),
      OBJECT_FIELD("with_groups", with_groups, old_devices_shape),
      LIST_FIELD("changes", changes, old_change_shape, MOST_ITEMS),
      OBJECT_FIELD("with_changes", with_changes, old_devices_shape),
      MAYBE_TEXT_FIELD("clashing_library", clashing_library),
      OBJECT_FIELD("with_clash", with_clash, old_devices_shape),
      OBJECT_FIELD("account", account, old_account_shape));
#undef STRUCT

static action_list actions_of(struct arena *arena, const struct old_experiment *old,
                              const struct machine *machine)
{
    action_list actions = setting_actions(arena, old->variables);
    if (old->replaces_drivers)
        LIST_ADD(arena, actions, (struct action){.kind = ACTION_ONLY_DRIVER});
    EACH(library, old->libraries)
        LIST_ADD(arena, actions, (struct action){ACTION_ONLY_DRIVER, .value = *library});
    if (old->scratch_variable)
        LIST_ADD(arena, actions,
                 (struct action){ACTION_USE_EMPTY_FOLDER, .subject = old->scratch_variable});
    if (old->loader)
        LIST_ADD(arena, actions, (struct action){ACTION_LINK_LOADER, .value = old->loader});
    EACH(limit, machine->limits)
        if (old->lifts_limits && !limit->is_hard)
            LIST_ADD(arena, actions, (struct action){ACTION_LIFT_LIMIT, .subject = limit->option});
    if (old->timeout_ms && old->timeout_ms != WAIT_FOR_A_HANG_MS)
        LIST_ADD(arena, actions, (struct action){ACTION_ALLOW_TIME, .number = old->timeout_ms});
    struct action range = {
        old->spares_known ? ACTION_WITHHOLD_UNKNOWN_VARIABLES : ACTION_WITHHOLD_VARIABLES,
        .number = old->withheld_from, .count = old->withheld_to - old->withheld_from};
    if (old->withheld_to > old->withheld_from)
        actions = with_action(arena, old->names_withheld ? (action_list){0} : actions, range);
    return actions;
}

static bool read_experiment(struct arena *arena, json_object *json, const struct machine *machine,
                            struct experiment *experiment)
{
    struct old_experiment old = {0};
    struct variable withheld = {0};
    if (!struct_from_json(arena, &old_experiment_shape, json_object_object_get(json, "variation"),
                          &old) ||
        !struct_from_json(arena, &variable_shape, json_object_object_get(json, "withheld"),
                          &withheld))
        return false;
    experiment->actions = actions_of(arena, &old, machine);
    /* An empty range, and nothing else of that kind, marked the one repeat that there was. */
    experiment->repeat = old.withheld_from == 1 && old.withheld_to == 1;
    if (old.names_withheld) {
        experiment->depth = DEPTH_NAME;
        experiment->named = variable_action(*withheld.name ? withheld.name : NULL, NULL);
        experiment->named.was = withheld.value;
    }
    return true;
}

static struct outcome outcome_from(struct arena *arena, const struct old_devices *old)
{
    struct outcome outcome = {0};
    struct_from_json(arena, &outcome_shape, NULL, &outcome);
    outcome.stage = old->names.count ? STAGE_WORKS : STAGE_NO_PLATFORM;
    outcome.failure = old->failure;
    for (unsigned i = 0; i < old->names.count; i++)
        LIST_ADD(arena, outcome.devices,
                 (struct seen_device){.number = i,
                                      .name = old->names.items[i],
                                      .is_gpu = i < old->gpus,
                                      .usable = true,
                                      .kernel_remark = ""});
    return outcome;
}

static void add_experiment(struct report *report, action_list actions, enum actor actor,
                           const struct old_devices *old)
{
    if (old->known && report->machine->experiments.count < MOST_EXPERIMENTS)
        LIST_ADD(report->arena, report->machine->experiments,
                 (struct experiment){actions, old->by_kernel ? DEPTH_KERNEL : DEPTH_LIST, actor,
                                     .fault.text = "",
                                     .outcome = outcome_from(report->arena, old)});
}

static struct action action_from(struct arena *arena, const struct old_change *old,
                                 const struct application *target)
{
    if (strcmp(old->kind, "driver") == 0)
        return linking_of(arena, &target->view, old->subject, old->wanted);
    if (strcmp(old->kind, "limit") == 0)
        return (struct action){ACTION_LIFT_LIMIT, .subject = old->wanted, .was = old->found,
                               .is_targets_own = true};
    if (strcmp(old->kind, "variable") != 0)
        return (struct action){strcmp(old->kind, "loader") == 0 ? ACTION_LINK_LOADER
                                                                : ACTION_LINK_LIBRARY,
                               .subject = old->subject,
                               .value = old->wanted,
                               .was = old->variable,
                               .kept_as = arena_printf(arena, "%s~", old->subject),
                               .needs_root = old->needs_root};
    const string_list *lines = &old->setter.lines;
    struct action action = variable_action(old->subject, old->unsets ? NULL : old->wanted);
    action.was = old->is_set ? old->found : NULL;
    action.is_secret = old->is_secret;
    action.is_targets_own = true;
    action.set_at = (struct script_line){old->setter.file, .before = "", .word = "", .after = ""};
    if (lines->count) {
        action.set_at.number = (unsigned)strtoul(lines->items[lines->count - 1], NULL, 10);
        action.set_at.other_lines = (unsigned)lines->count - 1;
    }
    return action;
}

static bool read_searches(struct report *report, json_object *json)
{
    struct arena *arena = report->arena;
    struct application *target = report->application;
    struct old_searches old = {0};
    if (!struct_from_json(arena, &old_searches_shape, json, &old))
        return false;
    target->account.is_this_shells = old.account.is_this_shells;
    target->account.has_foreign_gid = old.account.has_foreign_gid;
    target->in_shell = outcome_from(arena, &old.in_shell);
    EACH(change, old.changes)
        LIST_ADD(arena, target->suspects, action_from(arena, change, target));
    if (old.clashing_library)
        LIST_ADD(arena, target->early_libraries, old.clashing_library);
    if (!report->machine)
        return true;
    add_experiment(report, (action_list){0}, ACTOR_EXAMINED, &old.own);
    add_experiment(report, target->suspects, ACTOR_EXAMINED, &old.with_changes);
    add_experiment(report, groups_lacking(arena, target), ACTOR_BARE_ACCOUNT, &old.with_groups);
    add_experiment(report, one_action(arena, (struct action){ACTION_LOAD_FIRST, .count = 1}),
                   ACTOR_EXAMINED, &old.with_clash);
    return true;
}

static void name_edit(struct action *edit)
{
    if (edit->subject)
        edit->kind = edit->value ? ACTION_REGISTER_DRIVER : ACTION_SET_ASIDE;
}

static bool read_facts(struct report *report, json_object *json)
{
    struct machine *machine = report->machine;
    json_object *experiments = json_object_object_get(json, "experiments");
    machine->tried_once = true;
    EACH(driver, machine->drivers) {
        name_edit(&driver->rewrite);
        name_edit(&driver->disable);
        name_edit(&driver->addition);
    }
    EACH(layer, machine->layers)
        name_edit(&layer->disable);
    for (size_t i = 0; i < machine->experiments.count; i++)
        if (!read_experiment(report->arena, json_object_array_get_idx(experiments, i), machine,
                             &machine->experiments.items[i]))
            return false;
    return true;
}

bool migrate_format_1(struct report *report, json_object *root)
{
    return (!report->machine || read_facts(report, json_object_object_get(root, "facts"))) &&
           (!report->application ||
            read_searches(report, json_object_object_get(root, "application")));
}
