"""--require, --select, --get, --summary and --list-props."""

import json
import re
import shutil

from harness import COMPLETE, CPU, ODROID, SOURCE, VENDORS, MachineTest, driver

VERSIONED = """CL_DEVICE_OPENCL_C_VERSION = OpenCL C 1.2
CL_DEVICE_OPENCL_C_ALL_VERSIONS = OpenCL C:1.0.0, OpenCL C:1.2.0, OpenCL C:3.0.0
CL_DEVICE_EXTENSIONS_WITH_VERSION = cl_khr_command_buffer:0.9.10, cl_ext_atomic_counters_32:1.0.0
CL_DEVICE_IL_VERSION = SPIR-V_1.0 SPIR-V_1.2
"""


class Conditions(MachineTest):
    def check(self, holding, failing, *flags):
        for status, conditions in enumerate((holding, failing)):
            for condition in conditions:
                with self.subTest(condition):
                    self.clinfo("--require", condition, *flags, status=status)

    def test_on_the_odroid(self):
        self.add("mali", ODROID)
        self.check(
            [
                "type=gpu, version>=1.2, cl_khr_fp64, global-mem-size>=1GiB",
                "CL_DEVICE_TYPE != cpu",
                "Max_Compute-Units=2",
                "device-max-clock-frequency >= 600MHz",
                "global-mem-size>1.9GiB, global-mem-size<2.1GB, local-mem-size=32KiB",
                "version<1.10, version=1, opencl-c-version=1.2, driver-version<=1.2",
                "name~mali-t6, name=Mali-T628, platform-name~arm, vendor-id=0x6200010",
                "image-support, !error-correction-support, endian-little=yes",
                "extensions!='cl_khr_fp6', !cl_acme_widgets",
                "!__opencl_c_images, extensions=cl_arm_printf",
                "single-fp-config=fma, local-mem-type=global, max-work-item-sizes>=256",
                "queue-on-host-properties=profiling, kernel-preferred-work-group-size-multiple=4",
                'name!="a, b"',
                "name='Mali-T628', name!='a, b | c', name!~llvmpipe, extensions!~khr_fp8",
                "type=cpu | type=gpu, name!~llvmpipe",
                "name~x|name~y|name~mali",
                "cl_amd_fp64|cl_khr_fp64",
                "type=gpu,\n  name~mali\n",
                "version!=3.0, version!='OpenCL 3.0', profile!=EMBEDDED_PROFILE, type!~cpu",
                "single-fp-config~CL_FP_DENORM | CL_FP_INF_NAN",
            ],
            [
                "max-compute-units=4, max-compute-units=2",
                "global-mem-size>=2GiB",
                "version>=2",
                "cl_khr_fp6",
                "name=Mali",
                "name!='Mali-T628'",
                "name!='Mali-T628 '",
                "vendor!=arm",
                "name!~MALI",
                "type=gpu | type=cpu, name!~mali",
                "type=cpu, name~x | type=gpu",
                "version!='OpenCL 1.2'",
                "name~mali|nvidia",
                "max-pipe-args!~1",
                "type=cpu",
                "__opencl_c_images",
                "max-pipe-args>=0",
                "max-pipe-args!=1",
                "!pipe-support",
            ],
        )

    def test_on_a_new_device(self):
        self.add("complete", COMPLETE + "CL_DEVICE_CORE_TEMPERATURE_ALTERA = -3\n")
        self.check(
            [
                "__opencl_c_fp64, numeric-version>=3.1, CL_DEVICE_UUID~a0a1",
                "global-mem-size=18446744073709551557, core-temperature-altera<0",
                "queue-properties=profiling, spirv-extensions=SPV_KHR_expect_assume",
            ],
            ["global-mem-size>18446744073709551557", "!__opencl_c_fp64", "cl_khr_command"],
        )

    def test_a_failed_value_fails_every_comparison(self):
        self.add(
            "mali",
            "on CL_DEVICE_GLOBAL_MEM_SIZE error -30\non CL_DEVICE_EXTENSIONS error -30\n" + ODROID,
        )
        comparisons = [
            f"global-mem-size{each}" for each in (">=0", "<1TiB", "!=5", "~error", "!~x")
        ]
        self.check([], [*comparisons, "cl_khr_fp64", "!cl_khr_fp64", "extensions!~x"])
        self.assertIn("error -30", self.clinfo("--require", comparisons[0], status=1).out)

    def test_texts_that_look_like_more_conditions(self):
        for name in (
            "Mali-G610 r0p0",
            "Research and Development",
            "AT&T or Bell; A | B && C",
            "CPU and GPU",
            "Bob's panel",
        ):
            with self.machine(name):
                self.add("odd", driver("Odd", name))
                forms = [f"name={name}", f"name~{name}", f'name="{name}"']
                self.check([f"{form}, type=gpu" for form in forms], [f'name!="{name}"'])

    def test_no_text_swallows_a_second_condition(self):
        for first in (
            "name!=x",
            "name!~x",
            "name~x",
            "name='x'",
            'name!="x"',
            "version>=1",
            "cl_x",
        ):
            for joiner in (" && ", "&", " and ", " AND ", ";", "\n", " ", " || ", " or "):
                for second in ("version>=9", "!cl_khr_fp64")[: 1 if joiner == " " else 2]:
                    with self.subTest(first + joiner + second):
                        right = " | " if joiner in (" || ", " or ") else ", "
                        result = self.clinfo("--require", first + joiner + second, status=2)
                        self.assertIn(f"write '{first}{right}{second}'", result.err)

    def test_a_negated_text_is_one_word_or_the_message_quotes_it(self):
        for text in (
            "llvmpipe pthread",
            "(pthread)",
            "pthread.+",
            "pthread.",
            "pthread'",
            'pthread"',
            "pthread\u00a0",
            "\u201cpthread\u201d",
            "a|b",
            "a and gpu",
            "a;",
            "^llvm*",
            "$NAME",
            "-a",
            "AT&T",
        ):
            self.add("odd", driver("Odd", text))
            for sign in ("!=", "!~"):
                with self.subTest(sign + text):
                    error = self.clinfo("--require", f"name{sign}{text}", status=2).err
                    quoted = re.search(r"write (name.*); to rule", error)[1]
                    self.assertEqual(quoted[len("name!='") : -1], text)
                    self.check([quoted[:-1] + "x" + quoted[-1]], [quoted])

    def test_what_would_pass_on_every_device_is_refused(self):
        for condition, message in {
            "version!=v3.0": "write 3.0",
            "version!=3.x": "write version!=3",
            "driver-version!=v535": "write driver-version!=535",
            "version!='OpenCL 1.x'": "write version!=1",
            "name!=a && verison>=9": "joined by a comma",
            "name!='a": "not closed",
            "name!~'a''": "expected a comma",
            "name!~'a' 'b'": "expected a comma",
            "name!~a'b\"": "both kinds of quote",
            "name!~''": "value is missing",
            "type!=gup": "did you mean",
            "type!~gup": "type!=VALUE",
            "image-support!~no": "image-support!=VALUE",
            "global-mem-size!~2GiB": "global-mem-size!=VALUE",
            "platform!~pocl": "platform-name?",
            "profile!=embedded": "EMBEDDED_PROFILE",
            "extensions!=fp64": "whole name",
            "opencl-c-features!=images": "whole name",
            "!cl_device_image_suport": "image-support?",
            "!cl_image_suport": "image-support?",
            "!cl_devise_image_support": "image-support?",
            "!cl_device_banana": "unknown property",
            "!cl_khr_pf64": "cl_khr_fp64?",
            "!cl_kh_fp16": "cl_khr_fp16?",
            "!cl_fp64": "cl_khr_fp64?",
            "!cl_khr_double": "cl_khr_fp64?",
            "!cl_khr_half": "cl_khr_fp16?",
            "!__opencl_c_float64": "__opencl_c_fp64?",
            "!cl_khr_atomics": "_atomics?",
            "!CL_FP_SOFT_FLOAT": "single-fp-config!=CL_FP_SOFT_FLOAT",
            "extensions!~pf64": "cl_khr_fp64?",
            "extensions!~subgrups": "mean cl_khr_subgroup",
            "extensions!~cl-khr-fp64": "cl_khr_fp64?",
            "extensions!~double": "cl_khr_fp64?",
            "extensions!=__opencl_c_fp64": "write !__opencl_c_fp64",
            "opencl-c-features!=cl_khr_fp64": "write !cl_khr_fp64",
            "!__opencl_c_image": "__opencl_c_images?",
            "extensions!=cl_khr_subgrups": 'write extensions!="cl_khr_subgrups"',
            "extensions!~cl_khr_subgrups": "cl_khr_subgroups?",
            "extensions-with-version!=cl_khr_pf64:1.0": "cl_khr_fp64?",
            "opencl-c-all-versions!=v3.0": "not a version",
            "opencl-c-all-versions!=3.x": "not a version",
            "il-version!=SPIRV_1.2": "not a version",
        }.items():
            with self.subTest(condition):
                self.assertIn(message, self.clinfo("--require", condition, status=2).err)

    def test_no_name_that_a_driver_has_is_taken_for_a_slip(self):
        self.add("complete", COMPLETE)
        self.add("mali", ODROID)
        self.add_real("pocl", "rusticl")
        listed = self.clinfo("--get", "extensions", "--get", "opencl-c-features", status=None).out
        names = set(re.findall(r"(?:cl|cles|__opencl)_\w+", listed))
        self.assertGreater(len(names), 50)
        self.clinfo("--require", ",".join(f"!{name}" for name in names), status=1)

    def test_versioned_lists_compare_as_versions(self):
        self.add("new", COMPLETE + VERSIONED)
        language, extension = "opencl-c-all-versions", "extensions-with-version"
        self.check(
            [
                *(language + each for each in ("=3.0", "=1", ">=2", "<1.2", "!=2.0", "~3.0")),
                *(language + each for each in ("=OpenCL C 3.0", "=OpenCL C", "~0xc00000")),
                f"{extension}>=cl_khr_command_buffer:0.9.5, {extension}=cl_ext_atomic_counters_32",
                "il-version>=1.2, il-version=SPIR-V_1.0, il-version!=1.1",
            ],
            [
                *(language + each for each in ("=2.0", ">3.0", "!=3.0", "!~3.0", "!=0xc00000")),
                f"{extension}>=cl_khr_command_buffer:1",
                f"{extension}!=cl_khr_command_buffer",
                "il-version>1.10",
                "numeric-version!~3.1",
            ],
        )

    def test_a_version_that_fails_says_where_to_look(self):
        self.add("new", COMPLETE + VERSIONED)
        for condition, remark in {
            "opencl-c-version>=3.0": "write opencl-c-all-versions>=3.0)",
            "opencl-c-version>=4.0": ": OpenCL C 1.2\n",
            "opencl-c-all-versions=2": "it lists 1.0.0, 1.2.0, 3.0.0",
        }.items():
            self.assertIn(remark, self.clinfo("--require", condition, status=1).out)

    def test_plain_json_may_lack_a_version(self):
        self.add("new", COMPLETE + VERSIONED)
        as_peer = self.clinfo("--json").json
        del as_peer["devices"][0]["online"][0]["CL_DEVICE_OPENCL_C_ALL_VERSIONS"]["OpenCL C"][
            "versions"
        ]
        listing = self.write("listing.json", json.dumps(as_peer))
        for version in ("1.0", "1.2", "3.0"):
            self.check([], [f"opencl-c-all-versions!={version}"], "--from", listing)

    def test_each_column_of_the_summary_works_or_has_a_suggestion(self):
        self.add("mali", ODROID)
        heads, row = (
            re.split("  +", line) for line in self.clinfo("--summary").out.split("\n")[:2]
        )
        for head, cell in list(zip(heads, row))[1:]:
            with self.subTest(head):
                sign = ">=" if head == "Memory" else "="
                value = "1GiB" if head == "Memory" else cell.split(" (")[0]
                result = self.clinfo("--require", head + sign + value, status=None)
                if result.status:
                    meant = re.search(r"did you mean (\S+)\?", result.err)[1]
                    self.check([meant if cell == "yes" else meant + sign + value], [])

    def test_what_a_paste_has_in_part_decides_only_in_part(self):
        self.add("mali", driver("ARM Platform", "Mali  T628"))
        whole = self.clinfo().out
        for end, holding, failing in (
            (
                whole.rindex("cl_khr_fp16"),
                ["cl_khr_fp64", "extensions~fp64", "name=Mali T628", "name~mali  t6"],
                ["!cl_khr_fp16", "!cl_x", "extensions!~fp16", "name!='Mali T628'"],
            ),
            (whole.index("T628"), ["name~mali"], ["name=Mali", "name!='Mali T628'", "name!~T628"]),
        ):
            (self.folder / "cut.txt").write_text(whole[:end])
            self.check(holding, failing, "--from", "cut.txt")
        self.assertIn(
            "only a part", self.clinfo("--from=cut.txt", "--require", "name!~x", status=1).out
        )

    def test_no_device_fails(self):
        self.check([], ["!cl_khr_fp16"])
        self.clinfo("--min-devices", "1", status=1)

    def test_mistakes_name_the_nearest_valid_thing(self):
        for condition, message in {
            "global-mem-sise>1": "did you mean global-mem-size?",
            "global-mem-size>=1GiBs": "did you mean GiB?",
            "global-mem-size>=1G": "did you mean GB?",
            "max-compute-units=>2": "did you mean >=?",
            "max-compute-units>2GiB": "has no unit",
            "type=gup": "did you mean 'GPU'?",
            "fp64": "did you mean cl_khr_fp64?",
            "CL_DEVICE_IMAGE_SUPORT": "did you mean image-support?",
            "cl_khr_fp64 cl_khr_fp16": "write 'cl_khr_fp64, cl_khr_fp16'",
            "frobnicate=1": "'frobnicate'; clinfo --list-props",
            "memory>1GiB": "did you mean global-mem-size?",
            "size>1": "'size'; clinfo --list-props",
            "driver=1": "did you mean driver-version?",
            "compute-units>1": "did you mean max-compute-units?",
            "type=banana": "it is one of: ",
            "type=gpu|cpu": "'type=gpu | type=cpu'",
            "cl_khr_fp64 |": "empty condition",
            "(type=gpu)": "no brackets",
            "name~!x": "did you mean !~?",
            "image-base-address-alignment>1KiB": "is in pixels",
            "": "empty condition",
            "type=gpu,": "empty condition",
            "name": "needs an operator",
            "name='Mali": "not closed",
            "name=": "value is missing",
            "name>a": "has no order",
            "version>=new": "not a version",
            "global-mem-size>99999999999GiB": "too large",
        }.items():
            with self.subTest(condition):
                self.assertIn(message, self.clinfo("--require", condition, status=2).err)


class Files(MachineTest):
    def setUp(self):
        super().setUp()
        self.add("card", driver("Cards", "Card #2"))
        self.add("cpu", CPU)

    def test_files_as_people_save_them(self):
        lines = [
            "# It's what we need",
            "",
            "  type=gpu | type=accelerator  # not 'cpu'",
            "name = 'Card #2' # the \"second\"",
            "cl_khr_fp64#doubles",
            'version>=1.2, name!~"#3"',
        ]
        inline = "type=gpu | type=accelerator, name = 'Card #2', cl_khr_fp64, " + lines[-1]
        expected = self.clinfo("--require", inline, "--json").json
        for ending, encoding in (("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")):
            with self.subTest(ending=ending, encoding=encoding):
                needs = self.write("needs", ending.join(lines).encode(encoding))
                self.assertEqual(self.clinfo("--require", f"@{needs}", "--json").json, expected)
                self.assertEqual(self.clinfo(f"--select=@{needs}", "--get=name").out, "Card #2\n")
                self.write("needs", ending.join([*lines, "nmae~x"]).encode(encoding))
                self.assertIn("needs:7: ", self.clinfo("--require", f"@{needs}", status=2).err)
        self.clinfo("--require", "@-", "--require", "type=gpu", stdin=b"type=cpu\n", status=1)

    def test_a_file_that_says_nothing_clear_is_no_pass(self):
        for content, message in {
            "": "has no condition",
            "# type=gpu\n\n": "has no condition",
            "type=gpu\0\ntype=cpu": "not text",
            "type=gpu\nname!=Card#2": ":2: put a space",
            "type=gpu\n" * 10000: "limit of 64 KiB",
            ("type=gpu\n" * 5000).encode("utf-16"): "limit of 64 KiB",
        }.items():
            flags = ["--require", "type=gpu", "--require", f"@{self.write('needs', content)}"]
            self.assertIn(message, self.clinfo(*flags, status=2).err)
        self.assertIn("cannot read absent", self.clinfo("--select", "@absent", status=2).err)

    def test_no_output_replaces_it(self):
        needs = self.write("needs", "type=gpu\n")
        for output in ("--save", "--junit"):
            result = self.clinfo("--require", f"@{needs}", output, needs, status=2)
            self.assertIn("which is an input", result.err)


class Darktable(MachineTest):
    def test_the_example_agrees_with_the_program(self):
        if not shutil.which("darktable-cltest"):
            self.skipTest("darktable is not installed")
        if "darktable 4.2" not in self.execute(["darktable-cltest", "--version"]).out:
            self.skipTest("the example is for darktable 4.2")
        outcomes = set()
        for change in (
            "CL_DEVICE_TYPE = 8",
            "CL_DEVICE_TYPE = 6",
            "CL_DEVICE_AVAILABLE = 0",
            "CL_DEVICE_IMAGE_SUPPORT = 0",
            "CL_DEVICE_ENDIAN_LITTLE = 0",
            f"CL_DEVICE_GLOBAL_MEM_SIZE = {512 << 20}",
            f"CL_DEVICE_GLOBAL_MEM_SIZE = {(512 << 20) - 1}",
            "CL_DEVICE_VERSION = OpenCL 1.2 PoCL",
            "CL_DEVICE_VERSION = OpenCL 1.2 beignet",
            "CL_DEVICE_PROFILE = EMBEDDED_PROFILE",
            "[platform 0]\nCL_PLATFORM_PROFILE = EMBEDDED_PROFILE",
        ):
            with self.machine(change):
                # It asks for a context once a device has passed its checks.
                device = ODROID.split("[copy of device]")[0]
                self.add("gpu", f"on clCreateContext error -5\n{device}{change}\n")
                env = {"HOME": str(self.root), "OCL_ICD_VENDORS": str(self.root / VENDORS)}
                said = self.execute(["darktable-cltest"], env=env).out
                taken = "could not create context" in said
                outcomes.add(taken)
                example = SOURCE / "docs/recipes/darktable.conditions"
                self.clinfo("--require", f"@{example}", status=0 if taken else 1)
        self.assertEqual(outcomes, {True, False})


class Verdicts(MachineTest):
    def setUp(self):
        super().setUp()
        self.add("mali", ODROID)
        self.add("cpu", CPU)

    def test_each_device_s_failed_conditions_are_shown(self):
        flags = ["--require", "type=gpu", "--require", "max-compute-units>2", "--min-devices", "2"]
        self.assertEqual(
            self.clinfo(*flags, status=1).out,
            "not met: 1 of 3 devices matches (2 required)\n"
            "  0:0 Mali-T628: matches\n"
            "  0:1 Mali-T628: fails\n    max-compute-units>2: 2\n"
            "  1:0 Sound CPU: fails\n    type=gpu: CPU\n",
        )
        verdict = self.clinfo(*flags, "--json", status=1).json["verdict"]
        self.assertEqual((verdict["passed"], verdict["matching"]), (False, 1))
        failed = verdict["devices"][1]["conditions"][1]
        self.assertEqual((failed["passed"], failed["actual"]), (False, 2))

    def test_requirements_beside_another_mode(self):
        result = self.clinfo("-l", "--require", "type=accelerator", status=1)
        self.assertEqual(result.out, self.clinfo("-l").out)
        self.assertIn("not met", result.err)

    def test_select_keeps_the_numbers_in_every_mode(self):
        select = ["--select", "max-compute-units=2"]
        self.assertEqual(
            self.clinfo(*select, "-l").out, "Platform #0: ARM Platform\n `-- Device #1: Mali-T628\n"
        )
        self.assertEqual(self.clinfo(*select, "--raw").out, self.clinfo("-d0:1", "--raw").out)
        self.assertEqual(
            self.clinfo(*select, "--json").json["devices"][0]["online"][0]["device_number"], 1
        )
        for mode in ("--summary", "--image-formats", "--self-test"):
            out = self.clinfo(*select, mode, status=None).out
            self.assertTrue("0:1" in out and "0:0" not in out and "1:0" not in out, out)
        saved = self.clinfo(*select, "--save", "-").out.encode()
        self.assertIn("Device #1", self.clinfo("--from", "-", "-l", stdin=saved).out)
        for mode in ([], ["--json"], ["--summary"], ["--doctor"], ["--get", "name"]):
            self.clinfo("--select", "type=custom", *mode, status=1)

    def test_get(self):
        self.assertEqual(self.clinfo("--get", "max-compute-units").out, "4\n2\n4\n")
        both = self.clinfo(
            "--select", "platform-name~cpu", "--get", "type", "--get", "platform-name"
        )
        self.assertEqual(both.out, "CL_DEVICE_TYPE_CPU\tCPU Platform\n")
        values = self.clinfo("--get", "max-compute-units", "--json").json["values"]
        self.assertEqual([each["CL_DEVICE_MAX_COMPUTE_UNITS"] for each in values], [4, 2, 4])
        self.assertEqual(self.clinfo("--get", "warp-size-nv", status=1).out, "\n\n\n")
        self.assertIn("did you mean name?", self.clinfo("--get", "nmae", status=2).err)
        self.assertIn("a result of --bench", self.clinfo("--get", "fp32", status=2).err)
        self.assertIn("global-mem-size?", self.clinfo("--get", "memory", status=2).err)

    def test_get_id(self):
        ids = self.clinfo("--select", "max-compute-units=4", "--get", "id").out.split()
        names = [self.clinfo("-d", each, "--get", "id", "--get", "name").out for each in ids]
        self.assertEqual(names, ["0:0\tMali-T628\n", "1:0\tSound CPU\n"])
        self.assertEqual(self.clinfo("--get", "id", "--json").json["values"][1]["id"], "0:1")
        self.clinfo("--get", "id", "--get", "warp-size-nv", status=1)
        self.assertIn("-d", self.clinfo("--diff", "old", "--get", "id", status=2).err)

    def test_summary(self):
        self.assertEqual(
            self.clinfo("--summary").out,
            "#    Name       Type  OpenCL  Driver       CUs    Memory  fp16  fp64  Platform\n"
            "0:0  Mali-T628  GPU   1.2     1.2 (r12p0)    4  1.947GiB  yes   yes   ARM Platform\n"
            "0:1  Mali-T628  GPU   1.2     1.2 (r12p0)    2  1.947GiB  yes   yes   ARM Platform\n"
            "1:0  Sound CPU  CPU   1.2     1.2 (r12p0)    4  1.947GiB  yes   yes   CPU Platform\n",
        )
        self.assertIs(self.clinfo("--summary", "--json").json["summary"][2]["fp64"], True)
        self.add("bad", "on load abort\n" + CPU)
        self.assertRegex(self.clinfo("--summary", status=1).out, "Failed: .*bad.icd")

    def test_a_summary_that_fits_the_terminal_is_the_table(self):
        self.new_machine()
        self.add("short", driver("Short", "Card"))
        self.assertEqual(self.in_terminal("--summary")[1], self.clinfo("--summary").out)

    def test_summary_cuts_no_name_and_has_the_board(self):
        arc = "Intel(R) Arc(TM) B580 Graphics"
        self.add("intel", driver("Intel(R) OpenCL Graphics", arc))
        self.add("amd", COMPLETE + "CL_DEVICE_NAME = gfx1100\nCL_DEVICE_BOARD_NAME_AMD = RX 7900\n")
        screen = self.in_terminal("--summary")[1]
        self.assertLessEqual(max(map(len, screen.splitlines())), 80)
        for whole in (arc, "Intel(R) OpenCL Graphics", "gfx1100 (RX 7900)"):
            self.assertIn(whole, screen)
            self.assertIn(whole, self.clinfo("--summary").out)
        rows = self.clinfo("--summary", "--json", "--select", "name=gfx1100").json["summary"]
        self.assertEqual(rows[0]["board_name"], "RX 7900")

    def test_a_device_that_is_not_there_fails_our_modes(self):
        self.clinfo("--save", "whole.json")
        self.clinfo("--save", "narrow.json", "-d", "0:0")
        for mode in (
            "--summary",
            "--get name",
            "--require type=gpu",
            "-l --require type=gpu",
            "--image-formats",
            "--doctor",
            "--save out.json",
            "--diff whole.json",
            "--diff whole.json whole.json",
        ):
            with self.subTest(mode):
                self.clinfo("-d0:0", *mode.split(), status=None if "doctor" in mode else 0)
                result = self.clinfo("-d0:0", "-d0:5", *mode.split(), status=1)
                self.assertIn("no device 0:5", result.err)
        for files in ("narrow.json whole.json", "whole.json narrow.json"):
            result = self.clinfo("-d0:1", "--diff", *files.split(), status=1)
            self.assertIn("no device 0:1 in narrow.json", result.err)

    def test_alternatives_in_the_verdict(self):
        either = ["--require", "type=accelerator | max-compute-units=2"]
        self.assertIn(
            "type=accelerator | max-compute-units=2: CPU; 4\n",
            self.clinfo(*either, "--min-devices", "2", status=1).out,
        )
        met = self.clinfo(*either, "--json").json["verdict"]["devices"][1]["conditions"][0]
        self.assertEqual((met["passed"], met["actual"]), (True, 2))
        self.assertEqual([each["passed"] for each in met["alternatives"]], [False, True])
        chosen = self.clinfo("--select", "type=cpu | max-compute-units=2", "--get", "name")
        self.assertEqual(chosen.out, "Mali-T628\nSound CPU\n")

    def test_list_props(self):
        self.assertRegex(self.clinfo("--list-props").out, r"\nglobal-mem-size +size +1\.0\n")
        self.assertEqual(len(self.clinfo("--list-props", "--json").json["properties"]), 243)
