"""Prints what counting costs, as ratios to the plain build. See docs/performance.md."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import aarch64_costs
import cli
import count_costs
import measures
import report_costs
import result_costs
import runtime_costs
import scaling
from catalog import PROGRAMS, ROWS, Program, Row
from measures import Comparison, Repeats
from workspace import Build, update_with_plain


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    measure: Callable[[Build, Row, Repeats], Comparison]
    shows: Callable[[Row], bool]
    unit: str  # of the plain build's own figures
    unit_size: float
    is_ratio: bool = True


def is_instrumented(row: Row) -> bool:
    return row.recipe != row.recipe.plain


SECTIONS = (
    Section("run", "CPU time of a run, over plain (the plain row is the noise floor)",
            measures.run_time, lambda row: True, "ms", 1e-3),
    Section("instructions", "Extra instructions for each 100 of the program's own, with no summary",
            measures.extra_instructions,
            lambda row: is_instrumented(row) and "ICC_PROFILE" not in dict(row.recipe.settings),
            "millions", 1e6, is_ratio=False),
    Section("build", "CPU time to compile and link, over plain",
            measures.build_time, lambda row: row.recipe.wrapped, "s", 1),
    Section("code", "Size of the program's own code, over plain",
            measures.code_size, is_instrumented, "KiB", 1024),
    Section("file", "Size of the executable file, over plain",
            measures.file_size, is_instrumented, "KiB", 1024),
)


@dataclass(frozen=True)
class Listing:
    """A section with programs of its own."""

    name: str
    title: str
    figures: Callable[[Path, int], Iterable[tuple[str, str]]]


LISTINGS = (
    Listing("aarch64", "Extra instructions for each 100 of the program's own, on AArch64",
            aarch64_costs.figures),
    Listing("runtime", "Threads and start-up", runtime_costs.figures),
    Listing("count", "CPU time of one icc_count(), in ns", count_costs.figures),
    Listing("results", "Duktape's summary and profiles", result_costs.figures),
    Listing("scaling", "The rewriter's own CPU time and peak memory", scaling.figures),
    Listing("report", "icc-report on Duktape's profile, built with -g", report_costs.figures),
)


def print_line(label: str, cells: Iterable[str]) -> None:
    print(f"  {label:<26}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def print_section(section: Section, rows: Sequence[Row], programs: Sequence[Program],
                  tree: Path, repeats: Repeats) -> None:
    print(f"\n{section.title}")
    print_line("", [*(program.name for program in programs),
                    "geomean" if section.is_ratio else "mean"])
    plain_figures: dict[str, list[float]] = {}
    for row in rows:
        results = [section.measure(Build(tree, program, row.recipe), row, repeats)
                   for program in programs]
        ratios = [result.ratio for result in results]
        ratios.append(statistics.geometric_mean(ratios) if section.is_ratio
                      else statistics.fmean(ratios))
        print_line(row.name, (f"{ratio:.3f}" if section.is_ratio and ratio < 10 else f"{ratio:.1f}"
                              for ratio in ratios))
        plain_figures.setdefault(" ".join((row.recipe.compiler, *row.recipe.flags)),
                                 [result.plain for result in results])
    for command, figures in plain_figures.items():
        print_line(f"({command}, {section.unit})",
                   (f"{figure / section.unit_size:.1f}" for figure in figures))


def main() -> None:
    parser = cli.make_parser(__doc__)
    cli.add_selection(parser, "--programs", PROGRAMS, PROGRAMS)
    cli.add_selection(parser, "--rows", ROWS, [row for row in ROWS if row.by_default])
    sections: list[Section | Listing] = [*SECTIONS, *LISTINGS]
    cli.add_selection(parser, "--sections", sections, sections)
    parser.add_argument("--repeats", type=cli.positive, default=21, metavar="N",
                        help="timed runs for each figure (default: %(default)s)")
    parser.add_argument("--build-repeats", type=cli.positive, default=3, metavar="N",
                        help="timed builds for each figure (default: %(default)s)")
    options = parser.parse_args()

    tables = [(section, [row for row in options.rows if section.shows(row)])
              for section in options.sections
              if section in SECTIONS and any(map(section.shows, options.rows))]
    listings = [section for section in options.sections if section in LISTINGS]
    if not tables and not listings:
        parser.error("none of these rows belongs in these sections")
    builds = dict.fromkeys(Build(options.build, program, row.recipe)
                           for program in options.programs for _, rows in tables for row in rows)
    print("Building what is out of date...", flush=True)
    update_with_plain(builds)
    for build in builds:
        if build.recipe.wrapped:
            build.exact_functions()

    repeats = Repeats(options.repeats, options.build_repeats)
    for section, rows in tables:
        print_section(section, rows, options.programs, options.build, repeats)
    for listing in listings:
        print(f"\n{listing.title}")
        for label, figure in listing.figures(options.build, options.repeats):
            print(f"  {label:<56}{figure:>9}", flush=True)


if __name__ == "__main__":
    cli.run_main(main)
