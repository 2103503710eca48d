"""--doctor on text and on plain JSON: it says what they support, and no more."""

import json

from doctor import NO_DEVICES
from harness import CPU, ODROID, MachineTest, driver
from test_pasted import AMD, LIST, OLD

KERNEL_ROW = "  Preferred work group size multiple              32\n"
NONE = "Number of platforms                               0\n"
ON_CPU = OLD.replace("GPU, Default", "CPU")
IDLE = {"platform-without-device": "note"}


class Findings(MachineTest):
    def check(self, text, expected, *words):
        result = self.clinfo("--from", "-", "--doctor", "--json", stdin=text.encode(), status=None)
        found = {each["id"]: each["severity"] for each in result.json["findings"]}
        self.assertEqual(found, expected)
        self.assertEqual(result.status, int("error" in expected.values()))
        for word in words:
            self.assertIn(word, json.dumps(result.json["findings"]))
        return result

    def test_a_sound_machine(self):
        self.check(AMD, {})

    def test_no_platform(self):
        self.check(NONE, {"no-device": "error"}, "no platform")
        self.check("ERROR: clGetPlatformIDs(-1001)\n", {"no-device": "error"})

    def test_a_platform_with_no_device(self):
        text = AMD.split("Number of devices")[0].replace("Red Compute", "AMD Accelerated Parallel")
        expected = {"no-device": "error", "platform-without-device": "warning"}
        self.check(text + "ERROR: clGetDeviceIDs(-1)\n", expected, "/dev/kfd")
        self.check(OLD, IDLE, "Idle Compute")
        self.check(text, {"report-incomplete": "warning"})

    def test_a_maker_s_platform_that_lacks_the_gpu_that_mesa_lists(self):
        self.add("rocm", NO_DEVICES + driver("AMD Accelerated Parallel Processing", "none"))
        for vendor, severity in ("AMD", "warning"), ("Intel", "note"):
            self.add("mesa", driver("Clover", "Card", vendor))
            self.check(self.clinfo().out, {"platform-without-device": severity})

    def test_an_fpga_emulator_is_no_accelerator(self):
        for name, expected in ("FPGA Emulation Device", {"only-cpu-devices": "warning"}), (
            "FPGA",
            {},
        ):
            self.add("fpga", driver("Gates", name, kind=0x8))
            self.check(self.clinfo().out, expected)

    def test_a_command_with_no_prompt_before_a_death(self):
        death = "LLVM ERROR: inconsistency in options\nAborted (core dumped)\n"
        self.check(f"clinfo\n{death}", {"driver-crashes": "error"})
        self.clinfo("--from", "-", "--doctor", stdin=f"blender\n{death}".encode(), status=2)

    def test_rocm_s_profiler_is_optional(self):
        line = "LoadLib(%s) failed: %s: cannot open shared object file\n"
        self.check(line % (("libhsa-amd-aqlprofile64.so",) * 2) + AMD, {})
        self.check(line % (("libother.so",) * 2) + AMD, {"library-dependency-missing": "note"})

    def test_only_cpu_devices(self):
        self.check(ON_CPU, {"only-cpu-devices": "warning", "platform-without-device": "warning"})
        self.check(ON_CPU[: ON_CPU.index("  Max compute")], {"report-incomplete": "warning"})
        self.check(LIST, IDLE)
        self.check("Platform #0: PoCL\n `-- Device #0: cpu-x\n", {"only-cpu-devices": "warning"})

    def test_a_failed_build(self):
        row = "  Preferred work group size multiple   <getWGsizes:1: create kernel : error -46>\n"
        log = "=== CL_PROGRAM_BUILD_LOG ===\nfatal error: cannot open file 'x-mesa-mesa3d.bc'\n"
        failed = {"kernel-build-fails": "error", "platform-without-device": "warning"}
        self.check(OLD.replace(KERNEL_ROW, log + row), failed, "cannot open file", "rusticl")
        early = "getWGsizes:1: build program : error -11\n" + KERNEL_ROW.replace(
            "32", "<detection failed>"
        )
        self.check(OLD.replace(KERNEL_ROW, early), failed, "CL_BUILD_PROGRAM_FAILURE")
        context = row.replace("create kernel : error -46", "create context : error -5")
        self.check(
            OLD.replace(KERNEL_ROW, context),
            {"driver-call-fails": "error", "platform-without-device": "warning"},
        )
        built = row.replace("create kernel : error -46", "get kernel info : error -30")
        self.check(OLD.replace(KERNEL_ROW, built), IDLE)

    def test_a_failed_build_in_the_peer_s_json(self):
        device = {
            "CL_DEVICE_NAME": "x",
            "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": "<f:1: build program : error -6>",
        }
        text = json.dumps({"platforms": [{}], "devices": [{"online": [device]}]})
        self.check(text, {"kernel-build-fails": "error"}, "CL_OUT_OF_HOST_MEMORY")

    def test_our_own_output_of_a_failing_driver(self):
        for fault, finding in {
            "clBuildProgram error -11": "kernel-build-fails",
            "CL_DEVICE_VENDOR abort": "driver-crashes",
        }.items():
            with self.machine(fault):
                self.add("mali", f"on {fault}\n{ODROID}")
                for flags in ([], ["--raw"], ["--json"]):
                    text = self.clinfo(*flags, status=None).out.encode()
                    result = self.clinfo("--from", "-", "--doctor", stdin=text, status=None)
                    self.assertIn(f"[{finding}]", result.out)
                    self.assertNotIn("[no-device]", result.out)

    def test_a_loader_older_than_the_platform(self):
        newer = OLD.replace("OpenCL 1.2 old", "OpenCL 3.0 old")
        self.check(newer, {"loader-older-than-platform": "warning", **IDLE}, "OpenCL 2.1", "3.0")
        self.check(OLD.replace("OpenCL 1.2 old", "OpenCL 2.1 old"), IDLE)
        self.check(newer.split("\nICD loader")[0], IDLE)

    def test_known_messages(self):
        cuda = "clinfo: /opt/cuda/libOpenCL.so.1: no version information available\n"
        self.check(cuda + AMD, {"loader-shadowed": "warning"}, "/opt/cuda")
        blob = "ERROR: The DDK is not compatible with any of the Mali GPUs on the system.\n"
        self.check(blob + NONE, {"mali-blob-mismatch": "error", "no-device": "error"})
        self.check(
            "beignet-opencl-icd: no supported GPU found\n" + AMD, {"gpu-unsupported": "note"}
        )
        self.check("/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory\n" + AMD, {})

    def test_a_crash_of_clinfo_and_of_another_program(self):
        death = "Segmentation fault (core dumped)\n"
        self.check(OLD.split(KERNEL_ROW)[0] + death, {"driver-crashes": "error"})
        self.check(AMD + death, {"driver-crashes": "warning"})
        self.check(f"{AMD}$ ./miner\n{death}", {})

    def test_a_clinfo_that_printed_nothing(self):
        linker = "clinfo: error while loading shared libraries: libOpenCL.so.1: cannot open shared "
        self.check(linker + "object file\n", {"loader-missing": "error"})
        self.check("me@box:~$ clinfo\nAborted (core dumped)\n", {"driver-crashes": "error"})
        for text in (b"$ ./miner\nAborted (core dumped)\n", b"$ clinfo\nclinfo: not found\n"):
            self.clinfo("--from", "-", "--doctor", stdin=text, status=2)

    def test_one_next_command_and_no_look_at_this_machine(self):
        self.add("cpu", CPU)
        log = self.write("calls.log", "")
        result = self.clinfo(
            "--from", "-", "--doctor", stdin=NONE.encode(), status=1, env={"MOCK_LOG": str(log)}
        )
        self.assertEqual(log.read_text(), "")
        self.assertNotRegex(result.out, "Debian|cpu.icd")
        command = result.out.split("run:\n")[1].splitlines()[0].split()
        self.assertEqual(command[0], "clinfo")
        report = self.clinfo(*command[1:], status=None).out.encode()
        self.assertEqual(
            self.clinfo("--from", "-", "--get", "name", stdin=report).out, "Sound CPU\n"
        )
