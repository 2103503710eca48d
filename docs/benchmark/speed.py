#!/usr/bin/env python3
"""Times clinfo beside the peer, jq or itself, in alternation, and prints a table of the ratios."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, Dict, List, NamedTuple

MACHINES = Path(__file__).resolve().parents[2] / "tests/mock/machines"
ODROID = (MACHINES / "odroid-xu4.machine").read_text()
POCL = ["libpocl.so.2"]
FOUR = POCL + [
    "libRusticlOpenCL.so.1",
    "libMesaOpenCL.so.1",
    "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
]
GNU_TIME = "/usr/bin/time"
# Rounds of a case that takes seconds.
FEW_ROUNDS = 5

Variables = Dict[str, str]


class Run(NamedTuple):
    command: List[str]
    variables: Variables
    status: int = 0

    def execute(self, *wrapper: str, stdout: int = subprocess.DEVNULL) -> bytes:
        result = subprocess.run(
            [*wrapper, *self.command], env={**os.environ, **self.variables}, stdout=stdout
        )
        if result.returncode != self.status:
            raise SystemExit(f"{' '.join(self.command[:3])}: status {result.returncode}")
        return result.stdout

    def output(self) -> str:
        return self.execute(stdout=subprocess.PIPE).decode()

    def milliseconds(self) -> float:
        start = time.perf_counter()
        self.execute()
        return (time.perf_counter() - start) * 1000

    def peak_mebibytes(self) -> str:
        """Of the largest of its processes."""
        if not shutil.which(GNU_TIME):
            return "-"
        with tempfile.NamedTemporaryFile() as figures:
            self.execute(GNU_TIME, "-f", "%M", "-o", figures.name)
            return f"{int(figures.read().split()[-1]) / 1024:.1f}"


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path):
        self.clinfo = str(options.clinfo or options.build / "clinfo")
        self.mock_library: Path = options.mock or options.build / "tests/libmock-icd.so"
        self.peer: str = options.peer
        self.rounds: int = options.rounds
        self.folder = folder

    def row(self, title: str, ours: Run, beside: str, other: Run, slow: bool = False) -> None:
        times: List[List[float]] = [[], []]
        # The first round warms the page cache and the drivers' kernel caches, and is not counted.
        for index in range(1 + (min(self.rounds, FEW_ROUNDS) if slow else self.rounds)):
            for which in (index % 2, 1 - index % 2):
                times[which].append((ours, other)[which].milliseconds())
        first, second = (statistics.median(each[1:]) for each in times)
        # The two runs of a round are neighbours in time, so their ratio sheds the machine's drift.
        ratio = statistics.median(a / b for a, b in zip(times[0][1:], times[1][1:]))
        figures = f"{first:.1f} | {beside} | {second:.1f} | {ratio:.2f} | {ours.peak_mebibytes()}"
        print(f"| {title} | {figures} |", flush=True)

    def beside_peer(self, title: str, flags: List[str], variables: Variables) -> None:
        ours, peer = (Run([program, *flags], variables) for program in (self.clinfo, self.peer))
        self.row(title, ours, "the peer", peer)

    def vendors(self, libraries: List[str]) -> Variables:
        directory = Path(tempfile.mkdtemp(dir=self.folder))
        for index, library in enumerate(libraries):
            (directory / f"{index}.icd").write_text(library + "\n")
        return {"OCL_ICD_VENDORS": str(directory), "RUSTICL_ENABLE": "llvmpipe"}

    def mock(self, machine: str) -> str:
        library = Path(tempfile.mkdtemp(dir=self.folder)) / "mock.so"
        shutil.copy(self.mock_library, library)
        Path(f"{library}.machine").write_text(machine)
        return str(library)

    def odroids(self, devices: int, faults: str = "") -> Variables:
        return self.vendors([self.mock(f"{faults}\n{ODROID}[copy of device] {devices - 2}\n")])

    def has_platforms(self, variables: Variables, count: int) -> bool:
        return Run([self.clinfo, "-l"], variables).output().count("Platform #") >= count


def own_drivers(bench: Bench) -> None:
    bench.beside_peer("This machine, full report", [], {})
    bench.beside_peer("This machine, `-l`", ["-l"], {})
    doctor, listing = Run([bench.clinfo, "--doctor"], {}), Run([bench.clinfo], {})
    bench.row("This machine, `--doctor`", doctor, "the listing", listing)


def cpu_drivers(bench: Bench) -> None:
    pocl, four = bench.vendors(POCL), bench.vendors(FOUR)
    if not bench.has_platforms(four, len(FOUR)):
        print("| CPU drivers: skipped, as not all four are installed |")
        return
    name = ["--prop", "CL_DEVICE_NAME"]
    bench.beside_peer("PoCL, full report", [], pocl)
    bench.beside_peer("PoCL, `-l`", ["-l"], pocl)
    bench.beside_peer("PoCL, `--prop CL_DEVICE_NAME`", name, pocl)
    bench.beside_peer("The same, with no kernel cache", name, {**pocl, "POCL_KERNEL_CACHE": "0"})
    bench.beside_peer("Four drivers, full report", [], four)
    bench.beside_peer("Four drivers, `-l`", ["-l"], four)


def many_devices(bench: Bench) -> None:
    slow = bench.odroids(8, "on clBuildProgram sleep 200")
    bench.row(
        "Mock, 8 devices that build in 200 ms",
        Run([bench.clinfo], slow),
        "the peer",
        Run([bench.peer], slow),
        slow=True,
    )
    bench.beside_peer("Mock, 100 devices", [], bench.odroids(100))
    bench.beside_peer("Mock, 1000 devices", [], bench.odroids(1000))
    bench.beside_peer("Mock, 1000 devices, `--json`", ["--json"], bench.odroids(1000))


def many_reports(bench: Bench) -> None:
    """Saved reports of machines with 4 devices that answer every query, each with its own UUID."""
    if not shutil.which("jq"):
        print("| `--compare`: skipped, as jq is not installed |")
        return
    machine = (MACHINES / "complete.machine").read_text() + "[copy of device] 3\n"
    saved = Run([bench.clinfo, "--save", "-"], bench.vendors([bench.mock(machine)])).output()
    for title, kinds in (("in 3 groups", 3), ("that all differ", 1000)):
        files = [bench.folder / f"node{index}.json" for index in range(1000)]
        for index, file in enumerate(files):
            own = re.sub(
                r'(DEVICE_UUID_KHR": ").{8}',
                lambda at: f"{at[1]}{index:04x}{at.start() % 65536:04x}",
                saved,
            )
            file.write_text(
                re.sub(r'(MAX_CLOCK_FREQUENCY": )\d+', rf"\g<1>{1000 + index % kinds}", own)
            )
        names = list(map(str, files))
        ours, jq = Run([bench.clinfo, "--compare", *names], {}, 1), Run(
            ["jq", "-c", ".devices", *names], {}
        )
        bench.row(f"`--compare` of 1000 reports {title}", ours, "`jq -c .devices`", jq, slow=True)


def growth(bench: Bench) -> None:
    """Four times the input takes four times as long, or less, where the time is linear."""

    def diff(count: int) -> Run:
        files = [bench.folder / f"{side}{count}.json" for side in ("old", "new")]
        for file in files:
            online = [{"CL_DEVICE_NAME": f"{file.stem} {index}"} for index in range(count)]
            file.write_text(
                json.dumps(
                    {"platforms": [{"CL_PLATFORM_NAME": "Mock"}], "devices": [{"online": online}]}
                )
            )
        return Run([bench.clinfo, "--diff", *map(str, files)], {}, 1)

    def doctor(count: int) -> Run:
        return Run([bench.clinfo, "--doctor"], bench.vendors([bench.mock(ODROID)] * count))

    bench.row(
        "`--diff` of 16,384 devices that do not match", diff(16384), "4096", diff(4096), slow=True
    )
    bench.row("`--doctor` with 300 duplicate .icd files", doctor(300), "75", doctor(75), slow=True)


def time_to_answer(bench: Bench) -> None:
    """The simulated GPU costs what an H100 does: half for loading, and half for a context."""

    def doctor(variables: Variables, status: int = 0) -> Run:
        return Run([bench.clinfo, "--doctor"], variables, status)

    def row(title: str, ours: Run) -> None:
        listing = Run([bench.clinfo], ours.variables, ours.status)
        bench.row(title, ours, "the listing", listing, slow=True)

    def mock(faults: str) -> Variables:
        library = bench.mock(f"{faults}\n{ODROID.split('[copy of device]')[0]}")
        # With an empty root, this machine's own GPUs and drivers are not diagnosed.
        return {**bench.vendors([library]), "CLINFO_ROOT": tempfile.mkdtemp(dir=bench.folder)}

    costly = mock("on load sleep 140\non clCreateContext sleep 140")
    row("`--doctor`, healthy mock that is slow to load", doctor(costly))
    row("`--doctor`, mock that hangs as it loads", doctor(mock("on load hang"), 1))
    fruitless = mock("on clGetDeviceIDs sleep 2000\non clGetDeviceIDs error -1")
    bench.row(
        "The listing and its hint, mock that finds no device in 2 s",
        Run([bench.clinfo, "-l"], fruitless),
        "the peer",
        Run([bench.peer, "-l"], fruitless),
        slow=True,
    )


CASES: Dict[str, Callable[[Bench], None]] = {
    "cpu": cpu_drivers,
    "devices": many_devices,
    "compare": many_reports,
    "growth": growth,
    "answer": time_to_answer,
    "machine": own_drivers,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "build", type=Path, nargs="?", default=Path("build"), help="a Release build, with its tests"
    )
    parser.add_argument("--clinfo", type=Path, help="in place of the build's")
    parser.add_argument("--mock", type=Path, help="in place of the build's libmock-icd.so")
    parser.add_argument("--peer", default="/usr/bin/clinfo")
    parser.add_argument("--rounds", type=int, default=101)
    parser.add_argument(
        "--cases",
        nargs="+",
        choices=CASES,
        default=[name for name in CASES if name != "machine"],
        help="'machine' is this machine's own drivers, and is not run unless named",
    )
    options = parser.parse_args()
    print(
        "| Case | Ours, ms | Beside | Its ms | Ratio | Our peak, MiB |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in options.cases:
            CASES[name](Bench(options, Path(folder)))


if __name__ == "__main__":
    main()
