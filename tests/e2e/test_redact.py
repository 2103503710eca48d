"""--redact keeps what is known to be safe, and that is enough for a diagnosis."""

import json
import random
import re
import string

from harness import COMPLETE, CPU, MALI, ODROID, SOURCE, MachineTest, driver

UUID = "5f2c1a9e-77b3-4c0d-9e21-0123456789ab"
MACHINES = sorted(SOURCE.glob("tests/machines/*/report.*"))


def unnumbered(text):
    return re.sub(r"PRIVATE\d+", "*", text)


class Texts(MachineTest):
    """In what is expected, * stands for a numbered placeholder."""

    def redacted(self, user="alice", hostname="buildbox.lab.example", device=None, **more):
        host = {"user": user, "hostname": hostname, "home": "/srv/staff/a1", **more.pop("host", {})}
        report = {
            "format_version": 1,
            "host": host,
            "platforms": [{}],
            "devices": [{"online": [{"CL_DEVICE_UUID_KHR": UUID, **(device or {})}]}],
            **more,
        }
        arguments = ("--from", "-", "--save", "-", "--redact")
        once = self.clinfo(*arguments, stdin=json.dumps(report).encode()).out
        self.assertEqual(self.clinfo(*arguments, stdin=once.encode()).out, once)
        return json.loads(once)

    def check(self, changed, kept, **more):
        report = self.redacted(driver_messages="\n".join([*changed, *kept]), **more)
        self.maxDiff = None
        self.assertEqual(
            unnumbered(report["driver_messages"]).split("\n"), [*changed.values(), *kept]
        )
        return report

    def test_names_in_any_case_and_place(self):
        changed = {
            "Built by ALICE on Buildbox.": "Built by USER on HOST.",
            "peer buildbox.lab.example:22": "peer HOST:22",
            "alice2024 and 2024alice": "USER2024 and *",
            "grace@rig7:~$ clinfo": "* clinfo",
            "rig7 has no GPU, says Grace": "* has no GPU, says *",
            "no seat for user bertha": "no seat for user *",
            "/home/carol/x": "/home/*/x",
            "ask carol": "ask *",
            "no myalicebox.bin, xbuildbox=1": "no *.bin, *=1",
        }
        kept = ["this user may not", "memcpy@GLIBC_2.14 gpu@ff9a0000:"]
        self.check(changed, kept)

    def test_a_host_s_domain_names_its_owner(self):
        changed = {"/opt/wibbleco/lib": "/opt/*/lib"}
        self.check(changed, ["internal error"], hostname="n1.wibbleco.internal")

    def test_paths(self):
        changed = {
            "/srv/staff/a1/lib/libacme.so.1": "/home/USER/lib/libacme.so.1",
            "/data/alice2024/lib /tmp/pocl-alice/cache": "/data/*/lib /tmp/*/cache",
            "/opt/myalicetools/lib/libalicecl.so": "/opt/*/lib/*.so",
            "/scratch/moonshot/plan.cl:12: error": "/scratch/*/*.cl:12: error",
            "-I/mnt/moonshot ../moonshot ~/moonshot": "-I/mnt/* ../* ~/*",
            "in moonshot/src/x.h": "in */src/x.h",
            "/mnt/c/Users/Bob Smith/x.dll": "/mnt/c/Users/*/x.dll",
            "D:\\Big Moon Shot\\OpenCL.dll": "D:\\*\\OpenCL.dll",
            "/usr/home/dave/lib:/dev/shm/moonshot": "/usr/home/*/lib:/dev/shm/*",
            "/dev/disk/by-id/nvme-S4EWNX0": "/dev/disk/by-id/*",
        }
        kept = [
            "/usr/lib/x86_64-linux-gnu/gallium/pipe_r600.so: undefined symbol: _ZN4llvm3sys2fs",
            "/opt/zephyr-2.1/share/tables.dat /root/.cache/pocl /dev/dri/renderD128",
            "/sys/bus/pci/devices/0000:03:00.0/resource",
            "C:\\Windows\\System32\\DriverStore\\FileRepository\\nv_dispi.inf_amd64_0\\x.dll",
            "Driver/library version mismatch",
        ]
        self.check(changed, kept)

    def test_equal_paths_stay_equal_and_others_apart(self):
        text = self.redacted(driver_messages="/mnt/moon/lib /mnt/mars/lib /mnt/moon/lib")
        first, second, third = text["driver_messages"].split()
        self.assertEqual(first, third)
        self.assertNotEqual(first, second)

    def test_credentials_addresses_and_serial_numbers(self):
        changed = {
            "via http://joe:swordfish@proxy:3128/ failed": "via * failed",
            "swordfish was refused": "* was refused",
            "write to joe.bloggs@example.org.": "write to *.",
            "licences.initech.example is down": "* is down",
            "at 203.0.113.7:27000, fe80::1c2:3ff:fe04:506": "at *:27000, *",
            "link 3c:ec:ef:12:ab:9f": "link *",
            "Serial Number: PLAINWORD, S/N 4711, serial=abc": "Serial Number: *, S/N *, serial=*",
            "board 1324021055555 or PM2X04A7Q9": "board * or *",
            "password: 'open sesame', Bearer tulip": "password: '*', Bearer *",
            "with ACME_SEAT=tulips and xKfjQpLmZaTr": "with ACME_SEAT=* and *",
            "id " + UUID.upper(): "id UUID",
            "id " + UUID.replace("-", ""): "id UUID",
            "id 5f2c1a9e": "id UUID",
            "0,GPU-5f2c1a9e,GPU-0abc": "0,GPU-UUID,GPU-UUID",
        }
        kept = [
            "GPU-accelerated GPU-0 at 0x7f3a12345678, build deadbeef, 4294967296 bytes",
            "token expired; set ZQ_ENABLE=all, RUSTICL_ENABLE=radeonsi or amdgpu.runpm=0",
            "version 23.20.16.4 of std::bad_alloc for gfx1030 gave CL_OUT_OF_RESOURCES (-5)",
            "HKLM\\SYSTEM\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}\\0000",
        ]
        report = self.check(changed, kept)
        self.assertNotIn("CL_DEVICE_UUID_KHR", report["devices"][0]["online"][0])

    def test_a_plain_word_stays_only_if_drivers_use_it(self):
        changed = {
            "login failed for zorblat with swordfish": "login failed for * with *",
            "contact Ann Doeling at Wibbleco": "contact * * at *",
            "error in kernel runMoonshot or moon_shot": "error in kernel * or *_*",
            "pwd=tr0ub4, PIN 48151623, S/N: 1322 0210 4471": "pwd=*, PIN *, S/N: *",
            "пароль отклонён": "* *",
            "in ./moonshot/src/zorblat.cpp or ../ann/src/x": "in ./*/src/*.cpp or ../*/src/x",
        }
        kept = [
            "MESA: error: ZINK: failed to choose pdev",
            "libEGL warning: DRI2: failed to authenticate",
            "hsaKmtOpenKFD failed while initializing the agents' queues",
            "terminate called after throwing an instance of 'std::runtime_error'",
            "undefined symbol: acme_frobnicate",
            "fatal error: 'stddef.h' file not found",
            "Abort was called at 718 line in file: ./shared/source/os_interface/linux/drm_neo.cpp",
            "panicked at ../src/gallium/frontends/rusticl/core/device.rs:123:45",
            "rocdevice.cpp :2726: Page not present or supervisor privilege",
            "arm_release_ver of this libmali is 'g6p0-01eac0'",
        ]
        self.check(changed, kept)

    def test_the_words_that_tell_a_known_message_stay(self):
        patterns = []
        for name in "messages", "kernel_messages", "pasted":
            source = re.sub(r'"\s+"', "", (SOURCE / f"src/knowledge/{name}.c").read_text())
            patterns += re.findall(r'^ *\{+"((?:[^"\\]|\\.)*)"', source, re.M)
        words = set(re.findall(r"[A-Za-z]{3,}", " ".join(patterns)))
        self.assertGreater(len(words), 100)
        text = self.redacted(driver_messages=" ; ".join(words))["driver_messages"]
        # These are pieces of words.
        self.assertEqual(words - set(text.split()), {"annot", "incompatib", "licen"})

    def test_the_kernel_s_log(self):
        changed = {
            "NVRM: Xid (PCI:0000:01:00): 31, pid=4242, name=blender, Ch 00000008": (
                "NVRM: Xid (PCI:0000:01:00): 31, pid=4242, name=*, Ch 00000008"
            ),
            "amdgpu: page fault (vmid:3, for process Moon Shot pid 77 thread moon:cs0 pid 78)": (
                "amdgpu: page fault (vmid:3, for process * * pid 77 thread * pid 78)"
            ),
            "i915: GPU HANG in monitor, pid 42": "i915: GPU HANG in *, pid 42",
            "i915: python[4242] context reset due to GPU hang": (
                "i915: *[4242] context reset due to GPU hang"
            ),
            "i915: GPU HANG: ecode 9:1:85dffffb, in moonshot [4242]": (
                "i915: GPU HANG: ecode 9:1:85dffffb, in * [4242]"
            ),
            "NVRM: API mismatch: the client 'moon' (pid 7) has the version 535.104.05": (
                "NVRM: API mismatch: the client '*' (pid 7) has the version 535.104.05"
            ),
            "i915: a batch of blender failed": "i915: a batch of * failed",
            "amdgpu: the frobnicator is down": "amdgpu: the * is down",
            "NVRM: GPU Board Serial Number: 0324": "NVRM: GPU Board Serial Number: *",
        }
        kept = [
            "amdgpu 0000:03:00.0: Direct firmware load for amdgpu/polaris10_mc.bin failed",
            "amdgpu 0000:03:00.0: amdgpu: the doorbell is not ready [1002:73bf]",
            "NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64  580.178.04",
        ]
        lines = [{"priority": 3, "text": text} for text in [*changed, *kept]]
        log = self.redacted(facts={"kernel_log": {"lines": lines}})["facts"]["kernel_log"]
        texts = [unnumbered(line["text"]) for line in log["lines"]]
        self.assertEqual(texts, [*changed.values(), *kept])

    def test_variables(self):
        values = {
            "https_proxy": ("http://joe:swordfish@proxy:3128", "*"),
            "ACME_APIKEY": ("1", "*"),
            "ACME_SEAT": ("tulip", "*"),
            "ACME_LEVEL": ("2", "2"),
            "ACME_PLUGINS": ("/usr/lib/acme:/mnt/moonshot", "/usr/lib/acme:/mnt/*"),
            "LD_LIBRARY_PATH": ("moonshot:/opt/rocm/lib", "*:/opt/rocm/lib"),
            "RUSTICL_ENABLE": ("iris,radeon", "iris,radeon"),
        }
        variables = [{"name": name, "value": value} for name, (value, _) in values.items()]
        settings = [f"{name}={value}" for name, (value, _) in values.items()]
        report = self.check(
            {"no tulip, and no swordfish": "no *, and no *"},
            [],
            facts={"variables": variables},
            host={"variables": dict(each.split("=") for each in settings)},
        )
        expected = {name: value for name, (_, value) in values.items()}
        in_facts = {each["name"]: each["value"] for each in report["facts"]["variables"]}
        for found in (in_facts, report["host"]["variables"]):
            self.assertEqual({name: unnumbered(found[name]) for name in found}, expected)

    def test_a_command_s_logs_and_words_are_left_out(self):
        failure = {"function": "clBuildProgram", "device": 0, "error": -11}
        whole = {**failure, "kernel": "main", "build_options": "1", "build_log": "error"}
        process = {"program": "moonshot", "failures": [whole], "unfinished": [whole]}
        run = {"said": ["no device"], "calls": {"processes": [process]}}
        run = self.redacted(application={"kind": "command", "run": run})["application"]["run"]
        (process,) = run["calls"]["processes"]
        self.assertEqual([*process["failures"], *process["unfinished"]], [failure, failure])
        self.assertEqual((unnumbered(process["program"]), run.get("said")), ("*", None))

    def test_a_key_with_no_role_keeps_only_known_words(self):
        texts = ["some plain prose", "/mnt/moonshot/lib", "no-device", "Acme X1", "libacme.so.1"]
        facts = {"as_found": {"observation": {"last_read": texts}}}
        report = self.redacted(facts=facts, device={"CL_DEVICE_NAME": "Acme X1"})
        found = report["facts"]["as_found"]["observation"]["last_read"]
        self.assertEqual(list(map(unnumbered, found)), ["*", "/mnt/*/lib", *texts[2:]])

    def test_a_name_that_is_also_a_product_s(self):
        changed = {"/home/nvidia/lib /data/nvidia2024": "/home/USER/lib /data/*"}
        kept = [
            "OpenCL 3.0 PoCL 3.1+debian Linux",
            "sudo modprobe nvidia_uvm; sudo apt install nvidia-opencl-icd",
            "/etc/OpenCL/vendors/nvidia.icd: libnvidia-opencl.so.1",
            "/usr/lib/nvidia/current /dev/nvidia0 NVIDIA H200, Debian 12",
        ]
        self.check(changed, kept, user="nvidia", hostname="debian")

    def test_the_report_s_own_vendor_is_such_a_word(self):
        device = {
            "CL_DEVICE_VENDOR": "Acme Ltd",
            "CL_DEVICE_NAME": "Acme X1 on lab9",
            "CL_DEVICE_VERSION": "OpenCL 1.2 v1.r12p0-04rel0.03af15950392f3702b248717f4938b82",
            "CL_DRIVER_VERSION": "1.2.0.25",
        }
        report = self.check({}, ["modprobe acme_drm"], user="acme", hostname="lab9", device=device)
        self.assertEqual(
            report["devices"][0]["online"], [{**device, "CL_DEVICE_NAME": "Acme X1 on HOST"}]
        )


class SavedMachines(MachineTest):
    def test_redaction_changes_no_finding(self):
        def verdict(*arguments):
            found = self.clinfo("--doctor", "--json", "--from", *arguments, status=None).json
            return found["health"], [(each["id"], each["severity"]) for each in found["findings"]]

        for report in MACHINES:
            with self.subTest(report.parent.name):
                self.assertEqual(verdict(report, "--redact", "--save", "public"), verdict(report))
                self.assertEqual(verdict("public"), verdict(report))


class PlantedSecrets(MachineTest):
    SHAPES = [
        "/home/{0}/notes",
        "/mnt/{0}/libx.so",
        "C:\\Users\\{0}\\x.dll",
        "https://joe:{0}@example.org/",
        "{0}@example.org",
        "ACME_SEAT={0}",
        "password: {0}",
        "serial number {0}",
    ]
    # A report with anything else under these keys is refused.
    FIXED = re.compile(
        r"kind|severity|status|CL_(?!.*(NAME|VENDOR|DRIVER_VERSION)$).*|errors|.*formats"
    )

    def planted(self, value, chance):
        if isinstance(value, dict):
            return {
                key: each if self.FIXED.fullmatch(key) else self.planted(each, chance)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.planted(each, chance) for each in value]
        if not isinstance(value, str):
            return value
        secret = "zq" + "".join(chance.choices(string.ascii_lowercase, k=6)) + "qz"
        return f"{value} {chance.choice(self.SHAPES).format(secret)}"

    def test_no_string_of_a_report_keeps_one(self):
        chance = random.Random(19)
        reports = [each for each in MACHINES if each.suffix == ".json"]
        for path in chance.sample(reports, 40) + sorted(SOURCE.glob("tests/reports/*.json")):
            with self.subTest(path):
                report = json.dumps(self.planted(json.loads(path.read_text()), chance)).encode()
                arguments = ("--from", "-", "--doctor", "--html", "--save", "saved")
                for flags in ([], ["--redact"]):
                    result = self.clinfo(*arguments, *flags, stdin=report, status=None)
                    self.assertNotEqual(result.status, 2, result.err)
                    text = result.out + result.err + (self.folder / "saved").read_text()
                    leaks = re.findall(r".{0,60}zq[a-z]{6}qz", text)
                    self.assertEqual(bool(leaks), not flags, leaks[:5])


class WholeRuns(MachineTest):
    def be(self, user, hostname):
        """In a namespace of its own, where it is root by way of sudo."""
        self.wrapper = ["unshare", "-ru", "sh", "-c", f'hostname {hostname} && exec "$@"', "sh"]
        if self.execute([*self.wrapper, "true"]).status:
            self.skipTest("no user namespace can be made")
        self.env.update(SUDO_USER=user, HOME=str(self.make_directory("private-home")))

    def assert_clean(self, *arguments, secrets=("quentin", "zebra9", "private-home"), **more):
        may_fail = more.pop("may_fail", False)

        def all_output(*flags):
            junit = self.write("junit.xml", "")
            flags += ("--junit", junit) * ("--doctor" in arguments)
            result = self.clinfo(*flags, *arguments, status=None, **more)
            self.assertTrue(may_fail or result.status != 2, result.err)
            return (result.out + result.err + junit.read_text()).lower()

        with self.subTest(arguments):
            plain, redacted = all_output(), all_output("--redact")
            self.assertTrue(any(secret in plain for secret in secrets))
            self.assertEqual(re.findall(f".*(?:{'|'.join(secrets)}).*", redacted), [])

    def test_every_source_and_every_form(self):
        self.be("quentin", "zebra9")
        version = "CL_PLATFORM_VERSION = OpenCL 1.2 by Quentin"
        self.add("remote", driver("Remote", "CPU of zebra9", more=version), "private-home/a.so")
        self.add("bad", "on load stderr quentin has no licence\non load segfault\n" + CPU)
        self.env["LD_LIBRARY_PATH"] = self.env["HOME"]
        files = {"saved": ["--save", "-"], "plain": ["--json"], "text": []}
        for name, flags in files.items():
            self.write(name, self.clinfo(*flags, status=None).out)
        for flags in ([], ["--json"], ["--html"], ["--doctor"], ["--save", "-"]):
            self.assert_clean(*flags)
        # Beside a redacted report, --diff would redact the other side unasked.
        example = json.loads((SOURCE / "docs/examples/odroid-xu4.json").read_text())
        del example["host"]["redacted"]
        other = self.write("other.json", json.dumps(example))
        for name in files:
            self.assert_clean("--from", self.root / name, "--json")
            self.assert_clean("--diff", self.root / name, other)
            self.assert_clean("--compare", self.root / name, other, "--html")
        self.root.joinpath("etc/OpenCL/vendors/bad.icd").unlink()
        self.assert_clean("--no-isolate")

    def test_the_doctor_s_facts(self):
        self.be("quentin", "zebra9")
        self.env["CUDA_VISIBLE_DEVICES"] = f"GPU-{UUID}"
        self.install("private-home/lib/libmali.so", ODROID)
        self.register("gone", "/mnt/c/Users/Yolanda/libgone.so")
        self.add("all", "on load stderr on ZEBRA9\n" + COMPLETE, "private-home/x.so")
        secrets = ("quentin", "zebra9", "private-home", "yolanda", "5f2c1a9e", "a0a1a2a3", "c0c1-")
        self.assert_clean("--save", "-", secrets=secrets)
        self.assert_clean("--doctor", "--html", secrets=secrets)

    def test_a_message_in_pasted_text(self):
        self.add("cpu", CPU)
        message = "/home/ursula/libx.so: cannot open shared object file"
        text = f"ursula@yak:~$ clinfo --raw\n{message}\n{self.clinfo('--raw').out}".encode()
        self.assert_clean("--from", "-", "--doctor", secrets=("ursula", "yak"), stdin=text)
        pasted = self.clinfo("--from", "-", "--json", "--redact", stdin=text).json["pasted"]
        self.assertEqual(pasted["form"], "raw")

    def test_a_thread_s_prose_in_a_report_of_an_earlier_release(self):
        self.add("cpu", CPU)
        report = self.clinfo("--from", "-", "--save", "-", stdin=self.clinfo().out.encode()).json
        message = "libacme.so: cannot open shared object"
        lines = ["ursula commented", f"ursula gets {message} file at yak corp"]
        report["pasted"]["other_lines"] = lines
        stdin = json.dumps(report).encode()
        self.assert_clean("--from", "-", "--json", secrets=("ursula", "yak"), stdin=stdin)
        self.assertIn(message, self.clinfo("--from", "-", "--json", "--redact", stdin=stdin).out)

    def test_a_variable_that_the_doctor_blames(self):
        secrets = ("swordfish", "tulip")
        for name, value in (("https_proxy", "http://joe:swordfish@proxy"), ("ACME_SEAT", "tulip")):
            with self.machine(name):
                self.add("cpu", f"on clIcdGetPlatformIDsKHR unless {name}\n" + CPU)
                self.env[name] = value
                self.assert_clean("--doctor", "--save", "-", secrets=secrets)
                self.assertIn(name, self.clinfo("--doctor", "--redact", status=1).out)

    def test_names_that_the_user_gives(self):
        self.add("cpu", CPU)
        for name in ("ursula.json", "yak7.json"):
            self.clinfo("--save", name)
        for arguments in (
            ["--compare", "ursula.json", "yak7.json", "/home/ursula/gone.json"],
            ["--diff", "ursula.json", "yak7.json", "--html", "-d9:9"],
            ["--doctor", "--from", "/srv/ursula/gone.json"],
            ["--doctor", "--save", "ursula/gone.json"],
            ["--doctor", "--user", "ursula"],
            ["--doctor", "--", "ursula"],
        ):
            self.assert_clean(*arguments, secrets=("ursula", "yak"), may_fail=True)
        for slip in (["--require", "@/home/ursula/needs"], ["/srv/ursula/r.json"]):
            self.assertNotIn("ursula", self.clinfo(*slip, "--redact", status=2).err)
        compared = self.clinfo("--compare", "ursula.json", "yak7.json", "--json", "--redact").out
        self.assertEqual(set(re.findall(r"FILE\d\.json", compared)), {"FILE1.json", "FILE2.json"})

    def test_nothing_else_changes(self):
        def differences(old, new, path=()):
            if isinstance(old, dict):
                pairs = [(key, old[key], new.get(key)) for key in old]
            elif isinstance(old, list):
                pairs = [(None, *pair) for pair in zip(old, new, strict=True)]
            else:
                return [] if old == new else [path[-1]]
            return [each for key, *pair in pairs for each in differences(*pair, (*path, key))]

        for user, hostname in (("mali", "debian"), ("arm", "odroid"), ("video", "opencl")):
            with self.machine(user):
                self.be(user, hostname)
                self.env["HOME"] = "/nonexistent"
                self.install(MALI, ODROID)
                self.add("cpu", driver("PoCL 3.1+debian", "ARM Mali on ODROID"))
                saved = self.write("saved.json", self.clinfo("--save", "-").out)
                redacted = self.clinfo("--from", saved, "--save", "-", "--redact").json
                whole = json.loads(saved.read_text().replace(str(self.root), "/ROOT"))
                self.assertEqual(set(differences(whole, redacted)), {"user", "hostname"})
