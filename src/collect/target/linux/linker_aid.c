/* Where tracing is denied, glibc's dynamic linker helps in two ways. It keeps a log of its searches
 * when LD_DEBUG asks it to. And it can be made to wait at the start of each program, so that even
 * the quickest one is read from /proc: it is led to a decoy of the C library, on which this process
 * holds a lease. The decoy is built for no processor, so the linker then passes over it in silence.
 */
#include "members.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_LOG = 16 << 20 };

static const char *decoy_path(struct arena *arena, const struct linker_aid *aid)
{
    return arena_printf(arena, "%s/libc.so.6", aid->folder);
}

/* Puts a new decoy in the old one's place. Returns its descriptor, or -1. */
static int lay_decoy(const struct linker_aid *aid)
{
    struct arena scratch = {0};
    ElfW(Ehdr) header = {.e_type = ET_DYN, .e_machine = EM_NONE, .e_version = EV_CURRENT};
    memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_ident[EI_CLASS] = sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32;
    header.e_ident[EI_DATA] = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB;
    header.e_ident[EI_VERSION] = EV_CURRENT;
    char *draft = arena_printf(&scratch, "%s/decoy-XXXXXX", aid->folder);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file >= 0 && (write_all(file, (const char *)&header, sizeof header) != 0 ||
                      fcntl(file, F_SETLEASE, F_WRLCK) != 0 || fchmod(file, 0644) != 0 ||
                      rename(draft, decoy_path(&scratch, aid)) != 0)) {
        close(file);
        file = -1;
    }
    arena_free(&scratch);
    return file;
}

struct linker_aid start_linker_aid(struct arena *arena, string_list *environment)
{
    struct linker_aid aid = {.decoy = -1};
    const char *outer =
        variable_in(environment, "LD_DEBUG") ? NULL : make_scratch_in(arena, "/tmp");
    if (!outer)
        return aid;
    aid.folder = outer;
    aid.logs = arena_printf(arena, "%s/logs", outer);
    mkdir(aid.logs, 0700);
    /* Root's command may change account, and a linker that cannot make its log prints it. */
    if (geteuid() == 0) {
        chmod(aid.folder, 0711);
        chmod(aid.logs, 01733);
    }
    *environment = environment_with(arena, environment, "LD_DEBUG=libs");
    *environment = environment_with(arena, environment,
                                    arena_printf(arena, "LD_DEBUG_OUTPUT=%s/log", aid.logs));
    const char *others = variable_in(environment, "LD_LIBRARY_PATH");
    aid.decoy = lay_decoy(&aid);
    if (aid.decoy >= 0)
        *environment =
            environment_with(arena, environment,
                             arena_printf(arena, "LD_LIBRARY_PATH=%s%s%s", aid.folder,
                                          others && *others ? ":" : "", others ? others : ""));
    return aid;
}

void admit_programs(struct linker_aid *aid, struct crew *crew)
{
    if (aid->decoy < 0 || fcntl(aid->decoy, F_GETLEASE) == F_WRLCK)
        return;
    int waited_for = aid->decoy;
    aid->decoy = lay_decoy(aid);
    poll_crew(crew);
    /* A child that has not yet become the command shares the descriptor, so closing is not enough.
     */
    fcntl(waited_for, F_SETLEASE, F_UNLCK);
    close(waited_for);
}

static void take_out_our_variables(const struct linker_aid *aid, struct member *member)
{
    struct arena *arena = &member->arena;
    string_list *environment = &member->conditions.environment;
    *environment = environment_with(arena, environment, "LD_DEBUG");
    *environment = environment_with(arena, environment, "LD_DEBUG_OUTPUT");
    const char *path = variable_in(environment, "LD_LIBRARY_PATH");
    const char *ours = path ? strstr(path, aid->folder) : NULL;
    if (!ours)
        return;
    const char *after = ours + strlen(aid->folder);
    int before = (int)(ours - path) - (ours > path && !*after);
    *environment = environment_with(arena, environment,
                                    before || *after ? arena_printf(arena, "LD_LIBRARY_PATH=%.*s%s",
                                                                    before, path, after + !!*after)
                                                     : "LD_LIBRARY_PATH");
}

static const char *after_label(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    return at ? at + strlen(label) : NULL;
}

/* The log does not say with what rights it was loaded, and a worker would load it too. */
static bool is_a_risk_to_root(struct member *member, const char *library)
{
    struct host machine = {.arena = &member->arena, .root = ""};
    EACH(seen, member->usage.libraries)
        if (same_file(*seen, library))
            return false;
    return geteuid() == 0 && !is_trusted(&machine, library) &&
           (is_loader_name(library) || change_to_system_copy(&machine, library).subject);
}

static void read_log(const struct linker_aid *aid, struct crew *crew, const char *path)
{
    struct arena scratch = {0};
    const char *text = read_regular_file(&scratch, path, LARGEST_LOG, NULL);
    pid_t pid = (pid_t)strtol(strrchr(path, '.') + 1, NULL, 10);
    struct member *member = member_of(crew, pid);
    if (!member) {
        member = add_member(crew, pid, NULL);
        member->is_polled = member->is_gone = true;
        crew->run->processes++;
    }
    const char *seen = base_name(member->usage.program);
    const char *last = seen;
    bool was_seen_with_loader = member->usage.loader;
    string_list lines = split(&scratch, text ? text : "", "\n");
    EACH(line, lines) {
        const char *tried = after_label(*line, "trying file=");
        const char *loaded = after_label(*line, "calling init: ");
        const char *program = after_label(*line, "initialize program: ");
        if (tried && is_loader_name(tried) && !starts_with(tried, aid->folder))
            note_touch(member,
                       &(struct touch){.path = tried, .error = path_exists(tried) ? 0 : ENOENT});
        if (loaded && *loaded == '/') {
            member->usage.outran_us |= is_a_risk_to_root(member, loaded);
            note_library(member, loaded);
        }
        last = program ? program : last;
    }
    /* Conditions that were read while it was still the launcher are not the program's. */
    if (!was_seen_with_loader && !starts_with(seen, base_name(last)) &&
        !same_file(member->usage.program, last)) {
        release_conditions(&member->conditions);
        member->usage.program = arena_copy(&member->arena, last);
    }
    arena_free(&scratch);
}

void end_linker_aid(struct linker_aid *aid, struct crew *crew)
{
    if (!aid->folder)
        return;
    if (aid->decoy >= 0)
        close(aid->decoy);
    string_list logs = glob_in(crew->arena, aid->logs, "/log.*");
    EACH(log, logs) {
        struct stat file;
        if (lstat(*log, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid() &&
            file.st_nlink == 1)
            read_log(aid, crew, *log);
        unlink(*log);
    }
    for (struct member *member = crew->members; member; member = member->next)
        take_out_our_variables(aid, member);
    if (crew->user)
        take_out_our_variables(aid, crew->user);
    /* Processes that go on still need a place for their logs. */
    if (!crew->run->left_running)
        remove_scratch(aid->folder);
}
