"""--from, --diff and --compare on text."""

import json
import os
import re

from harness import CLINFO, COMPLETE, CPU, ODROID, SOURCE, VENDORS, MachineTest, driver
from wrappings import AROUND_LINES, OF_HUMAN_TEXT, OF_TEXT, collapsed

OLD, AMD, LIST = (
    (SOURCE / f"tests/pastes/{name}.txt").read_text() for name in ("release-2", "amd", "list")
)
OFFLINE = (
    "[offline device]\n[platform 0]\nCL_PLATFORM_EXTENSIONS = cl_khr_icd cl_amd_offline_devices\n"
)
EMPTY = ODROID.split("[device]")[0]


class _Pasted(MachineTest):
    def read(self, text, *flags, status=0):
        return self.clinfo("--from", "-", *flags, stdin=text.encode(), status=status)

    def values(self, text, *names):
        return [self.read(text, "--get", name).out.splitlines() for name in names]

    def assert_unknown(self, text, condition):
        self.assertRegex(self.read(text, "--require", condition, status=1).out, "unknown|a part")


class RoundTrip(_Pasted):
    def check(self, forms=("", "--raw", "-l", "-l --raw", "-a", "-A --raw")):
        for form in forms:
            with self.subTest(form):
                text = self.clinfo(*form.split(), status=None).out
                again = self.read(text, *form.split(), status=None)
                self.assertEqual(again.out, text)
                self.assertRegex(again.err, r"^[^\n]* 0 lines not understood\n")

    def test_every_mock_machine(self):
        files = sorted(SOURCE.glob("tests/mock/machines/*.machine"))
        self.assertTrue(files)
        for file in files:
            with self.machine(file.name):
                self.add("driver", file.read_text())
                self.check()

    def test_odd_machines(self):
        named_as_labels = driver("Device Name", "Max compute units 3 Platform Name", count=11)
        for label, machines in {
            "none": [],
            "several": [COMPLETE, CPU, EMPTY, ODROID],
            "two alike": [ODROID, ODROID],
            "names that are labels": [named_as_labels],
            "failed queries": ["on CL_DEVICE_GLOBAL_MEM_SIZE error -5\n" + ODROID],
            "failed build": ["on clBuildProgram error -11\n" + CPU],
            "crash": ["on CL_DEVICE_VENDOR abort\n" + CPU],
        }.items():
            with self.machine(label):
                for index, machine in enumerate(machines):
                    self.add(f"driver{index}", machine)
                self.check(("", "--raw"))

    def test_offline_devices_and_the_null_platform(self):
        self.add("amd", ODROID + OFFLINE)
        self.check(("--offline", "--offline --raw", "--null-platform"))


class RealDrivers(_Pasted):
    def test_the_peer_s_text_has_the_values_of_its_json(self):
        peer = os.environ.get("TEST_PEER", "/usr/bin/clinfo")
        if not os.path.exists(peer):
            self.skipTest("the peer is not installed")
        self.add_real("pocl", "rusticl", "clover", "oclgrind")
        env = {"OCL_ICD_VENDORS": f"{self.root / VENDORS}/"}
        truth = self.write("truth.json", self.execute([peer, "--json"], env=env).out)
        for flags in ([], ["--raw"]):
            text = self.execute([peer, *flags], env=env).out
            result = self.clinfo("--diff", truth, "-", stdin=text.encode())
            self.assertIn("4 platforms, 3 devices; 0 lines not understood\n", result.err)


class Wrappings(_Pasted):
    def check(self, text, wrappings):
        clean = self.read(text, "-A")
        for name, wrap in wrappings.items():
            with self.subTest(name):
                wrapped = self.read(wrap(text), "-A")
                self.assertEqual(collapsed(wrapped.out), collapsed(clean.out))
                self.assertNotIn("cut short", wrapped.err)

    def test_our_forms(self):
        self.add("all", COMPLETE)
        self.add("mali", ODROID)
        self.check(self.clinfo().out, {**OF_TEXT, **OF_HUMAN_TEXT})
        self.check(self.clinfo("--raw").out, OF_TEXT)
        self.check(self.clinfo("--json").out, AROUND_LINES)

    def test_other_dialects(self):
        self.check(OLD, AROUND_LINES)
        self.check(AMD, {**OF_TEXT, **OF_HUMAN_TEXT})
        self.check(LIST, OF_TEXT)

    def test_a_last_line_with_no_end(self):
        for text in (OLD, OLD.split("\n\nICD loader")[0], LIST):
            self.assertNotIn("cut short", self.read(text.rstrip()).err)


class Dialects(_Pasted):
    def test_the_peer_s_older_releases(self):
        self.assertEqual(
            self.read(OLD).err,
            "clinfo: read standard input as clinfo's text: 2 platforms, 1 device; "
            "0 lines not understood\n",
        )
        for name, value in {
            "name": "Old GPU 300",
            "board-name-amd": "Old Board",
            "max-work-item-sizes": "512 256 64",
            "global-mem-size": "1610612737",
            "global-mem-cacheline-size": "64",
            "image2d-max-width": "8192",
            "image2d-max-height": "4096",
            "local-mem-size-per-compute-unit-amd": "65536",
            "linker-available": "CL_FALSE",
        }.items():
            self.assertEqual(self.values(OLD, name), [[value]])
        self.read(OLD, "--require", "type=gpu, single-fp-config=fma, cl_khr_fp64, !cl_khr_fp16")

    def test_amd_s_clinfo(self):
        self.assertEqual(
            self.values(AMD, "name", "type", "vendor-id", "max-clock-frequency", "local-mem-type"),
            [
                ["gfx000", "Red FPGA"],
                ["CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_ACCELERATOR"],
                ["0x1002"] * 2,
                ["1500"] * 2,
                ["CL_LOCAL"] * 2,
            ],
        )
        self.read(AMD, "--require", "global-mem-size=8GiB, cl_khr_fp16, topology-amd~c1:00.1")

    def test_rocminfo_after_it_adds_nothing(self):
        more = "Agent 1\n  Name:   Ryzen\n  Profile:   FULL_PROFILE\n  Device Type:   CPU\n"
        result = self.read(AMD + more, "--raw")
        self.assertEqual(result.out, self.read(AMD, "--raw").out)
        self.assertIn("4 lines not understood", result.err)

    def test_a_list(self):
        self.assertEqual(self.read(LIST, "-l").out, LIST)
        self.assert_unknown(LIST, "type=gpu")

    def test_no_platform(self):
        for text in (
            "Number of platforms 0",
            "#PLATFORMS    0\n",
            "$ clinfo\nERROR: clGetPlatformIDs(-1001)\n",
            "main:670: number of platforms : error -1001\n",
        ):
            self.assertEqual(self.read(text, "--json").json["platforms"], [])


class NoMisreading(_Pasted):
    def test_what_is_absent_failed_or_rounded_is_no_number(self):
        self.assert_unknown(OLD, "max-constant-args<1000")
        self.assert_unknown(AMD, "single-fp-config!=correctly-rounded-divide-sqrt")
        self.assertIn("error -33", self.read(OLD, "--prop", "FREE_MEMORY").out)
        for rounded in ("1.5GiB", "1536 MB", "1,610,612,737", "1.6e9"):
            text = OLD.replace("1610612737 (   1.5GB)", rounded)
            self.assert_unknown(text, "global-mem-size>0")
            self.assertIn("1 line not understood (see line 55)", self.read(text).err)

    def test_the_peer_shows_no_local_float_atomics(self):
        self.add("all", COMPLETE)
        text = re.sub(r"Local (Load|Add|Min)", r"Global \1", self.clinfo().out)
        self.assertIn(" 0 lines not understood", self.read(text).err)
        self.assert_unknown(text, "single-fp-atomic-capabilities-ext=local-fp-atomic-add-ext")

    def test_a_device_under_the_null_platform_is_not_another(self):
        closing = OLD[OLD.index("  clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU)") :]
        for text in (closing, collapsed(closing), closing.split("\n", 1)[1]):
            self.assertIn(" 0 devices", self.read(text, "-l").err)

    def test_a_cut_is_told_and_proves_no_absence(self):
        text = OLD[: OLD.index("cl_amd_device") + 6]
        self.assertIn("cut short at the end", self.read(text).err)
        self.read(text, "--require", "cl_khr_fp64")
        self.read(text, "--require", "!cl_khr_fp16", status=1)
        self.assert_unknown(OLD[: OLD.index("1610612737") + 6], "global-mem-size>0")
        self.assertIn("cut short at the start", self.read(OLD[OLD.index("  Max comp") :]).err)

    def test_a_line_end_after_a_piece_of_an_extension_does_not_hide_the_cut(self):
        head = OLD[: OLD.index("cl_amd_device")]
        tail = OLD[OLD.index("\n", len(head)) :]
        for piece in ("c", "cl_khr_", "cl_khr_fp", "cl_khr_subgr", "cl_acme", "cl_acme_"):
            self.assert_unknown(f"{head}{piece}{tail}", "!cl_khr_fp16")
        for edge in ">$\\":
            self.assert_unknown(f"{head}cl_acme_thi{edge}{tail}", "!cl_khr_fp16")
        for whole in ("cl_khr_spir", "cl_khr_subgroups", "cl_acme_thing"):
            self.read(f"{head}{whole}{tail}", "--require", f"!cl_khr_fp16, {whole}")
            self.read(f"{head}{whole}\n", "--require", whole)
            self.assert_unknown(f"{head}{whole}\n", "!cl_khr_fp16")

    def test_an_excerpt_of_amd_s_form_is_read_only_if_it_names_a_board(self):
        rows = "  Device Type:\tCL_DEVICE_TYPE_GPU\n  Vendor ID:\t1002h\n%s  Name:\tgfx900\n"
        self.assertEqual(self.values(rows % "  Board name:\tRed 56\n", "name"), [["gfx900"]])
        self.read(rows % "  Max compute units:\t56\n", status=2)

    def test_two_devices_are_not_joined_over_a_gap(self):
        self.add(
            "two", driver("Two", "Small", more="[copy of device]\nCL_DEVICE_ADDRESS_BITS = 32")
        )
        whole = self.clinfo().out
        head, tail = whole[: whole.index("  Max compute")], whole[whole.rindex("  Address bits") :]
        for mark in ("...", "[snip]", "(many more lines)"):
            self.assert_unknown(f"{head}{mark}\n{tail}", "address-bits=32")
            self.assertIn("in the middle", self.read(f"{head}{mark}\n{tail}").err)

    def test_a_quoted_line_is_no_run(self):
        quote = "```\n  Max compute units                               99\n```\n"
        self.assertEqual(self.values(f"{quote}{OLD}{quote}", "max-compute-units"), [["12"]])

    def test_text_with_no_dump(self):
        for text in (
            "My Device Name is wrong, and the Number of platforms is too.\n",
            "Number of platforms: 1\nPlatform Name: X\nNumber of devices: 1\nCache size: 4\n",
            "OpenCL Platform #1: X\n* Device #1: Y\n",
            "CL_DEVICE_NAME: X\nCL_DEVICE_TYPE: CL_DEVICE_TYPE_GPU\n",
            "$ clinfo\nSegmentation fault\n",
        ):
            self.assertIn("no output of clinfo", self.read(text, status=2).err)


class Runs(_Pasted):
    def test_compare_takes_each_as_a_column(self):
        self.write("post", OLD + OLD.replace("850MHz", "900MHz") + OLD)
        result = self.clinfo("--compare", self.root / "post", "--json", status=1)
        groups = json.loads(result.out)["comparison"]["groups"]
        lines = [[name.split(":")[-1] for name in group["files"]] for group in groups]
        self.assertEqual(lines, [["1", "191"], ["96"]])

    def test_diff_shows_a_change_and_not_what_is_unknown(self):
        old = self.write("old", OLD)
        changed = collapsed(OLD).replace("850MHz", "900MHz").replace("Linker Available No\n", "")
        result = self.clinfo("--diff", old, "-", stdin=changed.encode(), status=1)
        self.assertRegex(result.out, "850.*900")
        self.assertNotIn("linker", result.out.lower())

    def test_json_made_of_text_knows_no_more(self):
        text = OLD[: OLD.index("cl_amd_device")]
        for flags in (["--json"], ["--save", "-"]):
            result = self.read(text, *flags)
            self.assertTrue(result.json["pasted"]["cut_at_end"])
            self.read(result.out, "--require", "!cl_khr_fp16", status=1)


class Limits(_Pasted):
    def test_runs_and_devices(self):
        self.assertIn("limit of 1000 runs", self.read("#PLATFORMS  0\n" * 1001, status=2).err)
        self.assertIn("16384 devices", self.read("  Device Name    x\n" * 40000, status=2).err)

    def test_lines_that_could_each_start_a_search(self):
        """A reader that is not linear would meet the limit on its processor time."""
        size = 1 << 20
        for piece in ('{"platforms"', "Device Name ", "> ", "<b ", "\x1b]", "Platform #0: ", "\n"):
            command = ["sh", "-c", 'ulimit -t 60; "$@"', "sh", *CLINFO, "--from", "-", "-l"]
            text = OLD + piece * (size // len(piece))
            self.assertIn(self.execute(command, text.encode()).status, (0, 2), piece)
