/* Sums up the machine for the "host" part of a saved report. */
#include "internal.h"

#include "clinfo/host_summary.h"

static const char *words_of(struct fault fault)
{
    return fault.code ? fault.text : NULL;
}

static struct loader_summary summarize_loader(struct arena *arena, const struct machine *machine)
{
    const struct registry *registry = &machine->registry;
    struct loader_summary summary = {.path = registry->loader.path,
                                     .kind = loader_word(registry->loader.kind),
                                     .reads = registry->only_file ? registry->only_file
                                                                  : registry->directory,
                                     .read_error = words_of(registry->directory_fault)};
    EACH(loader, machine->loaders)
        LIST_ADD(arena, summary.on_search_path, loader->path);
    return summary;
}

static struct driver_summary summarize_driver(const struct consultation *consultation,
                                              const struct driver_case *driver)
{
    const struct driver *facts = driver->facts;
    return (struct driver_summary){.icd = icd_origin(&facts->file),
                                   .library = facts->file.library,
                                   .resolves_to = facts->path ? facts->real_path : NULL,
                                   .architecture = facts->binary.architecture,
                                   .registered = facts->origin == ORIGIN_REGISTERED,
                                   .state = driver_state(consultation, driver)};
}

static struct gpu_summary summarize_gpu(struct arena *arena, const struct gpu *gpu)
{
    struct gpu_summary summary = {.name = gpu->name, .kernel_driver = gpu->kernel_driver};
    EACH(node, gpu->nodes)
        LIST_ADD(arena, summary.nodes,
                 (struct node_summary){node->path, arena_printf(arena, "%04o", node->mode),
                                       node->group, words_of(node->fault)});
    return summary;
}

struct host_summary *summarize_host(const struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    const struct machine *machine = consultation->machine;
    const struct system_facts *system = &machine->system;
    struct host_summary *host = arena_array(arena, 1, sizeof *host);
    *host = (struct host_summary){.os = system->name,
                                  .kernel = system->kernel,
                                  .architecture = system->machine,
                                  .program = system->program,
                                  .libc = system->libc,
                                  .board = system->board,
                                  .container = system->container,
                                  .hostname = system->hostname,
                                  .user = system->user,
                                  .home = system->home,
                                  .variables = machine->variables,
                                  .loader = summarize_loader(arena, machine),
                                  .nvidia_kernel_version = machine->modules.nvidia_version,
                                  .mali_gpu_info = machine->modules.mali_gpu_info,
                                  .mali_kernel_version = machine->modules.mali_version};
    EACH(driver, consultation->drivers)
        LIST_ADD(arena, host->drivers, summarize_driver(consultation, driver));
    EACH(gpu, machine->gpus)
        LIST_ADD(arena, host->gpus, summarize_gpu(arena, gpu));
    return host;
}
