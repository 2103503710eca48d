#!/usr/bin/python3
"""Remakes the README's picture from a simulated fleet, with build/clinfo and Chromium."""

import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[1] / "tests/e2e"))
fleet, browser = import_module("fleet"), import_module("browser")
ODD = {7: {"driver": "535.104"}, 19: {"gpus": 7}}


def main() -> None:
    machine = fleet.FleetTest()
    machine.setUp()
    files = []
    for number in range(1, 30):
        report = machine.report(fleet.node(number, **ODD.get(number, {})))
        report["host"]["hostname"] = f"node{number:02}"
        files.append(machine.file(f"{number}.json", report))
    page = machine.folder / "fleet.html"
    page.write_text(machine.clinfo("--compare", *files, "--html", status=1).out)
    with browser.Browser(machine.folder / "profile") as chromium:
        chromium.open(page)
        chromium.look(width=1000, height=640)
        (HERE / "comparison.png").write_bytes(chromium.screenshot())
    machine.doCleanups()


if __name__ == "__main__":
    main()
