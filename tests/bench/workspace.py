"""Builds and runs the programs, in folders under the build tree."""

import hashlib
import json
import os
import re
import resource
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from catalog import SOURCES, Program, Recipe


class Failure(Exception):
    """A command failed, or a program gave a wrong result."""


@dataclass(frozen=True)
class Outcome:
    output: str
    errors: str
    cpu_seconds: float  # meaningful only while no other command runs


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def execute(command: Sequence[str | Path], folder: Path | None = None,
            settings: Mapping[str, str] | None = None) -> Outcome:
    """Runs a command that must succeed. The caller's ICC_ variables do not reach it."""
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("ICC_")}
    before = children_cpu_seconds()
    try:
        result = subprocess.run(command, cwd=folder, env={**environment, **(settings or {})},
                                stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if result.returncode != 0:
        raise Failure(f"status {result.returncode} from {shlex.join(map(str, command))}"
                      f" (in {folder or Path.cwd()})\n{result.stderr}".rstrip())
    return Outcome(result.stdout, result.stderr, children_cpu_seconds() - before)


@dataclass(frozen=True)
class Build:
    """One program, built by one recipe."""

    tree: Path  # holds bin/ and lib/
    program: Program
    recipe: Recipe

    @property
    def folder(self) -> Path:
        words = (self.recipe.compiler, *self.recipe.flags, *self.recipe.counting_flags,
                 "wrapped" if self.recipe.wrapped else "", *self.recipe.wrapper_options,
                 "guided" if self.recipe.guided else "")
        name = re.sub(r"\W+", "-", " ".join(words).strip())
        return self.tree / "bench" / self.program.name / name

    @property
    def executable(self) -> Path:
        return self.folder / self.program.name

    @property
    def sources(self) -> list[Path]:
        return [SOURCES / source.format(build=self.tree) for source in self.program.sources]

    @property
    def objects(self) -> list[Path]:
        return [self.folder / f"{index}.o" for index in range(len(self.program.sources))]

    @property
    def plain(self) -> "Build":
        return Build(self.tree, self.program, self.recipe.plain)

    @property
    def unguided(self) -> "Build":
        return replace(self, recipe=replace(self.recipe, guided=False))

    @property
    def guide(self) -> Path:
        return self.folder / "guide.iccprof"

    def commands(self) -> list[list[str | Path]]:
        recipe, program = self.recipe, self.program
        compiler = recipe.compiler
        if program.is_cxx:
            folder, slash, name = compiler.rpartition("/")
            compiler = folder + slash + name.replace("clang", "clang++").replace("gcc", "g++")
        driver: list[str | Path] = [compiler, *recipe.flags, *recipe.counting_flags]
        if recipe.guided:
            driver.insert(0, f"--icc-guide={self.guide}")
        if recipe.wrapped:
            driver = [self.tree / "bin/icc-wrap", *recipe.wrapper_options, *driver]
        flags = [flag.format(build=self.tree) for flag in program.flags]
        compiles = [[*driver, *flags, "-c", source, "-o", target]
                    for source, target in zip(self.sources, self.objects)]
        return [*compiles, [*driver, *self.objects, *program.libraries, "-o", self.executable]]

    def fingerprint(self) -> str:
        """Changes with the commands, the compiler, the sources and the wrapper."""
        inputs = [*self.sources, *SOURCES.glob("*.h")]
        if self.recipe.wrapped:
            inputs += [self.tree / "bin/icc-wrap", *self.tree.glob("lib/icc-wrap/**/*")]
        version = execute([self.recipe.compiler, "--version"]).output
        digest = hashlib.sha256(repr((self.commands(), version)).encode())
        for path in sorted(filter(Path.is_file, inputs)):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def compile(self) -> float:
        """Builds the program anew, and returns the CPU time that took."""
        stamp, fingerprint = self.folder / "fingerprint", self.fingerprint()
        self.folder.mkdir(parents=True, exist_ok=True)
        for stale in self.folder.iterdir():
            stale.unlink()
        if self.recipe.guided:
            self.unguided.run(ICC_PROFILE=str(self.guide))
        seconds = sum(execute(command, self.folder).cpu_seconds for command in self.commands())
        stamp.write_text(fingerprint)
        return seconds

    def update(self) -> None:
        stamp = self.folder / "fingerprint"
        if not stamp.exists() or stamp.read_text() != self.fingerprint():
            self.compile()

    def run(self, launcher: Sequence[str] = (), **settings: str) -> Outcome:
        return execute([*launcher, self.executable], self.folder,
                       dict(self.recipe.settings) | settings)

    def exact_functions(self, view: str = "functions") -> list[dict[str, Any]]:
        """Runs a wrapped build for the functions in a view's JSON, which must be exact."""
        profile = self.folder / "run.iccprof"
        profile.unlink(missing_ok=True)
        outcome = self.run(ICC_PROFILE=str(profile))
        require_output(self, outcome, self.plain.run().output)
        report = json.loads(execute([self.tree / "bin/icc-report", view, "--json", profile]).output)
        if not report["exact"] or report["total"] == 0:
            raise Failure(f"the count in {profile} is inexact or empty")
        return list(report["functions"])


def require_output(build: Build, outcome: Outcome, expected: str) -> None:
    if outcome.output != expected:
        raise Failure(f"{build.executable} printed {outcome.output!r},"
                      f" but the plain build printed {expected!r}")


def update(builds: Iterable[Build]) -> None:
    """Brings the builds up to date, on every core."""
    # Recipes that differ only in their settings share a folder, which two threads must not fill.
    wanted = {build.folder: build for build in builds}
    unguided = {build.unguided.folder: build.unguided for build in wanted.values()}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for by_folder in (unguided, wanted):
            list(pool.map(Build.update, by_folder.values()))


def update_with_plain(builds: Iterable[Build]) -> None:
    update(each for build in builds for each in (build, build.plain))
