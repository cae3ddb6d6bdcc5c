"""Each measure compares one build of one program with the plain build."""

import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass

from catalog import CACHEGRIND, Recipe, Row
from workspace import Build, execute, require_output


@dataclass(frozen=True)
class Repeats:
    runs: int
    builds: int


@dataclass(frozen=True)
class Comparison:
    ratio: float
    plain: float  # the plain build's own figure


# Valgrind is tens of times slower than plain, so noise matters little and time matters much.
MOST_LAUNCHED_RUNS = 3


def paired(plain: Callable[[], float], other: Callable[[], float], repeats: int) -> Comparison:
    """The median ratio of each sample to the mean of the plain ones just before and after it.

    A machine's speed drifts over seconds, so only neighbours are comparable.
    """
    plain_samples, ratios = [plain()], []
    for _ in range(repeats):
        sample = other()
        plain_samples.append(plain())
        ratios.append(sample / statistics.fmean(plain_samples[-2:]))
    return Comparison(statistics.median(ratios), statistics.median(plain_samples))


def once(measure: Callable[[Build], int], build: Build) -> Comparison:
    plain = measure(build.plain)
    return Comparison(measure(build) / plain, plain)


def run_time(build: Build, row: Row, repeats: Repeats) -> Comparison:
    expected = build.plain.run().output

    def seconds(which: Build, launcher: tuple[str, ...] = ()) -> float:
        outcome = which.run(launcher)
        require_output(which, outcome, expected)
        return outcome.cpu_seconds

    runs = min(repeats.runs, MOST_LAUNCHED_RUNS) if row.launcher else repeats.runs
    return paired(lambda: seconds(build.plain), lambda: seconds(build, row.launcher), runs)


def build_time(build: Build, _row: Row, repeats: Repeats) -> Comparison:
    return paired(build.plain.compile, build.compile, repeats.builds)


def code_size(build: Build, _row: Row, _repeats: Repeats) -> Comparison:
    def text_bytes(which: Build) -> int:
        listing = execute(["size", "-A", *which.objects]).output
        return sum(map(int, re.findall(r"^\.text\S* +(\d+)", listing, re.MULTILINE)))

    return once(text_bytes, build)


def file_size(build: Build, _row: Row, _repeats: Repeats) -> Comparison:
    return once(lambda which: which.executable.stat().st_size, build)


def executed(build: Build, summary: str) -> int:
    """By the whole process. Valgrind would count some code that it joins across a branch."""
    build.run(("setarch", "-R", *CACHEGRIND, "--vex-guest-chase=no"), ICC_SUMMARY=summary)
    return int((build.folder / "cachegrind.out").read_text().rpartition("summary:")[2])


def extra_instructions(build: Build, _row: Row, _repeats: Repeats) -> Comparison:
    counted = Build(build.tree, build.program,
                    Recipe(build.recipe.compiler, build.recipe.flags, wrapped=True))
    counted.update()
    own = sum(function["instructions"] for function in counted.exact_functions())
    return Comparison(100 * (executed(build, "none") - executed(build.plain, "none")) / own, own)
