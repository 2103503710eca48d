"""--markdown, through a real renderer."""

import random

from fleet import FleetTest, edited, node, with_bench, with_self_test
from harness import CPU, ODROID
from rendered import Rendered

PIECES = (
    "@octocat #12 GH-7 :smile: :+1: www.example.com http://example.com a@example.com <b> "
    "</details> <!-- ![x](y) [x](y) [^1] [x] ** * _ __ ~~ ` `` ``` ~~~ | \\ \\| $x$ &amp; "
    "# ## - + --- === > 1. 2) word . , : ( ) é"
).split()


def hostile_texts(count):
    generator = random.Random(1)
    yield from PIECES
    for _ in range(count):
        pieces = generator.choices(PIECES, k=generator.randint(2, 6))
        yield "".join(piece + generator.choice(["", " "]) for piece in pieces).strip()


class Modes(FleetTest):
    def page(self, *arguments, status=0):
        return Rendered(self.clinfo(*arguments, "--markdown", status=status).out)

    def test_the_summary_is_the_terminal_s_table(self):
        self.set_up(ODROID, CPU)
        rows = [line.split() for line in self.clinfo("--summary").out.splitlines()]
        self.assertEqual([" ".join(row).split() for row in self.page("--summary").tables[0]], rows)

    def test_a_listing_has_findings_and_every_device(self):
        self.set_up(ODROID, CPU)
        self.register("stale", "libgone.so")
        page = self.page()
        self.assertRegex(page.text, "(?s)1 warning.*libgone.so.*fix")
        self.assertIn(["name", "Mali-T628", "Mali-T628", "Sound CPU"], page.tables[-1])
        self.assertIn(["max-compute-units", "4", "2", "4"], page.tables[-1])

    def test_requirements(self):
        self.set_up(ODROID)
        self.assertIn("requirements are met", self.page("--require", "type=gpu").text)
        self.assertRegex(
            self.page("--require", "type=cpu", status=1).text,
            "(?s)requirements are not met.*0:1 Mali-T628.*type=cpu: GPU",
        )

    def test_results(self):
        self.file("results", with_bench(with_self_test(self.report(node(gpus=2)), 1)))
        tables = self.page("--from", "results", "--self-test", status=1).tables
        self.assertEqual([table[1][1] for table in tables[:2]], ["passed", "failed"])
        self.assertEqual(self.page("--from", "results", "--bench").tables[0][1][1], "50000 GFLOPS")

    def test_comparisons_show_only_what_differs(self):
        usual = self.report(node(gpus=2))
        files = self.files(a=usual, b=edited(usual, CL_DRIVER_VERSION="535"))
        for mode in ("--diff", "--compare"):
            table = self.page(mode, *files, status=1).tables[-1]
            self.assertEqual(table[1:], [["driver-version", "550.54", "535"]])

    def test_no_page_is_green_where_the_status_is_not(self):
        self.set_up(ODROID)
        self.file("paste", self.clinfo().out)
        self.file("failed", with_self_test(self.report(ODROID), 1))
        for form in ("--markdown", "--html"):
            self.assertIn("No problems found", self.clinfo("--doctor", form).out)
            for arguments, status in (
                (["--doctor", "--from", "paste"], 0),
                (["--from", "failed"], 0),
                (["--doctor", "--require", "type=cpu"], 1),
                (["--doctor", "-d", "5:5"], 1),
                (["--doctor", "--self-test"], 1),
            ):
                page = self.clinfo(*arguments, form, status=status).out
                self.assertNotIn("No problems found", page, arguments)

    def test_pages_can_be_appended_to_one_file(self):
        self.set_up(ODROID)
        pages = [self.clinfo(mode, "--markdown").out for mode in ("-l", "--report", "--summary")]
        self.assertEqual(Rendered("".join(pages)).headings.count("h2"), 3)

    def test_one_format_at_a_time(self):
        for pair in ("--json --markdown", "--html --markdown", "--report --json"):
            self.assertIn("give one", self.clinfo(*pair.split(), status=2).err)


class HostileText(FleetTest):
    def test_in_cells(self):
        texts = list(hostile_texts(400))
        report = self.report(ODROID)
        first = report["devices"][0]["online"][0]
        report["devices"][0]["online"] = [
            {"CL_DEVICE_NAME": text, "CL_DEVICE_TYPE": first["CL_DEVICE_TYPE"]} for text in texts
        ]
        out = self.clinfo("--from", self.file("report", report), "--summary", "--markdown").out
        self.assertEqual([row[1] for row in Rendered(out).tables[0][1:]], texts)

    def test_in_every_part_of_a_finding(self):
        texts = list(hostile_texts(300))
        report = self.report(ODROID)
        del report["facts"]
        report["findings"] = [
            {
                "id": text,
                "severity": "note",
                "summary": text,
                "evidence": [text, f"{text}\n{text}"],
                "fix": {"advice": text, "commands": [text], "verified": False, "outcome": text},
            }
            for text in texts
        ]
        report["headline"] = texts[-1]
        out = self.clinfo("--from", self.file("report", report), "--doctor", "--markdown").out
        page = Rendered(out)
        shown = " ".join(page.text.split())
        self.assertEqual(page.headings, ["h2"])
        for text in texts:
            self.assertIn(
                "note ({0}): {0} {0} {0} {0} fix (tried: {0}): {0} {0}".format(text), shown
            )
