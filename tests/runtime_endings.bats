#!/usr/bin/env bats
# However a process ends, it ends as the plain build does, and its count is exact.

load helpers
load runtime

# bats test_tags=any_cpu
@test "every kind of exit is counted to its last instruction" {
    build_cases endings
    assert_exact_cases by_return by_exit by_underscore_exit by_capital_exit by_quick_exit \
        by_syscall_function by_syscall_without_stack
}

@test "a fatal signal is counted up to the instruction that it struck" {
    build_cases endings
    assert_exact_cases by_assert by_handled_abort by_fault by_division by_realtime_signal
}

# bats test_tags=any_cpu
@test "abort reports even if its signal is ignored, or its handler returns" {
    build_cases endings
    assert_exact_cases by_ignored_abort by_ignored_assert by_handled_assert
}

@test "a failed exec leaves one profile" {
    build_cases endings
    run_wrapped ./program after_failed_exec
    assert_equal "$(find "$PROFILES" -type f | wc -l)" 1
    assert_equal "$(calls_of main)" 1
}

@test "exec reports, and a failed exec goes on counting" {
    build_cases endings
    assert_exact_cases by_exec by_exec_with_environment after_failed_exec
    assert_equal "$(summary_of by_exec | grep -c ' instructions in ')" 1
}

# bats test_tags=any_cpu
@test "fork, vfork, system and daemon count nothing twice" {
    build_cases endings
    assert_exact_cases with_children with_daemon
    assert_equal "$(find "$PROFILES" -type f | wc -l)" 3
}

@test "a static program has the same endings" {
    build_cases endings -static
    assert_exact_cases by_return by_handled_abort by_exec with_children
}

@test "the summary says how the program ended, and where" {
    build_cases endings
    assert_contains "$(summary_of by_return)" $'icc: exited with status 0\n'
    assert_contains "$(summary_of by_exit)" "icc: exited with status 3 in by_exit"
    assert_contains "$(summary_of by_syscall_without_stack)" "status 8 in by_syscall_without_stack"
    assert_contains "$(summary_of by_assert)" "icc: killed by SIGABRT in by_assert"
    assert_contains "$(summary_of by_fault)" "icc: killed by SIGSEGV in by_fault"
    assert_contains "$(summary_of by_exec)" "icc: called exec in by_exec"
}

@test "a crash under Valgrind is still a crash of the program" {
    require valgrind
    build_cases endings
    run_wrapped valgrind -q --tool=none ./program by_fault
    assert_equal "$status" 139
    assert_equal "$(calls_of by_fault)" 1
}

@test "a program without libc is counted, at a fixed address or not" {
    for link in -static -static-pie; do
        build_both gcc -nostdlib "$link" "$PROGRAMS/runtime/bare.s" -o program
        assert_exact_run ./program
    done
    (cd "$PLAIN" && ./program legacy) || [[ $? == 9 ]] || skip "the kernel has no 32-bit calls"
    run_both ./program legacy
    assert_equal "$(instructions_of _start)" 16
}
