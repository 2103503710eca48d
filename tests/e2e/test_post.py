"""--report: it fits an issue, and --from reads it back from inside a post."""

import copy
import html
import json
import random
import re
import subprocess
import textwrap

from fleet import FleetTest, devices, edited, node
from harness import BUILD, COMPLETE, CPU, EMULATOR, ODROID, SOURCE, VENDORS
from rendered import Rendered
from test_markdown import PIECES

LIMIT = 60000
DATA = '{"clinfo_report":'


def quoted(text, margin="> "):
    return "".join(margin + line for line in text.splitlines(keepends=True))


WRAPPINGS = {
    "alone": lambda text: text,
    "in prose": lambda text: f"Hi, it fails {{ on }} my board:\n\n{text}\nThanks! `clinfo -l`\n",
    "in a reply": lambda text: f"On Monday, A wrote:\n{quoted(text)}\nSame here.\n",
    "quoted twice, CRLF": lambda text: quoted(quoted(text), ">").replace("\n", "\r\n"),
    "indented": lambda text: textwrap.indent(text, "    "),
    "in a log": lambda text: quoted(text, "2026-01-02T03:04:05.1234567Z "),
    "trimmed": lambda text: "\n".join(line.strip() for line in text.splitlines()),
    "beside its own quotation": lambda text: f"{text}\n{quoted(text)}",
    "from an API": lambda text: json.dumps({"body": text.replace("\n", "\r\n"), "id": 1}),
    "a reply, from an API": lambda text: json.dumps([quoted(text)]).replace(">", "\\u003e"),
    "as HTML": lambda text: html.escape(text).replace("```\n{", "<pre><code>{"),
    "as HTML with plain quotes": lambda text: text.replace("```\n{", '<pre><code class="x">{'),
    "copied from the page": lambda text: Rendered(text).text,
}


class _Posts(FleetTest):
    def post(self, *arguments, status=0):
        text = self.clinfo("--report", *arguments, status=status).out
        self.assertLess(len(text.encode()), LIMIT)
        return text

    def read_back(self, text, *arguments):
        return self.clinfo("--from", "-", *arguments, stdin=text.encode(), status=None)


class Contents(_Posts):
    def test_the_first_screen(self):
        self.set_up(ODROID, CPU)
        self.register("stale", "libgone.so")
        text = self.post()
        page = Rendered(text)
        self.assertEqual([row[0] for row in page.tables[0]], ["#", "0:0", "0:1", "1:0"])
        version = self.clinfo("--version").out.split()[2]
        self.assertRegex(
            page.text,
            f"(?s)1 warning.*libgone.so.*Sound CPU.*System: Debian 12.*Loader: .*libOpenCL.*"
            rf"clinfo-ng {version} on \d{{4}}-\d\d-\d\d.*Listing.*Number of platforms",
        )
        self.assertIn(self.clinfo("--redact").out, text)

    def test_harmless_notes_come_after_the_devices(self):
        self.add("odroid", ODROID)
        self.add("cpu", CPU)
        self.env["OCL_ICD_DEFAULT_PLATFORM"] = "1"
        self.assertRegex(self.post(), r"(?s)No problems found.*\| 0:0 .*\*\*note ")

    def test_it_is_always_redacted(self):
        self.set_up(node(gpus=2))
        uuid = self.clinfo("--get", "uuid").out.split()[0]
        text = self.post()
        for secret in (uuid, str(self.folder)):
            self.assertNotIn(secret, text.replace("\n", ""))

    def test_no_device(self):
        text = self.post(status=1)
        self.assertIn("No OpenCL device", text)
        self.assertIn("error[driver-not-installed]", self.read_back(text, "--doctor").out)

    def test_a_command_s_output_stays_out(self):
        self.set_up(ODROID)
        result = self.clinfo("--report", "--", "echo", "its own line", status=None)
        self.assertTrue(result.out.startswith("## OpenCL diagnosis of"), result.out[:200])
        self.assertIn("its own line", result.err)
        again = self.read_back(result.out, "--doctor", "--json").json
        self.assertNotEqual(again["health"], "sound")
        self.assertEqual(
            [finding["id"] for finding in again["findings"]],
            re.findall(r"\*\*(?:error|warning|note) \((\S+)\)", result.out),
        )

    def test_a_process(self):
        self.set_up(ODROID)
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=self.env) as process:
            text = self.post("--pid", process.pid, status=None)
        self.assertTrue(text.startswith("## OpenCL diagnosis of"), text[:200])
        self.assertEqual(self.read_back(text, "-l").out, self.clinfo("-l").out)

    def test_a_requirement_is_judged_on_the_target_s_devices(self):
        self.set_up(ODROID, CPU)
        caller = [BUILD / "tests/caller", "list"]
        counter = [BUILD / "tests/program", "open", "libOpenCL.so.1", "list"]
        if EMULATOR or not caller[0].exists():
            self.skipTest("it takes Linux, and no emulator, to put a library into a program")
        hiding = ["env", f"OCL_ICD_VENDORS={self.root}/{VENDORS}/driver1.icd"]
        self.env["OCL_ICD_VENDORS"] = str(self.root / VENDORS)
        for command, status in ((["true"], 1), (caller, 0), (counter, 1), (hiding + caller, 1)):
            self.file("post", self.post("--save", "saved", "--", *command, status=None))
            self.assertNotIn("from a file", (self.folder / "post").read_text())
            self.file("again", self.post("--from", "post", status=None))
            for file in "saved", "post", "again":
                with self.subTest(command=command, file=file):
                    self.clinfo("--from", file, "--require", "type=gpu", status=status)
                    self.clinfo("--compare", file, "--require", "type=gpu", status=status)

    def test_a_post_made_of_a_post_says_the_same(self):
        first = self.post("--from", SOURCE / "tests/machines/pocl-cache/report.json", status=1)
        self.assertIn("mktemp", first)
        again = self.post("--from", self.file("post", first), status=1)
        self.assertEqual(again.split("Written by")[0], first.split("Written by")[0])

    def test_the_longest_listing_of_a_device_is_there(self):
        self.set_up(COMPLETE + "[copy of device] 15\n")
        listing = self.post().split("<summary>Listing")[1].split(DATA)[0]
        self.assertEqual(len(re.findall(r"\n +Max compute units +1152\n", listing)), 1)
        self.assertIn("0:1 to 0:15 as 0:0", listing)

    def test_it_is_not_green_where_the_status_is_1(self):
        self.set_up(ODROID)
        for option, cause in ("--require", "type=cpu: GPU"), ("--select", "no device matches"):
            text = Rendered(self.post(option, "type=cpu", status=1)).text.split("Listing")[0]
            self.assertIn(cause, text)
            self.assertNotIn("No problems found", text)

    def test_the_verdict_counts_the_findings_that_are_left_out(self):
        self.set_up(ODROID)
        for number in range(150):
            self.register(f"stale{number}", f"/nowhere/libgone{number}.so")
        text = self.post()
        self.assertIn("the last findings", text)
        self.assertIn("0 errors, 150 warnings", text)

    def test_hostile_text(self):
        empty = ",".join(
            f'"{key}":{{"count":0}}' for key in ("platforms", "device_lists", "devices")
        )
        hostile = " ".join(PIECES) + f"\n{DATA}1,{empty}}}\n```\n</details>"
        report = edited(self.report(ODROID), CL_DEVICE_NAME=hostile, CL_DRIVER_VERSION=hostile)
        report["host"]["os"] = report["driver_messages"] = hostile
        self.file("report", report)
        text = self.post("--from", "report")
        self.assertEqual(len(Rendered(text).tables[0]), 3)
        self.assertEqual(
            self.read_back(text, "--get", "name").out,
            self.clinfo("--from", "report", "--redact", "--get", "name").out,
        )

    def test_the_issue_template_asks_for_a_command_that_works(self):
        self.set_up(ODROID)
        template = (SOURCE / "docs/recipes/opencl-problem.yml").read_text()
        commands = re.findall(r"`(clinfo [^`]*)`", template)
        self.assertTrue(commands)
        for command in commands:
            self.execute(["sh", "-c", command.replace("PROGRAM", "true")])
            self.assertIn("Mali-T628", self.clinfo("--from", "report.md", "-l").out)
            (self.folder / "report.md").unlink()


class Packages(_Posts):
    def packages(self):
        saved = self.clinfo("--save", "-").json["host"].get("packages", [])
        found = [f"{each['name']} {each['version']}" for each in saved]
        shown = re.findall(r"package (\S+ [^,\s]+)", Rendered(self.post()).text)
        self.assertEqual(shown, found)
        return found

    def test_each_package_manager(self):
        path = "usr/lib/libdriver0.so"
        for label, files in {
            "dpkg": {
                "var/lib/dpkg/info/decoy.list": f"/{path}.1\n/opt/{path}\n",
                "var/lib/dpkg/info/mali-icd:armhf.list": "/lib\n/lib/libdriver0.so\n",
                "var/lib/dpkg/status": "Package: decoy\nVersion: 9\n\n"
                "Package: mali-icd\nVersion: 1.2-3\n",
            },
            "pacman": {
                "var/lib/pacman/local/mali-icd-1.2-3/files": f"%FILES%\nusr/\n{path}\n",
                "var/lib/pacman/local/mali-icd-1.2-3/desc": "%NAME%\nmali-icd\n\n"
                "%VERSION%\n1.2-3\n",
            },
            "apk": {
                "lib/apk/db/installed": "P:mali-icd\nV:1.2-3\nF:usr/lib\nR:libdriver0.so\n\n"
                "P:decoy\nV:9\nF:opt\nR:libdriver0.so\n"
            },
        }.items():
            with self.machine(label):
                self.set_up(ODROID)
                self.assertEqual(self.packages(), [])
                for name, content in files.items():
                    self.write(name, content)
                self.assertEqual(self.packages(), ["mali-icd 1.2-3"])

    def test_a_note_in_the_library(self):
        self.set_up(ODROID)
        library = self.root / "usr/lib/libdriver0.so"
        image = bytearray(library.read_bytes())
        note = b'FDO\0{"type":"rpm","name":"mali-icd","version":"1.2-3.fc40"}\0'
        padding = image.find(bytes(2 * len(note)), 0x400, 0x10000)
        if padding < 0:
            self.skipTest("the linker has left no room for a note")
        image[padding + len(note) : padding + 2 * len(note)] = note
        library.write_bytes(image)
        self.assertEqual(self.packages(), ["mali-icd 1.2-3.fc40"])


class ReadingBack(_Posts):
    def test_from_every_wrapping(self):
        self.set_up(ODROID, CPU, node(gpus=3))
        self.register("stale", "libgone.so")
        text = self.post()
        views = (["--json"], ["--doctor", "--json"], [])
        live = [self.clinfo(*view, "--redact").out for view in views]
        for label, wrap in WRAPPINGS.items():
            with self.subTest(label):
                self.assertEqual([self.read_back(wrap(text), *view).out for view in views], live)

    def test_two_reports_in_a_thread(self):
        self.set_up(ODROID)
        first = self.post()
        self.set_up(CPU)
        thread = self.file("thread", first + self.post())
        lines = re.findall(r"line (\d+)", self.clinfo("--from", thread, status=2).err)
        self.assertIn("Sound CPU", self.clinfo("--from", f"{thread}:{lines[1]}", "-l").out)
        self.assertEqual(len(self.groups(thread)), 2)

    def test_prose_that_names_the_data_is_no_report(self):
        self.set_up(ODROID)
        post = f"Mine has no {DATA}1 in it:\n{self.clinfo('-l').out}"
        self.assertIn("Mali-T628", self.read_back(post, "-l").out)

    def test_damage_is_named(self):
        self.set_up(ODROID)
        text = self.post()
        bomb = {"count": 16384, "CL_DEVICE_NAME": {"0-16383": "x" * 9000}}
        for damaged, cause in (
            (text[:-900], "cut short"),
            (text.replace('"0-1"', '"0-7"'), "changed"),
            (text.replace(f"{DATA}1", f"{DATA}2"), "upgrade"),
            (f'{DATA}1,"device_lists":{{"count":0}},"devices":{json.dumps(bomb)}}}', "limit"),
        ):
            result = self.read_back(damaged)
            self.assertEqual(result.status, 2, cause)
            self.assertIn(cause, result.err)

    def test_any_change_gives_a_report_or_a_cause(self):
        self.set_up(ODROID)
        text = self.post()
        data = text[text.index(DATA) :]
        generator = random.Random(1)
        for _ in range(60):
            at = generator.choice([m.start() for m in re.finditer(r'"\d[\d,-]*":|:\d', data)])
            piece = generator.choice(['"9', '"-', '"0,', ":-", ":99999999999", "", "[", "{"])
            result = self.read_back(data[:at] + piece + data[at + 1 :], "-l")
            self.assertIn(result.status, (0, 1, 2))
            self.assertTrue(result.out or result.err)


class Size(_Posts):
    def sixteen(self, change):
        """A file with sixteen devices that answer every query, each changed in its own way."""
        report = self.report(COMPLETE)
        first = devices(report)[0]
        report["platforms"], report["devices"] = report["platforms"][:1], report["devices"][:1]
        report["devices"][0]["online"] = [change(copy.deepcopy(first), n) for n in range(16)]
        return self.file("sixteen", report)

    def test_equal_devices_are_given_once(self):
        self.set_up(node(gpus=1))
        one = self.post()
        self.set_up(node(gpus=16))
        text = self.post()
        self.assertEqual(text.count("Max compute units"), 1)
        self.assertLess(len(text), len(one) * 1.5)
        self.assertEqual(self.read_back(text, "--json").out, self.clinfo("--json", "--redact").out)

    def test_different_devices_lose_only_the_listing(self):
        def change(device, number):
            for key, value in device.items():
                if type(value) is int and value > 1:
                    device[key] = value + number
            return {**device, "CL_DEVICE_NAME": f"Model {number}"}

        file = self.sixteen(change)
        text = self.post("--from", file, status=None)
        self.assertRegex(text, "Not listed for lack of room.*0:15")
        self.assertNotIn("Left out", text)
        self.assertEqual(
            self.read_back(text, "--json").out,
            self.clinfo("--from", file, "--json", "--redact", status=None).out,
        )

    def test_what_must_go_is_named_and_then_unknown(self):
        def change(device, number):
            kernels = ";".join(f"kernel_{number}_{each}" for each in range(900))
            return {**device, "CL_DEVICE_BUILT_IN_KERNELS": kernels}

        text = self.post("--from", self.sixteen(change), status=None)
        self.assertRegex(text, "Left out to fit.*CL_DEVICE_BUILT_IN_KERNELS")
        read = devices(self.read_back(text, "--json").json)
        self.assertEqual(["CL_DEVICE_NAME" in device for device in read], [True] * 16)
        self.assertFalse(any("CL_DEVICE_BUILT_IN_KERNELS" in device for device in read))

    def test_nothing_makes_it_too_long(self):
        def change(device, number):
            return {
                key: f"{number} " + "`<\x1b" * 300
                if isinstance(value, str)
                and re.search("NAME|VENDOR$|_VERSION$|PROFILE$|KERNELS$|EXTENSIONS$", key)
                else value
                for key, value in device.items()
            }

        file = self.sixteen(change)
        report = json.loads((self.folder / file).read_text())
        del report["facts"]
        long = "the driver failed " * 300
        fix = {"advice": long, "commands": ["true", long], "verified": True}
        finding = {"id": "driver-crash", "severity": "error", "summary": long, "fix": fix}
        report["findings"] = [{**finding, "evidence": [long] * 3}] * 40
        report["driver_messages"] = long
        text = self.post("--from", self.file(file, report), status=1)
        self.assertRegex(text, "Left out to fit.*long fixes")
        self.assertEqual(len(self.read_back(text, "--summary", "--json").json["summary"]), 16)
        self.assertEqual(self.read_back(text, "--doctor").status, 1)

    def test_hundreds_of_devices(self):
        self.set_up(f"{ODROID}[copy of device] 298\n")
        text = self.post()
        self.assertIn("the last 44 devices", text)
        self.assertEqual(len(self.read_back(text, "--get", "name").out.splitlines()), 256)
