/* Only Linux has the library. */
#include "clinfo/calls.h"

#include <errno.h>

struct call_layer {
    struct calls calls;
};

struct call_layer *open_layer(struct arena *arena, const struct layer_request *request)
{
    (void)request;
    struct call_layer *layer = arena_array(arena, 1, sizeof *layer);
    layer->calls.unavailable = "that works only on Linux";
    return layer;
}

const char *layer_problem(const struct call_layer *layer)
{
    return layer->calls.unavailable;
}

string_list environment_with_layer(const struct call_layer *layer, const string_list *environment)
{
    (void)layer;
    return *environment;
}

string_list environment_without_layer(const struct call_layer *layer,
                                      const string_list *environment)
{
    (void)layer;
    return *environment;
}

const char *layer_path(const struct call_layer *layer)
{
    (void)layer;
    return NULL;
}

struct calls *read_calls(const struct call_layer *layer)
{
    return (struct calls *)&layer->calls;
}

enum call_progress progress_of(const struct call_layer *layer, int pid)
{
    (void)layer, (void)pid;
    return PROGRESS_NONE;
}

void close_layer(struct call_layer *layer)
{
    (void)layer;
}

int execute_in_layer(const struct call_layer *layer, char *const *command,
                     const string_list *environment)
{
    (void)layer, (void)command, (void)environment;
    return ENOSYS;
}
