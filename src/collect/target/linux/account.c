/* Accounts and their groups. A root folder's own etc/passwd and etc/group come before the name
 * service, which knows only this machine. */
#include "target.h"

#include "clinfo/schedulers.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_GROUPS = 1024 };

static FILE *open_under_root(const struct host *host, const char *path)
{
    return *host->root ? fopen(host_path(host, path), "re") : NULL;
}

/* By name, or with a NULL name by id. The entry lasts until the next call. */
static const struct passwd *find_user(const struct host *host, const char *name, unsigned uid)
{
    FILE *file = open_under_root(host, "/etc/passwd");
    const struct passwd *user = NULL;
    while (file && (user = fgetpwent(file)) &&
           (name ? strcmp(user->pw_name, name) != 0 : user->pw_uid != uid)) {
    }
    if (file)
        fclose(file);
    return user ? user : name ? getpwnam(name) : getpwuid(uid);
}

static const char *group_name(const struct host *host, unsigned gid)
{
    FILE *file = open_under_root(host, "/etc/group");
    const struct group *group = NULL;
    while (file && (group = fgetgrent(file)) && group->gr_gid != gid) {
    }
    if (file)
        fclose(file);
    group = group ? group : getgrgid(gid);
    return group ? arena_copy(host->arena, group->gr_name) : arena_printf(host->arena, "%u", gid);
}

static void add_groups(const struct host *host, const char *user, struct identity *identity)
{
    FILE *file = open_under_root(host, "/etc/group");
    if (file) {
        for (const struct group *group; (group = fgetgrent(file));)
            for (char **member = group->gr_mem; *member; member++)
                if (strcmp(*member, user) == 0)
                    LIST_ADD(host->arena, identity->groups, group->gr_gid);
        fclose(file);
        return;
    }
    gid_t groups[MOST_GROUPS];
    int count = MOST_GROUPS;
    getgrouplist(user, identity->gid, groups, &count);
    for (int i = 0; i < count && i < MOST_GROUPS; i++)
        LIST_ADD(host->arena, identity->groups, groups[i]);
}

bool identity_has_group(const struct identity *identity, unsigned gid)
{
    EACH(group, identity->groups)
        if (*group == gid)
            return true;
    return identity->gid == gid;
}

struct account describe_account(const struct host *host, const struct identity *identity)
{
    struct arena *arena = host->arena;
    const struct passwd *user = find_user(host, NULL, identity->uid);
    struct account account = {.user = user ? arena_copy(arena, user->pw_name) : NULL,
                              .home = user ? arena_copy(arena, user->pw_dir) : "",
                              .uid = identity->uid,
                              .is_this_shells = identity->uid == geteuid(),
                              .has_foreign_gid = user && user->pw_gid != identity->gid};
    LIST_ADD(arena, account.groups, group_name(host, identity->gid));
    EACH(group, identity->groups)
        if (*group != identity->gid)
            LIST_ADD(arena, account.groups, group_name(host, *group));
    return account;
}

string_list within_this_job(const struct host *host, string_list environment)
{
    return inspect_system(host).scheduler
               ? with_gpus_of(host->arena, &environment, &host->environment)
               : environment;
}

const char *read_target_user(struct host *host, const char *name, struct target *target)
{
    struct arena *arena = host->arena;
    const struct passwd *user = find_user(host, name, 0);
    if (!user && *name && strlen(name) < 10 && !name[strspn(name, "0123456789")])
        user = find_user(host, NULL, (unsigned)strtoul(name, NULL, 10));
    if (!user)
        return arena_printf(arena, "there is no user %s", name);
    target->facts->kind = TARGET_USER;
    target->facts->name = name = arena_copy(arena, user->pw_name);
    const char *variables[] = {arena_printf(arena, "HOME=%s", user->pw_dir),
                               arena_printf(arena, "USER=%s", name),
                               arena_printf(arena, "LOGNAME=%s", name), USUAL_PATH};
    struct identity identity = {.uid = user->pw_uid, .gid = user->pw_gid};
    add_groups(host, name, &identity);

    /* In all else it is as a process that this one starts. */
    struct conditions *conditions = &target->conditions;
    *conditions = own_conditions(arena);
    if (!conditions->known)
        return "/proc is not mounted";
    conditions->identity = identity;
    conditions->capabilities = identity.uid ? 0 : conditions->capabilities;
    conditions->directory = "/";
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        LIST_ADD(arena, conditions->environment, variables[i]);
    conditions->environment = within_this_job(host, conditions->environment);
    return NULL;
}
