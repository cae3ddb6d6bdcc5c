#!/usr/bin/env python3
"""Usage: own_names.py RUNTIME_FOLDER LIBC function|variable

Lists the names that the runtime hooks or imports and that ISO C leaves to programs, from the symbol
tables of its objects. Writes into the current folder NAME.c for each, which defines it, and use.c,
whose use_names() prints what it finds under each name.
"""
import pathlib
import re
import subprocess
import sys

RESERVED = re.compile(r"_|(abort|getenv|signal|thrd_create)$")
MENTION = re.compile(r"(?:icc\.hook_|__icc_hook_|icc\.import_|__wrap_)(\w+)")


def symbols(*arguments: str) -> list[list[str]]:
    lines = subprocess.check_output(["nm", *arguments], text=True).splitlines()
    return [line.split("@")[0].split() for line in lines if line.strip()]


def runtime_names(folder: pathlib.Path) -> set[str]:
    names = set()
    for first in folder.glob("first-*.o"):
        for *_, kind, name in symbols(str(first)):
            if mention := MENTION.match(name):
                names.add(mention[1])
            elif kind.isupper() or kind in "wv":
                names.add(name)
    return names


def with_aliases(names: set[str], libc: str) -> set[str]:
    """Of those that libc has: the rest only look like hooks."""
    defined = symbols("-D", "--defined-only", libc)
    addresses = {address for address, _, name in defined if name in names}
    return {name for address, kind, name in defined if address in addresses and kind != "A"}


def main() -> None:
    names = with_aliases(runtime_names(pathlib.Path(sys.argv[1])), sys.argv[2])
    own = sorted(name for name in names if not RESERVED.match(name))
    is_function = sys.argv[3] == "function"
    declarations, uses = ["int printf(const char *, ...);"], []
    for number, name in enumerate(own):
        if is_function:
            source = f"int {name}(int a) {{ return a + {number}; }}"
        else:
            source = f"int {name} = {number};"
        pathlib.Path(f"{name}.c").write_text(source + "\n")
        declarations.append(f"int {name}(int);" if is_function else f"extern int {name};")
        uses.append(f'printf("{name} %d\\n", {name}{"(1000)" if is_function else " += 1000"});')
    lines = [*declarations, "void use_names(void) {", *uses, "}"]
    pathlib.Path("use.c").write_text("\n".join(lines))
    print(*own, sep="\n")


if __name__ == "__main__":
    main()
