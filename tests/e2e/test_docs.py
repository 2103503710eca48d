"""The manual against the program: recipes run, and lists match the tables."""

import re
import shutil

from harness import BUILD, CLINFO, CPU, EMULATOR, ODROID, SOURCE, MachineTest, strict_json

MANUAL = (SOURCE / "man/clinfo.1").read_text()
COMPLETION = SOURCE / "src/cli/completion"


class _WithPath(MachineTest):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = f"{BUILD}:{self.env['PATH']}"

    def needs(self, program):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")


class Lists(MachineTest):
    def test_the_man_page_has_exactly_the_options(self):
        options = re.findall(r"(?m)^-(\S+)", self.clinfo("--complete", "options").out)
        section = MANUAL.split(".Sh OPTIONS")[1].split(".Sh CONDITIONS")[0]
        items = " ".join(re.findall(r"(?m)^\.It .*", section))
        self.assertCountEqual(re.findall(r"Fl (\S+)", items), [*options, "\\&?", "-"])

    def test_get_is_offered_the_id(self):
        self.assertIn("id", self.clinfo("--complete", "properties").out.split())

    def test_ignore_takes_all_that_is_offered(self):
        self.add("cpu", CPU)
        self.clinfo("--save", "report")
        names = self.clinfo("--complete", "ignorables").out.split()
        self.clinfo("--compare", "report", "--ignore", ",".join(names))

    def test_the_man_page_has_each_variable_of_ours(self):
        code = "".join(path.read_text() for path in SOURCE.glob("src/**/*.c"))
        variables = set(re.findall(r'variable_in\([^"]*"(CLINFO_\w+|NO_COLOR|TMPDIR)"', code))
        self.assertLessEqual({"CLINFO_ROOT", "CLINFO_TIMEOUT", "NO_COLOR"}, variables)
        for variable in variables:
            self.assertIn(f".It Ev {variable}", MANUAL)

    def test_the_schema_has_the_keys_of_the_tables(self):
        if EMULATOR:
            self.skipTest("it needs a native build")
        result = self.execute([SOURCE / "tools/schema", "--check"], env={"TEST_BUILD": str(BUILD)})
        self.assertEqual((result.status, result.err), (0, ""))

    def test_a_key_that_the_schema_lacks_fails_at_any_depth(self):
        self.add("cpu", CPU)
        text = self.clinfo("--save", "-").out
        for key in ("format_version", "system", "stage", "CL_DEVICE_NAME", "hostname"):
            with self.subTest(key), self.assertRaisesRegex(Exception, "stranger"):
                strict_json(text.replace(f'"{key}":', f'"stranger": 1, "{key}":', 1))

    def test_the_examples_and_the_readme_s_diagnosis(self):
        for path in SOURCE.glob("docs/examples/*.json"):
            strict_json(path.read_text())
        broken = SOURCE / "docs/examples/odroid-xu4-unregistered.json"
        diagnosis = self.clinfo("--from", broken, "--doctor", status=1).out
        self.assertIn(diagnosis.split("\n\n")[1], (SOURCE / "README.md").read_text())

    def test_each_link_and_path_leads_somewhere(self):
        for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
            text = page.read_text()
            for path in re.findall(
                r"`((?:src|include|tests|tools|docs|\.ci)/[a-z0-9_./-]+)`", text
            ):
                self.assertTrue((SOURCE / path).exists(), f"{page.name}: {path}")
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                    self.assertIn(anchor, anchors, page.name)


class Recipes(_WithPath):
    def setUp(self):
        super().setUp()
        self.add("mali", ODROID)
        self.add("cpu", CPU)

    def test_shell_and_jq(self):
        self.needs("jq")
        page = (SOURCE / "docs/scripting.md").read_text()
        examples = re.findall(r"(?m)^\$ (.*)\n((?:[^$`].*\n)*)", page)
        self.assertGreater(len(examples), 5)
        for command, output in examples:
            self.assertEqual(self.execute(["sh", "-c", command]).out, output, command)

    def test_the_ci_job(self):
        job = ["sh", SOURCE / "docs/recipes/ci-job.sh"]
        # The simulated GPU meets the requirements, and then computes nothing.
        result = self.execute(job)
        self.assertEqual(result.status, 1)
        self.assertRegex(result.out, "(?s)^ok: .*This device has failed")
        strict_json((self.folder / "opencl-report.json").read_text())
        self.new_machine()
        self.env["PATH"] = f"{BUILD}:{self.env['PATH']}"
        self.assertIn("error[driver-not-installed]", self.execute(job).out)

    def check_listing(self, result):
        self.assertEqual(result.status, 0, result.err)
        lines = result.out.splitlines()
        self.assertEqual(lines[:2], ["ARM Platform, by ARM", "  Mali-T628, 64 address bits"])
        self.assertEqual(lines.count("    cl_khr_fp64"), 3)

    def test_python(self):
        self.check_listing(self.execute(["python3", SOURCE / "docs/recipes/list_devices.py"]))


class JavaRecipe(_WithPath):
    def test_java(self):
        self.needs("javac")
        self.add("mali", ODROID)
        self.add("cpu", CPU)
        Recipes.check_listing(
            self,
            self.execute(["java", "-XX:-UsePerfData", SOURCE / "docs/recipes/ListDevices.java"]),
        )


class Completion(_WithPath):
    CASES = {
        "--self": "--self-test",
        "--get global-mem-si": "global-mem-size",
        "--require launch-l": "launch-latency",
        "--diff old --ignore ident": "identity",
        "--doctor --user roo": "root",
        "--prop CL_DRIVER_V": "CL_DRIVER_VERSION",
        "--require @nee": "@needs",
    }

    def setUp(self):
        super().setUp()
        (self.folder / "needs").touch()

    def test_bash(self):
        script = f'. {COMPLETION}/clinfo.bash; COMP_WORDS=(clinfo "$@"); COMP_CWORD=$#; _clinfo; '
        script += 'echo "${COMPREPLY[@]}"'
        for typed, completed in {
            **self.CASES,
            "--require type=gpu,image-s": "gpu,image-support",
            "--select @ nee": "@needs",
        }.items():
            words = typed.replace("=", " = ").split()
            self.assertEqual(
                self.execute(["bash", "-c", script, "bash", *words]).out.strip(), completed
            )

    def test_fish(self):
        self.needs("fish")
        for typed, completed in self.CASES.items():
            script = f"source {COMPLETION}/clinfo.fish; complete -C 'clinfo {typed}'"
            self.assertEqual(self.execute(["fish", "-c", script]).out.split()[0], completed)

    def test_zsh(self):
        self.needs("zsh")
        script = f'_arguments() {{ print -l -- "$@" }}; words=({CLINFO[-1]}); '
        script += f"() {{ . {COMPLETION}/clinfo.zsh }}"
        specs = self.execute(["zsh", "-f", "-c", script]).out.splitlines()
        self.assertIn("*--self-test[run kernels, and check their results]", specs)
        self.assertRegex("\n".join(specs), r"\*--get=\[.*\]:property:.* global-mem-size ")
