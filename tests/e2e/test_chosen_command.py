"""--select and -d with a command, which then sees only those devices."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from applications import system_loader
from harness import BUILD, CLINFO, CPU, driver
from programs import FFMPEG, GPU, REAL_CPU, ProgramTest

ID = ["--get", "id", "--get", "vendor-id"]
TWINS = "[device 0]\nCL_DEVICE_VENDOR_ID = 10\n[device 1]\nCL_DEVICE_VENDOR_ID = 11\n"


class Choosing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.add("gpu", driver("Zeta", "Zeta GPU", count=2, more=TWINS))
        self.add("cpu", CPU)

    def run_on(self, choice, *command, status=0, **options):
        return self.clinfo("--select", choice, "--", *command, status=status, **options)

    def test_only_the_chosen_devices_and_their_platforms_show(self):
        def check():
            shown = self.run_on("type=cpu", self.caller, "list", "null", "any")
            self.assertEqual(shown.out.splitlines(), ["Sound CPU", "CPU Platform", "Sound CPU"])
            self.assertEqual(shown.err, "")
            self.assertEqual(self.run_on("type=cpu", self.caller, "gpu", status=1).out, "")
            self.assertEqual(self.run_on("type=gpu", self.caller, "list").out, "Zeta GPU\n" * 2)

        self.each_loader(check)

    def test_twins_are_told_apart(self):
        listed = self.clinfo("--select", "type=gpu", *ID).out.splitlines()
        self.assertEqual(len(listed), 2)
        for number, vendor in map(str.split, listed):
            inner = self.clinfo("-d", number, "--", *CLINFO, *ID)
            self.assertEqual(inner.out.split(), ["0:0", vendor])
            self.assertEqual(self.clinfo("-d", number, "--", self.caller, "any").out, "Zeta GPU\n")

    def test_a_choice_within_a_choice(self):
        inner = [*CLINFO, "-d", "0:1", "--", *CLINFO, "--get", "vendor-id"]
        self.assertEqual(int(self.run_on("type=gpu", *inner).out, 0), 11)

    def test_the_doctor_takes_a_choice_for_no_fault(self):
        for choice in "type=cpu", "type=gpu":
            document = self.run_on(choice, *CLINFO, "--doctor", "--json").json
            self.assertEqual({each["severity"] for each in document["findings"]}, {"note"})
            self.assertNotIn("unset LD_AUDIT", str(document["findings"]))
            self.assertNotIn("failed", document["check_results"])

    def test_ignored_signals_stay_ignored(self):
        self.wrapper = ["bash", "-c", "trap '' CHLD; exec \"$@\"", "sh"]
        show = ["grep", "SigIgn", "/proc/self/status"]
        alone = self.execute([*self.wrapper, *show]).out
        for options in ["-d", "0:0"], ["--doctor", "--save", self.root / "saved.json"]:
            self.assertIn(alone, self.clinfo(*options, "--", *show).out)

    def test_a_child_obeys_however_it_is_started_without_the_variable(self):
        caller = bytes(self.caller)
        for start in (
            f"libc.system({caller + b' list'})",
            f"libc.popen({caller + b' list'}, b'w'); os.wait()",
            f"libc.execl({caller}, b'caller', b'list', None)",
            f"libc.execlp({caller}, b'caller', b'list', None)",
            f"libc.execle({caller}, b'caller', b'list', None, c_void_p.in_dll(libc, 'environ'))",
        ):
            with self.subTest(start):
                script = (
                    "import os; from ctypes import *; libc = CDLL(None); os.unsetenv('LD_AUDIT')"
                )
                shown = self.run_on("type=cpu", sys.executable, "-c", f"{script}; {start}")
                self.assertEqual(shown.out, "Sound CPU\n")

    def test_a_bundled_loader_obeys(self):
        self.write("opt/app/bundled/libOpenCL.so.1", system_loader().read_bytes())
        self.assertIn("bundled", self.execute(["ldd", self.caller]).out)
        self.assertEqual(self.run_on("type=cpu", self.caller, "list").out, "Sound CPU\n")

    def test_a_users_own_layer_and_preload_keep_working(self):
        layer = {"OPENCL_LAYERS": str(BUILD / "tests/liblayer.so")}
        crash = ["env", *(f"{name}={value}" for name, value in layer.items()), self.caller, "list"]
        self.run_on("type=cpu", *crash, status=-signal.SIGABRT)
        preload = f"LD_PRELOAD={BUILD}/tests/liblarge-tls.so"
        script = f"{self.caller} list; env | grep ^GLIBC_TUNABLES"
        shown = self.run_on("type=cpu", "env", preload, "sh", "-c", script, status=1)
        self.assertEqual((shown.out, shown.err), ("Sound CPU\n", ""))

    def test_streams_signals_and_status_are_the_commands(self):
        script = "cat; echo $$ >&2; ls /proc/$$/fd; grep -E '^(Sig[BI]|Tracer)' /proc/self/status"
        command = ["sh", "-c", f"{script}; exit 7"]
        process = subprocess.Popen(
            [*CLINFO, "--select", "type=cpu", "--", *command],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        out, err = process.communicate(b"typed\n")
        self.assertEqual((process.returncode, int(err)), (7, process.pid))
        self.assertEqual(out.decode(), self.execute(command, b"typed\n").out)
        self.run_on("type=cpu", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_a_child_that_outlives_the_command_obeys_and_then_nothing_is_left(self):
        later = self.root / "later"
        script = f"echo $LD_AUDIT; (sleep 0.3; {self.caller} list; echo end) >{later} 2>&1 &"
        library = Path(self.run_on("type=cpu", "sh", "-c", script).out.strip())
        deadline = time.monotonic() + 30
        while os.path.exists(library) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertFalse(os.path.exists(library))
        self.assertEqual(later.read_text(), "Sound CPU\nend\n")

    def test_with_no_matching_device_nothing_runs(self):
        self.assertEqual(self.run_on("name~Omega", "echo", "ran", status=1).out, "")
        missing = self.clinfo("-d", "0:0", "-d", "7:0", "--", "echo", "ran", status=1)
        self.assertEqual(missing.out, "")
        self.assertIn("there is no device 7:0", missing.err)
        self.assertIn("cannot run nothing", self.run_on("type=cpu", "nothing", status=127).err)

    def test_a_choice_that_cannot_be_put_into_force_is_refused(self):
        driver_opener = f"import ctypes; ctypes.CDLL('{self.root}/usr/lib/libgpu.so'); print('ran')"
        cases = {
            "linked statically": ["/sbin/ldconfig", "--version"],
            "by itself": ["/usr/bin/python3", "-c", driver_opener],
        }
        if (BUILD / "tests/narrow").exists():
            cases["32-bit x86"] = [BUILD / "tests/narrow"]
        if os.geteuid() == 0:
            os.chown(self.caller, 1, 1)
            self.caller.chmod(0o4755)
            cases["privileges"] = [self.caller, "list"]
        for reason, command in cases.items():
            with self.subTest(reason):
                refused = self.run_on("type=cpu", *command, status=2)
                self.assertRegex(refused.err, f"cannot choose devices .*{reason}")
                self.assertEqual(refused.out, "")

    def test_options_that_would_print_are_refused(self):
        for option in "--json", "--list", "--html":
            self.assertEqual(
                self.clinfo(option, "-d", "0:0", "--", "echo", "ran", status=2).out, ""
            )


class RealPrograms(ProgramTest):
    """Each would otherwise take the first device, or refuse to choose."""

    def setUp(self):
        super().setUp()
        self.forward(GPU, REAL_CPU)
        self.add("other", driver("Zeta", "Zeta GPU"))

    def on_cpu(self, *command):
        self.need(command[0])
        shown = self.clinfo("--select", "type=cpu", "--", *command)
        self.assertNotRegex(shown.out + shown.err, "Zeta|Simulated GPU")
        return shown.out + shown.err

    def test_the_peer(self):
        def check():
            names = re.findall(r"Device Name +(.*)", self.on_cpu("/usr/bin/clinfo"))
            self.assertEqual(set(names), {"Plain CPU"})
            self.assertGreater(len(names), 1, "the NULL platform's contexts have it too")

        self.each_loader(check)

    def test_pyopencl(self):
        script = "print(cl.create_some_context(False).devices, cl.Context().devices)"
        command = self.python("pyopencl as cl", script)
        self.each_loader(lambda: self.assertEqual(self.on_cpu(*command).count("Plain CPU"), 2))

    def test_clpeak(self):
        command = ["clpeak", "--kernel-latency"]
        self.each_loader(lambda: self.assertIn("Plain CPU", self.on_cpu(*command)))

    def test_ffmpeg(self):
        self.need("ffmpeg")
        self.assertIn("More than one matching device", self.execute(FFMPEG).err)
        self.each_loader(lambda: self.assertIn("frame=", self.on_cpu(*FFMPEG)))
