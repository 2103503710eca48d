"""A machine whose simulated GPU needs a device node, and programs to diagnose on it."""

import glob
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, CLINFO, EMULATOR, VENDORS, MachineTest, driver

NOBODY = 65534
RENDER = 4242
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
LIST = ["open", "libOpenCL.so.1", "list"]
NEEDS = "on clIcdGetPlatformIDsKHR"


def system_loader():
    return Path(glob.glob("/usr/lib/*/libOpenCL.so.1")[0])


def edit_as_shown(finding):
    """Makes the change to a script that the finding shows. "..." stands for words left alone."""
    for line in finding["evidence"]:
        shown = re.match(r".* in (.*), line \d+.*:\n    (.*)\nwhich should become:\n    (.*)", line)
        if shown:
            old, new = (part.replace("... ", "").replace("...", "") for part in shown.groups()[1:])
            script = Path(shown[1])
            assert old in script.read_text(), old
            script.write_text(script.read_text().replace(old, new))


class ApplicationTest(MachineTest):
    def setUp(self):
        if EMULATOR:
            self.skipTest("an emulator cannot follow other programs")
        super().setUp()

    def new_machine(self, name="root"):
        super().new_machine(name)
        self.folder.chmod(0o755)
        self.root.chmod(0o755)
        (self.root / "tmp").chmod(0o1777)
        self.node = self.write("dev/dri/renderD128", "")
        self.node.chmod(0o666)
        self.program = self.copy("program", "opt/app/program")
        self.env["OCL_ICD_VENDORS"] = str(self.root / VENDORS)
        self.add_gpu()

    def add_gpu(self, faults="", build="mock-icd"):
        faults = f"{NEEDS} opens {self.node}\n{faults}"
        self.gpu = self.add("gpu", driver("Zeta", "Zeta GPU", faults=faults), build=build)

    def copy(self, built, path):
        copy = self.write(path, (BUILD / "tests" / built).read_bytes())
        copy.chmod(0o755)
        return copy

    def launcher(self, text):
        script = self.write("opt/app/start.sh", f"#!/bin/sh\n{text}\n")
        script.chmod(0o755)
        return script

    def need_root(self):
        if os.geteuid() != 0:
            self.skipTest("another account's process needs root")

    def need_namespaces(self):
        if self.execute(["unshare", "-rm", "true"]).status:
            self.skipTest("this user cannot make a mount namespace")

    def unshared(self, mounts):
        """The words that run a command after these mounts, in a namespace of its own."""
        self.need_namespaces()
        flags = "-rm" if os.geteuid() else "-m"
        return ["unshare", flags, "sh", "-c", f'{mounts} && exec "$@"', "sh"]

    def close_node(self, members=""):
        self.need_root()
        os.chown(self.node, 0, RENDER)
        self.node.chmod(0o660)
        self.write("etc/group", f"nogroup:x:{NOBODY}:\nrender:x:{RENDER}:{members}\n")

    def start(self, *wrapper, words=(), env=None):
        """The id of the test program, once it waits."""
        process = subprocess.Popen(
            [*map(str, (*wrapper, self.program, *words)), "wait"],
            env={**self.env, **(env or {})},
            cwd=self.folder,
            stdout=subprocess.PIPE,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertIn(b"waiting\n", iter(process.stdout.readline, b""))
        return process.pid

    def as_service(self, pid, settings=""):
        self.write(f"proc/{pid}/cgroup", "0::/system.slice/media.service\n")
        self.write("usr/lib/systemd/system/media.service", f"[Service]\n{settings}\n")

    def without_root(self, *arguments, status):
        """clinfo as an account that is neither root nor nobody."""
        program = shutil.copy(CLINFO[0], self.root / "clinfo")
        ids = ["--reuid=1", "--regid=1", f"--groups={RENDER}"]
        result = self.execute(["setpriv", *ids, program, "--doctor", "--json", *arguments])
        self.assertEqual(result.status, status, result.err + result.out)
        return result.json

    def doctor(self, *target, status, **options):
        """The JSON of a diagnosis, once the report that it saved has given the same findings."""
        saved = self.root / "saved.json"
        result = self.clinfo(
            "--doctor", "--json", "--save", saved, *target, status=status, **options
        )
        again = self.clinfo("--doctor", "--json", "--from", saved, status=status)
        for part in "findings", "checked":
            self.assertEqual(again.json[part], result.json[part])
        self.keep(saved)
        return result.json

    def problems(self, document):
        return [each for each in document["findings"] if each["severity"] != "note"]

    def only_problem(self, document, finding_id):
        problems = self.problems(document)
        self.assertEqual([each["id"] for each in problems], [finding_id], problems)
        return problems[0]

    def ids(self, document):
        return [each["id"] for each in document["findings"]]

    def mend(self, finding_id, *command, verified=True):
        """Sees the command fail, the one finding, and then the command work after its fix."""
        whole = [*self.wrapper, *command]
        self.assertNotEqual(self.execute(whole).status, 0)
        finding = self.only_problem(self.doctor("--", *command, status=1), finding_id)
        self.assertEqual(finding["fix"]["verified"], verified, finding)
        edit_as_shown(finding)
        script = "\n".join(["set -e", 'sudo() { "$@"; }', *finding["fix"]["commands"]])
        self.assertEqual(self.execute([*self.wrapper, "sh", "-c", script]).status, 0)
        self.assertEqual(self.execute(whole).status, 0, finding)
        return finding
