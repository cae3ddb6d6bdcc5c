# shellcheck shell=bash
# How to build and test each project. The functions run in an empty build folder, with CC and CXX
# set. check_NAME runs the project's tests; results_NAME reads their log and prints one line for
# each, which starts with "PASS" if it passed.

BINUTILS=$WORK/binutils
GOOGLETEST=/usr/src/googletest

# How many processes a project's tests end with SIGKILL. Each must be named as inexact.
# shellcheck disable=SC2034
declare -A KILLED=([googletest]=3)

unpack_binutils() {
    [[ ! -d $BINUTILS ]] || return 0
    mkdir -p "$BINUTILS.part"
    tar -xf /usr/src/binutils/binutils-*.tar.xz -C "$BINUTILS.part" --strip-components=1
    mv "$BINUTILS.part" "$BINUTILS"
}

ctest_results() {
    sed -nE 's/^ *[0-9]+\/[0-9]+ +Test +#[0-9]+: ([^ ]+) [ .*]*([A-Za-z]+).*/\U\2\E: \1/p'
}

build_libiberty() {
    unpack_binutils
    "$BINUTILS/libiberty/configure" CFLAGS='-O2 -g'
    make
    make -C testsuite test-demangle test-pexecute test-expandargv test-strtol
}

check_libiberty() {
    make -j1 --keep-going check
}

# test-demangle prints a total, and test-pexecute nothing unless it fails.
results_libiberty() {
    sed -nE -e 's/^.*test-demangle: ([0-9]+ tests), 0 failures/PASS: \1/p' \
        -e '/^(PASS|FAIL)|[0-9] failures|\*\*\*/p' | uniq
}

# With libbfd and libopcodes as shared libraries, made by libtool.
build_gas() {
    unpack_binutils
    "$BINUTILS/configure" CFLAGS=-O1 --enable-shared --disable-static --disable-nls \
        --with-system-zlib --without-zstd
    make all-gas MAKEINFO=true
}

check_gas() {
    make -C gas check MAKEINFO=true
}

results_gas() {
    grep -E '^(X?PASS|X?FAIL|UNRESOLVED|UNSUPPORTED|UNTESTED|ERROR):' gas/testsuite/gas.sum
}

# Its CMake build renames a file among the sources, so each build gets a copy.
build_zlib() {
    unpack_binutils
    cp -R "$BINUTILS/zlib" source
    cmake -S source -B . -DCMAKE_BUILD_TYPE=Release
    make
}

check_zlib() {
    ctest
}

results_zlib() {
    ctest_results
}

# Unoptimised, since it is by far the slowest to compile.
build_googletest() {
    cmake "$GOOGLETEST" -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON
    make
}

check_googletest() {
    PYTHONDONTWRITEBYTECODE=1 ctest --verbose
}

results_googletest() {
    local log
    log=$(cat)
    ctest_results <<<"$log"
    sed -nE 's/^[0-9]+: \[ +OK \] ([^ ]+).*/PASS: \1/p' <<<"$log"
}
