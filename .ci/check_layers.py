#!/usr/bin/env python3
"""Usage: check_layers.py FOLDER...

Fails on an include that goes against a folder's LAYERS file, and on any cycle of includes.

LAYERS lists what the folder's files may include, lowest first, one name and its job to a line. A
name is a sub-folder or a file, or ../NAME for something outside. Each may include itself and those
above it in the list. A folder with no LAYERS is one layer, which may use format/ and support/.
A source and its header count as one file.
"""
import graphlib
import pathlib
import re
import sys
from collections.abc import Iterator

INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
SOURCES = {".c", ".h", ".S", ".inc"}
Includes = dict[pathlib.Path, list[pathlib.Path]]


def layers_of(folder: pathlib.Path) -> list[pathlib.Path]:
    listing = folder / "LAYERS"
    if not listing.exists():
        return [pathlib.Path("format"), pathlib.Path("support"), folder]
    names = [line.split()[0] for line in listing.read_text().splitlines()
             if line[:1].strip() and not line.startswith("#")]
    return [pathlib.Path(name[3:]) if name.startswith("../") else folder / name for name in names]


def rank(path: pathlib.Path, layers: list[pathlib.Path]) -> int | None:
    """That of the closest match, so that a layer may lie inside another's folder."""
    matches = [(len(layer.parts), index) for index, layer in enumerate(layers)
               if path.is_relative_to(layer) or path.with_suffix("") == layer.with_suffix("")]
    return max(matches)[1] if matches else None


def layer_faults(folder: pathlib.Path, includes: Includes) -> Iterator[str]:
    layers = layers_of(folder)
    for path, headers in includes.items():
        own = rank(path, layers)
        if own is None:
            yield f"{path}: is in no layer of {folder}/LAYERS"
            continue
        for header in headers:
            other = rank(header, layers)
            if other is None or other > own:
                yield f"{path}: includes {header}, which is not in or below {layers[own]}"


def cycle_faults(includes: Includes) -> Iterator[str]:
    graph: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for path, headers in includes.items():
        own = str(path.with_suffix(""))
        graph.add(own, *sorted({str(header.with_suffix("")) for header in headers} - {own}))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        yield "a cycle of includes: " + " -> ".join(reversed(error.args[1]))


def main() -> int:
    faults: list[str] = []
    everything: Includes = {}
    for folder in map(pathlib.Path, sys.argv[1:]):
        includes = {path: [pathlib.Path(name) for name in INCLUDE.findall(path.read_text())]
                    for path in sorted(folder.rglob("*")) if path.suffix in SOURCES}
        faults += layer_faults(folder, includes)
        everything |= includes
    faults += cycle_faults(everything)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
