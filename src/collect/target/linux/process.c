/* Reads a process from /proc, without stopping it or attaching to it. */
#include "target.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_PROC_FILE = 16 << 20, MOST_LIBRARIES = 2000 };

const char *const space_links[SPACE_COUNT] = {"ns/user",   "ns/ipc", "ns/uts", "ns/net",
                                              "ns/cgroup", "ns/pid", "ns/mnt", "root"};

static const char *read_in(struct arena *arena, const char *folder, const char *name, size_t *size)
{
    const char *text = read_regular_file(arena, arena_printf(arena, "%s/%s", folder, name),
                                         LARGEST_PROC_FILE, size);
    return text ? text : "";
}

const char *read_proc(struct arena *arena, pid_t pid, const char *name)
{
    return read_in(arena, arena_printf(arena, "/proc/%d", (int)pid), name, NULL);
}

static const char *link_text(struct arena *arena, const char *link)
{
    char path[4096];
    ssize_t length = readlink(link, path, sizeof path);
    return arena_copy_n(arena, path, length > 0 ? (size_t)length : 0);
}

static const char *root_of(struct arena *arena, pid_t pid)
{
    return link_text(arena, arena_printf(arena, "/proc/%d/root", (int)pid));
}

/* After a chroot, /proc gives paths that start outside the new root. */
static const char *within(const char *root, const char *path)
{
    size_t length = strlen(root);
    if (length <= 1 || !starts_with(path, root))
        return path;
    return !path[length] ? "/" : path[length] == '/' ? path + length : path;
}

uint64_t status_field(const char *status, const char *label, int base)
{
    const char *line = strstr(status, label);
    return line ? strtoull(line + strlen(label), NULL, base) : 0;
}

static const char *status_line(struct arena *arena, const char *status, const char *label)
{
    const char *line = strstr(status, label);
    line = line ? line + strlen(label) : "";
    return arena_copy_n(arena, line, strcspn(line, "\n"));
}

/* Of the real, effective, saved and file-system ids, the last. */
static unsigned read_id(struct arena *arena, const char *status, const char *label, bool *mixed)
{
    string_list ids = split(arena, status_line(arena, status, label), " \t");
    EACH(id, ids)
        *mixed |= strcmp(*id, ids.items[0]) != 0;
    return ids.count ? (unsigned)strtoul(ids.items[ids.count - 1], NULL, 10) : (unsigned)-1;
}

static void read_rights(struct arena *arena, const char *status, struct conditions *conditions)
{
    struct identity *identity = &conditions->identity;
    identity->uid = read_id(arena, status, "\nUid:", &conditions->gained_privileges);
    identity->gid = read_id(arena, status, "\nGid:", &conditions->gained_privileges);
    string_list groups = split(arena, status_line(arena, status, "\nGroups:"), " \t");
    EACH(group, groups)
        LIST_ADD(arena, identity->groups, (unsigned)strtoul(*group, NULL, 10));
    conditions->capabilities = status_field(status, "\nCapEff:", 16);
    conditions->no_new_privileges = status_field(status, "\nNoNewPrivs:", 10);
    conditions->system_call_filters =
        status_field(status, "\nSeccomp:", 10) + status_field(status, "\nSeccomp_filters:", 10);
}

/* The pairs have the process's own word size. Read as 32-bit words they are safe to search at
 * either: on a little-endian system, the value is the next word or the one after. */
static bool started_securely(struct arena *arena, const char *folder)
{
    size_t size = 0;
    const char *bytes = read_in(arena, folder, "auxv", &size);
    uint32_t words[128] = {0};
    memcpy(words, bytes, size < sizeof words ? size : sizeof words);
    size_t width = words[1] == 0 && words[5] == 0 && words[9] == 0 ? 2 : 1;
    for (size_t i = 0; i + width < COUNT_OF(words); i += 2 * width)
        if (words[i] == AT_SECURE)
            return words[i + width];
    return false;
}

static void hold_spaces(struct arena *arena, const char *folder, struct conditions *conditions)
{
    for (enum space space = 0; space < SPACE_COUNT; space++) {
        const char *own = arena_printf(arena, "/proc/self/%s", space_links[space]);
        const char *link = arena_printf(arena, "%s/%s", folder, space_links[space]);
        /* The same root folder leads to other mounts in another namespace. */
        bool has_other_mounts = space == SPACE_ROOT && conditions->spaces[SPACE_MOUNTS];
        if (!path_exists(own) || (same_file(own, link) && !has_other_mounts))
            continue;
        int file = open(link, O_RDONLY | O_CLOEXEC);
        conditions->spaces[space] = file > 0 ? file : 0;
        conditions->closed |= file < 0;
    }
}

static struct conditions conditions_of(struct arena *arena, pid_t pid, bool with_environment)
{
    struct conditions conditions = {0};
    /* Through a descriptor, all that is read is of one process, even if its id is used again. */
    int handle = open(arena_printf(arena, "/proc/%d", (int)pid), O_RDONLY | O_CLOEXEC);
    if (handle < 0)
        return conditions;
    const char *folder = arena_printf(arena, "/proc/self/fd/%d", handle);
    const char *status = read_in(arena, folder, "status", NULL);
    read_rights(arena, status, &conditions);
    conditions.closed =
        with_environment && !read_environment(arena, folder, &conditions.environment);
    hold_spaces(arena, folder, &conditions);
    conditions.security_label = read_in(arena, folder, "attr/current", NULL);
    conditions.control_groups = read_in(arena, folder, "cgroup", NULL);
    conditions.directory =
        within(root_of(arena, pid), link_text(arena, arena_printf(arena, "%s/cwd", folder)));
    read_limits(arena, read_in(arena, folder, "limits", NULL), &conditions);
    /* It may have run a setuid program while it was being read. */
    conditions.gained_privileges |= started_securely(arena, folder);
    struct conditions after = {0};
    const char *status_after = read_in(arena, folder, "status", NULL);
    read_rights(arena, status_after, &after);
    conditions.gained_privileges |= after.identity.uid != conditions.identity.uid ||
                                    after.identity.gid != conditions.identity.gid ||
                                    after.capabilities != conditions.capabilities;
    conditions.known = strstr(status_after, "\nVmSize:");
    close(handle);
    if (!conditions.known)
        release_conditions(&conditions);
    return conditions;
}

struct conditions read_conditions(struct arena *arena, pid_t pid)
{
    return conditions_of(arena, pid, true);
}

struct conditions own_conditions(struct arena *arena)
{
    return conditions_of(arena, getpid(), false);
}

void release_conditions(struct conditions *conditions)
{
    for (enum space space = 0; space < SPACE_COUNT; space++)
        if (conditions->spaces[space])
            close(conditions->spaces[space]);
    *conditions = (struct conditions){0};
}

void read_program(struct arena *arena, pid_t pid, struct usage *usage)
{
    const char *link = arena_printf(arena, "/proc/%d/exe", (int)pid);
    usage->program = within(root_of(arena, pid), link_text(arena, link));
    usage->elf = inspect_elf(arena, link);
}

string_list open_nodes(struct arena *arena, pid_t pid)
{
    string_list nodes = {0};
    string_list files = glob_in(arena, arena_printf(arena, "/proc/%d", (int)pid), "/fd/*");
    const char *root = root_of(arena, pid);
    EACH(file, files) {
        const char *path = within(root, link_text(arena, *file));
        if (strstr(path, "/dev/"))
            LIST_ADD(arena, nodes, path);
    }
    return nodes;
}

string_list mapped_libraries(struct arena *arena, pid_t pid)
{
    struct arena scratch = {0};
    string_list libraries = {0};
    const char *root = root_of(&scratch, pid);
    string_list lines = split(&scratch, read_proc(&scratch, pid, "maps"), "\n");
    EACH(line, lines) {
        const char *rights = strchr(*line, ' ');
        const char *path = strchr(*line, '/');
        if (!path || !rights || path < rights + 4 || rights[3] != 'x' || !strstr(path, ".so"))
            continue;
        /* After an upgrade, the new file is what a restart would load. */
        const char *mark = strstr(path, " (deleted)");
        path = within(root, mark ? arena_copy_n(&scratch, path, (size_t)(mark - path)) : path);
        if (libraries.count < MOST_LIBRARIES && !list_has(&libraries, path))
            LIST_ADD(arena, libraries, arena_copy(arena, path));
    }
    arena_free(&scratch);
    return libraries;
}

/* Python's wheels rename theirs, as in libOpenCL-1a2b3c4d.so.1.0.0. */
bool is_loader_name(const char *path)
{
    const char *name = base_name(path);
    return starts_with(name, "libOpenCL.so") || matches_pattern("libOpenCL-*.so*", name);
}

static double start_of(struct arena *arena, pid_t pid)
{
    enum { START_AFTER_THE_NAME = 19 };
    const char *after_name = strrchr(read_proc(arena, pid, "stat"), ')');
    string_list fields = split(arena, after_name ? after_name + 1 : "", " ");
    struct timespec now;
    struct timespec since_boot;
    if (fields.count <= START_AFTER_THE_NAME || clock_gettime(CLOCK_REALTIME, &now) != 0 ||
        clock_gettime(CLOCK_BOOTTIME, &since_boot) != 0)
        return 0;
    return (double)(now.tv_sec - since_boot.tv_sec) +
           (double)(now.tv_nsec - since_boot.tv_nsec) / 1e9 +
           strtod(fields.items[START_AFTER_THE_NAME], NULL) / (double)sysconf(_SC_CLK_TCK);
}

const char *read_target_process(struct host *host, pid_t pid, struct target *target)
{
    struct arena *arena = host->arena;
    struct usage *usage = &target->usage;
    const char *name = read_proc(arena, pid, "comm");
    if (!*name)
        return arena_printf(arena, "there is no process %d", (int)pid);
    target->conditions = read_conditions(arena, pid);
    if (!target->conditions.known)
        return arena_printf(arena, "process %d has ended, or is a part of the kernel", (int)pid);
    target->facts->kind = TARGET_PROCESS;
    target->facts->pid = (unsigned)pid;
    target->facts->name = arena_copy_n(arena, name, strcspn(name, "\n"));
    target->started_at = start_of(arena, pid);
    read_program(arena, pid, usage);
    usage->libraries = mapped_libraries(arena, pid);
    usage->libraries_before_asking = usage->libraries.count;
    EACH(library, usage->libraries)
        if (is_loader_name(*library))
            usage->loader = *library;
    usage->use = usage->loader ? USE_LOADED : USE_NONE;
    usage->nodes = open_nodes(arena, pid);
    return NULL;
}
