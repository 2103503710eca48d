"""Real programs, and real PoCL presented as a simulated GPU with other limits."""

import glob
import os
import shutil

from harness import BUILD, EMULATOR, REAL, VENDORS, MachineTest

PYTHON = "/usr/bin/python3"
FFMPEG = ["ffmpeg", "-nostdin", "-hide_banner", "-init_hw_device", "opencl=o"]
FFMPEG += ["-filter_hw_device", "o", "-f", "lavfi", "-i", "testsrc=size=64x64:duration=0.2"]
FFMPEG += ["-vf", "format=rgba,hwupload,avgblur_opencl,hwdownload,format=rgba", "-f", "null", "-"]
GPU = "CL_DEVICE_NAME = Simulated GPU\nCL_DEVICE_TYPE = 0x4\n"
REAL_CPU = "CL_DEVICE_NAME = Plain CPU\n"


class ProgramTest(MachineTest):
    def setUp(self):
        if EMULATOR or not (BUILD / "tests/caller").exists():
            self.skipTest("it takes Linux, and no emulator, to put a library into a program")
        super().setUp()

    def new_machine(self, name="root"):
        super().new_machine(name)
        self.env["OCL_ICD_VENDORS"] = f"{self.make_directory(VENDORS)}/"
        self.caller = self.write("opt/app/caller", (BUILD / "tests/caller").read_bytes())
        self.caller.chmod(0o755)

    def forward(self, *devices, platform=""):
        """Registers PoCL with one device for each text, which has the answers that differ."""
        found = glob.glob(REAL["pocl"])
        if not found:
            self.skipTest("PoCL is not installed")
        sections = "".join(f"[device]\n{device}\n" for device in devices)
        machine = f"[platform]\nCL_PLATFORM_NAME = Forwarded\n{platform}\n{sections}"
        library = self.add("forwarded", machine, build="forwarding-driver")
        os.symlink(found[0], f"{library}.inner")
        self.env["POCL_DEVICES"] = " ".join(["pthread"] * len(devices))
        self.env["POCL_MEMORY_LIMIT"] = "2"
        # A compile takes a second, so the tests share their results.
        self.env["POCL_CACHE_DIR"] = str(BUILD / "tests/pocl-cache")
        self.env["PYOPENCL_NO_CACHE"] = "1"
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"

    def need(self, program):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")

    def python(self, module, script):
        """The words that run the script, once it has imported the module."""
        if not glob.glob(f"/usr/lib/python3/dist-packages/{module.split()[0]}*"):
            self.skipTest(f"Python lacks {module}")
        return [PYTHON, self.write("opt/app/script.py", f"import {module}\n{script}\n")]

    def each_loader(self, check):
        with self.subTest("the system's loader"):
            check()
        with self.subTest("a loader with no layers"):
            self.use_khronos_loader()
            check()
