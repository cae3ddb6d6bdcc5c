"""Builds the benchmark programs with --icc-check, which must find no difference."""

import shlex

import cli
from catalog import PROGRAMS, Recipe
from workspace import Build, Failure, execute

# Debian's headers for these programs, for a compiler that has a system root of its own.
SYSTEM_HEADERS = ("-idirafter", "/usr/include", "-idirafter", "/usr/include/x86_64-linux-gnu")


def check(build: Build, label: str) -> bool:
    build.folder.mkdir(parents=True, exist_ok=True)
    warnings = [line for command in build.commands()
                for line in execute(command, build.folder).errors.splitlines()
                if line.startswith("icc-wrap: ")]
    print(f"{label}: {'FAILED' if warnings else 'no difference'}", *warnings, sep="\n  ",
          flush=True)
    return not warnings


def main() -> None:
    parser = cli.make_parser(__doc__)
    cli.add_selection(parser, "--programs", PROGRAMS, PROGRAMS)
    parser.add_argument("--flags", type=shlex.split, default="-O2",
                        help="for the compiler, as in --flags='-Os -g' (default: -O2)")
    parser.add_argument("compilers", nargs="*", default=["gcc"], metavar="COMPILER",
                        help="a C compiler (default: gcc)")
    options = parser.parse_args()

    failed = []
    for compiler in options.compilers:
        recipe = Recipe(compiler, (*options.flags, *SYSTEM_HEADERS), wrapped=True,
                        wrapper_options=("--icc-check",))
        for program in options.programs:
            label = f"{program.name} ({compiler})"
            if not check(Build(options.build, program, recipe), label):
                failed.append(label)
    if failed:
        raise Failure(f"some code is not counted in {', '.join(failed)}")


if __name__ == "__main__":
    cli.run_main(main)
