"""The doctor on GPUs, their kernel drivers and their nodes."""

import os

from doctor import NEO, NVIDIA, RADEON, ROCM, DoctorTest
from harness import CPU, MALI, NO_PLATFORM, ODROID, driver


class KernelAndRights(DoctorTest):
    def closed_node(self, mode, group_line):
        self.obey_permissions()
        self.add("mali", NO_PLATFORM + ODROID, MALI)
        self.board_gpu()
        (self.root / "dev/mali0").chmod(mode)
        user = self.clinfo("--save", "-").json["host"]["user"]
        self.write("etc/group", group_line.format(gid=os.getegid(), user=user))
        self.simulate(NO_GROUPS="1")

    def test_not_in_the_group(self):
        self.closed_node(0o060, "render:x:{gid}:\n")
        self.finds("device-node-group", says="sudo usermod -aG render")

    def test_a_stale_login(self):
        self.closed_node(0o060, "render:x:{gid}:other,{user}\n")
        self.finds("device-node-stale-login", says="newgrp render")

    def test_a_node_for_root_alone(self):
        self.closed_node(0o000, "root:x:{gid}:\n")
        self.finds("device-node-udev-rule", says='KERNEL=="mali0", GROUP:="video", MODE:="0660"')

    def test_a_container_s_gid(self):
        self.closed_node(0o060, "")
        self.write(".dockerenv", "")
        self.finds("device-node-container-gid", says=f"--group-add {os.getegid()}")

    def test_a_node_that_fails_otherwise(self):
        self.add_nvidia(nodes="nvidiactl")
        self.make_directory("dev/nvidia-uvm")
        self.finds("device-node-error", says="sudo rmmod nvidia_uvm")

    def test_a_missing_node(self):
        self.add_rocm()
        (self.root / "dev/kfd").unlink()
        self.finds("device-node-missing", says="CONFIG_HSA_AMD")
        self.write("run/.containerenv", "")
        self.finds("container-lacks-device", says="--device /dev/kfd --device /dev/dri/renderD128")

    def test_a_container_that_was_never_meant_to_have_the_gpu(self):
        self.add("cpu", CPU)
        self.pci_gpu("nvidia", "nvidia", nodes="")
        self.write(".dockerenv", "")
        self.finds("container-lacks-device", "note")

    def test_missing_modules(self):
        self.add_nvidia(nodes="nvidiactl")
        self.finds("kernel-driver-missing", says="sudo modprobe nvidia_uvm")
        self.new_machine()
        self.add_nvidia(kernel_driver="")
        self.write("proc/cmdline", "quiet nomodeset\n")
        self.finds("kernel-driver-missing", says="nomodeset")

    def test_the_wrong_kernel_driver(self):
        self.add_nvidia(kernel_driver="nouveau")
        self.finds("kernel-driver-mismatch", says="nouveau")
        self.new_machine()
        self.add("mali", NO_PLATFORM + ODROID, MALI)
        self.board_gpu("rockchip,rk3588-mali\0arm,mali-valhall-csf", "panthor", "dri/renderD128")
        self.finds("kernel-driver-mismatch", says="RUSTICL_ENABLE=panfrost")

    def test_nvidia_version_skew(self):
        self.add_nvidia()
        self.write(
            "proc/driver/nvidia/version", "NVRM version: NVIDIA Kernel Module  535.10  Mon\n"
        )
        self.finds("nvidia-version-mismatch", says="the module is 535.10, and the library 550.54")


class Hardware(DoctorTest):
    def test_the_package_for_this_gpu_and_distribution(self):
        for system, vendor, kernel_driver, command in (
            ("ID=debian", "intel", "i915", "sudo apt install intel-opencl-icd"),
            ("ID=linuxmint\nID_LIKE=ubuntu", "nvidia", "nvidia", "libnvidia-compute-550"),
            ("ID=fedora", "amd", "amdgpu", "sudo dnf install rocm-opencl"),
            ('ID="arch"', "nvidia", "nouveau", "sudo pacman -S opencl-mesa"),
        ):
            with self.machine(system):
                self.write("etc/os-release", system)
                self.write("sys/module/nvidia/version", "550.54\n")
                self.pci_gpu(
                    vendor,
                    kernel_driver,
                    "nvidiactl" if kernel_driver == "nvidia" else "dri/renderD128",
                )
                self.assertEqual(len(self.finds("driver-not-installed", says=command)), 1)

    def test_no_gpu_and_no_driver(self):
        self.finds("driver-not-installed", says="sudo apt install pocl-opencl-icd")

    def test_systems_that_the_vendor_leaves_out(self):
        self.write("proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n")
        self.write("usr/lib/wsl/lib/libcuda.so.1", "")
        self.finds("no-vendor-driver", says="WSL")
        self.new_machine()
        self.write("etc/nv_tegra_release", "")
        self.finds("no-vendor-driver", says="Jetson")
        self.new_machine()
        self.board_gpu("brcm,2711-v3d", "v3d", "dri/renderD128")
        self.finds("no-vendor-driver", says="RUSTICL_ENABLE=v3d")

    def test_termux(self):
        self.make_directory("data/data/com.termux/files/usr")
        self.write("vendor/lib64/libOpenCL.so", "")
        self.finds("android-vendor-driver", says="LD_LIBRARY_PATH")

    def test_generations(self):
        self.add_neo()
        self.pci_gpu("intel", "i915", device=0x5916)
        self.finds("gpu-unsupported", says="legacy1")
        self.pci_gpu("intel", "", device=0x0412)
        self.finds("gpu-unsupported", "note", "Broadwell", also=["driver-not-installed"])
        self.new_machine()
        self.add_rocm()
        self.write("sys/class/kfd/kfd/topology/nodes/1/properties", "gfx_target_version 80003\n")
        self.finds("gpu-unsupported", says="gfx803")
        self.install(ROCM, "on clGetDeviceIDs needs ROC_ENABLE_PRE_VEGA=1\n" + RADEON)
        self.mends("gpu-unsupported", ["gfx1030"])

    def test_pcie(self):
        self.add_rocm()
        self.write("sys/class/kfd/kfd/topology/nodes/0/properties", "gfx_target_version 0\n")
        self.finds("pcie-setup-rejected", says="atomics")
        self.new_machine()
        self.add_neo()
        folder = self.pci_gpu("intel", "xe", device=0xE20B)
        self.write(f"{folder}/resource", "0x0 0x0 0x0\n" * 2 + "0x40000000 0x4fffffff 0x14220c\n")
        self.finds("pcie-setup-rejected", says="Resizable BAR")

    def test_intel_s_runtime_and_a_newer_kernel(self):
        self.add_neo("on clIcdGetPlatformIDsKHR needs OverrideGpuAddressSpace=48\n")
        self.pci_gpu("intel", "i915", device=0x56A0)
        self.mends("intel-kernel-mismatch", ["Arc"])

    def test_mali_blobs(self):
        self.board_gpu()
        self.add("mali", f"on load stderr The DDK is not compatible\n{NO_PLATFORM}{ODROID}", MALI)
        self.finds("mali-blob-mismatch", says="printed: The DDK is not compatible")
        self.write("proc/device-tree/compatible", "radxa,rock-5b\0rockchip,rk3588\0")
        self.install(MALI, NO_PLATFORM + ODROID)
        self.finds("mali-firmware-missing", says="mali_csffw.bin")

    def test_rusticl(self):
        needs = "on clGetDeviceIDs needs RUSTICL_ENABLE=radeonsi\n"
        self.add("rusticl", needs + RADEON, "usr/lib/libRusticlOpenCL.so.1")
        self.pci_gpu("amd", "amdgpu")
        self.env["RUSTICL_ENABLE"] = "1"
        self.mends("rusticl-not-enabled", ["gfx1030"], says="RUSTICL_ENABLE=1 names no driver")
        self.add("other", driver("Other", "Radeon", "AMD"))
        self.finds("rusticl-not-enabled", "note", verified=True)

    def test_when_no_rule_fits(self):
        self.add("acme", "on load stderr licence expired\n" + NO_PLATFORM + CPU)
        self.finds("no-device", says="printed: licence expired")
        self.add_nvidia("on load stderr mystery\n" + NO_PLATFORM)
        self.finds("gpu-not-served", says="printed: mystery")


class EachGpu(DoctorTest):
    def test_one_of_two_of_a_maker_is_unbound(self):
        self.add_neo("")
        self.pci_gpu("intel", "i915", device=0x46A6, bus=0)
        self.is_healthy()
        self.assertIn("by count", self.checked)
        self.pci_gpu("intel", "", "", device=0x56A0)
        self.write("usr/share/misc/pci.ids", "8086  Intel\n\t56a0  DG2 [Arc A770]\n")
        self.finds("kernel-driver-missing", says=["Arc A770", "0000:03:00.0"])

    def test_two_devices_of_one_name_are_two_gpus_though_one_seems_out_of_reach(self):
        self.write("usr/share/misc/pci.ids", "8086  Intel\n\t56a0  DG2 [Arc A770]\n")
        self.pci_gpu("intel", "i915", device=0x56A0)
        self.pci_gpu("intel", "i915", "dri/renderD129", device=0x56A0, bus=4)
        (self.root / "dev/dri/renderD129").unlink()
        self.add("x", driver("X", "Arc A770", "Intel", count=2))
        self.is_healthy()
        self.add("x", driver("X", "Arc A770", "Intel"))
        self.finds("device-node-missing", says="renderD129")

    def test_the_address_tells_which_of_two_is_served(self):
        located = "CL_DEVICE_EXTENSIONS = cl_khr_pci_bus_info\nCL_DEVICE_PCI_BUS_INFO_KHR = 0 4 0 0"
        self.add("x", driver("X", "Radeon", "AMD", more=f"[device 0]\n{located}"), ROCM)
        self.install("opt/rocm/lib/libamd_comgr.so.2", "")
        self.pci_gpu("amd", "amdgpu", "dri/renderD128 kfd")
        self.pci_gpu("amd", "amdgpu", "dri/renderD129", bus=4)
        self.finds("gpu-not-served", says="0000:03:00.0")
        self.assertRegex(self.checked, "0000:04:00.0.*PCI address")

    def test_rocm_has_no_node_while_rusticl_serves_the_card(self):
        self.add_rocm()
        self.add("rusticl", driver("rusticl", "Radeon", "AMD"), "usr/lib/libRusticlOpenCL.so.1")
        (self.root / "dev/kfd").unlink()
        self.finds("device-node-missing", "warning", ["dev/kfd", "0000:03:00.0"])

    def test_a_container_with_one_of_two_nvidia_gpus(self):
        self.add_nvidia("")
        self.pci_gpu("nvidia", "nvidia", "", bus=4)
        self.finds("gpu-not-served")
        self.write(".dockerenv", "")
        self.finds("container-lacks-device", "note", "only some")

    def test_a_job_that_is_kept_from_the_other_gpu(self):
        node, spare = self.write("dev/nvidia1", ""), self.make_directory("spare")
        # An immutable file gives EPERM, as a control group's filter does.
        self.wrapper = self.with_mounts(
            f"mount -t tmpfs none {spare}; touch {spare}/n; chattr +i {spare}/n; "
            f"mount --bind {spare}/n {node}"
        )
        self.add_nvidia(f"on clIcdGetPlatformIDsKHR probes {node}\n")
        self.pci_gpu("nvidia", "nvidia", "", bus=4)
        self.finds("device-node-error", "note", "only some")
        self.add(
            "nvidia",
            f"on clIcdGetPlatformIDsKHR opens {node}\n{NVIDIA}",
            "usr/lib/libnvidia-opencl.so.550.54",
        )
        self.finds("device-node-error", says="scheduler")

    def test_vc4cl_under_the_kernel_s_own_driver(self):
        self.add("VC4CL", NO_PLATFORM + CPU, "usr/local/lib/libVC4CL.so")
        self.write("dev/mem", "")
        self.board_gpu("brcm,bcm2835-v3d", "vc4_v3d", "")
        self.finds("kernel-driver-mismatch", says="dtoverlay")
        self.add("VC4CL", driver("VC4CL", "VideoCore IV", "Broadcom"), "usr/local/lib/libVC4CL.so")
        self.is_healthy()

    def test_a_gpu_that_can_be_had_comes_before_one_that_cannot(self):
        self.write("proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n")
        self.write("usr/lib/wsl/lib/libcuda.so.1", "")
        self.write("dev/dxg", "")
        self.add_neo("on load abort\n")
        ids = [each["id"] for each in self.findings()]
        self.assertEqual(ids, ["driver-crashes", "no-vendor-driver"])

    def test_a_container_on_wsl(self):
        self.add_neo()
        self.add("cpu", CPU)
        self.write("proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n")
        self.write(".dockerenv", "")
        self.is_healthy()
        self.make_directory("sys/bus/pci/drivers/dxgkrnl")
        self.finds("container-lacks-device", says="--device /dev/dxg")

    def test_rocm_and_a_near_relative_of_a_gpu_that_it_supports(self):
        self.add_rocm("on clGetDeviceIDs needs HSA_OVERRIDE_GFX_VERSION=10.3.0\n")
        self.write("sys/class/kfd/kfd/topology/nodes/1/properties", "gfx_target_version 100301\n")
        self.mends("gpu-unsupported", ["gfx1030"])

    def test_what_the_driver_says_outranks_the_table_of_its_libraries(self):
        self.add_neo("on load stderr WARNING: Small BAR detected\n" + NO_PLATFORM)
        self.pci_gpu("intel", "xe", device=0xE20B)
        (self.root / "usr/lib/x86_64-linux-gnu/libigc.so.1").unlink()
        self.finds("pcie-setup-rejected")

    def test_an_intel_gpu_that_is_newer_than_the_runtime(self):
        self.add_neo()
        with (self.root / NEO).open("ab") as library:
            library.write(b"\x0022.43.24595\0")
        self.pci_gpu("intel", "xe", device=0xE20B)
        self.finds("gpu-unsupported", says=["likely", "22.43.24595", "8086:e20b"])


class KernelLog(DoctorTest):
    def log(self, *lines):
        self.write("dev/kmsg", "".join(f"3,{n},{n}000,-;{line}\n" for n, line in enumerate(lines)))

    def test_a_slot_that_rejects_atomics(self):
        self.add_rocm()
        skipped = "kfd kfd: amdgpu: skipped device 1002:{}, PCI rejects atomics"
        self.log("usb 1-1: device descriptor read/64, error -71", skipped.format("73bf"))
        self.finds("pcie-setup-rejected", says=[skipped.format("73bf"), "PCIe 3 slot"])
        self.assertNotIn("usb 1-1", (self.folder / "diagnosis.json").read_text())
        self.log(skipped.format("67df"))
        self.finds("gpu-not-served")

    def test_only_what_the_gpu_s_driver_says_is_collected(self):
        self.add_rocm()
        records = [
            "3,1,1,-;amdgpu 0000:03:00.0: amdgpu: the ring failed",
            "3,2,2,-;pcieport 0000:00:01.0: AER: error received from 0000:03:00.0",
            "3,3,3,-;moonshot[4242]: segfault at 0 error 4 in libdrm_amdgpu.so.1",
            "11,4,4,-;amdgpu: moonshot failed, says a program",
        ]
        self.write("dev/kmsg", "\n".join(records))
        log = self.clinfo("--save", "-", status=None).json["facts"]["kernel_log"]["lines"]
        self.assertEqual([line["text"] for line in log], [each[8:] for each in records[:2]])

    def test_firmware(self):
        self.add_rocm()
        line = "amdgpu 0000:03:00.0: Direct firmware load for amdgpu/x_sos.bin failed with error -2"
        self.log(line, "amdgpu 0000:03:00.0: amdgpu: Fatal error during GPU init")
        self.finds("gpu-firmware-missing", says=["x_sos.bin", "firmware-amd-graphics"])

    def test_a_fault_counts_until_the_gpu_is_set_up(self):
        self.add_rocm()
        fault = "kfd kfd: amdgpu: device 1002:73bf NOT added due to errors"
        self.log(fault)
        self.finds("kernel-driver-fails", says=fault)
        self.log(fault, "kfd kfd: amdgpu: added device 1002:73bf")
        self.finds("gpu-not-served", says="no known cause")
        self.assertNotIn("damaged", self.said)

    def test_xe_s_refusal_counts_only_when_no_module_has_the_gpu(self):
        self.add_neo()
        self.log("xe 0000:03:00.0: Your graphics device 56a0 is not officially supported")
        folder = self.pci_gpu("intel", "", device=0x56A0)
        self.finds("kernel-driver-missing", says="force_probe")
        self.bind(folder, "i915", "")
        self.assertNotIn("kernel-driver-missing", [each["id"] for each in self.findings()])

    def test_lines_that_are_not_known_are_quoted(self):
        self.add_rocm()
        self.log("amdgpu 0000:03:00.0: amdgpu: the frobnicator is upside down")
        self.finds("gpu-not-served", says="frobnicator")
        self.assertNotIn("likely cause", self.said)
        self.log("amdgpu 0000:03:00.0: amdgpu: failed to turn the frobnicator")
        self.finds("gpu-not-served", says="likely cause is what the kernel says")

    def test_nvidia_s_routine_misses_and_greeting_do_not_hide_a_limit(self):
        misses = "on load tries /dev/char/195:255\non load tries /nowhere/nvidia-modprobe\n"
        self.add_nvidia(misses + "on clIcdGetPlatformIDsKHR reserves 3000\n")
        self.log("NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64  580.178.04")
        self.limit("-v 2000000")
        self.finds("resource-limit", says="probably")
        self.assertNotRegex(self.said, "NVRM|modprobe")

    def test_a_log_that_may_not_be_read(self):
        self.add_rocm()
        self.obey_permissions()
        self.write("dev/kmsg", "").chmod(0)
        self.finds("gpu-not-served", says="as root, run: dmesg | grep")
