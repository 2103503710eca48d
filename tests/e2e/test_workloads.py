"""--self-test, --bench and --image-formats."""

from harness import BUILD, ODROID, MachineTest, driver

ONE_MALI = driver("ARM Platform", "Mali-T628")
TESTS = "vector-add math-chain host-structs image-convolution event-chain sgemm".split()
TESTS += ["atomics", "fp64", "fp16"]


class _Workloads(MachineTest):
    def results(self, mode, *flags, status):
        document = self.clinfo(f"--{mode}", "--json", *flags, status=status).json
        self.assertEqual(document[mode.replace("-", "_")]["passed"], status == 0)
        return {
            each["id"]: each for each in document[mode.replace("-", "_")]["devices"][0]["results"]
        }

    def with_status(self, results, status):
        return [name for name, result in results.items() if result["status"] == status]


class Mock(_Workloads):
    def test_wrong_numbers_fail_each_workload(self):
        self.add("mali", ONE_MALI)
        results = self.results("self-test", status=1)
        self.assertEqual(self.with_status(results, "failed"), TESTS)
        for result in results.values():
            self.assertRegex(result["detail"], r"^element \d+ is .*, and should be ")
        self.assertEqual(
            self.with_status(self.results("bench", status=1), "passed"),
            ["host-to-device", "device-to-host"],
        )

    def test_a_failure_names_its_call_or_gives_the_log(self):
        self.add("mali", "on clBuildProgram error -11\n" + ONE_MALI)
        self.assertIn("cannot open file 'simulated.bc'", self.clinfo("--self-test", status=1).out)
        self.add("mali", "on clCreateBuffer error -4\n" + ONE_MALI)
        self.assertEqual(
            self.results("self-test", status=1)["sgemm"]["detail"],
            "clCreateBuffer failed with CL_MEM_OBJECT_ALLOCATION_FAILURE (-4)",
        )

    def test_a_crash_or_a_hang_fails_that_test_alone(self):
        self.add("mali", "on clCreateImage2D segfault\non clEnqueueMapBuffer hang\n" + ONE_MALI)
        results = self.results("self-test", "--timeout", "1", status=1)
        self.assertIn(
            "clCreateImage2D on device 0:0 crashed", results.pop("image-convolution")["detail"]
        )
        self.assertIn("timed out", results.pop("host-structs")["detail"])
        self.assertEqual({result["detail"].split()[0] for result in results.values()}, {"element"})

    def test_running_out_of_time_is_neither_a_pass_nor_a_wrong_result(self):
        self.add("mali", "on clBuildProgram computes 60000\n" + ONE_MALI)
        saved = self.folder / "saved.json"
        self.clinfo("--self-test", "--timeout", "0.5", "--save", saved, status=1)
        text = " ".join(self.clinfo("--from", saved, "--self-test", status=1).out.split())
        self.assertIn("out of time: clBuildProgram on device 0:0 timed out after 0.5 s", text)
        self.assertIn("This device ran out of time", text)
        self.assertNotIn("fail", text.replace("0 failed", ""))
        result = self.results("self-test", "--from", saved, status=1)["vector-add"]
        self.assertEqual((result["status"], result["timed_out"]), ("failed", True))

    def test_skips_have_reasons(self):
        lacking = "CL_DEVICE_IMAGE_SUPPORT = 0\nCL_DEVICE_EXTENSIONS = x\n"
        lacking += "CL_DEVICE_VERSION = OpenCL 1.0 x\n"
        self.add("mali", ODROID + lacking)
        results = self.results("self-test", "-d", "0:1", status=1)
        self.assertEqual(
            self.with_status(results, "skipped"), ["image-convolution", "atomics", "fp64", "fp16"]
        )
        self.assertIn("cl_khr_fp16", results["fp16"]["detail"])

    def test_nothing_to_run_is_a_failure(self):
        self.clinfo("--self-test", status=1)
        self.add("mali", ONE_MALI + "[device 0]\nCL_DEVICE_COMPILER_AVAILABLE = 0\n")
        self.assertIn("could run nothing", self.clinfo("--self-test", status=1).out)

    def test_transfers_need_no_compiler(self):
        self.add("mali", ONE_MALI + "[device 0]\nCL_DEVICE_COMPILER_AVAILABLE = 0\n")
        results = self.results("bench", status=0)
        self.assertEqual(self.with_status(results, "passed"), ["host-to-device", "device-to-host"])
        self.assertRegex(self.clinfo("--bench").out, r"host to device +\S+ GB/s +a blocking copy")

    def test_an_embedded_device_need_not_have_atomics(self):
        embedded = ONE_MALI + "[device 0]\nCL_DEVICE_PROFILE = EMBEDDED_PROFILE\n"
        for more, status in (("", "failed"), ("CL_DEVICE_EXTENSIONS = x\n", "skipped")):
            self.add("mali", embedded + more)
            self.assertEqual(self.results("self-test", status=1)["atomics"]["status"], status)

    def test_image_formats(self):
        self.add("mali", ODROID + "CL_DEVICE_IMAGE_SUPPORT = 0\n")
        self.assertEqual(
            self.clinfo("--image-formats").out,
            "Device 0:0 Mali-T628: 4 image formats\n"
            "              R  RGBA  0x7001\n"
            "  UNORM_INT8  .  a     .\n"
            "  FLOAT       a  a     .\n"
            "  0x7002      .  .     b\n"
            "  a  all image types: read, write, read-write\n"
            "  b  2D: read\n\n"
            "Device 0:1 Mali-T628: no image support\n",
        )
        devices = self.clinfo("--image-formats", "--json").json["image_formats"]
        self.assertEqual(devices[0]["formats"][3]["images"], {"2D": ["read_only"]})
        self.assertEqual(devices[1]["formats"], [])


class PoCL(_Workloads):
    def test_it_computes_and_one_spoilt_element_is_seen(self):
        self.add_real("pocl")
        passed = self.with_status(self.results("self-test", status=0), "passed")
        self.assertEqual(passed[:8], TESTS[:8])
        self.clinfo("--require", "type=cpu, self-test")
        self.env["LD_PRELOAD"] = str(BUILD / "tests/libwrong-times.so")
        result = self.clinfo("--self-test")
        self.assertRegex(result.out, "passed, but the profiling timestamps are not in order")
        self.assertIn("This device computes correctly", result.out)
        self.env["LD_PRELOAD"] = str(BUILD / "tests/libwrong-element.so")
        self.assertEqual(self.with_status(self.results("self-test", status=1), "failed"), passed)

    def test_bench_gives_checked_figures(self):
        self.add_real("pocl")
        results = self.results("bench", status=0)
        self.assertEqual(len(self.with_status(results, "passed")), 7)
        self.assertTrue(all(result["value"] > 0 for result in results.values()))
        chain = results["math-chain"]
        self.assertAlmostEqual(chain["speedup"] * chain["value"] / chain["host_value"], 1, places=3)
        self.assertIn("of 7 done", self.in_terminal("--bench")[1])


class Oclgrind(_Workloads):
    def test_no_memory_error_and_no_race(self):
        self.add_real("oclgrind")
        for check in ("DATA_RACES", "CHECK_API", "UNINITIALIZED"):
            self.env[f"OCLGRIND_{check}"] = "1"
        # A Mali-T628's limits, with a smaller work-group for good measure.
        self.env.update(
            OCLGRIND_MAX_WGSIZE="64",
            OCLGRIND_LOCAL_MEM_SIZE="32768",
            OCLGRIND_GLOBAL_MEM_SIZE=str(64 << 20),
        )
        result = self.clinfo("--self-test")
        self.assertIn("(8 passed, 0 failed", result.out)
        self.assertEqual(result.err, "")
