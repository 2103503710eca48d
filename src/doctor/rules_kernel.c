/* Rules about a GPU's kernel driver and device nodes. */
#include "rules.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *device_option(struct arena *arena, const struct gpu_facts *facts,
                                 const char *container)
{
    if (strcmp(container, "Flatpak") == 0)
        return "--device=all";
    if (facts->gpu.vendor == GPU_NVIDIA)
        return "--gpus all, with compute in NVIDIA_DRIVER_CAPABILITIES";
    string_list options = {0};
    EACH(node, facts->nodes)
        LIST_ADD(arena, options, arena_printf(arena, "--device %s", strstr(node->path, "/dev/")));
    return joined(arena, &options, " ");
}

static void explain_missing_node(struct inquiry *inquiry, const struct gpu_facts *facts,
                                 const struct device_node *node)
{
    const struct evidence *evidence = inquiry->evidence;
    const char *container = evidence->system.container;
    const char *name = base_name(node->path);
    struct lead *lead;
    if (container) {
        lead = open_gpu_lead(inquiry, F_CONTAINER_LACKS_DEVICE, &facts->gpu,
                             "the GPU's device node was not passed into this container");
        advise(lead, "start the container (%s) with %s", container,
               device_option(lead->arena, facts, container));
        /* sysfs shows all of the host's GPUs, also to a container that was never meant to have one.
         */
        lead->stake = inquiry->usable ? STAKE_HARMLESS : STAKE_FATAL;
        EACH(driver, evidence->drivers)
            if (families[driver->family].vendor == facts->gpu.vendor &&
                facts->gpu.vendor != GPU_INTEL)
                lead->stake = STAKE_FATAL;
    } else if (strcmp(name, "nvidia-uvm") == 0) {
        lead = open_gpu_lead(
            inquiry, evidence->has_nvidia_uvm ? F_DEVICE_NODE_MISSING : F_KERNEL_DRIVER_MISSING,
            &facts->gpu,
            evidence->has_nvidia_uvm ? "NVIDIA's compute node was not created"
                                     : "NVIDIA's compute module, nvidia_uvm, is not loaded");
        advise(lead, "load it and create its node; with the nvidia-modprobe program installed, the "
                     "driver does so by itself");
        add_command(lead, "sudo modprobe nvidia_uvm");
        add_command(lead, "sudo nvidia-modprobe -u -c 0");
    } else {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_MISSING, &facts->gpu,
                             "the GPU has a kernel driver, but a device node is missing");
        advise(lead, "see in the kernel's log why the driver did not create it%s",
               strcmp(name, "kfd") == 0 ? "; a custom kernel may lack CONFIG_HSA_AMD" : "");
        add_command(lead, arena_printf(lead->arena, "sudo dmesg | grep -i %s",
                                       shell_quoted(lead->arena, facts->gpu.kernel_driver)));
    }
    add_evidence(lead, "%s does not exist", node->path);
}

static struct lead *advise_on_rights(struct inquiry *inquiry, const struct gpu *gpu,
                                     const struct device_node *node)
{
    struct arena *arena = inquiry->arena;
    const struct system_facts *system = &inquiry->evidence->system;
    bool group_may = (node->mode & (S_IRGRP | S_IWGRP)) == (S_IRGRP | S_IWGRP);
    struct lead *lead;
    if (strcmp(base_name(node->path), "mem") == 0) {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_ERROR, gpu,
                             "VC4CL reaches the GPU through /dev/mem, which is for root alone");
        advise(lead, "run OpenCL programs as root");
    } else if (group_may && system->container && !node->process_in_group) {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_CONTAINER_GID, gpu,
                             "this container lacks the host's group for the GPU's device node");
        advise(lead,
               "start the container with --group-add %u; the number counts, as names differ from "
               "the host's",
               node->gid);
    } else if (!group_may || !node->group || strcmp(node->group, "root") == 0) {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_UDEV_RULE, gpu,
                             "only root may open the GPU's device node, and no group would help");
        advise(
            lead,
            "give the node to the video group with a udev rule, join that group, and log in again");
        const char *rule = arena_printf(arena, "KERNEL==\"%s\", GROUP=\"video\", MODE=\"0660\"",
                                        base_name(node->path));
        add_command(lead,
                    arena_printf(arena, "echo %s | sudo tee -a /etc/udev/rules.d/70-opencl.rules",
                                 shell_quoted(arena, rule)));
        add_command(lead, "sudo udevadm control --reload && sudo udevadm trigger");
        add_command(lead, arena_printf(arena, "sudo usermod -aG video %s",
                                       shell_quoted(arena, system->user)));
    } else if (node->process_in_group) {
        lead = open_gpu_lead(
            inquiry, F_DEVICE_NODE_ERROR, gpu,
            "the GPU's device node is refused, although this process is in its group");
        advise(lead,
               "look for a security policy (SELinux, AppArmor) or a nodev mount that forbids it");
    } else if (node->user_in_group) {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_STALE_LOGIN, gpu,
                             "this user has joined the GPU's group since logging in");
        advise(lead, "log out and in again, or start a shell that has the group");
        add_command(lead, arena_printf(arena, "newgrp %s", shell_quoted(arena, node->group)));
    } else {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_GROUP, gpu,
                             "this user is not in the group that may open the GPU's device node");
        advise(lead, "join the group, and log in again; a login at the screen may work without it, "
                     "and one over SSH not");
        add_command(lead,
                    arena_printf(arena, "sudo usermod -aG %s %s", shell_quoted(arena, node->group),
                                 shell_quoted(arena, system->user)));
    }
    return lead;
}

static void explain_closed_node(struct inquiry *inquiry, const struct gpu *gpu,
                                const struct device_node *node)
{
    struct lead *lead;
    if (node->error == EACCES) {
        lead = advise_on_rights(inquiry, gpu, node);
    } else {
        lead = open_gpu_lead(inquiry, F_DEVICE_NODE_ERROR, gpu,
                             "the GPU's device node does not open, and not for lack of a group");
        bool uvm = ends_with(node->path, "nvidia-uvm");
        advise(
            lead,
            node->error == EPERM
                ? "a container's or a service's device policy may forbid it; allow the device there"
            : uvm ? "reload the module, which can be lost over a suspend, or reboot"
                  : "see the kernel's log (sudo dmesg), or reboot");
        add_command(lead, uvm && node->error != EPERM
                              ? "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm"
                              : NULL);
    }
    add_evidence(lead, "%s (mode %04o, group %s): %s", node->path, node->mode,
                 node->group ? node->group : arena_printf(lead->arena, "%u", node->gid),
                 strerror(node->error));
}

static bool check_binding(struct inquiry *inquiry, const struct gpu *gpu)
{
    const struct evidence *evidence = inquiry->evidence;
    const char *bound = gpu->kernel_driver;
    struct lead *lead;
    if (has_word("vfio-pci pci-stub", bound)) {
        lead = open_gpu_lead(inquiry, F_KERNEL_DRIVER_MISMATCH, gpu,
                             "the GPU is kept for virtual machines");
        lead->stake = inquiry->usable ? STAKE_HARMLESS : STAKE_FATAL;
        advise(lead, "to use it here, unbind it from %s", bound);
    } else if (!*bound) {
        lead = open_gpu_lead(inquiry, F_KERNEL_DRIVER_MISSING, gpu,
                             "no kernel driver has taken the GPU");
        if (evidence->boots_with_nomodeset)
            add_evidence(lead, "the kernel was started with nomodeset");
        advise(lead,
               "%sinstall or load the GPU's kernel module; sudo dmesg tells if it was refused, as "
               "under Secure Boot",
               evidence->boots_with_nomodeset ? "boot without nomodeset, or " : "");
        return true;
    } else if (gpu->vendor == GPU_MALI && has_word("panfrost panthor", bound) &&
               installed(evidence, FAMILY_MALI)) {
        lead = open_gpu_lead(
            inquiry, F_KERNEL_DRIVER_MISMATCH, gpu,
            "Arm's Mali library needs Arm's kernel driver, and the open one has the GPU");
        advise(lead, "boot the board's vendor kernel or overlay, or use Mesa's rusticl with "
                     "RUSTICL_ENABLE=panfrost");
    } else if (strcmp(bound, "nouveau") == 0 && installed(evidence, FAMILY_NVIDIA)) {
        lead =
            open_gpu_lead(inquiry, F_KERNEL_DRIVER_MISMATCH, gpu,
                          "NVIDIA's library needs NVIDIA's kernel module, and nouveau has the GPU");
        advise(lead, "install NVIDIA's kernel module, which blacklists nouveau, and reboot");
    } else {
        return false;
    }
    add_evidence(lead, "kernel driver: %s", bound);
    return true;
}

bool check_kernel_side(struct inquiry *inquiry, const struct gpu_facts *facts)
{
    EACH(node, facts->nodes) {
        if (node->error == ENOENT && inquiry->evidence->system.container) {
            explain_missing_node(inquiry, facts, node);
            return true;
        }
    }
    if (check_binding(inquiry, &facts->gpu))
        return true;
    EACH(node, facts->nodes) {
        if (node->error == ENOENT)
            explain_missing_node(inquiry, facts, node);
        else if (node->error)
            explain_closed_node(inquiry, &facts->gpu, node);
        if (node->error)
            return true;
    }
    return false;
}
