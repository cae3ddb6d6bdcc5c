"""The instructions that counting adds on AArch64, by QEMU's own count of both builds.

It stops unless each count is exact, and equals QEMU's count of the plain build's own code.
"""

import json
import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from catalog import PROGRAMS, Recipe
from workspace import Build, Failure, execute, require_output, update_with_plain

INSTRUCTION_BYTES = 4
# The interpreters hash addresses, so both builds get their heap in one place.
HEAP_ANCHOR = (f"-Wl,--script={Path(__file__).resolve().parent}/heap_anchor.ld",)
SETTINGS = {"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu", "MALLOC_MMAP_MAX_": "0"}
RECIPES = {"gcc": Recipe("aarch64-linux-gnu-gcc", wrapped=True),
           "clang": Recipe("clang", ("-O2", "--target=aarch64-linux-gnu"), wrapped=True)}


def emulate(build: Build, **settings: str) -> tuple[str, list[tuple[int, ...]]]:
    """What it prints, and the blocks that it runs."""
    plugin = build.tree / "bench/count_blocks.so"
    outcome = build.run(("qemu-aarch64", "-plugin", str(plugin)), **SETTINGS, **settings)
    lines = (build.folder / "blocks.txt").read_text().splitlines()
    return outcome.output, [tuple(map(int, line.split())) for line in lines]


def own_addresses(build: Build) -> set[int]:
    """Of the instructions that came from the program's objects, by the linker's map."""
    listing = build.folder / "link.map"
    execute([*build.commands()[-1], f"-Wl,-Map={listing}"], build.folder)
    kept = listing.read_text().partition("Linker script and memory map")[2]
    pieces = re.findall(r"^ \.text\S*\s+0x(\w+) +0x(\w+) (\S+)$", kept, re.MULTILINE)
    return {address for start, size, path in pieces if Path(path) in build.objects
            for address in range(int(start, 16), int(start, 16) + int(size, 16), INSTRUCTION_BYTES)}


def extra_instructions(build: Build) -> float:
    addresses = own_addresses(build.plain)
    expected, plain = emulate(build.plain)
    own = sum(runs for start, length, runs in plain for index in range(length)
              if start + index * INSTRUCTION_BYTES in addresses)
    profile = build.folder / "run.iccprof"
    outcome = build.run(("qemu-aarch64",), ICC_PROFILE=str(profile), **SETTINGS)
    require_output(build, outcome, expected)
    report = json.loads(execute([build.tree / "bin/icc-report", "--json", profile]).output)
    if not report["exact"] or report["total"] != own:
        raise Failure(f"{profile} has {report['total']} instructions, and QEMU ran {own}")
    _, wrapped = emulate(build, ICC_SUMMARY="none")
    return 100 * (sum(length * runs for _, length, runs in wrapped)
                  - sum(length * runs for _, length, runs in plain)) / own


def figures(tree: Path, _repeats: int) -> Iterator[tuple[str, str]]:
    programs = [replace(program, libraries=(*program.libraries, *HEAP_ANCHOR))
                for program in PROGRAMS]
    for name, recipe in RECIPES.items():
        builds = [Build(tree, program, recipe) for program in programs]
        update_with_plain(builds)
        extras = []
        for build in builds:
            extras.append(extra_instructions(build))
            yield f"{name}, {build.program.name}", f"{extras[-1]:.1f}"
        yield f"{name}, the mean", f"{statistics.fmean(extras):.1f}"
