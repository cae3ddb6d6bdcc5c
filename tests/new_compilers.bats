#!/usr/bin/env bats
# What only the newest compilers emit. `make test-new-compilers` sets NEW_GCC and NEW_CLANG.

load helpers

APX=$PROGRAMS/new_compilers/apx.s
CREL=-Wa,--crel,--allow-experimental-crel

need() {
    [[ -n ${!1:-} ]] || skip "$1 is not set"
}

# quietly COMMAND...: it succeeds, and warns of nothing.
quietly() {
    "$@" 2>said || fail "$(<said)"
    assert_equal "$(<said)" ""
}

# static_size FILE: whether every instruction was understood, and how many there are.
static_size() {
    icc-report static --json "$1" | jq -r '"\(.exact) \(.total)"'
}

@test "compact relocations are read, in code, in data and in assembly" {
    need NEW_CLANG
    local flags=("$NEW_CLANG" "$CREL" -O2 -fuse-ld=lld)
    "$NEW_CLANG" "$CREL" -c "$ROOT/samples/sort.c"
    assert_contains "$(readelf -SW sort.o)" .crel.text
    quietly assert_exact "${flags[@]}" "$PROGRAMS/compiled/control.c"
    quietly assert_exact --icc-check "${flags[@]}" -fPIC "$PROGRAMS"/compiled/tls{,_main}.c
    quietly assert_exact "${flags[@]}" --driver-mode=g++ "$PROGRAMS/compiled/exceptions.cpp"
    "$NEW_CLANG" -O2 -S "$PROGRAMS/compiled/control.c"
    quietly assert_exact "${flags[@]}" "$PWD/control.s"
}

@test "compact relocations give the same listing and inlined functions as ordinary ones" {
    need NEW_CLANG
    local form
    for form in -Wa,--no-crel "$CREL"; do
        icc-wrap "$NEW_CLANG" "$form" -O2 -g -fuse-ld=lld "$ROOT/samples/sort.c" -o program
        ICC_PROFILE=profile ./program 8
        { icc-report annotate main profile && icc-report --inlined profile; } >"shown$form"
    done
    assert_contains "$(<"shown$CREL")" sift_down
    diff shown*
}

@test "each of APX's encodings is one instruction, to gas and to clang" {
    need NEW_GCC
    need NEW_CLANG
    local compiler
    for compiler in "$NEW_GCC" "$NEW_CLANG"; do
        quietly build_both "$compiler" -c "$APX" -o apx.o
        assert_equal "$(static_size plain/apx.o)" "true $(grep -cP '^\t[^.]' "$APX")"
        assert_equal "$(static_size wrapped/apx.o)" "$(static_size plain/apx.o)"
        quietly assert_exact "$compiler" "$PROGRAMS/handwritten/call_four_times.c" "$APX"
    done
}

# Few processors can run this code, so it is only built.
@test "code for Diamond Rapids is all counted, in every mode" {
    need NEW_GCC
    need NEW_CLANG
    local compiler mode source
    for compiler in "$NEW_GCC" "$NEW_CLANG"; do
        for mode in --icc-every-block --icc-callgraph --icc-budget; do
            for source in control.c state.c tls.c exceptions.cpp; do
                quietly icc-wrap --icc-check "$mode" "$compiler" -march=diamondrapids -O2 -fPIC \
                    -c "$PROGRAMS/compiled/$source" -o counted.o
                assert_matches "$(static_size counted.o)" '^true'
            done
        done
    done
}
