#!/usr/bin/env bats
# The runtime makes the system calls that the manual lists, and no others.
# shellcheck disable=SC2030,SC2031 # each test sets ICC_SUMMARY for itself

load helpers
load runtime

MANUAL=$ROOT/docs/runtime-footprint.md

# listed ROW...: the calls in those rows of the manual's table.
listed() {
    local row
    for row; do
        # shellcheck disable=SC2016 # Markdown's quotes
        sed -n '/^## System calls/,$p' "$MANUAL" | grep "^| $row" | cut -d '|' -f 3 |
            grep -o '`[a-z0-9_]*`' | tr -d '`'
    done | sort -u
}

# calls_in FOLDER COMMAND...
calls_in() {
    (cd "$1" && strace -qqf -o "$BATS_TEST_TMPDIR/trace" "${@:2}" >/dev/null 2>&1) || true
    sed -nE 's/^[0-9]+ +([a-z0-9_]+)\(.*/\1/p' trace | sort -u
}

# extra_calls COMMAND...: those of the wrapped build that the plain one does not make.
extra_calls() {
    calls_in "$PLAIN" "$@" >plain.calls
    [[ -s plain.calls ]] && calls_in "$WRAPPED" "$@" | comm -13 plain.calls -
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require strace
    strace -qq -o /dev/null true || skip "nothing can be traced here"
}

@test "with nothing to report, a program makes no call that its plain build does not" {
    export ICC_SUMMARY=none
    for mode in "-pie" "-static" "--icc-callgraph --icc-budget -pie"; do
        read -ra flags <<<"$mode"
        build_both "${flags[@]:0:${#flags[@]}-1}" gcc -O2 -pthread "${flags[-1]}" \
            "$PROGRAMS/runtime/endings.c" -o program
        for name in by_return by_underscore_exit by_syscall_without_stack by_syscall_function \
            by_assert by_fault by_exec with_children with_daemon; do
            assert_equal "$mode $name: $(extra_calls ./program "$name")" "$mode $name: "
        done
    done
    build_both gcc -nostdlib -static "$PROGRAMS/runtime/bare.s" -o program
    assert_equal "$(extra_calls ./program)" ""
}

@test "with nothing to report, threads and plugins add no call either" {
    export ICC_SUMMARY=none
    build_both gcc -O2 -fPIC -shared "$PROGRAMS/runtime/plugin.c" -o plugin.so
    for build in build_both build_uncounted; do
        "$build" gcc -O2 -pthread "$PROGRAMS/runtime/host.c" -o program
        for name in once reloading racing; do
            # Whether a thread has to wait is a matter of luck.
            assert_equal "$build $name: $(extra_calls ./program "$name" | grep -vx futex)" "$build $name: "
        done
    done
}

# assert_only_listed ROW...
assert_only_listed() {
    local name
    for name in still_running forking overflowing; do
        # The program yields or sleeps if it has to wait.
        extra_calls ./program "$name" | grep -vx -e sched_yield -e clock_nanosleep >extra
        [[ -s extra ]]
        assert_equal "$name: $(listed "$@" | comm -13 - extra)" "$name: "
    done
}

@test "each mode makes only the calls that the manual lists for it" {
    build_both --icc-budget gcc -O2 -pthread "$PROGRAMS/runtime/threads.c" -o program
    ICC_SUMMARY=none ICC_LIMIT=1000000000000 assert_only_listed Counting
    assert_only_listed Counting Reading "A summary"
    ICC_SUMMARY=$PWD/log assert_only_listed Counting Reading "A summary"
    ICC_SUMMARY=none ICC_PROFILE=$PWD/profile assert_only_listed Counting Reading "A profile"
}

@test "the manual lists every call in the runtime's source, and no other" {
    grep -rhoP 'KERNEL\(\K(?!name)\w+|SYS_\Krt_sigreturn' "$ROOT/runtime" | sort -u | diff - <(listed '[A-Z]')
}
