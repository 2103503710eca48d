/* Only Linux has the library. */
#include "clinfo/calls.h"

struct layer {
    struct calls calls;
};

struct layer *open_layer(struct arena *arena, const struct layer_request *request)
{
    (void)request;
    struct layer *layer = arena_array(arena, 1, sizeof *layer);
    layer->calls.unavailable = "that works only on Linux";
    return layer;
}

const char *layer_problem(const struct layer *layer)
{
    return layer->calls.unavailable;
}

string_list environment_with_layer(const struct layer *layer, const string_list *environment)
{
    (void)layer;
    return *environment;
}

string_list environment_without_layer(const struct layer *layer, const string_list *environment)
{
    (void)layer;
    return *environment;
}

enum call_progress progress_of(const struct layer *layer, int pid)
{
    (void)layer;
    (void)pid;
    return PROGRESS_NONE;
}

struct calls *read_calls(const struct layer *layer)
{
    return (struct calls *)&layer->calls;
}

void close_layer(struct layer *layer)
{
    (void)layer;
}
