/* Sifts what a driver touched down to what it was refused. A healthy driver fails hundreds of
 * calls, as it goes through search paths and looks for optional files. */
#include "unix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REFUSALS = 24, MOST_NODES = 32, MOST_LAST_READ = 3 };

/* What the C library, the linker, the loader and common libraries look for on any machine. */
static const char *const routine_paths[] = {"/etc/ld.so.*",
                                            "/etc/ld-musl-*",
                                            "*/OpenCL/layers*",
                                            "*/OpenCL/vendors*",
                                            "*/locale/*",
                                            "*/gconv*",
                                            "*/nscd/*",
                                            "/etc/localtime",
                                            "*/zoneinfo/*",
                                            "*drirc*",
                                            "*/terminfo*",
                                            "*/.terminfo*",
                                            "*selinux*",
                                            "/proc/*",
                                            "/sys/devices/system/*",
                                            "/sys/kernel/*",
                                            "/sys/fs/*",
                                            "/sys/bus/cpu/*",
                                            "/sys/bus/node/*",
                                            "/sys/bus/dax/*",
                                            "/sys/firmware/*",
                                            "*/dmi/id*",
                                            "/dev/tty",
                                            "/dev/pts/*",
                                            "/dev/null*",
                                            "/dev/cpuset*",
                                            "/etc/*-release",
                                            "/etc/*_version",
                                            "*/hwloc*",
                                            "/etc/nsswitch.conf",
                                            "/run/systemd/*",
                                            "*nvidia-application-profile*",
                                            "*/nvidia-mps*",
                                            "*nvidia-persistenced*",
                                            "*/nvidia-caps/*",
                                            "*/igdrcl.config",
                                            "*/neo.config",
                                            "*/.nv/*",
                                            "*/nvidia-modprobe",
                                            "/dev/char/*",
                                            "/dev/shm/cuda_injection*",
                                            "*/cl_kernel.h*",
                                            "*/<*>",
                                            "/run/udev/*"};
/* Compilers probe for tool chains in these. */
static const char *const probed_paths[] = {"*/gcc/*", "*/gcc-cross*", "*/cuda*", "/opt/rocm*",
                                           "*/include*"};

struct sieve {
    struct host *host;
    const struct watching *watching;
    string_list found; /* sorted: the names of what some search did find */
    string_list made;  /* paths that it created */
};

static bool matches_any(const char *const *patterns, size_t count, const char *path)
{
    for (size_t i = 0; i < count; i++)
        if (matches_pattern(patterns[i], path))
            return true;
    return false;
}

/* A test's or a container's nodes are under a root, so the folder counts wherever it is. */
static bool is_node(const struct host *host, const char *path)
{
    bool in_dev =
        starts_with(path, "/dev/") || (*host->root && starts_with(path, host_path(host, "/dev/")));
    return in_dev && !strstr(path, "/dev/shm/") && !strstr(path, "/dev/fd/") &&
           !has_word("null zero random urandom tty", base_name(path));
}

static bool is_library(const char *path)
{
    return ends_with(path, ".so") || strstr(base_name(path), ".so.");
}

/* Two paths answer one search if they end alike; a library may do so in any version. */
static const char *sought_name(struct arena *arena, const char *path)
{
    const char *name = base_name(path);
    return is_library(path) ? arena_copy_n(arena, name, (size_t)(strstr(name, ".so") - name) + 3)
                            : name;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool was_found(const struct sieve *sieve, const char *name)
{
    return sieve->found.count &&
           bsearch(&name, sieve->found.items, sieve->found.count, sizeof name, by_text);
}

static bool is_opening(const struct touch *touch)
{
    return touch->kind != TOUCH_LOOK && touch->kind != TOUCH_CONTROL;
}

/* After a miss in a folder, glibc's linker looks whether the folder is there at all. */
static bool is_linkers_glance(const struct sieve *sieve, const struct touch *touch)
{
    const struct touch *before = touch - 1;
    return touch->kind == TOUCH_LOOK && touch > sieve->watching->touches.items &&
           is_library(before->path) && starts_with(before->path, touch->path);
}

static bool is_noise(const struct sieve *sieve, const struct touch *touch)
{
    const char *path = touch->path;
    bool absent = touch->error == ENOENT || touch->error == ENOTDIR;
    if (touch->error == EEXIST || touch->error == EINTR || touch->error == EAGAIN ||
        is_linkers_glance(sieve, touch) ||
        matches_any(routine_paths, COUNT_OF(routine_paths), path))
        return true;
    if (touch->kind == TOUCH_CONTROL || !absent)
        return is_library(path) && was_found(sieve, sought_name(sieve->host->arena, path));
    if (is_node(sieve->host, path))
        return false;
    /* A cache starts out empty, and a folder is made from the top once its parent turns out
     * missing. */
    return was_found(sieve, sought_name(sieve->host->arena, path)) ||
           (touch->kind != TOUCH_CREATE && strstr(path, "cache")) ||
           (touch->kind == TOUCH_LOOK && matches_any(probed_paths, COUNT_OF(probed_paths), path));
}

static struct file_facts nearest_file(const struct host *host, const char *path, const char *user)
{
    while (!path_exists(path) && strcmp(path, directory_of(host->arena, path)) != 0)
        path = directory_of(host->arena, path);
    return inspect_file(host, path, user);
}

/* One for each thing sought, in the order of their last tries. A denial tells more than a miss. */
static void keep(struct arena *arena, struct observation *observation, struct refusal refusal)
{
    size_t kept = 0;
    EACH(known, observation->refusals) {
        bool same =
            refusal.is_library && known->is_library
                ? strcmp(sought_name(arena, known->path), sought_name(arena, refusal.path)) == 0
                : strcmp(known->path, refusal.path) == 0 &&
                      (known->kind == TOUCH_CONTROL) == (refusal.kind == TOUCH_CONTROL);
        if (same && (refusal.fault.code == FAULT_MISSING || refusal.kind == TOUCH_LOOK))
            refusal = *known;
        if (!same)
            observation->refusals.items[kept++] = *known;
    }
    observation->refusals.count = kept;
    /* The oldest plain miss makes room. */
    size_t gone = 0;
    while (kept == MOST_REFUSALS && gone + 1 < kept &&
           (observation->refusals.items[gone].is_node ||
            observation->refusals.items[gone].fault.code != FAULT_MISSING))
        gone++;
    if (kept == MOST_REFUSALS)
        memmove(&observation->refusals.items[gone], &observation->refusals.items[gone + 1],
                (--observation->refusals.count - gone) * sizeof refusal);
    LIST_ADD(arena, observation->refusals, refusal);
}

/* A driver that reads on after a missing file could do without it. */
static void pass_optional_files(const struct touch *touch, struct observation *observation)
{
    if (touch->error || touch->kind != TOUCH_READ || touch->by_a_child ||
        matches_any(routine_paths, COUNT_OF(routine_paths), touch->path))
        return;
    EACH(earlier, observation->refusals)
        earlier->went_on |= earlier->fault.code == FAULT_MISSING && !earlier->is_node &&
                            !earlier->is_library && !earlier->by_a_child;
}

static void note_touch(struct sieve *sieve, const struct touch *touch,
                       struct observation *observation)
{
    struct arena *arena = sieve->host->arena;
    bool node = is_node(sieve->host, touch->path);
    if (touch->error && !is_noise(sieve, touch))
        keep(arena, observation,
             (struct refusal){.kind = touch->kind,
                              .path = touch->path,
                              .fault = fault_of(arena, touch->error),
                              .request = touch->request,
                              .is_node = node,
                              .is_library = is_library(touch->path),
                              .by_a_child = touch->by_a_child});
    if (!touch->error && touch->kind == TOUCH_CREATE && sieve->made.count < MOST_NODES)
        LIST_ADD(arena, sieve->made, touch->path);
    pass_optional_files(touch, observation);
    if (touch->error || !node || !is_opening(touch) || is_directory(touch->path))
        return;
    size_t kept = 0;
    EACH(earlier, observation->refusals) {
        earlier->went_on = true;
        if (earlier->kind == TOUCH_CONTROL || touch->kind == TOUCH_READ ||
            strcmp(earlier->path, touch->path) != 0)
            observation->refusals.items[kept++] = *earlier;
    }
    observation->refusals.count = kept;
    if (observation->nodes.count < MOST_NODES && !list_has(&observation->nodes, touch->path))
        LIST_ADD(arena, observation->nodes, touch->path);
}

/* Writes are not watched, so a full disk shows only in the folders where files were made. */
static void note_full_disk(const struct sieve *sieve, struct observation *observation)
{
    struct arena *arena = sieve->host->arena;
    EACH(path, sieve->made) {
        struct fault fault = folder_fault(arena, directory_of(arena, *path));
        if (fault.code == FAULT_NO_SPACE) {
            keep(arena, observation,
                 (struct refusal){.kind = TOUCH_CREATE, .path = *path, .fault = fault});
            return;
        }
    }
}

/* A driver that was refused nothing may have given up over what it read. */
static void note_last_read(const struct sieve *sieve, struct observation *observation)
{
    const struct watching *watching = sieve->watching;
    for (size_t i = watching->touches.count;
         i-- && observation->last_read.count < MOST_LAST_READ;) {
        const struct touch *touch = &watching->touches.items[i];
        if (!touch->error && touch->kind == TOUCH_READ && !touch->by_a_child &&
            !is_library(touch->path) && !strstr(touch->path, "/dev/") &&
            !matches_any(routine_paths, COUNT_OF(routine_paths), touch->path) &&
            !is_directory(touch->path) && !list_has(&observation->last_read, touch->path))
            LIST_ADD(sieve->host->arena, observation->last_read, touch->path);
    }
}

void find_refusals(struct host *host, const char *library, const struct watching *watching,
                   struct observation *observation)
{
    struct arena *arena = host->arena;
    struct sieve sieve = {.host = host, .watching = watching};
    EACH(touch, watching->touches)
        if (!touch->error && (is_opening(touch) || !is_library(touch->path)))
            LIST_ADD(arena, sieve.found, sought_name(arena, touch->path));
    EACH(path, watching->libraries)
        LIST_ADD(arena, sieve.found, sought_name(arena, *path));
    if (sieve.found.count)
        qsort(sieve.found.items, sieve.found.count, sizeof *sieve.found.items, by_text);
    EACH(touch, watching->touches)
        note_touch(&sieve, touch, observation);
    note_full_disk(&sieve, observation);
    note_last_read(&sieve, observation);
    const char *user = inspect_system(host).user;
    struct library_search search = {.host = host, .driver = library};
    EACH(refusal, observation->refusals) {
        refusal->file = nearest_file(host, refusal->path, user);
        if (refusal->is_library && refusal->fault.code == FAULT_MISSING)
            refusal->library = look_for_missed(&search, base_name(refusal->path), watching);
    }
}
