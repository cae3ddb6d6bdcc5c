#!/usr/bin/env bats
# Each thread counts by itself.

load helpers
load runtime

@test "POSIX, C11, timer and cloned threads lose no counts in a race" {
    for link in -pie -no-pie -static -static-pie; do
        echo "$link"
        build_cases threads "$link"
        measure_work
        run_both ./program racing
        assert_work 800000
        grep -qa racer "$PROFILES"/*
        run_both ./program racing_a_clone
        assert_work 400000
    done
}

@test "threads find room without address randomization, and under Valgrind" {
    require valgrind
    build_cases threads -no-pie
    measure_work
    run_wrapped valgrind -q --error-exitcode=9 --leak-check=no ./program forking
    assert_equal "$(<wrapped.err)$status" 0
    assert_profile_is_exact
    setarch -R true || skip "the address layout cannot be fixed here"
    run_wrapped setarch -R ./program racing
    assert_work 800000
}

# bats test_tags=any_cpu
@test "thousands of short threads share a bounded number of counters" {
    build_cases threads
    measure_work
    run_wrapped ./program many
    assert_work 5000
    ((output < 1000))
    assert_contains "$(summary_of many)" "on 5,001 threads"
}

# bats test_tags=any_cpu
@test "key destructors, cancellation, fork and a main thread that leaves first" {
    build_cases threads
    measure_work
    for name in cancelled main_leaves_first; do
        run_both ./program "$name"
        assert_work 1
    done
    run_both ./program forking
    assert_equal "$(calls_of work)" 4
}

@test "a stack overflow on a thread is reported" {
    build_cases threads
    run_both ./program overflowing
    assert_profile_is_exact
    assert_contains "$(summary_of overflowing)" "killed by SIGSEGV in recurse"
}

# The last call may be cut short, but no other.
assert_work_with_last_call_open() {
    local calls instructions
    calls=$(calls_of work) instructions=$(instructions_of work)
    assert_profile_is_exact
    ((calls >= 1000 && instructions >= (calls - 1) * WORK && instructions <= calls * WORK))
}

# bats test_tags=any_cpu
@test "threads that still run or sleep at the end are read at a known instruction" {
    build_cases threads
    measure_work
    for _ in 1 2 3; do
        run_both ./program still_running
        assert_work_with_last_call_open
    done
    ICC_SNAPSHOT_SIGNAL=USR1 run_wrapped ./program snapshots
    assert_equal "$status $output" "0 0"
    assert_work_with_last_call_open
}

@test "what cannot be counted exactly says so" {
    build_cases threads
    run_both ./program deaf
    assert_inexact "did not stop"
    run_both ./program notified_of_input
    assert_inexact "asynchronous I/O"
    assert_matches "$(summary_of cancelled_anywhere)" \
        'instructions \(inexact\).*icc: inexact: a thread may have been cancelled asynchronously'
}

@test "threads are counted under the sanitizers" {
    for compiler in gcc clang; do
        COMPILER=$compiler build_cases threads -fsanitize=address,undefined
        measure_work
        run_both ./program main_leaves_first
        assert_work 1
    done
}

@test "threads and handlers are counted under ThreadSanitizer" {
    for compiler in gcc clang; do
        COMPILER=$compiler build_cases threads -fsanitize=thread
        "$PLAIN/program" once || skip "ThreadSanitizer does not work on this kernel"
        measure_work
        run_both ./program cancelled
        assert_work 1
        COMPILER=$compiler build_cases handlers -fsanitize=thread
        run_both ./program one_shot
        assert_equal "$(calls_of work)" 2
    done
}
