"""Today's rules on the saved reports of tests/machines/."""

import re
import subprocess
import unittest

from harness import CLINFO, SOURCE

FINDING = re.compile(r"^(?:error|warning|note)\[.*?\]", re.M)
FOLDERS = sorted(path.parent for path in SOURCE.glob("tests/machines/*/expected.txt"))


def expectation(folder):
    """The doctor's output, the ids in it, and the ids that the machine is a near miss of."""
    text = (folder / "expected.txt").read_text()
    output = re.sub(r"\A(#.*\n)*", "", text)
    found = re.findall(r"^(?:error|warning|note)\[(.*?)\]", output, re.M)
    return output, set(found), set(" ".join(re.findall("^# near miss: (.*)", text, re.M)).split())


class Machines(unittest.TestCase):
    maxDiff = None

    def test_each_machine_gets_its_findings(self):
        for folder in FOLDERS:
            with self.subTest(folder.name):
                output, found, near = expectation(folder)
                (report,) = folder.glob("report.*")
                result = subprocess.run(
                    [*CLINFO, "--doctor", "--from", report], env={}, capture_output=True, text=True
                )
                self.assertEqual(FINDING.findall(result.stdout), FINDING.findall(output))
                self.assertEqual(result.returncode, "\nerror[" in output)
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
