"""The ODROID-XU4's driver as Hardkernel lays it out, with the mock for libmali.so."""

import shutil
import struct

MULTIARCH = "usr/lib/arm-linux-gnueabihf"


def lay_out_mali(root, libraries, machine):
    """Returns the driver's folder. There is no .icd file, and no udev rule."""
    folder = root / MULTIARCH / "mali-egl"
    folder.mkdir(parents=True)
    shutil.copy(libraries / "libmock-vendor.so", folder / "libmali.so")
    (folder / "libmali.so.machine").write_text(machine)
    shutil.copy(libraries / "libmali-stub.so", folder / "libOpenCL.so")
    for name in ("libOpenCL.so.1", "libOpenCL.so.1.1"):
        (folder / name).symlink_to("libOpenCL.so")
    (folder.parent / "libOpenCL.so").symlink_to("mali-egl/libmali.so")
    # It sorts after the system's own file, so ocl-icd comes first where it is installed.
    configuration = root / "etc/ld.so.conf.d/arm-linux-gnueabihf_EGL.conf"
    configuration.parent.mkdir(parents=True, exist_ok=True)
    configuration.write_text(f"/{MULTIARCH}/mali-egl\n")
    return folder


def write_linker_cache(root):
    """The entry for libmali.so that the board's ldconfig would write."""
    name, path = b"libmali.so\0", f"/{MULTIARCH}/mali-egl/libmali.so\0".encode()
    strings, hard_float_library = 72, 0x903
    header = struct.pack("<20sII20x", b"glibc-ld.so.cache1.1", 1, len(name + path))
    entry = struct.pack("<III12x", hard_float_library, strings, strings + len(name))
    (root / "etc/ld.so.cache").write_bytes(header + entry + name + path)
