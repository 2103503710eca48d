/* What this shell's devices depend on, and how much of that a target can reach. */
#include "target.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NEEDS = 256, MOST_DRIVERS = 256 };

static const char system_vendors[] = "/etc/OpenCL/vendors";

static struct loader_view read_view(struct host *host)
{
    struct arena *arena = host->arena;
    struct host machine = without_root(host);
    const char *loader =
        host->loader ? host->loader : resolve_library(&machine, this_system.loader_name);
    struct registry registry = read_registry(host, inspect_loader(host, loader));
    const char *directory = registry.directory;
    struct loader_view view = {.known = true,
                               .loader = loader,
                               .loader_is_driver = registry.loader.kind == LOADER_VENDOR,
                               .directory = directory,
                               .variable = registry.variable,
                               .directory_exists = directory && is_directory(directory),
                               .directory_needs_root =
                                   directory && !could_write_in(arena, directory)};
    EACH(file, registry.files) {
        if (file->problem != ICD_SOUND || view.drivers.count == MOST_DRIVERS)
            continue;
        const char *path = resolve_library(&machine, file->library);
        LIST_ADD(arena, view.drivers,
                 (struct registered_driver){.file = icd_origin(file),
                                            .library = file->library,
                                            .found = path,
                                            .is_foreign =
                                                path && inspect_elf(arena, path).binary.state ==
                                                            BINARY_FOREIGN});
    }
    return view;
}

static void add_need(struct arena *arena, struct application *facts, enum need_kind kind,
                     const char *path, bool used)
{
    EACH(need, facts->needs)
        if (path && strcmp(need->path, path) == 0)
            return;
    if (path && *path == '/' && facts->needs.count < MOST_NEEDS)
        LIST_ADD(arena, facts->needs, (struct need){.kind = kind, .path = path, .used = used});
}

static bool is_node_in_use(const struct host *host, const struct touch *touch)
{
    const char *dev = strstr(touch->path, "/dev/");
    const char *name = dev ? dev + strlen("/dev/") : "";
    bool is_under_dev = dev == touch->path || starts_with(touch->path, host_path(host, "/dev/"));
    return dev && !touch->error && !touch->by_a_child &&
           (touch->kind == TOUCH_WRITE || (touch->kind == TOUCH_READ && is_under_dev)) &&
           !has_word("null zero random urandom tty", name) && !starts_with(name, "shm/") &&
           !is_directory(touch->path);
}

static void add_nodes(const struct host *host, const struct watching *watching,
                      struct application *facts)
{
    static const char *const usual[] = {"/dev/dri/renderD*", "/dev/kfd",          "/dev/mali*",
                                        "/dev/nvidiactl",    "/dev/nvidia[0-9]*", "/dev/nvidia-uvm",
                                        "/dev/kgsl-3d0",     "/dev/galcore",      "/dev/dxg"};
    EACH(touch, watching->touches)
        if (is_node_in_use(host, touch))
            add_need(host->arena, facts, NEED_NODE, touch->path, true);
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        string_list nodes = host_glob(host, usual[i]);
        EACH(node, nodes)
            add_need(host->arena, facts, NEED_NODE, *node, false);
    }
}

static void note_service(struct host *host, const struct platform *platform,
                         struct application *facts)
{
    const char *library = text_of(&platform->object, P_LIBRARY, NULL);
    EACH(driver, facts->shell_view.drivers) {
        if (!platform->online.count || !platform->icd || strcmp(platform->icd, driver->file) != 0)
            continue;
        driver->serves = true;
        EACH(device, facts->in_shell.devices)
            driver->serves_gpu |= device->is_gpu && (int)device->platform == platform->number;
        add_need(host->arena, facts, NEED_FILE, facts->shell_view.directory, true);
        add_need(host->arena, facts, NEED_FILE, driver->file, true);
        add_need(host->arena, facts, NEED_FILE, library, true);
    }
}

struct trial watch_listing(const struct isolation *isolation, struct setup setup)
{
    struct request *request = arena_array(isolation->host->arena, 1, sizeof *request);
    struct trial trial = {.setup = setup, .request = request, .watched = true, .skips_exit = true};
    request_outcome(request);
    request_want(request, P_LIBRARY, WANT_ASKED);
    run_trials(&trial, 1, isolation);
    return trial;
}

void look_from_shell(const struct isolation *isolation, struct application *facts)
{
    struct host *host = isolation->host;
    struct trial trial = watch_listing(isolation, (struct setup){0});
    facts->shell_view = read_view(host);
    facts->in_shell = outcome_of(host->arena, trial.report, &(struct machine){0});
    facts->in_shell.messages = "";
    add_nodes(host, &trial.watching, facts);
    name_drivers(trial.report, host);
    EACH(platform, trial.report->platforms)
        note_service(host, platform, facts);
}

/* The folder that its loader reads in place of the system's, or NULL. */
static const char *own_directory(const struct host *host, const struct target *target)
{
    const struct usage *usage = &target->usage;
    const string_list *environment = &target->conditions.environment;
    struct host machine = without_root(host);
    const char *directory = usage->loader
                                ? inspect_loader(&machine, usage->loader).default_directory
                                : usage->vendors_directory;
    bool is_steered = variable_in(environment, "OCL_ICD_VENDORS") ||
                      variable_in(environment, "OPENCL_VENDOR_PATH");
    return !directory || is_steered || strcmp(directory, system_vendors) == 0 ? NULL : directory;
}

struct host host_of_target(struct host *host, const struct target *target)
{
    const struct usage *usage = &target->usage;
    struct host own = {
        .arena = host->arena, .root = host->root, .environment = target->conditions.environment};
    const char *directory = own_directory(host, target);
    /* The system's loader stands in for one that is built in. */
    if (directory && (!usage->loader || *host->root))
        own.environment = environment_with(
            own.arena, &own.environment, arena_printf(own.arena, "OCL_ICD_VENDORS=%s/", directory));
    own.loader = usage->loader;
    own.preloaded = bundled_libraries(&own, target);
    return own;
}

static void try_need(struct arena *arena, struct need *need)
{
    int file = open(need->path, (need->kind == NEED_NODE ? O_RDWR : O_RDONLY) | O_NONBLOCK |
                                    O_NOCTTY | O_CLOEXEC);
    need->fault = fault_of(arena, file < 0 ? errno : 0);
    need->tried = true;
    if (file >= 0)
        close(file);
}

void look_from_target(struct host *host, const struct target *target)
{
    struct application *facts = target->facts;
    struct host own = host_of_target(host, target);
    const char *directory = own_directory(host, target);
    facts->view = read_view(&own);
    if (directory && !facts->view.loader_is_driver) {
        facts->view.directory_is_own = true;
        facts->view.directory = directory;
        facts->view.variable = NULL;
    }
    /* For a service that only the root folder has, its files are all that tells. */
    bool is_foretold =
        facts->unit.restricts_devices || facts->unit.private_devices || facts->unit.closed_slice;
    EACH(need, facts->needs) {
        struct need reasoned = *need;
        try_need(host->arena, need);
        if (is_foretold && need->kind == NEED_NODE && !need->fault.code &&
            !strstr(target->conditions.control_groups, facts->unit.name))
            *need = reasoned;
    }
    describe_program(&own, target);
    if (facts->program.lost_files)
        facts->view = (struct loader_view){0};
}
