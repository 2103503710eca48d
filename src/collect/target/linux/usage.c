/* Reads, from what a process touches, how far it gets with OpenCL. */
#include "members.h"

#include <string.h>
#include <sys/wait.h>

enum { MOST_KEPT = 4096, MOST_LAUNCHERS = 128, LARGEST_PROGRAM = 64 << 20 };

static void keep(struct member *member, string_list *list, const char *path, size_t most)
{
    if (list->count < most && !list_has(list, path))
        LIST_ADD(&member->arena, *list, arena_copy(&member->arena, path));
}

bool refresh_conditions(struct member *member)
{
    struct conditions now = read_conditions(&member->arena, member->pid);
    if (!now.known)
        return false;
    release_conditions(&member->conditions);
    member->conditions = now;
    return true;
}

static void advance(struct member *member, enum opencl_use use)
{
    if (member->usage.use >= use)
        return;
    member->usage.use = use;
    member->since = monotonic_seconds();
    if (!member->is_polled)
        refresh_conditions(member);
}

static bool is_the_systems(const char *path)
{
    static const char *const folders[] = {"/lib",  "/usr/lib", "/usr/share/locale",
                                          "/proc", "/sys",     "/dev"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (starts_with(path, folders[i]))
            return true;
    return false;
}

static bool file_mentions(const char *link, pid_t pid, const char *path, const char *function)
{
    struct arena scratch = {0};
    size_t size = 0;
    const char *file = arena_printf(&scratch, "/proc/%d/%s%s", (int)pid, link, path);
    const char *bytes = read_regular_file(&scratch, file, LARGEST_PROGRAM, &size);
    bool does =
        bytes && (size == LARGEST_PROGRAM || memmem(bytes, size, function, strlen(function)));
    arena_free(&scratch);
    return does;
}

/* Whether the program, or a library that came with it, has the name of an OpenCL function. */
static bool mentions(const struct member *member, const char *function)
{
    EACH(library, member->usage.libraries)
        if (!is_the_systems(*library) && file_mentions("root", member->pid, *library, function))
            return true;
    return file_mentions("exe", member->pid, "", function);
}

/* ls and cat read .icd files too. */
static bool has_loader_built_in(struct member *member)
{
    member->loader_ruled_out =
        member->loader_ruled_out || !mentions(member, "clIcdGetPlatformIDsKHR");
    return !member->loader_ruled_out;
}

static void note_registry(struct member *member, const char *path)
{
    struct usage *usage = &member->usage;
    bool is_file = ends_with(path, ".icd");
    size_t length = is_file ? (size_t)(base_name(path) - path) : strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    if ((is_file || ends_with(path, "OpenCL/vendors") || ends_with(path, "OpenCL/vendors/")) &&
        (usage->loader || has_loader_built_in(member))) {
        usage->vendors_directory = arena_copy_n(&member->arena, path, length);
        advance(member, USE_ASKED);
    }
}

static bool may_be_a_launcher(const struct touch *touch)
{
    const char *path = touch->path;
    return !touch->error &&
           (touch->kind == TOUCH_EXECUTE ||
            (touch->kind == TOUCH_READ && !is_the_systems(path) && !strstr(path, ".so") &&
             !strstr(path, "/lib/python") && !ends_with(path, ".pyc")));
}

/* A compiler's search for -lOpenCL, as ctypes.util.find_library() starts, is no use of OpenCL. */
static bool is_link_editor(const char *program)
{
    const char *name = base_name(program);
    return has_word("ld lld collect2", name) || strstr(name, "ld.bfd") || strstr(name, "ld.gold");
}

void note_touch(struct member *member, const struct touch *touch)
{
    struct usage *usage = &member->usage;
    const char *path = touch->path;
    if (strstr(path, "/dev/") && (touch->kind == TOUCH_READ || touch->kind == TOUCH_WRITE))
        keep(member, touch->error ? &usage->refused_nodes : &usage->nodes, path, MOST_KEPT);
    if (touch->kind == TOUCH_READ && !touch->error && ends_with(path, ".icd"))
        keep(member, &usage->icd_files, path, MOST_KEPT);
    if (usage->use == USE_ASKED)
        return;
    if (may_be_a_launcher(touch))
        keep(member, &usage->launchers, path, MOST_LAUNCHERS);
    if (usage->loader && member->touched.count < MOST_KEPT)
        LIST_ADD(&member->arena, member->touched, arena_copy(&member->arena, path));
    if (!is_loader_name(path)) {
        note_registry(member, path);
    } else if (!usage->loader && usage->attempts.count < MOST_KEPT &&
               (touch->kind == TOUCH_READ || touch->error) && !is_link_editor(usage->program)) {
        LIST_ADD(&member->arena, usage->attempts,
                 (struct attempt){arena_copy(&member->arena, path), touch->error});
        /* One that opens is about to be loaded, or is only being copied. And a script that asks
         * whether the file exists may have no use for it. */
        if (touch->error && (touch->kind == TOUCH_READ || mentions(member, "clGetPlatformIDs")))
            advance(member, USE_SOUGHT);
    }
}

/* Programs on Mali boards link to the blob itself, and Oclgrind is preloaded. The blob also serves
 * GLES, so the program must have a use for OpenCL. */
static bool is_called_directly(struct member *member, const char *path)
{
    static const char function[] = "clGetPlatformIDs";
    struct arena scratch = {0};
    bool is = (family_of(&scratch, path) != FAMILY_OTHER || strstr(path, "oclgrind")) &&
              address_of_symbol(arena_printf(&scratch, "/proc/%d/root%s", (int)member->pid, path),
                                function, 0) &&
              file_mentions("exe", member->pid, "", function);
    arena_free(&scratch);
    return is;
}

void note_library(struct member *member, const char *path)
{
    struct usage *usage = &member->usage;
    keep(member, &usage->libraries, path, MOST_KEPT);
    if (usage->use == USE_ASKED)
        return;
    usage->libraries_before_asking = usage->libraries.count;
    if (is_loader_name(path)) {
        usage->loader = arena_copy(&member->arena, path);
        advance(member, USE_LOADED);
    } else if (!usage->loader && !member->is_polled && is_called_directly(member, path)) {
        member->direct_driver = arena_copy(&member->arena, path);
        advance(member, USE_LOADED);
    }
}

void conclude_usage(struct member *member)
{
    static const char *const steering[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH",
                                           "OCL_ICD_FILENAMES"};
    /* What was not seen is not taken for not having happened. */
    bool asked = member->is_polled || member->is_busy || member->touched.count == MOST_KEPT;
    for (size_t i = 0; i < COUNT_OF(steering); i++) {
        const char *value = variable_in(&member->conditions.environment, steering[i]);
        string_list parts = split(&member->arena, value ? value : "", "/:");
        asked |= value && !parts.count;
        EACH(path, member->touched)
            asked |= parts.count && strstr(*path, parts.items[parts.count - 1]);
    }
    if (member->usage.use != USE_LOADED)
        return;
    if (member->direct_driver)
        member->usage.loader = member->direct_driver;
    if (asked || member->direct_driver)
        member->usage.use = USE_ASKED;
}

static void become_program(struct crew *crew, struct member *former)
{
    struct member *member = add_member(crew, former->pid, former);
    member->usage = (struct usage){.launchers = member->usage.launchers};
    read_program(&member->arena, member->pid, &member->usage);
    retire(crew, former);
}

void note_event(void *context, const struct event *event)
{
    struct crew *crew = context;
    struct member *member = member_of(crew, event->process);
    if (!member) {
        const struct member *parent = member_of(crew, event->parent);
        member = add_member(crew, event->process, parent);
        member->forked_late = parent && parent->usage.use == USE_ASKED;
        crew->run->processes++;
    }
    if (event->kind == EVENT_TOUCH) {
        note_touch(member, &event->touch);
    } else if (event->kind == EVENT_LIBRARY) {
        note_library(member, event->touch.path);
    } else if (event->kind == EVENT_PROGRAM) {
        become_program(crew, member);
    } else if (event->kind == EVENT_TOO_BUSY && member->usage.use != USE_ASKED) {
        member->is_busy = crew->run->too_busy = true;
    } else if (event->kind == EVENT_LEAVING && member->is_busy) {
        poll_member(member);
    } else if (event->kind == EVENT_LEAVING && member->usage.use == USE_LOADED &&
               member->touched.count) {
        refresh_conditions(member);
    } else if (event->kind == EVENT_END) {
        member->usage.failure = crew->run->interrupted ? 0 : event->status;
        /* 126 and 127 are the statuses of a child that could not start another program. */
        crew->fork_failed |=
            member->forked_late && member->usage.failure && (WEXITSTATUS(event->status) | 1) != 127;
        retire(crew, member);
    } else if (event->kind == EVENT_LET_GO) {
        member->is_polled = true;
        if (!list_has(&crew->run->unwatched, event->touch.path))
            LIST_ADD(crew->arena, crew->run->unwatched, arena_copy(crew->arena, event->touch.path));
    }
}
