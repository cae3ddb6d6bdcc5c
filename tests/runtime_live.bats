#!/usr/bin/env bats
# Counts outlast any ending, and every child is heard of.

load helpers
load runtime

build_unseen() {
    printf '%s\n' '.globl hidden_fork' "hidden_fork: mov \$57, %eax; syscall; ret" \
        '.section .note.GNU-stack, ""' >hidden.s
    build_uncounted gcc -c "$PWD/hidden.s" -o hidden.o
    build_both gcc -O2 -pthread "$PROGRAMS/live/unseen.c" hidden.o "$@" -o program
    measure_work
}

assert_work_is_kept() {
    assert_equal "$(calls_of work) $(instructions_of work)" "$1 $(($1 * WORK))"
}

@test "a busy threaded program that is killed at random moments stays within the bound" {
    icc-wrap gcc -O2 -pthread "$PROGRAMS/live/busy.c" -o busy
    objdump -d --disassemble=sum busy | grep -q 'sub *%gs'
    "$ROOT/tests/tools/kill_at_random.py" ./busy 1 40
    icc-wrap --icc-callgraph --icc-budget clang -O2 -fPIC -pthread "$PROGRAMS/live/busy.c" -o busy
    "$ROOT/tests/tools/kill_at_random.py" ./busy 2 20
}

@test "a loop with no way out keeps its trips when a timeout kills it" {
    build_unseen
    run_wrapped timeout -s KILL 0.3 ./program endless
    assert_inexact "end was not seen"
    (($(instructions_of endless) > 1000000))
}

@test "counts outlast a failed exec, and a plugin's earlier loadings" {
    build_unseen
    run_both ./program after_failed_exec
    assert_inexact "end was not seen"
    assert_work_is_kept 4
    build_both gcc -O2 -fPIC -shared "$PROGRAMS/runtime/plugin.c" -o plugin.so
    run_both ./program after_reloading
    assert_equal "$(calls_of work)" 9
}

@test "a thread keeps counting while another one's exec fails" {
    build_unseen
    run_wrapped ./program exec_beside_thread
    assert_work 100000
}

@test "a process that can open no file any more is still exact, and its child is missed by name" {
    build_unseen
    run_wrapped ./program in_sandbox
    assert_work 2
    run_wrapped ./program forking_in_sandbox
    assert_inexact 'pid [0-9]+'
}

@test "a program outlives the truncation of its profile" {
    build_unseen
    ICC_PROFILE=profile run -0 "$WRAPPED/program" truncating
    assert_equal "${lines[0]}" "$(ICC_PROFILE=/dev/null "$PLAIN/program" truncating)"
    PROFILES=profile assert_inexact "cut short"
}

@test "a child counts by itself, however it was made" {
    for link in -pie -static; do
        build_unseen "$link"
        run_both ./program forking
        assert_work 8
        assert_equal "$(icc-report --json "$PROFILES" | jq .profile_count)" 8
    done
}

@test "a child that the runtime did not see being made is inexact, and so is its parent" {
    build_unseen
    run_both ./program forking_unseen
    assert_equal "$(grep -la 'raw system call' "$PROFILES"/* | wc -l)" 2
    assert_inexact "raw system call"
}

@test "children count from zero where fork wipes no page" {
    require qemu-x86_64
    build_unseen
    run_wrapped qemu-x86_64 ./program forking
    assert_work 8
    assert_equal "$(cd "$WRAPPED" && qemu-x86_64 ./program forking 2>&1 | grep instructions)" \
        "$(summary_of forking | grep instructions)"
}

@test "Python's workers are counted, whether they leave by _exit or are terminated" {
    build_both gcc -O2 -fPIC -shared "$PROGRAMS/runtime/plugin.c" -o plugin.so
    run_both python3 -c '
import ctypes, multiprocessing
step = ctypes.CDLL("./plugin.so").plugin_step
def job(_):
    step()
forking = multiprocessing.get_context("fork")
worker = forking.Process(target=job, args=[0])
worker.start()
worker.join()
with forking.Pool(2) as pool:
    pool.map(job, range(50))'
    assert_profile_is_exact
    assert_equal "$(calls_of plugin_step)" 51
}
