"""A machine on which a program runs as a made-up systemd service."""

import shutil

from applications import NEEDS, ApplicationTest

UNITS = "etc/systemd/system"


class ServiceTest(ApplicationTest):
    def with_bad_variable(self):
        self.add_gpu(f"{NEEDS} unless ZETA_OFF")
        return self.start(env={"ZETA_OFF": "1"})

    def finding(self, pid, name="application-variable"):
        return self.only_problem(self.doctor("--pid", pid, status=1), name)

    def commands(self, pid, name="application-variable"):
        return "\n".join(self.finding(pid, name)["fix"]["commands"])

    def run_on_this_machine(self, commands):
        """With the made-up machine's units, and a systemctl that does nothing."""
        moved = commands.replace(f"/{UNITS}", f"{self.root}/{UNITS}")
        self.paste(["systemctl() { :; }", moved])

    def systemd_is(self, version):
        shutil.rmtree(self.root / "lib", ignore_errors=True)
        self.write("lib/systemd/systemd", "")
        if version > 230:
            self.write(f"lib/systemd/libsystemd-shared-{version}.so", "")
