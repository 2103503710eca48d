"""Every way in which our output differs from the peer's on purpose (docs/compatibility.md).

Each function takes those differences, and no others, out of an output.
"""

import json
import re

from harness import without_handles

# Rows that Debian 12's peer (3.0.23) lacks, shows under the wrong extension's name, or (the major
# half of AMD's graphics IP) leaves out for offline devices.
ADDED_KEYS = re.compile(
    "CL_PLATFORM_(UNLOADABLE|COMMAND_BUFFER|SVM_TYPE)|CL_DEVICE_(PLATFORM$|PARENT_DEVICE"
    "|PARTITION_TYPE$|PARTITION_STYLE|REFERENCE_COUNT|KERNEL_CLOCK|INTEGER_DOT|SVM_TYPE|SPIRV"
    "|COMMAND_BUFFER_(SUPPORTED|NUM_SYNC|SYNC)|MUTABLE|MAX_HOST_|.*(_IMG|_FP_ATOMIC_.*)$"
    "|.*ASSUME_LINEAR|GFXIP_MAJOR)"
)
ADDED_LABELS = re.compile(
    " +(Platform (Unloadable|Command buffer|SVM type)|Device Platform handle|Parent device"
    "|Partition (type|style)|Reference count|Kernel clock|Integer dot|4x8bit|SVM type|SPIR-V "
    "|(Number of s|S)ync devices|Mutable dispatch|Max host (read|write)|.*with work-group prot"
    "|.*\\(IMG\\)|External memory assume)"
)
# These have Yes or No lines under them.
ADDED_TABLES = re.compile(
    r"(?m)^ +(\S+ Floating-point atomic capabilities|Supported queue properties for command).*\n"
    r"(    ((Global|Local) (Load|Add|Min)|Out-of-order|Profiling).*\n)*"
)

# Values that the peer gets wrong. test_listing.py holds ours to the right ones.
CORRECTED_KEYS = re.compile(
    "CL_DEVICE_(QUEUE_FAMILY_PROPERTIES_INTEL|LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD"
    "|MAX_ATOMIC_COUNTERS_EXT)"
)
CORRECTED_LABELS = re.compile(
    " +(Max planar YUV|Local memory size per CU|Max number of atomic counters|Capabilities  )"
)

# It reads this 32-bit value as 64 bits, the upper half of which is left from an earlier query.
STALE_HALF = re.compile(
    r"((?:(?:BASE_ADDRESS|PITCH)_ALIGNMENT\"? :?|alignment for 2D image buffers) +)(\d+)"
)

# The peer names its own function and line; we name the query and the error.
ERROR = re.compile(r"<[^<>]* : error (-\d+)>")


def is_dropped(key):
    return ADDED_KEYS.match(key) or CORRECTED_KEYS.match(key)


def without_stale_half(output):
    return STALE_HALF.sub(lambda match: f"{match[1]}{int(match[2]) % 2**32}", output)


def comparable_text(output):
    kept = []
    for line in ADDED_TABLES.sub("", without_stale_half(output)).split("\n"):
        key = re.match(r"(\[\S*\])? +(CL_\w+)", line)
        if key and is_dropped(key[2]):
            continue
        if not key and (ADDED_LABELS.match(line) or CORRECTED_LABELS.match(line)):
            continue
        kept.append(ERROR.sub(r"<error \1>", without_handles(line)))
    return "\n".join(kept)


def without_dropped(document):
    if isinstance(document, list):
        return [without_dropped(item) for item in document]
    if not isinstance(document, dict):
        return document
    kept = {key: without_dropped(value) for key, value in document.items() if not is_dropped(key)}
    if kept.get("errors") == {}:
        del kept["errors"]
    if isinstance(kept.get("CL_DEVICE_P2P_DEVICES_AMD"), list):
        kept["CL_DEVICE_P2P_DEVICES_AMD"] = len(kept["CL_DEVICE_P2P_DEVICES_AMD"])
    return kept


def mended_object(pairs):
    mended = {}
    for key, value in pairs:
        error = isinstance(value, str) and ERROR.fullmatch(value)
        if error:
            # A failed query is null, with its code under "errors".
            mended[key] = None
            mended.setdefault("errors", {})[key] = int(error[1])
        elif key in mended:
            # A repeated key holds the highest version, and lists them all.
            versions = mended[key].get("versions", [mended[key]["version"]]) + [value["version"]]
            mended[key] = {**max(mended[key], value, key=lambda each: each["raw"])}
            mended[key]["versions"] = versions
        else:
            mended[key] = value
    if " raw " in mended:
        mended["raw"] = mended[" raw "]
    return mended


def comparable_peer_json(output):
    # Its P2P handles are bare hex, and with -d it leaves stray commas.
    output = re.sub(r"\[ (0x[0-9a-f]+) \]", r'["\1"]', output).replace("[, {", "[ {")
    # Some of its errors have no quotes.
    output = re.sub(r'" : (<[^<>]*>)', r'" : "\1"', output)
    document = json.loads(without_stale_half(output), object_pairs_hook=mended_object)
    document.setdefault("devices", [])
    return without_dropped(document)
