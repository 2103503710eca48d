"""The doctor's note on a device whose answers on fp16 or fp64 contradict each other."""

import re

from doctor import DoctorTest
from harness import driver


class Precisions(DoctorTest):
    def notes(self, answers):
        """The findings of the live machine, which its pasted listing must give too."""
        self.add("gpu", driver("Platform", "GPU", more=f"[device 0]\n{answers}"))
        listing = self.clinfo().out.encode()
        pasted = self.clinfo("--doctor", "--json", "--from", "-", stdin=listing).json["findings"]
        live = self.findings()
        self.assertEqual([each for each in pasted if each["id"].startswith("device-")], live)
        self.assertLessEqual({each["severity"] for each in live}, {"note"})
        return "\n".join(line for each in live for line in each["evidence"])

    def test_each_side(self):
        version = "CL_DEVICE_VERSION = OpenCL 3.0\nCL_DEVICE_OPENCL_C_FEATURES = "
        for answers, said in {
            "CL_DEVICE_HALF_FP_CONFIG = 0": "fp16 is listed, but CL_DEVICE_HALF_FP_CONFIG is 0$",
            "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0": "fp64 is listed, but .*_DOUBLE is 0$",
            "CL_DEVICE_EXTENSIONS = cl_khr_fp16": "DOUBLE is not 0, but cl_khr_fp64 is not listed$",
            f"{version}__opencl_c_images:3.0.0": "but __opencl_c_fp64 is not listed$",
            f"{version}__opencl_c_fp64:3.0.0": "^$",
            "CL_DEVICE_EXTENSIONS = cl_khr_fp16 cl_amd_fp64": "^$",
        }.items():
            with self.machine(answers):
                self.assertRegex(self.notes(answers), said)

    def test_a_paste_that_lacks_a_side_gets_no_note(self):
        self.add("gpu", driver("Platform", "GPU"))
        listing = self.clinfo().out
        cut = listing[: re.search(r"Device Extensions.*?cl_khr_3d_image_writes", listing).end()]
        findings = self.clinfo("--doctor", "--json", "--from", "-", stdin=cut.encode()).json
        self.assertNotIn("device-contradicts-itself", [each["id"] for each in findings["findings"]])
