"""The doctor on drivers that are in none of its tables, from what they are seen to do."""

import os
import shutil
import unittest

from doctor import DoctorTest
from harness import BUILD, CLINFO, CPU, EMULATOR, MALI, NO_PLATFORM, ODROID, driver

ZEPHYR = driver("Zephyr", "Zephyr Z1", "Zephyr Labs")
NOISE = "".join(f"on load tries /nowhere/{name}\n" for name in ("z.conf", "libz9.so", ".zrc"))


class _Watching(DoctorTest):
    def zephyr(self, *needs, build="mock-icd"):
        faults = "".join(f"on clIcdGetPlatformIDsKHR {need}\n" for need in needs)
        return self.add("zephyr", NOISE + faults + ZEPHYR, "opt/zephyr/lib/libzcl.so", build)

    def closed(self, path, mode=0o000):
        self.obey_permissions()
        self.write(path, "").chmod(mode)
        return self.root / path


@unittest.skipIf(EMULATOR, "qemu-user has no ptrace")
class Touches(_Watching):
    def test_a_healthy_driver_s_misses_are_nothing_and_it_is_not_watched(self):
        self.zephyr()
        self.assertEqual(self.findings(), [])
        experiments = self.clinfo("--save", "-").json["facts"]["experiments"]
        self.assertEqual([(e["depth"], e.get("watched")) for e in experiments], [("kernel", None)])

    def test_a_node_that_is_closed(self):
        node = self.closed("dev/zephyr0")
        self.zephyr(f"opens {node}")
        self.finds("device-node-udev-rule", says=[str(node), "mode 0000", "owner "])
        self.assertNotIn("nowhere", self.said)

    def test_a_missing_file_that_it_read_on_after_is_no_cause(self):
        miss, fail = f"tries {self.root}/opt/zephyr/z1.bin", "error -1001"
        self.zephyr(miss, fail)
        self.finds("driver-file-missing", says="z1.bin")
        self.zephyr(miss, f"reads {self.write('opt/zephyr/generic.bin', '')}", fail)
        self.assertNotIn("driver-file-missing", [each["id"] for each in self.findings()])

    def test_physical_memory(self):
        self.zephyr(f"opens {self.closed('dev/mem')}")
        self.finds("device-node-error", says=["dev/mem", "as root"])

    def test_a_node_that_is_missing(self):
        self.zephyr(f"opens {self.root}/dev/zephyr0")
        self.finds("device-node-missing", says="dev/zephyr0")
        self.write(".dockerenv", "")
        self.finds("container-lacks-device", says="--device /dev/zephyr0")

    def test_a_missing_node_beside_a_working_device_only_means_no_hardware(self):
        self.zephyr(f"opens {self.root}/dev/zephyr0")
        self.add("cpu", CPU)
        self.finds("driver-without-hardware", "note", "dev/zephyr0")

    def test_a_mali_blob_in_a_container_that_shows_no_hardware(self):
        self.add("mali", f"on clIcdGetPlatformIDsKHR opens {self.root}/dev/mali0\n{ODROID}", MALI)
        self.write(".dockerenv", "")
        self.finds("container-lacks-device", says="--device /dev/mali0")

    def test_a_refused_ioctl(self):
        self.zephyr(f"controls {self.write('dev/zephyr0', '')}")
        self.finds("kernel-driver-refuses", says=["ioctl 0x8000", "dev/zephyr0"])

    def test_a_file_that_is_missing_is_a_guess(self):
        self.zephyr(f"reads {self.root}/opt/zephyr/share/z1.fw")
        self.finds("driver-file-missing", says=["z1.fw", "probably"])

    def test_a_missing_file_that_it_reads_on_after_is_not_blamed(self):
        self.zephyr(f"reads {self.write('etc/zephyr.conf', '')}", "error -1001")
        self.finds("no-device", says=f"the latest first: {self.root}/etc/zephyr.conf")

    def test_a_file_that_it_found_in_another_folder_is_not_blamed(self):
        own, local = self.write("opt/zephyr/z1.fw", ""), self.root / "usr/local/z1.fw"
        self.zephyr(f"reads {own}", f"tries {local}", "error -1001")
        self.finds("no-device")
        self.assertNotIn(str(local), self.said)

    def test_a_file_that_may_not_be_read(self):
        self.zephyr(f"reads {self.closed('etc/zephyr/licence')}")
        self.paste(self.finds("driver-file-denied", says=["licence", "mode 0000"]))
        self.is_healthy()

    def test_a_library_that_is_loaded_at_run_time(self):
        self.zephyr("loads libzcompiler.so.3")
        self.finds("library-dependency-missing", says="libzcompiler.so.3")
        self.install("opt/zephyr/lib/compiler/libzcompiler.so.3", "")
        self.mends("library-dependency-missing", ["Zephyr Z1"], says="lib/compiler")

    def test_libraries_in_two_far_folders_and_then_one_of_another_release(self):
        self.zephyr("loads libzfront.so.1", "loads libzback.so.1", "loads libztext.so.5")
        self.install("opt/zephyr/tools/2.1/lib/x64/libzfront.so.1", "")
        self.install("usr/local/lib/libzback.so.1", "")
        self.install("usr/lib/libztext.so.6", "")
        first, second, third = self.findings()
        self.assertIn("tools/2.1/lib/x64", first["fix"]["commands"][0])
        self.assertRegex(second["fix"]["commands"][0], "usr/local/lib:.*lib/x64")
        self.assertIn(f"there is only {self.root}/usr/lib/libztext.so.6", third["evidence"])

    def test_a_library_that_is_sought_at_one_path(self):
        self.zephyr(f"loads {self.root}/opt/zephyr/lib32/libzcore.so.2")
        self.finds("library-dependency-missing", says="opt/zephyr/lib32/libzcore.so.2")
        self.install("opt/zephyr/lib64/libzcore.so.2", "")
        self.paste(self.finds("library-dependency-missing", says="ln -s"))
        self.assertNotIn("linker", self.said)
        self.is_healthy()

    def test_what_a_library_that_is_loaded_at_run_time_needs(self):
        outer = self.write("opt/zephyr/lib/libouter.so", (BUILD / "tests/libouter.so").read_bytes())
        self.zephyr(f"loads {outer}")
        self.finds("library-dependency-missing", says=f"libinner.so is needed by {outer}")

    def test_a_library_that_windows_provides_to_wsl(self):
        self.zephyr(f"loads {self.root}/usr/lib/wsl/drivers/z.inf/libzhelper.so")
        self.finds("library-dependency-missing", says="install the package")
        self.write("proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n")
        self.finds("library-dependency-missing", says="driver in Windows")

    def test_a_copy_that_others_can_write_is_named_and_not_run(self):
        self.zephyr("loads libzback.so.1")
        self.install("usr/local/lib/libzback.so.1", "on load abort\n").chmod(0o666)
        self.finds("library-dependency-missing", says="usr/local/lib")

    def test_a_driver_that_opens_its_node_has_its_hardware(self):
        self.add("cpu", CPU)
        self.zephyr(f"opens {self.write('dev/zephyr0', '')}", "error -1001")
        self.write("dev/kmsg", "3,1,1000,-;zephyr: the core does not answer\n")
        self.finds("driver-reports-error", "warning", ["dev/zephyr0", "does not answer"])

    def test_without_ptrace(self):
        self.zephyr(f"opens {self.closed('dev/zephyr0')}")
        self.deny_ptrace()
        self.finds("no-device", says="ptrace is denied")
        self.zephyr("loads libzcompiler.so.3")
        self.finds("library-dependency-missing", says="libzcompiler.so.3")

    def test_no_function_of_the_c_library_is_replaced_for_the_drivers(self):
        exported = self.execute(["nm", "-D", "--defined-only", CLINFO[-1]]).out
        self.assertNotRegex(exported, r" T (open|openat|fopen|ioctl|access)\n")

    def test_what_it_says_under_a_debug_variable_that_its_file_names(self):
        self.zephyr("explains the board's clock failed to lock", "error -1001")
        self.finds("no-device", says=["MOCK_DEBUG=1", "its driver says: the board's clock"])
        self.add("cpu", CPU)
        self.zephyr("stderr error: the licence has expired", "error -1001")
        self.finds("driver-reports-error", "note", "licence has expired")


class Environment(_Watching):
    def setUp(self):
        super().setUp()
        self.env.update({f"OTHER_{number}": "x" for number in range(40)}, API_TOKEN="hunter2")

    def test_a_variable_that_nobody_has_heard_of(self):
        self.zephyr("unless ZQ_MASK")
        self.env["ZQ_MASK"] = "0"
        self.mends("variable-hides-devices", ["Zephyr Z1"], says="unset ZQ_MASK")
        saved = (self.folder / "diagnosis.json").read_text()
        self.assertNotRegex(saved, "hunter2|API_TOKEN|OTHER_")

    def test_one_that_breaks_beside_one_that_is_needed(self):
        self.zephyr("needs ZQ_HOME=/opt", "unless AQ_MASK")
        self.env.update(AQ_MASK="0", ZQ_HOME="/opt")
        self.mends("variable-hides-devices", ["Zephyr Z1"], says="unset AQ_MASK")

    def test_a_driver_that_fails_only_at_first_has_no_variable_blamed(self):
        self.zephyr(f"warms-up {self.root}/tries")
        # It comes right in each of the doctor's experiments in turn.
        for earlier in range(8):
            self.write("tries", "." * earlier)
            self.assertNotRegex(str(self.findings()), "variable-|file-missing", earlier)

    def test_a_setting_that_the_driver_asks_for_is_tried(self):
        self.zephyr("stderr not enabled; set ZQ_ENABLE=all.", "needs ZQ_ENABLE=all")
        self.mends("driver-needs-variable", ["Zephyr Z1"], says="export ZQ_ENABLE=all")
        self.zephyr("stderr error: set ZQ_ENABLE=all.", "error -1001")
        self.finds("no-device")

    def test_a_preloaded_library(self):
        self.zephyr()
        self.simulate(DLOPEN="libzcl", DLERROR="cannot allocate memory in static TLS block")
        bad = self.env["LD_PRELOAD"]
        self.env["LD_PRELOAD"] = f"{BUILD}/tests/libinner.so:{bad}"
        self.mends("variable-breaks-driver", ["Zephyr Z1"], says=f"the entry {bad} of LD_PRELOAD")

    def libraries(self, folder, inner):
        shutil.copy(BUILD / "tests/libouter.so", self.make_directory(folder))
        shutil.copy(BUILD / f"tests/lib{inner}.so", self.root / folder / "libinner.so")
        return self.root / folder

    def test_an_old_copy_of_a_library_that_loads(self):
        self.zephyr("calls newer_function", build="mock-needy")
        old, new = self.libraries("opt/old", "inner-stale"), self.libraries("opt/new", "inner")
        self.env["LD_LIBRARY_PATH"] = f"/nowhere:{old}:{new}"
        self.mends(
            "library-shadowed", ["Zephyr Z1"], says=[f"{old}/libinner.so", f"take {old} out"]
        )
        self.env["LD_LIBRARY_PATH"] = f"{new}:{old}"
        self.is_healthy()

    def test_stacked_causes_come_out_in_order(self):
        self.zephyr("unless ZQ_MASK", f"opens {self.closed('dev/zephyr0')}")
        self.env["ZQ_MASK"] = "0"
        (self.root / "etc/OpenCL/vendors/zephyr.icd").rename(
            self.root / "etc/OpenCL/vendors/zephyr"
        )
        self.assertEqual(
            [each["id"] for each in self.findings()],
            ["icd-wrong-suffix", "variable-hides-devices", "device-node-udev-rule"],
        )

    def test_a_file_in_the_home_folder(self):
        self.env["HOME"] = str(self.make_directory("home"))
        self.zephyr("chokes-on .zephyrrc")
        self.is_healthy()
        self.write("home/.zephyrrc", "junk")
        self.mends("home-file-breaks-driver", ["Zephyr Z1"], says=".zephyrrc")

    def test_a_temporary_folder_that_cannot_be_written(self):
        self.zephyr("writes-in TMPDIR")
        self.env["TMPDIR"] = "/dev/null"
        self.finds("folder-unwritable", says="TMPDIR", verified=True)


class NoFalseAlarms(_Watching):
    def test_a_wrapper_that_hands_on_another_library_s_platform(self):
        library = self.wrap("Vivante" + "OpenCL", ZEPHYR)
        self.assertEqual(self.findings(), [])
        next((self.root / "etc/OpenCL/vendors").iterdir()).unlink()
        self.finds("driver-not-registered", says=str(library), verified=True)
        self.clinfo("--fix", "--yes")
        self.assertEqual(self.device_names(), ["Zephyr Z1"])

    def test_a_wrapper_that_cannot_be_asked_twice_which_platform_is_its_own(self):
        self.wrap("Vivante" + "OpenCL", ZEPHYR)
        self.env["WRAPPER_ONCE"] = "1"
        self.assertEqual(self.findings(), [])
        self.assertIn("VivanteOpenCL.icd: Zephyr", self.checked)

    def test_what_is_seen_outranks_the_model_of_the_linker(self):
        for name, path, variable in (
            ("libx.so", "opt/x/libx.so", lambda: f"{self.root.name}/opt/x"),
            ("libx.so", "../libx.so", lambda: ":"),
            ("{root}/opt/$PLATFORM/libx.so", "opt/{machine}/libx.so", lambda: ""),
            ("libx.so", "opt/{lib}/libx.so", lambda: f"{self.root}/opt/$LIB"),
        ):
            with self.machine(path):
                trace = self.execute(
                    ["true"], env={"LD_DEBUG": "libs", "LD_LIBRARY_PATH": "/1/$LIB/2/$PLATFORM/3"}
                ).err
                lib, machine = trace.split("/1/")[1].split("/3")[0].split("/2/")
                self.install(path.format(lib=lib, machine=machine), CPU)
                self.register("x", name.format(root=self.root))
                self.env["LD_LIBRARY_PATH"] = variable()
                self.assertEqual(self.findings(), [])

    def test_another_root_does_not_see_this_machine_s_libraries(self):
        self.register("x", "libjson-c.so.5")
        (found,) = self.clinfo("--save", "-").json["host"]["drivers"]
        self.assertNotIn("resolves_to", found)


class Kernels(_Watching):
    def test_a_wrong_result(self):
        self.add("cpu", CPU)
        self.add("zephyr", "on clEnqueueNDRangeKernel silent\n" + ZEPHYR)
        self.finds("kernel-run-fails", says="Zephyr Z1")
        self.assertIn("on 1 of 2 devices", self.checked)

    def test_a_crash_or_an_error_at_launch(self):
        for fault, says in (("segfault", "Segmentation"), ("error -5", "CL_OUT_OF_RESOURCES")):
            self.add("zephyr", f"on clEnqueueNDRangeKernel {fault}\n{ZEPHYR}")
            self.finds("kernel-run-fails", says=says)

    def test_no_problems_found_means_that_a_kernel_ran(self):
        self.add("zephyr", ZEPHYR + "[device 0]\nCL_DEVICE_COMPILER_AVAILABLE = 0\n")
        self.finds("kernel-not-run", "warning")
        self.add("zephyr", ZEPHYR + "[copy of device]\nCL_DEVICE_AVAILABLE = 0\n")
        self.assertEqual(self.clinfo("--doctor", "--json").json["health"], "unknown")
        self.add("zephyr", ZEPHYR)
        self.assertIn("No problems found", self.clinfo("--doctor").out)
        plain = self.clinfo("--json").out.encode()
        self.assertNotIn("No problems", self.clinfo("--doctor", "--from", "-", stdin=plain).out)

    def test_progress_shows_only_on_a_terminal(self):
        self.add("zephyr", NO_PLATFORM + ZEPHYR)
        self.assertIn("watching a driver", self.in_terminal("--doctor")[1])
        self.assertEqual(self.clinfo("--doctor", status=1).err, "")


class Layers(_Watching):
    def test_a_layer_that_crashes(self):
        if "TEST_CONDA_PREFIX" not in os.environ:
            self.skipTest("TEST_CONDA_PREFIX does not name a prefix with ocl-icd 2.3.2 or later")
        shutil.copy(f"{os.environ['TEST_CONDA_PREFIX']}/lib/libOpenCL.so.1", self.folder)
        self.env["LD_LIBRARY_PATH"] = str(self.folder)
        self.add("pocl", CPU)
        self.write("etc/OpenCL/layers/trace.lay", f"{BUILD}/tests/liblayer.so\n")
        # ocl-icd never closes the folder of layers.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"
        self.env["LAYER_SOUND"] = "1"
        self.is_healthy()
        del self.env["LAYER_SOUND"]
        self.mends("layer-fails", ["Sound CPU"], says="trace.lay")
        self.assertNotIn("pocl.icd", self.said)

    def test_one_that_a_variable_names(self):
        self.add("pocl", CPU)
        self.env["OPENCL_LAYERS"] = f"{BUILD}/tests/liblayer.so"
        commands = self.finds("variable-misdirects-loader", says="liblayer.so", verified=True)
        self.paste(commands, then=[*CLINFO, "--require", "type=cpu"])
