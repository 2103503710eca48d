"""A fix fits where it is given: a job, an image, an engine's container, or root's shell."""

import os
import shutil

from applications import AS_NOBODY, LIST, NEEDS, NOBODY, RENDER, ApplicationTest
from doctor import NVIDIA, DoctorTest
from harness import CLINFO, CPU, EMULATOR, MALI, NO_PLATFORM, ODROID, VENDORS, driver

CHOICE = "CUDA_VISIBLE_DEVICES"
JOBS = {
    "SLURM_JOB_ID": "--gres=gpu",
    "PBS_JOBID": "ngpus=1",
    "LSB_JOBID": "-gpu num=1",
    "SGE_TASK_ID": "-l gpu=1",
    "_CONDOR_SLOT": "request_gpus",
    "KUBERNETES_SERVICE_HOST": "pod's resources",
}


def tell_tale(path):
    """Faults of a driver that works only without the variable, and then leaves this file."""
    return f"{NEEDS} unless {CHOICE}\non clGetDeviceIDs creates {path}\n"


class Jobs(DoctorTest):
    def two_gpus(self, faults="", **variables):
        self.add_nvidia(faults)
        self.pci_gpu("nvidia", "nvidia", "", bus=4)
        self.env.update(variables)

    def test_one_of_two_gpus_is_the_schedulers_choice(self):
        self.two_gpus(SLURM_JOB_ID="7", CUDA_VISIBLE_DEVICES="1")
        self.assertEqual(self.finds("variable-hides-devices", "note", "only some"), [])

    def test_a_job_with_no_gpu_is_told_to_ask_for_one(self):
        for mark, request in JOBS.items():
            with self.machine(mark):
                self.two_gpus(tell_tale(self.root / "reached"), **{mark: "7", CHOICE: ""})
                self.assertEqual(self.finds("variable-hides-devices", says=request), [])
                self.assertFalse((self.root / "reached").exists())

    def test_outside_a_job_the_variable_is_a_mistake(self):
        self.add_nvidia(tell_tale(self.root / "reached"))
        self.env.update({CHOICE: "", "SLURM_CONF": "/etc/slurm.conf"})
        self.write("proc/self/cgroup", "0::/user.slice/job_7.scope\n")
        self.mends("variable-hides-devices", ["GeForce"], says=f"unset {CHOICE}")
        self.assertTrue((self.root / "reached").exists())

    def test_a_job_that_has_cleared_its_variables_is_known_by_its_control_group(self):
        self.two_gpus(tell_tale(self.root / "reached"), CUDA_VISIBLE_DEVICES="NoDevFiles")
        self.write("proc/self/cgroup", "4:devices:/slurm/uid_1000/job_7/step_0\n")
        self.assertEqual(self.finds("variable-hides-devices", says="--gres"), [])
        self.assertFalse((self.root / "reached").exists())

    def test_no_search_and_no_repair_goes_without_the_variable(self):
        self.add("unheard-of", tell_tale(self.root / "reached") + driver("Z", "Z GPU"))
        self.install(MALI, ODROID)
        self.env.update({"SLURM_JOB_ID": "7", CHOICE: "1"})
        self.assertNotIn("unset-variable", str(self.findings()))
        self.assertIn("Fixed", self.clinfo("--fix", "--yes", status=None).out)
        self.assertFalse((self.root / "reached").exists())

    def test_a_driver_that_asks_for_other_gpus_does_not_get_them(self):
        asks = f"on load stderr error: try {CHOICE}=0\n{NEEDS} needs {CHOICE}=0\n"
        self.add("z", f"{asks}on clGetDeviceIDs creates {self.root}/reached\n{CPU}")
        self.env.update(PBS_JOBID="7")
        self.assertNotIn("set-variable", str(self.findings()))
        self.assertFalse((self.root / "reached").exists())
        del self.env["PBS_JOBID"]
        self.finds("driver-needs-variable", verified=True, says=f"export {CHOICE}=0")

    def test_another_variable_is_still_found_in_a_job(self):
        self.add_nvidia(f"{NEEDS} unless ZETA_OFF\n{NEEDS} needs {CHOICE}=1\n")
        self.env.update({"SLURM_JOB_ID": "7", CHOICE: "1", "ZETA_OFF": "1"})
        errors = [each for each in self.findings() if each["severity"] == "error"]
        self.assertEqual([each["fix"]["commands"] for each in errors], [["unset ZETA_OFF"]])

    def test_a_container_in_a_job_is_not_given_all_gpus(self):
        self.add_nvidia(nodes="")
        self.write(".dockerenv", "")
        self.env["SLURM_JOB_ID"] = "7"
        self.finds("container-lacks-device", says="that Slurm gave the job")
        self.assertNotIn("--gpus all", self.said)


class OthersJobs(ApplicationTest):
    def new_machine(self, name="root"):
        super().new_machine(name)
        self.add("cpu", CPU)
        self.add_gpu(f"{NEEDS} unless {CHOICE}")

    def test_a_jobs_process_keeps_its_gpus(self):
        document = self.doctor("--pid", self.start(env={CHOICE: "", "LSB_JOBID": "7"}), status=1)
        fix = self.only_problem(document, "variable-hides-devices")["fix"]
        self.assertIn("ask LSF", fix["advice"])
        self.assertNotIn("unset-variable", str(document["findings"]))
        document = self.doctor("--pid", self.start(env={CHOICE: ""}), status=1)
        self.assertIn("unset-variable", str(document["findings"]))

    def test_a_launcher_in_a_job_may_go_back_to_the_jobs_gpus(self):
        self.add_gpu(f"{NEEDS} needs {CHOICE}=1")
        (self.root / VENDORS / "cpu.icd").unlink()
        self.env.update({"SLURM_JOB_ID": "7", CHOICE: "1"})
        script = self.launcher(f"export {CHOICE}=5\n{self.program} {' '.join(LIST)}")
        self.mend("application-variable", script)

    def test_another_account_is_tried_within_this_job(self):
        self.need_root()
        del self.env["OCL_ICD_VENDORS"]
        reached = self.make_directory("open") / "reached"
        reached.parent.chmod(0o777)
        self.add_gpu(tell_tale(reached))
        self.env.update({"KUBERNETES_SERVICE_HOST": "host", CHOICE: "1"})
        self.assertNotIn("unset-variable", str(self.doctor("--user", "nobody", status=0)))
        self.assertFalse(reached.exists())


class WithoutRoot(DoctorTest):
    def new_machine(self, name="root"):
        if EMULATOR:
            self.skipTest("the emulator's files may be closed to another account")
        super().new_machine(name)
        self.folder.chmod(0o777)
        self.root.chmod(0o755)
        self.home = self.make_directory("home/it's mine")
        self.env.update(HOME=str(self.home), PATH=self.path_without_sudo())
        self.add("cpu", CPU)

    def path_without_sudo(self):
        folder = self.make_directory("tools")
        for name in "sh mkdir cp rm mv tee setpriv unshare mount true".split():
            (folder / name).symlink_to(shutil.which(name))
        return str(folder)

    def become_a_user(self):
        """From now on clinfo and the pasted commands can write only in the home folder."""
        (self.root / "tmp").chmod(0o1777)
        if os.geteuid():
            (self.root / VENDORS).chmod(0o555)
            return
        os.chown(self.home, NOBODY, NOBODY)
        # The build's folder may be closed to that account.
        program = shutil.copy(CLINFO[0], self.root / "clinfo")
        self.wrapper = [*AS_NOBODY, "sh", "-c", f'shift; exec {program} "$@"', "sh"]

    def devices_after(self, commands):
        """No sudo stands in here: each command must run as it is."""
        ids = AS_NOBODY if self.wrapper[:1] == AS_NOBODY[:1] else self.wrapper
        program = self.root / "clinfo" if ids is AS_NOBODY else CLINFO[0]
        script = "\n".join([*commands, f"{program} --get name"])
        result = self.execute([*ids, "sh", "-ec", script])
        self.assertEqual(result.status, 0, result.err)
        return sorted(result.out.splitlines())

    def read_only(self, *folders):
        self.wrapper = self.with_mounts(
            "; ".join(f'mount --bind "{f}" "{f}"; mount -o remount,ro,bind "{f}"' for f in folders)
        )

    def test_apptainer_with_nv_gets_a_folder_of_the_users(self):
        self.install(".singularity.d/libs/libnvidia-opencl.so.1", NVIDIA)
        self.env["LD_LIBRARY_PATH"] = str(self.root / ".singularity.d/libs")
        self.pci_gpu("nvidia", "nvidia", "nvidiactl nvidia-uvm")
        for node in self.root.glob("dev/*"):
            node.chmod(0o666)
        self.become_a_user()
        commands = self.finds("driver-not-registered", verified=True)
        self.assertEqual(self.devices_after(commands), ["GeForce", "Sound CPU"])
        self.assertEqual(
            [each["kind"] for each in self.findings()[0]["fix"]["actions"]],
            ["use-own-vendors", "register-driver", "set-variable"],
        )

    def test_two_fixes_share_the_folder_in_either_order(self):
        (self.root / "usr/bin/sudo").unlink()
        self.add("bad", "on load abort\n" + CPU)
        self.write(f"{VENDORS}/b.icd", f"{self.install('usr/lib/libb.so', driver('B', 'B1'))}\r\n")
        self.become_a_user()
        first, second = (each["fix"]["commands"] for each in self.findings()[:2])
        for commands in first + second, second + first:
            self.assertEqual(self.devices_after(commands), ["B1", "Sound CPU"])
            shutil.rmtree(self.home / ".config")

    def test_a_user_who_has_sudo_mends_the_system(self):
        self.install(MALI, ODROID)
        self.become_a_user()
        self.finds("driver-not-registered", verified=True, says="| sudo tee")
        self.env["SLURM_JOB_ID"] = "7"
        commands = self.finds("driver-not-registered", verified=True)
        self.assertIn("Mali-T628", self.devices_after(commands))

    def test_a_read_only_image_is_so_for_root_too(self):
        self.install(MALI, ODROID)
        self.write(".dockerenv", "")
        self.read_only(self.root / "etc")
        commands = self.finds("driver-not-registered", verified=True)
        self.assertIn("Mali-T628", self.devices_after(commands))
        self.assertIn("Nothing to change", self.clinfo("--fix", "--yes", status=1).out)

    def test_with_no_home_to_write_in_the_fix_is_a_bind_and_not_tried(self):
        self.install(MALI, ODROID)
        self.make_directory(".singularity.d")
        del self.env["SUDO_USER" if os.geteuid() == 0 else "TMPDIR"]
        self.read_only(self.root / "etc", self.home)
        self.assertEqual(self.finds("driver-not-registered", says="--bind COPY:"), [])

    def test_root_gets_sudo_only_where_it_came_through_it(self):
        if os.geteuid():
            self.skipTest("this needs root")
        self.install(MALI, ODROID)
        self.finds("driver-not-registered", verified=True, says="| sudo tee")
        del self.env["SUDO_USER"]
        self.assertNotIn("sudo", str(self.finds("driver-not-registered", verified=True)))
        self.env["DOAS_USER"] = "root"
        self.write("usr/bin/doas", "").chmod(0o755)
        self.finds("driver-not-registered", verified=True, says="| doas tee")
        # As after `sudo chroot`.
        self.env["SUDO_USER"] = self.env.pop("DOAS_USER")
        (self.root / "usr/bin/sudo").unlink()
        commands = self.finds("driver-not-registered", verified=True)
        self.assertIn("Mali-T628", self.devices_after(commands))

    def test_a_user_with_no_sudo_is_told_who_can_install(self):
        (self.root / "usr/bin/sudo").unlink()
        (self.root / VENDORS / "cpu.icd").unlink()
        (self.root / "usr/lib/libcpu.so").unlink()
        self.become_a_user()
        commands = self.finds("driver-not-installed", says="as root")
        self.assertEqual(commands, ["apt install pocl-opencl-icd"])
        self.make_directory(".singularity.d")
        self.assertEqual(self.finds("driver-not-installed", says="belongs in the image"), [])


class Engines(DoctorTest):
    def enter(self, mark):
        name, _, value = mark.partition("=")
        if value:
            self.env[name] = value
        else:
            self.write(mark, "")

    def test_each_engine_has_its_own_way_to_pass_a_gpu(self):
        for mark, nvidia, amd in [
            (".dockerenv", "--gpus all", "--device /dev/kfd"),
            ("run/.containerenv", "--device nvidia.com/gpu=all", "--device /dev/kfd"),
            (".singularity.d/env", "--nv --bind /etc/OpenCL", "--rocm --bind /etc/OpenCL"),
            (".flatpak-info", "--device=dri", "--device=all"),
            ("container=lxc", "bind /dev/nvidiactl", "bind /dev/kfd"),
            ("KUBERNETES_SERVICE_HOST=host", "device plugin", "device plugin"),
        ]:
            with self.machine(mark):
                self.enter(mark)
                self.add_nvidia(nodes="")
                self.finds("container-lacks-device", says=nvidia)
                self.assertEqual("NVIDIA_DRIVER_CAPABILITIES" in self.said, mark == ".dockerenv")
            with self.machine(mark):
                self.enter(mark)
                self.add_rocm()
                (self.root / "dev/kfd").unlink()
                self.finds("container-lacks-device", says=amd)

    def test_a_flatpak_gets_malis_node_with_dri(self):
        self.enter(".flatpak-info")
        self.add("mali", NO_PLATFORM + ODROID, MALI)
        self.board_gpu(nodes="")
        self.finds("container-lacks-device", says="--device=dri")

    def test_the_terminal_of_an_editor_that_is_a_snap_is_no_container(self):
        self.env["SNAP"] = "/snap/code/170"
        self.make_directory("var/lib/snapd/hostfs")
        self.add_rocm()
        (self.root / "dev/kfd").unlink()
        self.finds("device-node-missing")
        self.make_directory("var/lib/snapd/hostfs/etc")
        self.finds("container-lacks-device", says="opengl")
        self.assertNotIn("--device", self.said)

    def test_apptainer_has_the_hosts_groups(self):
        self.obey_permissions()
        self.enter(".singularity.d/env")
        self.add("mali", NO_PLATFORM + ODROID, MALI)
        self.board_gpu()
        (self.root / "dev/mali0").chmod(0o060)
        self.write("etc/group", f"render:x:{os.getegid()}:\n")
        self.simulate(NO_GROUPS="1")
        self.finds("device-node-group", says=["\nusermod -aG render", "on the host"])
        self.assertNotIn("--group-add", self.said)


class OthersEngines(ApplicationTest):
    def test_an_account_in_a_container_joins_the_group_there(self):
        if not shutil.which("usermod"):
            self.skipTest("usermod is not installed")
        # Both act on the made-up machine's files alone.
        tools = [
            f'{name}() {{ command {name} --prefix {{}} "$@"; }}' for name in ("usermod", "groupadd")
        ]
        for has_name in True, False:
            with self.machine(has_name):
                del self.env["OCL_ICD_VENDORS"]
                self.write(".dockerenv", "")
                self.close_node()
                self.write("etc/passwd", f"nobody:x:{NOBODY}:{NOBODY}::/:/bin/false\n")
                if not has_name:
                    self.write("etc/group", f"nogroup:x:{NOBODY}:\n")
                document = self.doctor("--user", "nobody", status=1)
                fix = self.only_problem(document, "device-node-group")["fix"]
                self.assertIn(f"--group-add {RENDER}", fix["advice"])
                self.paste([*(t.replace("{}", str(self.root)) for t in tools), *fix["commands"]])
                self.assertEqual(self.problems(self.doctor("--user", "nobody", status=0)), [])

    def test_a_process_in_apptainer(self):
        hidden = self.unshared(f"mount -t tmpfs none {self.root}/dev")
        pid = self.start(*hidden, env={"APPTAINER_CONTAINER": "/images/a.sif"})
        finding = self.only_problem(self.doctor("--pid", pid, status=1), "container-lacks-device")
        self.assertIn("Apptainer with --bind /dev/dri/renderD128", finding["fix"]["advice"])

    def test_a_process_from_a_snaps_terminal_is_in_no_sandbox(self):
        pid = self.start(env={"SNAP": "/snap/code/170", "SNAP_NAME": "code"})
        self.assertNotIn("enclosure", self.doctor("--pid", pid, status=0)["application"])
