/* Keeps track of a command's processes, and chooses the one whose OpenCL matters. */
#include "members.h"

#include <stdlib.h>
#include <string.h>

static const char *copy_of(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text) : NULL;
}

static string_list copies_of(struct arena *arena, const string_list *list)
{
    string_list copies = {0};
    EACH(item, *list)
        LIST_ADD(arena, copies, arena_copy(arena, *item));
    return copies;
}

/* What a process hands on to a child that is the same program. */
static struct usage inherited(struct arena *arena, const struct usage *usage)
{
    return (struct usage){
        .program = arena_copy(arena, usage->program ? usage->program : ""),
        .elf = {.binary = {.state = usage->elf.binary.state,
                           .architecture = copy_of(arena, usage->elf.binary.architecture)},
                .rpath = copy_of(arena, usage->elf.rpath),
                .runpath = copy_of(arena, usage->elf.runpath)},
        .use = usage->loader ? USE_LOADED : USE_NONE,
        .loader = copy_of(arena, usage->loader),
        .libraries = copies_of(arena, &usage->libraries),
        .libraries_before_asking = usage->libraries_before_asking,
        .launchers = copies_of(arena, &usage->launchers)};
}

struct member *member_of(const struct crew *crew, pid_t pid)
{
    struct member *member = crew->members;
    while (member && member->pid != pid)
        member = member->next;
    return member;
}

struct member *add_member(struct crew *crew, pid_t pid, const struct member *parent)
{
    struct member *member = must_have(calloc(1, sizeof *member));
    member->next = crew->members;
    member->pid = pid;
    member->usage = inherited(&member->arena, parent ? &parent->usage : &member->usage);
    return crew->members = member;
}

static void discard(struct member *member)
{
    if (!member)
        return;
    release_conditions(&member->conditions);
    arena_free(&member->arena);
    free(member);
}

enum weight { NOT_ASKED, BUILT_IN, SOUND, TROUBLED };

static enum weight weight_of(const struct member *member)
{
    const struct usage *usage = &member->usage;
    bool is_troubled = usage->failure || usage->libraries.count == usage->libraries_before_asking;
    return usage->use < USE_ASKED ? NOT_ASKED
           : !usage->loader       ? BUILT_IN
           : is_troubled          ? TROUBLED
                                  : SOUND;
}

/* A launcher may check for OpenCL before it starts the program, so of two programs the later
 * matters. Of one program's processes, the first does. */
static bool matters_more(const struct member *a, const struct member *b)
{
    if (weight_of(a) != weight_of(b))
        return weight_of(a) > weight_of(b);
    bool same_program = strcmp(a->usage.program, b->usage.program) == 0;
    return same_program ? a->since < b->since : a->since > b->since;
}

void retire(struct crew *crew, struct member *member)
{
    struct member **link = &crew->members;
    while (*link != member)
        link = &(*link)->next;
    *link = member->next;
    conclude_usage(member);
    struct member **kept = member->usage.use == USE_SOUGHT ? &crew->seeker : &crew->user;
    if (member->usage.use != USE_NONE && (!*kept || matters_more(member, *kept))) {
        struct member *former = *kept;
        *kept = member;
        member = former;
    }
    if (member && weight_of(member) == SOUND) {
        struct member *former = crew->last_sound;
        crew->last_sound = member;
        member = former;
    }
    discard(member);
}

static void copy_usage(struct arena *arena, const struct usage *from, struct usage *to)
{
    *to = inherited(arena, from);
    to->use = from->use;
    to->failure = from->failure;
    to->outran_us = from->outran_us;
    to->vendors_directory = copy_of(arena, from->vendors_directory);
    to->icd_files = copies_of(arena, &from->icd_files);
    to->nodes = copies_of(arena, &from->nodes);
    to->refused_nodes = copies_of(arena, &from->refused_nodes);
    EACH(attempt, from->attempts)
        LIST_ADD(arena, to->attempts,
                 (struct attempt){arena_copy(arena, attempt->path), attempt->error});
}

static void move_conditions(struct arena *arena, struct conditions *from, struct conditions *to)
{
    *to = *from;
    to->identity = (struct identity){.uid = from->identity.uid, .gid = from->identity.gid};
    EACH(group, from->identity.groups)
        LIST_ADD(arena, to->identity.groups, *group);
    to->limits.count = 0;
    EACH(limit, from->limits)
        LIST_ADD(arena, to->limits, *limit);
    to->security_label = arena_copy(arena, from->security_label);
    to->control_groups = arena_copy(arena, from->control_groups);
    to->directory = arena_copy(arena, from->directory);
    to->environment = copies_of(arena, &from->environment);
    *from = (struct conditions){0};
}

void choose_member(struct crew *crew, struct target *target)
{
    while (crew->members)
        retire(crew, crew->members);
    struct member *user = crew->user;
    struct member *seeker = crew->seeker;
    bool seeker_matters =
        seeker && (!user || user->usage.use < USE_ASKED ||
                   (seeker->usage.failure && crew->run->status && seeker->since > user->since));
    /* A launcher may try a program in one way, and then with success in another. */
    struct member *sound = crew->last_sound;
    bool has_recovered = sound && user && !crew->run->status && weight_of(user) == TROUBLED &&
                         sound->since > user->since &&
                         strcmp(sound->usage.program, user->usage.program) == 0;
    struct member *chosen = seeker_matters ? seeker : has_recovered ? sound : user;
    crew->run->environment_missed = chosen && !chosen->conditions.known;
    if (chosen)
        copy_usage(crew->arena, &chosen->usage, &target->usage);
    target->usage.fork_failed = crew->fork_failed;
    if (chosen && chosen->conditions.known)
        move_conditions(crew->arena, &chosen->conditions, &target->conditions);
    discard(sound);
    discard(user);
    discard(seeker);
}
