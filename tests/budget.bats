#!/usr/bin/env bats
# --icc-budget and ICC_LIMIT. SEED chooses other limits.
# shellcheck disable=SC2030,SC2031 # $status is set and read within one test

load helpers

SOURCES=$PROGRAMS/budget
ALL_SOURCES=("$SOURCES"/{spin.c,helper.c,"$CPU/loops.s"})
METERED=$BATS_FILE_TMPDIR/spin
FOREVER=$((1 << 60))
SLACK=2000
THREAD_SLACK=$(((1 << 24) + SLACK))

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    icc-wrap --icc-budget gcc -O2 -c "${ALL_SOURCES[@]}"
    icc-wrap --icc-budget gcc spin.o helper.o loops.o -o spin
}

# limited LIMIT COMMAND...: as `run`, with the profiles in $PROFILES. A timeout must not look like
# the limit's status, so it kills.
limited() {
    echo "ICC_LIMIT=$*"
    rm -rf "$PROFILES" && mkdir "$PROFILES"
    status=0
    ICC_LIMIT=$1 ICC_PROFILE=$PROFILES/ env -C "${FOLDER:-.}" timeout -s KILL 20 "${EMULATOR[@]}" "${@:2}" \
        >stdout 2>stderr || status=$?
    output=$(<stdout) stderr=$(<stderr)
}

# assert_total TOTAL LIMIT [SLACK]
assert_total() {
    (($2 <= $1 && $1 < $2 + ${3:-$SLACK})) || fail "ran $1 instructions with a limit of $2"
}

# assert_stops LIMIT COMMAND...: by the summary, which must not say inexact.
assert_stops() {
    limited "$@"
    assert_equal "$status" 124
    assert_matches "${stderr//,/}" $'icc: ([0-9]+) instructions in [^(\n]*\nicc: stopped by ICC_LIMIT'
    assert_total "${BASH_REMATCH[1]}" "$1"
}

# spread FIRST WIDTH COUNT: a seeded limit in each interval.
spread() {
    local i
    RANDOM=${SEED:-1}
    for ((i = 0; i < $3; i++)); do
        echo $(($1 + i * $2 + (RANDOM * 32768 + RANDOM) % $2))
    done
}

# figure VIEW FILTER
figure() {
    icc-report "$1" --json "$PROFILES" | jq -c "$2"
}

# assert_prefixes [--graph]: wherever $WRAPPED/program is stopped, it has run just what the plain
# one starts with. Unstopped, it behaves and counts as the plain one.
assert_prefixes() {
    local command=(./program all 800) limit total stopped=()
    ICC_LIMIT=1,000,000 run_both "${command[@]}"
    SKIP_LIBC=1 trace_plain "${command[@]}"
    total=$(figure functions .total)
    rm -rf whole stopped-* && mv "$PROFILES" whole
    for limit in $(spread 1 $((2 * SLACK)) $((total / (2 * SLACK) - 1))); do
        FOLDER=$WRAPPED assert_stops "$limit" "${command[@]}"
        mv "$PROFILES" "stopped-$limit"
        stopped+=("stopped-$limit")
    done
    ((${#stopped[@]} >= 10))
    check_trace "$@" "${stopped[@]}" whole
}

# bats test_tags=any_cpu
@test "budget: a stopped run is the start of the plain run: gcc" {
    build_both --icc-budget gcc -O2 "${ALL_SOURCES[@]}" -o program
    assert_prefixes
}

@test "budget: a stopped run is the start of the plain run: clang, with a library" {
    build_both --icc-budget clang -O2 -fPIC -shared "$SOURCES/helper.c" -o helper.so
    build_both --icc-budget clang -O1 "$SOURCES"/{spin.c,"$CPU/loops.s"} ./helper.so -o program
    assert_prefixes
}

# bats test_tags=any_cpu
@test "budget: with --icc-callgraph, so is its call graph" {
    build_both --icc-budget --icc-callgraph clang -O2 "${ALL_SOURCES[@]}" -o program
    assert_prefixes --graph
}

# bats test_tags=any_cpu
@test "budget: every kind of endless run stops, at the same instruction each time" {
    local name limit first
    for name in plain_loop falling_loop nested_loops computed_goto handwritten recursion \
        tail_calls callbacks long_jumps; do
        for limit in $(spread 0 300000 3); do
            assert_stops "$limit" "$METERED" "$name" "$FOREVER"
        done
        first=$(figure instructions .instructions)
        PADDING=$first assert_stops "$limit" "$METERED" "$name" "$FOREVER"
        assert_equal "$(figure instructions .instructions)" "$first"
    done
}

# bats test_tags=any_cpu
@test "budget: a loop stops though a handler winds its register back" {
    for limit in $(spread 5000000 3000000 4); do
        assert_stops "$limit" "$METERED" rewound 0
    done
}

@test "budget: a storm of signals leaves the total exact" {
    icc-wrap --icc-budget --icc-callgraph gcc -O2 "${ALL_SOURCES[@]}" -o followed
    for program in "$METERED" ./followed; do
        assert_stops 300000000 "$program" interrupted 0
        assert_equal "$(figure functions '.functions[] | select(.name == "tick").calls > 20')" true
    done
}

@test "budget: the smallest limits, and large ones" {
    local limit
    for limit in 0 1 2 $(((1 << 24) - 1)) $((1 << 24)) $(spread 0 10000000 8); do
        assert_stops "$limit" "$METERED" handwritten "$FOREVER"
    done
}

@test "budget: a limit beyond 32 bits is not cut short" {
    limited $(((1 << 32) + 5)) "$METERED" plain_loop 1000
    assert_equal "$status" 3
    limited 9,223,372,036,854,775,807 "$METERED" plain_loop 1000
    assert_equal "$status" 3
}

# bats test_tags=any_cpu
@test "budget: a run stops while an exception unwinds, and in a static program" {
    local limit
    icc-wrap --icc-budget g++ -O2 -static "$SOURCES/unwinding.cpp" -o unwinding
    for limit in $(spread 0 700 14); do
        assert_stops "$limit" ./unwinding
    done
}

@test "budget: the stop is reported, and runs no atexit handler and no flush" {
    limited 1,000,000 "$METERED" talking "$FOREVER"
    assert_equal "$status $output" "124 written"
    assert_contains "$stderr" $'\nicc: stopped by ICC_LIMIT with status 124 in plain_loop\n'
    assert_equal "$(figure processes '[.exact, .processes[].ending]')" '[true,"limit"]'
    assert_total "$(figure functions .total)" 1000000
    ICC_SUMMARY=none limited 1000 "$METERED" talking "$FOREVER"
    assert_equal "$status $stderr" "124 "
}

@test "budget: unset or empty, there is no limit" {
    run -3 --separate-stderr on_cpu "$METERED" talking 5000000
    assert_equal "$output" $'written\ngoodbye\nbuffered'
    local summary=$stderr
    limited "" "$METERED" talking 5000000
    assert_equal "$status $stderr" "3 $summary"
}

@test "budget: a bad value is refused before main" {
    local value
    for value in many -1 1e6 "10 " 0x10 1.5 "," 99999999999999999999; do
        limited "$value" "$METERED" talking 1
        assert_equal "$status $output" "125 "
        assert_matches "$stderr" $'^icc: [^\n]*ICC_LIMIT[^\n]*$'
    done
}

# bats test_tags=any_cpu
@test "budget: the limit bounds the sum of all threads" {
    local limit
    for limit in 5000 $(spread 0 50000000 3); do
        limited "$limit" "$METERED" threads "$FOREVER"
        assert_equal "$status $(grep -c 'stopped by ICC_LIMIT' stderr)" "124 1"
        assert_equal "$(figure functions .exact)" true
        assert_total "$(figure functions .total)" "$limit" $((4 * THREAD_SLACK))
    done
}

@test "budget: a main thread that has left is not waited for" {
    icc-wrap --icc-budget gcc -O2 -pthread "$PROGRAMS/runtime/threads.c" -o threads
    limited "" ./threads main_leaves_first
    assert_equal "$status $(figure functions .exact)" "0 true"
}

@test "budget: threads that have ended count, by what they ran" {
    limited "" "$METERED" threads_in_turn 3000
    local total
    total=$(figure functions .total)
    limited $((total + 1)) "$METERED" threads_in_turn 3000
    assert_equal "$status" 3
    limited $((total / 2)) "$METERED" threads_in_turn 3000
    assert_equal "$status" 124
    assert_total "$(figure functions .total)" $((total / 2)) $((2 * THREAD_SLACK))
    # Threads that have ended do not widen the margin.
    limited 100000 "$METERED" threads_in_turn 30
    assert_total "$(figure functions .total)" 100000 $((10 * SLACK))
}

# assert_second_image CASE STATUS: the first image runs for over half of the limit.
assert_second_image() {
    local first second
    limited 500000 "$METERED" "$1" 100000
    assert_equal "$status" "$2"
    read -r first second < <(figure processes \
        '.processes | sort_by(.ending == "limit")[].instructions' | xargs)
    assert_total "$first" 250000 250000
    assert_total "$second" 500000
}

@test "budget: a child of fork and a new image each have the limit to themselves" {
    assert_second_image forking 24
    assert_second_image replacing 124
}

@test "budget: code built without the option draws one warning, and is not metered" {
    icc-wrap gcc -O2 -c "$SOURCES/helper.c"
    icc-wrap --icc-budget gcc "$BATS_FILE_TMPDIR"/{spin,loops}.o helper.o -o mixed
    limited 10000 ./mixed helper_then_loop 100000
    assert_equal "$status $(grep -c -e --icc-budget stderr)" "124 1"
    assert_total "$(($(figure functions .total) - $(instructions_of helper_loop)))" 10000
    (($(instructions_of helper_loop) > 100000))
    limited "" ./mixed helper_then_loop 100000
    refute_contains "$stderr" --icc-budget

    local mode
    for mode in "" --icc-callgraph; do
        icc-wrap ${mode:+"$mode"} gcc "${ALL_SOURCES[@]}" -o unmetered
        limited 10000 ./unmetered plain_loop 100000
        assert_equal "$status $(grep -c -e --icc-budget stderr)" "3 1"
    done
}

# bats test_tags=any_cpu
@test "budget: a library is metered in a plain host, and when it is opened later" {
    icc-wrap --icc-budget gcc -O2 -fPIC -shared "$PROGRAMS/callgraph/library.c" -o library.so
    local host=(gcc -O2 "$PROGRAMS"/callgraph/{host,other}.c -o host)
    "${host[@]}"
    assert_stops 100000 ./host "$FOREVER"
    icc-wrap --icc-budget "${host[@]}"
    assert_stops 100000 ./host "$FOREVER"
}

@test "budget: a set-gid program ignores the limit" {
    local group
    group=$(id -G | tr ' ' '\n' | grep -vxm1 "$(id -g)" || echo 1)
    cp "$METERED" "$(command -v id)" .
    chgrp "$group" spin id && chmod g+s spin id && [[ $(./id -g) == "$group" ]] ||
        skip "cannot make a set-gid program here"
    limited 1000 ./spin plain_loop 100000
    assert_equal "$status" 3
}
