"""The listing's values and the command line, where the peer is no guide."""

import re
import subprocess

from harness import CLINFO, COMPLETE, CPU, ODROID, SOURCE, MachineTest, driver


def rows(output):
    return [re.split(r"\s{2,}", line.strip(), maxsplit=1) for line in output.splitlines()]


class Values(MachineTest):
    def test_the_odroid_s_published_values(self):
        self.add("mali", ODROID)
        found = rows(self.clinfo().out)
        for row in (
            ["Number of devices", "2"],
            ["Device Vendor ID", "0x6200010"],
            ["Max compute units", "4"],
            ["Max compute units", "2"],
            ["Max clock frequency", "600MHz"],
            ["Max work item sizes", "256x256x256"],
            ["Preferred work group size multiple (kernel)", "4"],
            ["Global memory size", "2090397696 (1.947GiB)"],
            ["Max memory allocation", "522599424 (498.4MiB)"],
            ["Max 3D image size", "65536x65536x65536 pixels"],
            ["Local memory size", "32768 (32KiB)"],
            ["printf() buffer size", "1048576 (1024KiB)"],
            ["clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU)", "Success (2)"],
        ):
            self.assertIn(row, found)

    def test_all_241_queries_print(self):
        self.add("complete", COMPLETE)
        queries = re.findall(
            r"QUERY\((CL_[PD]\w+)", (SOURCE / "tests/mock/queries.def").read_text()
        )
        raw = self.clinfo("--raw", "-a").out
        report = self.clinfo("--json", "-a").json
        values = {**report["platforms"][0], **report["devices"][0]["online"][0]}
        self.assertEqual(len(queries), 241)
        self.assertNotIn("error", raw + self.clinfo("-a").out)
        for query in queries:
            self.assertRegex(raw, rf" {query}(_KHR)?  +\S")
            self.assertIsNotNone(values.get(query, values.get(query + "_KHR")), query)
        self.assertEqual(values["CL_DEVICE_GLOBAL_MEM_SIZE"], 18446744073709551557)

    def test_handles_need_all_or_their_exact_name(self):
        self.add("complete", COMPLETE)
        self.assertNotIn("REFERENCE_COUNT", self.clinfo("--raw").out)
        self.assertEqual(self.clinfo("--prop", "REFERENCE").out, "")
        self.assertEqual(self.clinfo("--prop", "CL_DEVICE_REFERENCE_COUNT").out.count("\n"), 1)

    def test_what_the_peer_gets_wrong(self):
        self.add(
            "complete",
            COMPLETE + "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL = 11\n"
            "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL = 22\nCL_DEVICE_LUID_VALID = 0\n"
            f"CL_DEVICE_TOPOLOGY_AMD = 01{'00' * 20}c10000\nCL_DEVICE_PCI_SLOT_ID_NV = 6\n"
            "CL_DEVICE_PCI_BUS_INFO_KHR = 2 0x3b 6 0\nCL_DEVICE_SINGLE_FP_CONFIG = 0x100\n"
            "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD = 65536\n"
            "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT = 8\n"
            "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = copy:1:0x3:0x100\n",
        )
        found = rows(self.clinfo().out)
        for row in (
            ["Max planar YUV image size", "11x22 pixels"],
            ["Device LUID", "0000-000000000000"],
            ["Device Topology (AMD)", "PCI-E, 0000:c1:00.0"],
            ["Device Topology (NV)", "PCI-E, 0002:3b:06.0"],
            ["Local memory size per CU (AMD)", "65536 (64KiB)"],
            ["Max number of atomic counters", "8"],
            ["Capabilities", "transfer buffer"],
            ["Local Add", "Yes"],
            ["Local Min/Max", "No"],
            ["Unknown bits", "0x100"],
            ["Integer dot product capabilities", "4x8bit packed, 4x8bit"],
            ["SPIR-V capabilities", "Addresses, Linkage, Kernel, Int64, 0x270f"],
        ):
            self.assertIn(row, found)
        self.assertIn("Mutable dispatch capabilities", [row[0] for row in found])

    def test_an_extension_s_version_gates_its_later_rows(self):
        versions = "cl_khr_command_buffer:0.9.0, cl_khr_integer_dot_product:1.0.0"
        older = (
            f"CL_DEVICE_VERSION = OpenCL 3.0 x\nCL_DEVICE_EXTENSIONS_WITH_VERSION = {versions}\n"
        )
        self.add("older", COMPLETE + older)
        raw = self.clinfo("--raw").out
        self.assertIn("DOT_PRODUCT_CAPABILITIES", raw)
        self.assertNotRegex(raw, "ACCELERATION_PROPERTIES|SUPPORTED_QUEUE_PROPERTIES")

    def test_json_keeps_each_platform_s_place(self):
        self.add("mali", ODROID)
        self.add("cpu", CPU)
        report = self.clinfo("--json", "-d", "1:0").json
        self.assertEqual([len(each["online"]) for each in report["devices"]], [0, 1])
        self.assertEqual(
            self.clinfo("--json", "-l").json,
            {
                "platforms": ["ARM Platform", "CPU Platform"],
                "devices": [{"online": ["Mali-T628"] * 2}, {"online": ["Sound CPU"]}],
            },
        )

    def test_several_devices_and_props(self):
        self.add("mali", ODROID)
        self.add("cpu", CPU)
        out = self.clinfo("-d0:1", "-d1:0", "--prop", "max_compute", "--prop", "2d-max-w").out
        self.assertEqual(
            [line.split()[-1] for line in out.splitlines()], ["2", "65536", "4", "65536"]
        )

    def test_an_unadvertised_id_with_another_type_keeps_the_driver_s_error(self):
        self.add("mali", f"{ODROID}CL_DEVICE_WARP_SIZE_NV = raw {'41' * 14}\n")
        errors = self.clinfo("--json", "-A").json["devices"][0]["online"][1]["errors"]
        self.assertEqual(errors["CL_DEVICE_WARP_SIZE_NV"], -30)

    def test_no_loader(self):
        error = "libOpenCL.so.1: cannot open shared object file: No such file or directory"
        self.simulate(DLOPEN="libOpenCL", DLERROR=error)
        self.assertEqual(self.clinfo().out, "Number of platforms" + " " * 31 + "0\n")
        self.assertEqual(self.clinfo("--json").json["devices"], [])
        for flags in ([], ["-l"], ["--raw"], ["--json"]):
            self.assertRegex(self.clinfo(*flags).err, r"^clinfo: .*loader.* is missing.*\n$")


class Effort(MachineTest):
    def test_only_the_needed_calls_are_made(self):
        self.add("mali", ODROID)
        for flags in (
            "-l",
            "--prop CL_DEVICE_NAME",
            "--summary",
            "--get name",
            "--require type=gpu",
        ):
            calls = self.calls(*flags.split())
            self.assertNotIn("clCreateContext", calls)
            self.assertNotIn("CL_DEVICE_ADDRESS_BITS", calls)
        self.assertNotIn("clCreateContextFromType", self.calls("--json"))
        self.assertEqual(self.calls("-d", "0:1").count("clBuildProgram"), 1)
        self.assertEqual(self.calls("--select", "max-compute-units=2").count("clBuildProgram"), 1)

    def test_a_context_is_shared_only_between_equal_calls(self):
        self.add("mali", ODROID)
        calls = self.calls()
        self.assertEqual(calls.count("clCreateContext"), 2)
        self.assertEqual(calls.count("clCreateContextFromType"), 3)
        self.assertEqual(calls.count("clReleaseContext"), 5)

    def test_nvidia_gets_one_work_queue_unless_kernels_run_or_the_user_chose(self):
        self.add("gpu", f"on clGetDeviceIDs needs CUDA_DEVICE_MAX_CONNECTIONS=1\n{CPU}")
        self.assertIn("Sound CPU", self.clinfo("-l").out)
        self.assertNotIn("Sound CPU", self.clinfo("--self-test", status=1).out)
        self.assertNotIn(
            "Sound CPU", self.clinfo("-l", env={"CUDA_DEVICE_MAX_CONNECTIONS": "4"}).out
        )

    def test_a_thousand_devices(self):
        self.add("many", driver("Many", "GPU", count=1000))
        self.assertEqual(self.clinfo("--raw").out.count("GROUP_SIZE_MULTIPLE    4\n"), 1000)

    def test_a_device_takes_nothing_from_its_neighbour(self):
        changes = [
            "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 7",
            "CL_DEVICE_IMAGE3D_MAX_DEPTH = 7",
            "CL_DEVICE_ENDIAN_LITTLE = 0",
            "CL_DEVICE_EXTENSIONS = cl_amd_fp64",
            "CL_DEVICE_VERSION = OpenCL 1.1 old",
            "CL_DEVICE_NAME = GP",
            "CL_DEVICE_NAME = GPUs",
            "CL_DEVICE_MAX_WORK_ITEM_SIZES = 256 256",
            "CL_DEVICE_VENDOR = none",
        ]
        more = "".join(f"[copy of device]\n{change}\n" for change in changes)
        self.add("many", ODROID + more)
        for form in ("--human", "--raw"):
            alone = [self.clinfo(form, f"-d0:{index}").out for index in range(2 + len(changes))]
            whole = self.clinfo(form).out
            for device in alone:
                self.assertIn(device.split("\n", 1)[1].rstrip(), whole)


class CommandLine(MachineTest):
    def test_mistakes_are_status_2_and_named(self):
        for flags, message in {
            "--jsno": "did you mean --json?",
            "--requir type=gpu": "did you mean --require?",
            "-json": "did you mean --json?",
            "-x": "unknown option '-x'",
            "--json=1": "takes no value",
            "--prop": "needs its NAME",
            "-d 0": "invalid device specification",
            "-d 0:1x": "invalid device specification",
            "--timeout soon": "number of seconds",
            "--timeout -1": "number of seconds",
            "--min-devices 0": "from 1 up",
            "--summary --bench": "different modes",
            "--doctor -l": "different modes",
            "--yes": "goes with --fix",
            "report.json": "use --from",
            "--doctor --no-isolate": "separate processes",
            "--frobnicate": "'--frobnicate'; see clinfo --help",
            "--list-devices": "did you mean --list?",
            "--sav": "did you mean --save?",
            "--benchmark": "did you mean --bench?",
            "--format=json": "'--format=json'; see clinfo --help",
            "--summ": "did you mean --summary?",
            "--save --redact": "'--redact' is an option",
            "--from --json": "'--json' is an option",
            "--diff -l": "'-l' is an option",
            "--doctor --junit --json": "'--json' is an option",
            "--doctor --user --json": "'--json' is an option",
            "--doctor --": "needs its COMMAND",
            "--doctor true": "put -- before a command",
            "-- true": "goes with --doctor",
            "--pid 1": "goes with --doctor",
            "--doctor --pid 0": "from 1 up",
            "--doctor --pid 1 --user x": "give one",
            "--doctor --pid 1 --from x": "cannot be used with --from",
            "--doctor --pid 1 --require self-test": "this shell's settings",
            "--doctor --fix -- true": "--fix works on this machine",
            "--fix --from x": "cannot be used with --from",
            "--compare": "needs its FILE",
            "--diff a b c": "use --compare",
            "--ignore name": "goes with --diff or --compare",
            "--junit x": "goes with --require",
            "--json --html": "give one",
            "--get name --html": "cannot be used with --html",
            "--self-test --save x --junit x": "the same file",
        }.items():
            with self.subTest(flags):
                result = self.clinfo(*flags.split(), status=2)
                self.assertIn(message, result.err)
                self.assertEqual(result.out, "")
        self.assertEqual(list(self.folder.glob("-*")), [])
        self.assertIn("CLINFO_TIMEOUT", self.clinfo(status=2, env={"CLINFO_TIMEOUT": "x"}).err)

    def test_help_says_what_each_option_does(self):
        text = self.clinfo("--help").out
        self.assertLess(max(map(len, text.splitlines())), 80)
        for line in self.clinfo("--complete", "options").out.splitlines():
            name, _, meaning = line.split("\t")
            self.assertRegex(text, rf"{name}\b.*  ?{re.escape(meaning)}\n")
            self.assertIn(" ", meaning)
        for flag in ("-h", "-?"):
            self.assertEqual(self.clinfo(flag).out, text)
        self.assertRegex(self.clinfo("-v").out, r"^clinfo version \d+\.\d+\.\d+ \(clinfo-ng\)\n$")

    def test_a_device_that_is_not_there(self):
        self.add("mali", ODROID)
        self.assertIn("no device 0:2", self.clinfo("-d", "0:2").err)

    def test_unwritable_output(self):
        self.add("mali", ODROID)
        for redirection in (">/dev/full", ">&-"):
            command = ["sh", "-c", f'"$@" {redirection}', "sh", *CLINFO]
            result = subprocess.run(command, env=self.env, capture_output=True)
            self.assertEqual(result.returncode, 2)
            self.assertIn(b"cannot write the output", result.stderr)

    def test_colour_is_for_terminals_and_our_own_forms(self):
        self.add("mali", ODROID)
        self.env["TERM"] = "xterm"
        self.assertIn("\033[", self.in_terminal("--doctor")[1])
        self.assertNotIn("\033", self.in_terminal()[1] + self.clinfo("--doctor").out)
        self.env["NO_COLOR"] = "1"
        self.assertNotIn("\033", self.in_terminal("--doctor")[1])
