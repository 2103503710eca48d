/* Compares a target's rights with ours, and decides whether a worker can be held to them. */
#include "target.h"

#include <string.h>
#include <unistd.h>

static bool has_all_groups_of(const struct identity *a, const struct identity *b)
{
    EACH(group, b->groups)
        if (!identity_has_group(a, *group))
            return false;
    return identity_has_group(a, b->gid);
}

bool same_ids(const struct identity *a, const struct identity *b)
{
    return a->uid == b->uid && has_all_groups_of(a, b) && has_all_groups_of(b, a);
}

static bool is_filtered(const struct conditions *conditions, const struct conditions *ours)
{
    return conditions->system_call_filters > ours->system_call_filters;
}

static bool is_labelled(const struct conditions *conditions, const struct conditions *ours)
{
    return strcmp(conditions->security_label, ours->security_label) != 0 &&
           !strstr(conditions->security_label, "unconfined");
}

bool has_our_rights(struct arena *arena, const struct conditions *conditions)
{
    struct conditions ours = own_conditions(arena);
    for (enum space space = 0; space < SPACE_COUNT; space++)
        if (conditions->spaces[space])
            return false;
    return ours.known && !conditions->closed && same_ids(&conditions->identity, &ours.identity) &&
           !(ours.capabilities & ~conditions->capabilities) && !is_filtered(conditions, &ours) &&
           !is_labelled(conditions, &ours);
}

const char *why_not_try(struct arena *arena, const struct target *target)
{
    const struct conditions *conditions = &target->conditions;
    struct conditions ours = own_conditions(arena);
    if (!ours.known)
        return "/proc is not mounted";
    if (geteuid() != 0 && !same_ids(&conditions->identity, &ours.identity))
        return "only root can take on other ids or groups";
    if (conditions->closed)
        return "/proc does not show its environment to this user";
    if (conditions->gained_privileges)
        return "it has privileges that whoever set its environment may lack";
    if (target->facts->program.lost_files)
        return "files that it used went when it ended; give it to --pid while it runs";
    if (target->usage.elf.binary.state == BINARY_FOREIGN)
        return "it is built for another architecture than clinfo";
    if (is_filtered(conditions, &ours))
        return "a driver that clinfo ran for it would escape its seccomp filter";
    if (is_labelled(conditions, &ours))
        return "a driver that clinfo ran for it would escape its AppArmor or SELinux profile";
    bool denied_a_device =
        target->facts->unit.restricts_devices || target->facts->unit.closed_slice;
    EACH(need, target->facts->needs)
        denied_a_device |=
            need->fault.code == FAULT_NOT_PERMITTED && !has_our_rights(arena, conditions);
    if (denied_a_device)
        return "a driver that clinfo ran for it would escape its control group's list of devices";
    /* Through /proc/self/exe, root's code could overwrite clinfo from inside the container. */
    if (conditions->identity.uid == 0 && conditions->spaces[SPACE_ROOT] && geteuid() == 0 &&
        (conditions->spaces[SPACE_USERS] || (ours.capabilities & ~conditions->capabilities)))
        return "it is a confined root, and trying a driver would give it a way to files outside";
    return NULL;
}
