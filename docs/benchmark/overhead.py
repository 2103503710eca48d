#!/usr/bin/env python3
"""Times jobs alone and under `clinfo --doctor --`, in alternation, and prints a table.

Each job times itself, so the diagnosis that follows it is not counted."""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import List

JOB_SOURCE = Path(__file__).with_name("watched_job.c")
STARTS = (
    "a=$EPOCHREALTIME; for ((i = 0; i < 1000; i++)); do /bin/true; done; "
    "echo $((${EPOCHREALTIME/[.,]} - ${a/[.,]}))e-3"
)


def figure(command: List[str]) -> float:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    return float(result.stdout.split("\n")[0])


def row(options: argparse.Namespace, title: str, job: List[str]) -> None:
    commands = [job, [str(options.clinfo), "--doctor", "--", *job]]
    figures: List[List[float]] = [[], []]
    for index in range(options.rounds):
        for which in (index % 2, 1 - index % 2):
            figures[which].append(figure(commands[which]))
    alone, watched = (statistics.median(each) for each in figures)
    ratio = statistics.median(b / a for a, b in zip(*figures))
    print(f"| {title} | {alone:.2f} | {watched:.2f} | {ratio:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clinfo", type=Path, nargs="?", default=Path("build/clinfo"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=5, help="of each busy job")
    parser.add_argument("--job", help=f"{JOB_SOURCE.name}, built already")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        job = options.job or f"{folder}/job"
        if not options.job:
            compiler = [os.environ.get("CC", "cc"), "-O2", "-pthread"]
            subprocess.run([*compiler, JOB_SOURCE, "-o", job, "-l:libOpenCL.so.1"], check=True)
        print("| Job | Alone | Watched | Ratio |\n|---|---|---|---|")
        row(options, "A call of `clSetKernelArg`, ns", [job, "call"])
        row(options, "A launch and its wait, µs", [job, "launch"])
        for threads, when in (1, "first"), (8, "first"), (8, "last"), (8, "never"):
            sample = 500_000
            seconds = figure([job, "busy", str(threads), str(sample), "never"])
            calls = int(sample * options.seconds / seconds)
            title = f"System calls in {threads} thread{'s' * (threads > 1)}, OpenCL {when}, s"
            row(options, title, [job, "busy", str(threads), str(calls), when])
        row(options, "A script starts `/bin/true`, µs", ["bash", "-c", STARTS])


if __name__ == "__main__":
    main()
