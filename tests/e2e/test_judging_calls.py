"""The doctor judges a command by its own calls: real programs on PoCL as a simulated GPU.

With TEST_HEAVY=1, darktable, OpenCV and hashcat run too."""

import os

from applications import system_loader
from harness import CPU, driver
from programs import FFMPEG, GPU, PYTHON, REAL_CPU, ProgramTest

WORK = ["gpu", "build", "launch", "7", "finish"]
OLD = "CL_PLATFORM_VERSION = OpenCL 1.2 simulated"
SMALL = f"""{GPU}CL_DEVICE_VERSION = OpenCL 1.2 simulated
CL_DEVICE_OPENCL_C_VERSION = OpenCL C 1.2
CL_DEVICE_EXTENSIONS = cl_khr_byte_addressable_store
CL_DEVICE_DOUBLE_FP_CONFIG = 0
CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0
CL_DEVICE_MAX_WORK_GROUP_SIZE = 256
CL_DEVICE_MAX_MEM_ALLOC_SIZE = 67108864
CL_DEVICE_GLOBAL_MEM_SIZE = 268435456
CL_DEVICE_IMAGE2D_MAX_WIDTH = 4096
"""
START = """
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
flags = cl.mem_flags.READ_WRITE
buffer = cl.Buffer(context, flags, 4096)
def build(kind="float", options=""):
    source = f"kernel void fill(global {kind} *a) {{ a[0] = 1; /* private words */ }}"
    return cl.Program(context, source).build(options)
def image(order, kind, width=4):
    return cl.Image(context, flags, cl.ImageFormat(order, kind), (width, 4))
"""
ASKING = """
import os, sys
from ctypes import CDLL, byref, c_void_p, create_string_buffer
raw, room = CDLL("libOpenCL.so.1"), create_string_buffer(64)
platforms = pyopencl.get_platforms()
empty, zeta = sorted(platforms, key=lambda each: each.name)
def check(code):
    if code: sys.exit(f"error {code}")
def device(platform, kind=0xFFFFFFFF, checks=True):
    found = c_void_p()
    code = raw.clGetDeviceIDs(c_void_p(platform.int_ptr), c_void_p(kind), 1, byref(found), None)
    check(checks and code)
    return found
def gpu(): return device(zeta)
"""


class _Judging(ProgramTest):
    def diagnose(self, *command, status, options=()):
        """The diagnosis, once the report that it saved has given the same."""
        saved = self.root / "saved.json"
        doctor = ["--doctor", "--json"]
        document = self.clinfo(
            *doctor, "--save", saved, *options, "--", *command, status=status
        ).json
        again = self.clinfo(*doctor, "--from", saved, status=status).json
        for part in "findings", "headline", "health":
            self.assertEqual(again[part], document[part])
        self.assertNotIn("private words", saved.read_text())
        self.keep(saved)
        return document

    def problems(self, document):
        return [each for each in document["findings"] if each["severity"] != "note"]

    def finds(self, command, finding_id, *words, status=1):
        document = self.diagnose(*command, status=status)
        problems = self.problems(document)
        self.assertEqual([each["id"] for each in problems], [finding_id], document["findings"])
        for word in words:
            self.assertIn(word, f"{document['headline']} {problems[0]}")
        return problems[0]

    def works(self, command, headline, **options):
        document = self.diagnose(*command, status=0, **options)
        self.assertRegex(document["headline"], headline)
        own = [each for each in document["findings"] if each["id"].startswith("application-")]
        self.assertEqual((own, self.problems(document), document["health"]), ([], [], "sound"))

    def pyopencl(self, script):
        return self.python("pyopencl as cl", START + script)


class Simulated(_Judging):
    def add_gpu(self, faults=""):
        self.add("gpu", driver("Zeta", "Zeta GPU", faults=faults))

    def test_kernels_that_ran_count_and_the_status_does_not(self):
        self.add_gpu()
        self.works([self.caller, *WORK, "exit", "1"], "^caller ran 7 kernels on Zeta GPU$")

    def test_the_program_is_named_and_not_its_launcher(self):
        self.add_gpu()
        self.works(["env", "X=1", self.caller, *WORK], "^caller ran 7 kernels")
        self.new_machine()
        self.add("cpu", CPU)
        document = self.diagnose("env", "X=1", self.caller, "gpu", status=1)
        self.assertRegex(self.problems(document)[0]["summary"], "^caller asked only")
        failed = document["checked"][document["check_results"].index("failed")]
        self.assertEqual(failed, "caller asked for a GPU, and found none")

    def test_kernels_that_were_only_launched_are_no_pass(self):
        self.add_gpu()
        self.assertEqual(self.diagnose(self.caller, *WORK[:-1], status=0)["health"], "unknown")

    def test_a_tool_that_lists_gets_no_warning_and_no_pass(self):
        self.add_gpu()
        document = self.diagnose(self.caller, "list", status=0)
        self.assertEqual(document["headline"], "caller listed 1 device and used none")
        self.assertEqual((self.problems(document), document["health"]), ([], "unknown"))

    def test_calls_that_cannot_be_seen_are_not_called_absent(self):
        self.add_gpu()
        self.assertIn("made no OpenCL call", self.diagnose("true", status=0)["headline"])
        document = self.diagnose("/sbin/ldconfig", "--version", status=0)
        self.assertIn("could not be seen", document["headline"])
        self.assertNotIn("never tried", str([each["summary"] for each in document["findings"]]))

    def test_asking_only_for_a_gpu_where_there_is_none(self):
        self.add("cpu", CPU)
        words = "asked for a GPU, and found none", "Sound CPU", "no GPU hardware"
        self.finds([self.caller, "gpu", "exit", "0"], "application-wants-gpu", *words)
        self.works([self.caller, "gpu", "any", *WORK[1:]], "ran 7 kernels on Sound CPU")

    def test_taking_the_cpu_though_a_gpu_works_and_the_fix(self):
        self.add_gpu()
        self.add("cpu", CPU)
        command = [self.caller, "list", "last", *WORK[1:]]
        headline = "used the CPU, though a GPU works"
        finding = self.finds(command, "application-uses-cpu", headline, status=0)
        (fix,) = finding["fix"]["commands"]
        self.works(command, "on Zeta GPU", options=fix.split()[1:3])
        self.works(command, "^caller ran 7 kernels on Sound", options=["--select", "type=cpu"])
        unmatched = self.clinfo("--doctor", "-d", "5:0", "--", "echo", "ran", status=1)
        self.assertEqual(unmatched.out, "")

    def test_a_requirement_needs_a_device_that_it_was_given(self):
        self.add_gpu()
        self.add("cpu", CPU)
        for kind, status in ("gpu", 0), ("cpu", 1):
            options = ["--doctor", "--require", f"type={kind}"]
            self.clinfo(*options, "--", self.caller, *WORK, status=status)

    def test_a_device_that_fails_for_everyone_is_one_finding(self):
        self.add_gpu("on clBuildProgram error -11")
        self.finds([self.caller, *WORK], "kernel-build-fails")

    def test_a_script_that_also_lists_the_devices(self):
        self.add("cpu", CPU)
        self.need("/usr/bin/clinfo")
        command = ["sh", "-c", f"/usr/bin/clinfo -l; {self.caller} gpu; /usr/bin/clinfo -l"]
        self.finds(command, "application-wants-gpu")

    def test_a_loader_that_lacks_a_function_that_it_is_linked_to(self):
        self.add_gpu()
        old = system_loader().read_bytes().replace(b"\0clFinish\0", b"\0clFinisz\0")
        self.write("opt/app/bundled/libOpenCL.so.1", old)
        finding = self.finds([self.caller, *WORK], "application-own-loader", "needs clFinish")
        self.assertIn("LD_PRELOAD", str(finding["fix"]["commands"]))

    def test_a_second_gpu_that_it_leaves_idle_is_a_note(self):
        self.add_gpu()
        self.add("other", driver("Eta", "Eta GPU"))
        document = self.diagnose(self.caller, *WORK, status=0)
        (note,) = [each for each in document["findings"] if each["id"] == "application-other-gpu"]
        self.assertEqual(self.problems(document), [])
        idle = note["summary"].split("none on ")[1]
        self.works(
            [self.caller, *WORK], f"on {idle}", options=note["fix"]["commands"][0].split()[1:3]
        )


class Questions(_Judging):
    """Programs that stop at a search or a query, and programs that only seem to."""

    def setUp(self):
        super().setUp()
        self.add("gpu", driver("Zeta", "Zeta GPU"))
        self.add("empty", driver("Empty", "", faults="on clGetDeviceIDs error -1"))

    def program(self, script):
        return self.python("pyopencl", ASKING + script)

    def test_a_platform_with_no_device(self):
        for script in "device(empty)", "gpu(); device(empty)":
            command = self.program(script)
            words = "the platform Empty has none", "clinfo -d"
            self.each_loader(lambda: self.finds(command, "application-uses-no-device", *words))

    def test_one_that_it_only_passes_by(self):
        script = "gpu(); empty.get_devices(); sys.exit('cannot open input-1.txt')"
        document = self.diagnose(*self.program(script), status=0)
        self.assertEqual(self.problems(document), [])
        self.assertIn("it complained: cannot open input-1.txt", str(document["findings"]))
        redacted = self.clinfo("--doctor", "--json", "--redact", "--", *self.program(script))
        self.assertNotIn("input-1", redacted.out)

    def test_going_on_with_the_device_that_it_did_not_get(self):
        script = (
            "raw.clCreateContext(None, 1, byref(device(empty, 4, checks=False)), None, None, None)"
        )
        self.finds(self.program(script), "application-wants-gpu", "Empty has none")

    def test_words_that_are_no_giving_up(self):
        for script in (
            "gpu(); print('device 0, fp16: not supported')",
            "pyopencl.CommandQueue(pyopencl.Context(zeta.get_devices()));"
            "print('QSV to OpenCL mapping not usable.'); sys.exit('/in.mp4: No such file')",
        ):
            with self.subTest(script):
                self.assertEqual(self.problems(self.diagnose(*self.program(script), status=0)), [])
        self.finds(self.program("gpu(); print('OpenCL: disabled')"), "application-uses-no-device")

    def test_a_context_with_no_platform(self):
        self.add("gpu", driver("Zeta", "Zeta GPU", faults="on clCreateContextFromType error -32"))
        script = "exit(not cl.clCreateContextFromType(None, P(2**32 - 1), None, None, None))"
        start = "from ctypes import CDLL, c_void_p as P; cl = CDLL('libOpenCL.so.1')"
        command = [PYTHON, "-c", f"{start}; {script}"]

        def check():
            finding = self.finds(command, "application-uses-no-device", "named no platform")
            self.assertIn("CL_CONTEXT_PLATFORM", str(finding["fix"]))
            self.clinfo(*finding["fix"]["commands"][0].split()[1:4], *command, status=0)

        self.each_loader(check)

    def test_a_loader_that_it_has_and_never_asks(self):
        script = "from ctypes import CDLL; CDLL('libOpenCL.so.1'); print('gpu --disable-x')"
        findings = str(self.diagnose(PYTHON, "-c", script, status=0)["findings"])
        self.assertIn("an option or a setting", findings)
        self.assertNotRegex(findings, "was built with|--disable-x")

    def test_a_type_that_is_not_there(self):
        self.finds(self.program("device(zeta, 2)"), "application-uses-no-device", "only for a CPU")

    def test_a_query_at_which_it_stops(self):
        cases = {
            "check(raw.clGetDeviceInfo(gpu(), 0x102B, 2, room, None))": "bytes for an answer of 9",
            "check(raw.clGetDeviceInfo(gpu(), 0x4000, 4, room, None))": "cl_nv_device_attribute",
            "gpu(); raw.clGetExtensionFunctionAddress(b'clNo') or os.abort()": "clNo returned NULL",
        }
        for script, words in cases.items():
            with self.subTest(script):
                self.finds(self.program(script), "application-call-fails", words)

    def test_a_query_that_it_gets_past(self):
        script = "raw.clGetDeviceInfo(gpu(), 0x4000, 4, room, None); gpu(); check(-1)"
        self.assertEqual(self.problems(self.diagnose(*self.program(script), status=0)), [])

    def test_a_variable_of_its_own_that_chooses(self):
        self.env["APP_OPENCL_DEVICE"] = "disabled"
        command = self.program("")
        self.finds(command, "application-uses-no-device", "APP_OPENCL_DEVICE=disabled", status=0)

    def test_a_name_that_it_seeks_although_it_has_a_loader(self):
        script = "from ctypes import CDLL; CDLL('libOpenCL.so.1'); CDLL('libOpenCL.so.7')"
        self.finds([PYTHON, "-c", script], "application-loader-not-found", "libOpenCL.so.7")


class Lacks(_Judging):
    """What a program says or calls, set beside what its device lacks."""

    def setUp(self):
        super().setUp()
        self.forward(f"{SMALL}CL_DEVICE_IMAGE_SUPPORT = 0", REAL_CPU)

    def test_its_words_name_the_lack(self):
        cases = {
            "the driver doesn't provide image support, skipping": "has no images",
            "Not enough allocatable device memory": "a smaller input",
            "device does not support double precision": "lacks cl_khr_fp64",
        }
        for line, words in cases.items():
            with self.subTest(line):
                command = self.pyopencl(f"exit({line!r})")
                self.finds(command, "application-uses-no-device", words, "run it on Plain CPU")
        command = self.pyopencl("exit('cannot open image a.png')")
        self.assertNotIn("run it on", str(self.diagnose(*command, status=0)["findings"]))

    def test_it_makes_a_queue_and_falls_back(self):
        script = """cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[1:]))
print("this device is not supported (GPUs only), switching to CPU")"""
        words = "Plain CPU is no GPU", "clinfo -d 0:0"
        command = self.python("pyopencl as cl", script)
        self.finds(command, "application-uses-no-device", *words, status=0)

    def test_it_gives_no_reason_and_had_two_types_to_choose_from(self):
        script = "cl.get_platforms()[0].get_devices(); exit('No devices left.')"
        words = "takes a CPU only", "clinfo -d 0:1"
        self.finds(self.python("pyopencl as cl", script), "application-uses-no-device", *words)

    def test_sharing_with_opengl_and_spir_v(self):
        start = """from ctypes import CDLL, byref, c_int, c_void_p as P
raw, code = CDLL("libOpenCL.so.1"), c_int()
"""
        cases = {
            "raw.clCreateFromGLBuffer(P(context.int_ptr), P(1), 1, byref(code))": "cl_khr_gl_shar",
            "raw.clCreateProgramWithIL(P(context.int_ptr), b'12', P(2), byref(code))": "no SPIR-V",
        }
        for call, words in cases.items():
            with self.machine(words):
                gpu = f"{GPU}CL_DEVICE_EXTENSIONS = cl_khr_fp64\nCL_DEVICE_IL_VERSION = raw 00"
                self.forward(gpu)
                command = self.pyopencl(f"{start}{call}\nexit(code.value)")
                (finding,) = self.problems(self.diagnose(*command, status=1))
                self.assertIn(words, finding["summary"])


class PyOpenCL(_Judging):
    def setUp(self):
        super().setUp()
        self.forward(SMALL, REAL_CPU, platform=OLD)

    def test_a_work_group_that_is_too_large(self):
        command = self.pyopencl("build().fill(queue, (144, 4), (144, 4), buffer)")
        words = "clEnqueueNDRangeKernel for the kernel fill", "144 x 4 is 576", "is 256"
        self.each_loader(lambda: self.finds(command, "application-call-fails", *words))

    def test_one_that_it_recovers_from(self):
        script = """
for size in 512, 256:
    try:
        build().fill(queue, (512,), (size,), buffer).wait()
    except cl.LogicError:
        pass"""
        self.works(self.pyopencl(script), "ran 1 kernel on Simulated GPU")

    def test_double_without_fp64_and_the_device_that_has_it(self):
        command = self.pyopencl('build("double").fill(queue, (1,), None, buffer).wait()')
        words = "use of type 'double'", "need cl_khr_fp64", "Plain CPU"
        finding = self.finds(command, "application-build-fails", *words)
        (fix,) = finding["fix"]["commands"]
        self.works(command, "on Plain CPU", options=fix.split()[1:3])
        redacted = self.clinfo("--doctor", "--json", "--redact", "--", *command, status=1)
        self.assertNotRegex(redacted.out, "use of type|pyopencl/cl")

    def test_a_build_that_it_does_without_and_one_that_it_repeats(self):
        script = """
try:
    cl.Program(context, "kernel void %s(global double *a) {}").build()
except cl.Error as error:
    print(error)
build().fill(queue, (1,), None, buffer).wait()"""
        self.works(self.pyopencl(script % "fill"), "ran 1 kernel")
        self.finds(self.pyopencl(script % "blur"), "application-build-fails", "fp64", status=0)

    def test_giving_up_after_a_kernel_and_not_before_one(self):
        says = 'print("not enough device memory", flush=True)\n'
        runs = "build().fill(queue, (1,), None, buffer).wait()\n"
        self.works(self.pyopencl(f"{says}{runs}exit(1)"), "ran 1 kernel")
        words = "not enough device memory", "256MiB of memory"
        self.finds(self.pyopencl(f"{runs}{says}exit(1)"), "application-failed", *words, status=0)

    def test_what_a_build_lacks(self):
        cases = {
            "#include <absent.h>": "a file that they include",
            "kernel void k() { amd_bfm(1, 1); }": "cl_amd_media_ops",
        }
        for source, words in cases.items():
            with self.subTest(source):
                command = self.pyopencl(f"cl.Program(context, '{source}').build()")
                self.finds(command, "application-build-fails", words)

    def test_each_argument_is_set_beside_its_limit(self):
        cases = {
            "cl.Buffer(context, flags, 67108865)": "is 67108865 bytes .* is 67108864",
            "buffer.get_sub_region(3, 8)": "origin is 3, .*ALIGN",
            "buffer.get_sub_region(0, 5000)": "5000 bytes .* has 4096",
            "image(0x10B5, 0x10DE, 5000)": "image_width is 5000, .* is 4096",
            "image(0x10B4, 0x10D4)": "CL_RGB, CL_UNORM_SHORT_565",
            "build().fill(queue, (10,), (4,), buffer)": "is 10, which is no multiple .* 4",
            "build().fill.set_arg(2, buffer)": "arg_index is 2, and the kernel takes 1",
        }
        for script, summary in cases.items():
            with self.subTest(script):
                finding = self.finds(self.pyopencl(script), "application-call-fails")
                self.assertRegex(finding["summary"], summary)

    def test_a_call_that_is_newer_than_the_driver(self):
        script = """import ctypes
handles = [ctypes.c_void_p(each.int_ptr) for each in (context, context.devices[0])]
ctypes.CDLL("libOpenCL.so.1").clCreateCommandQueueWithProperties(*handles, None, None)"""
        words = "crashed in clCreateCommandQueueWithProperties", "OpenCL 2.0", "has OpenCL 1.2"
        self.finds(self.pyopencl(script), "application-dies-in-call", *words)

    def test_a_call_that_never_returns(self):
        script = "import signal; event = cl.UserEvent(context); signal.alarm(4); event.wait()"
        self.finds(self.pyopencl(script), "application-hangs-in-call", "in clWaitForEvents")

    def test_a_child_that_hangs_after_a_fork(self):
        script = """import os, signal
if not os.fork():
    signal.alarm(4)
    cl.enqueue_copy(queue, buffer, b"data")
exit(os.wait()[1])"""
        self.finds(self.pyopencl(script), "application-hangs-in-call", "before it forked")

    def test_a_device_that_it_turns_down(self):
        script = """
if cl.get_platforms()[0].get_devices()[0].global_mem_size < 2**30:
    print("the device has insufficient memory, so the work goes to the CPU")"""
        words = "listed 2 devices and used none", "GLOBAL_MEM_SIZE: 268435456", "insufficient"
        self.finds(self.python("pyopencl as cl", script), "application-uses-no-device", *words)


class Tools(_Judging):
    def test_ffmpeg_will_not_choose_until_it_is_shown_one_device(self):
        self.need("ffmpeg")
        self.forward(GPU, REAL_CPU)
        finding = self.finds(FFMPEG, "application-must-choose", "More than one matching device")
        (fix,) = finding["fix"]["commands"]
        self.works(FFMPEG, r"ran \d+ kernels on Simulated GPU", options=fix.split()[1:3])

    def test_clpeak(self):
        self.need("clpeak")
        self.forward(GPU)
        self.works(["clpeak", "--kernel-latency"], r"ran \d+ kernels on Simulated GPU")

    def test_the_peer_only_lists(self):
        self.need("/usr/bin/clinfo")
        self.forward(SMALL, platform=OLD)
        self.each_loader(
            lambda: self.assertEqual(self.problems(self.diagnose("/usr/bin/clinfo", status=0)), [])
        )


class Heavy(_Judging):
    def setUp(self):
        if not os.environ.get("TEST_HEAVY"):
            self.skipTest("TEST_HEAVY is not set")
        super().setUp()

    def test_darktable_turns_down_a_small_device(self):
        self.need("darktable-cltest")
        self.forward(SMALL, REAL_CPU)
        words = "insufficient global memory", "CL_DEVICE_GLOBAL_MEM_SIZE: 268435456"
        self.finds(["darktable-cltest"], "application-uses-no-device", *words)

    def test_opencv_asks_only_for_a_gpu(self):
        command = self.python("cv2", "cv2.blur(cv2.UMat(9, 9, cv2.CV_8U), (3, 3)).get()")
        self.forward(REAL_CPU)
        self.finds(command, "application-wants-gpu", "Plain CPU")

    def test_hashcat_works_and_finds_nothing(self):
        self.need("hashcat")
        self.forward(GPU)
        self.env["POCL_MEMORY_LIMIT"] = "4"
        command = ["hashcat", "--force", "-O", "-m0", "-a3", "0" * 31 + "1", "?d?d"]
        self.works(command, r"ran \d+ kernels on Simulated GPU")
