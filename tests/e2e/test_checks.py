"""--require, --select, --get, --summary and --list-props."""

from harness import COMPLETE, CPU, ODROID, MachineTest


class Conditions(MachineTest):
    def check(self, holding, failing):
        for status, conditions in enumerate((holding, failing)):
            for condition in conditions:
                with self.subTest(condition):
                    self.clinfo("--require", condition, status=status)

    def test_on_the_odroid(self):
        self.add("mali", ODROID)
        self.check(
            [
                "type=gpu, version>=1.2, cl_khr_fp64, global-mem-size>=1GiB",
                "CL_DEVICE_TYPE != cpu",
                "Max_Compute-Units=2",
                "device-max-clock-frequency >= 600MHz",
                "global-mem-size>1.9GiB, global-mem-size<2.1GB, local-mem-size=32KiB",
                "version<1.10, version=1, opencl-c-version=1.2, driver-version<=1.2",
                "name~mali-t6, name=Mali-T628, platform-name~arm, vendor-id=0x6200010",
                "image-support, !error-correction-support, endian-little=yes",
                "!cl_khr_fp6, !__opencl_c_images, extensions=cl_arm_printf",
                "single-fp-config=fma, local-mem-type=global, max-work-item-sizes>=256",
                "queue-on-host-properties=profiling, kernel-preferred-work-group-size-multiple=4",
                'name!="a, b"',
            ],
            [
                "max-compute-units=4, max-compute-units=2",
                "global-mem-size>=2GiB",
                "version>=2",
                "cl_khr_fp6",
                "name=Mali",
                "type=cpu",
                "__opencl_c_images",
                "max-pipe-args>=0",
                "max-pipe-args!=1",
                "!pipe-support",
            ],
        )

    def test_on_a_new_device(self):
        self.add("complete", COMPLETE + "CL_DEVICE_CORE_TEMPERATURE_ALTERA = -3\n")
        self.check(
            [
                "__opencl_c_fp64, numeric-version>=3.1, CL_DEVICE_UUID~a0a1",
                "global-mem-size=18446744073709551557, core-temperature-altera<0",
                "queue-properties=profiling, spirv-extensions=SPV_KHR_expect_assume",
            ],
            ["global-mem-size>18446744073709551557", "!__opencl_c_fp64", "cl_khr_command"],
        )

    def test_a_failed_value_fails_every_comparison(self):
        self.add(
            "mali",
            "on CL_DEVICE_GLOBAL_MEM_SIZE error -30\non CL_DEVICE_EXTENSIONS error -30\n" + ODROID,
        )
        comparisons = [f"global-mem-size{each}" for each in (">=0", "<1TiB", "!=5", "~error")]
        self.check([], [*comparisons, "cl_khr_fp64", "!cl_khr_fp64"])
        self.assertIn("error -30", self.clinfo("--require", comparisons[0], status=1).out)

    def test_no_device_fails(self):
        self.check([], ["!cl_khr_fp16"])
        self.clinfo("--min-devices", "1", status=1)

    def test_mistakes_name_the_nearest_valid_thing(self):
        for condition, message in {
            "global-mem-sise>1": "did you mean global-mem-size?",
            "global-mem-size>=1GiBs": "did you mean GiB?",
            "global-mem-size>=1G": "did you mean GB?",
            "max-compute-units=>2": "did you mean >=?",
            "max-compute-units>2GiB": "has no unit",
            "type=gup": "did you mean 'GPU'?",
            "fp64": "did you mean cl_khr_fp64?",
            "CL_DEVICE_IMAGE_SUPORT": "did you mean image-support?",
            "cl_khr_fp64 cl_khr_fp16": "expected a comma",
            "": "empty condition",
            "type=gpu,": "empty condition",
            "name": "needs an operator",
            "name=": "value is missing",
            "name>a": "has no order",
            "version>=new": "not a version",
            "global-mem-size>99999999999GiB": "too large",
        }.items():
            with self.subTest(condition):
                self.assertIn(message, self.clinfo("--require", condition, status=2).err)


class Verdicts(MachineTest):
    def setUp(self):
        super().setUp()
        self.add("mali", ODROID)
        self.add("cpu", CPU)

    def test_each_device_s_failed_conditions_are_shown(self):
        flags = ["--require", "type=gpu", "--require", "max-compute-units>2", "--min-devices", "2"]
        self.assertEqual(
            self.clinfo(*flags, status=1).out,
            "not met: 1 of 3 devices matches (2 required)\n"
            "  0:0 Mali-T628: matches\n"
            "  0:1 Mali-T628: fails\n    max-compute-units>2: 2\n"
            "  1:0 Sound CPU: fails\n    type=gpu: CPU\n",
        )
        verdict = self.clinfo(*flags, "--json", status=1).json["verdict"]
        self.assertEqual((verdict["passed"], verdict["matching"]), (False, 1))
        failed = verdict["devices"][1]["conditions"][1]
        self.assertEqual((failed["passed"], failed["actual"]), (False, 2))

    def test_requirements_beside_another_mode(self):
        result = self.clinfo("-l", "--require", "type=accelerator", status=1)
        self.assertEqual(result.out, self.clinfo("-l").out)
        self.assertIn("not met", result.err)

    def test_select_keeps_the_numbers_in_every_mode(self):
        select = ["--select", "max-compute-units=2"]
        self.assertEqual(
            self.clinfo(*select, "-l").out, "Platform #0: ARM Platform\n `-- Device #1: Mali-T628\n"
        )
        self.assertEqual(self.clinfo(*select, "--raw").out, self.clinfo("-d0:1", "--raw").out)
        self.assertEqual(
            self.clinfo(*select, "--json").json["devices"][0]["online"][0]["device_number"], 1
        )
        for mode in ("--summary", "--image-formats", "--self-test"):
            out = self.clinfo(*select, mode, status=None).out
            self.assertTrue("0:1" in out and "0:0" not in out and "1:0" not in out, out)
        saved = self.clinfo(*select, "--save", "-").out.encode()
        self.assertIn("Device #1", self.clinfo("--from", "-", "-l", stdin=saved).out)
        for mode in ([], ["--json"], ["--summary"], ["--doctor"], ["--get", "name"]):
            self.clinfo("--select", "type=custom", *mode, status=1)

    def test_get(self):
        self.assertEqual(self.clinfo("--get", "max-compute-units").out, "4\n2\n4\n")
        both = self.clinfo(
            "--select", "platform-name~cpu", "--get", "type", "--get", "platform-name"
        )
        self.assertEqual(both.out, "CL_DEVICE_TYPE_CPU\tCPU Platform\n")
        values = self.clinfo("--get", "max-compute-units", "--json").json["values"]
        self.assertEqual([each["CL_DEVICE_MAX_COMPUTE_UNITS"] for each in values], [4, 2, 4])
        self.assertEqual(self.clinfo("--get", "warp-size-nv", status=1).out, "\n\n\n")
        self.assertIn("did you mean name?", self.clinfo("--get", "nmae", status=2).err)

    def test_summary(self):
        self.assertEqual(
            self.clinfo("--summary").out,
            "#    Name       Type  OpenCL  Driver  CUs    Memory  fp16  fp64\n"
            "0:0  Mali-T628  GPU   1.2     1.2       4  1.947GiB  yes   yes\n"
            "0:1  Mali-T628  GPU   1.2     1.2       2  1.947GiB  yes   yes\n"
            "1:0  Sound CPU  CPU   1.2     1.2       4  1.947GiB  yes   yes\n",
        )
        self.assertIs(self.clinfo("--summary", "--json").json["summary"][2]["fp64"], True)
        self.add("long", ODROID + f"CL_DEVICE_NAME = {'long ' * 30}\n")
        self.assertEqual(max(map(len, self.in_terminal("--summary")[1].splitlines())), 80)
        self.add("bad", "on load abort\n" + CPU)
        self.assertRegex(self.clinfo("--summary", status=1).out, "Failed: .*bad.icd")

    def test_list_props(self):
        self.assertRegex(self.clinfo("--list-props").out, r"\nglobal-mem-size +size +1\.0\n")
        self.assertEqual(len(self.clinfo("--list-props", "--json").json["properties"]), 243)
