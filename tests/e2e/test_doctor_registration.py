"""The doctor on the loader, and on what is registered with it."""

import errno
import os
import shutil

from doctor import NO_DEVICES, NVIDIA, RADEON, DoctorTest
from harness import CPU, MALI, ODROID, VENDORS


class Registration(DoctorTest):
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
        for part, mode in ((MALI, 0o646), ("usr/lib", 0o775), ("elsewhere", 0o1777)):
            with self.machine(part):
                library = self.install(MALI, ODROID)
                if part == "elsewhere":
                    library.unlink()
                    library.symlink_to(self.install("elsewhere/real.so", ODROID))
                (self.root / part).chmod(mode)
                self.finds("driver-not-registered", says="others can write")
                self.assertEqual(self.calls("--doctor", status=1), [])

    def test_a_link_that_others_can_redirect_is_never_followed(self):
        library = self.install(MALI, ODROID)
        hop = self.make_directory("elsewhere") / "hop"
        hop.symlink_to(self.install("safe/real.so", ODROID))
        hop.parent.chmod(0o777)
        library.unlink()
        library.symlink_to(hop)
        self.finds("driver-not-registered", says="others can write")
        self.assertEqual(self.calls("--doctor", status=1), [])

    def test_what_another_account_owns_is_never_run(self):
        if os.geteuid():
            self.skipTest("only root can give a file away")
        for part in (MALI, "usr/lib"):
            with self.machine(part):
                self.install(MALI, ODROID)
                os.chown(self.root / part, 12345, 0)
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


class Loader(DoctorTest):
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
        self.mends("loader-replaced", ["Sound CPU", *["Mali-T628"] * 2], says=str(blob))

    def test_a_variable_that_misdirects(self):
        for name in ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"):
            with self.machine(name):
                self.add("cpu", CPU)
                self.env[name] = str(self.root / "nowhere")
                self.mends("variable-misdirects-loader", ["Sound CPU"], says=f"unset {name}")

    def test_a_list_where_one_folder_belongs(self):
        folder = self.write(
            "usr/share/OpenCL/vendors/x.icd", f"{self.install('x.so', CPU)}\n"
        ).parent
        self.env["OCL_ICD_VENDORS"] = f"{self.root / VENDORS}:{folder}"
        self.mends("variable-misdirects-loader", ["Sound CPU"], says="holds a list")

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


class KhronosLoader(DoctorTest):
    def test_its_own_rules(self):
        self.use_khronos_loader()
        self.write(f"{VENDORS}/x.icd", f"{self.install('opt/x.so', CPU)}\n\n")
        self.mends("icd-malformed", ["Sound CPU"], says="one line")
        self.env["OCL_ICD_DEFAULT_PLATFORM"] = "0"
        self.finds("variable-ignored", "note", "Khronos")
        self.env["OCL_ICD_VENDORS"] = str(self.root / VENDORS / "x.icd")
        self.mends("variable-misdirects-loader", ["Sound CPU"])
