"""--compare."""

import copy
import itertools
import json
import random
import shutil
from xml.etree import ElementTree

from fleet import FleetTest, devices, edited, node, with_bench, with_self_test
from harness import COMPLETE, CPU, ODROID


class Groups(FleetTest):
    def test_the_odd_machines_and_only_their_root_difference(self):
        (self.folder / "fleet").mkdir()
        odd = {2: {"driver": "535.104", "every": "CL_DEVICE_MAX_SAMPLERS = 8\n"}, 6: {"gpus": 7}}
        files = [
            self.file(f"fleet/node{number}", self.report(node(number, **odd.get(number, {}))))
            for number in range(1, 8)
        ]
        self.assertEqual(
            self.clinfo("--compare", *files, status=1).out,
            "7 machines in 3 groups\n"
            "5 alike: 8 x Simulated GPU  80GB, driver 550.54\n  node1, node3, node4 and 2 more\n"
            "node2: driver 535.104, not 550.54\n  max-samplers 8, not 16\n"
            "node6: 7 GPUs, not 8\n",
        )
        groups = self.clinfo("--compare", *files, "--json", status=1).json["comparison"]["groups"]
        self.assertEqual([len(group["files"]) for group in groups], [5, 1, 1])
        self.assertEqual(groups[1]["files"], ["fleet/node2"])
        (difference,) = groups[1]["differences"]
        self.assertEqual(difference["devices"], 8)
        self.assertEqual(
            difference["changes"][0],
            {"property": "CL_DRIVER_VERSION", "old": "550.54", "new": "535.104"},
        )
        self.assertIn("2 machines, all alike", self.clinfo("--compare", files[0], files[2]).out)

    def test_headlines(self):
        usual = self.file("usual", self.report(node(gpus=3), CPU))
        other_model = "CL_DEVICE_NAME = Other\nCL_DEVICE_MAX_SAMPLERS = 1\n"
        for machines, headline in (
            ([CPU], "0 GPUs, not 3; no platform ARM Platform"),
            ([node(gpus=3)], "0 CPUs, not 1; no platform CPU Platform"),
            ([node(gpus=4), CPU], "4 GPUs, not 3"),
            ([node(gpus=3, last=other_model), CPU], "Other, not Simulated GPU  80GB (device 0:2)"),
            (
                [node(gpus=3, every="CL_DEVICE_EXTENSIONS = cl_khr_device_uuid cl_new\n"), CPU],
                "extensions without cl_khr_fp64, cl_khr_pci_bus_info, with cl_new",
            ),
        ):
            with self.subTest(headline):
                odd = self.file("odd", self.report(*machines))
                self.assertIn(
                    f"\nodd: {headline}\n", self.clinfo("--compare", usual, odd, status=1).out
                )

    def test_what_tells_one_card_from_another_is_no_difference(self):
        own = "".join(
            f"CL_DEVICE_{name} = 5\n"
            for name in "GLOBAL_FREE_MEMORY_AMD CORE_TEMPERATURE_ALTERA PROFILING_TIMER_OFFSET_AMD "
            "PCI_BUS_ID_NV PCI_SLOT_ID_NV PCI_DOMAIN_ID_NV NODE_MASK".split()
        )
        own += f"CL_DEVICE_UUID = {7:032}\nCL_DRIVER_UUID = {7:032}\nCL_DEVICE_LUID = {7:016}\n"
        own += "CL_DEVICE_PCI_BUS_INFO_KHR = 1 2 3 4\nCL_DEVICE_TOPOLOGY_AMD = 0 2 3 4\n"
        files = self.files(a=self.report(COMPLETE), b=self.report(COMPLETE + own))
        self.assertEqual(self.groups(*files), [["a", "b"]])
        self.assertEqual(self.groups(*files, "--get", "uuid"), [["a"], ["b"]])
        self.clinfo("--diff", *files, status=1)
        self.clinfo("--diff", *files, "--ignore", "identity")

    def test_the_order_of_devices_and_platforms_is_no_difference(self):
        first = self.report(ODROID, CPU)
        second = self.report(CPU, ODROID)
        second["devices"][1]["online"].reverse()
        plain = json.loads(self.clinfo("--json").out)
        plain["devices"][1]["online"].reverse()
        self.assertEqual(self.groups(*self.files(a=first, b=second, c=plain)), [["a", "b", "c"]])

    def test_ignore_get_and_select(self):
        usual = self.report(node(gpus=1), CPU)
        memory, clock = copy.deepcopy(usual), copy.deepcopy(usual)
        devices(memory)[0]["CL_DEVICE_GLOBAL_MEM_SIZE"] = 1
        devices(clock)[1]["CL_DEVICE_MAX_CLOCK_FREQUENCY"] = 1
        files = self.files(a=usual, b=memory, c=clock)
        self.assertEqual(self.groups(*files), [["a"], ["b"], ["c"]])
        for narrowing, groups in (
            (["--ignore", "global-mem-size"], [["a", "b"], ["c"]]),
            (["--ignore", "CL_DEVICE_GLOBAL_MEM_SIZE, max-clock-frequency"], [files]),
            (["--get", "global-mem-size"], [["a", "c"], ["b"]]),
            (["--select", "type=cpu"], [["a", "b"], ["c"]]),
            (["-d", "0:0"], [["a", "c"], ["b"]]),
        ):
            self.assertEqual(self.groups(*files, *narrowing), groups)
        self.clinfo("--diff", "a", "b", "--ignore", "global-mem-size")
        self.clinfo("--diff", "a", "b", "--get", "name")
        self.assertIn(
            "global-mem-size",
            self.clinfo("--compare", "a", "--ignore", "global-mem-sise", status=2).err,
        )
        self.assertIn(
            "no device matches",
            self.clinfo("--compare", *files, "--select", "name=x", status=1).err,
        )
        self.assertIn(
            "no device 5:0 in a", self.clinfo("--compare", "a", "-d", "5:0", status=1).err
        )

    def test_a_file_that_cannot_be_read_is_named_and_the_rest_are_compared(self):
        report = self.report(ODROID)
        files = self.files(a=report, cut=json.dumps(report)[:99], b=report) + ["missing"]
        self.assertEqual(self.groups(*files, status=2), [["a", "b"]])
        result = self.clinfo("--compare", *files, "--json", status=2)
        self.assertRegex(result.err, "cannot read cut: .*\n.*cannot read missing: No such file")
        unread = result.json["comparison"]["unreadable"]
        self.assertEqual([entry["file"] for entry in unread], ["cut", "missing"])
        self.assertEqual(self.groups("missing", status=2), [])

    def test_require_and_junit(self):
        report = self.report(node(gpus=2))
        old = edited(report, CL_DRIVER_VERSION="535.1")
        files = self.files(a=report, b=old, c=old)
        needs = ["--require", "driver-version>=550"]
        self.assertIn("Every machine meets", self.clinfo("--compare", "a", "a", *needs).out)
        out = self.clinfo("--compare", "b", "c", *needs, status=1).out
        self.assertRegex(out, r"(?s)not met by 2 of 2:\nb, c\n.*driver-version>=550: 535\.1")
        result = self.clinfo(
            "--compare", *files, "gone", *needs, "--json", "--junit", "out.xml", status=2
        )
        self.assertEqual(
            [entry["files"] for entry in result.json["comparison"]["unmet"]], [["b", "c"]]
        )
        cases = {
            (suite.get("name"), case.get("name")): [(child.tag, child.text) for child in case]
            for suite in ElementTree.parse(self.folder / "out.xml").iter("testsuite")
            for case in suite.iter("testcase")
        }
        self.assertEqual(
            [key for key, held in cases.items() if not held],
            [("compare", "b"), ("compare", "c"), ("require", "a")],
        )
        self.assertEqual(
            cases["compare", "a"], [("failure", "beside b:\ndriver 550.54, not 535.1")]
        )
        self.assertEqual(cases["compare", "gone"][0][0], "error")
        self.assertIn("535.1", cases["require", "c"][0][1])

    def test_the_host_is_a_reason_and_no_difference(self):
        usual = self.report(node(gpus=1))
        patched = copy.deepcopy(usual)
        usual["host"].update(kernel="6.1", hostname="one")
        patched["host"].update(kernel="6.5", hostname="two")
        files = self.files(a=usual, b=usual, c=patched, d=edited(patched, CL_DRIVER_VERSION="1"))
        self.assertIn(
            "only the host differs in c: kernel: 6.5, not 6.1\n",
            self.clinfo("--compare", *files[:3]).out,
        )
        self.assertIn(
            "d: driver 1, not 550.54\n  likely reason: kernel: 6.5, not 6.1\n",
            self.clinfo("--compare", *files, status=1).out,
        )

    def test_a_crash_at_exit_sets_a_machine_apart(self):
        files = self.files(a=self.report(ODROID), b=self.report("on exit abort\n" + ODROID))
        self.assertRegex(
            self.clinfo("--compare", *files, status=1).out, "\nb: .*process exit crashed"
        )
        self.assertEqual(self.groups(*files, "--ignore", "failures"), [files])


class Sources(FleetTest):
    def test_every_form_of_one_machine_is_one_group(self):
        for machines in ([node(gpus=2), CPU], [COMPLETE], [ODROID]):
            forms = {"saved": self.report(*machines)}
            programs = ["clinfo"] + ["/usr/bin/clinfo"] * bool(shutil.which("/usr/bin/clinfo"))
            vendors = {"OCL_ICD_VENDORS": str(self.root / "etc/OpenCL/vendors")}
            for index, flags in itertools.product(
                range(len(programs)), ("--json", "--raw", "-l", "--human")
            ):
                forms[f"{index}{flags}"] = self.execute([programs[index], flags], env=vendors).out
            text = forms["0--human"]
            forms["collapsed"] = "\n".join(" ".join(line.split()) for line in text.splitlines())
            forms["start"] = text[: len(text) // 3]
            files = self.files(**forms)
            whole = [name for name in files if not name.endswith(("-l", "start"))]
            self.assertIn("all alike", self.clinfo("--compare", *whole).out)
            self.assertEqual(
                self.groups(*files), [files], self.clinfo("--compare", *files, status=None).out
            )

    def test_a_paste_that_says_little_joins_no_two_groups_in_any_order(self):
        new = self.report(node(gpus=2))
        files = self.files(
            names=self.clinfo("-l").out, old=edited(new, CL_DRIVER_VERSION="1"), a=new, b=new
        )
        for order in itertools.permutations(files):
            self.assertEqual(
                [sorted(group) for group in self.groups(*order)], [["a", "b", "names"], ["old"]]
            )
        self.assertIn(
            "rule out another group for names", self.clinfo("--compare", *files, status=1).out
        )

    def test_members_of_a_group_never_differ_whatever_each_lacks(self):
        self.set_up(ODROID)
        plain = self.clinfo("--json").json
        keys = ["CL_DEVICE_MAX_SAMPLERS", "CL_DEVICE_ADDRESS_BITS", "CL_DEVICE_MAX_CLOCK_FREQUENCY"]
        chance = random.Random(16)
        for _ in range(8):
            known = {
                f"m{index}": {key: chance.choice([1, 2]) for key in keys if chance.random() < 0.6}
                for index in range(9)
            }
            for name, values in known.items():
                report = edited(plain, **values)
                for device, key in itertools.product(devices(report), set(keys) - set(values)):
                    del device[key]
                self.file(name, report)

            def conflict(a, b):
                return any(known[b].get(key, value) != value for key, value in known[a].items())

            groups = self.groups(*known)
            shuffled = self.groups(*chance.sample(list(known), len(known)))
            self.assertEqual(sorted(map(sorted, groups)), sorted(map(sorted, shuffled)))
            for first, second in itertools.product(groups, repeat=2):
                conflicts = any(conflict(a, b) for a in first for b in second)
                self.assertEqual(conflicts, first is not second)

    def test_a_paste_that_is_cut_off_differs_by_its_count_alone(self):
        saved = self.file("saved", self.report(node(gpus=4)))
        for gpus in (4, 3):
            self.set_up(node(gpus=gpus))
            text = self.clinfo().out
            paste = self.file("paste", text[: text.index("Max clock")])
            out = self.clinfo("--compare", saved, paste, status=1).out
            self.assertEqual("paste: device-count 3, not 4\n" in out, gpus == 3, out)

    def test_each_run_in_a_file_is_a_machine(self):
        runs = []
        for version in ("1", "2", "1"):
            self.set_up(node(gpus=1, driver=version))
            runs.append(self.clinfo().out)
        lines = runs[0].count("\n")
        self.assertEqual(
            self.groups(self.file("log", "".join(runs))),
            [["log:1", f"log:{2 * lines + 1}"], [f"log:{lines + 1}"]],
        )


class Results(FleetTest):
    def setUp(self):
        super().setUp()
        self.usual = self.report(node(gpus=2))
        chance = random.Random(1)
        noisy = {
            f"n{index}": with_bench(self.usual, lambda *_: chance.uniform(0.92, 1.08))
            for index in range(6)
        }
        self.noisy = self.files(**noisy)

    def test_noise_is_no_difference_and_a_slow_card_is(self):
        self.assertEqual(
            self.groups(*self.noisy, self.file("none", self.usual)), [self.noisy + ["none"]]
        )
        self.clinfo("--diff", "n0", "n1")
        for task, words in (
            ("fp32", "fp32 25000 GFLOPS, not about "),
            ("math-chain", "math-chain 4.00 ms, not"),
        ):
            self.file("slow", with_bench(self.usual, lambda *at: 0.5 if at == (1, task) else 1))
            self.assertEqual(self.groups("slow", *self.noisy), [self.noisy, ["slow"]])
            self.assertEqual(self.groups("slow", "n0"), [["n0"], ["slow"]])
            out = self.clinfo("--compare", "slow", *self.noisy, status=1).out
            self.assertIn(f"\nslow: device 0:1 is slow: {words}", out)
            self.assertEqual(len(self.groups("slow", *self.noisy, "--ignore", "bench")), 1)
            self.assertIn(f"bench {task}: ", self.clinfo("--diff", "n0", "slow", status=1).out)

    def test_a_fast_card_and_a_doubled_latency_are_not_slow(self):
        speeds = {"fp32": 2, "math-chain": 2, "launch-latency": 0.5}
        self.file("other", with_bench(self.usual, lambda _, task: speeds[task]))
        self.assertEqual(len(self.groups("other", *self.noisy)), 1)

    def test_a_failed_self_test(self):
        files = self.files(
            a=with_self_test(self.usual),
            b=self.usual,
            c=with_self_test(self.usual),
            bad=with_self_test(self.usual, 1),
        )
        self.assertEqual(self.groups(*files), [["a", "b", "c"], ["bad"]])
        self.assertIn(
            "bad: self-test sgemm failed (device 0:1)\n",
            self.clinfo("--compare", *files, status=1).out,
        )
        self.assertEqual(self.groups(*files, "--ignore", "self-test"), [files])
        (difference,) = self.clinfo("--diff", "a", "bad", "--json", status=1).json["differences"]
        self.assertEqual(
            difference["changes"],
            [{"property": "self-test.sgemm", "old": "passed", "new": "failed"}],
        )
        out = self.clinfo(
            "--compare", "a", "bad", "--require", "self-test", "--min-devices", "2", status=1
        ).out
        self.assertIn("not met by 1 of 2:\nbad\n", out)
