/* Gives each platform and failure the .icd file that it comes from. */
#include "parts.h"

#include <string.h>

/* The sound files that name a library in the same words. */
struct namesakes {
    const char *name; /* as a worker would report it */
    const char *spelled;
    string_list origins;
    size_t taken;      /* of two such files, each platform gets its own */
    const char *asked; /* the last library that `leads` is about, or NULL */
    bool leads;
};
typedef LIST(struct namesakes) namesake_list;

static struct namesakes *named(const namesake_list *groups, const char *name)
{
    EACH(group, *groups)
        if (strcmp(group->name, name) == 0 || strcmp(group->spelled, name) == 0)
            return group;
    return NULL;
}

static namesake_list group_files(struct arena *arena, const struct registry *registry)
{
    namesake_list groups = {0};
    EACH(file, registry->files) {
        if (file->problem != ICD_SOUND)
            continue;
        if (!named(&groups, file->library))
            LIST_ADD(
                arena, groups,
                (struct namesakes){.name = valid_utf8(arena, file->library, strlen(file->library)),
                                   .spelled = file->library});
        struct namesakes *group = named(&groups, file->library);
        LIST_ADD(arena, group->origins, icd_origin(file));
    }
    return groups;
}

/* By the model of the linker, for a library that no worker saw under a registered name. */
static struct namesakes *leading_to(struct host *host, const namesake_list *groups,
                                    const char *library)
{
    struct namesakes *found = NULL;
    EACH(group, *groups) {
        if (found && found->taken < found->origins.count)
            break;
        if (!group->asked || strcmp(group->asked, library) != 0)
            group->leads = strcmp(group->name, library) == 0 ||
                           library_leads_to(host, group->spelled, library);
        group->asked = library;
        found = group->leads ? group : found;
    }
    return found;
}

static void name_platform(struct host *host, const namesake_list *groups, struct platform *platform)
{
    const char *library = text_of(&platform->object, P_LIBRARY, NULL);
    struct namesakes *group =
        platform->registered_as ? named(groups, platform->registered_as) : NULL;
    if (!group && library)
        group = leading_to(host, groups, library);
    platform->icd = NULL;
    if (group)
        platform->icd = group->origins.items[group->taken++ % group->origins.count];
}

static void name_failure(struct host *host, const namesake_list *groups,
                         const struct report *report, struct failure *failure)
{
    const struct platform *platform = (size_t)failure->place.platform < report->platforms.count
                                          ? &report->platforms.items[failure->place.platform]
                                          : NULL;
    if (platform && platform->icd) {
        failure->icd = platform->icd;
    } else if (failure->library) {
        const struct namesakes *group = named(groups, failure->library);
        group = group ? group : leading_to(host, groups, failure->library);
        failure->icd = group ? group->origins.items[0] : NULL;
    }
    if (platform)
        failure->library = text_of(&platform->object, P_LIBRARY, failure->library);
}

struct registry name_drivers(struct report *report, struct host *host)
{
    struct registry registry =
        read_registry(host, inspect_loader(host, text_of(&report->root, P_LOADER_PATH, NULL)));
    namesake_list groups = group_files(report->arena, &registry);
    EACH(platform, report->platforms)
        name_platform(host, &groups, platform);
    EACH(failure, report->failures)
        name_failure(host, &groups, report, failure);
    return registry;
}
