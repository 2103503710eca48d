"""A command under --doctor behaves as it does alone, and is seen all the same."""

import json
import os
import pty
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from applications import AS_NOBODY, LIST, NEEDS, ApplicationTest
from harness import BUILD, CLINFO

PYTHON = [sys.executable, "-S", "-u", "-c"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0]


class _Alone(ApplicationTest):
    def run_of(self, *command, **options):
        return self.clinfo("--doctor", "--json", "--", *command, **options).json["application"][
            "run"
        ]

    def launch(self, code):
        """clinfo, and the id of its command, once that has run the code."""
        ready = "os.write(1, b'%d\\n' % os.getpid())"
        code = f"import os, signal, sys, time\n{code}\n{ready}\nsys.stdin.read()"
        process = subprocess.Popen(
            [*CLINFO, "--doctor", "--json", "--", *PYTHON, code],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process, int(process.stderr.readline())

    def diagnosis(self, process):
        return json.loads(process.stdout.read())["application"]["run"]


class Signals(_Alone):
    def test_a_signal_arrives_once_whether_it_is_sent_to_clinfo_or_to_the_group(self):
        for send in os.kill, os.killpg:
            for number in signal.SIGTERM, signal.SIGUSR1:
                # Python's own handlers would run once for two signals that come close together.
                process, _ = self.launch(
                    f"import threading; signal.pthread_sigmask(signal.SIG_BLOCK, [{number}])\n"
                    f"def count():\n  while signal.sigwait([{number}]): os.write(1, b'got\\n')\n"
                    "threading.Thread(target=count, daemon=True).start()"
                )
                send(process.pid, number)
                self.assertEqual(process.stderr.readline(), b"got\n")
                time.sleep(0.3)
                process.stdin.close()
                self.assertEqual(self.diagnosis(process)["status"], 0)
                self.assertEqual(process.stderr.read(), b"")

    def test_a_slow_checkpoint_is_waited_for(self):
        process, _ = self.launch("signal.signal(15, lambda *_: (time.sleep(3.3), os._exit(5)))")
        process.terminate()
        run = self.diagnosis(process)
        self.assertEqual((run["status"], run["interrupted"]), (5, True))

    def test_a_second_signal_ends_the_watch_and_not_the_program(self):
        process, command = self.launch("signal.signal(2, lambda *_: os.write(1, b'no\\n'))")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.stderr.readline(), b"no\n")
        time.sleep(0.2)
        self.assertIsNone(process.poll())
        process.send_signal(signal.SIGINT)
        self.assertTrue(self.diagnosis(process)["still_running"])
        self.assertIn(state_of(command), "RS")

    def test_clinfo_stops_and_goes_on_with_a_program_that_stops_itself(self):
        for continued in "clinfo", "command":
            process, command = self.launch(
                "signal.signal(10, lambda *_: os.kill(os.getpid(), signal.SIGSTOP))"
            )
            os.kill(command, signal.SIGUSR1)
            wait_until(lambda: state_of(process.pid) == "T")
            os.kill(process.pid if continued == "clinfo" else command, signal.SIGCONT)
            process.stdin.close()
            wait_until(lambda: process.poll() is not None)
            self.assertEqual(self.diagnosis(process)["status"], 0)

    def test_ctrl_z_and_fg_with_a_program_that_tidies_up_before_it_stops(self):
        script = self.write(
            "tidy.py",
            "import os, signal, time\n"
            "def stop(*_):\n"
            "    time.sleep(0.3); os.write(1, b'tidied'); os.kill(os.getpid(), signal.SIGSTOP)\n"
            "    os.write(1, b'back')\n"
            "signal.signal(signal.SIGTSTP, stop)\n"
            "os.write(1, b'ready'); print(os.read(0, 9).upper())\n",
        )
        shell, terminal = pty.fork()
        if not shell:
            os.execvpe("bash", ["bash", "--norc", "-i"], {**self.env, "HISTFILE": ""})
        self.addCleanup(os.waitpid, shell, 0)
        self.addCleanup(os.close, terminal)

        def answer(typed, awaited):
            os.write(terminal, typed.encode())
            screen = b""
            while awaited not in screen:
                self.assertTrue(select.select([terminal], [], [], 30)[0], screen)
                screen += os.read(terminal, 4096)
            return screen

        answer(f"{CLINFO[0]} --doctor -- {sys.executable} {script}\n", b"ready")
        self.assertIn(b"tidied", answer("\x1a", b"Stopped").split(b"Stopped")[0])
        answer("fg\n", b"back")
        self.assertIn(b"WORD", answer("word\n", b"status 0"))


class Programs(_Alone):
    def test_it_has_no_tracer_and_no_file_of_ours(self):
        command = [
            "sh",
            "-c",
            "grep -E 'TracerPid|SigBlk|NoNewPrivs' /proc/self/status; ls /dev/fd/",
        ]
        watched = self.clinfo("--doctor", "--json", "--", *command)
        self.assertEqual(watched.err, self.execute(command).out)

    def test_a_setuid_program_keeps_its_privileges(self):
        self.need_root()
        privileged = Path(shutil.copy(shutil.which("id"), self.root / "id"))
        os.chown(privileged, 1, 1)
        privileged.chmod(0o4755)
        if self.execute([*AS_NOBODY, privileged, "-u"]).out != "1\n":
            self.skipTest("setuid has no effect here")
        clinfo = shutil.copy(CLINFO[0], self.root / "clinfo")
        busy = "for _ in range(110000): os.getppid()"
        for program in f"'{privileged}'", f"os.open('{privileged}', os.O_RDONLY)":
            code = f"import os\n{busy}\nos.execve({program}, ['id', '-u'], os.environ)"
            result = self.execute([*AS_NOBODY, clinfo, "--doctor", "--json", "--", *PYTHON, code])
            self.assertEqual(result.err, "1\n")
            self.assertEqual(len(result.json["application"]["run"]["unwatched"]), 1)

    def test_a_sanitized_build_ends_as_it_does_alone(self):
        sanitized = BUILD / "tests/program-sanitized"
        if not sanitized.exists():
            self.skipTest("this compiler has no AddressSanitizer")
        del self.env["ASAN_OPTIONS"]
        self.assertEqual(self.execute([sanitized, *LIST]).status, 0)
        result = self.clinfo("--doctor", "--json", "--", sanitized, *LIST)
        self.assertEqual(result.err, "1 devices\n")
        self.assertEqual(result.json["application"]["run"]["status"], 0)
        self.assertEqual(result.json["application"]["program"]["use"], "asked")

    def test_a_variable_after_thousands_of_others_counts(self):
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        self.env.update({f"FILLER_{number}": "x" for number in range(5000)})
        document = self.doctor("--", self.program, "set", "ZETA_OFF=1", *LIST, status=1)
        self.assertIn("ZETA_OFF", self.only_problem(document, "application-variable")["summary"])

    def test_a_variable_is_found_in_a_file_that_a_shell_sources(self):
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        self.write("opt/app/settings", "export ZETA_OFF=1\n")
        script = self.launcher(f"cd {self.root}/opt/app; . ./settings; ./program {' '.join(LIST)}")
        for shell in "sh", "bash":
            document = self.doctor("--", shell, script, status=1)
            self.assertIn("app/settings", str(self.only_problem(document, "application-variable")))

    def test_a_program_that_its_launcher_leaves_behind_is_seen(self):
        for _ in range(10):
            command = ["sh", "-c", f"({self.program} {' '.join(LIST)} &) &"]
            document = self.clinfo("--doctor", "--json", "--", *command).json
            self.assertEqual(document["application"]["program"]["path"], str(self.program))

    def test_it_is_seen_after_its_environment_is_emptied(self):
        vendors = f"OCL_ICD_VENDORS={self.env['OCL_ICD_VENDORS']}"
        document = self.doctor("--", "env", "-i", vendors, self.program, *LIST, status=0)
        self.assertNotIn("unwatched", document["application"]["run"])
        self.assertEqual(document["application"]["program"]["drivers"], [str(self.gpu)])
        self.assertNotRegex((self.root / "saved.json").read_text(), "LD_AUDIT|GLIBC_TUNABLES")

    def test_a_program_out_of_reach_is_named_and_hears_no_complaint(self):
        self.need_root()
        result = self.clinfo("--doctor", "--json", "--", *AS_NOBODY, self.program)
        self.assertEqual(result.err, "")
        self.assertEqual(result.json["application"]["run"]["unwatched"], [str(self.program)])
        self.assertNotIn("never tried", result.out)
        script = "import os; os.setuid(65534); os.system('/bin/true')"
        self.assertEqual(
            self.clinfo("--doctor", "--json", "--", sys.executable, "-c", script).err, ""
        )
        self.assertIn("never tried", self.clinfo("--doctor", "--", "env", self.program).out)

    def test_the_process_that_got_furthest_is_diagnosed_unless_a_later_one_failed(self):
        other = self.copy("program", "opt/app/other")
        lists = " ".join(LIST)
        for first, second, chosen in [
            (lists, lists, other),
            (f"{lists} context", lists, self.program),
            (lists, "open libOpenCL.so.9", self.program),
            (f"{lists} context", f"{lists} fail", other),
        ]:
            command = ["sh", "-c", f"{self.program} {first}; {other} {second}"]
            document = self.clinfo("--doctor", "--json", "--", *command, status=None).json
            self.assertEqual(document["application"]["program"]["path"], str(chosen), command)

    def test_a_driver_that_is_preloaded_before_a_loader_is_what_it_uses(self):
        if not shutil.which("oclgrind") or not shutil.which("clpeak"):
            self.skipTest("oclgrind or clpeak is not installed")
        document = self.doctor("--", "oclgrind", "clpeak", "-d", "99", status=None)
        self.assertIn("oclgrind", document["application"]["program"]["loader"])


class Words(_Alone):
    def test_lines_about_opencl_are_kept_and_the_streams_stay_what_they_are(self):
        words = [
            "say",
            "a device, too early",
            *LIST,
            "say",
            "hello",
            "say",
            "\x1b[31mbad  GPU\x1b[0m",
        ]
        script = f'readlink /proc/$$/fd/2 >&2; echo no OpenCL yet; exec {self.program} "$@"'
        saved = self.root / "saved.json"
        arguments = ["--doctor", "--save", saved, "--", "sh", "-c", script, "sh", *words]
        log = self.root / "log"
        redirected = ["sh", "-c", f'"$@" >{log} 2>&1; cat {log}', "sh", *CLINFO, *arguments]
        for stream, run in {
            "/dev/pts/": lambda: self.in_terminal(*arguments)[1],
            "pipe:": lambda: self.clinfo(*arguments).err,
            str(log): lambda: self.execute(redirected).out,
        }.items():
            self.assertRegex(run(), f"^{stream}")
            said = json.loads(saved.read_text())["application"]["run"]["said"]
            self.assertEqual(said, ["1 devices", "bad GPU"])

    def test_of_many_lines_the_troubled_and_the_latest_stay(self):
        lines = [
            "OpenCL failed",
            *(f"OpenCL step {number}" for number in range(100)),
            "OpenCL" * 99,
        ]
        said = self.run_of(*PYTHON, f"print(*{lines}, sep='\\n', end='')")["said"]
        self.assertEqual(said, [lines[0], *lines[-19:-1], lines[-1][:300]])

    def test_a_limit_counts_beside_trouble_and_kernel_source_never_does(self):
        lines = [
            "memory: 3 MB",
            "insufficient memory",
            "x = device_value",
            "    ^~~",
            "gpu[0] = 1;",
        ]
        words = [word for line in lines for word in ("say", line)]
        said = self.run_of(self.program, *LIST, *words, status=1)["said"]
        self.assertEqual(said, ["1 devices", "insufficient memory"])
