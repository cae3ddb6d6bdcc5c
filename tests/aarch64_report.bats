#!/usr/bin/env bats
# icc-report on the profiles and files of AArch64 programs.

load helpers

setup_file() {
    gcc -I"$ROOT" "$PROGRAMS/report/make_profile.c" -o "$BATS_FILE_TMPDIR/make_profile"
}

# profile FILE [FIELD=VALUE]...
profile() {
    "$BATS_FILE_TMPDIR/make_profile" "${@:2}" >"$1"
}

machine_of() {
    od -An -j12 -N4 -tu4 "$1" | tr -d ' '
}

@test "a merged profile keeps its CPU" {
    profile arm header.machine=183
    icc-report merge -o merged arm arm
    assert_equal "$(machine_of merged)" 183
    assert_equal "$(icc-report --json merged | jq .total)" 6014
}

@test "two CPUs are not summed, merged or compared" {
    profile arm header.machine=183
    profile x86
    for view in functions diff 'merge -o merged'; do
        # shellcheck disable=SC2086 # the words of the view
        run -2 icc-report $view arm x86
        assert_equal "$output" "icc-report: arm is for AArch64, but x86 is for x86-64: \
counts of different CPUs cannot be summed or compared"
    done
    assert_equal "$(echo merged*)" 'merged*'
}

@test "a profile of absentees alone goes with either CPU" {
    mkdir lost && : >lost/program.7.iccprof
    icc-report merge -o absent lost
    assert_equal "$(machine_of absent)" 0
    for machine in 62 183; do
        profile p header.machine=$machine
        icc-report merge -o merged absent p
        assert_equal "$(machine_of merged)" $machine
        assert_equal "$(icc-report --json merged | jq -c '[.total, .exact]')" '[3007,false]'
    done
    profile p header.machine=0
    run -2 icc-report p
    assert_contains "$output" "damaged profile: it names no CPU"
}
