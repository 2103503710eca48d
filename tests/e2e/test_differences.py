"""--diff."""

import json

from fleet import FleetTest, devices
from harness import CPU, ODROID, COMPLETE, VENDORS, driver


class Differences(FleetTest):
    def saved(self, name, *machines, flags=("--save", "-")):
        self.set_up(*machines)
        (self.folder / name).write_text(self.clinfo(*flags, status=None).out)
        return name

    def diff(self, old, new):
        arguments = ["--diff", self.saved("old", *old), self.saved("new", *new), "--ignore", "host"]
        result = self.clinfo(*arguments, status=None)
        self.assertEqual(result.status, bool(result.out))
        self.assertEqual(
            bool(self.clinfo(*arguments, "--json", status=result.status).json["differences"]),
            bool(result.out),
        )
        return result.out

    def test_units_and_sets(self):
        extensions = "CL_DEVICE_EXTENSIONS = cl_khr_icd cl_khr_fp64 {}\n"
        old = ODROID + extensions.format("cl_old")
        new = ODROID + "CL_DEVICE_GLOBAL_MEM_SIZE = 4294967296\nCL_DEVICE_LOCAL_MEM_SIZE = 32769\n"
        new += (
            "CL_DEVICE_EXTENSIONS = cl_new cl_khr_fp64 cl_khr_icd\nCL_DEVICE_MAX_SAMPLERS = none\n"
        )
        self.assertEqual(
            self.diff([old], [new]),
            "~ device 0:1 Mali-T628\n  global-mem-size: 1.947GiB -> 4GiB\n"
            "  max-samplers: 16 -> error -30 (CL_INVALID_VALUE)\n"
            "  local-mem-size: 32768 (32KiB) -> 32769 (32KiB)\n"
            "  extensions:\n    - cl_old\n    + cl_new\n",
        )

    def test_rows_that_follow_an_extension_are_only_named_and_repeats_count_once(self):
        listed = "CL_DEVICE_EXTENSIONS = {}\nCL_DEVICE_OPENCL_C_FEATURES = {}\n"
        old = COMPLETE + listed.format("cl_arm_core_id", "a:3.0.0")
        new = COMPLETE + listed.format("cl_khr_fp16", "c:3.0.0, a:3.0.0, b:3.0.0, c:3.0.0")
        self.assertEqual(
            self.diff([old], [new]),
            "~ device 0:0 Complete Device\n  opencl-c-features:\n    + b, c\n"
            "  extensions:\n    - cl_arm_core_id\n    + cl_khr_fp16\n"
            "  now has: half-fp-config\n  no longer has: compute-units-bitfield-arm\n",
        )

    def test_added_and_removed(self):
        self.assertEqual(
            self.diff([ODROID], [driver("ARM Platform", "Mali-T628", "ARM"), CPU]).count("\n"), 3
        )
        self.assertEqual(
            self.diff([ODROID, CPU], [ODROID]),
            "- platform 1 CPU Platform\n- device 1:0 Sound CPU\n",
        )

    def test_devices_are_matched_by_uuid_then_pci_address(self):
        for identity in (
            "CL_DEVICE_UUID = {0}{0}{0}{0}",
            "CL_DEVICE_UUID = none\nCL_DEVICE_PCI_BUS_INFO_KHR = 0 {0} 0 0",
        ):
            first, second = (
                f"{identity.format(number)}\nCL_DEVICE_MAX_COMPUTE_UNITS = {number}\n"
                for number in (11111111, 22222222)
            )
            old, new = (
                f"{COMPLETE}{a}[copy of device]\n{b}" for a, b in ((first, second), (second, first))
            )
            self.assertEqual(self.diff([old], [new]), "")

    def test_a_lone_device_is_paired_whatever_its_name(self):
        out = self.diff([driver("A", "old")], [driver("B", "new")])
        self.assertEqual(
            out, "~ platform 0 B\n  platform-name: A -> B\n~ device 0:0 new\n  name: old -> new\n"
        )

    def test_volatile_values_are_left_out(self):
        volatile = "GLOBAL_FREE_MEMORY_AMD CORE_TEMPERATURE_ALTERA PROFILING_TIMER_OFFSET_AMD"
        changed = "".join(f"CL_DEVICE_{name} = 5\n" for name in volatile.split())
        self.assertEqual(self.diff([COMPLETE], [COMPLETE + changed]), "")

    def test_what_a_file_lacks_is_no_difference(self):
        self.saved("part", COMPLETE, flags=["--json", "--prop", "NAME"])
        report = json.loads(
            (self.folder / self.saved("plain", COMPLETE, flags=["--json"])).read_text()
        )
        # As a parser leaves the peer's repeated key.
        one_version = {"OpenCL C": {"raw": 0x402000, "version": "1.2.0"}}
        report["devices"][0]["online"][0]["CL_DEVICE_OPENCL_C_ALL_VERSIONS"] = one_version
        (self.folder / "plain").write_text(json.dumps(report))
        self.assertEqual(self.clinfo("--diff", "plain").out, "")
        self.assertEqual(self.clinfo("--diff", "part", "--json", status=1).json["differences"], [])

    def test_image_formats(self):
        old = self.report(COMPLETE)
        new = json.loads(json.dumps(old))
        formats = devices(new)[0]["image_formats"]
        gone = formats.pop(0)
        formats[0]["images"]["2D"].remove("read_only")
        formats.reverse()
        kept = "{order} {type} (2D read_only)".format(**formats[-1])
        lost = sorted(["{order} {type}".format(**gone), kept])
        self.files(old=old, new=new)
        (difference,) = self.clinfo("--diff", "old", "new", "--json", status=1).json["differences"]
        self.assertEqual(
            difference["changes"], [{"property": "IMAGE_FORMATS", "added": [], "removed": lost}]
        )
        self.assertIn(
            f"image-formats:\n    + {', '.join(lost)}\n", self.clinfo("--diff", "new", status=1).out
        )
        self.clinfo("--diff", "old", "new", "--ignore", "image-formats")

    def test_a_failure_that_came_or_went(self):
        crashing = "on exit abort\n" + ODROID
        self.assertRegex(
            self.diff([ODROID], [crashing]), r"^\+ failure .*process exit crashed.*\n$"
        )
        self.assertRegex(self.clinfo("--diff", "old", status=1).out, r"^\+ failure ")
        self.assertRegex(self.diff([crashing], [ODROID]), r"^- failure .*process exit crashed.*\n$")
        self.assertEqual(self.diff([crashing], [crashing]), "")
        plain = self.saved("plain", ODROID, flags=["--json"])
        self.clinfo("--diff", plain, "new", status=1)
        self.clinfo("--diff", "new", plain, status=1)

    def test_a_failure_in_a_call_with_no_platform(self):
        crashing = "on clCreateContextFromType segfault\n" + ODROID
        self.assertIn("+ failure ", self.diff([ODROID], [crashing]))
        self.assertEqual(self.clinfo("--diff", "new", status=1).out, "")
        self.assertIn("+ failure ", self.clinfo("--diff", "old", status=1).out)

    def test_the_host_is_the_likely_reason_and_alone_no_difference(self):
        old = self.report(ODROID)
        self.assertEqual(self.clinfo("--diff", self.file("old", old)).out, "")
        kernel, old["host"]["kernel"] = old["host"]["kernel"], "4.4"
        self.file("old", old)
        self.assertEqual(
            self.clinfo("--diff", "old").out,
            f"The host changed, and OpenCL did not:\n  kernel: 4.4 -> {kernel}\n",
        )
        document = self.clinfo("--diff", "old", "--json").json
        self.assertEqual(document["differences"], [])
        self.assertEqual(
            document["host_changes"], [{"fact": "kernel", "old": "4.4", "new": kernel}]
        )
        (self.root / VENDORS / "driver0.icd").unlink()
        self.assertRegex(
            self.clinfo("--diff", "old", status=1).out,
            r"(?s)^- platform 0 .*the likely reason:\n.*driver0.icd: .*libdriver0.so -> none\n",
        )

    def test_a_package_is_a_reason_where_both_reports_name_it(self):
        report = self.report(ODROID)
        for name, versions in (("none", []), ("old", ["1"]), ("new", ["2"])):
            report["host"]["packages"] = [{"name": "mali", "version": each} for each in versions]
            self.file(name, report)
        self.assertIn("package mali: 1 -> 2\n", self.clinfo("--diff", "old", "new").out)
        self.assertEqual(self.clinfo("--diff", "none", "new").out, "")
        self.assertNotIn("host", self.clinfo("--compare", "none", "new").out)

    def test_redaction_is_no_change_of_the_host(self):
        library = self.add("mali", ODROID, path="home/alice/lib/libmali.so")
        self.env.update(HOME=str(library.parents[1]), LD_LIBRARY_PATH=str(library.parent))
        self.clinfo("--save", "old", "--redact")
        self.assertNotIn("alice", (self.folder / "old").read_text())
        self.assertEqual(self.clinfo("--diff", "old").out, "")

    def test_devices_that_do_not_match_are_all_listed(self):
        def report(prefix):
            online = [{"CL_DEVICE_NAME": f"{prefix}{index}"} for index in range(2000)]
            return {"platforms": [{"CL_PLATFORM_NAME": "P"}], "devices": [{"online": online}]}

        out = self.clinfo("--diff", *self.files(old=report("a"), new=report("b")), status=1).out
        self.assertEqual((out.count("- device"), out.count("+ device")), (2000, 2000))
