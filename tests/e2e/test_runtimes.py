"""The doctor on what goes with what: GPUs, kernel drivers, runtimes and packages."""

from doctor import NEO, NO_DEVICES, NVIDIA, RADEON, ROCM, DoctorTest
from harness import CPU, NO_PLATFORM, driver

PRO = "opt/amdgpu-pro/lib/x86_64-linux-gnu/libamdocl-orca64.so"
RUSTICL = "usr/lib/libRusticlOpenCL.so.1"
TAHITI, HAWAII, CAYMAN, POLARIS, ES1000 = 0x6798, 0x67B1, 0x6718, 0x67DF, 0x515E
KABY_LAKE, SANDY_BRIDGE, TIGER_LAKE = 0x5916, 0x0116, 0x9A49
KEPLER, PASCAL, AMPERE = 0x1180, 0x1B80, 0x2484
WSL = "5.15.0-microsoft-standard-WSL2\n"


class Misfits(DoctorTest):
    def test_amdgpu_pro_on_a_card_that_radeon_has(self):
        for fault, device, series in (
            (NO_DEVICES, TAHITI, "si"),
            ("on load abort\n", HAWAII, "cik"),
        ):
            with self.machine(series):
                self.add("pro", fault + RADEON, PRO)
                self.pci_gpu("amd", "radeon", device=device)
                options = f"radeon.{series}_support=0 amdgpu.{series}_support=1"
                self.finds("kernel-driver-mismatch", says=options)
                self.assertNotIn("reinstall", self.said)

    def test_the_same_crash_under_amdgpu_is_the_driver_s_own(self):
        self.add("pro", "on load abort\n" + RADEON, PRO)
        self.pci_gpu("amd", "amdgpu", device=TAHITI)
        self.assertEqual([each["id"] for each in self.findings()], ["driver-crashes"])

    def test_a_card_that_amdgpu_cannot_take_is_not_sent_there(self):
        self.add("pro", NO_DEVICES + RADEON, PRO)
        self.pci_gpu("amd", "radeon", device=CAYMAN)
        self.finds("gpu-unsupported", says=["TeraScale", "mesa-opencl-icd", "r600"])
        self.assertNotIn("_support", self.said)

    def test_a_driver_for_other_gpus_that_crashes_beside_one_that_serves(self):
        self.add("rocm", "on load abort\n" + RADEON, ROCM)
        self.add("rusticl", driver("rusticl", "Radeon", "AMD"), RUSTICL)
        self.pci_gpu("amd", "radeon", device=TAHITI)
        self.mends("gpu-unsupported", ["Radeon"], says="ROCm does not support")

    def test_a_driver_for_other_gpus_that_does_not_load(self):
        self.add("rocm", RADEON, ROCM)
        self.write(ROCM, "not a library")
        self.pci_gpu("amd", "radeon", device=TAHITI)
        self.finds("gpu-unsupported", says="RUSTICL_ENABLE=radeonsi")

    def test_a_series_of_nvidia_s_that_has_dropped_the_gpu(self):
        self.add("nvidia", NO_PLATFORM + NVIDIA, "usr/lib/libnvidia-opencl.so.550.54")
        self.pci_gpu("nvidia", "", "", device=KEPLER)
        self.finds("gpu-unsupported", says=["up to the 470 series", "nvidia-tesla-470-opencl-icd"])
        self.pci_gpu("nvidia", "", "", device=PASCAL)
        self.finds("kernel-driver-missing")

    def test_a_mesa_from_before_its_rusticl_had_the_gpu(self):
        self.add("rusticl", NO_DEVICES + RADEON, RUSTICL)
        self.pci_gpu("amd", "amdgpu", device=POLARIS)
        self.has_package("mesa-opencl-icd", "22.3.6-1")
        self.assertEqual(self.finds("gpu-unsupported", says=["23.1 or later", "22.3.6"]), [])
        self.has_package("mesa-opencl-icd", "25.0.7-2")
        self.finds("gpu-not-served")

    def test_gpus_that_never_had_a_driver_raise_no_alarm(self):
        for vendor, kernel_driver, device in (("amd", "", ES1000), ("intel", "i915", SANDY_BRIDGE)):
            with self.machine(vendor):
                self.add("cpu", CPU)
                self.pci_gpu(vendor, kernel_driver, "", device=device)
                self.finds("gpu-unsupported", "note", "no OpenCL driver has ever supported")

    def test_a_virtual_display_is_no_gpu(self):
        self.add("cpu", CPU)
        self.write(self.pci_gpu("amd", "bochs-drm") + "/vendor", "0x1234\n")
        self.assertEqual([each for each in self.findings() if "gpu" in each["id"]], [])
        self.is_healthy()


class DriversThatAreThere(DoctorTest):
    def test_a_rusticl_with_no_number_that_does_not_load(self):
        self.add("rusticl", RADEON, "nix/store/mesa/lib/libRusticlOpenCL.so")
        self.write("nix/store/mesa/lib/libRusticlOpenCL.so", "not a library")
        self.pci_gpu("intel", "i915", device=TIGER_LAKE)
        self.finds("library-damaged")

    def test_a_rusticl_that_offers_nothing_is_named(self):
        self.add("rusticl", NO_DEVICES + RADEON, RUSTICL)
        self.pci_gpu("intel", "i915", device=TIGER_LAKE)
        self.installs("intel-opencl-icd", says=["no installed driver offers", "rusticl.icd"])

    def test_wsl_with_no_gpu(self):
        self.add_neo()
        self.write("proc/sys/kernel/osrelease", WSL)
        self.finds("device-node-missing", says=["/dev/dxg", "wsl --update"])
        self.add("cpu", CPU)
        self.is_healthy()

    def test_the_compiler_that_this_release_of_intel_s_opens(self):
        self.add_neo("on load abort\n")
        self.pci_gpu("intel", "i915", device=TIGER_LAKE)
        (self.root / "usr/lib/x86_64-linux-gnu/libigc.so.1").unlink()
        with (self.root / NEO).open("ab") as library:
            library.write(b"\0libigc.so.2\0")
        self.finds("library-dependency-missing", says="apt install libigc2")


class Packages(DoctorTest):
    def test_intel_s_gen9_gets_a_runtime_that_still_has_it(self):
        self.pci_gpu("intel", "i915", device=KABY_LAKE)
        self.offer(intel_opencl_icd="22.43.24595-1", mesa_opencl_icd="22.3.6-1")
        self.installs("intel-opencl-icd")
        self.offer(intel_opencl_icd="26.27.1-1", intel_opencl_icd_legacy="24.35.30872-1")
        self.installs("intel-opencl-icd-legacy")
        self.offer(intel_opencl_icd="26.27.1-1", mesa_opencl_icd="25.0.7-2")
        self.installs("mesa-opencl-icd", says=["RUSTICL_ENABLE=iris", "legacy1"])

    def test_mesa_stands_in_where_the_index_lacks_intel_s(self):
        self.pci_gpu("intel", "i915", device=TIGER_LAKE)
        self.offer(mesa_opencl_icd="25.0.7-2")
        self.installs("mesa-opencl-icd", says="RUSTICL_ENABLE=iris")

    def test_debian_s_rocm_and_what_it_conflicts_with(self):
        self.pci_gpu("amd", "amdgpu")
        self.offer(rocm_opencl_icd="6.1.2-1", mesa_opencl_icd="25.0.7-2")
        self.installs("rocm-opencl-icd")
        self.has_package("pocl-opencl-icd")
        self.installs("mesa-opencl-icd")
        self.pci_gpu("amd", "", "", device=POLARIS)
        self.has_package("rocm-opencl-icd")
        self.installs(None, says="would remove rocm-opencl-icd")
        self.has_package("rocm-opencl-icd", status="deinstall ok config-files")
        self.installs("mesa-opencl-icd")

    def test_nvidia_s_flavour_on_ubuntu(self):
        self.write("etc/os-release", "ID=ubuntu\n")
        self.write("sys/module/nvidia/version", "570.86\n")
        self.pci_gpu("nvidia", "nvidia", "nvidiactl", device=AMPERE)
        self.installs("libnvidia-compute-570")
        self.has_package("nvidia-kernel-common-570-server")
        self.installs("libnvidia-compute-570-server")

    def test_nvidia_s_series_on_arch(self):
        self.write("etc/os-release", "ID=arch\n")
        self.pci_gpu("nvidia", "nvidia", "nvidiactl", device=AMPERE)
        self.installs("opencl-nvidia")
        self.pci_gpu("nvidia", "", "", device=PASCAL)
        self.installs(None, says="opencl-nvidia-580xx")

    def test_hardkernel_s_package_only_where_the_index_has_it(self):
        self.write("etc/os-release", "ID=ubuntu\n")
        self.write("proc/device-tree/compatible", "hardkernel,odroid-xu4\0")
        self.board_gpu()
        self.offer(pocl_opencl_icd="1.1")
        self.installs(None, says="has no mali-fbdev")
        self.offer(mali_fbdev="20170524")
        self.installs("mali-fbdev")


class Boards(DoctorTest):
    def test_apple_s_gpu(self):
        self.board_gpu("apple,agx-t8103\0apple,agx-g13g", "asahi", "dri/renderD128")
        self.installs("mesa-opencl-icd", says="RUSTICL_ENABLE=asahi")

    def test_nxp_s_cores_are_one_gpu(self):
        self.write("sys/bus/platform/devices/0.gpu/of_node/compatible", "fsl,imx8-gpu\0")
        self.board_gpu("fsl,imx8qm-gpu\0fsl,imx8-gpu-ss", "galcore", "galcore")
        self.installs(None, says="Vivante's library")
        self.add("vivante", NO_PLATFORM + CPU, "usr/lib/libVivanteOpenCL.so")
        (self.root / "dev/galcore").unlink()
        self.finds("device-node-missing", says="dev/galcore")

    def test_a_kernel_from_before_of_node(self):
        self.write(
            "sys/bus/platform/devices/11800000.mali/uevent", "OF_COMPATIBLE_0=arm,malit6xx\n"
        )
        self.finds("kernel-driver-missing", says="arm,malit6xx", also=["driver-not-installed"])

    def test_a_render_node_that_another_device_has(self):
        self.add("rusticl", NO_DEVICES + CPU, RUSTICL)
        self.board_gpu("qcom,adreno-630.2", "adreno", "")
        self.make_directory("sys/bus/platform/drivers/msm_dpu/ae01000.display/drm/renderD128")
        self.finds("device-node-missing", says="renderD128")

    def test_vivante_s_library_under_etnaviv(self):
        self.add("vivante", NO_PLATFORM + CPU, "usr/lib/libVivanteOpenCL.so")
        self.board_gpu("vivante,gc", "etnaviv-gpu", "")
        self.finds("kernel-driver-mismatch", says="needs the kernel driver galcore")
