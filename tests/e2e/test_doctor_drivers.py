"""The doctor on drivers that do not load, or that fail."""

import glob
import shutil
from pathlib import Path

from doctor import DoctorTest
from harness import BUILD, CLINFO, CPU, ODROID, REAL

# The start of a library for a CPU that none of the tests runs on.
RISCV = b"\x7fELF\2\1\1" + bytes(9) + b"\3\0\xf3\0" + bytes(200)


class Libraries(DoctorTest):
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
        self.mends("library-dependency-missing", ["Sound CPU"], says="and ldconfig")
        shutil.copy(BUILD / "tests/libinner-old.so", self.root / "libs/libinner.so")
        self.finds("library-dependency-too-old", says="INNER_2")

    def test_a_dependency_that_is_loaded_at_run_time(self):
        self.add_rocm()
        (self.root / "opt/rocm/lib/libamd_comgr.so.2").unlink()
        self.finds("library-dependency-missing", says="sudo apt install libamd-comgr2")

    def test_other_reasons_not_to_load(self):
        library = self.add("x", CPU)
        sound = library.read_bytes()
        library.write_bytes(sound[:8] + b"\x63" + sound[9:])
        self.finds("library-load-fails", says="ABI version")
        library.write_bytes(sound)
        error = "cannot enable executable stack as shared object requires"
        self.simulate(DLOPEN="libx.so", DLERROR=error)
        self.finds("library-executable-stack", says=error)

    def test_not_an_icd(self):
        self.add("x", CPU, build="mock-not-icd")
        self.finds("library-not-icd", says="clIcdGetPlatformIDsKHR")
        self.add("x", CPU + "CL_PLATFORM_EXTENSIONS = cl_other\n")
        self.mends("library-not-icd", ["Sound CPU"], says="cl_khr_icd")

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


class RealDrivers(DoctorTest):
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


class BrokenPocl(DoctorTest):
    def setUp(self):
        super().setUp()
        self.add_real("pocl")

    def test_without_the_c_library_s_development_files(self):
        # An overlay's whiteout is a character device 0:0.
        folder = Path(glob.glob(REAL["pocl"])[0]).parent
        self.wrapper = self.with_mounts(
            f"mkdir -p over; mount -t tmpfs none over; cd over; mkdir up work;"
            "for f in crti.o crtn.o libc.so libm.so libm.a libc.a; do mknod up/$f c 0 0; done;"
            f"mount -t overlay none -o lowerdir={folder},upperdir=up,workdir=work {folder}; cd .."
        )
        self.finds("kernel-build-fails", says=["cannot find", "sudo apt install libc6-dev"])

    def test_one_experiment_s_cached_kernel_does_not_mislead_the_next(self):
        self.is_healthy()
        self.assertEqual(list(self.folder.glob(".cache/pocl/**/kernel_check*")), [])
        self.add_real("rusticl")
        del self.env["RUSTICL_ENABLE"]
        self.env.update(PATH="/nowhere", ZZ="1")
        self.finds("variable-breaks-driver", says="PATH=/nowhere", verified=True)

    def test_a_full_disk(self):
        self.wrapper = self.with_mounts(
            "mkdir -p full; mount -t tmpfs -o size=16k none full;"
            "cat /dev/zero >full/ballast 2>/dev/null || true"
        )
        self.env["XDG_CACHE_HOME"] = str(self.folder / "full")
        self.finds("disk-full", says=str(self.folder / "full"), verified=True)

    def test_home_and_the_temporary_folder_are_read_only(self):
        self.obey_permissions()
        self.env["HOME"] = self.env["TMPDIR"] = str(self.make_directory("home"))
        (self.root / "home").chmod(0o555)
        commands = self.finds("pocl-cache-unwritable", verified=True)
        self.paste(commands, then=[*self.wrapper, *CLINFO, "--require", "type=cpu"])
