#!/usr/bin/env bats
# Instrumented libraries, in hosts built with and without the wrapper.

load helpers
load runtime

build_plugin() {
    build_both gcc -O2 -fPIC -shared "$PROGRAMS/runtime/plugin.c" -o plugin.so
}

check_host() {
    measure_work
    run_both ./program reloading
    assert_work 18
    run_both ./program racing
    assert_work 600002
    run_both ./program aborting
    assert_equal "$(calls_of work)" 2
    assert_equal "$(summary_of reloading | grep -c ' instructions in ')" 1
}

# bats test_tags=any_cpu
@test "a plugin is counted through reloads and threads" {
    build_plugin
    for link in -pie -no-pie; do
        build_cases host "$link"
        check_host
    done
}

@test "a thread moves its counters if a plugin's find no room beside them" {
    build_plugin
    build_cases host
    measure_work
    run_wrapped ./program crowded
    assert_equal "$output" moved
    assert_work 9
}

# bats test_tags=any_cpu
@test "a plugin is counted in a host built without the wrapper" {
    build_plugin
    build_uncounted gcc -O2 "$PROGRAMS/runtime/host.c" -o program
    check_host
    assert_contains "$(summary_of once)" "in the counted libraries of program"
}

@test "a plugin is counted on Python's threads" {
    build_plugin
    run_both python3 -c '
import ctypes, threading
step = ctypes.CDLL("./plugin.so").plugin_step
threads = [threading.Thread(target=lambda: [step() for _ in range(1000)]) for _ in range(4)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]'
    assert_profile_is_exact
    assert_equal "$(calls_of plugin_step)" 4000
}

@test "plans and counters survive each linker's garbage collection" {
    for linker in bfd gold lld mold; do
        require "ld.$linker"
        flags=(-ffunction-sections "-fuse-ld=$linker" "-Wl,--gc-sections")
        build_both gcc -O2 -fPIC -shared "${flags[@]}" "$PROGRAMS/runtime/plugin.c" -o plugin.so
        build_cases host "${flags[@]}"
        measure_work
        run_both ./program reloading
        assert_work 18
        build_cases endings "${flags[@]}" -static
        run_both ./program with_children
        assert_equal "$(calls_of work)" 4
    done
}

@test "a program with no instrumented code prints nothing" {
    gcc -O2 -c "$PROGRAMS/runtime/output.c"
    icc-wrap gcc output.o -o program
    run ./program simple
    assert_equal "$output" "done"
}
