/* Why the kernel module for a GPU is not at work: what modprobe is told, and what is on the disk.
 */
#include "clinfo/runtimes.h"
#include "linux.h"

#include <string.h>

enum { LARGEST_SETTINGS = 64 << 10, LARGEST_INDEX = 8 << 20 };

/* A blacklist does not bind a module that was loaded by name. */
static bool line_turns_off(struct arena *arena, const char *line, const char *name, bool is_loaded)
{
    string_list words = split(arena, line, " \t");
    if (words.count < 2 || strcmp(words.items[1], name) != 0)
        return false;
    const char *verb = words.items[0], *first = words.count > 2 ? words.items[2] : "";
    if (strcmp(verb, "options") == 0)
        return list_has(&words, "modeset=0");
    return !is_loaded &&
           (strcmp(verb, "blacklist") == 0 ||
            (has_word("install alias", verb) && has_word("false true off null", base_name(first))));
}

static bool option_turns_off(struct arena *arena, const char *option, const char *name,
                             bool is_loaded)
{
    string_list parts = split(arena, option, "=,");
    return strcmp(option, arena_printf(arena, "%s.modeset=0", name)) == 0 ||
           (!is_loaded && matches_one_of("modprobe.blacklist=* module_blacklist=*", option) &&
            list_has(&parts, name));
}

static const char *place_that_turns_off(const struct host *host, const char *name, bool is_loaded)
{
    static const char *const folders[] = {"/etc", "/run", "/usr/lib", "/lib"};
    struct arena *arena = host->arena;
    const char *command_line = first_line(arena, host->root, "proc/cmdline");
    string_list options = split(arena, command_line ? command_line : "", " ");
    EACH(option, options)
        if (option_turns_off(arena, *option, name, is_loaded))
            return "/proc/cmdline";
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        string_list files =
            host_glob(host, arena_printf(arena, "%s/modprobe.d/*.conf", folders[i]));
        EACH(file, files) {
            const char *text = read_regular_file(arena, *file, LARGEST_SETTINGS, NULL);
            string_list lines = split(arena, text ? text : "", "\r\n");
            EACH(line, lines)
                if (line_turns_off(arena, *line, name, is_loaded))
                    return *file;
        }
    }
    return NULL;
}

/* Debian names NVIDIA's modules after their series, as nvidia-current.ko. */
static bool index_has(const char *path, const char *name)
{
    struct arena scratch = {0};
    const char *text = read_regular_file(&scratch, path, LARGEST_INDEX, NULL);
    string_list lines = split(&scratch, text ? text : "", ":\n ");
    const char *patterns = strcmp(name, "nvidia") == 0 ? "nvidia.ko* nvidia*uvm.ko*"
                                                       : arena_printf(&scratch, "%s.ko*", name);
    bool found = false;
    EACH(line, lines)
        found = found || matches_one_of(patterns, base_name(*line));
    arena_free(&scratch);
    return found;
}

static enum module_state state_on_disk(const char *own, const string_list *indexes,
                                       const char *name)
{
    if (!list_has(indexes, own))
        return MODULE_UNKNOWN;
    if (index_has(own, name))
        return MODULE_NOT_LOADED;
    EACH(index, *indexes)
        if (index_has(*index, name))
            return MODULE_FOR_OTHER_KERNEL;
    return MODULE_ABSENT;
}

/* A module lists each id that it takes, or takes all of its maker's in the display class. */
static bool is_unknown_to_kernel(const struct host *host, const char *index, const struct gpu *gpu)
{
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/modules.alias", directory_of(host->arena, index));
    const char *text = read_regular_file(&scratch, path, LARGEST_INDEX, NULL);
    const char *maker = arena_printf(&scratch, "pci:v%08Xd", gpu_makers[gpu->vendor].pci_vendor);
    bool is_unknown = text && strstr(text, maker) &&
                      !strstr(text, arena_printf(&scratch, "%s%08X", maker, gpu->pci_device)) &&
                      !strstr(text, arena_printf(&scratch, "%s*sv*sd*bc03", maker));
    arena_free(&scratch);
    return is_unknown;
}

/* The variable has four bytes of attributes before its value. */
static bool has_secure_boot(const struct host *host)
{
    string_list files = host_glob(host, "/sys/firmware/efi/efivars/SecureBoot-*");
    size_t size = 0;
    const char *bytes =
        files.count ? read_regular_file(host->arena, files.items[0], 16, &size) : NULL;
    return bytes && size == 5 && bytes[4] == 1;
}

void survey_modules(const struct host *host, struct machine *machine)
{
    /* Neither has the files of the kernel that it runs on. */
    if (!machine->gpus.count || machine->system.container || machine->system.wsl)
        return;
    struct arena *arena = host->arena;
    string_list indexes = host_glob(host, "/lib/modules/*/modules.dep");
    const char *own =
        host_path(host, arena_printf(arena, "/lib/modules/%s/modules.dep", machine->system.kernel));
    machine->modules.are_gone = indexes.count && !list_has(&indexes, own);
    EACH(gpu, machine->gpus) {
        const char *name = *gpu->kernel_driver ? NULL : kernel_module_for(gpu);
        if (!name)
            continue;
        bool is_loaded = path_exists(host_path(host, arena_printf(arena, "/sys/module/%s", name)));
        gpu->module_state = is_loaded ? MODULE_LOADED : state_on_disk(own, &indexes, name);
        if (gpu->module_state < MODULE_FOR_OTHER_KERNEL && gpu->vendor != GPU_NVIDIA &&
            is_unknown_to_kernel(host, own, gpu))
            gpu->module_state = MODULE_TOO_OLD;
        if (gpu->module_state < MODULE_FOR_OTHER_KERNEL &&
            (gpu->module_turned_off_in = place_that_turns_off(host, name, is_loaded)))
            gpu->module_state = MODULE_TURNED_OFF;
        machine->modules.has_secure_boot = has_secure_boot(host);
    }
}
