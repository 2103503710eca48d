"""The doctor on a simulated ODROID-XU4, in each state that Hardkernel's layout can be in."""

import os
import shlex

from applications import system_loader
from doctor import DoctorTest
from harness import BUILD, CLINFO, CPU, ODROID, VENDORS
from odroid import lay_out_mali, write_linker_cache

TWO_MALIS = ["Mali-T628"] * 2


class _Board(DoctorTest):
    def new_machine(self, name="root"):
        super().new_machine(name)
        self.mali = lay_out_mali(self.root, BUILD / "tests", ODROID)
        self.stub = self.mali / "libOpenCL.so"
        self.board_gpu()
        self.icd = self.root / VENDORS / "mali.icd"


class OdroidStory(_Board):
    """ocl-icd is installed, and the linker does not know the folder."""

    def setUp(self):
        super().setUp()
        # Under qemu, the 32-bit loader cannot read a directory, but can read one file.
        if len(CLINFO) > 1:
            self.env["OCL_ICD_VENDORS"] = str(self.icd)

    def test_from_no_platform_to_two_devices(self):
        plain = self.clinfo()
        self.assertTrue(plain.out.startswith("Number of platforms" + " " * 31 + "0\n"))
        self.assertRegex(plain.err, r"^clinfo: .*no \.icd file names it.*--doctor.*\n$")
        self.assertNotRegex(plain.err, "(?i)mali|arm")
        self.finds("driver-not-registered", says=f"library: {self.mali}/libmali.so", verified=True)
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


class Variants(_Board):
    def follow(self, commands, devices=TWO_MALIS):
        """The commands leave the driver in place, and end in a machine that has no fault."""
        driver = (self.mali / "libmali.so").read_bytes()
        self.assertTrue(commands)
        self.paste(commands)
        exports = [shlex.split(line)[1] for line in commands if line.startswith("export ")]
        self.env.update(setting.split("=", 1) for setting in exports)
        self.assertEqual((self.mali / "libmali.so").read_bytes(), driver)
        self.is_healthy()
        self.assertIn(f"right result on {len(devices)} of {len(devices)} ", self.checked)
        self.assertEqual(self.device_names(), sorted(devices))

    def use_linker_configuration(self, has_ocl_icd):
        """The real ldconfig and linker, on Hardkernel's file and the system's own."""
        system = self.make_directory("system")
        if has_ocl_icd:
            self.write("system/libOpenCL.so.1", system_loader().read_bytes())
        self.write("etc/ld.so.conf.d/arm-linux-gnueabihf.conf", f"{system}\n")
        listed = self.root / "etc/ld.so.conf.d/arm-linux-gnueabihf_EGL.conf"
        listed.write_text(f"{self.mali}\n")
        configuration = self.write("ld.so.conf", f"include {listed.parent}/*.conf\n")
        cache = self.root / "ld.so.cache"
        script = [f"mount --bind /dev/null {system_loader()}"]
        # ldconfig would otherwise write to this machine's /var/cache/ldconfig.
        script += ["mount -t tmpfs none /var/cache"]
        script += [f"/sbin/ldconfig -X -f {configuration} -C {cache} 2>/dev/null"]
        self.wrapper = self.with_mounts(
            "; ".join([*script, f"mount --bind {cache} /etc/ld.so.cache"])
        )

    def test_as_installed_beside_ocl_icd(self):
        self.use_linker_configuration(has_ocl_icd=True)
        write_linker_cache(self.root)
        self.follow(self.finds("driver-not-registered", says=f"{self.stub}\n", verified=True))
        self.icd.unlink()
        self.register("armocl", self.stub)
        self.assertEqual(self.findings(), [])

    def test_as_installed_without_ocl_icd(self):
        self.use_linker_configuration(has_ocl_icd=False)
        self.assertEqual(self.device_names(), TWO_MALIS)
        commands = self.finds("loader-replaced", "note", f"in use: {self.stub}.1\n")
        self.assertRegex(commands.pop(), "apt.*install.* ocl-icd-libopencl1")
        self.use_linker_configuration(has_ocl_icd=True)
        self.follow(commands)

    def test_the_folder_on_the_library_path(self):
        said = [
            f"in use: {self.stub}.1\n",
            f"the driver is {self.mali}/libmali.so",
            "none is needed",
        ]
        self.env["LD_LIBRARY_PATH"] = str(self.mali)
        self.follow(self.finds("loader-replaced", "note", said))

    def test_the_folder_on_the_library_path_with_its_own_icd_file(self):
        self.env["LD_LIBRARY_PATH"] = str(self.mali)
        self.register("armocl", self.stub)
        self.follow(self.finds("loader-replaced", "note"))
        self.assertFalse(self.icd.exists())

    def test_the_stub_hides_another_driver(self):
        self.env["LD_LIBRARY_PATH"] = str(self.mali)
        self.add("cpu", CPU)
        commands = self.finds("loader-replaced", says="not read: cpu.icd", verified=True)
        before = self.snapshot()
        self.clinfo("--fix", "--yes", status=None)
        self.assertEqual(self.snapshot(), before)
        self.follow(commands, [*TWO_MALIS, "Sound CPU"])

    def test_a_closed_node_is_not_laid_on_the_stub(self):
        self.env["LD_LIBRARY_PATH"] = str(self.mali)
        node = self.root / "dev/mali0"
        (self.mali / "libmali.so.machine").write_text(f"on load opens {node}\n{ODROID}")
        node.unlink()
        self.assertEqual(self.finds("loader-replaced", "note", also=["device-node-missing"]), [])

    def test_an_icd_file_that_names_the_stub_off_the_linker_s_path(self):
        for by_fix in (False, True):
            with self.machine(by_fix):
                self.register("armocl", self.stub)
                commands = self.finds("library-dependency-missing", says="armocl", verified=True)
                self.assertNotIn("LD_LIBRARY_PATH", self.said)
                self.follow([shlex.join([*CLINFO, "--fix", "--yes"])] if by_fix else commands)

    def test_mode_775_is_not_tried_and_gets_the_right_commands(self):
        for finding in ("driver-not-registered", "library-dependency-missing"):
            with self.machine(finding):
                for path in (self.mali, self.stub, self.mali / "libmali.so"):
                    path.chmod(0o775)
                if finding != "driver-not-registered":
                    self.register("armocl", self.stub)
                self.follow(self.finds(finding, says="genuine"))

    def test_root_with_no_sudo(self):
        if os.geteuid():
            self.skipTest("this needs root")
        self.register("armocl", self.stub)
        (self.root / "usr/bin/sudo").unlink()
        commands = self.finds("library-dependency-missing", verified=True)
        self.assertNotIn("sudo", self.said)
        self.follow(commands)

    def test_the_hint_offers_fix_only_when_that_has_something_to_do(self):
        self.assertIn("clinfo --fix", self.in_terminal()[1])
        self.mali.chmod(0o775)
        screen = self.in_terminal()[1]
        self.assertIn("driver-not-registered", screen)
        self.assertNotIn("--fix", screen)
