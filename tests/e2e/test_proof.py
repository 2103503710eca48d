"""The doctor says "tried", "Fixed" and "No problems found" only of what it has seen."""

import json
import os

from applications import AS_NOBODY, LIST, NEEDS, ApplicationTest, edit_as_shown
from doctor import DoctorTest
from harness import CPU, MALI, ODROID, VENDORS, driver


class Repeats(DoctorTest):
    def test_a_driver_that_works_at_times_has_no_cause_but_that(self):
        self.env.update({f"NOISE_{number}": "1" for number in range(20)})
        for place in "clIcdGetPlatformIDsKHR", "clGetDeviceIDs", "clCreateContext":
            with self.machine(place):
                self.add(
                    "flaky", driver("Z", "Z1", faults=f"on {place} flickers {self.root}/turns")
                )
                self.finds("driver-intermittent")
                self.assertRegex(self.said, r"\d+ of \d+ runs failed")

    def test_a_driver_that_always_fails_is_not_intermittent(self):
        self.add("bad", "on clCreateContext abort\n" + CPU)
        self.assertNotIn("driver-intermittent", str(self.findings()))

    def test_a_fix_that_brings_a_crash_to_other_programs_is_not_offered(self):
        for old, new in (
            ("on exit clash", "on load mark"),
            ("on clReleaseContext clash", "on load mark"),
            ("on CL_DEVICE_MAX_COMPUTE_UNITS clash", "on load mark"),
            ("", "on exit abort"),
            ("", ""),
        ):
            with self.machine(old + new):
                self.add("a", driver("Old", "Old GPU", faults=old))
                library = self.add("b", driver("New", "New GPU", faults=new))
                self.register("b", f"{library}\r")
                (fix,) = [each["fix"] for each in self.findings() if each["id"] == "icd-malformed"]
                self.assertEqual((fix["verified"], bool(fix["commands"])), (not new, not new))

    def test_a_tried_fix_was_repeated_with_and_without_it(self):
        self.install(MALI, ODROID)
        self.finds("driver-not-registered", verified=True)
        saved = json.loads((self.folder / "diagnosis.json").read_text())
        experiments = saved["facts"]["experiments"]
        for side in True, False:
            saved["facts"]["experiments"] = [
                each
                for each in experiments
                if not (each.get("repeat") and ("actions" in each) == side)
            ]
            self.assertLess(len(saved["facts"]["experiments"]), len(experiments))
            stripped = self.write("stripped.json", json.dumps(saved))
            again = self.clinfo("--doctor", "--json", "--from", stripped, status=1).json
            self.assertFalse(again["findings"][0]["fix"]["verified"])

    def test_a_fix_that_stops_another_drivers_kernel_is_neither_printed_nor_made(self):
        self.add("a", "on clCreateContext clash\n" + driver("A", "A GPU"))
        other = self.install("usr/lib/libb.so", "on load mark\n" + driver("B", "B GPU"))
        self.write(f"{VENDORS}/b.icd", f"{other}\r\n")
        self.assertEqual(self.finds("icd-malformed"), [])
        before = self.snapshot()
        self.assertNotIn("Fixed", self.clinfo("--fix", "--yes", status=1).out)
        self.assertEqual(self.snapshot(), before)

    def test_fix_runs_the_kernel_in_a_clean_environment_too(self):
        mark = self.root / VENDORS / "b.icd.bak"
        self.add("a", f"on clCreateContext shuns {mark}\n" + driver("A", "A GPU"))
        self.write(f"{VENDORS}/b.icd", f"{self.install('usr/lib/libb.so', CPU)}\r\n")
        before = self.snapshot()
        shown = self.clinfo("--fix", "--yes", status=1, env={"MOCK_TOLERANT": "1"}).out
        self.assertRegex(shown, "Undone: .* stopped A GPU from running a kernel in a clean")
        self.assertEqual(self.snapshot(), before)


class Health(ApplicationTest):
    def test_only_a_kernel_that_ran_for_the_target_is_sound(self):
        self.need_root()
        pid = self.start(*AS_NOBODY, words=LIST)
        self.assertEqual(self.doctor("--pid", pid, status=0)["health"], "sound")
        self.assertEqual(self.without_root("--pid", pid, status=0)["health"], "unknown")
        last = self.clinfo("--doctor", "--", "true").out.splitlines()[-1]
        self.assertIn("could not tell", last)

    def test_a_requirement_is_of_the_targets_devices(self):
        self.need_root()
        self.add("cpu", CPU)
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        require = ["--require", "type=gpu"]
        sound, hidden = self.start(words=LIST), self.start(env={"ZETA_OFF": "1"})
        self.assertTrue(self.doctor(*require, "--pid", sound, status=0)["verdict"]["passed"])
        for document in [
            self.clinfo("--doctor", "--json", *require, "--pid", hidden, status=1).json,
            self.clinfo("--doctor", "--json", *require, "--", "true", status=1).json,
            self.without_root(*require, "--user", "nobody", status=1),
        ]:
            self.assertFalse(document["verdict"]["passed"])


class OneJudge(ApplicationTest):
    def test_all_of_memory_is_never_opened_to_a_group(self):
        self.need_root()
        self.node = self.write("dev/mem", "")
        self.node.chmod(0o640)
        self.add_gpu()
        finding = self.only_problem(self.doctor("--user", "nobody", status=1), "device-node-error")
        self.assertEqual(finding["fix"]["commands"], [])

    def test_a_command_that_is_kept_out_as_this_shell_is(self):
        self.need_root()
        gpu = "sys/bus/platform/devices/11800000.gpu"
        self.write(f"{gpu}/of_node/compatible", "arm,malit6xx\0")
        (self.root / gpu / "driver").symlink_to("mali")
        self.node = self.node.rename(self.root / "dev/mali0")
        os.chown(self.node, 0, 44)
        self.node.chmod(0o660)
        self.write("etc/group", "video:x:44:\n")
        (self.root / VENDORS / "gpu.icd").unlink()
        self.add("mali", f"{NEEDS} opens {self.node}\n{ODROID}", MALI)
        self.only_problem(
            self.without_root("--", self.program, *LIST, status=1), "device-node-group"
        )

    def test_a_node_that_all_may_open_needs_no_group(self):
        self.node.chmod(0o060)
        self.obey_permissions()
        saved = self.root / "saved.json"
        self.clinfo("--doctor", "--save", saved, status=1)
        saved.write_text(saved.read_text().replace('"mode": 48,', '"mode": 438,'))
        document = self.clinfo("--doctor", "--json", "--from", saved, status=1).json
        self.assertEqual(self.only_problem(document, "device-node-error")["fix"]["actions"], [])

    def test_a_launcher_keeps_the_entry_that_its_program_needs(self):
        self.add_gpu(build="mock-needy")
        for name in "libouter.so", "libinner.so":
            self.copy(name, f"opt/sdk/{name}")
        self.env["LD_LIBRARY_PATH"] = str(self.root / "opt/sdk")
        self.copy("libinner.so", "opt/app/lib/libown.so")
        script = self.launcher(
            'export LD_LIBRARY_PATH="$(dirname "$0")/lib"\n'
            f"exec {self.program} open libown.so {' '.join(LIST)}"
        )
        finding = self.mend("application-variable", script)
        self.assertEqual([each["kind"] for each in finding["fix"]["actions"]], ["append-entry"])
        self.assertIn(f'/lib":{self.root}/opt/sdk\n', script.read_text())

    def test_two_variables_of_a_launcher_are_each_shown_and_no_command_edits_it(self):
        self.add_gpu(f"{NEEDS} unless ZETA_OFF\n{NEEDS} unless ZETA_GONE")
        script = self.launcher(
            f"export ZETA_OFF=1\nexport ZETA_GONE=1\nexec {self.program} {' '.join(LIST)}"
        )
        for finding in self.problems(self.doctor("--", script, status=1)):
            self.assertNotEqual(self.execute([script]).status, 0)
            self.assertEqual(finding["fix"]["commands"], [])
            edit_as_shown(finding)
        self.assertEqual(self.execute([script]).status, 0)

    def test_a_node_on_a_nodev_mount_needs_no_group_for_any_target(self):
        self.need_root()
        self.wrapper = self.with_mounts(
            f"mount --bind /dev/null {self.node}; mount -o remount,bind,nodev {self.node}"
        )
        for target in [], ["--user", "nobody"]:
            finding = self.only_problem(self.doctor(*target, status=1), "device-node-error")
            self.assertEqual(finding["fix"]["actions"], [])
