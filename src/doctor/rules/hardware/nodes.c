/* What to do about a device node that is missing or does not open. */
#include "../causes.h"

#include <string.h>

enum { GROUP_MAY_USE = 0060 };

const char *file_text(struct arena *arena, const struct file_facts *file)
{
    return arena_printf(arena, "%s (mode %04o, owner %s, group %s)", file->path, file->mode,
                        file->owner,
                        file->group ? file->group : arena_printf(arena, "%u", file->gid));
}

static struct draft *add_node_draft(struct consultation *consultation, enum finding_id id,
                                    const char *summary)
{
    return add_draft(consultation, id, FATAL, "%s", summary);
}

/* As the machine itself would name it, whatever folder stands for the machine. */
static const char *plain_path(const char *path)
{
    return strstr(path, "/dev/") ? strstr(path, "/dev/") : path;
}

static const char *device_option(struct arena *arena, const struct gpu *gpu,
                                 const struct file_facts *missing, const char *container)
{
    if (strcmp(container, "Flatpak") == 0)
        return "--device=all";
    if (starts_with(base_name(missing->path), "nvidia"))
        return "--gpus all, with compute in NVIDIA_DRIVER_CAPABILITIES";
    if (strcmp(base_name(missing->path), "dxg") == 0)
        return "--device /dev/dxg --volume /usr/lib/wsl:/usr/lib/wsl";
    string_list options = {0};
    for (size_t i = 0; i < (gpu ? gpu->nodes.count : 1); i++) {
        const char *path = plain_path(gpu ? gpu->nodes.items[i].path : missing->path);
        LIST_ADD(arena, options,
                 arena_printf(arena, "--device %s",
                              !gpu && starts_with(path, "/dev/dri/") ? "/dev/dri" : path));
    }
    return joined(arena, &options, " ");
}

static struct draft *explain_missing_node(struct consultation *consultation, const struct gpu *gpu,
                                          const struct file_facts *node)
{
    const struct machine *machine = consultation->machine;
    const char *container = machine->system.container;
    const char *name = base_name(node->path);
    struct draft *draft;
    if (container) {
        draft = add_node_draft(consultation, F_CONTAINER_LACKS_DEVICE,
                               "the GPU's device node was not passed into this container");
        advise(draft, "start the container (%s) with %s", container,
               device_option(draft->arena, gpu, node, container));
    } else if (strcmp(name, "nvidia-uvm") == 0) {
        bool loaded = machine->modules.has_nvidia_uvm;
        draft =
            add_node_draft(consultation, loaded ? F_DEVICE_NODE_MISSING : F_KERNEL_DRIVER_MISSING,
                           loaded ? "NVIDIA's compute node was not created"
                                  : "NVIDIA's compute module, nvidia_uvm, is not loaded");
        advise(draft,
               "load it and create its node; with the nvidia-modprobe program installed, the "
               "driver does so by itself");
        add_command(draft, "sudo modprobe nvidia_uvm");
        add_command(draft, "sudo nvidia-modprobe -u -c 0");
    } else if (gpu) {
        draft = add_node_draft(consultation, F_DEVICE_NODE_MISSING,
                               "the GPU has a kernel driver, but a device node is missing");
        advise(draft, "see in the kernel's log why the driver did not create it%s",
               strcmp(name, "kfd") == 0 ? "; a custom kernel may lack CONFIG_HSA_AMD" : "");
        add_command(draft, arena_printf(draft->arena, "sudo dmesg | grep -i %s",
                                        shell_quoted(draft->arena, gpu->kernel_driver)));
    } else {
        draft = add_node_draft(consultation, F_DEVICE_NODE_MISSING,
                               "the driver looks for a device node that is not there");
        advise(draft, "load the kernel module that makes it; in a container, pass it in with %s",
               device_option(draft->arena, NULL, node, ""));
    }
    draft->is_guess = !container;
    add_evidence(draft, "%s does not exist", node->path);
    return draft;
}

static struct draft *advise_udev_rule(struct consultation *consultation,
                                      const struct file_facts *node)
{
    struct arena *arena = consultation->arena;
    const char *name = base_name(node->path);
    struct draft *draft =
        add_node_draft(consultation, F_DEVICE_NODE_UDEV_RULE,
                       "only root may open the GPU's device node, and no group would help");
    advise(draft,
           "give the node to the video group with a udev rule, join that group, and log in again");
    /* udev has no way to quote, and the name comes from a driver. */
    if (strpbrk(name, "\"\\\n"))
        return draft;
    const char *rule = arena_printf(arena, "KERNEL==\"%s\", GROUP=\"video\", MODE=\"0660\"", name);
    add_command(draft,
                arena_printf(arena, "echo %s | sudo tee -a /etc/udev/rules.d/70-opencl.rules",
                             shell_quoted(arena, rule)));
    add_command(draft, "sudo udevadm control --reload && sudo udevadm trigger");
    add_command(draft, arena_printf(arena, "sudo usermod -aG video %s",
                                    shell_quoted(arena, consultation->machine->system.user)));
    return draft;
}

static struct draft *advise_on_rights(struct consultation *consultation,
                                      const struct file_facts *node)
{
    struct arena *arena = consultation->arena;
    const struct system_facts *system = &consultation->machine->system;
    bool group_may = (node->mode & GROUP_MAY_USE) == GROUP_MAY_USE;
    struct draft *draft;
    if (has_word("mem kmem port", base_name(node->path))) {
        draft = add_node_draft(
            consultation, F_DEVICE_NODE_ERROR,
            arena_printf(arena, "the driver needs %s, which this user has no right to open",
                         node->path));
        advise(draft,
               "run OpenCL programs as root (with sudo): the node gives all of the machine's "
               "memory, so the kernel asks for root's rights whatever its mode");
    } else if (group_may && system->container && !node->process_in_group) {
        draft = add_node_draft(consultation, F_DEVICE_NODE_CONTAINER_GID,
                               "this container lacks the host's group for the GPU's device node");
        advise(draft,
               "start the container with --group-add %u; the number counts, as names differ from "
               "the host's",
               node->gid);
    } else if (!group_may || !node->group || strcmp(node->group, "root") == 0) {
        draft = advise_udev_rule(consultation, node);
    } else if (node->process_in_group) {
        draft = add_node_draft(
            consultation, F_DEVICE_NODE_ERROR,
            "the GPU's device node is refused, although this process is in its group");
        advise(draft,
               "look for a security policy (SELinux, AppArmor) or a nodev mount that forbids it");
    } else if (node->user_in_group) {
        draft = add_node_draft(consultation, F_DEVICE_NODE_STALE_LOGIN,
                               "this user has joined the GPU's group since logging in");
        advise(draft, "log out and in again, or start a shell that has the group");
        add_command(draft, arena_printf(arena, "newgrp %s", shell_quoted(arena, node->group)));
    } else {
        draft = add_node_draft(consultation, F_DEVICE_NODE_GROUP,
                               "this user is not in the group that may open the GPU's device node");
        advise(draft,
               "join the group, and log in again; a login at the screen may work without it, "
               "and one over SSH not");
        add_command(draft,
                    arena_printf(arena, "sudo usermod -aG %s %s", shell_quoted(arena, node->group),
                                 shell_quoted(arena, system->user)));
    }
    return draft;
}

static struct draft *explain_closed_node(struct consultation *consultation,
                                         const struct file_facts *node)
{
    enum fault_code code = node->fault.code;
    struct draft *draft;
    if (code == FAULT_DENIED ||
        (code == FAULT_NOT_PERMITTED && strcmp(base_name(node->path), "mem") == 0)) {
        draft = advise_on_rights(consultation, node);
    } else {
        draft = add_node_draft(
            consultation, F_DEVICE_NODE_ERROR,
            "the GPU's device node does not open, whatever its owner and mode allow");
        bool uvm = ends_with(node->path, "nvidia-uvm") && code != FAULT_NOT_PERMITTED;
        advise(draft, code == FAULT_NOT_PERMITTED
                          ? "the device policy of a container, a service or a job may forbid it; "
                            "allow the device there, or ask the scheduler for a GPU"
                      : code == FAULT_BUSY
                          ? "another program may have it to itself; fuser -v on the node names it"
                      : uvm ? "reload the module, which can be lost over a suspend, or reboot"
                            : "see the kernel's log (sudo dmesg), or reboot");
        add_command(draft, uvm ? "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm" : NULL);
        draft->is_guess = code != FAULT_NOT_PERMITTED;
    }
    add_evidence(draft, "%s: %s", file_text(draft->arena, node), node->fault.text);
    return draft;
}

struct draft *explain_node(struct consultation *consultation, const struct gpu *gpu,
                           const struct file_facts *node)
{
    struct draft *draft = draft_about(consultation, node->path);
    if (!draft)
        draft = node->fault.code == FAULT_MISSING ? explain_missing_node(consultation, gpu, node)
                                                  : explain_closed_node(consultation, node);
    draft->subject = node->path;
    if (gpu)
        name_gpu(consultation, draft, gpu);
    return draft;
}

void take_as_withheld(struct draft *draft)
{
    draft->gravity = HARMLESS;
    draft->is_guess = false;
    draft->finding.commands.count = 0;
    advise(draft, "nothing, if this container or job is meant to have only some of the GPUs");
}
