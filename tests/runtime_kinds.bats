#!/usr/bin/env bats
# Less common threads, children, endings and surroundings.

load helpers
load runtime

build_kinds() {
    build_both gcc -O2 -pthread -fopenmp "$PROGRAMS/runtime_kinds/kinds.c" -o program
    measure_work
}

@test "std::thread and thread_local destructors are counted" {
    build_both g++ -O2 -pthread "$PROGRAMS/runtime_kinds/thread_local.cpp" -o program
    measure_work
    run_both ./program
    assert_work 50005
}

@test "an OpenMP pool loses no counts" {
    build_kinds
    run_both ./program in_pool
    assert_work 30000
    assert_contains "$(summary_of in_pool)" "on 4 threads"
}

@test "threads on small and caller-supplied stacks are counted under their names" {
    build_kinds
    run_both ./program on_odd_stacks
    assert_work 2
    grep -qa least-stack "$PROFILES"/*
    grep -qa given-stack "$PROFILES"/*
}

@test "posix_spawn counts nothing twice" {
    build_kinds
    run_both ./program spawning
    assert_work 2
    assert_equal "$(find "$PROFILES" -type f | wc -l)" 2
}

@test "every catchable fatal signal kills as before and leaves a count" {
    build_kinds
    # Left out: SIGKILL, the signals that are not fatal, and the two that libc keeps.
    for number in {1..8} {10..16} {24..27} {29..31} {34..64}; do
        echo "signal $number"
        run_wrapped ./program raising "$number"
        assert_equal "$status" "$((128 + number))"
        assert_equal "$(icc-report --json "$PROFILES" |
            jq -c '[.exact, (.functions[] | select(.name == "work") | .instructions)]')" \
            "[true,$WORK]"
    done
}

@test "the core-dump bit of the status stays as it was" {
    build_kinds
    ulimit -S -c 1024 || skip "core dumps are forbidden here"
    for name in TERM QUIT ABRT SEGV; do
        run_both ./program dumping "$(kill -l "$name")"
        assert_work 1
    done
    [[ $output == "11 1" ]] || skip "this system dumps no core"
}

@test "the rest of the exec family reports" {
    build_kinds
    for name in execl execv execve execvp execvpe fexecve execveat; do
        assert_exact_run ./program replacing "$name"
        assert_equal "$output" "$name"
    done
}

@test "a stack overflow on the main thread is reported" {
    build_kinds
    run_both prlimit --stack=1000000 ./program overflowing
    assert_equal "$status" 139
    assert_profile_is_exact
    (($(calls_of recurse) > 1000))
}

@test "errno is untouched by start-up, fork and a failed exec" {
    build_kinds
    run_both ./program keeping_errno
    assert_equal "$output" $'0\n1\n1\n1\n1'
}

@test "a program may close standard error" {
    build_kinds
    ICC_PROFILE=profile run -0 "$WRAPPED/program" closing_stderr
    assert_equal "$(PROFILES=profile calls_of work)" 1
}

@test "the program's own malloc and write are never called" {
    icc-wrap gcc -O2 "$PROGRAMS/runtime_kinds/own_libc.c" -o program
    ICC_PROFILE=profile run -0 ./program
    assert_contains "$output" " instructions in "
    assert_equal "$(PROFILES=profile calls_of main)" 1
}

@test "a full disk gives one warning, no file and the same status" {
    build_kinds
    mkdir disk
    unshare -rm mount -t tmpfs none disk || skip "cannot mount a small disk here"
    # shellcheck disable=SC2016 # for the inner shell
    ICC_SUMMARY=none ICC_PROFILE=disk/profile run -0 unshare -rm sh -ec '
        mount -t tmpfs -o size=4k none disk
        head -c 4096 /dev/zero >disk/filler
        "$0" once
        ls -A disk' "$WRAPPED/program"
    assert_equal "$output" \
        $'icc: cannot write the profile disk/profile: No space left on device\nfiller'
}

@test "a handler that exits leaves the rest of the faulting block uncounted" {
    assert_exact gcc -O2 "$PROGRAMS/runtime_kinds/exiting_handler.c"
    assert_equal "$status" 11
}

@test "a handler that the runtime cannot follow makes the result inexact" {
    build_uncounted gcc -O2 -c "$PROGRAMS/runtime_kinds/unseen_handler.c" -o unseen.o
    echo 'int install_unseen(int); int main(int argc) { return install_unseen(argc); }' >main.c
    for options in "" -fsanitize=address "-fPIC -shared"; do
        # shellcheck disable=SC2086 # several words
        build_both gcc -w $options "$PWD/main.c" unseen.o -o program
        [[ $options != *-shared ]] || in_both sh -c 'mv program main.so && gcc ./main.so -o program'
        run_both ./program
        assert_inexact "behind the runtime's back"
        run_both ./program gone
        assert_inexact "behind the runtime's back"
    done
}
