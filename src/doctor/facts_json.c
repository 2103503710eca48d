/* The "host" part of a saved report: what a stranger needs to know of the machine. */
#include "clinfo/report_json.h"
#include "rules.h"

#include <string.h>

static void put_system(json_object *host, const struct evidence *evidence)
{
    const struct system_facts *system = &evidence->system;
    json_put_text(host, "os", system->name);
    json_put_text(host, "kernel", system->kernel);
    json_put_text(host, "machine", system->machine);
    json_put_text(host, "program", own_architecture(evidence->arena));
    json_put_text(host, "libc", system->libc);
    json_put_text(host, "board", system->board);
    json_put_text(host, "container", system->container);
    json_put_text(host, "hostname", system->hostname);
    json_put_text(host, "user", system->user);
    json_put_text(host, "home", system->home);
    json_object *variables = json_put_object(host, "variables");
    EACH(variable, evidence->variables)
        json_put_text(variables, variable->known->name, variable->value);
}

static void put_loader(json_object *json, const struct evidence *evidence)
{
    const struct registry *registry = &evidence->registry;
    json_put_text(json, "path", registry->loader.path);
    json_put_text(json, "kind", loader_word(registry->loader.kind));
    json_put_text(json, "reads", registry->only_file ? registry->only_file : registry->directory);
    json_put_text(json, "read_error",
                  registry->directory_error ? strerror(registry->directory_error) : NULL);
    json_object *all = json_put_array(json, "on_search_path");
    EACH(loader, evidence->loaders)
        json_object_array_add(all, json_text(loader->path));
}

static void put_driver(json_object *json, const struct evidence *evidence,
                       const struct driver *driver)
{
    json_put_text(json, "icd", icd_origin(&driver->file));
    json_put_text(json, "library", driver->file.library);
    json_put_text(json, "resolves_to", driver->real_path);
    json_put_text(json, "architecture", driver->elf.architecture);
    json_put_bool(json, "registered", driver->origin == ORIGIN_REGISTERED);
    json_put_text(json, "state", driver_state(evidence, driver));
}

static void put_gpu(json_object *json, struct arena *arena, const struct gpu_facts *facts)
{
    json_put_text(json, "name", facts->gpu.name);
    json_put_text(json, "kernel_driver", facts->gpu.kernel_driver);
    json_object *nodes = json_put_array(json, "nodes");
    EACH(node, facts->nodes) {
        json_object *entry = json_append_object(nodes);
        json_put_text(entry, "path", node->path);
        json_put_text(entry, "mode", arena_printf(arena, "%04o", node->mode));
        json_put_text(entry, "group", node->group);
        json_put_text(entry, "error", node->error ? strerror(node->error) : NULL);
    }
}

const char *host_facts_json(const struct evidence *evidence)
{
    json_object *host = json_object_new_object();
    put_system(host, evidence);
    put_loader(json_put_object(host, "loader"), evidence);
    json_object *drivers = json_put_array(host, "drivers");
    EACH(driver, evidence->drivers)
        put_driver(json_append_object(drivers), evidence, driver);
    json_object *gpus = json_put_array(host, "gpus");
    EACH(gpu, evidence->gpus)
        put_gpu(json_append_object(gpus), evidence->arena, gpu);
    json_put_text(host, "nvidia_kernel_version", evidence->nvidia_kernel_version);
    json_put_text(host, "mali_gpu_info", evidence->mali_gpu_info);
    json_put_text(host, "mali_kernel_version", evidence->mali_kernel_version);
    return json_finish(evidence->arena, host);
}
