"""--compare on a cluster: host names, memory that varies, and a row for each machine."""

import itertools
import random
import re

from fleet import FleetTest, edited, node

GIB = 1 << 30


def expanded(hosts):
    """The names in a list, read as pdsh reads it."""
    names = []
    for prefix, ranges, suffix in re.findall(r"([^,\[]+|(?=\[))(?:\[(.*?)\]([^,]*))?", hosts):
        for first, _, last in (each.partition("-") for each in ranges.split(",") if each):
            numbers = range(int(first), int(last or first) + 1)
            names += [f"{prefix}{number:0{len(first)}}{suffix}" for number in numbers]
        names += [prefix] * (not ranges)
    return names


class Cluster(FleetTest):
    def setUp(self):
        super().setUp()
        self.usual = self.report(node(gpus=1))

    def hosts(self, names, odd=()):
        return [
            self.file(
                f"r{index}",
                {
                    **edited(self.usual, CL_DRIVER_VERSION="1" if name in odd else "2"),
                    "host": {**self.usual["host"], "hostname": name},
                },
            )
            for index, name in enumerate(names)
        ]

    def sized(self, *sizes):
        return [
            self.file(
                f"r{index}",
                edited(
                    self.usual,
                    CL_DEVICE_GLOBAL_MEM_SIZE=size,
                    CL_DEVICE_MAX_MEM_ALLOC_SIZE=size // 4,
                ),
            )
            for index, size in enumerate(sizes)
        ]

    def test_a_redacted_report_has_no_host_name(self):
        files = self.hosts(["gpu1", "gpu2"])
        hidden = self.clinfo("--from", files[0], "--save", "-", "--redact").out
        for others in (["a"], ["a", "b"]):
            result = self.clinfo(
                "--compare", *files, *(self.file(name, hidden) for name in others), "--json"
            )
            self.assertEqual(result.json["comparison"]["groups"][0]["hosts"], "gpu[1-2]")

    def test_a_page_opens_with_an_unmet_requirement(self):
        files = self.hosts(["gpu1", "gpu2"])
        out = self.clinfo("--compare", *files, "--require", "type=cpu", "--markdown", status=1).out
        self.assertLess(out.index("not met"), out.index("2 alike"))

    def test_the_rows_fit_a_terminal(self):
        files = self.hosts(["gpu1", "gpu2", "gpu3-with-a-long-name"], odd=["gpu2"])
        _, screen = self.in_terminal("--compare", "--summary", *(self.folder / f for f in files))
        self.assertLessEqual(max(map(len, re.sub("\033.*?m", "", screen).split("\n"))), 80)
        self.assertRegex(" ".join(screen.split()), "gpu1.*gpu2.*driver 1, not 2.*gpu3")

    def test_host_names_are_folded(self):
        names = [f"gpu{number:03}" for number in range(28, 42)] + ["login"]
        files = self.hosts(names, odd=names[3:6])
        out = self.clinfo("--compare", *files, status=1).out
        self.assertIn("\n  gpu[028-030,034-041],login\n", out)
        self.assertIn("3 alike: driver 1, not 2\n  gpu[031-033]\n", out)
        self.assertEqual(self.groups(*files)[1], files[3:6])
        self.assertNotIn("gpu0", self.clinfo("--compare", *files, "--redact", status=1).out)

    def test_a_folded_list_expands_to_its_names(self):
        chance = random.Random(23)
        forms = ["n{}", "n{:02}", "n{:03}", "r1n{}.lab2.org", "n{}-ib", "n", "{}"]
        for _ in range(5):
            numbers = [*range(7, 12), *range(98, 102)]
            pool = sorted({form.format(number) for form in forms for number in numbers})
            names = chance.sample(pool, 30)
            result = self.clinfo("--compare", *self.hosts(names), "--json")
            (group,) = result.json["comparison"]["groups"]
            self.assertCountEqual(expanded(group["hosts"]), names, group["hosts"])

    def test_a_range_keeps_the_width_of_its_numbers(self):
        for names, folded in ((["n9", "n10"], "n[9-10]"), (["n7", "n08"], "n[7,08]")):
            self.assertIn(f"\n  {folded}\n", self.clinfo("--compare", *self.hosts(names)).out)

    def test_files_name_machines_whose_host_names_will_not_do(self):
        for names, labels in ((["a", "a", "b"], "r0, r1, r2"), (["a", "b", "$(c)"], "a,b, r2")):
            self.assertIn(f"\n  {labels}\n", self.clinfo("--compare", *self.hosts(names)).out)

    def test_the_prefixes_of_pdsh_name_the_machines(self):
        lines = self.clinfo().out.splitlines()
        self.file("all", "".join(f"n{n}: {line}\n" for line in lines for n in (1, 2, 3)))
        self.assertIn("\n  n[1-3]\n", self.clinfo("--compare", "all").out)
        self.assertEqual(self.groups("all"), [["all:n1", "all:n2", "all:n3"]])

    def test_memory_is_equal_within_a_hundredth(self):
        files = self.sized(*(21 * GIB - 4096 * n for n in range(40)), 21 * GIB * 23 // 24)
        self.assertEqual(self.groups(*files), [files[:40], files[40:]])
        self.assertIn("r40: global-mem-size 20.1", self.clinfo("--compare", *files, status=1).out)
        self.clinfo("--diff", "r0", "r1", status=1)
        for share, count in ((0.991, 1), (0.989, 2)):
            self.assertEqual(len(self.groups(*self.sized(GIB, int(GIB * share)))), count)

    def test_small_steps_do_not_add_up(self):
        chance = random.Random(4)
        sizes = [int(GIB * chance.uniform(1, 1.05)) for _ in range(30)]
        files = self.sized(*sizes)
        groups = self.groups(*files, "--get", "global-mem-size")
        for a, b in itertools.chain(*(itertools.permutations(group, 2) for group in groups)):
            self.assertGreaterEqual(sizes[files.index(a)] / sizes[files.index(b)], 0.99)
        self.assertCountEqual(
            map(sorted, self.groups(*reversed(files), "--get", "global-mem-size")),
            map(sorted, groups),
        )

    def test_the_summary_has_a_row_for_each_machine(self):
        files = self.hosts(["a1", "a2", "a3"], odd=["a2"])
        lines = self.clinfo("--compare", *files, "--summary", status=1).out.splitlines()
        self.assertEqual(
            [line.split()[:2] for line in lines[1:]],
            [["Machine", "Group"], ["a1", "1"], ["a2", "2"], ["a3", "1"]],
        )
        self.assertRegex(lines[3], r"Simulated GPU  80GB +1 +1\.947GiB +driver 1, not 2$")
        result = self.clinfo("--summary", "--compare", *files, "--json", status=1)
        self.assertEqual(
            result.json["comparison"]["machines"][1], {"name": "a2", "file": "r1", "group": 1}
        )
