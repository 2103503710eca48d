#!/usr/bin/env python3
"""Lists each platform's vendor, and each device's name, address bits and extensions."""

import json
import subprocess
import sys

# Status 1 means that a driver failed. The report is still whole, and stderr says which.
clinfo = subprocess.run(["clinfo", "--json"], stdout=subprocess.PIPE)
if clinfo.returncode not in (0, 1):
    sys.exit(clinfo.returncode)
report = json.loads(clinfo.stdout)

for platform, devices in zip(report["platforms"], report["devices"]):
    print(f"{platform['CL_PLATFORM_NAME']}, by {platform['CL_PLATFORM_VENDOR']}")
    for device in devices["online"]:
        print(f"  {device['CL_DEVICE_NAME']}, {device['CL_DEVICE_ADDRESS_BITS']} address bits")
        for extension in (device["CL_DEVICE_EXTENSIONS"] or "").split():
            print(f"    {extension}")
sys.exit(clinfo.returncode)
