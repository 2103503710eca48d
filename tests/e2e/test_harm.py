"""Commands that the doctor must not print, as they would do more than mend OpenCL."""

import os

from doctor import DoctorTest
from harness import CPU

ON_START = "on clIcdGetPlatformIDsKHR "


class Rights(DoctorTest):
    def setUp(self):
        super().setUp()
        if os.geteuid():
            self.skipTest("only root can give a file away")

    def close(self, path, mode):
        os.chown(self.root / path, 1234, 6)
        (self.root / path).chmod(mode)
        self.obey_permissions()

    def test_only_installed_software_is_opened_to_all(self):
        for closed, wanted, count in (
            ("root", "root/.acme/settings", 0),
            ("home/bob", "home/bob/usr/settings", 0),
            ("sys/kernel/debug", "sys/kernel/debug/name", 0),
            ("etc/shadow", "etc/shadow", 0),
            ("opt/acme/server.key", "opt/acme/server.key", 0),
            ("opt/acme/share", "opt/acme/share/table", 1),
        ):
            with self.machine(closed):
                self.add("acme", f"{ON_START}reads {self.write(wanted, '')}\n{CPU}")
                self.close(closed, 0o700)
                self.assertEqual(len(self.finds("driver-file-denied")), count)

    def test_the_system_s_own_nodes_and_groups_are_not_given_away(self):
        for node, mode in ("cpu/0/msr", 0o600), ("nvme0n1", 0o600), ("acme0", 0o660):
            with self.machine(node):
                self.write("etc/group", "disk:x:6:\n")
                self.add("acme", f"{ON_START}opens {self.write(f'dev/{node}', '')}\n{CPU}")
                self.close(f"dev/{node}", mode)
                commands = [each for found in self.findings() for each in found["fix"]["commands"]]
                self.assertEqual(bool(commands), node == "acme0")
                self.assertNotIn("disk", "".join(commands))

    def test_a_driver_behind_a_closed_folder_is_not_called_missing(self):
        self.add("acme", CPU, "opt/acme/lib/libacme.so")
        self.close("opt/acme", 0o700)
        self.paste(self.finds("library-load-fails", says="opt/acme may not be entered"))
        self.is_healthy()


class Libraries(DoctorTest):
    def test_a_copy_that_others_can_change_is_not_put_in_use(self):
        self.add("acme", f"{ON_START}loads libhelper.so.1\n{CPU}", "opt/acme/lib/libacme.so")
        self.install("opt/acme/lib64/libhelper.so.1", "").chmod(0o666)
        self.assertEqual(self.finds("library-dependency-missing", says="other users"), [])

    def test_no_package_goes_over_nvidia_s_own_installer(self):
        self.pci_gpu("nvidia", "nvidia", "nvidiactl", device=0x2484)
        self.write("usr/bin/nvidia-uninstall", "")
        self.installs(None, says="installer again")

    def test_the_file_of_a_gpu_that_is_here_is_not_set_aside(self):
        self.pci_gpu("nvidia", "nvidia", "nvidiactl nvidia-uvm", device=0x2484)
        self.register("nvidia", "libnvidia-opencl.so.1")
        self.assertEqual(self.finds("icd-library-missing"), ["sudo apt install nvidia-opencl-icd"])
        self.has_package("nvidia-opencl-icd")
        self.finds("icd-library-missing", says="--reinstall")
        self.write(".dockerenv", "")
        self.assertEqual(self.finds("icd-library-missing", says="CAPABILITIES=compute"), [])
        (self.root / "dev/nvidiactl").unlink()
        self.finds("container-lacks-device", says="--gpus all")

    def test_an_old_card_does_not_take_nvidia_s_driver_from_a_new_one(self):
        self.add_nvidia("")
        self.pci_gpu("nvidia", "", "", device=0x128B, bus=1)
        self.assertEqual(self.finds("gpu-unsupported", says="one series"), [])
