/* --diff and --compare as JSON. */
#include "clinfo/comparison_json.h"

static json_object *part_to_json(const struct part *part)
{
    if (!part)
        return NULL;
    json_object *json = json_object_new_object();
    const char *name = part_name(part, NULL);
    if (part->number != NOWHERE)
        json_put_int(json, "platform", part->platform ? part->platform->number : part->number);
    if (part->platform)
        json_put_int(json, "device", part->number);
    if (name || part->platform)
        json_put(json, "name", name ? json_text(name) : NULL);
    return json;
}

static void put_value(json_object *json, const char *key, struct arena *arena,
                      const struct part *part, enum prop_id id)
{
    const struct object *object = &part->traits->object;
    json_put(json, key, value_of(object, id) ? value_to_json(arena, object, id) : NULL);
    if (!value_of(object, id))
        json_put_text(json, arena_printf(arena, "%s_state", key),
                      answer_state_names[state_of(object, id)]);
}

static json_object *outcome_json(const struct part *device, const struct result *outcome)
{
    double figure = figure_of(device, outcome);
    return figure > 0 ? json_figure(figure)
           : outcome  ? json_text(task_status_names[outcome->status])
                      : NULL;
}

static void put_change(json_object *json, struct arena *arena, const struct difference *difference,
                       const struct change *change)
{
    if (change->id == PROP_COUNT) {
        const struct workload *workload = changed_workload(change);
        json_put_text(json, "property",
                      arena_printf(arena, "%s.%s",
                                   run_suites[workload->unit ? RUN_BENCH : RUN_SELF_TEST].name,
                                   workload->id));
        json_put(json, "old", outcome_json(difference->old, change->old_outcome));
        json_put(json, "new", outcome_json(difference->new, change->new_outcome));
        json_put_text(json, "unit", workload->unit);
        return;
    }
    json_put_text(json, "property", props[change->id].name);
    if (change->added.count || change->removed.count) {
        json_put(json, "added", json_texts(&change->added));
        json_put(json, "removed", json_texts(&change->removed));
    } else {
        put_value(json, "old", arena, difference->old, change->id);
        put_value(json, "new", arena, difference->new, change->id);
    }
}

/* Takes `old` and `new`, and returns the entry's list of changes. */
static json_object *put_entry(json_object *json, const char *object, json_object *old,
                              json_object *new)
{
    json_put_text(json, "kind", !old ? "added" : new ? "changed" : "removed");
    json_put_text(json, "object", object);
    json_put(json, "old", old);
    json_put(json, "new", new);
    return json_put_array(json, "changes");
}

static json_object *failure_json(const char *message)
{
    json_object *json = message ? json_object_new_object() : NULL;
    json_put_text(json, "message", message);
    return json;
}

static json_object *error_json(const char *id, const char *summary)
{
    json_object *json = failure_json(summary);
    if (json)
        json_put_text(json, "id", id);
    return json;
}

static void add_host_changes_json(json_object *root, const statement_change_list *changes)
{
    json_object *array = changes->count ? json_put_array(root, "host_changes") : NULL;
    EACH(fact, *changes) {
        json_object *json = json_append_object(array);
        json_put_text(json, "fact", fact->subject);
        json_put(json, "old", fact->old ? json_text(fact->old) : NULL);
        json_put(json, "new", fact->new ? json_text(fact->new) : NULL);
    }
}

static void put_diff(json_object *root, struct arena *arena, const struct diff *diff)
{
    json_object *array = json_put_array(root, "differences");
    EACH(difference, diff->differences) {
        json_object *json = json_append_object(array);
        json_object *changes =
            put_entry(json, part_kind(difference->scope), part_to_json(difference->old),
                      part_to_json(difference->new));
        EACH(change, difference->changes)
            put_change(json_append_object(changes), arena, difference, change);
        if (difference->alike.count)
            json_put_int(json, "devices", (int64_t)difference->alike.count + 1);
    }
    EACH(failure, diff->failures)
        put_entry(json_append_object(array), "failure", failure_json(failure->old),
                  failure_json(failure->new));
    EACH(error, diff->errors)
        put_entry(json_append_object(array), "error", error_json(error->subject, error->old),
                  error_json(error->subject, error->new));
    add_host_changes_json(root, &diff->host);
}

void add_diff_json(json_object *root, struct arena *arena, const struct diff *diff)
{
    put_diff(root, arena, diff);
    json_put_bool(root, "alike", diff_passes(diff));
    json_put_text(root, "old_doubt", diff->old_doubt);
    json_put_text(root, "new_doubt", diff->new_doubt);
}

/* ---- --compare ---- */

static json_object *files_json(const machine_list *machines)
{
    json_object *array = json_object_new_array();
    EACH(machine, *machines)
        json_object_array_add(array, json_text((*machine)->file));
    return array;
}

static void put_slow(json_object *json, const struct fleet_machine *machine,
                     const struct slow_figure *slow)
{
    json_put_text(json, "file", machine->file);
    json_put(json, "device", part_to_json(slow->device));
    json_put_text(json, "id", slow->outcome->workload->id);
    json_put(json, "value", json_figure(figure_of(slow->device, slow->outcome)));
    json_put(json, "usual", json_figure(slow->usual));
    json_put_text(json, "unit", slow->outcome->workload->unit);
}

static void put_group(json_object *json, const struct group *group)
{
    struct arena scratch = {0};
    machine_list undecided = {0};
    EACH(machine, group->machines)
        if ((*machine)->undecided)
            LIST_ADD(&scratch, undecided, *machine);
    json_put(json, "files", files_json(&group->machines));
    json_put_text(json, "hosts", group->hosts);
    json_put_text(json, "hardware", group->hardware);
    json_put_text(json, "summary", group->headline);
    put_diff(json, &scratch, &group->diff);
    json_object *slow_array = json_put_array(json, "slow");
    EACH(machine, group->machines)
        EACH(slow, (*machine)->slow)
            put_slow(json_append_object(slow_array), *machine, slow);
    json_object *hosts = group->odd_hosts.count ? json_put_array(json, "other_hosts") : NULL;
    EACH(odd, group->odd_hosts) {
        json_object *host = json_append_object(hosts);
        json_put(host, "files", files_json(&odd->machines));
        add_host_changes_json(host, &odd->changes);
    }
    if (undecided.count)
        json_put(json, "undecided", files_json(&undecided));
    arena_free(&scratch);
}

void add_fleet_json(json_object *root, struct arena *arena, const struct fleet *fleet)
{
    json_object *json = json_put_object(root, "comparison");
    json_put_bool(json, "alike", fleet_is_alike(fleet));
    json_object *groups = json_put_array(json, "groups");
    EACH(group, fleet->groups)
        put_group(json_append_object(groups), group);
    json_object *machines = json_put_array(json, "machines");
    EACH(machine, fleet->machines) {
        json_object *entry = json_append_object(machines);
        json_put_text(entry, "name", (*machine)->label);
        json_put_text(entry, "file", (*machine)->file);
        json_put_int(entry, "group", (int64_t)(*machine)->group);
        json_put_text(entry, "doubt", (*machine)->doubt);
    }
    json_object *unread = json_put_array(json, "unreadable");
    EACH(file, fleet->unread) {
        json_object *entry = json_append_object(unread);
        json_put_text(entry, "file", file->file);
        json_put_text(entry, "message", file->complaint);
    }
    json_object *unmet = fleet->has_requirements ? json_put_array(json, "unmet") : NULL;
    EACH(shortfall, fleet->shortfalls) {
        json_object *entry = json_append_object(unmet);
        string_list lines = split(arena, shortfall->reasons, "\n");
        json_put(entry, "files", files_json(&shortfall->machines));
        json_put(entry, "reasons", json_texts(&lines));
    }
}
