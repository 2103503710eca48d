"""The doctor on lines of the kernel's log that it knows only by their shape."""

from doctor import DoctorTest
from harness import CPU, MALI, NO_PLATFORM, ODROID

CARD = "amdgpu 0000:03:00.0: "


class Shapes(DoctorTest):
    def log(self, *lines):
        self.write("dev/kmsg", "".join(f"6,{n},{n}000,-;{line}\n" for n, line in enumerate(lines)))

    def test_why_no_driver_has_taken_a_card(self):
        self.add_rocm()
        (self.root / "sys/bus/pci/devices/0000:03:00.0/driver").unlink()
        probe = "amdgpu: probe of 0000:03:00.0 failed with error -12"
        for lines, name, says in (
            ([probe], "kernel-driver-fails", ["error -12: out of memory", "Above 4G"]),
            ([CARD + "BAR 0: no space for [mem]", probe], "pcie-setup-rejected", "pci=realloc"),
            ([CARD + "BAR 6: no space for [mem]"], "kernel-driver-missing", "has taken"),
            (["amdgpu: disagrees about version of symbol x"], "kernel-driver-missing", "dkms"),
            (["Loading of unsigned module is rejected"], "kernel-driver-missing", "mokutil"),
            (["amdgpu: key missing - tainting kernel"], "kernel-driver-missing", "has taken"),
        ):
            with self.subTest(lines[0]):
                self.log(*lines)
                self.finds(name, says=says)

    def test_an_error_that_the_card_got_over_is_no_cause(self):
        self.add_rocm()
        error = CARD + "zeta block failed with error -5"
        self.log(error)
        self.assertIn("zeta block", self.findings()[0]["summary"])
        self.log(error, "kfd kfd: amdgpu: added device 1002:73bf")
        self.assertNotIn("zeta block", self.findings()[0]["summary"])

    def test_a_board_that_lacks_a_regulator(self):
        self.add("mali", NO_PLATFORM + ODROID, MALI)
        self.log("platform 11800000.gpu: deferred probe pending: supplier vdd_gpu not ready")
        self.board_gpu(kernel_driver="", nodes="")
        self.finds("kernel-driver-fails", says=["regulator", "device tree"])
        self.board_gpu()
        self.finds("gpu-not-served", says="no known cause")

    def test_a_crash_that_the_kernel_explains(self):
        self.add_rocm("on clGetDeviceIDs abort\n")
        self.log(CARD + "ring comp_1.0.0 timeout, signaled seq=2")
        crash = self.findings()[0]
        self.assertIn("stopped answering", crash["summary"])
        self.assertRegex(crash["fix"]["advice"], "^reboot")
        self.log("amdgpu 0000:04:00.0: ring comp_1.0.0 timeout, signaled seq=2")
        self.assertNotIn("stopped answering", self.findings()[0]["summary"])

    def test_a_driver_that_no_table_knows(self):
        self.add("acme", NO_PLATFORM + CPU, "usr/lib/libacme-cl.so")
        for line, says in (
            ("Direct firmware load for acme/core.bin failed with error -2", "-2: no such file"),
            ("ABI mismatch: user 3, kernel 4", "from one release"),
            ("failed to allocate 4096 pages", "ran out of memory"),
            ("failed to spin the widget: -5", "(input/output error)"),
        ):
            with self.subTest(line):
                self.log("acme 0000:05:00.0: " + line)
                self.finds("no-device", says=says)
                self.assertNotIn("that message", self.said)

    def test_i915_s_own_words_for_missing_firmware(self):
        self.add_neo()
        self.pci_gpu("intel", "i915", device=0x56A0)
        self.log("i915 0000:03:00.0: GuC firmware i915/dg2_guc_70.bin: fetch failed with error -2")
        self.finds("gpu-firmware-missing", says="firmware-intel-graphics")
        self.log("i915 0000:03:00.0: firmware: failed to load i915/dg2_dmc_ver2_08.bin (-2)")
        self.assertNotIn("gpu-firmware-missing", [each["id"] for each in self.findings()])

    def test_panthor_s_firmware_and_the_driver_that_goes_with_it(self):
        self.write("proc/device-tree/compatible", "rockchip,rk3588\0")
        self.board_gpu("arm,mali-valhall-csf", "", "")
        file = "arm/mali/arch10.8/mali_csffw.bin"
        self.log(f"panthor 11800000.gpu: Direct firmware load for {file} failed with error -2")
        also = ["driver-not-installed"]
        self.finds("mali-firmware-missing", says="firmware-misc-nonfree", also=also)
        self.finds(*also, says="RUSTICL_ENABLE=panfrost", also=["mali-firmware-missing"])
        self.assertNotIn("libmali", self.said)
