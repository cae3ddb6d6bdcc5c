#!/usr/bin/python3 -S
"""Hold a profile against single-stepping: compare_counts.py FOLDER

FOLDER holds the two builds, plain/ and wrapped/, and:
  steps.json         from icc-step, on the plain build
  instructions.json  from icc-report instructions
  functions.json     from icc-report
  uncounted          optional: files built without icc-wrap, one a line
"""
import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Place = tuple[str, str, int]  # module, symbol, offset

LINKER_CODE = re.compile(r"^\(\.(i?plt|init\)|fini\))|\$plt(got)?$")
STARTUP_FILES = ["crt1.o", "Scrt1.o", "crti.o", "crtbeginS.o", "crtbeginT.o",
                 "crtfastmath.o", "libc_nonshared.a", "libgcc.a"]
STATIC_LIBRARIES = ["libc.a", "libgcc_eh.a", "libstdc++.a"]
PART_SUFFIX = re.compile(r"(?<=.)\.(cold|__part\.).*")
MOST_SHOWN = 20


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, text=True,
                          capture_output=True).stdout


def code_symbols(path: str) -> list[tuple[str, int]]:
    listing = output_of("nm", "--defined-only", "--portability", path)
    rows = (line.rsplit(" ", 3) for line in listing.splitlines())
    return [(row[0], int(row[2], 16)) for row in rows
            if len(row) == 4 and row[1] in "TtWi"]


@cache
def toolchain_symbols(name: str) -> set[str]:
    """Listed once for the whole run: that takes longer than most tests."""
    cpu = os.environ.get("TEST_CPU", "native")
    kept = Path(os.environ["BATS_RUN_TMPDIR"]) / f"{name}.{cpu}.symbols"
    if not kept.exists():
        path = output_of("gcc", f"-print-file-name={name}").strip()
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text("\n".join(symbol for symbol, _ in code_symbols(path)))
        draft.replace(kept)
    return set(kept.read_text().splitlines())


def pair_nameless(counted: Counter[Place], stepped: Counter[Place]) -> None:
    """Code with no symbol has no known address in the profile. Each of its
    instructions takes a stepped one that ran as often and has no partner."""
    for place in [place for place in counted if place[1].startswith("(")]:
        partner = next((other for other in stepped
                        if other[0] == place[0] and other not in counted
                        and stepped[other] == counted[place]), None)
        if partner:
            counted[partner] = counted.pop(place)


def by_owner(rows: list[Json], symbol: str, count: str) -> Counter[str]:
    """Sums one key by another, with each cold part in its function."""
    sums: Counter[str] = Counter()
    for row in rows:
        sums[PART_SUFFIX.sub("", row[symbol])] += row[count]
    return sums


class Module:
    """A file of the plain build. It gives each instruction one name, whichever
    alias it was reached by. Static functions that share a name are summed."""

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self.addresses: dict[str, set[int]] = defaultdict(set)
        for symbol, address in code_symbols(str(path)):
            self.addresses[symbol].add(address)
        self.libraries = list(STARTUP_FILES)
        if "__libc_start_main" in self.addresses:
            self.libraries += STATIC_LIBRARIES
        elif "_Unwind_Resume" in self.addresses:
            self.libraries += STATIC_LIBRARIES[1:]

    def place(self, symbol: str, offset: int) -> Place:
        addresses = self.addresses.get(symbol, set())
        if len(addresses) == 1:
            return (self.name, "", min(addresses) + offset)
        return (self.name, symbol, offset)

    def is_toolchain_code(self, symbol: str) -> bool:
        return bool(LINKER_CODE.search(symbol)) or any(
            symbol in toolchain_symbols(name) for name in self.libraries)


class Comparison:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.modules: dict[str, Module] = {}
        self.labels: dict[Place, str] = {}
        self.profiled: set[tuple[str, str]] = set()
        listing = folder / "uncounted"
        files = listing.read_text().splitlines() if listing.exists() else []
        self.uncounted_files = {Path(file).resolve() for file in files}
        self.uncounted = {symbol for file in files
                          for symbol, _ in code_symbols(file)}

    def read(self, name: str) -> Json:
        document: Json = json.loads((self.folder / name).read_text())
        return document

    def module(self, path: str, build: str) -> Module:
        if path not in self.modules:
            name = (self.folder / build / path).resolve().relative_to(
                self.folder / build)
            self.modules[path] = Module(self.folder / "plain" / name,
                                        str(name))
        return self.modules[path]

    def add(self, counts: Counter[Place], module: Module, row: Json) -> None:
        symbol, offset = row["function"], row["offset"]
        place = module.place(symbol, offset)
        if "address" in row and symbol not in module.addresses:
            place = (module.name, "", row["address"])
        self.labels.setdefault(place, f"{module.name}: {symbol}+{offset:#x}")
        counts[place] += row["count"]

    def is_own(self, path: str, symbol: str) -> bool:
        """Whether stepped code should be in the profile."""
        if (not Path(path).is_relative_to(self.folder / "plain")
                or Path(path) in self.uncounted_files):
            return False
        module = self.module(path, "plain")
        return (module.name, symbol) in self.profiled or not (
            symbol in self.uncounted or module.is_toolchain_code(symbol))

    def instruction_faults(self, steps: Json, profile: Json) -> list[str]:
        counted: Counter[Place] = Counter()
        for row in profile["instructions"]:
            module = self.module(row["module"], "wrapped")
            self.profiled.add((module.name, row["function"]))
            self.add(counted, module, {key: row[key] for key in
                                       ("function", "offset", "count")})
        stepped: Counter[Place] = Counter()
        for row in steps["instructions"]:
            module_path, symbol = row["module"], row["function"]
            if self.is_own(module_path, symbol):
                self.add(stepped, self.module(module_path, "plain"), row)
        pair_nameless(counted, stepped)
        faults = [f"{self.labels[place]}: counted {counted[place]}, "
                  f"stepped {stepped[place]}"
                  for place in sorted(counted.keys() | stepped.keys())
                  if counted[place] != stepped[place]]
        if profile["total"] != stepped.total():
            faults.append(f"total: counted {profile['total']}, "
                          f"stepped {stepped.total()}")
        if not stepped:
            faults.append("no code of the plain build ran")
        return faults

    def call_faults(self, steps: Json, profile: Json) -> list[str]:
        counted: Counter[str] = Counter()
        for row in profile["functions"]:
            counted[row["symbol"]] += row["calls"]
        stepped: Counter[str] = Counter()
        for row in steps["functions"]:
            if self.is_own(row["module"], row["symbol"]):
                stepped[self.profile_name(row, counted)] += row["calls"]
        # To the stepper, a jump to a cold part looks like a tail call, and a
        # local label that is called is no function.
        return [f"calls of {symbol}: counted {counted[symbol]}, "
                f"stepped {stepped[symbol]}"
                for symbol in sorted(stepped)
                if counted[symbol] != stepped[symbol]
                and not PART_SUFFIX.search(symbol)
                and not symbol.startswith("(")]

    def profile_name(self, row: Json, known: Counter[str]) -> str:
        """The alias by which the profile knows a stepped function."""
        module = self.module(row["module"], "plain")
        symbol: str = row["symbol"]
        if (module.name, symbol) in self.profiled:
            return symbol
        return next((alias for alias in known if row["address"]
                     in module.addresses.get(alias, ())), symbol)

    def faults(self) -> list[str]:
        steps = self.read("steps.json")
        instructions = self.read("instructions.json")
        functions = self.read("functions.json")
        if not (instructions["exact"] and functions["exact"]):
            return [f"the profile is inexact: {functions.get('inexact')}"]
        faults = self.instruction_faults(steps, instructions)
        folded = by_owner(instructions["instructions"], "function", "count")
        shown = by_owner(functions["functions"], "symbol", "instructions")
        totals = {shown.total(), functions["total"], instructions["total"]}
        if shown != folded or len(totals) != 1:
            faults.append("the functions do not add up to the total")
        return faults + self.call_faults(steps, functions)


def status_after_showing(faults: list[str]) -> int:
    for fault in faults[:MOST_SHOWN]:
        print(fault, file=sys.stderr)
    if len(faults) > MOST_SHOWN:
        print(f"and {len(faults) - MOST_SHOWN} more", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(status_after_showing(Comparison(Path(sys.argv[1])).faults()))
