#!/usr/bin/env bats
# <icc.h>, and its regions in icc-report.

load helpers

API=$PROGRAMS/api

build_uses() {
    icc-wrap gcc -O2 -I"$ROOT" "$API/uses.c" -o uses "$@"
}

# region PROFILE NAME FILTER
region() {
    icc-report regions --json "$1" | jq -c --arg name "$2" ".regions[] | select(.name == \$name) | $3"
}

# The instructions that the plain build runs up to that request, less start-up code and the PLT.
steps_until() {
    LD_BIND_NOW=1 STOP_AT=$1 step_plain ./program &&
        jq '[.functions[] | select(.symbol | test("^(_Z|main)")) | .instructions] | add' \
            "$BATS_TEST_TMPDIR/steps.json"
}

# assert_flows_equal STEPS...: the answers of ./program, given steps_until for each request.
assert_flows_equal() {
    local steps=("$@") name before after made=0
    run_wrapped ./program
    while read -r name before after; do
        [[ $name == thread ]] || assert_equal "$name $before" "$name ${steps[made]}"
        [[ $name != process ]] || break
        assert_equal "$name $((after - before))" "$name $((steps[made + 3] - steps[made]))"
        assert_equal "$(region "$PROFILES" "$name" .total)" $((steps[made + 2] - steps[made + 1]))
        made=$((made + 4))
    done <<<"$output"
    assert_equal "$name $made" "process 20"
}

# assert_flows_exact COMPILER FLAGS...: in each mode, and with the two files in different modes.
assert_flows_exact() {
    gcc -shared -fPIC "$API/stub.c" -o libstub.so
    gcc -shared -fPIC "$API/in_thread.c" -o libthread.so
    inside "$PLAIN" "$@" -I"$ROOT" "$API"/{flows,descend}.cpp "$PWD/libthread.so" -o program \
        -Wl,--no-as-needed "$PWD/libstub.so"
    local steps=() request mode modes
    for request in {1..21}; do
        steps+=("$(steps_until "$request")")
    done
    for mode in "" --icc-callgraph --icc-budget; do
        inside "mode$mode" icc-wrap ${mode:+"$mode"} "$@" -I"$ROOT" -c "$API"/{flows,descend}.cpp
    done
    for modes in : --icc-callgraph:{--icc-callgraph,} {,--icc-callgraph,--icc-budget}:--icc-budget; do
        echo "modes $modes"
        inside "$WRAPPED" icc-wrap "$@" "$PWD/mode${modes%:*}/flows.o" \
            "$PWD/mode${modes#*:}/descend.o" "$PWD/libthread.so" -o program
        assert_flows_equal "${steps[@]}"
        [[ $modes != *budget ]] || ICC_LIMIT=10,000,000 assert_flows_equal "${steps[@]}"
    done
}

# bats test_tags=any_cpu
@test "counts and regions equal stepping, in every mode and kind of control flow: gcc" {
    assert_flows_exact g++ -O2
}

@test "counts and regions equal stepping, in every mode and kind of control flow: clang" {
    assert_flows_exact clang++ -O1 -fPIC
}

@test "the header needs no flag, draws no warning, and is found by -E, -S and -M" {
    printf '#include <icc.h>\nint main(void) { return !icc_active(); }\n' | tee a.c >a.cpp
    local compiler mode
    for compiler in "gcc -std=c89 a.c" "clang a.c" "g++ -std=c++98 a.cpp" "clang++ a.cpp"; do
        for mode in -E -S -M -O2; do
            # shellcheck disable=SC2086 # several words
            icc-wrap $compiler "$mode" -o "out$mode"
        done
        on_cpu ./out-O2
        $compiler -I"$ROOT/include" -Wall -Wextra -pedantic -Werror -fsyntax-only
    done
}

# bats test_tags=any_cpu
@test "the calls work in dynamic, static and shared builds, and do nothing in a plain one" {
    local flag
    for flag in -pie -no-pie -static -flto; do
        build_uses "$flag"
        assert_equal "$(on_cpu ./uses)" "1 1 1 1"
    done
    icc-wrap gcc -O2 -I"$ROOT" -shared -fPIC "$API/uses.c" -o libuses.so
    icc-wrap gcc "$PWD/libuses.so" -o counted-host
    gcc "$PWD/libuses.so" -o plain-host
    assert_equal "$(on_cpu ./counted-host) $(on_cpu ./plain-host)" "1 1 1 1 1 1 1 1"
    assert_equal "$(on_cpu ./plain-host turns | sort -u | wc -l)" 1
    gcc -O2 -I"$ROOT" "$API/uses.c" -o plain
    assert_equal "$(on_cpu ./plain 2>&1; on_cpu ./plain unbalanced 2>&1)" "0 0 0 1"
}

# bats test_tags=any_cpu
@test "threads that take turns with their counters each count from zero" {
    build_uses
    ICC_PROFILE=run on_cpu ./uses turns >counts
    assert_equal "$(sort -u counts | wc -l)" 1
    assert_equal "$(region run thread '[.entries, .total / .minimum, .total / .maximum]')" "[140,140,140]"
}

# answers: what ./uses says of threads that take turns, and of a fork inside a region.
answers() {
    on_cpu ./uses turns
    rm -rf runs && mkdir runs
    ICC_PROFILE=runs/ on_cpu ./uses fork
    icc-report regions --json runs | jq -c .regions
}

@test "a running total gives the same answers in reused threads, after fork and in a handler" {
    local mode expected
    build_uses
    expected=$(answers)
    for mode in --icc-callgraph --icc-budget; do
        icc-wrap "$mode" gcc -O2 -I"$ROOT" "$API/uses.c" -o uses
        assert_equal "$(answers)" "$expected"
        run -0 on_cpu ./uses busy
        refute_contains "$output" inexact
    done
    assert_equal "$(ICC_LIMIT=1,000,000,000 answers)" "$expected"
}

# bats test_tags=any_cpu
@test "a running thread can be counted from its signal handler and from another thread" {
    build_uses
    run -0 on_cpu ./uses busy
    refute_contains "$output" inexact
}

@test "regions nest, survive merge, and gate a diff" {
    build_uses
    ICC_PROFILE=old on_cpu ./uses 100
    ICC_PROFILE=new on_cpu ./uses 200
    assert_equal "$(region old inner '[.entries, .minimum < .maximum, .total - .minimum - .maximum]')" "[2,true,0]"
    (($(region old outer .total) > $(region old inner .total)))
    icc-report merge -o both old new
    assert_equal "$(region both inner '[.entries, .maximum]')" "[4,$(region new inner .maximum)]"
    run -0 icc-report diff --fail-above 0 --region steady old new
    run -1 icc-report diff --fail-above 1% --region 'in*' old new
    assert_contains "$output" "regression: inner: grew by"
    run -2 icc-report diff --fail-above 1% --region absent old new
    assert_contains "$output" "no region matches 'absent'"
    run -2 icc-report regions --function work old
}

@test "an unbalanced region is named, and cannot pass a gate" {
    build_uses
    ICC_PROFILE=run run -0 on_cpu ./uses unbalanced
    assert_contains "$output" "unbalanced region 'stray': it was ended, but is not open"
    assert_contains "$output" "unbalanced region 'skipped': it was still open at the end of 'outer'"
    assert_contains "$output" "unbalanced region 'open': it was begun, but never ended"
    assert_equal "$(region run open '[.entries, .minimum, .unbalanced]')" "[0,null,1]"
    run -2 icc-report diff --fail-above 1% --region skipped run run
}

# bats test_tags=any_cpu
@test "a forked child keeps open regions and none of its parent's figures" {
    build_uses
    mkdir runs
    ICC_PROFILE=runs/ run -0 on_cpu ./uses fork
    refute_contains "$output" unbalanced
    assert_equal "$(region runs before .entries) $(region runs across '[.entries, .minimum > 0]')" "1 [2,true]"
}

# bats test_tags=any_cpu
@test "icc_dump leaves a profile that outlives SIGKILL" {
    build_uses
    ICC_PROFILE=run run -137 on_cpu ./uses dump
    assert_contains "$output" "snapshot on icc_dump()"
    assert_equal "$(region run early .entries)" 1
}

# bats test_tags=any_cpu
@test "a thread's count is its own when a plugin is the first to ask" {
    printf '#include <icc.h>\nlong count(void) { return icc_count(); }\n' >plugin.c
    icc-wrap gcc -O2 -shared -fPIC plugin.c -o plugin.so
    icc-wrap gcc -O2 "$API/late.c" -o late -pthread
    local alone
    alone=$(ICC_SUMMARY=none on_cpu ./late ./plugin.so 0)
    ((alone > 3000))
    assert_equal "$(ICC_SUMMARY=none on_cpu ./late ./plugin.so 3)" "$alone"
}

@test "pkg-config finds the installed header for a plain build" {
    require pkg-config
    make --no-print-directory -C "$ROOT" -o all BUILD="$BUILD" install PREFIX="$PWD/prefix"
    printf '#include <icc.h>\nint main(void) { return icc_active(); }\n' >a.c
    PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags icc-wrap >flags
    gcc @flags a.c
    ./a.out
}

@test "a pause leaves set-up out of the open regions, however long it is" {
    cat >pause.c <<'END'
#include <icc.h>
#include <stdlib.h>
static void spin(int n) { for (volatile int i = 0; i < n; i++); }
int main(int argc, char **argv) {
    const int set_up = atoi(argv[1]), work = atoi(argv[2]);
    icc_resume();
    icc_region_begin("outer"), icc_region_begin("inner");
    icc_pause(), icc_pause(), spin(set_up), icc_resume(), spin(set_up), icc_resume();
    spin(work);
    icc_region_end("inner");
    icc_pause(), spin(set_up);
    icc_region_end("outer");
}
END
    icc-wrap gcc -O0 pause.c -o pause
    ICC_PROFILE=short ./pause 1 100
    ICC_PROFILE=long ./pause 5000 100
    ICC_PROFILE=busier ./pause 1 200
    for name in inner outer; do
        assert_equal "$(region long "$name" .total)" "$(region short "$name" .total)"
        (($(region busier "$name" .total) > $(region short "$name" .total) + 100))
    done
}
