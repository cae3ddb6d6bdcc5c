"""What Duktape pays for its summary, and how much room its profiles take."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from catalog import DUKTAPE, WRAPPED
from measures import executed
from workspace import Build

RUNS = 100


def figures(tree: Path, _repeats: int) -> Iterator[tuple[str, str]]:
    build = Build(tree, DUKTAPE, WRAPPED)
    build.update()
    # Settings of one length leave the stack where it was.
    extra = executed(build, "same") - executed(build, "none")
    (build.folder / "same").unlink()
    yield "the summary, millions of instructions", f"{extra / 1e6:.1f}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build.run(ICC_PROFILE=f"{folder}/one")
        yield "one profile, KiB", f"{(folder / 'one').stat().st_size / 1024:.0f}"
        (folder / "one").unlink()
        for _ in range(RUNS):
            build.run(ICC_PROFILE=f"{folder}/")
        sizes = {path.stat().st_ino: path.stat().st_size for path in folder.iterdir()}
        yield f"a folder of {RUNS} profiles, KiB", f"{sum(sizes.values()) / 1024:.0f}"
