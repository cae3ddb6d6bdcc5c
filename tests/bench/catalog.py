"""What is measured: the programs, and the ways to build and run them."""

from dataclasses import dataclass, replace
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "programs"


@dataclass(frozen=True)
class Program:
    name: str
    sources: tuple[str, ...]  # relative to SOURCES, or absolute; {build} is the build tree
    flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    deterministic: bool = True  # runs the same instructions every time

    @property
    def is_cxx(self) -> bool:
        return any(source.endswith(".cpp") for source in self.sources)


@dataclass(frozen=True)
class Recipe:
    """How a program is built, and the environment that such a build runs in."""

    compiler: str = "gcc"
    flags: tuple[str, ...] = ("-O2",)
    wrapped: bool = False
    wrapper_options: tuple[str, ...] = ()
    guided: bool = False  # by a run of the same build without a guide
    counting_flags: tuple[str, ...] = ()  # the compiler's own instrumentation
    settings: tuple[tuple[str, str], ...] = ()

    @property
    def plain(self) -> "Recipe":
        return Recipe(self.compiler, self.flags)


@dataclass(frozen=True)
class Row:
    """A line of the tables. It is held against the plain form of its own recipe."""

    name: str
    recipe: Recipe
    launcher: tuple[str, ...] = ()  # the tool that runs the program
    by_default: bool = True


HELLO = Program("hello", ("hello.c",))
# Duktape seeds its hash tables from addresses.
DUKTAPE = Program("duktape", ("duktape.c", "/usr/share/duktape/duktape.c"),
                  flags=("-I/usr/share/duktape",), libraries=("-lm",), deterministic=False)

ZLIB = "{build}/bench/sources/zlib"  # build.mk unpacks it
ZLIB_FILES = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil".split()
LUA = "{build}/bench/sources/lua"
LUA_FILES = """lapi lauxlib lbaselib lbitlib lcode lcorolib lctype ldblib ldebug ldo ldump lfunc lgc
    linit liolib llex lmathlib lmem loadlib lobject lopcodes loslib lparser lstate lstring lstrlib
    ltable ltablib ltm lundump lvm lzio""".split()

PROGRAMS = (
    DUKTAPE,
    Program("images", ("images.c", "stb.c"), libraries=("-lm",)),
    Program("xxhash", ("xxhash.c",)),
    Program("json", ("json.cpp",)),
    Program("loops", ("loops.c",)),
    Program("zlib", ("zlib.c", *(f"{ZLIB}/{name}.c" for name in ZLIB_FILES)), flags=(f"-I{ZLIB}",)),
    # Lua would seed its hash tables from the clock and from addresses, and has no other switch.
    Program("lua", ("lua.c", *(f"{LUA}/{name}.c" for name in LUA_FILES)),
            flags=(f"-I{LUA}", "-Dluai_makeseed()=0;return 0"), libraries=("-lm",),
            deterministic=False),
)

CACHEGRIND = ("valgrind", "--tool=cachegrind", "--cache-sim=no",
              "--cachegrind-out-file=cachegrind.out")
CALLGRIND = ("valgrind", "--tool=callgrind", "--callgrind-out-file=callgrind.out")

PLAIN = Recipe()
WRAPPED = Recipe(wrapped=True)
PIC = replace(WRAPPED, flags=("-O2", "-fPIC"))
CLANG = replace(WRAPPED, compiler="clang")
CALLGRAPH = replace(WRAPPED, wrapper_options=("--icc-callgraph",))
BUDGET = replace(WRAPPED, wrapper_options=("--icc-budget",),
                 settings=(("ICC_LIMIT", "1,000,000,000,000"),))

ROWS = (
    Row("plain", PLAIN),
    Row("icc-wrap", WRAPPED),
    Row("icc-wrap-guide", replace(WRAPPED, guided=True)),
    Row("icc-wrap-pic", PIC),
    Row("icc-wrap-pic-guide", replace(PIC, guided=True), by_default=False),
    Row("icc-wrap-clang", CLANG),
    Row("icc-wrap-clang-guide", replace(CLANG, guided=True), by_default=False),
    Row("icc-wrap-profile", replace(WRAPPED, settings=(("ICC_PROFILE", "timed.iccprof"),))),
    Row("icc-wrap-callgraph", CALLGRAPH),
    Row("icc-wrap-budget", BUDGET),
    Row("profile-arcs", Recipe(counting_flags=("-fprofile-arcs",))),
    Row("cachegrind", PLAIN, launcher=CACHEGRIND),
    Row("callgrind", PLAIN, launcher=CALLGRIND),
    Row("icc-wrap-debug", replace(WRAPPED, flags=("-O0", "-g")), by_default=False),
    Row("icc-wrap-every-block", replace(WRAPPED, wrapper_options=("--icc-every-block",)),
        by_default=False),
)
