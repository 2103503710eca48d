"""The promises of "Safety" in docs/applications.md, and of "Tried fixes" in docs/doctor.md."""

import fcntl
import os
import pty
import shutil
import struct
import subprocess
import termios
from pathlib import Path

from applications import AS_NOBODY, LIST, NEEDS, NOBODY, RENDER, ApplicationTest
from doctor import DoctorTest
from harness import BUILD, CLINFO, MALI, ODROID, VENDORS

STRANGER = 12345
NAMESPACES = "user ipc uts net cgroup pid mnt".split()


def status_of(pid, label):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(" ".join(line.split()[1:]) for line in lines if line.startswith(f"{label}:"))


class _Informed(ApplicationTest):
    """The target preloads a library that writes down how it was loaded."""

    def setUp(self):
        super().setUp()
        self.need_root()
        self.log = self.write("tmp/informer.log", "")
        self.log.chmod(0o666)
        self.informer = self.copy("libinformer.so", "opt/app/libinformer.so")
        self.chosen = ["env", f"INFORMER_LOG={self.log}", f"LD_PRELOAD={self.informer}"]

    def target(self, *wrapper):
        if self.execute([*wrapper, "true"]).status:
            self.skipTest(f"{wrapper} is not allowed here")
        pid = self.start(*wrapper, *self.chosen)
        self.log.write_text("")
        children = Path(f"/proc/{pid}/task/{pid}/children")
        return int(children.read_text()) if "--kill-child" in wrapper else pid

    def told(self, label):
        """All that the library saw under this label, each time that it was loaded."""
        lines = [line.split() for line in self.log.read_text().splitlines()]
        self.assertTrue(lines, "the library was never loaded")
        return {" ".join(words[1:]) for words in lines if words[:1] == [f"{label}:"]}


class Rights(_Informed):
    def give_key(self):
        """From now on clinfo has a key, which a mere change of ids leaves readable."""
        self.wrapper = [BUILD / "tests/with-key"]
        if self.execute([*self.wrapper, *AS_NOBODY, *self.chosen, "true"]).status:
            self.skipTest("keyrings are not allowed here")
        self.assertEqual(self.told("Key"), {"roots-own"})
        self.log.write_text("")

    def test_not_even_an_unknown_variable_that_a_device_needs(self):
        self.add_gpu(f"{NEEDS} needs ROOTS_OWN=1")
        document = self.doctor("--pid", self.target(*AS_NOBODY), status=1, env={"ROOTS_OWN": "1"})
        self.assertTrue(self.only_problem(document, "application-variable")["fix"]["verified"])
        self.assertNotIn("ROOTS_OWN=1", self.told("Variable"))

    def test_its_ids_and_groups(self):
        pid = self.target("setpriv", "--reuid=7", "--regid=8", "--groups=9,10")
        self.doctor("--pid", pid, status=0)
        for label in "Uid", "Gid", "Groups":
            self.assertEqual(self.told(label), {status_of(pid, label)})

    def test_no_capability_that_it_lacks(self):
        for wrapper in AS_NOBODY, ["setpriv", "--bounding-set=-all,+kill"]:
            with self.subTest(wrapper):
                pid = self.target(*wrapper)
                self.assertNotEqual(status_of(pid, "CapPrm"), status_of("self", "CapPrm"))
                self.doctor("--pid", pid, status=0)
                self.assertEqual(self.told("CapPrm"), {status_of(pid, "CapPrm")})

    def test_no_new_privileges(self):
        if status_of("self", "NoNewPrivs") == "1":
            self.skipTest("every process has no_new_privs here")
        for wrapper in AS_NOBODY, ["setpriv", "--no-new-privs"]:
            with self.subTest(wrapper):
                self.doctor("--pid", self.target(*wrapper), status=0)
                self.assertEqual(self.told("NoNewPrivs"), {"1"})

    def test_its_namespaces(self):
        flags = ["-Ur", "--ipc", "--uts", "--net", "--cgroup", "--pid", "--mount", "--kill-child"]
        pid = self.target(*AS_NOBODY, "unshare", *flags)
        self.doctor("--pid", pid, status=0)
        own = {os.readlink(f"/proc/{pid}/ns/{name}") for name in NAMESPACES}
        self.assertEqual(self.told("Namespace"), own)
        self.assertEqual(self.told("Uid"), {"0 0 0 0"})

    def test_its_inner_user_namespace_without_root(self):
        pid = self.target(*AS_NOBODY, "unshare", "-Urm", "unshare", "-Uc")
        program = shutil.copy(CLINFO[0], self.root / "clinfo")
        result = self.execute([*AS_NOBODY, program, "--doctor", "--pid", pid])
        self.assertEqual(result.status, 0, result.out + result.err)
        own = {os.readlink(f"/proc/{pid}/ns/{name}") for name in NAMESPACES}
        self.assertEqual(self.told("Namespace"), own)

    def test_its_root_folder(self):
        jail = self.folder / "jail"
        jail.mkdir()
        binds = f"cd {jail}"
        for name in "usr", "bin", "sbin", "lib", "lib64", "etc", "proc", "dev":
            binds += f"; [ ! -d /{name} ] || {{ mkdir {name}; mount --rbind /{name} {name}; }}"
        binds += f"; mkdir -p .{self.root}; mount --bind {self.root} .{self.root}"
        pid = self.start(*self.unshared(binds), "chroot", jail, *AS_NOBODY, *self.chosen)
        self.log.write_text("")
        self.doctor("--pid", pid, status=0)
        self.assertEqual(self.told("Root"), {str(jail.stat().st_ino)})

    def test_none_of_our_files(self):
        pid = self.target(*AS_NOBODY)
        private = self.write("private", "")
        self.wrapper = ["sh", "-c", f'exec "$@" 9<{private} <{private}', "sh"]
        self.doctor("--pid", pid, status=0)
        self.assertNotIn(str(private), self.told("File"))

    def test_not_our_terminal(self):
        pid = self.target(*AS_NOBODY)
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)

        def run_on_terminal(*command):
            self.log.write_text("")
            subprocess.run(
                [*map(str, command)],
                env=self.env,
                stdin=slave,
                stdout=subprocess.DEVNULL,
                stderr=slave,
                start_new_session=True,
                preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
                check=True,
            )
            return self.told("Terminal")

        self.assertEqual(run_on_terminal(*AS_NOBODY, *self.chosen, "true"), {"yes"})
        self.assertEqual(run_on_terminal(*CLINFO, "--doctor", "--pid", pid), {"no"})
        self.assertNotIn(os.ttyname(slave), self.told("File"))

    def test_not_our_session_keyring(self):
        pid = self.target(*AS_NOBODY)
        self.give_key()
        self.doctor("--pid", pid, status=0)
        self.assertEqual(self.told("Key"), {""})

    def test_none_of_our_variables(self):
        self.close_node()
        self.doctor("--pid", self.target(*AS_NOBODY), status=1, env={"ROOTS_OWN": "1"})
        self.assertNotIn("ROOTS_OWN=1", self.told("Variable"))

    def test_none_of_our_variables_in_the_memory_of_a_copy(self):
        pid = self.target(*AS_NOBODY, "env", f"OCL_ICD_VENDORS={self.informer}")
        program = shutil.copy(CLINFO[0], self.root / "clinfo")
        os.chmod(program, 0o700)
        self.execute([program, "--doctor", "--pid", pid], env={"ROOTS_OWN": "1"})
        self.assertEqual(self.told("Stack"), {"clean"})

    def test_an_account_gets_as_little_as_a_process(self):
        self.write("etc/passwd", f"nobody:x:{NOBODY}:{NOBODY}::{self.log.parent}:/bin/sh\n")
        self.register("informer", self.informer)
        self.give_key()
        self.clinfo("--doctor", "--user", "nobody", status=None, env={"ROOTS_OWN": "1"})
        self.assertEqual(self.told("Uid"), {" ".join([str(NOBODY)] * 4)})
        self.assertEqual(self.told("CapPrm"), {"0" * 16})
        self.assertEqual(self.told("Key"), {""})
        self.assertNotIn("ROOTS_OWN=1", self.told("Variable"))

    def test_a_group_that_it_lacks_is_tried_with_nothing_of_its_own(self):
        home = self.make_directory("home/nobody")
        self.write("etc/passwd", f"nobody:x:{NOBODY}:{NOBODY}::{home}:/bin/sh\n")
        self.write("home/nobody/planted", "")
        self.add_gpu(f"{NEEDS} chokes-on planted")
        self.close_node()
        pid = self.target(*AS_NOBODY, "env", f"HOME={home}")
        findings = self.doctor("--pid", pid, status=1)["findings"]
        tried = [each["fix"]["verified"] for each in findings if each["id"] == "device-node-group"]
        self.assertEqual(tried, [True])
        self.assertNotIn(str(RENDER), " ".join(self.told("Gid") | self.told("Groups")))


class NotTried(_Informed):
    def is_not_tried(self, pid, reason):
        document = self.clinfo("--doctor", "--json", "--pid", pid, status=None).json
        self.has_reason(document, reason)

    def has_reason(self, document, reason):
        found = [each for each in document["findings"] if each["id"] == "application-not-tried"]
        self.assertIn(reason, str(found))
        self.assertEqual(self.log.read_text(), "")

    def test_other_ids_without_root(self):
        pid = self.target(*AS_NOBODY)
        program = shutil.copy(CLINFO[0], self.root / "clinfo")
        ids = [f"--reuid={NOBODY}", f"--regid={NOBODY}", f"--groups={RENDER}"]
        result = self.execute(["setpriv", *ids, program, "--doctor", "--json", "--pid", pid])
        self.has_reason(result.json, "only root")

    def test_setuid(self):
        os.chown(self.program, 1, 1)
        self.program.chmod(0o4755)
        pid = self.target(*AS_NOBODY)
        if status_of(pid, "Uid").split()[1] != "1":
            self.skipTest("setuid has no effect here")
        self.is_not_tried(pid, "privileges")

    def test_a_seccomp_filter(self):
        self.is_not_tried(self.target(BUILD / "tests/deny-ptrace"), "seccomp")

    def test_a_simulated_security_label(self):
        pid = self.target(*AS_NOBODY)
        label = self.write("label", "media (enforce)\n")
        self.wrapper = self.with_mounts(f"mount --bind {label} /proc/{pid}/attr/current")
        self.is_not_tried(pid, "AppArmor")

    def test_a_list_of_devices(self):
        pid = self.target(*AS_NOBODY)
        self.as_service(pid, "DevicePolicy=closed")
        self.is_not_tried(pid, "list of devices")

    def test_root_in_a_container(self):
        pid = self.target("unshare", "--mount", "setpriv", "--bounding-set=-sys_admin")
        self.is_not_tried(pid, "confined root")

    def test_another_architecture(self):
        narrow = BUILD / "tests/narrow"
        if self.execute(["sh", "-c", narrow]).status != 1:
            self.skipTest("this machine does not run 32-bit x86 programs")
        result = self.clinfo("--doctor", "--json", "--", narrow, status=1)
        self.assertIn("for another architecture than clinfo", result.out)

    def test_a_step_that_fails_is_named(self):
        for capability, step in (
            ("setgid", "take its groups"),
            ("setuid", "take its user id"),
            ("sys_admin", "enter its UTS namespace"),
        ):
            with self.subTest(capability):
                pid = self.target("unshare", "--uts", *AS_NOBODY)
                self.wrapper = ["setpriv", f"--bounding-set=-{capability}"]
                self.is_not_tried(pid, f"could not {step}: Operation not permitted")


class Privacy(ApplicationTest):
    def test_secrets_stay_out_of_the_report(self):
        self.add_gpu(f"{NEEDS} unless ZETA_TOKEN")
        script = self.launcher(f'DB_URL=hunter1 ZETA_TOKEN=hunter2 {self.program} "$@"')
        document = self.doctor("--", script, *LIST, "hunter3", status=1)
        self.assertIn("ZETA_TOKEN", self.only_problem(document, "application-variable")["summary"])
        self.assertNotRegex((self.root / "saved.json").read_text(), "hunter|DB_URL")


def acl_for_stranger(permissions):
    """Linux's form of: user::rwx, user:STRANGER:permissions, group::r-x, mask, other::r-x."""
    entries = (1, 7, -1), (2, permissions, STRANGER), (4, 5, -1), (16, permissions, -1), (32, 5, -1)
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class FoundLibraries(DoctorTest):
    """An unregistered driver, which finds libouter.so in opt/outer. That finds libinner.so."""

    DRIVER = "opt/rocm/lib/libamdocl64.so"

    def lay_out(self, build="mock-runpath"):
        self.install(self.DRIVER, ODROID, build)
        self.install("opt/outer/libouter.so", "", "outer-runpath")
        self.install("opt/inner/libinner.so", "", "inner")

    def is_run(self):
        return bool(self.calls("--doctor", status=1))

    def open_to_all(self, path):
        if not (self.root / path).exists():
            self.write(path, "") if ".so" in path else self.make_directory(path)
        (self.root / path).chmod(0o777)

    def test_it_is_run_when_all_is_ours(self):
        for build in "mock-runpath", "mock-rpath":
            with self.machine(build):
                self.lay_out(build)
                self.open_to_all("opt/outer/uploads")
                self.open_to_all("opt/unrelated/libother.so")
                self.finds("driver-not-registered", verified=True)
                self.assertTrue(self.is_run())

    def test_nothing_that_loading_it_could_run_may_be_open_to_others(self):
        for path in (
            "opt/outer",
            "opt/outer/libouter.so",
            "opt/inner",
            "opt/inner/libinner.so",
            "opt/first",
            "opt/outer/glibc-hwcaps/x86-64-v2",
            "opt/outer/tls/x86_64",
            "opt/outer/libopened-by-name.so.1",
            "opt/rocm/lib/plugins/libplugin.so",
        ):
            with self.machine(path):
                self.lay_out()
                self.open_to_all(path)
                self.finds("driver-not-registered", says="others can write")
                self.assertFalse(self.is_run())

    def test_an_rpath_counts_as_a_runpath_does(self):
        self.lay_out("mock-rpath")
        self.open_to_all("opt/first")
        self.assertFalse(self.is_run())

    def test_a_missing_folder_that_others_could_make(self):
        self.lay_out()
        (self.root / "opt/first").symlink_to(self.folder / "not-yet")
        self.assertTrue(self.is_run())
        self.folder.chmod(0o1777)
        self.assertFalse(self.is_run())

    def test_a_folder_that_another_account_owns(self):
        if os.geteuid():
            self.skipTest("only root can give a file away")
        self.lay_out()
        os.chown(self.root / "opt/inner", STRANGER, 0)
        self.assertFalse(self.is_run())

    def test_an_acl(self):
        self.lay_out()
        for permissions, is_run in (5, True), (7, False):
            acl = acl_for_stranger(permissions)
            try:
                os.setxattr(self.root / "opt/inner", "system.posix_acl_access", acl)
            except OSError:
                self.skipTest("this file system has no ACLs")
            self.assertEqual(self.is_run(), is_run)

    def test_a_dependency_on_the_linkers_path_names_a_folder(self):
        self.lay_out("mock-needy")
        self.env["LD_LIBRARY_PATH"] = str(self.root / "opt/outer")
        self.assertTrue(self.is_run())
        self.open_to_all("opt/inner")
        self.assertFalse(self.is_run())

    def test_a_missing_dependency_that_was_found_elsewhere(self):
        self.add("needy", ODROID, "opt/vendor/driver/libneedy.so", "mock-needy")
        self.install("opt/vendor/lib/libouter.so", "", "outer-runpath")
        self.install("opt/vendor/inner/libinner.so", "", "inner")
        self.assertTrue(self.is_run())
        self.open_to_all("opt/vendor/inner/libinner.so")
        self.assertFalse(self.is_run())

    def test_what_a_file_names_that_no_loader_can_read(self):
        self.write(f"{VENDORS}/mali.icd", f"{self.install('opt/libodd.so', ODROID)}\r\n")
        self.assertTrue(self.is_run())
        self.open_to_all("opt/libodd.so")
        self.assertFalse(self.is_run())


class Overwriting(DoctorTest):
    def fix_while(self, appearing):
        """Answers --fix's question with yes, once another program has written this file."""
        master, slave = pty.openpty()
        with subprocess.Popen(
            [*CLINFO, "--fix"], env=self.env, stdin=slave, stdout=slave, stderr=slave
        ) as process:
            os.close(slave)
            screen = b""
            while b"[y/N]" not in screen:
                screen += os.read(master, 65536)
            self.assertIn(appearing.encode(), screen)
            self.write(f"{VENDORS}/{appearing}", "another program's")
            before = self.snapshot()
            os.write(master, b"y\n")
        os.close(master)
        self.assertEqual(process.returncode, 1)
        self.assertEqual(self.snapshot(), before)

    def test_a_new_file_never_replaces_one(self):
        self.install(MALI, ODROID)
        self.fix_while("mali.icd")

    def test_a_file_that_is_set_aside_never_replaces_one(self):
        self.add("mali", ODROID)
        self.write(f"{VENDORS}/nul.icd", b"\0")
        self.fix_while("nul.icd.disabled")
