"""Today's rules on the saved reports of tests/machines/."""

import re
import subprocess
import unittest

from expectation import stated
from harness import CLINFO, SOURCE, strict_json

FOLDERS = sorted(path.parent for path in SOURCE.glob("tests/machines/*/expected.txt"))


def expectation(folder):
    """The expected lines, the ids in them, and the ids that the machine is a near miss of."""
    text = (folder / "expected.txt").read_text()
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    found = re.findall(r"^(?:error|warning|note) ([a-z-]+)", text, re.M)
    return lines, set(found), set(" ".join(re.findall("^# near miss: (.*)", text, re.M)).split())


class Machines(unittest.TestCase):
    maxDiff = None

    def test_each_machine_gets_its_findings_and_actions(self):
        for folder in FOLDERS:
            with self.subTest(folder.name):
                lines, found, near = expectation(folder)
                (report,) = folder.glob("report.*")
                command = [*CLINFO, "--doctor", "--json", "--from", report]
                result = subprocess.run(command, env={}, capture_output=True, text=True)
                self.assertEqual(stated(strict_json(result.stdout)), lines, result.stderr)
                self.assertEqual(result.returncode, "health broken" in lines)
                self.assertEqual(found & near, set())

    def test_each_finding_has_a_machine_a_near_miss_and_a_row_in_the_docs(self):
        table = (SOURCE / "include/clinfo/findings.def").read_text()
        ids = set(re.findall(r'^FINDING\(\w+, "(.*?)"', table, re.M))
        _, found, near = zip(*map(expectation, FOLDERS))
        self.assertEqual(set().union(*found), ids)
        self.assertEqual(set().union(*near), ids)
        pages = "".join(
            (SOURCE / f"docs/{name}.md").read_text()
            for name in ("doctor", "applications", "pasted")
        )
        self.assertCountEqual(re.findall(r"^\| `([a-z]+(?:-[a-z]+)+)` \|", pages, re.M), ids)
