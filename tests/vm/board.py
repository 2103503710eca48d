"""The virtual machine as a board: a simulated /dev/mali0, a library beside it, and its user.

These tests change the machine that they run on, so they run only in that of tools/vm-check.
"""

import glob
import os
import shlex
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from applications import edit_as_shown
from harness import BUILD, REAL, Result

INSTALLED_POCL = Path(glob.glob(REAL["pocl"])[0]).resolve()
POCL = INSTALLED_POCL.with_name("backend")
LIBRARY = POCL.parent / "mali-egl/libmali.so"
NODE = Path("/dev/mali0")
NEEDS_NODE = f"on clIcdGetPlatformIDsKHR opens {NODE}\n"
PROGRAMS = BUILD / "tests"
RULES = Path("/etc/udev/rules.d")


class BoardTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        if "TEST_VIRTUAL_MACHINE" not in os.environ:
            self.skipTest("it would change this machine; tools/vm-check runs it")
        self.as_root("useradd --create-home --shell /bin/bash odroid")
        self.addCleanup(self.as_root, "userdel --force --remove odroid")
        self.addCleanup(self.as_root, f"rm -rf /etc/OpenCL {LIBRARY.parent} {RULES}/*")
        # Under its own name, the doctor would find PoCL, and rightly offer to register it.
        INSTALLED_POCL.rename(POCL)
        self.addCleanup(POCL.rename, INSTALLED_POCL)

    def execute(self, command, status):
        process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        result = Result(process)
        self.assertEqual(result.status, status, f"{command}\n{result.err}{result.out[:6000]}")
        return result

    def as_root(self, script):
        return self.execute(["sh", "-ec", script], 0)

    def typed(self, script, status=0):
        """Runs it in a new login of the user's, and keeps the seconds that it took."""
        start = time.monotonic()
        result = self.execute(["runuser", "--login", "odroid", "-c", f"set -e\n{script}"], status)
        result.seconds = time.monotonic() - start
        print(f"\n  {result.seconds:5.1f} s  {script}", end=" ", file=sys.stderr, flush=True)
        return result

    def write(self, path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.2)

    def plug_in(self, rule=None, name="50-mali.rules"):
        """Without a rule of udev's, the node is root's alone."""
        if rule:
            self.write(RULES / name, f'KERNEL=="mali0", {rule}\n')
        self.addCleanup(self.as_root, "systemctl stop mali-node")
        self.as_root("udevadm control --reload; systemctl start mali-node")
        self.wait_for(NODE.exists)
        self.as_root("udevadm settle")

    def install(self, build, machine):
        self.write(f"{LIBRARY}.machine", NEEDS_NODE + machine)
        shutil.copy(PROGRAMS / f"lib{build}.so", LIBRARY)

    def register(self):
        self.write("/etc/OpenCL/vendors/mali.icd", f"{LIBRARY}\n")

    def diagnose(self, *target, status=0, prefix=""):
        return self.typed(f"{prefix}clinfo --doctor --json {shlex.join(target)}", status).json

    def problems(self, diagnosis):
        return [each for each in diagnosis["findings"] if each["severity"] != "note"]

    def only_problem(self, diagnosis, finding_id):
        problems = self.problems(diagnosis)
        self.assertEqual([each["id"] for each in problems], [finding_id], problems)
        return problems[0]

    def follow(self, finding):
        self.assertTrue(finding["fix"]["commands"], finding)
        edit_as_shown(finding)
        self.typed("\n".join(finding["fix"]["commands"]))
