"""The printed commands, pasted where real udev, systemd and sudo act on them."""

from pathlib import Path

from board import PROGRAMS, BoardTest
from harness import ODROID

DEVICES = "Mali-T628\n" * 2
UNIT = Path("/etc/systemd/system/media.service")
SEEN = Path("/run/media/devices")


class Login(BoardTest):
    def mends(self, finding_id, *target):
        self.install("mock-icd", ODROID)
        self.register()
        self.assertEqual(self.typed("clinfo --get name", status=1).out, "")
        self.follow(self.only_problem(self.diagnose(*target, status=1), finding_id))
        self.as_root("udevadm settle")
        self.assertEqual(self.typed("clinfo --get name").out, DEVICES)
        self.assertEqual(self.problems(self.diagnose(*target)), [])

    def test_a_group(self):
        self.plug_in('GROUP="video", MODE="0660"')
        self.mends("device-node-group")

    def test_a_group_for_a_command(self):
        self.plug_in('GROUP="video", MODE="0660"')
        self.mends("device-node-group", "--", str(PROGRAMS / "caller"), "gpu")

    def test_a_udev_rule(self):
        self.plug_in()
        self.mends("device-node-udev-rule")

    def test_a_udev_rule_that_must_outrank_the_vendors(self):
        self.plug_in('GROUP="root", MODE="0600"', name="99-mali.rules")
        self.mends("device-node-udev-rule")


class Service(BoardTest):
    def start(self, settings="", override="", rule='MODE="0666"', faults=""):
        """The service notes the devices that it gets, as it starts."""
        self.plug_in(rule)
        self.install("mock-icd", faults + ODROID)
        self.register()
        self.write(
            UNIT,
            f"[Service]\nUser=odroid\nRuntimeDirectory=media\n{settings}\n"
            f"ExecStartPre=-sh -c '{PROGRAMS}/caller list >{SEEN}'\n"
            f"ExecStart={PROGRAMS}/program open libOpenCL.so.1 wait\n",
        )
        if override:
            self.write(f"{UNIT}.d/override.conf", f"[Service]\n{override}\n")
        self.addCleanup(self.as_root, f"systemctl stop media; rm -rf {UNIT} {UNIT}.d")
        self.as_root("systemctl daemon-reload; systemctl start media")

    def diagnose_service(self, status):
        def program():
            pid = self.as_root("systemctl show --value --property MainPID media").out.strip()
            return "libOpenCL" in Path(f"/proc/{pid}/maps").read_text() and pid

        self.wait_for(program)
        return self.diagnose("--pid", program(), status=status, prefix="sudo ")

    def mends(self, finding_id):
        self.assertEqual(SEEN.read_text(), "")
        self.follow(self.only_problem(self.diagnose_service(1), finding_id))
        self.assertEqual(SEEN.read_text(), DEVICES)
        self.assertEqual(self.problems(self.diagnose_service(0)), [])

    def test_a_variable(self):
        self.start(override="Environment=OCL_ICD_VENDORS=/nowhere")
        self.mends("application-variable")

    def test_a_variable_from_a_file(self):
        self.write("/etc/default/media", "MALI_OFF=1\n")
        faults = "on clIcdGetPlatformIDsKHR unless MALI_OFF\n"
        self.start("EnvironmentFile=/etc/default/media", faults=faults)
        self.mends("application-variable")

    def test_private_devices_in_an_override(self):
        self.start(override="PrivateDevices=yes")
        self.mends("application-devices-hidden")
        self.assertIn("PrivateDevices=yes", Path(f"{UNIT}.d/override.conf").read_text())

    def test_a_device_policy(self):
        self.start("DevicePolicy=closed")
        self.mends("application-devices-hidden")

    def test_a_group(self):
        self.start(rule='GROUP="video", MODE="0660"')
        self.mends("device-node-group")
