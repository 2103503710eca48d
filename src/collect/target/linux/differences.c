/* The ways in which a target's conditions differ from this shell's, as changes that can be tried.
 */
#include "target.h"

#include <string.h>
#include <unistd.h>

static const char *name_of(struct arena *arena, const char *entry)
{
    return arena_copy_n(arena, entry, strcspn(entry, "="));
}

/* These say who a process is, so another account's values are no fix. */
static bool is_personal(const char *name)
{
    return has_word("HOME USER LOGNAME XDG_CACHE_HOME POCL_CACHE_DIR CLINFO_ROOT", name);
}

/* The changes that turn one environment into another. */
static adjustment_list variable_changes(struct arena *arena, const string_list *from,
                                        const string_list *to, bool same_account)
{
    adjustment_list changes = {0};
    const string_list *sides[] = {from, to};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        EACH(entry, *sides[side]) {
            const char *name = name_of(arena, *entry);
            const char *found = variable_in(from, name);
            const char *wanted = variable_in(to, name);
            if ((side && found) || (found && wanted && strcmp(found, wanted) == 0) ||
                (!same_account && is_personal(name)))
                continue;
            LIST_ADD(arena, changes,
                     (struct adjustment){.kind = ADJUST_VARIABLE,
                                         .subject = name,
                                         .found = found,
                                         .wanted = wanted,
                                         .is_set = found,
                                         .unsets = !wanted});
        }
    }
    return changes;
}

/* Those without which this shell loses a device. */
static string_list variables_needed(const struct isolation *isolation,
                                    const struct application *facts)
{
    struct host host = *isolation->host;
    struct arena *arena = host.arena;
    struct isolation clean = *isolation;
    const string_list *whole = &isolation->host->environment;
    clean.host = &host;
    host.environment = (string_list){0};
    EACH(entry, *whole)
        if (is_personal(name_of(arena, *entry)) || starts_with(*entry, "PATH="))
            LIST_ADD(arena, host.environment, *entry);
    struct sight sight = sight_as_it_is(&clean, &facts->shell_view, BY_LISTING);
    string_list needed = {0};
    if (!sees_more(&facts->shell_sight, &sight))
        return needed;
    adjustment_list changes =
        fewest_changes(&clean, &facts->shell_view,
                       variable_changes(arena, &host.environment, whole, true), &sight);
    EACH(change, changes)
        if (!may_hold_a_secret(change->subject))
            LIST_ADD(arena, needed, entry_wanted(change));
    return needed;
}

void choose_offered(const struct isolation *isolation, struct target *target)
{
    struct arena *arena = isolation->host->arena;
    bool is_trusted_with_all =
        !target->facts->untried && has_our_rights(arena, &target->conditions);
    if (!is_trusted_with_all && target->facts->shell_sight.devices.count)
        target->needed_by_shell = variables_needed(isolation, target->facts);
    EACH(entry, isolation->host->environment)
        if (is_trusted_with_all || list_has(&target->needed_by_shell, *entry))
            LIST_ADD(arena, target->offered, arena_copy(arena, *entry));
    if (!is_trusted_with_all)
        LIST_ADD(arena, target->offered, USUAL_PATH);
}

/* The worker has a group that the target lacks, so it gets nothing that the target chose: not its
 * environment, nor its home. That group is its primary one, which keeps the account's other
 * processes from tracing it. */
void try_groups(const struct isolation *isolation, const struct target *target)
{
    struct host host = *isolation->host;
    struct arena *arena = host.arena;
    struct application *facts = target->facts;
    const struct identity *own = &target->conditions.identity;
    struct identity identity = {.uid = own->uid, .gid = own->gid};
    EACH(group, own->groups)
        LIST_ADD(arena, identity.groups, *group);
    EACH(need, facts->needs) {
        if (need->kind == NEED_NODE && need->fault.code == FAULT_DENIED && need->file.gid &&
            !identity_has_group(&identity, need->file.gid)) {
            LIST_ADD(arena, identity.groups, identity.gid);
            identity.gid = need->file.gid;
        }
    }
    if (geteuid() != 0 || identity.gid == own->gid || facts->enclosure.kind >= ENCLOSURE_CONTAINER)
        return;
    host.environment = target->needed_by_shell;
    struct isolation joined = *isolation;
    joined.host = &host;
    joined.identity = &identity;
    struct request listing = request_for_sight();
    struct trial trial = {
        .setup.scratch_variable = "HOME", .request = &listing, .skips_exit = true};
    run_trials(&trial, 1, &joined);
    facts->with_groups = sight_of(arena, &trial);
}

static void add_loader_change(struct arena *arena, const struct application *facts,
                              adjustment_list *changes)
{
    const char *system = facts->shell_view.loader;
    if (facts->program.loader && is_loader_name(facts->program.loader) && system &&
        path_exists(system) && !same_file(facts->program.loader, system))
        LIST_ADD(
            arena, *changes,
            (struct adjustment){.kind = ADJUST_LOADER,
                                .subject = facts->program.loader,
                                .wanted = system,
                                .needs_root = needs_root_to_replace(arena, facts->program.loader)});
}

static void add_driver_changes(struct arena *arena, const struct application *facts,
                               adjustment_list *changes)
{
    const struct view *view = &facts->view;
    EACH(driver, facts->shell_view.drivers) {
        bool lacks = view->directory_is_own && driver->serves && *driver->file == '/';
        EACH(own, view->drivers)
            lacks &= strcmp(own->library, driver->library) != 0;
        if (lacks)
            LIST_ADD(arena, *changes,
                     (struct adjustment){.kind = ADJUST_DRIVER,
                                         .subject = driver->file,
                                         .wanted = driver->library});
    }
}

static void add_library_changes(struct host *host, const string_list *loaded,
                                adjustment_list *changes)
{
    EACH(library, *loaded) {
        struct adjustment change = change_to_system_copy(host, *library);
        bool is_new = change.subject;
        EACH(known, *changes)
            is_new &= known->kind != ADJUST_LIBRARY || !same_file(known->subject, change.subject);
        if (is_new)
            LIST_ADD(host->arena, *changes, change);
    }
}

/* Adds where it is set, and takes out what may be a secret. */
static void prepare_for_report(struct arena *arena, const struct target *target,
                               struct adjustment *change)
{
    const char *variable = change->kind == ADJUST_VARIABLE ? change->subject : change->variable;
    if (change->kind == ADJUST_LOADER && target->facts->program.source == SOURCE_LIBRARY_PATH)
        variable = change->variable = "LD_LIBRARY_PATH";
    if (variable)
        change->setter = find_setter(arena, &target->usage.launchers, variable);
    change->is_secret = change->kind == ADJUST_VARIABLE && may_hold_a_secret(variable);
    change->found = change->found && !change->is_secret ? change->found : "";
    change->wanted = change->wanted && !change->is_secret ? change->wanted : "";
}

static adjustment_list all_differences(const struct isolation *isolation,
                                       const struct target *target)
{
    struct host *host = isolation->host;
    struct arena *arena = host->arena;
    const struct application *facts = target->facts;
    adjustment_list all = variable_changes(arena, &target->conditions.environment, &target->offered,
                                           facts->account.is_shells);
    add_loader_change(arena, facts, &all);
    add_driver_changes(arena, facts, &all);
    /* With the system's drivers, to see which libraries they would get. */
    adjustment_list drivers = {0};
    add_driver_changes(arena, facts, &drivers);
    struct trial watched = trial_with(isolation, &facts->view, &drivers, BY_WATCHING);
    add_library_changes(host, &host->preloaded, &all);
    add_library_changes(host, &watched.watching.libraries, &all);
    EACH(limit, target->conditions.limits)
        LIST_ADD(arena, all, lifting_of(arena, limit));
    return all;
}

static void improve_on(struct sight as_found, const struct isolation *isolation,
                       const struct target *target)
{
    struct application *facts = target->facts;
    struct sight sight = as_found;
    if (!sees_more(&facts->shell_sight, &as_found))
        return;
    adjustment_list changes =
        fewest_changes(isolation, &facts->view, all_differences(isolation, target), &sight);
    if (!changes.count)
        return;
    facts->sight = as_found;
    facts->changes = changes;
    facts->with_changes = sight;
    EACH(change, facts->changes)
        prepare_for_report(isolation->host->arena, target, change);
}

void find_differences(const struct isolation *isolation, const struct target *target)
{
    struct application *facts = target->facts;
    facts->sight = sight_as_it_is(isolation, &facts->view, BY_LISTING);
    improve_on(facts->sight, isolation, target);
}

void find_differences_in_kernels(const struct isolation *isolation, const struct target *target,
                                 const struct machine *machine)
{
    bool has_failed = false;
    EACH(experiment, machine->experiments)
        EACH(device, experiment->outcome.devices)
            has_failed |= device->kernel_state == KERNEL_FAILED;
    if (has_failed && !target->facts->changes.count)
        improve_on(sight_as_it_is(isolation, &target->facts->view, BY_KERNEL), isolation, target);
}

void suspect_differences(struct arena *arena, const struct target *target,
                         const string_list *shell_environment)
{
    struct application *facts = target->facts;
    adjustment_list changes =
        variable_changes(arena, &target->conditions.environment, shell_environment, false);
    if (target->conditions.closed || facts->program.lost_files)
        return;
    if (!facts->program.drivers.count && !facts->program.is_foreign &&
        facts->enclosure.kind < ENCLOSURE_CONTAINER)
        add_driver_changes(arena, facts, &facts->changes);
    EACH(change, facts->changes)
        prepare_for_report(arena, target, change);
    EACH(change, changes) {
        const struct known_variable *known = known_variable_named(change->subject);
        bool is_suspect = variable_in(&target->needed_by_shell, change->subject) ||
                          (known && known->role != VARIABLE_OF_INTEREST && change->is_set);
        if (!is_suspect)
            continue;
        prepare_for_report(arena, target, change);
        LIST_ADD(arena, facts->changes, *change);
    }
}
