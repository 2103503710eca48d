/* Gathers the GPUs, their device nodes, and what their kernel drivers say of themselves. */
#include "evidence.h"

#include <stdlib.h>
#include <string.h>

static bool has_family(const struct evidence *evidence, enum family family)
{
    EACH(driver, evidence->drivers)
        if (driver->family == family)
            return true;
    return false;
}

static string_list nodes_of(const struct evidence *evidence, const struct host *host,
                            const struct gpu *gpu)
{
    const char *own = "";
    if (evidence->system.wsl)
        own = "/dev/dxg";
    else if (strcmp(gpu->kernel_driver, "nvidia") == 0)
        own = has_family(evidence, FAMILY_NVIDIA) ? "/dev/nvidiactl /dev/nvidia-uvm"
                                                  : "/dev/nvidiactl";
    else if (starts_with(gpu->kernel_driver, "mali"))
        own = "/dev/mali0";
    else if (strcmp(gpu->kernel_driver, "amdgpu") == 0 && has_family(evidence, FAMILY_ROCM))
        own = "/dev/kfd";
    else if (gpu->vendor == GPU_VIDEOCORE && has_family(evidence, FAMILY_VC4CL))
        own = "/dev/mem";
    string_list nodes = split(host->arena, own, " ");
    EACH(node, nodes)
        *node = host_path(host, *node);
    /* NVIDIA's OpenCL does without its render node. */
    if (strcmp(gpu->kernel_driver, "nvidia") != 0)
        EACH(node, gpu->render_nodes)
            LIST_ADD(host->arena, nodes, *node);
    return nodes;
}

/* `resource` has a line of start, end and flags for each BAR. The third maps an Arc's memory. */
static bool has_small_bar(struct arena *arena, const struct gpu *gpu)
{
    enum { LEGACY_BAR = 256 << 20, FIELDS = 3, MEMORY_BAR = 2 };
    const char *text =
        gpu->pci_address
            ? read_regular_file(arena, arena_printf(arena, "%s/resource", gpu->sysfs), 4096, NULL)
            : NULL;
    string_list fields = split(arena, text ? text : "", " \n");
    if (fields.count < (size_t)FIELDS * (MEMORY_BAR + 1))
        return false;
    const char **bar = &fields.items[(size_t)FIELDS * MEMORY_BAR];
    unsigned long long span = strtoull(bar[1], NULL, 16) - strtoull(bar[0], NULL, 16);
    return span && span < LEGACY_BAR;
}

static void gather_kfd(struct evidence *evidence, const struct host *host)
{
    static const char key[] = "gfx_target_version ";
    string_list nodes = host_glob(host, "/sys/class/kfd/kfd/topology/nodes/*/properties");
    EACH(node, nodes) {
        const char *text = read_regular_file(host->arena, *node, 8192, NULL);
        /* Older kernels have no such line, and then nothing is known. */
        const char *line = text ? strstr(text, key) : NULL;
        unsigned target = line ? (unsigned)strtoul(line + strlen(key), NULL, 10) : 0;
        evidence->has_kfd_topology |= line != NULL;
        if (target)
            LIST_ADD(host->arena, evidence->kfd_targets, target);
    }
}

static const char *nvidia_kernel_version(const struct host *host)
{
    const char *version = first_line(host->arena, host->root, "sys/module/nvidia/version");
    const char *banner = first_line(host->arena, host->root, "proc/driver/nvidia/version");
    string_list words = split(host->arena, banner && !version ? banner : "", " ");
    EACH(word, words)
        if (strspn(*word, "0123456789.") == strlen(*word) && strchr(*word, '.'))
            return *word;
    return version;
}

void gather_hardware(struct evidence *evidence, struct host *host)
{
    struct arena *arena = host->arena;
    gpu_list gpus = find_gpus(host);
    EACH(gpu, gpus) {
        struct gpu_facts facts = {.gpu = *gpu, .small_bar = has_small_bar(arena, gpu)};
        string_list nodes = nodes_of(evidence, host, gpu);
        EACH(node, nodes)
            LIST_ADD(arena, facts.nodes, inspect_node(host, *node, evidence->system.user));
        LIST_ADD(arena, evidence->gpus, facts);
    }
    gather_kfd(evidence, host);
    evidence->nvidia_kernel_version = nvidia_kernel_version(host);
    evidence->has_nvidia_uvm = path_exists(host_path(host, "/sys/module/nvidia_uvm"));
    evidence->has_nvidia_compiler = resolve_library(host, "libnvidia-nvvm.so.4");
    evidence->mali_gpu_info = first_line(arena, host->root, "sys/class/misc/mali0/device/gpuinfo");
    evidence->mali_kernel_version = first_line(arena, host->root, "sys/module/mali_kbase/version");
    evidence->has_mali_firmware = host_glob(host, "/lib/firmware/mali_csffw.bin*").count;
    evidence->board_compatible =
        device_tree_strings(arena, host_path(host, "/proc/device-tree/compatible"));
    const char *command_line = first_line(arena, host->root, "proc/cmdline");
    evidence->boots_with_nomodeset = command_line && has_word(command_line, "nomodeset");
    string_list android = host_glob(host, "/vendor/lib64/egl/libGLES_mali.so");
    android = android.count ? android : host_glob(host, "/vendor/lib64/libOpenCL.so");
    evidence->android_driver = android.count ? android.items[0] : NULL;
}
