"""Which systemd unit is a program's own, what its files say, and where a change must go."""

import json
import os
import shutil
import subprocess

from applications import AS_NOBODY, LIST, NEEDS, edit_as_shown
from services import UNITS, ServiceTest


class OwnUnit(ServiceTest):
    def test_a_service_that_only_started_it_is_left_alone(self):
        pid = self.with_bad_variable()
        desktop = "0::/user.slice/user-1000.slice/user@1000.service"
        for groups in [
            "4:devices:/slurm/uid_1000/job_7/step_0\n1:name=systemd:/system.slice/slurmd.service",
            "4:devices:/slurm/uid_1000/job_7/step_0\n1:name=systemd:/system.slice/node.service",
            f"{desktop}/app.slice/app-org.kde.konsole@3f2a9c.service",
            f"{desktop}/session.slice/org.gnome.Shell@wayland.service",
            f"{desktop}/session.slice/unheard-of-compositor.service",
            f"{desktop}/app.slice/vte-spawn-1.scope",
            "0::/system.slice/ssh.service",
            "0::/system.slice/cron.service",
        ]:
            with self.subTest(groups):
                self.write(f"proc/{pid}/cgroup", f"{groups}\n")
                finding = self.finding(pid)
                self.assertEqual(finding["fix"]["commands"], ["unset ZETA_OFF"])
                self.assertNotIn(".service", finding["summary"])
        self.write(f"proc/{pid}/cgroup", f"{desktop}/app.slice/sunshine.service\n")
        self.assertIn("\nsystemctl --user restart sunshine.service", self.commands(pid))

    def test_a_terminal_or_a_login_inside_any_service(self):
        pid = self.with_bad_variable()
        self.as_service(pid)
        for terminal, login, is_own in (
            (34816, 2**32 - 1, False),
            (0, 1000, False),
            (0, 2**32 - 1, True),
        ):
            self.write(f"proc/{pid}/stat", f"{pid} (a) b) S 1 2 3 {terminal} 4")
            self.write(f"proc/{pid}/loginuid", str(login))
            self.assertEqual("systemctl" in self.commands(pid), is_own)

    def test_a_daemon_that_runs_it_for_another_account(self):
        self.need_root()
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        words = ["sh", "-c", '"$@" & echo $!; wait', "sh", *AS_NOBODY, self.program, "wait"]
        daemon = subprocess.Popen(words, env={**self.env, "ZETA_OFF": "1"}, stdout=subprocess.PIPE)
        self.addCleanup(daemon.communicate)
        pid = int(min(daemon.stdout.readline(), daemon.stdout.readline()))
        self.addCleanup(os.kill, pid, 9)
        self.as_service(daemon.pid)
        self.as_service(pid, "ExecStart=/usr/sbin/queued")
        self.assertNotIn("systemctl", self.commands(pid))
        self.as_service(pid, f"ExecStart=/sbin/runuser -u nobody {self.program}")
        self.assertIn("systemctl restart media.service", self.commands(pid))


class Variables(ServiceTest):
    def test_an_environment_file_beats_a_drop_in(self):
        self.add_gpu(f"{NEEDS} needs ZETA_ON=1")
        self.env["ZETA_ON"] = "1"
        pid = self.start(env={"ZETA_ON": "0"})
        self.write(f"proc/{pid}/cgroup", "0::/system.slice/media@tv.service\n")
        for written in "/etc/default/media-tv", "-/etc/default/%p-%i", "/etc/default/med*":
            with self.subTest(written):
                self.write(f"{UNITS}/media@.service", f"[Service]\nEnvironmentFile={written}\n")
                settings = self.write("etc/default/media-tv", "A=1\nZETA_ON=0\n")
                finding = self.finding(pid)
                self.assertEqual(
                    finding["fix"]["commands"], ["sudo systemctl restart media@tv.service"]
                )
                edit_as_shown(finding)
                self.assertEqual(settings.read_text(), "A=1\nZETA_ON=1\n")
        settings.write_text("#ZETA_ON=0\nNOT_ZETA_ON=0\n")
        self.assertIn('Environment="ZETA_ON=1"', self.commands(pid))

    def test_the_units_script_beats_one_too(self):
        pid = self.with_bad_variable()
        script = self.launcher("export ZETA_OFF=1\nexec program")
        self.as_service(pid, f"ExecStart=-{script} --now")
        finding = self.finding(pid)
        self.assertNotIn("UnsetEnvironment", str(finding))
        edit_as_shown(finding)
        self.assertIn("\nunset ZETA_OFF\n", script.read_text())

    def test_a_file_that_a_launcher_sources(self):
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        self.env["APP"] = str(self.root / "opt/app")
        for line in '. "$(dirname "$0")/env.sh"', "[ -d / ] && . $APP/env.sh":
            with self.subTest(line):
                self.write("opt/app/env.sh", f". {self.root}/opt/app/inner.sh\n")
                self.write("opt/app/inner.sh", "export ZETA_OFF=1\n")
                script = self.launcher(f"{line}\nexec {self.program} {' '.join(LIST)}")
                self.assertIn(
                    "inner.sh", self.mend("application-variable", script)["fix"]["advice"]
                )

    def test_an_old_systemd_cannot_unset(self):
        pid = self.with_bad_variable()
        self.as_service(pid)
        for version in 219, 234, 235:
            self.systemd_is(version)
            commands = self.commands(pid)
            self.assertEqual("UnsetEnvironment" in commands, version == 235)
            self.assertEqual("edit --full media.service" in commands, version < 235)


class Devices(ServiceTest):
    HIDDEN = "application-devices-hidden"

    def new_machine(self, name="root"):
        super().new_machine(name)
        self.need_root()

    def doctor(self, *target, status):
        """As an account that cannot look into the process, so that the files are all that tells."""
        return self.without_root(*target, status=status)

    def is_sound(self, pid):
        self.assertNotIn(self.HIDDEN, self.ids(self.doctor("--pid", pid, status=0)))

    def test_the_drop_in_mends_what_the_files_forbid(self):
        pid = self.start()
        self.write(f"proc/{pid}/cgroup", "0::/system.slice/media-tv.service\n")
        for file, setting in [
            ("media-tv.service", "PrivateDevices=True"),
            ("media-tv.service.d/override.conf", "PrivateDevices = on"),
            ("media-.service.d/a.conf", "PrivateDevices=yes"),
            ("service.d/a.conf", "DevicePolicy=closed"),
            ("media-tv.service", "DeviceAllow=/dev/dri/renderD128 r"),
        ]:
            with self.subTest(file=file, setting=setting):
                shutil.rmtree(self.root / UNITS, ignore_errors=True)
                self.write(f"{UNITS}/{file}", f"[Service]\n{setting}\n")
                self.run_on_this_machine(self.commands(pid, self.HIDDEN))
                self.is_sound(pid)

    def test_files_that_forbid_nothing(self):
        pid = self.start()
        self.as_service(pid, "PrivateDevices=False\n#DevicePolicy=closed\nDeviceAllow=char-drm rwm")
        self.write(f"{UNITS}/media-.service.d/a.conf", "[Service]\nPrivateDevices=yes\n")
        self.write(f"{UNITS}/other.slice", "[Slice]\nDevicePolicy=closed\n")
        self.is_sound(pid)

    def test_systemd_itself_lets_the_drop_in_win(self):
        pid = self.start()
        self.as_service(pid, "ExecStart=/bin/true\nDefaultDependencies=no")
        self.write(f"{UNITS}/media.service.d/override.conf", "[Service]\nPrivateDevices=yes\n")

        def is_private():
            words = f"systemd-analyze security --offline=true --json=short --root={self.root}"
            rows = self.execute(["sh", "-c", f"{words} media.service"]).out
            if not rows.startswith("["):
                self.skipTest("systemd-analyze of release 250 or later is not installed")
            return next(row["set"] for row in json.loads(rows) if row["name"] == "PrivateDevices=")

        self.assertTrue(is_private())
        self.run_on_this_machine(self.commands(pid, self.HIDDEN))
        self.assertFalse(is_private())

    def test_a_slices_policy_is_not_the_units_to_lift(self):
        pid = self.start()
        self.write(f"proc/{pid}/cgroup", "0::/jail.slice/media.service\n")
        self.write(f"{UNITS}/jail.slice", "[Slice]\nDevicePolicy=closed\n")
        fix = self.finding(pid, self.HIDDEN)["fix"]
        self.assertIn("DeviceAllow=/dev/dri/renderD128 rw in jail.slice", fix["advice"])
        self.assertEqual(fix["commands"], [])
        self.write(f"{UNITS}/jail.slice.d/a.conf", "[Slice]\nDeviceAllow=/dev/dri/renderD128 rw\n")
        self.is_sound(pid)

    def test_protect_clock_shuts_devices_out_only_in_some_releases(self):
        pid = self.start()
        self.as_service(pid, "ProtectClock=yes")
        self.systemd_is(254)
        self.is_sound(pid)
        self.systemd_is(249)
        self.run_on_this_machine(self.commands(pid, self.HIDDEN))
        self.is_sound(pid)
