"""What the doctor records of a command's OpenCL calls."""

from applications import system_loader
from harness import BUILD, CPU, driver
from programs import ProgramTest

WORK = ["gpu", "build", "launch", "7", "finish"]


class Recording(ProgramTest):
    def calls_of(self, *command, **options):
        result = self.clinfo("--doctor", "--json", "--", *command, status=None, **options)
        return result.json["application"]["run"]["calls"]

    def only_process(self, *command, **options):
        calls = self.calls_of(*command, **options)
        self.assertEqual((list(calls), len(calls["processes"])), (["processes"], 1))
        return calls["processes"][0]

    def add_gpu(self, faults="", **options):
        return self.add("gpu", driver("Zeta", "Zeta GPU", faults=faults), **options)

    def test_each_call_counts_once_however_it_reaches_the_driver(self):
        def check(**env):
            idle = self.only_process(self.caller, *WORK, "queries", "1", env=env)
            busy = self.only_process(self.caller, *WORK, "threads", "6", "queries", "5000", env=env)
            self.assertEqual(busy["count"] - idle["count"], 6 * 5000 - 1)
            (device,) = busy["devices"]
            self.assertEqual((device["name"], device["platform"]), ("Zeta GPU", "Zeta"))
            self.assertEqual((device["kernels"], device["finished_kernels"]), (7, 7))
            self.assertEqual((busy["program"], busy["exited"]), ("caller", True))
            return busy["library"]

        self.add_gpu()
        self.each_loader(check)
        self.env.pop("LD_LIBRARY_PATH", None)
        check(OPENCL_LAYERS=str(BUILD / "tests/liblayer.so"), LAYER_SOUND="1")
        bundled = self.write("opt/app/bundled/libOpenCL.so.1", system_loader().read_bytes())
        self.assertEqual(check(), str(bundled))

    def test_two_loaders_and_a_driver_in_a_loaders_place_are_each_seen(self):
        self.add_gpu()
        vendor = self.install("opt/libvendor.so", CPU, "mock-vendor")
        script = f"""
count = ctypes.c_uint()
for _ in range(6):
    for name in "libOpenCL.so.1", "{vendor}":
        library = ctypes.CDLL(name)
        assert library.clGetPlatformIDs(0, None, ctypes.byref(count)) == 0
        assert hasattr(library, "clSVMAlloc") == (name[0] != "/")
    _ctypes.dlclose(library._handle)"""
        command = ["/usr/bin/python3", "-c", f"import ctypes, _ctypes{script}"]
        self.assertEqual(self.only_process(*command)["count"], 12)

    def test_no_platform_is_not_the_same_as_no_call(self):
        process = self.only_process(self.caller, "list")
        self.assertEqual((process["asked_for_platforms"], process["platforms"]), (True, 0))
        self.assertFalse(self.calls_of(self.caller))
        self.assertIn("unavailable", self.calls_of("/sbin/ldconfig", "--version"))
        opener = f"import ctypes; ctypes.CDLL('{self.add_gpu()}')"
        self.assertEqual(self.calls_of("/usr/bin/python3", "-c", opener), {"unseen": 1})

    def test_a_request_for_what_is_not_there_is_no_failure(self):
        self.add("cpu", CPU)
        process = self.only_process(self.caller, "gpu", "list")
        found = {request["type"]: request["found"] for request in process["requests"]}
        self.assertEqual(found, {0x4: 0, 0xFFFFFFFF: 1})
        self.assertNotIn("failures", process)
        last = {"name": "CL_DEVICE_NAME", "device": 0, "answer": "Sound CPU"}
        self.assertEqual(process["last_queries"], [last])

    def test_a_failure_is_kept_once_with_its_arguments(self):
        self.add_gpu("on clEnqueueNDRangeKernel error -5")
        process = self.only_process(self.caller, *WORK)
        (failure,) = process["failures"]
        self.assertEqual((failure["error"], failure["repeats"]), (-5, 6))
        self.assertIn({"name": "global_work_size[0]", "value": 1}, failure["arguments"])
        self.assertEqual(process["devices"][0]["kernels"], 0)
        limit = int(self.clinfo("--get", "max-work-group-size").out)
        named = {"name": "CL_DEVICE_MAX_WORK_GROUP_SIZE", "value": limit}
        self.assertIn(named, process["devices"][0]["limits"])

    def test_a_kernel_that_nothing_waited_for_has_not_finished(self):
        self.add_gpu()
        (device,) = self.only_process(self.caller, *WORK, "launch", "2")["devices"]
        self.assertEqual((device["kernels"], device["finished_kernels"]), (9, 7))

    def test_the_call_in_which_it_died(self):
        self.add_gpu("on clBuildProgram segfault")
        process = self.only_process(self.caller, *WORK)
        (call,) = process["unfinished"]
        self.assertEqual((call["function"], call["device"]), ("clBuildProgram", 0))
        self.assertNotIn("exited", process)

    def test_a_forked_child_has_a_record_of_its_own(self):
        self.add_gpu()
        parent, child = self.calls_of(self.caller, *WORK, "fork", "launch", "2")["processes"]
        self.assertEqual([each["devices"][0]["kernels"] for each in (parent, child)], [7, 2])
        self.assertEqual([each.get("forked_after_init") for each in (parent, child)], [None, True])
        self.assertNotIn("forked_after_init", self.only_process(self.caller, "fork", *WORK))

    def test_what_finds_no_room_is_counted(self):
        self.add("gpu", driver("Zeta", "Zeta GPU", count=40))
        self.assertTrue(self.only_process(self.caller, "list")["is_cut"])
        calls = self.calls_of(self.caller, "null", "children", "259")
        self.assertEqual(len(calls["processes"]) + calls["unseen"], 260)

    def test_a_program_that_forbids_itself_sockets_lives(self):
        self.add_gpu()
        self.assertTrue(self.only_process(self.caller, *WORK, "sandbox")["exited"])
