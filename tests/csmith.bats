#!/usr/bin/env bats
# Csmith's random programs give the plain build's checksum, and the count that stepping gives.

load helpers

COMPILERS=(gcc clang)
LEVELS=(-O0 -O1 -O2 -O3 -Os)
FIRST_SEED=${CSMITH_SEED:-1}
WANTED=${CSMITH_PROGRAMS:-5}
MOST_STEPS=20000

teardown() {
    echo "stopped at ${current:-}" # shown if the test fails
}

# compare_seed SEED: sets $outcome to how far the comparison could go.
compare_seed() {
    local compile=("${COMPILERS[$1 % 2]}" "${LEVELS[$1 % 5]}" -w -I"$ROOT/tests/csmith"
        "$PWD/random.c" -o program)
    current="CSMITH_SEED=$1, with ${compile[*]:0:2}"
    outcome=trivial
    csmith --seed "$1" --max-funcs 5 --max-array-len-per-dim 4 --output random.c
    # A quarter of the seeds give one function that returns at once.
    grep -q 'func_[0-9]*(.*p_[0-9]' random.c || return 0

    outcome=endless
    inside "$PLAIN" "${compile[@]}"
    TIME_LIMIT=${#EMULATOR[@]}.2 record plain "$PLAIN" ./program 2>/dev/null || return 0

    outcome=long
    inside "$WRAPPED" icc-wrap "${compile[@]}"
    run_wrapped ./program
    assert_same_record plain wrapped
    assert_matches "$output" '^checksum = [0-9A-F]+$'
    local total
    total=$(icc-report --json "$PROFILES" | jq -e 'select(.exact).total')
    ((total <= MOST_STEPS)) || return 0

    outcome=compared
    assert_counts_match ./program
}

# bats test_tags=any_cpu
@test "csmith: random programs give the plain checksum and the stepped count" {
    require csmith
    local -A seen=([compared]=0 [long]=0 [endless]=0 [trivial]=0)
    for ((seed = FIRST_SEED; seen[compared] < WANTED; seed++)); do
        ((seed < FIRST_SEED + 2 * WANTED + 20)) || fail "too many programs were skipped"
        compare_seed "$seed"
        seen[$outcome]=$((${seen[$outcome]} + 1))
    done
    echo "# seeds $FIRST_SEED to $((seed - 1)): ${seen[compared]} compared; skipped" \
        "${seen[long]} too long to step, ${seen[endless]} endless, ${seen[trivial]} trivial" >&3
}
