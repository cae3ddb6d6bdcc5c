#!/usr/bin/env bats
# Code that is made at link time, against single-stepping.

load helpers

LINKS=$PROGRAMS/links

# check_clang COMPILER MODE LINKER...
check_clang() {
    require "$1"
    build_both "$1" -O2 -g "-flto=$2" -c "$LINKS/main.c" "$LINKS/part.c"
    for linker in "${@:3}"; do
        assert_exact "$1" -O2 "-flto=$2" "-fuse-ld=$linker" main.o part.o
        assert_equal "$(ls "$WRAPPED")" "$(ls "$PLAIN")"
    done
}

# announcer NAME FLAGS...
announcer() {
    build_both clang -O2 "-DNAME=$1" "${@:2}" -c "$LINKS/announce.c" -o "$1.o"
}

@test "gcc's link-time code, in one partition or many" {
    build_both gcc -O2 -flto -c "$LINKS/main.c" "$LINKS/part.c"
    for linker in bfd gold mold; do
        assert_exact gcc -O2 -flto "-fuse-ld=$linker" main.o part.o
    done
    assert_exact gcc -O2 -flto=2 -flto-partition=max main.o part.o
}

# bats test_tags=any_cpu
@test "clang's full LTO" {
    check_clang clang full bfd gold lld mold
}

# bats test_tags=any_cpu
@test "clang's thin LTO" {
    check_clang clang thin bfd gold lld mold
}

@test "clang 19's full and thin LTO" {
    check_clang clang-19 full bfd lld
    check_clang clang-19 thin gold lld
}

@test "lld takes bitcode from archives without -flto" {
    build_both clang -O2 -c "$LINKS/main.c"
    build_both clang -O2 -flto=thin -c "$LINKS/part.c"
    announcer native
    in_both ar rcS libpart.a part.o native.o
    in_both ar rcST libthin.a part.o native.o
    assert_exact clang -fuse-ld=lld main.o -L. -lpart
    for archive in libpart.a libthin.a; do
        assert_exact clang -fuse-ld=lld main.o -Wl,--whole-archive "$archive" -Wl,--no-whole-archive
        assert_contains "$output" "native starts"
    done
}

@test "archive members, weak definitions and constructors are those of the plain link" {
    announcer bitcode -flto
    announcer native
    announcer member
    in_both ar rc libmember.a member.o
    echo 'extern int member; int dropped(void) { return member; } int main(void) {}' >main.c
    build_both clang -O2 -flto -c "$PWD/main.c"
    for linker in bfd lld; do
        assert_exact clang -O2 -flto "-fuse-ld=$linker" main.o bitcode.o native.o libmember.a
        assert_contains "$output" "member starts with bitcode"
    done
}

# bats test_tags=any_cpu
@test "a library from bitcode, with a ThinLTO cache" {
    for _ in cold warm; do
        build_both clang -O2 -fPIC -flto=thin -fuse-ld=lld -Wl,--thinlto-cache-dir=cache -shared \
            "$LINKS/part.c" -o libpart.so
    done
    assert_exact clang -O2 "$LINKS/main.c" ./libpart.so
}

@test "link-time code that its assembly does not reproduce makes the result inexact" {
    echo 'int main(void) { __asm__("{disp32} jmp 1f; 1: .nops 7"); }' >main.c
    build_both clang -O2 -flto -fuse-ld=lld "$PWD/main.c" -o program
    run_both ./program
    assert_inexact "does not give the plain build's code"
}

@test "bitcode that only a linker script names makes the result inexact" {
    build_both clang -O2 -flto -c "$LINKS/part.c"
    echo 'INPUT(part.o)' >inputs.ld
    build_both clang -O2 -fuse-ld=lld "$LINKS/main.c" "$PWD/inputs.ld" -o program
    run_both ./program
    assert_inexact "lld found bitcode"
}

@test "C++ with debug information links without a word" {
    run -0 icc-wrap clang++ -O2 -g -flto -fuse-ld=lld "$PROGRAMS/compiled/exceptions.cpp"
    assert_equal "$output" ""
}

@test "a failed LTO link gives the linker's message once" {
    run -1 icc-wrap clang -flto -fuse-ld=lld "$LINKS/main.c" -o program
    assert_equal "$(grep -c 'undefined symbol: part' <<<"$output")" 1
    [[ ! -e program ]]
}

@test "LTO with debug information, of sources in a folder beside the build's" {
    mkdir sources
    cp "$LINKS"/{main.c,part.c,part.h} sources
    for mode in thin full; do
        assert_exact clang -O2 -g "-flto=$mode" -fuse-ld=lld "$PWD/sources/main.c" "$PWD/sources/part.c"
    done
}

@test "a ThinLTO cache that a plain build shares gives neither build the other's code" {
    local link=(clang -O2 -flto=thin "$LINKS/main.c" "$LINKS/part.c") cache
    for cache in lld,--thinlto-cache-dir= gold,-plugin-opt=cache-dir= bfd,-plugin-opt,cache-dir=; do
        for _ in cold warm; do
            assert_exact "${link[@]}" "-fuse-ld=${cache%%,*}" "-Wl,${cache#*,}$PWD/cache"
            assert_equal "$(inside "$PLAIN" ./program 2>&1 >/dev/null)" ""
        done
        rm -r cache
    done
}

@test "gcc's incremental cache is kept apart for each set of options" {
    # shellcheck disable=SC2016 # a compiler that prints its last argument
    printf '#!/bin/bash\necho "${*: -1}"\n' >x86_64-linux-gnu-gcc && chmod +x x86_64-linux-gnu-gcc
    mkdir cache && echo -flto-incremental=cache >arguments
    local link=(./x86_64-linux-gnu-gcc main.o @arguments) usual
    usual=$(icc-wrap "${link[@]}")
    assert_matches "$usual" '^-flto-incremental=cache/.'
    [[ -d ${usual#*=} ]]
    assert_equal "$(icc-wrap "${link[@]}")" "$usual"
    [[ $(ICC_FLAGS=--icc-budget icc-wrap "${link[@]}") != "$usual" ]]
}

@test "gcc's incremental cache gives no build another's code" {
    [[ -n ${NEW_GCC:-} ]] || skip "NEW_GCC does not name gcc 15 or later"
    local flags=(-O2 -flto=1 -flto-partition=1to1 "-flto-incremental=$PWD/cache")
    mkdir cache
    "$NEW_GCC" "${flags[@]}" -c "$LINKS/main.c" "$LINKS/part.c"
    for _ in cold warm; do
        assert_exact "$NEW_GCC" "${flags[@]}" "$PWD/main.o" "$PWD/part.o"
        assert_equal "$(inside "$PLAIN" ./program 2>&1 >/dev/null)" ""
    done
    build_both --icc-callgraph "$NEW_GCC" "${flags[@]}" "$PWD/main.o" "$PWD/part.o" -o program
    assert_graph_run ./program
}

@test "link-time code that holds an excluded source is built plain, and the result is inexact" {
    local compiler
    for compiler in "gcc -flto" "clang -flto" "clang -flto=thin"; do
        read -ra compiler <<<"$compiler -O2"
        build_both --icc-exclude=part.c "${compiler[@]}" -c "$LINKS/main.c"
        build_both --icc-exclude=part.c "${compiler[@]}" -c "$LINKS/part.c"
        run -0 build_both "${compiler[@]}" main.o part.o -o program
        assert_matches "$output" $'^icc-wrap: warning: [^\n]*-fno-lto$'
        run_both ./program
        assert_inexact "the globs leave out"
        assert_exact --icc-exclude=other.c "${compiler[@]}" "$LINKS/main.c" "$LINKS/part.c"
    done
}
