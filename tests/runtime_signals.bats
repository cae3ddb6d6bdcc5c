#!/usr/bin/env bats
# The program's own signal handlers.

load helpers
load runtime

# bats test_tags=any_cpu
@test "handlers that jump away, edit the context, nest or run once keep the count exact" {
    build_cases handlers
    assert_exact_cases jumping editing nested one_shot set_by_system_call restarting
}

# bats test_tags=any_cpu
@test "setcontext is inexact on a handler's context, and exact on any other" {
    for link in -pie -static; do
        build_cases handlers "$link"
        run_both ./program resuming
        assert_inexact "resumed by setcontext"
        assert_exact_cases switching
    done
}

@test "the program sees the actions, masks and stacks of its plain build" {
    for link in -pie -static; do
        build_cases handlers "$link"
        run_both ./program looking
        assert_contains "$output" "unwinds: 1"
    done
}

@test "a signal that was ignored at the start stays ignored" {
    build_cases endings
    run_both env --ignore-signal=RTMIN+3 ./program by_realtime_signal
    assert_equal "$status" 0
}

build_boundaries() {
    build_both "$@" gcc -O2 "$PROGRAMS"/runtime/boundaries.{c,s} -o program
}

@test "a handler may run the code that it interrupted, at any instruction" {
    for form in "" --icc-every-block; do
        build_boundaries ${form:+"$form"}
        run_wrapped ./program undisturbed
        length=$(instructions_of course)
        run_wrapped ./program reentering
        ((output > length))
        assert_profile_is_exact
        assert_equal "$(calls_of course)" "$output"
        assert_equal "$(instructions_of course)" "$((output * length))"
    done
}

# Prints each pair of "instructions done in course" and "progress" at which a child was killed. The
# plain build counts its traps, and the wrapped one has its summaries.
stops_of_plain() {
    record stops "$PLAIN" ./program dying
    awk -v last="$1" '$1 == "stop" { print ($2 < last ? $2 : last), $3 }' stops.err | uniq
}

stops_of_wrapped() {
    record stops "$WRAPPED" ./program dying
    awk '$1 == "stop" { progress = $3; done = 0; inside = 1 }
         $4 == "course" { done = $2 }
         /inexact/ { print }
         inside && /not counted/ { print done, progress; inside = 0 }' stops.err | uniq
}

@test "a fatal signal at any instruction leaves the count of that instruction" {
    for form in "" --icc-every-block; do
        build_boundaries ${form:+"$form"}
        run_wrapped ./program undisturbed
        length=$(instructions_of course)
        stops_of_plain "$length" >expected
        assert_equal "$(wc -l <expected)" "$length"
        # The plain build has no trap just after its system call.
        stops_of_wrapped | grep -v "^$((length - 3)) " | diff expected -
    done
}

build_bystander() {
    build_both gcc -O2 -pthread -I"$ROOT" "$PROGRAMS/guest/bystander.c" -o program
}

@test "a full pipe holds up neither a fatal signal nor an exit" {
    build_bystander
    build_both gcc -O2 "$PROGRAMS/runtime/output.c" -o short
    ICC_PROFILE=profile run -0 python3 -c '
import os, subprocess, sys
_, pipe = os.pipe()
os.set_blocking(pipe, False)
while os.get_blocking(pipe) is False:
    try:
        os.write(pipe, b"x" * 4096)
    except BlockingIOError:
        os.set_blocking(pipe, True)
folder = sys.argv[1]
print(subprocess.call([f"{folder}/short", "wandering"], stderr=pipe, timeout=60))
writer = subprocess.Popen([f"{folder}/program", "fill_stderr"], stderr=pipe)
while not open(f"/proc/{writer.pid}/syscall").read().startswith("1 0x2 "):
    pass
writer.terminate()
print(writer.wait(60))' "$WRAPPED"
    assert_equal "$output" $'0\n-15'
    assert_equal "$(icc-report --json profile* | jq -c '[.exact, .profile_count]')" '[true,2]'
}

@test "the first process of a namespace ignores what its plain build ignores" {
    build_bystander
    run_both ./program as_process_one
    ((status != 77)) || skip "namespaces are not allowed here"
    assert_equal "$output" $'still here\n0x4'
    assert_profile_is_exact
}

@test "icc_count_process makes no other thread's sleep fail" {
    build_bystander
    run_wrapped ./program counting_sleepers
    assert_equal "$output" "0 0"
    assert_profile_is_exact
}
