"""The Linux files, on the C libraries that they are for."""

import re
import shutil
from pathlib import Path

from harness import BUILD, CPU, MALI, ODROID, SOURCE, VENDORS, MachineTest

WORK = SOURCE / "build-dist"


class _Port(MachineTest):
    command = []

    def need(self, path, what):
        if not Path(path).exists():
            self.skipTest(f"{what} is not installed")
        return Path(path)

    def program(self, *arguments, status=0, env=None):
        result = self.execute([*self.command, *arguments], env=env)
        self.assertEqual(result.status, status, result.err + result.out[:3000])
        return result

    def errors(self, env=None):
        findings = self.program("--doctor", "--json", status=1, env=env).json["findings"]
        return [finding for finding in findings if finding["severity"] == "error"]

    def enter_root(self, port):
        """From here on, the program sees no file but those under self.root."""
        self.write("clinfo", (SOURCE / f"dist/clinfo-{port}").read_bytes()).chmod(0o755)
        self.make_directory("proc")
        self.write("dev/null", "")
        enter = 'mount --bind /dev/null "$0/dev/null" && mount --rbind /proc "$0/proc" && '
        enter += 'exec unshare --root "$0" "$@"'
        unshare = ["unshare", "--map-root-user", "--mount"]
        if self.execute([*unshare, "true"]).status:
            self.skipTest("user namespaces are not allowed")
        self.command = [*unshare, "sh", "-c", enter, self.root, "/clinfo"]
        self.env["TMPDIR"] = "/tmp"
        del self.env["CLINFO_ROOT"]

    def copy(self, source, path):
        self.make_directory(Path(path).parent)
        shutil.copy(source, self.root / path)
        (self.root / path).chmod(0o755)  # conda's are a group's to write, and so are not trusted


class OldGlibc(_Port):
    def setUp(self):
        super().setUp()
        self.conda = WORK / "glibc-2.17"
        self.glibc = self.need(self.conda / "x86_64-conda-linux-gnu/sysroot/lib64", "glibc 2.17")

    def test_pocl_computes(self):
        self.command = [
            self.glibc / "ld-2.17.so",
            "--library-path",
            f"{self.glibc}:{self.conda}/lib",
        ]
        self.command.append(SOURCE / "dist/clinfo-linux-x86_64")
        del self.env["CLINFO_ROOT"]
        self.env["OCL_ICD_VENDORS"] = str(self.conda / VENDORS)
        # The linker names each library that it starts, in the workers too.
        self.program("-l", env={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(self.folder / "ld")})
        log = "".join(path.read_text() for path in self.folder.glob("ld.*"))
        self.assertRegex(log, r"calling init: .*/libpocl\.so")
        started = set(re.findall(r"calling init: (.*/libc\.so\.6)", log))
        self.assertEqual(started, {f"{self.glibc}/libc.so.6"})
        self.program("--require", "type=cpu, platform-name~portable", "--self-test")
        self.program("--doctor")

    def test_the_odroid_story_on_a_system_with_nothing_else(self):
        for name in "ld-linux-x86-64.so.2 libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0".split():
            self.copy(self.glibc / name, f"lib64/{name}")
        self.enter_root("linux-x86_64")
        self.assertEqual(self.errors()[0]["id"], "loader-missing")
        self.copy(self.conda / "lib/libOpenCL.so.1", "lib64/libOpenCL.so.1")
        self.install(MALI, ODROID)
        self.assertEqual(self.errors()[0]["id"], "driver-not-registered")
        self.program("--fix", "--yes")
        self.assertEqual(self.program("--get", "name").out, "Mali-T628\n" * 2)
        self.assertEqual(self.program("-d", "0:1", "--", "/clinfo", "--get", "id").out, "0:0\n")


class OldGlibcOnArm(_Port):
    def test_the_odroid_s_driver_as_libopencl(self):
        glibc = WORK / "glibc-2.17-aarch64/aarch64-conda-linux-gnu/sysroot"
        self.command = ["qemu-aarch64", "-L", self.need(glibc, "glibc 2.17")]
        self.command.append(SOURCE / "dist/clinfo-linux-aarch64")
        library = self.install("usr/lib/libOpenCL.so.1", ODROID, "mock-vendor")
        self.env["LD_LIBRARY_PATH"] = str(library.parent)
        self.assertEqual(self.program("--get", "name").out, "Mali-T628\n" * 2)
        self.assertIn("2.17", self.program("--save", "-").json["host"]["libc"])


class Musl(_Port):
    """A root with Alpine's layout, Debian's build of musl, and ocl-icd."""

    def setUp(self):
        super().setUp()
        self.copy(self.need("/lib/ld-musl-x86_64.so.1", "musl"), "lib/ld-musl-x86_64.so.1")
        self.copy("/usr/lib/x86_64-linux-gnu/libOpenCL.so.1", "usr/lib/libOpenCL.so.1")
        self.copy(BUILD / "tests/libglibc-stand-in.so", "lib/ld-linux-x86-64.so.2")
        self.write("etc/os-release", 'PRETTY_NAME="Alpine Linux v3.20"\nID=alpine\n')
        self.enter_root("linux-musl-x86_64")

    def agrees_with_musl(self, found, finding, env=None):
        """Musl decides whether the driver loads, and the doctor must say the same."""
        if found:
            self.assertEqual(self.program("--get", "name", env=env).out, "Sound CPU\n")
            self.assertEqual(self.program("--doctor", "--json", env=env).json["findings"], [])
        else:
            self.assertEqual([error["id"] for error in self.errors(env)], [finding])

    def test_the_odroid_story(self):
        self.install("usr/lib/libmali.so", ODROID)
        self.assertEqual(self.errors()[0]["id"], "driver-not-registered")
        self.program("--fix", "--yes")
        self.assertEqual(self.program("--get", "name").out, "Mali-T628\n" * 2)
        self.assertIn("musl", self.program("--save", "-").json["host"]["libc"])

    def test_a_command_gets_its_device_through_a_layer(self):
        self.install("usr/lib/libmali.so", ODROID)
        self.register("mali", "libmali.so")
        self.assertEqual(self.program("-d", "0:1", "--", "/clinfo", "--get", "id").out, "0:0\n")

    def test_a_crash_costs_only_its_driver(self):
        for name, faults in (("a", "on clGetDeviceIDs segfault\n"), ("b", "")):
            self.install(f"usr/lib/lib{name}.so", faults + CPU)
            self.register(name, f"lib{name}.so")
        self.assertEqual(self.errors()[0]["id"], "driver-crashes")
        self.assertIn("Sound CPU", self.execute([*self.command, "-l"]).out)

    def test_where_a_bare_name_and_a_dependency_are_found(self):
        self.register("cpu", "libcpu.so")
        path_file = self.root / "etc/ld-musl-x86_64.path"
        for folder, listed, variable, found in (
            ("usr/local/lib", None, None, True),
            ("usr/lib64", None, None, False),
            ("usr/lib/x86_64-linux-musl", None, None, False),
            ("opt/cl", "/lib:/usr/lib\n/opt/cl\n", None, True),
            ("usr/local/lib", "/lib\n/usr/lib\n", None, False),
            ("opt/cl", None, "/none\n/opt/cl", True),
            ("opt/cl", None, "/none;/opt/cl", False),
        ):
            with self.subTest(folder=folder, listed=listed, variable=variable):
                path_file.unlink(missing_ok=True)
                for old in [*self.root.rglob("libcpu.so"), *self.root.rglob("libinner.so")]:
                    old.unlink()
                if listed:
                    path_file.write_text(listed)
                env = {"LD_LIBRARY_PATH": variable} if variable else None
                library = self.install(f"{folder}/libcpu.so", CPU)
                self.agrees_with_musl(found, "icd-library-missing", env)
                library.unlink()
                self.install("usr/lib/libcpu.so", CPU, "mock-needy")
                self.copy(BUILD / "tests/libouter.so", "usr/lib/libouter.so")
                self.copy(BUILD / "tests/libinner.so", f"{folder}/libinner.so")
                self.agrees_with_musl(found, "library-dependency-missing", env)
                if not found:
                    self.assertIn("libinner.so", str(self.errors(env)))
                    self.assertNotIn("libc.so", str(self.errors(env)))
