"""Each of the doctor's findings, on a machine made up to have its cause."""

import errno
import os
import shutil

from harness import BUILD, CLINFO, CPU, MALI, NO_PLATFORM, ODROID, VENDORS, MachineTest, driver

NVIDIA = driver("NVIDIA CUDA", "GeForce", "NVIDIA")
RADEON = driver("AMD", "gfx1030", "AMD")
NO_DEVICES = "on clGetDeviceIDs error -1\n"
ROCM = "opt/rocm/lib/libamdocl64.so"
NEO = "usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so"
PCI_IDS = {"nvidia": 0x10DE, "amd": 0x1002, "intel": 0x8086}
# The start of a library for a CPU that none of the tests runs on.
RISCV = b"\x7fELF\2\1\1" + bytes(9) + b"\3\0\xf3\0" + bytes(200)


class _Doctor(MachineTest):
    def findings(self, *flags):
        result = self.clinfo("--doctor", "--json", *flags, status=None)
        findings = result.json["findings"]
        self.assertEqual(result.status, any(each["severity"] == "error" for each in findings))
        self.assertEqual(list((self.root / "tmp").iterdir()), [])
        return findings

    def finds(self, name, severity="error", says="", verified=False, also=(), flags=()):
        """Expects this finding, and no error or warning but those in `also`."""
        findings = self.findings(*flags)
        grave = [each["id"] for each in findings if each["severity"] != "note"]
        self.assertCountEqual(grave, [*also, name][: len(also) + (severity != "note")], findings)
        matching = [each for each in findings if each["id"] == name]
        self.assertEqual([each["severity"] for each in matching], [severity], findings)
        finding, fix = matching[0], matching[0]["fix"]
        text = "\n".join(
            [finding["summary"], *finding["evidence"], fix["advice"], *fix["commands"]]
        )
        self.assertIn(says, text)
        self.assertEqual(fix["verified"], verified, finding)
        return fix["commands"]

    def mends(self, name, devices, **expected):
        """Expects a verified fix whose commands, once pasted, give these devices."""
        commands = self.finds(name, verified=True, **expected)
        names = self.paste(commands, then=[*CLINFO, "--get", "name"]).out.splitlines()
        self.assertCountEqual(names, devices)

    def bind(self, folder, kernel_driver, nodes):
        if kernel_driver:
            (self.root / folder / "driver").symlink_to(f"../../drivers/{kernel_driver}")
        for node in nodes.split():
            self.write(f"dev/{node}", "")
            if node.startswith("dri/"):
                self.make_directory(f"{folder}/drm/{node[4:]}")

    def pci_gpu(self, vendor, kernel_driver, nodes="dri/renderD128", device=0x73BF):
        folder = "sys/bus/pci/devices/0000:03:00.0"
        for name, value in {"class": 0x30000, "vendor": PCI_IDS[vendor], "device": device}.items():
            self.write(f"{folder}/{name}", f"{value:#x}\n")
        self.bind(folder, kernel_driver, nodes)
        return folder

    def board_gpu(self, compatible="arm,malit6xx", kernel_driver="mali", nodes="mali0"):
        folder = "sys/bus/platform/devices/11800000.gpu"
        self.write(f"{folder}/of_node/compatible", compatible + "\0")
        self.bind(folder, kernel_driver, nodes)

    def add_rocm(self, faults=NO_DEVICES):
        self.add("amdocl64", faults + RADEON, ROCM)
        self.install("opt/rocm/lib/libamd_comgr.so.2", "")
        self.pci_gpu("amd", "amdgpu", "dri/renderD128 kfd")

    def add_neo(self, faults=NO_PLATFORM):
        self.add("intel", faults + driver("Intel", "Arc", "Intel"), NEO)
        for name in ("libigc.so.1", "libigdfcl.so.1", "libigdgmm.so.12"):
            self.install(f"usr/lib/x86_64-linux-gnu/{name}", "")

    def add_nvidia(self, faults=NO_PLATFORM, nodes="nvidiactl nvidia-uvm", kernel_driver="nvidia"):
        self.add("nvidia", faults + NVIDIA, "usr/lib/libnvidia-opencl.so.550.54")
        self.pci_gpu("nvidia", kernel_driver, nodes)


class OdroidStory(_Doctor):
    def setUp(self):
        super().setUp()
        self.library = self.install(MALI, ODROID, "mock-vendor")
        self.board_gpu()
        self.icd = self.root / VENDORS / "mali.icd"
        # Under qemu, the 32-bit loader cannot read a directory, but can read one file.
        if len(CLINFO) > 1:
            self.env["OCL_ICD_VENDORS"] = str(self.icd)

    def test_from_no_platform_to_two_devices(self):
        plain = self.clinfo()
        self.assertTrue(plain.out.startswith("Number of platforms" + " " * 31 + "0\n"))
        self.assertRegex(plain.err, r"^clinfo: .*no \.icd file names it.*--doctor.*\n$")
        self.assertNotRegex(plain.err, "(?i)mali|arm")
        self.finds("driver-not-registered", says=str(self.library), verified=True)
        self.assertFalse((self.root / "etc/OpenCL").exists())
        self.assertIn(f"sudo rm {self.icd}", self.clinfo("--fix", "--yes").out)
        self.assertEqual(self.clinfo("--get", "max-compute-units").out, "4\n2\n")
        self.clinfo("--require", "name~Mali-T628", "--min-devices", "2")
        fixed = self.snapshot()
        self.assertIn("Nothing to change", self.clinfo("--fix", "--yes").out)
        self.assertEqual(self.snapshot(), fixed)

    def test_the_printed_commands_work(self):
        self.mends("driver-not-registered", ["Mali-T628"] * 2)

    def test_who_gets_a_hint(self):
        for flags in (["-l"], ["--json"], ["--raw"], ["--prop", "name"]):
            self.assertEqual(self.clinfo(*flags).err, "")
        for flags in ([], ["-l"]):
            self.assertIn("2 x Mali-T628", self.in_terminal(*flags)[1])
        self.assertNotIn("icd file", self.in_terminal("--json")[1])


class Registration(_Doctor):
    def test_a_healthy_machine(self):
        self.add("mali", ODROID, MALI)
        self.board_gpu()
        self.add_neo()
        self.add("rusticl", NO_DEVICES + CPU, "usr/lib/libRusticlOpenCL.so.1")
        self.finds("driver-without-hardware", "note", "intel.icd")
        self.assertIn("No problems found", self.clinfo("--doctor").out)

    def test_a_gpu_s_driver_is_missed_even_when_the_cpu_works(self):
        self.add("pocl", CPU)
        self.install("usr/local/nvidia/lib64/libnvidia-opencl.so.1", NVIDIA)
        self.mends("driver-not-registered", ["Sound CPU", "GeForce"], says="nvidia.icd")

    def test_where_drivers_are_found(self):
        for path in (
            "usr/lib/aarch64-linux-gnu/libmali-valhall-g610-g13p0-gbm.so",
            "usr/lib/arm-linux-gnueabihf/libMali.so",
            "vendor/lib64/egl/libGLES_mali.so",
            "opt/rocm-5.7.1/opencl/lib/libamdocl64.so",
            "opt/amdgpu-pro/lib/x86_64-linux-gnu/libamdocl-orca64.so",
            "usr/local/lib/intel-opencl/libigdrcl_legacy1.so",
            "opt/intel/oneapi/compiler/latest/lib/libintelocl.so",
            "usr/lib/x86_64-linux-gnu/beignet/libcl.so",
            "usr/lib64/libMesaOpenCL.so.1",
            "usr/local/lib/libpocl.so.2",
            "usr/lib/libOpenCL_adreno.so.1",
            "usr/lib/libPVROCL.so.1",
            "usr/lib/libVivanteOpenCL.so",
            "usr/local/lib/libVC4CL.so",
            "usr/local/lib/libOpenCL.so.0.1",
        ):
            with self.machine(path):
                self.install(path, CPU)
                self.finds("driver-not-registered", says=path, verified=True)

    def test_what_others_can_write_is_never_run(self):
        for part, mode in ((MALI, 0o666), ("usr/lib", 0o775), ("elsewhere", 0o1777)):
            with self.machine(part):
                library = self.install(MALI, ODROID)
                if part == "elsewhere":
                    library.unlink()
                    library.symlink_to(self.install("elsewhere/real.so", ODROID))
                (self.root / part).chmod(mode)
                self.finds("driver-not-registered", says="others can write")
                self.assertEqual(self.calls("--doctor", status=1), [])

    def test_the_working_directory_is_never_searched(self):
        shutil.copy(self.install("x/libmali.so", ODROID), self.folder)
        (self.folder / "libmali.so.machine").write_text(ODROID)
        self.env["LD_LIBRARY_PATH"] = ".:"
        self.assertEqual(self.calls("--doctor", status=1), [])

    def test_a_directory_that_is_not_read(self):
        for folder in ("etc/OpenCL/venders", "usr/local/etc/OpenCL/vendors", "etc/opencl/vendors"):
            with self.machine(folder):
                self.write(f"{folder}/x.icd", f"{self.install('opt/x.so', CPU)}\n")
                self.mends("icd-directory-not-read", ["Sound CPU"], says=folder)

    def test_a_wrong_suffix(self):
        for name in ("x.ICD", "x.icd.txt", "x"):
            with self.machine(name):
                self.write(f"{VENDORS}/{name}", f"{self.install('opt/x.so', CPU)}\n")
                self.mends("icd-wrong-suffix", ["Sound CPU"])

    def test_files_as_people_save_them(self):
        for form, encoding, says in (
            ("{}\r\n", "utf-8", "CRLF"),
            ("{}\n", "utf-8-sig", "byte order mark"),
            ("{}\r\n", "utf-16", "UTF-16"),
            ('"{}"\n', "utf-8", "quotes"),
            (" {}\t\n", "utf-8", "white space"),
            ("# driver\n{}\n", "utf-8", "comment"),
            ("\n{}\n", "utf-8", "one line"),
        ):
            with self.machine(says):
                library = self.install("opt/it's $(a) \\n lib/x.so", CPU)
                self.write(f"{VENDORS}/a b.icd", form.format(library).encode(encoding))
                self.mends("icd-malformed", ["Sound CPU"], says=says)

    def test_files_with_no_driver(self):
        for name, make in {
            "icd-empty": lambda path: path.write_text("\n"),
            "icd-unreadable": lambda path: path.symlink_to("nowhere"),
            "icd-names-loader": lambda path: path.write_text("libOpenCL.so.1\n"),
            "icd-library-missing": lambda path: path.write_text("/opt/gone/libgone.so\n"),
        }.items():
            with self.machine(name):
                self.add("cpu", CPU)
                make(self.root / VENDORS / "odd.icd")
                self.paste(self.finds(name, "warning", "odd.icd"))
                self.assertEqual(self.findings(), [])

    def test_a_file_that_stops_the_loader(self):
        self.add("cpu", CPU)
        self.write(f"{VENDORS}/nul.icd", b"\0")
        self.mends("icd-empty", ["Sound CPU"], says="every OpenCL program")

    def test_no_right_to_read(self):
        for path in (f"{VENDORS}/cpu.icd", VENDORS):
            with self.machine(path):
                self.obey_permissions()
                self.add("cpu", CPU)
                (self.root / path).chmod(0o200)
                self.paste(self.finds("icd-unreadable", says="Permission denied"))
                self.assertEqual(self.device_names(), ["Sound CPU"])

    def test_a_library_that_is_somewhere_else(self):
        for name, path in (
            ("/opt/rocm-5.0.0/lib/libamdocl64.so", "opt/rocm-6.1.0/lib/libamdocl64.so"),
            ("libacme.so", "opt/acme/lib/libacme.so"),
        ):
            with self.machine(name):
                self.register("x", name)
                self.install(path, RADEON)
                self.mends("icd-library-missing", ["gfx1030"], says=path)

    def test_duplicates(self):
        library = self.add("cpu", CPU)
        (self.root / "link.so").symlink_to(library)
        self.register("again", self.root / "link.so")
        self.mends("icd-duplicate", ["Sound CPU"], severity="warning")


class Loader(_Doctor):
    def test_missing(self):
        error = f"libOpenCL.so.1: cannot open shared object file: {os.strerror(errno.ENOENT)}"
        self.simulate(DLOPEN="libOpenCL", DLERROR=error)
        self.finds("loader-missing", says="sudo apt install ocl-icd-libopencl1")

    def test_unusable(self):
        self.env["LD_LIBRARY_PATH"] = str(self.write("lib/libOpenCL.so.1", "junk").parent)
        self.finds("loader-unusable", says="too short")

    def test_replaced_by_a_driver(self):
        self.add("cpu", CPU)
        blob = self.install("lib/libOpenCL.so.1", ODROID, "mock-vendor")
        self.env["LD_LIBRARY_PATH"] = str(blob.parent)
        self.assertEqual(self.device_names(), ["Mali-T628"] * 2)
        self.mends("loader-replaced", ["Sound CPU"], says=str(blob))

    def test_a_variable_that_misdirects(self):
        for name in ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"):
            with self.machine(name):
                self.add("cpu", CPU)
                self.env[name] = str(self.root / "nowhere")
                self.mends("variable-misdirects-loader", ["Sound CPU"], says=f"unset {name}")

    def test_a_variable_that_crashes_it(self):
        self.add("cpu", CPU)
        self.env["OCL_ICD_DEFAULT_PLATFORM"] = "5"
        self.mends("variable-misdirects-loader", ["Sound CPU"], says="Segmentation")

    def test_a_variable_that_hides_devices(self):
        self.add_nvidia("on clIcdGetPlatformIDsKHR unless CUDA_VISIBLE_DEVICES\n")
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        self.mends("variable-hides-devices", ["GeForce"])

    def test_a_variable_that_it_ignores(self):
        self.env["OCL_ICD_FILENAMES"] = str(self.install("opt/x.so", CPU))
        self.finds("variable-ignored", "note", also=["driver-not-registered"])

    def test_a_failure_of_no_one_driver(self):
        self.add("one", "on load mark\n" + CPU)
        self.add("two", "on exit clash\n" + ODROID)
        self.finds("loader-fails", "warning", "process exit")

    def test_a_null_platform_without_the_gpu(self):
        self.add("cpu", CPU)
        self.add("mali", ODROID)
        self.env["OCL_ICD_DEFAULT_PLATFORM"] = "1"
        self.finds("null-platform-not-gpu", "note", "CPU Platform")

    def test_a_null_platform_that_fails(self):
        self.add("nvidia", "on clCreateContextFromType error -32\n" + NVIDIA)
        self.finds("null-platform-fails", "note", "CL_INVALID_PLATFORM")

    def test_a_second_loader(self):
        self.add("cpu", CPU)
        path = self.clinfo("--save", "-").json["host"]["loader"]["path"]
        self.env["LD_LIBRARY_PATH"] = str(self.make_directory("conda"))
        shutil.copy(path, self.root / "conda/libOpenCL.so.1")
        self.finds("loader-shadowed", "note", path)


class KhronosLoader(_Doctor):
    def test_its_own_rules(self):
        self.use_khronos_loader()
        self.write(f"{VENDORS}/x.icd", f"{self.install('opt/x.so', CPU)}\n\n")
        self.mends("icd-malformed", ["Sound CPU"], says="one line")
        self.env["OCL_ICD_DEFAULT_PLATFORM"] = "0"
        self.finds("variable-ignored", "note", "Khronos")
        self.env["OCL_ICD_VENDORS"] = str(self.root / VENDORS / "x.icd")
        self.mends("variable-misdirects-loader", ["Sound CPU"])


class Libraries(_Doctor):
    def test_another_architecture(self):
        self.register("x", self.write("opt/x.so", RISCV))
        self.finds("library-wrong-architecture", says="64-bit RISC-V")
        self.add("cpu", CPU)
        self.finds("library-wrong-architecture", "note")

    def test_damage(self):
        library = self.add("x", ODROID)
        self.add("cpu", CPU)
        library.write_bytes(library.read_bytes()[:5000])
        self.mends("library-damaged", ["Sound CPU"], says="cut short")
        self.register("page", self.write("opt/page.so", "<html>not found</html>" * 9))
        self.finds("library-damaged", "warning", "not a library")

    def test_direct_indirect_and_old_dependencies(self):
        self.add("x", CPU, "opt/x/lib/x.so", "mock-needy")
        self.env["LD_LIBRARY_PATH"] = str(self.make_directory("libs"))
        self.finds("library-dependency-missing", says="needs libouter.so")
        shutil.copy(BUILD / "tests/libouter.so", self.root / "libs")
        self.finds("library-dependency-missing", says="libinner.so is needed by")
        shutil.copy(BUILD / "tests/libinner.so", self.root / "opt/x/lib")
        self.finds("library-dependency-missing", says="sudo ldconfig")
        shutil.copy(BUILD / "tests/libinner-old.so", self.root / "libs/libinner.so")
        self.finds("library-dependency-too-old", says="INNER_2")

    def test_a_dependency_that_is_loaded_at_run_time(self):
        self.add_rocm()
        (self.root / "opt/rocm/lib/libamd_comgr.so.2").unlink()
        self.finds("library-dependency-missing", says="sudo apt install comgr")

    def test_other_reasons_not_to_load(self):
        self.add("x", CPU)
        for name, error in {
            "library-executable-stack": "cannot enable executable stack as shared object requires",
            "library-load-fails": "cannot allocate memory in static TLS block",
        }.items():
            self.simulate(DLOPEN="libx.so", DLERROR=error)
            self.finds(name, says=error)

    def test_not_an_icd(self):
        self.add("x", CPU, build="mock-not-icd")
        self.finds("library-not-icd", says="clIcdGetPlatformIDsKHR")
        self.add("x", CPU + "CL_PLATFORM_EXTENSIONS = cl_other\n")
        self.finds("library-not-icd", says="cl_khr_icd")

    def test_crashes_and_hangs(self):
        for name, action in {"driver-crashes": "segfault", "driver-hangs": "hang"}.items():
            with self.machine(name):
                self.add("cpu", CPU)
                self.add("bad", f"on load stderr last words\non load {action}\n{ODROID}")
                self.mends(name, ["Sound CPU"], says="last words", flags=["--timeout", "1"])
        self.add("bad", "on exit abort\n" + ODROID)
        self.finds("driver-crashes", "warning", "process exit")

    def test_errors(self):
        self.add("x", "on clBuildProgram error -11\n" + CPU)
        self.finds("kernel-build-fails", says="cannot open file 'simulated.bc'")
        self.add("x", "on clCreateContext error -6\n" + CPU)
        self.finds("driver-call-fails", says="CL_OUT_OF_HOST_MEMORY")

    def test_a_conflict(self):
        self.add("cpu", "on load mark\n" + CPU)
        self.add("mali", "on clIcdGetPlatformIDsKHR clash\n" + ODROID)
        self.mends("drivers-conflict", ["Mali-T628"] * 2, says="registered more than once")

    def test_a_driver_that_vanishes(self):
        self.add("cpu", "on load mark\n" + CPU)
        self.add("mali", "on clIcdGetPlatformIDsKHR vanish\n" + ODROID)
        self.mends("driver-vanishes", ["Mali-T628"] * 2, says="cpu.icd")


class KernelAndRights(_Doctor):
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
        self.finds("device-node-udev-rule", says='KERNEL=="mali0"')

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


class Hardware(_Doctor):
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


class RealDrivers(_Doctor):
    def test_healthy(self):
        self.add_real("pocl", "clover", "rusticl")
        self.finds("driver-without-hardware", "note", "clover.icd")

    def test_pocl_s_cache(self):
        self.add_real("pocl")
        self.env["HOME"] = "/dev/null"
        commands = self.finds("pocl-cache-unwritable", says="/dev/null/.cache", verified=True)
        self.paste(commands, then=[*CLINFO, "--require", "type=cpu"])

    def test_rusticl_on_the_cpu(self):
        self.add_real("rusticl")
        del self.env["RUSTICL_ENABLE"]
        commands = self.finds("rusticl-not-enabled", verified=True)
        self.paste(commands, then=[*CLINFO, "--require", "name~llvmpipe"])


class Fixing(_Doctor):
    def setUp(self):
        super().setUp()
        self.library = self.install(MALI, ODROID)
        self.before = self.snapshot()

    def test_nothing_changes_without_consent(self):
        self.assertIn("add --yes", self.clinfo("--fix", status=1, stdin=b"y\n").err)
        self.assertEqual(self.in_terminal("--fix", typed=b"n\n")[0], 1)
        self.assertEqual(self.snapshot(), self.before)
        self.assertEqual(self.in_terminal("--fix", typed=b"y\n")[0], 0)
        self.assertEqual(self.device_names(), ["Mali-T628"] * 2)

    def test_without_the_rights(self):
        self.obey_permissions()
        (self.root / "etc").chmod(0o555)
        self.assertIn("| sudo tee", self.clinfo("--fix", "--yes", status=1).err)
        self.assertEqual(self.snapshot(), self.before)

    def test_what_is_replaced_is_kept_and_can_be_put_back(self):
        self.write(f"{VENDORS}/mali.icd", f"{self.library}\r\n")
        self.write(f"{VENDORS}/mali.icd.bak", "an older copy")
        self.write(f"{VENDORS}/nul.icd", b"\0")
        before = self.snapshot()
        changes = self.clinfo("--fix", "--yes", "--json").json["changes"]
        self.assertEqual([change["state"] for change in changes], ["applied"] * 2)
        self.assertEqual(self.device_names(), ["Mali-T628"] * 2)
        self.assertEqual(self.clinfo("--fix", "--yes", "--json").json["changes"], [])
        self.paste([command for change in changes for command in change["undo"]])
        self.assertEqual(self.snapshot(), before)

    def test_a_change_that_does_not_help_is_undone(self):
        # This driver works in a trial, where the variable names it, and not once it is registered.
        needs = f"on clIcdGetPlatformIDsKHR needs OCL_ICD_FILENAMES={self.library}\n"
        self.install(MALI, needs + ODROID)
        before = self.snapshot()
        self.assertIn("Undone", self.clinfo("--fix", "--yes", status=1).out)
        self.assertEqual(self.snapshot(), before)

    def test_every_user_can_read_the_result(self):
        os.umask(0o077)
        self.clinfo("--fix", "--yes")
        paths = ("etc/OpenCL", VENDORS, f"{VENDORS}/mali.icd")
        modes = [(self.root / path).stat().st_mode & 0o777 for path in paths]
        self.assertEqual(modes, [0o755, 0o755, 0o644])
