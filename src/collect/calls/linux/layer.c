/* Puts the library of src/layer/ and its record in memory, and names them in an environment. */
#include "../../../os/posix/system.h"
#include "layer_library.h"
#include "parts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
static const char list_variable[] = "LD_AUDIT";
#else
static const char list_variable[] = "OPENCL_LAYERS";
#endif

enum { ADD_SEALS = 1033, SEAL_WRITING = 8 }; /* the kernel's numbers, which old headers lack */

/* -1 with errno set. */
static int file_holding(const void *bytes, size_t count, size_t size)
{
    struct rlimit limit;
    errno = EFBIG; /* Past the limit, the kernel would end this process with a signal. */
    bool fits = getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
    int file = fits ? nameless_file(size) : -1;
    int error = file < 0 ? errno : write_all(file, bytes, count);
    if (file >= 0 && error)
        close(file);
    errno = error;
    return error ? -1 : file;
}

static int make_record(const struct layer_request *request)
{
    struct record_head head = {.records = request->records};
    EACH(device, request->shown)
        head.shown[head.shown_count++] =
            (struct shown_name){hash_of_names(device->platform, device->name), device->twin};
    return file_holding(&head, sizeof head,
                        head.records ? sizeof(struct call_record) : sizeof head);
}

/* Under musl the library is a layer, which a loader may ignore. */
static const char *loader_obstacle(struct arena *arena)
{
#ifndef __GLIBC__
    enum { LARGEST_LOADER = 4 << 20 };
    static const char entry[] = "clInitLayer";
    void *loader = library_open(loader_names[0], LIBRARY_LAZY);
    const char *path = loader ? library_path(arena, loader) : NULL;
    size_t size = 0;
    const char *bytes = path ? read_regular_file(arena, path, LARGEST_LOADER, &size) : NULL;
    if (bytes && !find_bytes(bytes, size, entry, strlen(entry)))
        return arena_printf(arena, "%s has no layers", path);
#endif
    (void)arena;
    return NULL;
}

struct call_layer *open_layer(struct arena *arena, const struct layer_request *request)
{
    static const char library[] = layer_library;
    struct call_layer *layer = arena_array(arena, 1, sizeof *layer);
    *layer = (struct call_layer){.arena = arena, .record_file = -1};
    layer->problem = request->shown.count > MOST_SHOWN_DEVICES
                         ? arena_printf(arena, "that is more than %d devices", MOST_SHOWN_DEVICES)
                         : obstacle_in(arena, request->command, !request->shown.count);
    layer->problem = layer->problem ? layer->problem : loader_obstacle(arena);
    if (layer->problem)
        return layer;
    int library_file = file_holding(library, sizeof library - 1, sizeof library - 1);
    layer->record_file = library_file < 0 ? -1 : make_record(request);
    if (layer->record_file < 0) {
        layer->problem = arena_printf(arena, "cannot make a file in memory: %s", strerror(errno));
    } else {
        fcntl(library_file, ADD_SEALS, SEAL_WRITING);
        layer->path = start_holder(arena, library_file, layer->record_file, &layer->problem);
    }
    if (library_file >= 0)
        close(library_file);
    return layer;
}

void close_layer(struct call_layer *layer)
{
    if (layer->record_file >= 0)
        close(layer->record_file);
    layer->record_file = -1;
}

const char *layer_problem(const struct call_layer *layer)
{
    return layer->problem;
}

const char *layer_path(const struct call_layer *layer)
{
    return layer->path;
}

/* Last, so that the library is nearer to the program than the user's own are. */
string_list environment_with_layer(const struct call_layer *layer, const string_list *environment)
{
    if (!layer->path)
        return *environment;
    const char *old = variable_in(environment, list_variable);
    return environment_with(layer->arena, environment,
                            arena_printf(layer->arena, "%s=%s%s%s", list_variable, old ? old : "",
                                         old && *old ? ":" : "", layer->path));
}

string_list environment_without_layer(const struct call_layer *layer,
                                      const string_list *environment)
{
    struct arena *arena = layer->arena;
    const char *old = variable_in(environment, list_variable);
    string_list entries = split(arena, old ? old : "", ":");
    if (!layer->path || !list_has(&entries, layer->path))
        return *environment;
    string_list others = {0};
    EACH(other, entries)
        if (strcmp(*other, layer->path) != 0)
            LIST_ADD(arena, others, *other);
    return environment_with(
        arena, environment,
        others.count ? arena_printf(arena, "%s=%s", list_variable, joined(arena, &others, ":"))
                     : list_variable);
}

int execute_in_layer(const struct call_layer *layer, char *const *command,
                     const string_list *environment)
{
    string_list changed = environment_with_layer(layer, environment);
    adopt_environment(&changed);
    restore_child_signal();
    execvp(command[0], command);
    return errno;
}
