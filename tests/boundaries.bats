#!/usr/bin/env bats
# A signal at every instruction of seeded random programs: once fatal, and once with a handler that
# runs the same code. SEEDS chooses other programs.

load helpers

# check_course [--icc-...] COMPILER FLAGS...
check_course() {
    build_both "$@" -c "$PWD/course.c"
    in_both gcc -O1 -mno-red-zone -c "$PROGRAMS/boundaries/driver.c"
    build_both gcc course.o driver.o -o program
    "$ROOT/tests/tools/check_boundaries.py" "$PLAIN/program" "$WRAPPED/program" "$PLAIN/course.o"
}

# check_boundaries SEED [--icc-...] COMPILER FLAGS...
check_boundaries() {
    echo "seed $*"
    "$ROOT/tests/tools/random_course.py" "$1" >course.c
    check_course "${@:2}"
}

# bumps_in FUNCTION
bumps_in() {
    objdump --disassemble="$1" "$WRAPPED/course.o" | grep -c 'incq *%gs' || true
}

@test "a signal at every instruction of each placement that leaves counters out" {
    cp "$PROGRAMS/boundaries/placements.c" course.c
    for compiler in gcc clang; do
        check_course "$compiler" -O2
        (($(objdump -d "$WRAPPED/course.o" | grep -c 'sub *%gs') >= 1))
        (($(objdump -d "$WRAPPED/course.o" | grep -c 'add *%r..*,%gs') >= 3))
        # A variable that starts at zero is added as it is.
        assert_equal "$(objdump --disassemble=total "$WRAPPED/course.o" | grep -c '\(mov\|sub\) .*%gs')" 0
        assert_matches "$(objdump --disassemble=total "$WRAPPED/course.o")" 'add +%r..,%gs'
        assert_matches "$(objdump -h "$WRAPPED/course.o")" ' \.text [^*]*\*\*6'
        # Its entry follows from its callers.
        (($(bumps_in leaf) < $(objdump --disassemble=leaf "$PLAIN/course.o" | grep -cw ret)))
    done
}

@test "a signal at every instruction of gcc's code" {
    for seed in ${SEEDS:-1 2 3}; do
        check_boundaries "$seed" gcc -O2
    done
}

@test "a signal at every instruction of clang's code" {
    for seed in ${SEEDS:-4 5}; do
        check_boundaries "$seed" clang -O2
    done
}

@test "a signal at every instruction of gated, unoptimised and every-block code" {
    for seed in ${SEEDS:-6}; do
        check_boundaries "$seed" gcc -O1 -fPIC
        check_boundaries "$seed" gcc -O0
        check_boundaries "$seed" --icc-every-block gcc -Os
    done
}

@test "a signal at every instruction of code with a running total" {
    cp "$PROGRAMS/boundaries/placements.c" course.c
    check_course --icc-budget gcc -O2
    check_course --icc-callgraph gcc -O2
    for seed in ${SEEDS:-7}; do
        check_boundaries "$seed" --icc-budget --icc-callgraph clang -O2
    done
}

# pairs_of PROFILE FACTOR
pairs_of() {
    icc-report callers --json "$1" | jq -c --argjson factor "$2" '[.exact,
        ([.functions[] | .name as $callee | ., .callers[] |
          [$callee, .name, .calls * $factor, .inclusive * $factor]] | sort)]'
}

@test "a signal at every instruction of the call graph's hooks" {
    gcc -O1 -mno-red-zone -c "$PROGRAMS/boundaries/hooks_driver.c"
    for level in -O0 -O2; do
        icc-wrap --icc-callgraph gcc "$level" "$PROGRAMS/boundaries/calls.c" hooks_driver.o
        ICC_PROFILE=once ./a.out
        runs=$(ICC_PROFILE=often ./a.out interrupt)
        # Most signals came inside hooks.
        ((runs / 2 > 2 * $(icc-report --json once | jq -e .total)))
        assert_matches "$(pairs_of once 1)" '^.true,.*"leaf","tail"'
        assert_equal "$(pairs_of often 1)" "$(pairs_of once "$runs")"
    done
}
