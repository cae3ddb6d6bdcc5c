#!/usr/bin/env python3
"""Makes the checksum of a profile's first plans right again, after they have been edited.

usage: reseal.py FILE    a finished profile, or a live file
"""

import struct
import sys
from pathlib import Path

PLANS, LIVE_MODULE, LIVE_PAGE = 14, 3, 4096
HEADER_SIZE, LIVE_HEADER_SIZE = 32, 72


def digest(plans: bytearray) -> int:
    value = len(plans)
    for (word,) in struct.iter_unpack("<Q", plans):
        value = (value ^ word) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return value


def main() -> None:
    path = Path(sys.argv[1])
    data = bytearray(path.read_bytes())
    is_live = data.startswith(b"\x7fICCLIVE")
    body, kind, size = LIVE_HEADER_SIZE if is_live else HEADER_SIZE, 0, 0
    while kind != (LIVE_MODULE if is_live else PLANS):
        body += size + 8
        kind, size = struct.unpack_from("<II", data, body - 8)
    if is_live:
        page, size = struct.unpack_from("<II", data, body)
        struct.pack_into("<Q", data, body + 8, digest(data[page * LIVE_PAGE:][:size]))
    else:
        struct.pack_into("<Q", data, body, digest(data[body + 8:body + size]))
    path.write_bytes(data)


if __name__ == "__main__":
    main()
