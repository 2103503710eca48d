"""--save and --from."""

import json
import os

from harness import (
    BUILD,
    CLINFO,
    COMPLETE,
    CPU,
    MALI,
    ODROID,
    SOURCE,
    MachineTest,
    strict_json,
    without_handles,
)

FORMS = [
    "",
    "--raw",
    "-l",
    "-a",
    "-A",
    "--json",
    "--json -A",
    "--json -l",
    "-d 0:0",
    "--prop VERSION",
    "--offline",
    "--null-platform",
    "--summary",
    "--summary --json",
    "--image-formats",
    "--image-formats --json",
    "--get global-mem-size",
    "--select type=gpu --raw",
    "--require cl_khr_fp16 --json",
    "--doctor",
    "--doctor --json",
]


def within(new, old):
    """`new` without the keys that have been added since `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: within(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [within(*pair) for pair in zip(new, old)]
    return new


class _Replay(MachineTest):
    def check_replay(self, forms=FORMS):
        saved = self.folder / "saved.json"
        self.clinfo("--save", saved, status=None)
        self.assertEqual(
            self.clinfo("--from", saved, "--save", "-", status=None).json,
            json.loads(saved.read_text()),
        )
        for form in forms:
            with self.subTest(form):
                live = self.clinfo(*form.split(), status=None)
                log = self.write("calls.log", "")
                replay = self.clinfo(
                    "--from", saved, *form.split(), status=live.status, env={"MOCK_LOG": str(log)}
                )
                self.assertEqual(without_handles(replay.out), without_handles(live.out))
                if "there is no device" not in live.err:
                    self.assertEqual(replay.err, live.err)
                self.assertEqual(log.read_text(), "")
        self.assertEqual(self.clinfo("--diff", saved, status=None).out, "")


class MockReplay(_Replay):
    def test_sound_machines(self):
        offline = "[offline device]\n[platform 0]\n"
        offline += "CL_PLATFORM_EXTENSIONS = cl_khr_icd cl_amd_offline_devices\n"
        odd = "CL_DEVICE_NAME = raw 1bff00\n"
        odd += "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = a:1:0:1, a:2:3:0\n"
        for machines in ([ODROID], [COMPLETE, CPU], [ODROID + offline], [COMPLETE + odd], []):
            with self.machine(len(machines)):
                for index, machine in enumerate(machines):
                    self.add(f"driver{index}", machine)
                self.check_replay()

    def test_faulty_machines(self):
        for fault in (
            "load segfault",
            "clBuildProgram error -11",
            "clGetDeviceIDs error -30",
            "CL_DEVICE_VENDOR abort",
        ):
            with self.machine(fault):
                self.add("cpu", CPU)
                self.add("mali", f"on {fault}\n{ODROID}")
                self.check_replay([form for form in FORMS if form not in ("--null-platform",)])


class RealReplay(_Replay):
    def test_each_driver(self):
        for name in ("pocl", "rusticl", "clover", "oclgrind"):
            with self.machine(name):
                self.add_real(name)
                self.check_replay()


class OtherArchitecture(MachineTest):
    def test_a_report_saved_here_replays_on_the_build_machine(self):
        native = os.environ.get("TEST_NATIVE_CLINFO", BUILD / "clinfo")
        for name, machine in {"odroid": ODROID, "complete": COMPLETE}.items():
            self.new_machine()
            self.env["OCL_ICD_VENDORS"] = str(
                self.register(name, self.install(f"{name}.so", machine))
            )
            self.clinfo("--save", "saved.json")
            for form in FORMS[:6] + ["--summary", "--image-formats", "--doctor"]:
                replay = self.execute([native, "--from", "saved.json", *form.split()])
                live = self.clinfo(*form.split())
                handles = ("handle", "PARENT", "_PLATFORM ", '_PLATFORM"', "[ 0x", '  "0x')
                for ours, theirs in zip(replay.out.split("\n"), live.out.split("\n"), strict=True):
                    if not any(mark in ours for mark in handles):
                        self.assertEqual(ours, theirs)


class Saving(MachineTest):
    def test_what_a_stranger_needs(self):
        self.add("cpu", "on load stdout banner\n" + CPU)
        library = self.install(MALI, ODROID)
        report = self.clinfo("--save", "-", env={"RUSTICL_ENABLE": "x", "TOKEN": "s3cret"}).json
        host = report["host"]
        self.assertEqual(report["format_version"], 2)
        self.assertEqual(host["variables"], {"RUSTICL_ENABLE": "x"})
        self.assertEqual((host["os"], host["loader"]["kind"]), ("Debian 12", "ocl-icd"))
        self.assertEqual([each["registered"] for each in host["drivers"]], [True, False])
        self.assertIn(f"library: {library}", report["findings"][0]["evidence"])
        self.assertEqual(report["driver_messages"], "banner\n")
        self.assertNotIn("s3cret", json.dumps(report))

    def test_a_failed_write_leaves_the_old_file(self):
        self.add("mali", ODROID)
        old = self.write("out/report.json", "\n")
        result = self.execute(["sh", "-c", 'ulimit -f 8; "$@"', "sh", *CLINFO, "--save", old])
        self.assertEqual((result.status, old.read_text()), (2, "\n"))
        self.assertEqual(list(old.parent.iterdir()), [old])
        self.assertIn("No such file", self.clinfo("--save", "no/such/folder", status=2).err)

    def test_a_link_stays_a_link(self):
        target = self.write("target.json", "\n")
        (self.folder / "link.json").symlink_to(target)
        self.clinfo("--save", "link.json")
        self.assertIn("format_version", target.read_text())


class Reading(MachineTest):
    def read(self, content, *flags, status=0):
        path = self.write("report.json", content)
        return self.clinfo("--from", path, *flags, status=status)

    def test_format_1_opens_whole(self):
        path = SOURCE / "tests/reports/format-1.json"
        old, new = (
            json.loads(path.read_text()),
            self.clinfo("--from", path, "--save", "-", status=1).json,
        )
        versions = {"clinfo_version": "", "format_version": 0}
        self.assertEqual(within({**new, **versions}, old), {**old, **versions})

    def test_reports_of_1_1_0_open_whole_and_give_their_findings(self):
        def gist(report):
            return [
                (each["id"], each["severity"], each["fix"]["verified"])
                for each in report["findings"]
            ]

        def without_migrated_parts(report):
            report = {**report, "clinfo_version": "", "format_version": 0}
            for each in report.get("facts", {}).get("experiments", []):
                for key in "variation", "withheld", "depth":
                    each.pop(key, None)
            target = report.get("application", {})
            target.get("account", {}).pop("is_shells", None)
            for key in "sight", "shell_sight", "changes", "with_changes", "with_groups":
                target.pop(key, None)
            return report

        for kind in "machine", "unsteady-driver", "command", "process", "user", "paste", "windows":
            with self.subTest(kind):
                path = SOURCE / f"tests/reports/1.1.0-{kind}.json"
                old = json.loads(path.read_text())
                self.clinfo("--from", path, "--save", "new.json", status=None)
                for file in path, "new.json":
                    shown = self.clinfo(
                        "--from", file, "--doctor", "--json", status=int(kind != "paste")
                    )
                    self.assertEqual(gist(shown.json), gist(old))
                new = strict_json((self.folder / "new.json").read_text())
                if "facts" in old:
                    # A target's searches have joined the experiments.
                    experiments = new["facts"].get("experiments", [])
                    del experiments[len(old["facts"].get("experiments", [])) :]
                old = without_migrated_parts(old)
                self.assertEqual(within(without_migrated_parts(new), old), old)

    def test_a_report_of_1_0_0_shows_its_stored_findings(self):
        path = SOURCE / "tests/reports/format-1-no-platform.json"
        shown = self.clinfo("--from", path, "--doctor", "--json", status=1).json
        stored = json.loads(path.read_text())["findings"]
        self.assertEqual(within(shown["findings"], stored), stored)
        self.assertEqual(shown["findings"][0]["id"], "driver-not-registered")

    def test_files_as_people_pass_them_on(self):
        self.add("complete", COMPLETE)
        for flags in (["--save", "-"], ["--json"]):
            text = self.clinfo(*flags).out
            expected = self.read(text).out
            for form in (
                json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")),
                json.dumps(json.loads(text), indent="\t"),
                text.replace("\n", "\r\n"),
                "\ufeff" + text + "\n\n",
            ):
                self.assertEqual(self.read(form).out, expected)

    def test_whole_numbers_with_a_point(self):
        self.add("mali", "on CL_DEVICE_VENDOR error -5\n" + ODROID)
        text = self.clinfo("--save", "-", status=1).out
        pointed = json.dumps(json.loads(text, parse_int=float))
        self.assertEqual(self.read(pointed, "--save", "-", status=1).out, text)

    def test_refusals_name_the_file_and_the_cause(self):
        self.add("mali", ODROID)
        text = self.clinfo("--save", "-").out
        for content, cause in (
            (" \n", "it is empty"),
            (text[:2000], "cut short"),
            (text + text, "2 runs"),
            ("hello", "no output of clinfo"),
            (text.replace('": 4', '": 4x', 1), "not valid JSON.*line"),
            (text.replace(",\n", "\n", 1), "not valid JSON.*line 3"),
            (f"```json\n{text[:2000]}", "cut short"),
            ('{"name": "x"}', "not a clinfo report"),
            ('{"platforms": ["linux"]}', "not a clinfo report"),
            ("[1]", "not a clinfo report"),
            (text.replace('"format_version": 2', '"format_version": 3'), "newer"),
            (
                text.replace('UNITS": 4', 'UNITS": "4"'),
                "CL_DEVICE_MAX_COMPUTE_UNITS has a value of",
            ),
            (text.replace('UNITS": 4', 'UNITS": -4'), "CL_DEVICE_MAX_COMPUTE_UNITS has a value of"),
            ("[" * 100000, "32 levels"),
            ('{"findings": [' + "{}," * 1000000 + "{}]}", "limit of 16 MiB"),
            (b" " * (64 << 20) + b"{}", "64 MiB"),
        ):
            with self.subTest(cause):
                self.assertRegex(self.read(content, status=2).err, f"report.json: .*{cause}")
        self.assertIn("64 MiB", self.clinfo("--from", "/dev/zero", status=2).err)
        self.assertIn("No such file", self.clinfo("--diff", "missing.json", status=2).err)

    def test_modes_that_need_the_machine_refuse_a_file(self):
        self.assertIn("--from", self.read("{}", "--fix", status=2).err)

    def test_the_peer_s_slips_and_gaps(self):
        peers = """{ "platforms" : [ { "CL_PLATFORM_NAME" : "AMD" } ],
          "devices" : [ { "online" : [ {
          "CL_DEVICE_NAME" : "gfx", "CL_DEVICE_TOPOLOGY_AMD" : "PCI-E, 0000:ffffffc1:00.0",
          "CL_DEVICE_GLOBAL_MEM_SIZE" : "<printDeviceInfo:9: get X : error -30>",
          "CL_DEVICE_NUMERIC_VERSION" : { " raw " : 12582912, "version" : "3.0.0" },
          "CL_DEVICE_P2P_DEVICES_AMD" : [ 0x5608, 0x5609 ] } ] } ] }"""
        self.assertEqual(self.read(peers, "--get", "topology-amd").out, "PCI-E, 0000:c1:00.0\n")
        self.read(peers, "--require", "numeric-version>=3")
        self.assertIn("error -30", self.read(peers, "--require", "global-mem-size>0", status=1).out)
        self.assertIn("unknown", self.read(peers, "--require", "address-bits<99", status=1).out)
        self.assertRegex(self.read(peers, "--summary").out, r"gfx( +\?){7}")
        self.assertIn("no-device", self.read('{ "platforms" : [ ] }', "--doctor", status=1).out)
