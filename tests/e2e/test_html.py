"""--html, as markup and in a real browser."""

import html.parser
import re
import shutil

from browser import Browser
from fleet import FleetTest, edited, node, with_bench, with_results, with_self_test
from harness import CPU, ODROID

HOSTILE = "</td></style><script>document.title='x'</script><img src=x onerror='1'>\"&amp;%s\x1b[2J"
TAGS = set(
    "html head meta title style body header main footer script h1 h2 h3 p b code pre ul li div "
    "article details summary input label table thead tbody tr th td span small ins del svg "
    "rect".split()
)


class _Markup(html.parser.HTMLParser):
    """Checks that elements nest, and that none can fetch or run anything."""

    def __init__(self, page):
        super().__init__()
        self.open, self.tags, self.text = [], [], ""
        self.feed(page)
        assert not self.open, self.open
        assert self.tags.count("script") == self.tags.count("style") == 1

    def handle_starttag(self, tag, attrs):
        assert tag in TAGS, tag
        assert not any(name in ("src", "href", "style") or name[:2] == "on" for name, _ in attrs)
        self.tags.append(tag)
        if tag not in ("meta", "input"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, tag

    def handle_data(self, data):
        self.text += data if "main" in self.open or "header" in self.open else ""


class Pages(FleetTest):
    def text(self, *arguments, status=0):
        return _Markup(self.clinfo(*arguments, "--html", status=status).out).text

    def test_findings_come_before_devices(self):
        self.set_up(ODROID, CPU)
        self.register("stale", "libgone.so")
        for mode in ([], ["--doctor"]):
            self.assertRegex(
                self.text(*mode, status=None),
                "(?s)Findings.*libgone.so.*fix.*Devices.*Mali-T628.*Sound CPU.*1.947GiB",
            )
        self.assertNotIn("Sound CPU", self.text("--select", "type=gpu").split("Devices")[-1])
        self.assertNotIn("1.947GiB", self.text("--prop", "NAME"))
        self.assertIn("name=x", self.text("--summary", "--require", "name=x", status=1))

    def test_no_device(self):
        self.assertRegex(self.text(), "(?s)No OpenCL device.*driver-not-installed")

    def test_a_paste_is_not_called_sound(self):
        self.set_up(ODROID)
        self.file("paste", self.clinfo().out)
        self.assertRegex(self.text("--from", "paste", "--doctor"), "(?s)no kernel was run.*read as")

    def test_only_an_odd_card_of_a_model_is_marked(self):
        self.set_up(ODROID, CPU)
        marked = re.findall('<td class="other">(.*?)</td>', self.clinfo("--html").out)
        self.assertEqual(marked, ["2"])

    def test_a_failed_card_leaves_its_machine_s_count_alone(self):
        report = self.report(node(gpus=4))
        files = self.files(a=with_self_test(report), b=with_self_test(report, 2))
        page = self.clinfo("--compare", *files, "--html", status=1).out
        self.assertIn("<td>4</td><td>3 of 4</td><td>1 of 4</td>", page)
        self.assertIn("b (0:2)", page)

    def test_redaction_reaches_the_names_of_files(self):
        (self.folder / "home/alice").mkdir(parents=True)
        file = self.folder / self.file("home/alice/report", self.report(ODROID))
        self.env["HOME"] = str(file.parent)
        for mode in ("--compare", "--diff"):
            for form in ("--html", "--json"):
                result = self.clinfo(mode, file, file, form, "--redact", "-d9:9", status=1)
                self.assertNotIn("alice", result.out + result.err)

    def test_results(self):
        self.file(
            "results",
            with_bench(
                with_self_test(self.report(node(gpus=2)), 1), lambda device, _: 1 - device / 2
            ),
        )
        self.assertRegex(
            self.text("--from", "results", "--self-test", status=1),
            "(?s)1 error.*Device 0:1.*failed.*element 3 is wrong.*passedfailed",
        )
        page = self.clinfo("--from", "results", "--bench", "--html").out
        self.assertRegex(page, r'50000 <small>GFLOPS.*width="100.0%".*25000 .*width="50.0%"')

    def test_results_that_are_no_failure(self):
        report = self.report(node(gpus=1))
        for result, status, said in (
            ({"status": "passed"}, 0, "Every workload that ran gave the right results"),
            ({"status": "passed", "warning": True, "detail": "late"}, 0, "(?s)1 warning.*late"),
            ({"status": "skipped"}, 1, "(?s)1 error.*could run nothing"),
        ):
            saved = with_results(report, "self_test", lambda _: [{"id": "sgemm", **result}])
            del saved["facts"], saved["findings"]
            self.file("results", saved)
            self.assertRegex(self.text("--from", "results", "--self-test", status=status), said)

    def test_every_device_of_many_has_a_column(self):
        self.set_up(node(gpus=40))
        self.assertIn("0:39 ARM Platform", self.text())

    def test_text_from_a_driver_or_a_file_stays_text(self):
        raw = f"raw {HOSTILE.encode().hex()}00\n"
        report = self.report(
            node(gpus=1, last=f"CL_DEVICE_NAME = {raw}CL_DEVICE_BUILT_IN_KERNELS = {raw}")
        )
        report["host"]["kernel"] = report["driver_messages"] = HOSTILE
        files = self.files(**{"<i>a": report, "b": self.report(node(gpus=1))})
        shown = HOSTILE.replace("\x1b", "\\x1b")
        self.assertIn(shown, self.text("--from", files[0]))
        self.assertIn(shown, self.text("--diff", *files, status=1))
        text = self.text("--compare", *files, "<u>gone", "--require", "name=b", status=2)
        for part in (shown, "<i>a", "<u>gone", "requirements are not met"):
            self.assertIn(part, text)


class InBrowser(FleetTest):
    ROWS = """[...document.querySelectorAll("th[scope=row]")]
        .filter((cell) => cell.checkVisibility()).map((cell) => cell.textContent)"""
    BACKGROUND = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"

    def test_a_comparison(self):
        if not shutil.which("chromium"):
            self.skipTest("chromium is not installed")
        usual = with_bench(edited(self.report(node(gpus=2)), CL_DEVICE_VENDOR=HOSTILE))
        files = self.files(
            a=usual,
            b=usual,
            old=edited(usual, CL_DRIVER_VERSION="535"),
            short=self.report(node(gpus=1, every="CL_DEVICE_VENDOR = x\n")),
        )
        page = self.folder / self.file(
            "page.html", self.clinfo("--compare", *files, "--html", status=1).out
        )
        differing = ["devices", "vendor", "driver-version"]
        with Browser(self.folder / "browser") as browser:
            browser.open(page)
            self.assertEqual(
                browser.value("document.title"), "OpenCL comparison: 4 machines in 3 groups"
            )
            self.assertEqual(browser.value(self.ROWS), differing)
            browser.click("#differences")
            everything = browser.value(self.ROWS)
            sheet = "document.querySelector('.sheet')"
            self.assertEqual(browser.value(f"{sheet}.scrollHeight - {sheet}.clientHeight"), 0)
            self.assertGreater(len(everything), 60)
            browser.click("#differences")
            self.assertEqual(browser.value(self.ROWS), differing)
            browser.type("#filter", "535")
            self.assertEqual(browser.value(self.ROWS), ["driver-version"])
            browser.click("#differences")
            browser.type("#filter", "cl_device_global mem-size")
            self.assertEqual(browser.value(self.ROWS), ["global-mem-size"])

            self.assertGreater(int(browser.value(self.BACKGROUND)), 200)
            browser.look(width=360, dark=True)
            self.assertLess(int(browser.value(self.BACKGROUND)), 50)
            self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), 360)

            # The policy would stop a script even if one got into the page.
            added = 'Object.assign(document.createElement("script"), {text: "window.ran = 1"})'
            self.assertEqual(browser.requests, [page.as_uri()])
            self.assertEqual(browser.complaints, [])
            self.assertIsNone(browser.value(f"document.body.append({added}), window.ran"))

            browser.call("Emulation.setScriptExecutionDisabled", value=True)
            browser.open(page)
            self.assertTrue(browser.value("document.getElementById('filter').hidden"))
            self.assertEqual(browser.value(self.ROWS), differing)
            browser.click("#differences")
            self.assertEqual(browser.value(self.ROWS), everything)
