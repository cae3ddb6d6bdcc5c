#!/usr/bin/env bats
# A musl that was built through the wrapper. build.mk has installed it, and a plain one, in $MUSL.

load ../helpers
load ../runtime

# build_whole SOURCE...: as docs/recipes.md does.
build_whole() {
    inside "$PLAIN" "$MUSL/plain/bin/musl-gcc" -O2 -static -nostartfiles "$MUSL/plain/lib/crt1.o" "$@" -o program
    inside "$WRAPPED" "$MUSL/counted/bin/musl-gcc" -O2 -static -nostartfiles \
        "$MUSL/counted/lib/crt1.o" "$@" -o program
}

# assert_whole ARGS...: start-up code reads the environment, so both runs get the same.
assert_whole() {
    local same=(env -i ICC_SUMMARY=none "ICC_PROFILE=$PROFILES/" ./program "$@")
    run_both "${same[@]}"
    assert_profile_is_exact
    record stepped "$PLAIN" icc-step --only ./program -o "$PWD/steps.json" -- "${same[@]}"
    assert_equal "$(icc-report --json "$PROFILES" | jq .total)" "$(jq .total steps.json)"
    record verified "$PLAIN" icc-step --only ./program --verify "$PROFILES" -- "${same[@]}"
    assert_equal "$(<verified.status)" 0 || fail "$(<verified.err)"
}

@test "counted musl: a program's total is that of stepping all of it" {
    build_whole "$ROOT/samples/sort.c"
    assert_whole 50
    for name in printf calloc memcmp _start; do
        assert_equal "$name $(calls_of "$name")" "$name 1"
    done
}

@test "counted musl: so it is after a signal, an abort or a fork" {
    build_whole "$PROGRAMS/runtime/endings.c"
    for name in by_exit by_quick_exit by_handled_abort by_ignored_abort by_fault; do
        echo "$name"
        assert_whole "$name"
    done
    run_both ./program with_children
    assert_profile_is_exact
    assert_equal "$(calls_of work)" 4
}

@test "counted musl: threads have counters of their own from their first instruction" {
    build_whole "$PROGRAMS/runtime/threads.c"
    measure_work
    run_both ./program racing
    assert_work 800000
    run_wrapped ./program many
    assert_work 5000
    assert_equal "$(calls_of __clone)" 5000
    run_both ./program cancelled
    assert_work 1
    ICC_SNAPSHOT_SIGNAL=USR1 run_wrapped ./program snapshots
    assert_equal "$status $output" "0 0"
    assert_profile_is_exact
}

@test "counted musl: a child of clone does not keep its parent from exiting" {
    printf '%s\n' '#define _GNU_SOURCE' '#include <sched.h>' '#include <sys/wait.h>' 'char stack[65536];' \
        'int run(void *x) { return 3; } int main(void) { clone(run, stack + 65536, 17, 0); wait(0); }' >clone.c
    build_whole "$PWD/clone.c"
    TIME_LIMIT=10 run_both ./program
    assert_inexact "raw system call"
}
