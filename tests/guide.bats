#!/usr/bin/env bats
# --icc-guide moves counters, and changes no count.

load helpers

SOURCE=$PROGRAMS/wrapper/lopsided.c

# record_guide NAME FLAGS...: the profile of a build without a guide.
record_guide() {
    icc-wrap gcc -O2 "${@:2}" "$SOURCE" -o first && ICC_SUMMARY=none ICC_PROFILE=$1 ./first
}

# All that a build with these options executes in its own file, counters included.
steps_with() {
    icc-wrap "$@" gcc -O2 "$SOURCE" -o stepped &&
        ICC_SUMMARY=none icc-step --only "$PWD" -o steps.json -- ./stepped &&
        jq '[.functions[] | select(.symbol == "pick") | .instructions] | add' steps.json
}

@test "a guide takes counters off the paths that ran most" {
    record_guide base.iccprof
    mkdir runs && record_guide runs/
    local guessed guided
    guessed=$(steps_with) guided=$(steps_with --icc-guide=base.iccprof)
    ((guided <= guessed - 200)) || fail "$guided steps with a guide, $guessed without"
    assert_equal "$(steps_with --icc-guide=runs)" "$guided"
}

@test "counts are exact with a true guide, a misleading one and a stale one" {
    record_guide true.iccprof
    record_guide misleading.iccprof -DUSUAL=0
    record_guide stale.iccprof -O0
    for guide in "$PWD"/*.iccprof; do
        assert_exact "--icc-guide=$guide" gcc -O2 "$SOURCE"
    done
    assert_exact "--icc-guide=$PWD/true.iccprof" clang -O2 "$SOURCE"
    assert_exact "--icc-guide=$PWD/true.iccprof" --icc-callgraph --icc-budget gcc -O2 -flto "$SOURCE"
}

@test "a guide that cannot be read stops the build, and is named" {
    run -2 icc-wrap --icc-guide=missing gcc -c "$SOURCE"
    assert_equal "$output" "icc-wrap: cannot use missing as a guide: No such file or directory"
    run -2 icc-wrap --icc-guide gcc -c "$SOURCE"
    assert_contains "$output" "--icc-guide needs a profile"
    echo words >notes.txt
    for cc in gcc clang; do
        run -1 icc-wrap --icc-guide=notes.txt "$cc" -c "$SOURCE"
        assert_contains "$output" "notes.txt as a guide: not a profile"
        [[ ! -e lopsided.o ]]
    done
}
