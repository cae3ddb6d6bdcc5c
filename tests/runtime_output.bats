#!/usr/bin/env bats
# The summary and the profile, which must never hurt the program.

load helpers

setup_file() {
    export SUBJECT=$BATS_FILE_TMPDIR/program
    icc-wrap gcc -O2 "$PROGRAMS/runtime/output.c" -o "$SUBJECT"
}

calls_in() {
    PROFILES=$1 calls_of "$2"
}

@test "the summary follows the output, and names hot and uncounted functions" {
    ICC_PROFILE=profile run "$SUBJECT" simple
    assert_equal "${lines[0]}" "done"
    assert_matches "${lines[1]}" '^icc: [0-9]+,[0-9]{3} instructions in the own code of program$'
    assert_equal "${lines[1]//[^0-9]/}" "$(icc-report --json profile | jq .total)"
    assert_matches "${lines[3]}" '^icc: +[0-9,]+ +[0-9.]+%  work.* \(1,200 calls\)$'
    assert_contains "${lines[-1]}" "icc: not counted: strlen (1,200 calls), "
}

@test "ICC_SUMMARY turns the summary off, or appends it to a file" {
    ICC_SUMMARY=none run "$SUBJECT" simple
    assert_equal "$output" "done"
    for _ in 1 2; do
        ICC_SUMMARY=log run "$SUBJECT" wandering
        assert_equal "$output" ""
    done
    assert_equal "$(grep -c ' instructions in ' log)" 2
}

@test "a file that has taken over descriptor 2 is left alone" {
    ICC_PROFILE=missing/ run "$SUBJECT" reusing_stderr
    assert_equal "$output" 2
    [[ -e data && ! -s data ]]
}

@test "control characters in a name are escaped" {
    cp "$SUBJECT" $'red\e[31m'
    run ./$'red\e[31m' simple
    assert_contains "$output" 'own code of red\033[31m'
}

@test "a profile's name is expanded where the program started" {
    ICC_PROFILE=%e-%p-100%% "$SUBJECT" wandering
    assert_matches "$(ls)" '^program-[0-9]+-100%$'
}

@test "relatives keep each other's profiles, and a new run replaces the old one" {
    ICC_PROFILE=run.iccprof "$SUBJECT" with_relatives
    assert_equal "$(find . -name 'run*.iccprof' | wc -l)" 3
    assert_equal "$(calls_in . main)" 2
    rm run.*.iccprof
    ICC_PROFILE=run.iccprof "$SUBJECT" simple
    assert_equal "$(ls -A)" run.iccprof
    assert_equal "$(calls_in . simple)" 1
    rm run.iccprof
    ICC_PROFILE=run.iccprof sh -c '"$0" simple; "$0" simple; true' "$SUBJECT"
    assert_equal "$(calls_in . simple)" 2
}

@test "a profile that cannot be written gives one warning and leaves no file" {
    export ICC_SUMMARY=none
    ICC_PROFILE=missing/ run -0 "$SUBJECT" wandering
    assert_equal "$output" "icc: cannot write the profile missing/: No such file or directory"
    ICC_PROFILE=large run -0 prlimit --fsize=100 "$SUBJECT" wandering
    assert_equal "$output" "icc: cannot write the profile large: File too large"
    ICC_SUMMARY=missing/log ICC_PROFILE=missing/ run -0 "$SUBJECT" wandering
    assert_equal "${#lines[@]}" 1
    assert_equal "$(ls -A)" ""
}

@test "a profile goes through a link or a pipe without replacing it" {
    ln -s target link
    mkfifo pipe
    ICC_PROFILE="link" "$SUBJECT" simple
    ICC_PROFILE=pipe run -0 "$SUBJECT" simple
    [[ -L link && -p pipe ]]
    assert_equal "$(calls_in target simple)" 1
}

@test "a closed pipe does not change the exit status" {
    "$SUBJECT" outliving_reader 2>&1 | true
    assert_equal "${PIPESTATUS[0]}" 0
}

@test "a snapshot lets the program go on, and replaces the one before" {
    ICC_SNAPSHOT_SIGNAL=USR1 ICC_PROFILE=./ run -137 "$SUBJECT" taking_snapshot
    assert_contains "$output" "icc: still running; snapshot on SIGUSR1 in taking_snapshot"
    assert_contains "$output" $'\n1 1\n'
    assert_equal "$(PROFILES=- calls_of work <./*.iccprof)" 2
    assert_equal "$(calls_in . work)" 3
    ICC_SNAPSHOT_SIGNAL=KILL run -0 "$SUBJECT" simple
    assert_equal "${lines[0]}" "icc: ICC_SNAPSHOT_SIGNAL names no usable signal: KILL"
}

@test "a set-gid program ignores the variables that name files" {
    group=$(id -G | tr ' ' '\n' | grep -vxm1 "$(id -g)" || echo 1)
    cp "$SUBJECT" program
    cp "$(command -v id)" id
    chgrp "$group" program id && chmod g+s program id && [[ $(./id -g) == "$group" ]] ||
        skip "cannot make a set-gid program here"
    ICC_SUMMARY=log ICC_PROFILE=profile run ./program simple
    assert_contains "$output" " instructions in "
    [[ ! -e log && ! -e profile ]]
}
