#!/usr/bin/env bats
# The driver as a user meets it: options, messages, and what it leaves behind.
# shellcheck disable=SC2154 # run sets $stderr

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp
    export TMPDIR=$PWD/tmp
    echo 'int main(void) { return 0; }' >main.c
}

is_instrumented() {
    readelf -SW "$1" | grep -qF .icc.plans
}

is_plain() {
    [[ -f $1 ]] && ! is_instrumented "$1"
}

# Standard output, standard error and status equal the plain compiler's.
assert_same_answer() {
    record plain . "$@"
    record wrapped . icc-wrap "$@"
    assert_same_record plain wrapped
}

assert_no_temporaries() {
    assert_equal "$(ls -A tmp)" ""
}

# script PATH LINES...
script() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

@test "--help and --version describe the wrapper" {
    run -0 icc-wrap --help
    assert_contains "$output" --icc-exclude=GLOB
    run -0 icc-wrap --version
    assert_matches "$output" '^icc-wrap [0-9]+\.[0-9]+'
}

@test "a wrong command line gets one clear line" {
    run -127 icc-wrap no-such-cc -c main.c
    assert_equal "$output" "icc-wrap: cannot run no-such-cc: No such file or directory"
    run -2 icc-wrap --icc-fast gcc -c main.c
    assert_equal "$output" "icc-wrap: unknown option --icc-fast (see icc-wrap --help)"
    run -2 icc-wrap
    assert_matches "$output" '^icc-wrap: no compiler given'
    run -2 icc-wrap -O2 main.c
    assert_matches "$output" '^icc-wrap: expected a compiler before -O2'
    run -2 icc-gcc --icc-exclude -c main.c
    assert_matches "$output" '^icc-wrap: --icc-exclude needs a pattern'
    ICC_FLAGS=-O2 run -2 icc-gcc -c main.c
    assert_matches "$output" '^icc-wrap: ICC_FLAGS holds -O2'
}

@test "a wrapper copied away from its library says so" {
    mkdir bin && cp "$BUILD/bin/icc-wrap" bin/
    run -1 bin/icc-wrap gcc main.c
    assert_contains "$output" "the installation is incomplete"
}

@test "probes, -E, -S and -M are the compiler's own" {
    for cc in gcc clang; do
        for probe in --version -v -dumpmachine -print-search-dirs -print-prog-name={as,ld}; do
            assert_same_answer "$cc" "$probe"
        done
        assert_same_answer "$cc" -E main.c
        assert_same_answer "$cc" -S main.c -o -
        for option in -M -MM "-MM -MG -MP -MT target"; do
            # shellcheck disable=SC2086
            assert_same_answer "$cc" $option main.c
        done
        assert_same_answer "$cc"
    done
}

@test "diagnostics and status are the compiler's" {
    echo 'int f(void) { int unused; return 0; }' >warns.c
    echo 'int f(void) { return missing; }' >fails.c
    for cc in gcc clang clang-19; do
        assert_same_answer "$cc" -Wall -c warns.c -lm
        assert_same_answer "$cc" -Wall fails.c warns.c
        assert_same_answer "$cc" -c absent.c
        assert_same_answer "$cc" -c --no-such-option main.c
        assert_same_answer "$cc" -c main.c -o absent/main.o
        assert_same_answer "$cc" main.c -lno-such-library
        [[ ! -e fails.o && ! -e a.out ]]
    done
    assert_no_temporaries
}

@test "malformed assembly gets the assembler's message, at the user's file and line" {
    printf '.text\nnop\nbogus %%eax\n' >bad.s
    printf '#define X\n\nbogus X\n' >bad2.S
    printf '\n\nvoid f(void) { __asm__("bogus"); }\n' >bad3.c
    for cc in gcc clang; do
        for source in bad.s bad2.S bad3.c; do
            assert_same_answer "$cc" -c "$source" -o bad.o
            assert_contains "$(<wrapped.err)" "$source:3:"
            assert_equal "$(<wrapped.status)" 1
            [[ ! -e bad.o ]]
        done
        INPUT=bad.s assert_same_answer "$cc" -c -x assembler - -o bad.o
        INPUT=bad3.c assert_same_answer "$cc" -pipe -c -x c - -o bad.o
    done
    assert_no_temporaries
}

@test "an assembler's warning comes once, at the user's line" {
    printf '.text\nf: ret\n.warning "careful"\n' >warns.s
    printf '\nvoid f(void) { __asm__(".warning \\"careful\\""); }\n' >warns.c
    for cc in gcc clang; do
        for source in warns.s warns.c; do
            assert_same_answer "$cc" -c "$source"
            assert_contains "$(<wrapped.err)" careful
            is_instrumented warns.o
        done
    done
}

@test "a cross gcc builds plain, with one warning" {
    # shellcheck disable=SC2016
    script ./avr-gcc '[ "$1" != -dumpmachine ] || exec echo avr' 'exec gcc "$@"'
    echo 'int f(void) { return 1; }' >other.c
    run -0 icc-wrap ./avr-gcc main.c other.c
    assert_equal "$output" \
        "icc-wrap: warning: building plain for avr: only Linux code can be counted, for x86-64 \
with glibc or musl and for AArch64 with glibc"
    is_plain a.out
}

@test "a source that fails does not stop the others" {
    echo 'int f(' >fails.c
    for cc in gcc clang; do
        rm -f main.o
        run -1 icc-wrap "$cc" -c fails.c main.c
        is_instrumented main.o
    done
}

@test "clang -v lists the plain jobs" {
    # The folder of <icc.h> is the one difference, so the plain compiler gets it too.
    local folder=$BUILD/lib/icc-wrap/include
    C_INCLUDE_PATH=$folder CPLUS_INCLUDE_PATH=$folder \
        assert_same_answer clang -v -c main.c '-DTEXT="a b"'
}

@test "an interrupt leaves no temporary and no half-written file" {
    # This linker starts its output, and then the whole group gets the signal, as with Ctrl-C.
    # shellcheck disable=SC2016
    script tools/ld 'echo half >program' 'kill -s "$SIGNAL" 0' 'sleep 10'
    for signal in INT TERM; do
        SIGNAL=$signal run setsid -w env --default-signal icc-wrap clang -Btools main.c -o program
        ((status != 0))
        [[ ! -e program ]]
        assert_no_temporaries
    done
    # shellcheck disable=SC2016
    script tools/as 'kill -s "$SIGNAL" 0' 'sleep 10'
    SIGNAL=INT run setsid -w env --default-signal icc-wrap gcc -Btools -c main.c
    ((status != 0))
    assert_no_temporaries
}

@test "an assembler that crashes fails the build" {
    script tools/as 'kill -s SEGV $$'
    run ! icc-wrap gcc -Btools -c main.c
    assert_contains "$output" "Segmentation fault"
    [[ ! -e main.o ]]
}

@test "an unsupported target builds plain, with one warning" {
    echo 'int f(void) { return 1; }' >other.c
    for command in "gcc -m32" "gcc -mx32" "clang -m32" "clang --target=riscv64-linux-gnu" \
        "clang --target=aarch64-linux-musl"; do
        # shellcheck disable=SC2086
        run -0 icc-wrap $command -c main.c other.c
        assert_equal "${#lines[@]}" 1
        assert_contains "$output" "warning: building plain for"
        $command -c main.c -o plain.o
        cmp main.o plain.o
    done
}

@test "the tools under -B and COMPILER_PATH are the ones that run" {
    for tool in as ld; do
        script "tools/$tool" "echo $tool >>'$PWD/log'" "exec $tool \"\$@\""
    done
    icc-wrap gcc -B tools main.c
    is_instrumented a.out
    assert_equal "$(sort -u log | xargs)" "as ld"
    rm log a.out
    COMPILER_PATH=$PWD/tools icc-wrap gcc main.c
    is_instrumented a.out
    assert_equal "$(sort -u log | xargs)" "as ld"
}

@test "nested wrappers, scripts and one-word names give the same object" {
    for cc in gcc clang; do
        icc-wrap "$cc" -c main.c -o expected.o
        is_instrumented expected.o
        script ./inner "exec icc-wrap $cc \"\$@\""
        script ./disguised "exec $cc \"\$@\""
        for command in "icc-$cc" "icc-wrap icc-$cc" "icc-wrap ./inner" "icc-wrap ./disguised"; do
            $command -c main.c
            cmp main.o expected.o
            $command main.o
            ICC_SUMMARY=stderr run -0 ./a.out
            assert_equal "$(grep -c '^icc: .* instructions' <<<"$output")" 1
        done
    done
}

@test "objects and libraries are reproducible" {
    printf '.globl f\nf: ret\n.section .note.GNU-stack,"",@progbits\n' >f.S
    for cc in gcc clang; do
        icc-wrap "$cc" -g -O2 -fPIC -shared main.c f.S -o one.so
        icc-wrap "$cc" -g -O2 -fPIC -shared main.c f.S -o two.so 7</dev/null 4</dev/null
        cmp one.so two.so
    done
}

@test "--icc-include and --icc-exclude select sources by path" {
    mkdir vendor build
    echo 'int f(void) { return 1; }' >vendor/f.c
    printf '.text\ng: ret\n' | tee vendor/g.s >vendor/h.S
    cd build
    for cc in gcc clang; do
        icc-wrap --icc-exclude='vendor/*' "$cc" -c ../main.c ../vendor/*
        is_instrumented main.o
        for object in f.o g.o h.o; do is_plain "$object"; done
        ICC_FLAGS="--icc-include='vendor/*' --icc-exclude=*.S" "icc-$cc" -c ../main.c ../vendor/*
        for object in f.o g.o; do is_instrumented "$object"; done
        for object in main.o h.o; do is_plain "$object"; done
    done
}

@test "globs tell two sources of one name apart" {
    mkdir own vendor
    echo 'int own(void) { return 0; }' >own/util.c
    echo 'int vendored(void) { return 0; }' >vendor/util.c
    echo 'int own(void), vendored(void); int main(void) { return own() + vendored(); }' >main.c
    mkdir "$WRAPPED"
    for command in "gcc own/util.c vendor/util.c" "gcc -pipe vendor/util.c own/util.c" \
        "clang own/util.c vendor/util.c"; do
        # shellcheck disable=SC2086
        icc-wrap --icc-exclude='vendor/*' $command main.c -o "$WRAPPED/program"
        run_wrapped ./program
        assert_equal "$(calls_of own) $(calls_of vendored)" "1 0"
    done
}

@test "options are taken from response files too" {
    echo '-O2 @inner.rsp' >outer.rsp
    echo "'--icc-exclude=ma*.c' -c" >inner.rsp
    for cc in gcc clang; do
        icc-wrap "$cc" @outer.rsp main.c -o "$cc.o"
        is_plain "$cc.o"
    done
}

@test "--icc-every-block reaches the rewriter, and --icc-verbose shows the commands" {
    for cc in gcc clang; do
        icc-wrap "$cc" -O2 -c "$PROGRAMS/wrapper/encodings.c" -o tree.o
        run -0 "icc-$cc" -O2 -c "$PROGRAMS/wrapper/encodings.c" --icc-every-block --icc-verbose
        assert_matches "$output" 'icc-wrap: .*as" '
        run -1 cmp -s tree.o encodings.o
    done
}
