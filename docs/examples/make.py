#!/usr/bin/env python3
"""Remakes the example reports of the simulated ODROID-XU4, after `tools/dist-check linux-armhf`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests/e2e"))
from odroid import MULTIARCH, lay_out_mali, write_linker_cache  # type: ignore  # noqa: E402

BUILD = HERE.parents[1] / "build-dist/linux-armhf"
SYSROOT = HERE.parents[1] / "build-dist/debian-armhf"
GPU = "sys/bus/platform/devices/11800000.mali"
FILES = {
    "etc/os-release": 'PRETTY_NAME="Ubuntu 18.04 LTS"\nID=ubuntu\n',
    "proc/device-tree/model": "ODROID-XU4 (simulated)",
    "proc/sys/kernel/osrelease": "4.14",
    f"{GPU}/of_node/compatible": "arm,malit6xx",
    "dev/mali0": "",
    "usr/bin/sudo": "",
}


def clinfo(root: Path, *arguments: str) -> str:
    command = ["/usr/bin/qemu-arm", "-L", str(root), str(BUILD / "clinfo"), *arguments]
    return subprocess.check_output(command, env={"CLINFO_ROOT": str(root)}, text=True)


def save(root: Path, name: str) -> None:
    report = json.loads(clinfo(root, "--save", "-", "--redact").replace(str(root), ""))
    (HERE / name).write_text(json.dumps(report, indent=1) + "\n")


def main() -> None:
    # Under qemu, the 32-bit loader can read a directory on tmpfs, and not one on ext4.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        root = Path(folder)
        machine = HERE.parents[1] / "tests/mock/machines/odroid-xu4.machine"
        lay_out_mali(root, BUILD / "tests", machine.read_text())
        write_linker_cache(root)
        (root / "lib").symlink_to(SYSROOT / "lib")
        loader = Path(MULTIARCH, "libOpenCL.so.1")
        (root / loader).write_bytes((SYSROOT / loader).read_bytes())
        for path, content in FILES.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(content)
        (root / "usr/bin/sudo").chmod(0o755)
        (root / GPU / "driver").symlink_to("mali")
        save(root, "odroid-xu4-unregistered.json")
        clinfo(root, "--fix", "--yes")
        save(root, "odroid-xu4.json")


if __name__ == "__main__":
    main()
