"""What a person reads first: marks, the verdict, colours and the summary's width."""

import re
import xml.etree.ElementTree

from fleet import FleetTest, with_self_test
from harness import CPU, ODROID, SOURCE, driver


class Glance(FleetTest):
    def test_each_check_has_its_mark_and_the_verdict_is_last(self):
        report = self.report(ODROID)
        del report["facts"]
        results = ["passed", "failed", "not tried", "fact"]
        report.update(
            checked=list("abcd"), check_results=results, doubt="of a doubt", next_command="next"
        )
        self.file("report", report)
        lines = self.clinfo("--from", "report", "--doctor", "--junit", "xml").out.splitlines()
        self.assertEqual(
            [" ".join(line.split()) for line in lines[1:5]],
            ["passed a", "failed b", "not tried c", "d"],
        )
        self.assertIn("could not tell", lines[-1])
        cases = list(xml.etree.ElementTree.parse(self.folder / "xml").iter("testcase"))
        self.assertEqual(
            [case.get("name") for case in cases if case.find("skipped") is not None],
            ["checked: c", "OpenCL works"],
        )
        self.assertEqual({case.get("time") for case in cases}, {"0"})

    def test_with_no_device_a_check_has_failed(self):
        for name, check in {
            "loader-missing": "loader",
            "loader-replaced": "loader",
            "pocl-cache": "pocl.icd",
            "file-denied": "zephyr.icd",
            "icd-wrong-suffix": "devices",
        }.items():
            with self.subTest(name):
                path = SOURCE / f"tests/machines/{name}/report.json"
                out = self.clinfo("--from", path, "--doctor", status=1).out
                self.assertRegex(out, f"\n  failed +{check}:")

    def test_a_page_names_the_platform_of_each_device(self):
        self.set_up(ODROID)
        for mode in ["--require", "type=gpu"], ["--self-test"]:
            out = self.clinfo(*mode, "--markdown", status=None).out
            self.assertIn("| 0:0 ARM Platform: Mali-T628 |", out)

    def test_a_stray_word_gets_the_option_that_was_meant(self):
        for words, meant in (
            (["selftest"], "--self-test?"),
            (["-doctor"], "--doctor?"),
            (["--doctor", "--color", "never"], "--color=never?"),
            (["--report", "report.md"], "> report.md"),
        ):
            self.assertIn(meant, self.clinfo(*words, status=2).err)

    def test_junit_has_a_finding_as_the_terminal_does(self):
        text = self.clinfo("--doctor", "--junit", "xml", status=1).out
        failure = xml.etree.ElementTree.parse(self.folder / "xml").find(".//failure").text
        self.assertIn("(not tried)", failure)
        self.assertIn(failure, text)

    def test_colour(self):
        self.set_up(ODROID)
        self.env["TERM"] = "xterm"
        green = "\x1b[1;32mNo problems found.\x1b[0m\n"
        for option in ("--color", "--color=always"):
            self.assertTrue(self.clinfo("--doctor", option).out.endswith(green))
        self.assertTrue(self.in_terminal("--doctor", "--color=auto")[1].endswith(green))
        self.assertNotIn("\x1b[1", self.in_terminal("--doctor", "--color=never")[1])
        for more in ("--color=auto", "--json", "--markdown"):
            self.assertNotIn("\x1b", self.clinfo("--doctor", "--color", more).out)
        self.assertIn("auto, always or never", self.clinfo("--color=red", status=2).err)

    def test_the_summary_s_driver(self):
        adreno = "OpenCL 2.0 QUALCOMM build: commit #0123abc changeid #I45 Date: 01/02/20 Thu"
        for version, device_version, shown in (
            ("1.2", "OpenCL 1.2 v1.r17p0-01rel0.ab", "1.2 (r17p0)"),
            ("3.0", "OpenCL 3.0 v1.g13p0-01eac0.ab", "3.0 (g13p0)"),
            ("7", "OpenCL 1.2 v1.release", "7"),
            (f"{adreno} Compiler E031.37.01.02", "OpenCL 1.2", "Compiler E031.37.01.02"),
            (adreno, "OpenCL 1.2", adreno[:29] + "..."),
        ):
            lines = f"CL_DRIVER_VERSION = {version}\nCL_DEVICE_VERSION = {device_version}"
            self.set_up(driver("P", "D", more=f"[device 0]\n{lines}"))
            row = self.clinfo("--summary").out.splitlines()[1]
            self.assertEqual(re.split("  +", row)[4], shown)
            self.assertEqual(
                self.clinfo("--summary", "--json").json["summary"][0]["driver"], version
            )

    def test_a_mode_without_its_dashes(self):
        self.assertIn("did you mean --doctor?", self.clinfo("doctor", status=2).err)
        self.assertIn("use --from", self.clinfo("doctor.json", status=2).err)


class DoctorWithSelfTest(FleetTest):
    def test_a_failure_is_the_one_verdict_of_every_format(self):
        # The simulated device runs only the doctor's kernel correctly.
        self.set_up(CPU)
        self.clinfo("--doctor")
        both = ["--doctor", "--self-test"]
        text = self.clinfo(*both, "--junit", "xml", status=1).out
        self.assertRegex(text, r"(?s)failed +self-test.*error\[kernel-run-fails\].*Device 0:0")
        verdict = text.splitlines()[-1]
        self.assertEqual(verdict, "1 error, 0 warnings.")
        for form in ("--html", "--markdown"):
            self.assertIn(verdict, self.clinfo(*both, form, status=1).out)
        document = self.clinfo(*both, "--json", status=1).json
        self.assertEqual((document["health"], document["self_test"]["passed"]), ("broken", False))
        suites = xml.etree.ElementTree.parse(self.folder / "xml").getroot()
        failing = [suite.get("name") for suite in suites if suite.get("failures") != "0"]
        self.assertEqual(failing, ["doctor", "self-test"])
        post = self.clinfo("--report", "--self-test", status=1).out
        again = self.clinfo("--from", "-", *both, stdin=post.encode(), status=1).out
        self.assertEqual(again.splitlines()[-1], verdict)

    def test_only_chosen_devices_count(self):
        self.file("report", with_self_test(self.report(ODROID), 1))
        both = ["--from", "report", "--doctor", "--self-test"]
        self.clinfo(*both, status=1)
        self.assertTrue(self.clinfo(*both, "-d", "0:0").out.endswith("No problems found.\n"))

    def test_a_device_that_was_not_run_is_no_pass(self):
        report = with_self_test(self.report(ODROID))
        del report["self_test"]["devices"][1]
        result = self.clinfo(
            "--from", self.file("report", report), "--doctor", "--self-test", status=1
        )
        self.assertRegex(result.out, r"(?s)error\[kernel-not-run\]: device 0:1.*1 error")

    def test_refusals(self):
        self.file("report", self.report(ODROID))
        both = ["--doctor", "--self-test"]
        self.assertIn("no results", self.clinfo(*both, "--from", "report", status=2).err)
        self.assertIn("this shell", self.clinfo(*both, "--", "true", status=2).err)
