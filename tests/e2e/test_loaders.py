"""The doctor on what stands in the loader's place, and on loaders that are themselves at fault."""

import shutil

from applications import system_loader
from doctor import DoctorTest
from harness import BUILD, CLINFO, CPU, ODROID, driver

RECENT = "on load icd-2\n" + driver("Recent", "Recent GPU")


class Interceptors(DoctorTest):
    def setUp(self):
        super().setUp()
        self.add("cpu", CPU)
        self.env["INTERCEPTOR_LOADER"] = str(system_loader())

    def test_oclgrind_gets_the_credit_for_its_device(self):
        if not shutil.which("oclgrind"):
            self.skipTest("oclgrind is not installed")
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0:new_delete_type_mismatch=0"
        self.wrapper = ["oclgrind"]
        self.finds("calls-intercepted", "note", "liboclgrind-rt.so answers", verified=True)
        self.assertNotIn("cpu.icd", self.checked)

    def test_one_that_hides_a_gpu_is_an_error(self):
        self.add("mali", ODROID)
        self.env["LD_PRELOAD"] = str(self.install("opt/libsimulator.so", CPU, "mock-vendor"))
        self.mends("calls-intercepted", ["Sound CPU", *["Mali-T628"] * 2], says="libsimulator.so")

    def test_one_from_ld_so_preload(self):
        library = self.install("opt/libsimulator.so", driver("Own", "Simulator"), "mock-vendor")
        listed = self.write("upper/ld.so.preload", f"{library}\n").parent
        self.wrapper = self.with_mounts(f"mount -t overlay -o lowerdir={listed}:/etc none /etc")
        self.assertEqual(self.finds("calls-intercepted", "note", "/etc/ld.so.preload"), [])
        self.assertNotIn("cpu.icd", self.checked)

    def test_a_tracer_leaves_the_drivers_their_devices(self):
        tracer = self.write("opt/libOpenCL.so.1", (BUILD / "tests/libinterceptor.so").read_bytes())
        for name, value in (("LD_PRELOAD", tracer), ("LD_LIBRARY_PATH", tracer.parent)):
            with self.subTest(name):
                self.env[name] = str(value)
                (note,) = self.findings()
                del self.env[name]
                self.assertEqual((note["id"], note["severity"]), ("calls-intercepted", "note"))
                self.assertIn(f"{tracer} takes", note["summary"])
                self.assertIn("cpu.icd: CPU Platform", self.checked)

    def test_a_preloaded_loader_or_other_library_is_none(self):
        self.env["LD_PRELOAD"] = f"{system_loader()} {BUILD}/tests/libinner.so"
        self.assertEqual(self.findings(), [])


class UnusableLoader(DoctorTest):
    def setUp(self):
        super().setUp()
        self.broken = self.write("lib/libOpenCL.so.1", "junk")
        self.env["LD_LIBRARY_PATH"] = str(self.broken.parent)

    def test_it_is_set_aside(self):
        self.add("cpu", CPU)
        self.mends("loader-unusable", ["Sound CPU"], says=f"set {self.broken} aside")
        self.assertEqual((self.root / "lib/libOpenCL.so.1.disabled").read_text(), "junk")

    def test_what_was_tried_in_vain_is_not_printed(self):
        self.assertEqual(self.finds("loader-unusable", says=f"set {self.broken} aside"), [])

    def test_a_vendor_s_library_is_never_moved(self):
        self.add("cpu", CPU)
        self.install("lib/libOpenCL.so.1", ODROID, "mock-needy")
        self.mends("loader-unusable", ["Sound CPU"], says="libouter.so")
        self.assertTrue(self.broken.exists())


class DefectiveRelease(DoctorTest):
    """The system's ocl-icd stands in for 2.3.3, under that number, and the mock for its crash."""

    def use_release(self, version):
        own = self.clinfo("--json").json["icd_loader"]["CL_ICDL_VERSION"]
        if len(own) != len(version):
            self.skipTest("the system's loader cannot be given that number")
        patched = system_loader().read_bytes().replace(f"{own}\0".encode(), f"{version}\0".encode())
        self.env["LD_LIBRARY_PATH"] = str(self.write("lib/libOpenCL.so.1", patched).parent)

    def test_a_warning_needs_no_crash(self):
        self.use_release("2.3.3")
        self.add("recent", RECENT)
        self.add("cpu", CPU)
        self.assertEqual(self.finds("loader-defective", "warning", "2.3.4"), [])

    def test_near_misses(self):
        for release, drivers in (
            ("2.3.4", [RECENT, CPU]),
            ("2.3.3", [RECENT]),
            ("2.3.3", [ODROID, CPU]),
        ):
            with self.machine(release):
                self.use_release(release)
                for number, machine in enumerate(drivers):
                    self.add(f"d{number}", machine)
                self.is_healthy()

    def test_a_crash_sets_no_driver_aside(self):
        for call in ("clGetDeviceIDs", "CL_DEVICE_NAME", "clEnqueueNDRangeKernel"):
            with self.machine(call):
                self.use_release("2.3.3")
                self.add("recent", f"on {call} clash\n{RECENT}")
                self.add("cpu", f"on load mark\n{CPU}")
                self.assertEqual(self.finds("loader-defective", says="works by itself"), [])
                self.assertIn("right result on 2 of 2", self.checked)

    def test_a_driver_s_own_crash_is_still_its_own(self):
        self.use_release("2.3.3")
        self.add("recent", RECENT)
        self.add("cpu", f"on clEnqueueNDRangeKernel segfault\n{CPU}")
        self.finds("loader-defective", "warning", also=["kernel-run-fails"])

    def test_the_bypass_asks_such_a_driver_for_its_functions(self):
        deaf = system_loader().read_bytes().replace(b"OCL_ICD_VENDORS", b"OLD_ICD_VENDORS")
        self.env["LD_LIBRARY_PATH"] = str(self.write("old/libOpenCL.so.1", deaf).parent)
        library = self.install("opt/librecent.so", RECENT.replace("icd-2", "icd-2 empty"))
        result = self.execute([*CLINFO[:-1], BUILD / "tests/run-trial", f"library={library}"])
        self.assertEqual(result.out, "device Recent GPU\n", result.err)


class LostWorkers(DoctorTest):
    def test_a_death_that_the_listing_did_not_meet(self):
        for place in ("load", "clGetDeviceIDs", "CL_PLATFORM_NAME", "CL_DEVICE_NAME"):
            with self.machine(place):
                # Only the workers that run a kernel have this variable.
                self.add("cpu", f"on {place} aborts-with POCL_KERNEL_CACHE\n{CPU}")
                errors = [each for each in self.findings() if each["severity"] == "error"]
                self.assertEqual(len(errors), 1, errors)
                self.assertIn("Aborted", "".join(errors[0]["evidence"]))
