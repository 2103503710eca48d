"""--compare and --diff pass only on what both sides show."""

import itertools
from xml.etree import ElementTree

from fleet import FleetTest, node, with_self_test
from harness import CPU, ODROID, driver

WRONG = "on clEnqueueNDRangeKernel silent\n"


def listing(**platforms):
    """Text with a platform for each keyword, and a GPU for each of its names."""

    def row(label, value):
        return f"{label:50}{value}\n"

    text = row("Number of platforms", len(platforms))
    for name in platforms:
        text += row("  Platform Name", name) + row("  Platform Vendor", f"{name} Ltd") + "\n"
    for name, gpus in platforms.items():
        text += row("  Platform Name", name) + row("Number of devices", len(gpus))
        for gpu in gpus:
            text += row("  Device Name", gpu) + row("  Device Type", "GPU")
            text += row("  Device Extensions", "cl_khr_fp64") + "\n"
    return text


class _Gate(FleetTest):
    def never_passes(self, *files):
        for pair in itertools.permutations(files):
            self.assertNotIn("alike", self.clinfo("--compare", *pair, status=1).out)
            self.assertTrue(self.clinfo("--diff", *pair, status=1).out)
            self.assertFalse(self.clinfo("--diff", *pair, "--json", status=1).json["alike"])

    def passes(self, *arguments):
        self.assertIn("all alike", self.clinfo("--compare", *arguments).out)
        self.assertEqual(self.clinfo("--diff", *arguments).out, "")


class Faults(_Gate):
    def test_a_device_that_computes_wrongly(self):
        self.files(sound=self.report(ODROID), wrong=self.report(WRONG + ODROID))
        self.files(text=self.clinfo().out, plain=self.clinfo("--json").json)
        for other in ("sound", "text", "plain"):
            self.never_passes(other, "wrong")
        self.assertIn("kernel-run-fails", self.clinfo("--compare", "sound", "wrong", status=1).out)
        self.assertRegex(
            self.clinfo("--diff", "sound", status=1).out, r"^\+ error\[kernel-run-fails\] "
        )
        (error,) = self.clinfo("--diff", "sound", "wrong", "--json", status=1).json["differences"]
        self.assertEqual((error["object"], error["new"]["id"]), ("error", "kernel-run-fails"))
        self.passes("sound", "wrong", "--ignore", "failures")
        self.passes("sound", "text")
        self.assertRegex(self.clinfo("--compare", "wrong", "wrong").out, "broken: .*run-fails")

    def test_the_same_error_on_one_more_driver(self):
        self.files(
            one=self.report(WRONG + ODROID, CPU), two=self.report(WRONG + ODROID, WRONG + CPU)
        )
        self.never_passes("one", "two")

    def test_a_failed_self_test_that_the_other_lacks(self):
        report = self.report(node(gpus=2))
        self.files(none=report, good=with_self_test(report), bad=with_self_test(report, 1))
        self.never_passes("none", "bad")
        self.passes("none", "good")
        self.assertIn("broken: self-test sgemm failed", self.clinfo("--compare", "bad", "bad").out)
        self.assertIn(
            "sgemm: not run -> failed", self.clinfo("--diff", "none", "bad", status=1).out
        )
        self.clinfo("--self-test", "--save", "tested", status=1)
        self.passes("bad", "bad")
        self.passes("none", "tested", "--ignore", "self-test")
        # The simulated GPU computes nothing, which only a new self-test can show.
        self.assertIn("sgemm: passed -> failed", self.clinfo("--diff", "good", status=1).out)

    def test_a_crash_beside_a_file_that_could_not_tell_of_it(self):
        self.file("crashes", self.report("on exit abort\n" + ODROID))
        self.set_up(ODROID)
        for form in ("--human", "--json"):
            self.never_passes(self.file("other", self.clinfo(form).out), "crashes")

    def test_a_crash_that_only_the_text_shows(self):
        self.set_up(ODROID)
        text = self.clinfo().out
        died = text[: text.index("NULL platform")] + "Segmentation fault (core dumped)\n"
        self.never_passes(*self.files(sound=text, died=died))

    def test_require_judges_each_file_as_from_does(self):
        faults = ["", "on exit abort\n", "on clCreateContextFromType segfault\n", WRONG]
        machines = [[fault + ODROID] for fault in faults] + [["on load abort\n" + CPU, ODROID], []]
        files = [self.file(f"m{n}", self.report(*each)) for n, each in enumerate(machines)]
        for needs in (["type=gpu"], ["type=cpu"], ["type=gpu", "-d", "0:0", "-d", "0:7"]):
            alone = [
                name
                for name in files
                if self.clinfo("--from", name, "--require", *needs, status=None).status
            ]
            result = self.clinfo("--compare", *files, "--require", *needs, "--json", status=1)
            unmet = [name for each in result.json["comparison"]["unmet"] for name in each["files"]]
            self.assertCountEqual(unmet, alone)
        out = self.clinfo("--compare", "m1", "m1", "--require", "type=gpu", status=1).out
        self.assertIn("failure: ", out)

    def test_diff_writes_a_case_for_each_difference(self):
        self.files(a=self.report(ODROID), b=self.report(ODROID + "CL_DEVICE_MAX_SAMPLERS = 3\n"))
        for new, status in (("a", 0), ("b", 1)):
            self.clinfo("--diff", "a", new, "--junit", "out.xml", status=status)
            (case,) = ElementTree.parse(self.folder / "out.xml").iter("testcase")
            self.assertEqual([child.tag for child in case], ["failure"] * status)
        self.assertIn("max-samplers: 16 -> 3", case[0].text)


class Gaps(_Gate):
    def test_a_listing_that_is_cut_anywhere_before_its_last_device_ends(self):
        self.set_up(node(gpus=2))
        text = self.clinfo().out
        self.file("whole", text)
        end = text.rindex("  Device Extensions  ")
        for cut in (text.index("Number of devices"), text.index("  Max clock"), end):
            self.never_passes("whole", self.file("cut", text[:cut]))
            self.never_passes("cut", "cut")
        self.passes("whole", self.file("cut", text[: text.index("NULL platform")]))
        self.passes("cut", "cut")
        self.never_passes("whole", self.file("cut", text[: text.index(" cl_khr_pci", end)] + "\n"))

    def test_a_listing_that_lacks_a_device_or_some_rows(self):
        self.set_up(node(gpus=2))
        text = self.clinfo().out
        first = text[: text.index("  Device Name ", text.index("  Device Extensions  "))]
        rows = text.replace("  Max clock", "[...]\n  Max clock", 1)
        self.files(whole=text, first=first, rows=rows)
        self.never_passes("whole", "first")
        self.passes("whole", "first", "-d0:0")
        self.never_passes("whole", "rows")
        self.never_passes("first", "first")
        self.never_passes("rows", "rows")

    def test_a_file_with_no_device_stands_apart(self):
        self.set_up(ODROID)
        text = self.clinfo().out
        files = self.files(died=text[: text.index("Number of devices")], a=text, b=text)
        self.assertEqual(self.groups(*files), [["a", "b"], ["died"]])
        self.assertIn("died: no device is listed", self.clinfo("--compare", *files, status=1).out)
        self.file("empty", self.report())
        self.assertNotIn("alike", self.clinfo("--compare", "empty", "empty", status=1).out)
        self.assertIn("no device", self.clinfo("--diff", "empty", "empty", status=1).err)
        self.assertFalse(self.clinfo("--diff", "empty", "empty", "--json", status=1).json["alike"])

    def test_names_alone_settle_only_the_names(self):
        self.files(saved=self.report(ODROID), names=self.clinfo("-l").out)
        self.never_passes("saved", "names")
        self.passes("saved", "names", "--get", "name")
        self.assertIn(
            "does not give driver-version",
            self.clinfo("--compare", "names", "names", "--get", "driver-version", status=1).out,
        )
        result = self.clinfo("--compare", "saved", "names", "--json", "--junit", "x.xml", status=1)
        machines = result.json["comparison"]["machines"]
        self.assertEqual(["doubt" in each for each in machines], [False, True])
        cases = ElementTree.parse(self.folder / "x.xml").iter("testcase")
        self.assertEqual([case.get("name") for case in cases if len(case)], ["names"])

    def test_a_count_is_not_told_from_a_list_that_is_cut_off(self):
        other = listing(P=["first", "second"])
        self.file("cut", "  Device Ext" + other.split("  Device Ext", 1)[1])
        self.file("whole", listing(Q=["only"]).replace("fp64", "fp16"))
        out = self.clinfo("--compare", "cut", "cut", "whole", status=1).out
        self.assertIn("\nwhole: only", out)
        self.assertNotRegex(out, r"\b0 (GPU|device)")

    def test_a_platform_that_stays_is_not_another_one_renamed(self):
        for gpu in ("one", "two"):
            self.files(old=listing(North=["one"], South=[]), new=listing(South=[gpu]))
            self.assertEqual(
                self.clinfo("--diff", "old", "new", status=1).out,
                f"- platform 0 North\n- device 0:0 one\n+ device 0:0 {gpu}\n",
            )

    def test_a_report_of_some_devices_has_no_nameless_platform(self):
        self.set_up(driver("A", "a"), driver("B", "b"))
        for name, choice in (
            ("first", "-d0:0"),
            ("second", "-d1:0"),
            ("chosen", "--select=name=b"),
        ):
            self.clinfo("--save", name, choice)
        for mode in ("--diff", "--compare"):
            self.assertNotIn("no name", self.clinfo(mode, "first", "second", status=1).out)
        self.passes("second", "chosen")
        self.clinfo("--save", "none", "--select", "name=c", status=None)
        if (self.folder / "none").exists():
            self.never_passes("none", "none")
