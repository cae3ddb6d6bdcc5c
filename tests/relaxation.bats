#!/usr/bin/env bats
# Instructions that the linker rewrites.

load helpers

SOURCES=$PROGRAMS/compiled

# link_with LINKER FLAGS...
link_with() {
    echo "link_with $*"
    build_both gcc -O2 -fPIC "-fuse-ld=$1" "${@:2}" "$SOURCES/tls.c" "$SOURCES/tls_main.c" -o program
}

is_verified() {
    link_with "$@" && assert_exact_run ./program &&
        inside "$PLAIN" icc-step --only ./program --verify "$PROFILES" -- ./program
}

is_found_out() {
    run -0 link_with "$@"
    assert_matches "$output" 'warning: (main|tally) is not counted exactly: the linker changed'
    run_both ./program && assert_inexact 'the linker changed'
}

@test "relaxation: each TLS model and dialect counts as it is linked" {
    for linker in bfd gold lld; do
        for flag in -fplt -fno-plt -mtls-dialect=gnu2 -ftls-model=initial-exec; do
            is_verified "$linker" "$flag"
        done
    done
    is_verified bfd -mcmodel=large
    is_verified mold -mtls-dialect=gnu2
    is_verified mold -ftls-model=initial-exec
}

@test "relaxation: a linker that makes more instructions than expected makes the result inexact" {
    is_found_out mold
    is_found_out mold -ftls-model=initial-exec -fno-plt -s
    is_found_out bfd -fno-plt -Wl,-z,call-nop=suffix-nop
}

@test "relaxation: clang's links are checked too" {
    build_both clang -O2 -fPIC -fuse-ld=mold "$SOURCES/tls.c" "$SOURCES/tls_main.c" -o program
    run_both ./program
    assert_inexact 'the linker changed'
}
