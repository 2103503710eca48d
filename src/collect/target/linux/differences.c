/* The ways in which a target's conditions differ from this shell's, as actions that can be tried.
 */
#include "differences.h"

#include "clinfo/schedulers.h"

#include <string.h>

static const char *name_of(struct arena *arena, const char *entry)
{
    return arena_copy_n(arena, entry, strcspn(entry, "="));
}

/* These say who a process is, so another account's values are no fix. */
static bool is_personal(const char *name)
{
    return has_word("HOME USER LOGNAME XDG_CACHE_HOME POCL_CACHE_DIR CLINFO_ROOT", name);
}

/* Only a command that this shell started with its own rights may go back to this shell's GPUs. */
static bool is_schedulers_choice(struct arena *arena, const struct target *target, const char *name)
{
    const struct application *facts = target->facts;
    return chooses_gpus(name) && facts->scheduler &&
           !(facts->run && has_our_rights(arena, &target->conditions));
}

static struct action variable_change(struct arena *arena, const struct target *target,
                                     const char *name, const char *wanted)
{
    struct action change = variable_action(name, wanted);
    change.was = variable_in(&target->conditions.environment, name);
    change.is_targets_own = !equal_texts(change.was, wanted);
    change.is_secret = may_hold_a_secret(name);
    change.set_at = find_setter(arena, target, name);
    change.needs_root =
        change.set_at.file && !could_write_in(arena, directory_of(arena, change.set_at.file));
    return change;
}

/* Those that turn the target's environment into `wanted`. Most are of variables that nobody knows
 * to bear on OpenCL, and they come first, as the least welcome. */
static action_list variable_changes(struct arena *arena, const struct target *target,
                                    const string_list *wanted, bool same_account)
{
    const string_list *sides[] = {&target->conditions.environment, wanted};
    action_list changes[2] = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        EACH(entry, *sides[side]) {
            const char *name = name_of(arena, *entry);
            const char *found = variable_in(sides[0], name);
            const char *value = variable_in(wanted, name);
            if ((side && found) || equal_texts(found, value) ||
                (!same_account && is_personal(name)) || is_schedulers_choice(arena, target, name))
                continue;
            bool is_likely = known_variable_named(name) || strcmp(name, "PATH") == 0;
            LIST_ADD(arena, changes[is_likely], variable_change(arena, target, name, value));
        }
    }
    return with_actions(arena, changes[0], changes[1]);
}

string_list clean_environment(const struct host *host)
{
    string_list clean = {0};
    EACH(entry, host->environment)
        if (is_personal(name_of(host->arena, *entry)) || starts_with(*entry, "PATH="))
            LIST_ADD(host->arena, clean, *entry);
    return within_this_job(host, clean);
}

action_list list_shells_variables(const struct host *host, const struct target *target)
{
    struct arena *arena = host->arena;
    string_list clean = clean_environment(host);
    action_list changes = {0};
    EACH(entry, host->environment)
        if (!list_has(&clean, *entry) && strchr(*entry, '='))
            LIST_ADD(
                arena, changes,
                variable_change(arena, target, name_of(arena, *entry), strchr(*entry, '=') + 1));
    target->facts->differences[ACTOR_CLEAN_SHELL] =
        (struct difference_counts){0, (unsigned)changes.count, (unsigned)changes.count};
    return changes;
}

static action_list loader_changes(struct arena *arena, const struct application *facts)
{
    const char *own = facts->program.loader;
    const char *system = facts->shell_view.loader;
    return own && is_loader_name(own) && system && path_exists(system) && !same_file(own, system)
               ? one_action(arena, link_in_place(arena, ACTION_LINK_LOADER, own, system))
               : (action_list){0};
}

static action_list driver_changes(struct arena *arena, const struct application *facts)
{
    const struct loader_view *view = &facts->view;
    action_list changes = {0};
    EACH(driver, facts->shell_view.drivers) {
        bool lacks = view->directory_is_own && driver->serves && *driver->file == '/';
        EACH(own, view->drivers)
            lacks &= strcmp(own->library, driver->library) != 0;
        if (lacks)
            LIST_ADD(arena, changes, linking_of(arena, view, driver->file, driver->library));
    }
    return changes;
}

static void add_library_changes(struct host *host, const string_list *loaded, action_list *changes)
{
    EACH(library, *loaded) {
        struct action change = link_to_system_copy(host, *library);
        bool is_new = change.kind;
        EACH(known, *changes)
            is_new = is_new && !same_file(known->subject, change.subject);
        if (is_new)
            LIST_ADD(host->arena, *changes, change);
    }
}

/* Through LD_LIBRARY_PATH, a driver also gets libraries that the program itself never loaded. */
static action_list library_changes(const struct isolation *isolation, const action_list *drivers)
{
    struct host *host = isolation->host;
    action_list changes = {0};
    add_library_changes(host, &host->preloaded, &changes);
    if (!variable_in(&host->environment, "LD_LIBRARY_PATH"))
        return changes;
    struct setup setup = {.replaces_drivers = drivers->count};
    EACH(driver, *drivers)
        LIST_ADD(host->arena, setup.libraries, driver->value);
    struct trial trial = watch_listing(isolation, setup);
    add_library_changes(host, &trial.watching.libraries, &changes);
    return changes;
}

action_list list_differences(const struct isolation *isolation, const struct target *target,
                             const string_list *offered)
{
    struct arena *arena = isolation->host->arena;
    struct application *facts = target->facts;
    action_list loaders = loader_changes(arena, facts);
    action_list variables = variable_changes(arena, target, offered, facts->account.is_this_shells);
    action_list drivers = driver_changes(arena, facts);
    action_list all = with_actions(arena, loaders, variables);
    EACH(limit, target->conditions.limits)
        LIST_ADD(
            arena, all,
            (struct action){ACTION_LIFT_LIMIT, .subject = limit->option,
                            .was = arena_printf(arena, "%llu", (unsigned long long)limit->soft),
                            .is_targets_own = true});
    all = with_actions(arena, with_actions(arena, all, library_changes(isolation, &drivers)),
                       drivers);
    facts->differences[ACTOR_EXAMINED] = (struct difference_counts){
        (unsigned)loaders.count, (unsigned)variables.count, (unsigned)all.count};
    return all;
}

action_list list_suspects(const struct host *host, const struct target *target)
{
    struct arena *arena = host->arena;
    const struct application *facts = target->facts;
    action_list suspects = {0};
    if (target->conditions.closed || facts->program.lost_files)
        return suspects;
    if (!facts->program.drivers.count && !facts->program.is_foreign &&
        facts->enclosure.kind < ENCLOSURE_CONTAINER)
        suspects = driver_changes(arena, facts);
    action_list changes = variable_changes(arena, target, &host->environment, false);
    EACH(change, changes) {
        const struct known_variable *known = known_variable_named(change->subject);
        if (known && known->role != VARIABLE_OF_INTEREST && change->was)
            LIST_ADD(arena, suspects, *change);
    }
    return suspects;
}

action_list list_own_settings(const struct host *host, const struct target *target)
{
    action_list changes = variable_changes(host->arena, target, &host->environment, true);
    action_list settings = {0};
    EACH(change, changes)
        if (known_variable_named(change->subject) && (change->set_at.file || target->facts->run))
            LIST_ADD(host->arena, settings,
                     (struct action){ACTION_SET_VARIABLE, .subject = change->subject,
                                     .needs_root = change->needs_root, .set_at = change->set_at});
    return settings;
}
