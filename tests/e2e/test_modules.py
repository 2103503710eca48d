"""The doctor on why a GPU's kernel module is not at work."""

from doctor import DoctorTest

AMPERE, METEOR_LAKE = 0x2484, 0x7D55
NVIDIAS = "updates/dkms/nvidia.ko.zst:\nupdates/dkms/nvidia-uvm.ko.zst: x\n"
OTHERS = "kernel/drivers/video/nvidiafb.ko:\nkernel/drivers/gpu/drm/radeon/radeon.ko:\n"


class Modules(DoctorTest):
    def kernels(self, running, **others):
        self.write("proc/sys/kernel/osrelease", "6.8.0\n")
        for name, modules in {"6.8.0": running, **others}.items():
            if modules is not None:
                self.write(f"lib/modules/{name}/modules.dep", modules)

    def test_a_module_that_is_turned_off(self):
        self.add_nvidia(kernel_driver="")
        self.kernels(NVIDIAS)
        self.write("etc/modprobe.d/a.conf", "blacklist nvidiafb\n#blacklist nvidia\n")
        self.write("etc/modprobe.d/b.conf", "options nvidia-drm modeset=0\n")
        self.finds("kernel-driver-missing", says="sudo modprobe nvidia")
        for line in "blacklist nvidia", "install nvidia /bin/false", "alias nvidia off":
            self.write("lib/modprobe.d/prime.conf", f"{line}\n")
            self.assertEqual(self.finds("kernel-driver-missing", says="prime.conf"), [])
        (self.root / "lib/modprobe.d/prime.conf").unlink()
        self.write("proc/cmdline", "quiet modprobe.blacklist=nouveau,nvidia\n")
        self.finds("kernel-driver-missing", says="the kernel's command line")

    def test_a_module_that_was_not_built_for_this_kernel(self):
        self.add_nvidia(kernel_driver="")
        self.kernels(OTHERS, older=NVIDIAS)
        self.finds("kernel-driver-missing", says=["only for another kernel", "dkms autoinstall"])
        self.kernels(OTHERS, older=OTHERS)
        self.finds("kernel-driver-missing", says="is not installed")

    def test_a_kernel_that_was_upgraded_under_the_running_one(self):
        self.add_nvidia(nodes="nvidiactl")
        self.kernels(None, newer=NVIDIAS)
        self.assertEqual(self.finds("kernel-driver-missing", says="reboot"), [])

    def test_secure_boot(self):
        self.add_nvidia(kernel_driver="")
        self.kernels(NVIDIAS)
        variable = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
        self.write(variable, b"\6\0\0\0\1")
        self.finds("kernel-driver-missing", says=["Secure Boot is on", "mokutil"])

    def test_a_module_that_is_loaded_and_does_not_know_the_gpu(self):
        self.add_neo()
        self.pci_gpu("intel", "", "", device=METEOR_LAKE)
        self.make_directory("sys/module/i915")
        self.finds("kernel-driver-missing", says=["i915 is loaded", "newer kernel"])

    def test_a_kernel_that_is_older_than_the_gpu(self):
        self.add_neo()
        self.pci_gpu("intel", "", "", device=METEOR_LAKE)
        self.kernels("kernel/drivers/gpu/drm/i915/i915.ko:\n")
        aliases = "alias pci:v00008086d*sv*sd*bc04sc03i00* snd_hda_intel\n"
        aliases += "alias pci:v00008086d0000{}sv*sd*bc03sc*i* i915\n"
        self.write("lib/modules/6.8.0/modules.alias", aliases.format("3E92"))
        self.assertEqual(self.finds("kernel-driver-missing", says="newer kernel"), [])
        self.write("lib/modules/6.8.0/modules.alias", aliases.format("7D55"))
        self.finds("kernel-driver-missing", says="sudo modprobe i915")

    def test_a_compute_module_that_nothing_loads(self):
        self.add_nvidia(nodes="nvidiactl")
        commands = self.finds("kernel-driver-missing", says="modules-load.d")
        self.assertEqual(commands, ["sudo modprobe nvidia_uvm"])
        self.write("etc/os-release", "ID=nixos\n")
        self.finds("kernel-driver-missing", says="boot.kernelModules")

    def test_nvidia_s_gpu_with_nothing_installed_is_one_finding(self):
        self.write("etc/os-release", "ID=ubuntu\n")
        self.kernels(OTHERS)
        folder = self.pci_gpu("nvidia", "", "", device=AMPERE)
        self.finds("driver-not-installed", says="ubuntu-drivers install")
        self.bind(folder, "nouveau", "dri/renderD128")
        self.finds("driver-not-installed", says=["ubuntu-drivers install", "to keep nouveau"])

    def test_nvidia_s_nodes_that_nothing_has_made(self):
        self.add_nvidia(nodes="")
        self.finds("device-node-missing", says="sudo nvidia-modprobe")

    def test_the_log_s_copy_where_the_kernel_s_own_is_closed(self):
        self.add_rocm()
        stamp = "2026-01-02T03:04:05+00:00 box kernel: [    1.000000] "
        fault = stamp + "kfd kfd: amdgpu: skipped device 1002:73bf, PCI rejects atomics\n"
        boot = stamp + "Linux version 6.8.0\n"
        self.write("var/log/kern.log", boot + fault)
        self.finds("pcie-setup-rejected", says="kernel log: kfd kfd")
        self.write("var/log/kern.log", boot + fault + boot)
        self.finds("gpu-not-served")
