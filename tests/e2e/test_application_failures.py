"""A program that fails although a worker in its conditions does not."""

import os
import time

from applications import AS_NOBODY, LIST, NEEDS, NOBODY, ApplicationTest
from doctor import NO_DEVICES
from harness import BUILD, CPU

RIVAL = BUILD / "tests/liblayer.so"


class OwnFailures(ApplicationTest):
    def finding(self, document, name):
        (found,) = (each for each in document["findings"] if each["id"] == name)
        return found["severity"], str(found)

    def test_a_library_beside_which_the_driver_dies(self):
        self.add_gpu(f"{NEEDS} aborts-beside {RIVAL}\n")
        harmless = ["open", BUILD / "tests/libinner.so", "open", "libresolv.so.2"]
        self.assertEqual(
            self.problems(self.doctor("--", self.program, *harmless, *LIST, status=0)), []
        )
        words = [*harmless[:2], "open", RIVAL, *harmless[2:], *LIST]
        document = self.doctor("--", self.program, *words, status=1)
        self.assertIn(
            RIVAL.name, self.only_problem(document, "application-library-clash")["summary"]
        )

    def test_a_crash_of_its_own_blames_no_library(self):
        words = ["open", RIVAL, *LIST, "abort"]
        document = self.doctor("--", self.program, *words, status=0)
        self.assertIn("crashed", self.only_problem(document, "application-failed")["summary"])

    def test_a_plain_failure_is_a_note_with_no_guessed_lead(self):
        self.add("idle", NO_DEVICES + CPU)
        severity, said = self.finding(
            self.doctor("--", self.program, *LIST, "fail", status=0), "application-failed"
        )
        self.assertEqual(severity, "note")
        self.assertNotIn("idle.icd", said)
        text = self.clinfo("--doctor", "--", self.program, *LIST, "fail").out
        self.assertNotIn("No problems found", text)

    def test_a_script_that_fails_after_a_sound_program(self):
        command = ["sh", "-c", f"{self.program} {' '.join(LIST)}; exit 7"]
        self.assertNotIn("application-failed", self.ids(self.doctor("--", *command, status=0)))

    def test_a_fork_counts_only_after_the_drivers_have_started(self):
        for words, expected in (
            ([*LIST, "fork", "fail"], "warning"),
            ([*LIST[:2], "fork", "list", "fail"], "note"),
        ):
            document = self.doctor("--", self.program, *words, status=0)
            severity, said = self.finding(document, "application-failed")
            self.assertEqual((severity, "forked" in said), (expected, expected == "warning"))

    def test_a_process_that_is_older_than_the_node(self):
        idle, early = self.start(), self.start(words=LIST[:2])
        # Unlike a real driver, the mock does not keep its node open.
        working = self.start("sh", "-c", f'exec "$@" 9<>{self.node}', "sh", words=LIST)
        self.assertEqual(self.ids(self.doctor("--pid", early, status=0)), [])
        os.utime(self.node, (time.time() + 60,) * 2)
        for pid, severity in (early, "warning"), (idle, "note"):
            found = self.finding(self.doctor("--pid", pid, status=0), "application-started-early")
            self.assertEqual(found[0], severity)
        self.assertEqual(self.ids(self.doctor("--pid", working, status=0)), [])

    def test_a_change_of_user_that_leaves_the_groups_behind(self):
        self.close_node("nobody")
        only_user = ["setpriv", f"--reuid={NOBODY}", "--clear-groups"]
        for wrapper, cause in (only_user, "changed its user"), (AS_NOBODY, "started before"):
            document = self.doctor("--pid", self.start(*wrapper), status=1)
            self.assertIn(cause, self.only_problem(document, "device-node-stale-login")["summary"])
