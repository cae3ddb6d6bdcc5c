#!/usr/bin/env bats
# The tools as an Arm machine builds them, run under QEMU. build.mk has built them in $BUILD/native.

export TEST_CPU=aarch64
load ../helpers

NATIVE=$BUILD/native

# With no binfmt_misc, each tool needs a script to start it. gcc's stand-ins are icc-wrap too.
setup_file() {
    local tool
    cd "$BATS_FILE_TMPDIR" || return
    cp -R "$NATIVE"/{bin,lib} .
    mkdir scripts
    for tool in scripts/icc-{wrap,asm,report} lib/icc-wrap/stand-ins/{as,ld}; do
        rm -f "$tool"
        printf '#!/bin/sh\nexec qemu-aarch64 -E LD_LIBRARY_PATH=%s -0 %s %s "$@"\n' \
            "$NATIVE/libraries/usr/lib/aarch64-linux-gnu:$NATIVE/libraries/lib/aarch64-linux-gnu" \
            "${tool##*/}" "$PWD/bin/$([[ $tool == scripts/* ]] && echo "${tool##*/}" || echo icc-wrap)" >"$tool"
        chmod +x "$tool"
    done
    for tool in as ld; do
        ln -s "$ROOT/tests/tools/aarch64/cross.sh" "scripts/$tool"
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$BATS_FILE_TMPDIR/scripts:$PATH
}

@test "native: the tools are AArch64 programs" {
    for tool in "$NATIVE"/bin/icc-{wrap,asm,report,step}; do
        assert_contains "$(readelf -h "$tool")" AArch64
    done
}

@test "native: gcc's and clang's programs are counted and reported" {
    assert_exact gcc -O2 "$PROGRAMS/compiled/control.c"
    assert_exact clang++ -O2 "$PROGRAMS/compiled/exceptions.cpp"
    assert_matches "$(icc-report annotate main "$PROFILES")" 'stp +x29, x30'
}

@test "native: icc-asm takes this CPU's assembly unasked" {
    gcc -O2 -S "$ROOT/samples/sort.c"
    assert_contains "$(icc-asm --from-compiler sort.s)" tpidr_el0
}
