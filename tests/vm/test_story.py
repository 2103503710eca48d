"""The XU4 on a slow machine, with real PoCL as its simulated Mali library."""

import os

from board import LIBRARY, POCL, PROGRAMS, BoardTest
from harness import without_handles

MALI = """[platform]
CL_PLATFORM_NAME = Simulated ARM Platform
[device]
CL_DEVICE_NAME = Simulated Mali-T628
CL_DEVICE_VENDOR = ARM
CL_DEVICE_TYPE = 0x4
"""
CALLER = str(PROGRAMS / "caller")
WORK = ["any", "build", "launch", "3", "finish"]
HINT_SECONDS = 5


class Story(BoardTest):
    def setUp(self):
        super().setUp()
        self.plug_in('MODE="0666"')
        self.install("forwarding-driver", MALI)
        os.symlink(POCL, f"{LIBRARY}.inner")

    def test_from_no_platform_to_a_passed_self_test(self):
        listing = self.typed("clinfo -l")
        plain = self.typed("clinfo")
        self.assertRegex(plain.out, r"^Number of platforms +0\n")
        self.assertIn("--doctor", plain.err)
        self.assertLess(plain.seconds - listing.seconds, HINT_SECONDS + 1)

        # The second run meets whatever the first has left in the home folder.
        for _ in range(2):
            diagnosis = self.diagnose(status=1)
            self.assertTrue(
                self.only_problem(diagnosis, "driver-not-registered")["fix"]["verified"]
            )
            self.assertNotIn("reinstall", str(diagnosis["findings"]).lower())

        self.assertIn("Fixed", self.typed("sudo clinfo --fix --yes").out)
        self.assertEqual(self.typed("clinfo --get name").out, "Simulated Mali-T628\n")
        self.assertIn("No problems found", self.typed("clinfo --doctor").out)
        tested = self.typed("clinfo --self-test").out
        self.assertRegex(tested, r"(?s)SGEMM[^\n]*passed.*computes correctly .* 0 failed")
        self.assertNotIn("out of time", tested)

    def test_the_listing_equals_the_peers(self):
        self.register()
        ours, peers = (self.typed(f"{folder}clinfo --raw").out for folder in ("", "/usr/bin/"))
        self.assertIn("Simulated Mali-T628", ours)
        self.assertEqual(without_handles(ours), without_handles(peers))

    def test_a_programs_calls_and_kernels_are_seen(self):
        self.register()
        diagnosis = self.diagnose("--", CALLER, *WORK)
        self.assertEqual((self.problems(diagnosis), diagnosis["health"]), ([], "sound"))
        (process,) = diagnosis["application"]["run"]["calls"]["processes"]
        (device,) = process["devices"]
        self.assertEqual(device["name"], "Simulated Mali-T628")
        self.assertEqual((device["kernels"], device["finished_kernels"]), (3, 3))
