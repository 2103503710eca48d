"""Files as people bring them: other encodings, several runs or machines, parts, and prose."""

import itertools
import json
import re

from harness import CPU, ODROID, MachineTest, driver
from test_pasted import AMD, LIST, OLD
from wrappings import collapsed

NONE = "Number of platforms                               0\n"
FASTER = OLD.replace("850MHz", "900MHz")
NO_LIBRARY = "libdemo.so.1: cannot open shared object file: No such file or directory"
DEATH = "Segmentation fault (core dumped)"


def grep(pattern, text):
    return "".join(line for line in text.splitlines(True) if re.search(pattern, line))


def interleaved(texts, prefix="{}: "):
    named = [
        [prefix.format(name) + line for line in text.splitlines(True)]
        for name, text in texts.items()
    ]
    return "".join(itertools.chain(*itertools.zip_longest(*named, fillvalue="")))


class _Files(MachineTest):
    def read(self, text, *flags, status=0):
        data = text if isinstance(text, bytes) else text.encode()
        return self.clinfo("--from", "-", *flags, stdin=data, status=status)

    def ids(self, text):
        findings = self.read(text, "--doctor", "--json", status=None).json["findings"]
        return {finding["id"] for finding in findings}


class Encodings(_Files):
    def test_utf16_reads_as_utf8_does(self):
        self.add("odd", driver("Plätze", "显卡 \U0001f600"))
        for flags in ([], ["--raw"], ["--json"], ["--save", "-"]):
            text = self.clinfo(*flags).out
            clean = self.read(text, "--raw").out
            self.assertIn("显卡 \U0001f600", clean)
            for encoding in ("utf-16-le", "utf-16-be"):
                data = ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)
                self.assertEqual(self.read(data, "--raw").out, clean)
                self.assertEqual(self.read(data[:-1], "--raw").out, clean)

    def test_bad_utf16(self):
        self.assertIn("is empty", self.read(b"\xff\xfe", status=2).err)
        self.assertIn("UTF-16", self.read(b"\xff\xfe\x00\xdca\x00", status=2).err)


class Machines(_Files):
    def test_each_is_read_apart(self):
        for names, prefix in (
            (("gpu-a.lab", "big7", "n3"), "{}: "),
            (("10.0.0.1", "10.0.0.2", "10.0.1.1"), "{}: "),
            (("0", "1", "10"), "{:>2}: "),
            (("web-1", "web-2", "db-1"), "> {:6} | "),
            (("one", "two", "three"), "{}\t"),
            (("me@a", "me@b", "me@c"), "{}: "),
            (("a.txt", "b.txt", "c.txt"), "{}:"),
            (("1,0", "1,1", "1,2"), "[{}]<stdout>:"),
            (("pod/a/main", "pod/b/main", "pod/c/main"), "[{}] "),
            (("out/a.txt", "out/b.txt", "out/c.txt"), "{}:"),
            (("ash", "birch", "cedar"), "[{}] out: "),
            (("ash.lab", "birch.lab", "cedar.lab"), "{:9} "),
            (("n1", "n2", "n3"), "2026-01-02T10:11:12Z {}: "),
            (("n1", "n2", "n3"), "Jan 02 10:11:12 {} clinfo[7]: "),
        ):
            texts = dict(zip(names, (OLD, FASTER, AMD)))
            path = self.write("all", "$ pdsh -a clinfo\n" + interleaved(texts, prefix))
            starts = f"line 2 ({names[0]}), line 3 ({names[1]}) and line 4 ({names[2]});"
            self.assertIn(starts, self.clinfo("--from", path, status=2).err)
            for line, (name, text) in enumerate(texts.items(), 2):
                for place in line, name:
                    result = self.clinfo("--from", f"{path}:{place}", "--raw")
                    self.assertEqual(result.out, self.read(text, "--raw").out)

    def test_a_filter_after_pdsh_is_each_machine_s(self):
        lines = interleaved(dict.fromkeys(("n1", "n2"), grep("Platform", LIST)))
        path = self.write("all", f"$ pdsh -a clinfo -l | grep Platform\n{lines}")
        self.assertIn("only a part", self.clinfo("--from", f"{path}:n2", "-l").err)

    def test_equal_machines_stay_two(self):
        self.assertIn("2 runs", self.read(interleaved({"n1": OLD, "n2": OLD}), status=2).err)

    def test_a_machine_with_no_dump_is_not_lost(self):
        path = self.write("all", interleaved({"n1": OLD, "n2": DEATH + "\n", "Note": "slow\n"}))
        self.assertIn("line 1 (n1) and line 2 (n2);", self.clinfo("--from", path, status=2).err)
        self.assertIn(
            "[driver-crashes]", self.clinfo("--from", f"{path}:n2", "--doctor", status=1).out
        )

    def test_a_machine_that_failed_keeps_the_rest_from_passing(self):
        for names, line, lost in (
            ("ash birch", "cedar: bash: clinfo: command not found", "cedar"),
            ("ash birch", "cedar: ssh: connect to host cedar port 22: No route to host", "cedar"),
            ("n1 n2", "pdsh@head: n3: ssh exited with exit code 255", "n3"),
            ("n1 n2", "clush: n[3-4]: command timeout", "n[3-4]"),
            ("n1 n2", "clush: n2: exited with exit code 139", "n2"),
            ("0 1", "srun: error: n3: task 2: Exited with exit code 2", "2"),
            ("0 1", "srun: error: n2: task 1: Segmentation fault", "1"),
        ):
            with self.subTest(line):
                dumps = interleaved(dict.fromkeys(names.split(), OLD))
                self.clinfo("--compare", self.write("all", dumps + "srun: job 7 queued\n"))
                result = self.clinfo("--compare", self.write("all", f"{dumps}{line}\n"), status=1)
                self.assertIn(f"({lost})", result.err)

    def test_a_heading_names_the_lines_below_it(self):
        for good, bad in (
            ("{} | CHANGED | rc=0 >>\n", 'cedar | UNREACHABLE! => {\n    "changed": false\n}\n'),
            ("{} | SUCCESS | rc=0 >>\n", "cedar | FAILED | rc=127 >>\nsh: 1: clinfo: not found\n"),
            ("[1] 10:11:12 [SUCCESS] {}\n", "[3] 10:11:14 [FAILURE] cedar Timed out\n"),
        ):
            with self.subTest(bad):
                dumps = good.format("ash") + OLD + good.format("birch") + OLD
                self.assertIn("ash,birch", self.clinfo("--compare", self.write("all", dumps)).out)
                result = self.clinfo("--compare", self.write("all", bad + dumps), status=1)
                self.assertRegex(result.out, "(?s)3 machines.*cedar: no device")

    def test_a_machine_that_failed_among_runs_with_no_names(self):
        for line in (
            "ssh: connect to host cedar port 22: No route to host",
            "ssh: Could not resolve hostname cedar: Name or service not known",
            "clush: cedar: exited with exit code 255",
            "bash: line 1: clinfo: command not found",
            "bash: clinfo: command not found",
            "me@cedar: Permission denied (publickey).",
            f"clinfo: error while loading shared libraries: {NO_LIBRARY}",
        ):
            with self.subTest(line):
                path = self.write("all", f"== ash\n{OLD}== birch\n{OLD}== cedar\n{line}\n")
                self.assertIn("3 machines", self.clinfo("--compare", path, status=1).out)
                self.assertEqual(self.clinfo("--from", path, "-l").out, self.read(OLD, "-l").out)

    def test_a_failure_before_the_only_run_is_no_machine(self):
        path = self.write("one", f"bash: clinfo: command not found\n$ clinfo\n{OLD}")
        self.clinfo("--compare", path)

    def test_a_machine_that_failed_among_reports(self):
        self.add("odroid", ODROID)
        saved, post = self.clinfo("--save", "-").out, self.clinfo("--report").out
        for text in (
            saved + saved[:3000],
            saved + saved[:3000] + "\n" + saved,
            post + "pdsh@head: n3: ssh exited with exit code 255\n",
        ):
            path = self.write("all", text)
            self.assertIn("no device", self.clinfo("--compare", path, status=1).out)
            self.assertIn("left out", self.clinfo("--from", path, "-l").err)

    def test_a_log_s_times_name_no_machine(self):
        lines = (OLD + OLD).splitlines(True)
        days = ["Mon"] * (len(lines) // 2) + ["Tue"] * len(lines)
        log = "".join(f"{days[n]} 10:11:{n:03} job {line}" for n, line in enumerate(lines))
        self.assertEqual(self.read(log, "--raw").out, self.read(OLD, "--raw").out)


class Runs(_Files):
    def test_two_that_differ_are_refused_and_a_line_picks_one(self):
        for first, second in (
            (OLD, FASTER),
            (collapsed(OLD), collapsed(FASTER)),
            (OLD, NONE),
            (OLD, AMD),
            (LIST, LIST.replace("#0: ", "#0: x")),
            (OLD, OLD[: OLD.index("  Max clock")] + DEATH + "\n"),
        ):
            line = first.count("\n") + 3
            path = self.write("post", f"Before:\n{first}After:\n{second}")
            starts = f"2 runs of clinfo, which start at line 2 and line {line};"
            self.assertIn(starts, self.clinfo("--from", path, status=2).err)
            for place, text in (2, first), (line, second):
                self.assertEqual(self.clinfo("--from", f"{path}:{place}").out, self.read(text).out)

    def test_a_line_wherever_a_file_is_named(self):
        path = self.write("post", OLD + FASTER)
        first, second = f"{path}:1", f"{path}:{len(OLD.splitlines()) + 1}"
        self.assertRegex(self.clinfo("--diff", first, second, status=1).out, "850.*900")
        self.assertIn("900", self.clinfo("--compare", first, second, status=1).out)
        self.assertIn("only at line 1 and", self.clinfo("--from", f"{path}:2", status=2).err)
        self.write("post:1", AMD)
        self.assertIn("AMD's clinfo", self.clinfo("--from", first).err)

    def test_a_run_that_adds_nothing_gives_way(self):
        self.add("mali", ODROID)
        self.add("cpu", CPU)
        whole, listed, raw = (self.clinfo(*flags).out for flags in ([], ["-l"], ["--raw"]))
        quoted = re.sub(r"(?m)^", "> ", collapsed(whole))
        for other in whole, quoted, listed, whole[: len(whole) // 2] + "\n", grep("Name", whole):
            for runs in (whole, other), (other, whole):
                result = self.read("".join(f"$ clinfo\n{run}\n" for run in runs), "--raw")
                self.assertEqual(collapsed(result.out), collapsed(self.read(whole, "--raw").out))
                self.assertIn("left out the run at line", result.err)
        self.assertIn("left out", self.read(f"{raw}\n{whole}").err)

    def test_a_saved_report_does_not_give_way(self):
        self.add("mali", ODROID)
        plain, saved = self.clinfo("--json").out, self.clinfo("--save", "-").out
        self.assertIn("left out", self.read(plain + plain).err)
        self.assertIn("2 runs", self.read(saved + saved, status=2).err)

    def test_a_device_is_fuller_than_a_list(self):
        self.add("mali", ODROID)
        listed, device = self.clinfo("-l").out, self.clinfo("-d", "0:0").out
        units = self.clinfo("-d", "0:0", "--get", "max-compute-units").out
        for text in device, grep("Name|units", device):
            self.assertEqual(
                self.read(f"{listed}\n{text}", "--get", "max-compute-units").out, units
            )

    def test_an_empty_run_before_a_fix_gives_way(self):
        no_device = AMD.split("Number of devices")[0] + "ERROR: clGetDeviceIDs(-1)\n"
        for empty, dump in (NONE, OLD), (NONE, LIST), (no_device, AMD), (no_device, LIST):
            result = self.read(f"$ clinfo\n{empty}Now:\n$ clinfo\n{dump}")
            self.assertEqual(result.out, self.read(dump).out)
            self.assertIn("line 2, which came before and found no device", result.err)


class Parts(_Files):
    def test_a_list_of_extensions_that_is_broken_anywhere(self):
        names = "cl_acme_vectors cl_khr_fp16 cl_acme_last"
        text = re.sub(r"(  Device Extensions +).*", r"\1@", OLD)
        text = text.replace("Platform Extensions ", "Platform Extensions " + " " * 90)
        for at in range(1, len(names)):
            broken = text.replace("@", f"{names[:at].rstrip()}\n{names[at:]}")
            for name in names.split():
                self.read(broken, "--require", f"!{name}", status=1)
            if "_" in names[at:]:
                self.read(broken, "--require", names.replace(" ", ", ") + ", !cl_khr_fp64")

    def test_the_output_of_grep(self):
        for text, pattern, name, values in (
            (OLD, "Device Name", "name", "Old GPU 300\n"),
            (OLD, "Name|Number", "name", "Old GPU 300\n"),
            (OLD, "Max clock", "max-clock-frequency", "850\n"),
            (collapsed(OLD), "Max clock", "max-clock-frequency", "850\n"),
            (AMD, "  Name:", "name", "gfx000\nRed FPGA\n"),
            (AMD, "Max clock", "max-clock-frequency", "1500\n1500\n"),
        ):
            with self.subTest(pattern):
                part = f"$ clinfo | grep -E '{pattern}'\n{grep(pattern, text)}"
                result = self.read(part, "--get", name)
                self.assertEqual(result.out, values)
                self.assertIn("only a part", result.err)
                self.assertNotIn("crashed", self.read(part, "--doctor", status=None).out)

    def test_the_output_of_grep_with_no_command(self):
        amd = re.sub(r":\s+", ":\t\t\t\t ", AMD)
        for text, pattern in (OLD, "Name|Number"), (OLD, "Device Name"), (amd, "Platform Name"):
            result = self.read(grep(pattern, text), "--doctor", status=None)
            self.assertIn("[report-incomplete]", result.out)
            self.assertNotIn("crashed", result.out)

    def test_a_filtered_list_proves_no_absence(self):
        part = f"$ clinfo -l | grep Platform\n{grep('Platform', LIST)}"
        self.assertEqual(self.ids(part), {"report-incomplete"})

    def test_a_huge_log(self):
        filler = "x\n" * 3_000_000
        self.assertIn("no output of clinfo", self.read(filler, status=2).err)
        result = self.read(filler + OLD + FASTER + filler, status=2)
        self.assertIn("start at line 3000001 and", result.err)
        self.assertIn("limit of 2000000 lines", self.read(OLD + filler + OLD, status=2).err)


class Evidence(_Files):
    def test_a_crash_after_the_last_row_fails_a_gate(self):
        whole = self.write("whole", OLD)
        for line in DEATH, "clinfo: driver a.icd: process exit crashed with signal 6 (Aborted)":
            died = self.write("died", f"{OLD}{line}\n")
            for gate in (
                ["--from", died, "--require", "type=gpu"],
                ["--compare", died, died, "--require", "type=gpu"],
                ["--compare", whole, died],
                ["--diff", whole, died],
            ):
                result = self.clinfo(*gate, "--junit", "out.xml", status=1)
                self.assertIn(line, result.out + result.err)
                self.assertIn(line, (self.folder / "out.xml").read_text())
            self.clinfo("--diff", whole, died, "--ignore", "failures")

    def test_a_later_crash_of_another_program_is_not_clinfo_s(self):
        self.add("mali", ODROID)
        whole = self.clinfo().out
        for after, status in (
            (f"run.sh: line 3: 123 {DEATH} clinfo -a", 1),
            ("free(): invalid pointer\nAborted (core dumped)", 1),
            ("Segmentation fault: 11", 1),
            (f"run.sh: line 3: 123 {DEATH} ./foo", 0),
            (f"+ ./foo\n{DEATH}", 0),
            (f"Blender dies with\n\n    {DEATH}", 0),
            ("Segmentation fault is what darktable gives", 0),
        ):
            with self.subTest(after):
                self.read(f"{whole}{after}\n", "--require", "type=gpu", status=status)

    def test_amd_s_abort_is_its_word_for_no_platform(self):
        abort = (
            "terminate called after throwing an instance of 'cl::Error'\n  what():  %s\nAborted\n"
        )
        for prompt in "$ clinfo\n", "":
            self.assertEqual(self.ids(prompt + abort % "clGetPlatformIDs"), {"no-device"})
        platform = AMD.split("Number of devices")[0]
        self.assertEqual(
            self.ids(platform + abort % "clGetDeviceIDs"), {"no-device", "platform-without-device"}
        )
        self.assertEqual(self.ids("$ clinfo\n" + abort % "vector::at"), {"driver-crashes"})
        self.assertEqual(self.ids(f"{AMD}$ ./miner\n" + abort % "clGetPlatformIDs"), set())

    def test_a_mac_has_no_loader_to_upgrade(self):
        note = "\tNOTE:\tyour OpenCL library only supports OpenCL 1.0,\n"
        for name, expected in ("Apple", False), ("Pear", True):
            self.add("gpu", driver(name, "Card"))
            text = self.clinfo().out.split("ICD loader")[0] + note
            self.assertEqual("loader-older-than-platform" in self.ids(text), expected)

    def test_what_touches_the_dump_or_comes_from_a_later_command_counts(self):
        for text in (
            f"{NO_LIBRARY}\n\n{AMD}",
            f"I get this:\n{NO_LIBRARY}\n{AMD}",
            f"$ clinfo\n{NO_LIBRARY}\n{AMD}",
            f"{AMD}{NO_LIBRARY}\n",
            f"{AMD}$ ./miner\n{NO_LIBRARY}\n",
        ):
            self.assertEqual(self.ids(text), {"library-dependency-missing"}, text[:90])

    def test_an_error_in_the_prose_does_not(self):
        for error in NO_LIBRARY, DEATH:
            for text in (
                f"Yesterday it said {error}, and a reboot cured that.\n{AMD}",
                f"It used to say:\n{error}\n\n{AMD}",
                f"```\n{error}\n```\n```\n{AMD}```\n",
                f"{error}\nThat is fixed.\n{AMD}",
                f"$ clinfo\n{error}\n$ sudo apt install demo\n$ clinfo\n{AMD}",
                f"{AMD}\nThe `{error}` is history.\n",
                f"{AMD}\nBefore the upgrade it was:\n{error}\n",
                f"```\n{AMD}```\n{error}\n",
            ):
                self.assertEqual(self.ids(text), set(), text.replace(AMD, "DUMP"))

    def test_dots_in_the_prose_are_no_cut(self):
        self.add("mali", ODROID)
        devices = self.clinfo().out.split("NULL platform")[0]
        reply = "Hmm\n...\n  Device Name                                     Mali-T628\n...\n"
        for dump in devices, AMD, OLD:
            for text in f"```\n{dump}```\n{reply}", f"{dump}... any ideas?\n", f"...\n{dump}":
                for flags in ["--json"], ["--save", "-"]:
                    read, clean = self.read(text, *flags).json, self.read(dump, *flags).json
                    for each in read, clean:
                        del each["pasted"]["unread_lines"]
                    self.assertEqual(read, clean)

    def test_json_keeps_only_evidence(self):
        post = f"Zoe Quill wrote\nzoe@quill:~$ clinfo\n{NO_LIBRARY}\n{AMD}Regards from Quill Ltd\n"
        for flags in ["--json"], ["--save", "-"], ["--doctor", "--json"]:
            self.assertNotIn("quill", self.read(post, *flags, status=None).out.lower())
        saved = json.loads(self.read(post, "--save", "-").out)
        self.assertEqual(saved["pasted"]["other_lines"], [NO_LIBRARY])
