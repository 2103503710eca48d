"""The doctor on drivers that crash, hang, are slow, or work only at times."""

import json
import unittest

from doctor import NO_DEVICES, DoctorTest
from harness import BUILD, CPU, EMULATOR, driver

ZEPHYR = driver("Zephyr", "Zephyr Z1", "Zephyr Labs")
PATH = "opt/zephyr/lib/libzcl.so"
needs_ptrace = unittest.skipIf(EMULATOR, "qemu-user has no ptrace")


class _Failures(DoctorTest):
    def zephyr(self, *faults):
        return self.add("zephyr", "".join(f"on {fault}\n" for fault in faults) + ZEPHYR, PATH)

    def experiments(self):
        return json.loads((self.folder / "diagnosis.json").read_text())["facts"].get(
            "experiments", []
        )


@needs_ptrace
class CrashSites(_Failures):
    def crasher(self, path):
        return self.write(path, (BUILD / "tests/libcrasher.so").read_bytes())

    def test_an_optional_library_of_the_driver_is_moved_away(self):
        image = self.crasher("opt/zephyr/lib/libimage.so.1.2")
        link = image.with_name("libimage.so.1")
        link.symlink_to(image.name)
        self.zephyr(
            f"clGetDeviceIDs tries-loading {self.root}/opt/zephyr/lib/libprofile.so",
            f"clGetDeviceIDs tries-loading {link}",
        )
        self.mends("driver-crashes", ["Zephyr Z1"], says=f"the crash is in {image}")
        self.assertNotIn("libprofile", self.said)
        self.assertTrue(image.with_name(f"disabled-{image.name}").exists())

    def test_a_library_of_the_system_is_named_and_left_in_place(self):
        shared = self.crasher("usr/lib/libshared.so.1")
        self.zephyr(f"clGetDeviceIDs tries-loading {shared}")
        commands = self.finds("driver-crashes", says=f"the crash is in {shared}")
        self.assertNotIn("libshared", "".join(commands))

    def test_a_library_that_it_cannot_do_without_is_named_and_left_in_place(self):
        core = self.crasher("opt/zephyr/lib/libcore.so.1")
        self.zephyr(
            f"clGetDeviceIDs tries-loading {self.root}/opt/zephyr/lib/libprofile.so",
            f"clGetDeviceIDs loads {core}",
        )
        commands = self.finds("driver-crashes", says=f"the crash is in {core}", verified=True)
        self.assertRegex("".join(commands), r"^sudo mv \S+/zephyr.icd \S+$")


class SettingAside(_Failures):
    def test_the_only_driver_can_be_set_aside_but_not_by_fix(self):
        self.zephyr("load segfault")
        before = self.snapshot()
        self.clinfo("--fix", "--yes", status=1)
        self.assertEqual(self.snapshot(), before)
        self.paste(self.finds("driver-crashes", says="instead of failing", verified=True))
        self.assertEqual(self.clinfo("--json", status=None).json.get("failures", []), [])

    @needs_ptrace
    def test_also_when_the_cause_is_known(self):
        self.add("cpu", CPU)
        self.zephyr(
            "load stderr cannot open libz1.so",
            f"load tries-loading {self.root}/opt/zephyr/lib/libz1.so",
            "load abort",
        )
        self.mends("library-dependency-missing", ["Sound CPU"], says="libz1.so")

    def test_not_one_that_crashes_only_in_a_rare_query(self):
        self.zephyr("CL_DEVICE_LOCAL_MEM_SIZE abort")
        self.assertEqual(self.finds("driver-crashes", "warning"), [])


class Hangs(_Failures):
    def test_a_hang_is_set_aside_and_the_others_go_on(self):
        self.add("cpu", CPU)
        self.zephyr("clGetDeviceIDs hang")
        self.env["CLINFO_TIMEOUT"] = "0.5"
        self.mends("driver-hangs", ["Sound CPU"])

    def test_a_busy_build_ran_out_of_time_and_is_not_searched(self):
        for place in "clBuildProgram", "clEnqueueNDRangeKernel":
            with self.machine(place):
                self.zephyr(f"{place} computes 600000")
                commands = self.finds(
                    "timeout-too-short", says="time ran out", flags=["--timeout", "1"]
                )
                self.assertEqual(commands, [])
                self.assertNotIn("reinstall", self.said)
                self.assertLessEqual(len(self.experiments()), 1)

    def test_the_hint_stops_and_guesses_nothing(self):
        self.zephyr("clGetDeviceIDs sleep 3000", "clGetDeviceIDs error -1")
        screen = self.in_terminal("-l")[1]
        self.assertIn("stopped after 5 s; clinfo --doctor completes it", screen)
        self.assertNotIn("error", screen)


@needs_ptrace
class HomeFiles(_Failures):
    def setUp(self):
        super().setUp()
        self.home = self.make_directory("home")
        self.env["HOME"] = str(self.home)
        for name in ".z/good", ".z/bad", ".z/worse":
            self.write(f"home/{name}", name)

    def test_only_the_files_whose_moving_was_tried_are_blamed(self):
        self.zephyr(f"load tries {self.home}/.z/good", "clGetDeviceIDs chokes-on .z/bad")
        self.mends("home-file-breaks-driver", ["Zephyr Z1"], says=".z/bad")
        self.assertNotIn("good", self.said)

    def test_a_second_bad_file_is_found_too(self):
        self.zephyr(
            f"load tries {self.home}/.z/good",
            "clGetDeviceIDs chokes-on .z/bad",
            "clGetDeviceIDs chokes-on .z/worse",
        )
        self.mends("home-file-breaks-driver", ["Zephyr Z1"], says=[".z/bad", ".z/worse"])
        self.assertNotIn("good", self.said)

    def test_a_file_that_it_merely_reads_is_not_blamed(self):
        self.zephyr(f"load tries {self.home}/.z/good", "clGetDeviceIDs error -1")
        before = self.snapshot()
        self.finds("no-device")
        self.assertEqual(self.snapshot(), before)


@needs_ptrace
class CompilersFiles(_Failures):
    """The mock's build log says that it cannot open simulated.bc."""

    def setUp(self):
        super().setUp()
        self.sought = self.root / "usr/lib/clang/14/simulated.bc"
        self.zephyr(f"clBuildProgram reads {self.sought}")

    def test_one_that_lies_elsewhere_is_linked(self):
        found = self.write("usr/share/clc/simulated.bc", "")
        self.paste(self.finds("kernel-build-fails", says=[str(self.sought), str(found.parent)]))
        self.is_healthy()

    def test_a_copy_that_others_can_change_is_not_linked(self):
        self.write("usr/share/clc/simulated.bc", "").chmod(0o666)
        self.assertEqual(self.finds("kernel-build-fails", says="other users"), [])

    def test_one_that_is_nowhere_is_said_to_be_so(self):
        commands = [c for each in self.findings() for c in each["fix"]["commands"]]
        self.assertIn("simulated.bc is in none of the usual places", str(self.findings()))
        self.assertNotIn("ln -s", "".join(commands))


class TheCLibrary(_Failures):
    def test_it_is_never_to_be_replaced(self):
        library = self.zephyr()
        if b"GLIBC_2." not in library.read_bytes():
            self.skipTest("this C library has no symbol versions")
        library.write_bytes(library.read_bytes().replace(b"GLIBC_2.", b"GLIBC_9."))
        commands = self.finds("library-dependency-too-old", says="leave the C library as it is")
        self.assertEqual(commands, [])


class Workers(_Failures):
    def test_a_healthy_gpu_s_driver_is_loaded_twice(self):
        """Once for the listing and once for the kernel, whatever stands beside it."""
        log = self.root / "loads"
        self.add_nvidia(f"on load warms-up {log}\n", nodes="nvidiactl nvidia-uvm nvidia0")
        for name, machine in ("cpu", CPU), ("MesaOpenCL", NO_DEVICES + ZEPHYR):
            self.add(name, machine)
            log.write_text("8 before")
            self.is_healthy()
            self.assertEqual(log.read_text(), "8 before..")

    def test_a_device_for_one_process_is_not_taken_for_a_flaky_one(self):
        self.zephyr(f"clCreateContext holds {self.root}/lock", "clGetDeviceIDs unless ZQ_MASK")
        self.env["ZQ_MASK"] = "0"
        self.mends("variable-hides-devices", ["Zephyr Z1"])
