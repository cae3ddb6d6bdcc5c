#!/usr/bin/env bats
# A signal at every instruction of AArch64 code, the added ones too. SEEDS chooses other programs.
# shellcheck disable=SC2034 # $SKIP_LIBC is for the helpers

export TEST_CPU=aarch64
load helpers

# build_course [--icc-...] COMPILER FLAGS...
build_course() {
    echo "build_course $*"
    build_both "$@" -c "$PWD/course.c"
    build_uncounted gcc -O1 -c "$PROGRAMS/aarch64/breakpoints.c" -o driver.o
    build_both gcc course.o driver.o -o program
}

address_of() {
    echo $((16#$(nm "$WRAPPED/program" | awk -v name="$1" '$3 == name { print $1 }')))
}

# Of each instruction of course.o, from course().
offsets() {
    local start size
    start=$((-16#$(nm "$WRAPPED/course.o" | awk '$3 == "course" { print $1 }')))
    size=$(size -A "$WRAPPED/course.o" | awk '$1 == ".text" { print $2 }')
    seq "$start" 4 $((start + size - 4))
}

hook_offsets() {
    seq $(($(address_of icc.hooks_start) - $(address_of course))) 4 \
        $(($(address_of icc.hooks_end) - $(address_of course) - 4))
}

figures() {
    icc-report instructions --json "$PROFILES" | jq -c --argjson courses "$output" \
        '[.exact, .instructions[].count / $courses]'
    [[ -z ${FOLLOWS:-} ]] || icc-report callers --json "$PROFILES" | jq -c --argjson courses "$output" \
        '[.functions | sort_by(.name)[] | select(.name != "course") | .callers[].calls / $courses]'
}

# Each handler runs the course once more, so every figure is a multiple of one course's.
assert_reentrant() {
    local expected places
    run_wrapped ./program
    expected=$(figures)
    mapfile -t places < <(offsets && hook_offsets)
    run_wrapped ./program reenter "${places[@]}"
    ((status == 0 && output > ${#places[@]} + 30))
    assert_equal "$(figures)" "$expected"
    # QEMU then delivers a signal after any instruction, and not only between its blocks.
    QEMU_SINGLESTEP=1 run_wrapped ./program storm
    ((status == 0 && output > 600))
    assert_equal "$(figures)" "$expected"
}

# Killed at any instruction, it has counted a start of the plain run.
assert_prefixes() {
    local offset stopped
    SKIP_LIBC=1 trace_plain ./program
    mkdir -p stopped
    for offset in $(offsets); do
        ICC_SUMMARY=none ICC_PROFILE=$PWD/stopped/$offset record killed "$WRAPPED" ./program die "$offset"
    done
    mapfile -t stopped < <(for profile in stopped/*; do
        echo "$(icc-report --json "$profile" | jq .total) $profile"
    done | sort -n | grep -v "^0 " | cut -d ' ' -f 2)
    run_wrapped ./program
    check_trace "${stopped[@]}" "$PROFILES"
}

@test "aarch64: a handler may run the code that it interrupted, at any instruction" {
    cp "$PROGRAMS/boundaries/placements.c" course.c
    for build in "gcc -O2" "clang -O2" "--icc-budget gcc -O2"; do
        # shellcheck disable=SC2086 # several words
        build_course $build
        assert_reentrant
    done
    for seed in ${SEEDS:-1}; do
        "$ROOT/tests/tools/random_course.py" "$seed" >course.c
        build_course --icc-callgraph gcc -O2 -fPIC -mbranch-protection=pac-ret
        FOLLOWS=1 assert_reentrant
    done
}

@test "aarch64: a fatal signal at any instruction leaves the count of that instruction" {
    cp "$PROGRAMS/boundaries/placements.c" course.c
    build_course gcc -O2
    assert_prefixes
}
