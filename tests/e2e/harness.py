"""A made-up machine in a temporary folder, and clinfo run on it through the real loader."""

import contextlib
import functools
import glob
import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD", SOURCE / "build"))
EMULATOR = shlex.split(os.environ.get("TEST_EMULATOR", ""))
CLINFO = [*EMULATOR, str(BUILD / "clinfo")]
SCHEMA = jsonschema.Draft7Validator(json.loads((SOURCE / "docs/clinfo.schema.json").read_text()))

ODROID = (SOURCE / "tests/mock/machines/odroid-xu4.machine").read_text()
COMPLETE = (SOURCE / "tests/mock/machines/complete.machine").read_text()
MALI = "usr/lib/arm-linux-gnueabihf/mali-egl/libOpenCL.so"
VENDORS = "etc/OpenCL/vendors"
NO_PLATFORM = "on clIcdGetPlatformIDsKHR error -1001\n"
REAL = {
    "pocl": "/usr/lib/*/libpocl.so.2",
    "rusticl": "/usr/lib/*/libRusticlOpenCL.so.1",
    "clover": "/usr/lib/*/libMesaOpenCL.so.1",
    "oclgrind": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
}


def driver(platform, device, vendor="Simulated", kind=0x4, count=1, faults="", more=""):
    """A machine file with the ODROID's limits under other names."""
    return (
        f"{faults}\n{ODROID.split('[copy of device]')[0]}"
        f"CL_DEVICE_NAME = {device}\nCL_DEVICE_VENDOR = {vendor}\nCL_DEVICE_TYPE = {kind}\n"
        + "[copy of device]\n" * (count - 1)
        + f"[platform 0]\nCL_PLATFORM_NAME = {platform}\n{more}\n"
    )


CPU = driver("CPU Platform", "Sound CPU", kind=0x2)


@functools.cache
def is_sanitized():
    return b"__asan_init" in (BUILD / "clinfo").read_bytes()


def strict_json(text):
    def unique(pairs):
        assert len(dict(pairs)) == len(pairs), "a key is repeated"
        return dict(pairs)

    document = json.loads(text, object_pairs_hook=unique)
    SCHEMA.validate(document)
    return document


def without_handles(text):
    """Handles are addresses, which differ from run to run."""
    return re.sub(r"0x[0-9a-f]{10,}", "HANDLE", text)


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.out = process.stdout.decode()
        self.err = process.stderr.decode()

    @functools.cached_property
    def json(self):
        return strict_json(self.out)


class MachineTest(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="clinfo-test-")).resolve()
        self.addCleanup(self.remove_folder)
        os.umask(0o022)
        self.new_machine()

    def remove_folder(self):
        subprocess.run(["chmod", "-R", "u+rwX", self.folder], check=True)
        shutil.rmtree(self.folder)

    def new_machine(self, name="root"):
        self.root = Path(tempfile.mkdtemp(prefix=name, dir=self.folder))
        self.wrapper = []
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "TMPDIR": str(self.make_directory("tmp")),
            "CLINFO_ROOT": str(self.root),
            # A driver's crash must stay a crash.
            "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=66:handle_segv=0:handle_sigbus=0",
        }
        if os.geteuid() == 0:
            # So that a fix reads the same for root as for a user.
            self.env["SUDO_USER"] = "root"
        self.write("etc/os-release", 'PRETTY_NAME="Debian 12"\nID=debian\n')
        self.write("usr/bin/sudo", "").chmod(0o755)

    @contextlib.contextmanager
    def machine(self, label):
        """A subtest on a fresh machine."""
        with self.subTest(label):
            self.new_machine()
            yield

    def make_directory(self, path):
        (self.root / path).mkdir(parents=True, exist_ok=True)
        return self.root / path

    def write(self, path, content):
        self.make_directory(Path(path).parent)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.root / path

    def install(self, path, machine, build="mock-icd"):
        self.write(f"{path}.machine", machine)
        return self.write(path, (BUILD / f"tests/lib{build}.so").read_bytes())

    def register(self, name, library):
        return self.write(f"{VENDORS}/{name}.icd", f"{library}\n")

    def add(self, name, machine, path=None, build="mock-icd"):
        library = self.install(path or f"usr/lib/lib{name}.so", machine, build)
        self.register(name, library)
        return library

    def add_real(self, *names):
        for name in names:
            found = glob.glob(REAL[name])
            if not found:
                self.skipTest(f"{name} is not installed")
            self.register(name, found[0])
        self.env["RUSTICL_ENABLE"] = "llvmpipe"
        # PoCL's memory size would follow the machine's free memory.
        self.env["POCL_MEMORY_LIMIT"] = "1"
        # The drivers' own leaks, and Oclgrind's mismatched delete, are not ours to find.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0:new_delete_type_mismatch=0"

    def wrap(self, name, machine):
        self.install(f"usr/lib/lib{name}.so.inner", machine)
        wrapper = (BUILD / "tests/libwrapper-driver.so").read_bytes()
        library = self.write(f"usr/lib/lib{name}.so", wrapper)
        self.register(name, library)
        return library

    def with_mounts(self, script):
        """A prefix that runs a command in a mount namespace of its own."""
        prefix = ["unshare", "--mount", "sh", "-ec", f'{script}; exec "$@"', "sh"]
        if self.execute([*prefix, "true"]).status:
            self.skipTest("a private mount namespace is not allowed here")
        return prefix

    def limit(self, options):
        """From now on, clinfo runs under this ulimit."""
        if is_sanitized() or EMULATOR:
            self.skipTest("the sanitizers and qemu need more than such a limit leaves")
        self.wrapper = ["bash", "-c", f'ulimit {options} && exec "$@"', "sh"]

    def deny_ptrace(self):
        self.wrapper = [*self.wrapper, BUILD / "tests/deny-ptrace"]
        if self.execute([*self.wrapper, "true"]).status:
            self.skipTest("seccomp is not allowed here")
        # LeakSanitizer stops the process with ptrace.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"

    def use_khronos_loader(self):
        folder = os.environ.get("TEST_KHRONOS_LOADER")
        if not folder:
            self.skipTest("TEST_KHRONOS_LOADER does not name a Khronos loader's directory")
        self.env["LD_LIBRARY_PATH"] = folder

    def simulate(self, **variables):
        self.env["LD_PRELOAD"] = str(BUILD / "tests/libother-system.so")
        self.env.update({f"SIMULATE_{name}": value for name, value in variables.items()})

    def obey_permissions(self):
        """Makes even root subject to the modes of the files that it owns."""
        if os.geteuid() == 0:
            self.wrapper = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"]

    def execute(self, command, stdin=b"", env=None):
        return Result(
            subprocess.run(
                [str(part) for part in command],
                env={**self.env, **(env or {})},
                cwd=self.folder,
                input=stdin,
                capture_output=True,
                timeout=200,
            )
        )

    def clinfo(self, *arguments, status=0, stdin=b"", env=None):
        result = self.execute([*self.wrapper, *CLINFO, *arguments], stdin, env)
        if status is not None:
            self.assertEqual(result.status, status, result.err + result.out[:1500])
        self.assertNotRegex(result.err, "Sanitizer|runtime error")
        return result

    def in_terminal(self, *arguments, typed=b""):
        """Returns the status and all that appears on an 80-column terminal."""
        master, slave = pty.openpty()
        process = subprocess.Popen(
            [*CLINFO, *map(str, arguments)], env=self.env, stdin=slave, stdout=slave, stderr=slave
        )
        os.close(slave)
        os.write(master, typed)
        screen = b""
        with contextlib.suppress(OSError):
            while select.select([master], [], [], 100)[0]:
                screen += os.read(master, 65536)
        os.close(master)
        return process.wait(), screen.decode().replace("\r\n", "\n")

    def paste(self, commands, then=()):
        """Runs printed commands in sh, with a sudo that only runs its arguments."""
        script = ["set -e", 'sudo() { "$@"; }', "{", *commands, "} >/dev/null", '"$@"']
        result = self.execute(["sh", "-c", "\n".join(script), "sh", *(then or ["true"])])
        self.assertEqual(result.status, 0, result.err)
        return result

    def calls(self, *arguments, status=0):
        """The mock's log of one run."""
        log = self.write("calls.log", "")
        self.clinfo(*arguments, status=status, env={"MOCK_LOG": str(log)})
        return log.read_text().split()

    def device_names(self):
        return sorted(self.clinfo("--get", "name", status=None).out.splitlines())

    def keep(self, saved):
        """For tools/add-machine: with TEST_KEEP=FOLDER, each report stays there."""
        if "TEST_KEEP" in os.environ:
            stem = Path(os.environ["TEST_KEEP"], self.id().split(" ")[0])
            text = saved.read_text().replace(str(self.root), "")
            number = len(glob.glob(f"{stem}.*"))
            Path(f"{stem}.{number}.json").write_text(text.replace(str(self.folder), "/home/u"))

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}
