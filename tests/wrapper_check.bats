#!/usr/bin/env bats
# The code that is counted is the plain build's: --icc-check, and where clang's assembly misleads.

load helpers

CHECK=$PROGRAMS/check

require_new_clang() {
    [[ -n ${NEW_CLANG:-} ]] || skip "NEW_CLANG does not name clang 23 or later"
}

# assert_quietly_exact ARGS...: as assert_exact, and the build says nothing.
assert_quietly_exact() {
    assert_exact "$@" 2>said || fail "$(<said)"
    assert_equal "$(<said)" ""
}

# An assembler in ./tools that reads `lfence` as $INSTEAD, but only from a file that is named
# as in the plain command.
make_fickle_assembler() {
    mkdir tools
    cat >tools/as <<'END'
#!/bin/bash
[[ ${*: -1} == *.s ]] || exec as "$@"
sed "s/lfence/$INSTEAD/" "${@: -1}" | as "${@:1:$#-1}"
END
    chmod +x tools/as
}

# assert_only_inexact FUNCTION: for the last build, whose messages are in $output.
assert_only_inexact() {
    assert_matches "$output" "^icc-wrap: warning: [^ ]*: $1 is not counted: [a-z' ]*plain build's code$"
    run_wrapped ./program
    assert_inexact "$1"
    assert_inexact "does not give the plain build's code"
    assert_equal "$(calls_of main) $(calls_of after)" "1 1"
}

@test "--icc-check finds nothing in C, C++, assembly or link-time code, and changes nothing" {
    local cc source
    printf '%s\n' '#define NAME f' '.globl NAME' 'NAME: ret' >macro.S
    for cc in gcc clang; do
        for source in "$CHECK/spin.c" "$ROOT/samples/"{lookup.cpp,loop.s} macro.S; do
            icc-wrap "$cc" -O2 -g -c "$source" -o expected.o
            run -0 icc-wrap --icc-check "$cc" -O2 -g -c "$source" -o checked.o
            assert_equal "$output" ""
            cmp expected.o checked.o
        done
        assert_quietly_exact --icc-check "$cc" -O2 -flto "$CHECK/spin.c"
        assert_quietly_exact --icc-check "$cc" -O2 -pipe "$CHECK/spin.c"
    done
}

@test "--icc-check names the function that the real assembler makes otherwise" {
    local input
    make_fickle_assembler
    gcc -O2 -S "$CHECK/spin.c" && cp spin.s spin.S
    for input in "gcc $CHECK/spin.c" "gcc -flto $CHECK/spin.c" "gcc $PWD/spin.s" "gcc $PWD/spin.S" \
        "clang -fno-integrated-as $CHECK/spin.c"; do
        read -ra input <<<"$input -O2 -B$PWD/tools -o program"
        # Of the same size, and long enough to move the functions that follow.
        for INSTEAD in 'mfence' '.nops 40'; do
            export INSTEAD
            run -0 inside "$WRAPPED" icc-wrap --icc-check "${input[@]}"
            assert_only_inexact spin
        done
    done
    run -0 inside "$WRAPPED" icc-wrap "${input[@]}"
    assert_equal "$output" ""
}

@test "--icc-check compares what the relocations name" {
    make_fickle_assembler
    echo 'f: call lfence' >call.s
    INSTEAD='sleep' run -0 icc-wrap --icc-check gcc -Btools -c call.s
    assert_contains "$output" "does not give the plain build's code"
}

@test "--icc-check compares with the object that clang makes directly" {
    # A clang that lists itself in its jobs, and compiles other code straight to an object.
    cat >clang <<'END'
#!/bin/bash
[[ $1 == -cc1 ]] || { clang "$@" 2>&1 | sed "s|^ \"[^\"]*\" \"-cc1\"| \"$0\" \"-cc1\"|" >&2; exit; }
[[ " $* " != *" -emit-obj "* ]] || set -- "$@" -DTWICE
exec clang "$@"
END
    chmod +x clang
    run -0 inside "$WRAPPED" icc-wrap --icc-check "$PWD/clang" -O2 "$CHECK/spin.c" -o program
    assert_only_inexact spin
    run -0 inside "$WRAPPED" ./program
    assert_matches "$output" 'inexact.*spin'
}

@test "--icc-check leaves side outputs and diagnostics as they are" {
    local cc flags
    printf '%s\n' '#include <stddef.h>' '#warning once' \
        'int f(int unused) { __asm__(".warning \"from asm\""); return 0; }' >warns.c
    for cc in "gcc -Wa,-al=listing,--MD,as.d" "clang --serialize-diagnostics notes -Rpass-analysis=asm" \
        ${NEW_CLANG:+"$NEW_CLANG --serialize-diagnostics notes"}; do
        read -ra flags <<<"$cc -pipe -O2 -g -gsplit-dwarf -Wextra -H -MD -fstack-usage -c ../warns.c"
        rm -rf unchecked work && mkdir work
        record unchecked work icc-wrap "${flags[@]}"
        mv work unchecked && mkdir work
        record checked work icc-wrap --icc-check "${flags[@]}"
        assert_same_record unchecked checked
        assert_contains "$(<checked.err)" "from asm"
        diff -r unchecked work
    done
}

@test "a function that is tuned for another CPU has that CPU's nops" {
    local cc
    for cc in clang clang-19 ${NEW_CLANG:+"$NEW_CLANG"}; do
        require "$cc"
        assert_quietly_exact "$cc" -O2 -falign-loops=64 "$CHECK/tuned.c"
    done
    assert_quietly_exact clang -O2 -falign-loops=64 -flto -fuse-ld=lld "$CHECK/tuned.c"
    clang -O2 -emit-llvm -c "$CHECK/tuned.c"
    assert_quietly_exact clang -O2 -falign-loops=64 "$PWD/tuned.bc"
}

@test "inline assembly is checked unasked where -no-integrated-as changes the code" {
    local asan=(clang -O2 -fsanitize=address -fsanitize-address-globals-dead-stripping -fdata-sections)
    echo 'int value; int main(void) { __asm__(TEXT); return value; }' >main.c
    run -0 icc-wrap "${asan[@]}" '-DTEXT="jmp 1f; 1: nop"' -c main.c
    assert_equal "$output" ""
    build_both "${asan[@]}" '-DTEXT=".nops 7"' "$PWD/main.c" -o program
    run_both ./program
    assert_inexact "does not give the plain build's code"
}

@test "instructions that clang pads with prefixes are checked unasked" {
    local source flags=(-O2 -malign-branch-boundary=32 -malign-branch=jcc -mpad-max-prefix-size=3)
    local -A reasons=([c]="does not give the plain build's code" [s]="does not read its text as")
    clang -O2 -S "$ROOT/samples/sort.c"
    for source in "$ROOT/samples/sort.c" "$PWD/sort.s"; do
        build_both clang "${flags[@]}" "$source" -o program
        run_both ./program 8
        assert_inexact "${reasons[${source##*.}]}"
    done
}

@test "the newest clang's code is the plain build's" {
    require_new_clang
    local flags
    for flags in -O0 "-O2 -g" -Os "-O2 -masm=intel"; do
        read -ra flags <<<"$flags"
        assert_quietly_exact "$NEW_CLANG" "${flags[@]}" "$CHECK/spin.c"
        assert_quietly_exact --icc-check "$NEW_CLANG" "${flags[@]}" "$ROOT/samples/sort.c" -- 8
    done
    assert_quietly_exact --icc-check "$NEW_CLANG" --driver-mode=g++ -O2 "$PROGRAMS/compiled/exceptions.cpp"
}

@test "the newest clang's link-time code is the plain build's" {
    require_new_clang
    "$NEW_CLANG" -flto -fuse-ld=lld "$CHECK/spin.c" || skip "there is no lld that reads its bitcode"
    assert_quietly_exact "$NEW_CLANG" -O2 -flto -fuse-ld=lld "$CHECK/spin.c"
    assert_quietly_exact "$NEW_CLANG" -O2 -g -flto=thin -fuse-ld=lld "$CHECK/spin.c"
}

@test "the newest clang keeps the encodings of inline assembly" {
    require_new_clang
    echo 'int main(void) { __asm__(".nops 7"); }' >main.c
    assert_quietly_exact "$NEW_CLANG" -O2 "$PWD/main.c"
}
