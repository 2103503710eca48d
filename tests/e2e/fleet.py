"""Fleets of simulated machines, as files."""

import copy
import json

from harness import BUILD, ODROID, MachineTest

CARD = """CL_DEVICE_NAME = Simulated GPU  80GB
CL_DRIVER_VERSION = {driver}
CL_DEVICE_EXTENSIONS = cl_khr_fp64 cl_khr_device_uuid cl_khr_pci_bus_info
CL_DRIVER_UUID = {node:032x}
CL_DEVICE_LUID_VALID = 0
CL_DEVICE_LUID = 0000000000000000
CL_DEVICE_NODE_MASK = 0
"""
BENCH = {"fp32": (50000.0, "GFLOPS"), "launch-latency": (5.0, "us"), "math-chain": (2.0, "ms")}


def node(number=1, gpus=8, driver="550.54", every="", last=""):
    """A machine file whose cards have UUIDs and bus addresses of their own."""
    cards = [
        f"CL_DEVICE_UUID = {number:016x}{gpu + 1:016x}\n"
        f"CL_DEVICE_PCI_BUS_INFO_KHR = 0 {(number + gpu) % 256} 0 0\n"
        for gpu in range(gpus)
    ]
    start = ODROID.split("[copy of device]")[0] + CARD.format(driver=driver, node=number) + every
    return start + "[copy of device]\n".join(cards) + last


def devices(report):
    return [device for platform in report["devices"] for device in platform["online"]]


def edited(report, **values):
    """A copy in which every device has these values."""
    report = copy.deepcopy(report)
    for device in devices(report):
        device.update(values)
    return report


def with_results(report, key, results_for):
    """A copy in which device N of the first platform has the results results_for(N)."""
    entries = [
        {"platform": 0, "device": index, "name": "", "passed": True, "results": results_for(index)}
        for index in range(len(devices(report)))
    ]
    return {**report, key: {"time": "2026-01-02T03:04:05Z", "passed": True, "devices": entries}}


def with_bench(report, speed=lambda device, task: 1):
    def results_for(device):
        return [
            {
                "id": task,
                "status": "passed",
                "unit": unit,
                "value": value * speed(device, task) ** (-1 if unit in ("us", "ms") else 1),
            }
            for task, (value, unit) in BENCH.items()
        ]

    return with_results(report, "bench", results_for)


def with_self_test(report, failing_device=None):
    def results_for(device):
        status = "failed" if device == failing_device else "passed"
        return [{"id": "sgemm", "status": status, "detail": "element 3 is wrong"}]

    return with_results(report, "self_test", results_for)


class FleetTest(MachineTest):
    def set_up(self, *machines):
        """Puts these drivers at the same paths as the ones before, as on a fleet's next node."""
        for icd in self.root.glob("etc/OpenCL/vendors/*"):
            icd.unlink()
        for index, machine in enumerate(machines):
            self.add(f"driver{index}", machine)
        self.env["PATH"] = f"{BUILD}:{self.env['PATH']}"

    def report(self, *machines):
        self.set_up(*machines)
        return json.loads(self.clinfo("--save", "-", status=None).out)

    def file(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (self.folder / name).write_text(text)
        return name

    def files(self, **contents):
        return [self.file(name, content) for name, content in contents.items()]

    def groups(self, *arguments, status=None):
        result = self.clinfo("--compare", *arguments, "--json", status=status)
        groups = [group["files"] for group in result.json["comparison"]["groups"]]
        if status is None:
            self.assertEqual(result.status, not result.json["comparison"]["alike"], result.err)
            self.assertTrue(result.status or len(groups) == 1)
        return groups
