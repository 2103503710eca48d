#!/usr/bin/env python3
"""Times clinfo beside the peer, in alternation, and prints the median times and ratios."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
ODROID = (SOURCE / "tests/mock/machines/odroid-xu4.machine").read_text()
POCL = ["libpocl.so.2"]
FOUR = POCL + [
    "libRusticlOpenCL.so.1",
    "libMesaOpenCL.so.1",
    "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
]


def milliseconds(command: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def compare(
    options: argparse.Namespace, title: str, flags: list[str], variables: dict[str, str]
) -> None:
    environment = {**os.environ, **variables}
    commands = [[str(options.build / "clinfo"), *flags], [options.peer, *flags]]
    times: list[list[float]] = [[], []]
    # The first round warms the page cache and the drivers' kernel caches, and is not counted.
    for index in range(options.rounds + 1):
        for which in (index % 2, 1 - index % 2):
            times[which].append(milliseconds(commands[which], environment))
    ours, peers = (statistics.median(each[1:]) for each in times)
    # The two runs of a round are neighbours in time, so their ratio sheds the machine's drift.
    ratio = statistics.median(a / b for a, b in zip(times[0][1:], times[1][1:]))
    print(f"| {title} | {ours:.1f} | {peers:.1f} | {ratio:.2f} |", flush=True)


def vendors(folder: Path, libraries: list[str]) -> dict[str, str]:
    directory = Path(tempfile.mkdtemp(dir=folder))
    for index, library in enumerate(libraries):
        (directory / f"{index}.icd").write_text(library + "\n")
    return {"OCL_ICD_VENDORS": str(directory), "RUSTICL_ENABLE": "llvmpipe"}


def mock(build: Path, folder: Path, devices: int, faults: str = "") -> dict[str, str]:
    library = Path(tempfile.mkdtemp(dir=folder)) / "mock.so"
    shutil.copy(build / "tests/libmock-icd.so", library)
    Path(f"{library}.machine").write_text(f"{faults}\n{ODROID}[copy of device] {devices - 2}\n")
    return vendors(folder, [str(library)])


def peak_mebibytes(build: Path, variables: dict[str, str]) -> float:
    """The larger of the main process and its worker, by GNU time."""
    result = subprocess.run(
        ["/usr/bin/time", "-f", "%M", str(build / "clinfo"), "--raw"],
        env={**os.environ, **variables},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return int(result.stderr.split()[-1]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Release build, with its tests")
    parser.add_argument("--peer", default="/usr/bin/clinfo")
    parser.add_argument("--rounds", type=int, default=101)
    parser.add_argument("--machine", action="store_true", help="only this machine's own drivers")
    options = parser.parse_args()
    print("| Case | Ours, ms | The peer, ms | Ratio |\n|---|---|---|---|")
    if options.machine:
        compare(options, "Full report", [], {})
        compare(options, "`-l`", ["-l"], {})
        return
    with tempfile.TemporaryDirectory() as name:
        folder, build = Path(name), options.build.resolve()
        pocl, four = vendors(folder, POCL), vendors(folder, FOUR)
        compare(options, "PoCL, full report", [], pocl)
        compare(options, "PoCL, `-l`", ["-l"], pocl)
        compare(options, "PoCL, `--prop CL_DEVICE_NAME`", ["--prop", "CL_DEVICE_NAME"], pocl)
        uncached = {**pocl, "POCL_KERNEL_CACHE": "0"}
        compare(options, "The same, with no kernel cache", ["--prop", "CL_DEVICE_NAME"], uncached)
        compare(options, "Four drivers, full report", [], four)
        compare(options, "Four drivers, `-l`", ["-l"], four)
        slow = mock(build, folder, 8, "on clBuildProgram sleep 200")
        compare(options, "Mock, 8 devices that build in 200 ms", [], slow)
        sizes = {count: mock(build, folder, count) for count in (100, 1000)}
        for count, variables in sizes.items():
            compare(options, f"Mock, {count} devices", [], variables)
        compare(options, "Mock, 1000 devices, `--json`", ["--json"], sizes[1000])
        for count, variables in {0: vendors(folder, []), **sizes}.items():
            print(f"Peak memory with {count} devices: {peak_mebibytes(build, variables):.1f} MiB")


if __name__ == "__main__":
    main()
