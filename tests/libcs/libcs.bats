#!/usr/bin/env bats
# The runtime with one C library, dynamic and static. build.mk names its compiler in $LIBC_CC.

load ../helpers
load ../runtime

COMPILER=${LIBC_CC:?}
LINKS=(-pie -static)

# verify CASE...: each behaves as plain, and has the counts that stepping gives.
verify() {
    local name
    for name; do
        echo "case $name"
        run_both ./program "$name" && assert_profile_is_exact &&
            LD_BIND_NOW=1 record verified "$PLAIN" icc-step --only ./program --verify "$PROFILES" -- ./program "$name" &&
            assert_equal "$(cat verified.status verified.err | head -n 1)" 0 || fail "$(<verified.err)" || return
    done
}

@test "${LIBC_CC##*/}: exits, fatal signals, exec and fork" {
    for link in "${LINKS[@]}"; do
        build_cases endings "$link"
        verify by_return by_exit by_underscore_exit by_quick_exit by_assert by_handled_abort \
            by_ignored_abort by_handled_assert by_fault by_exec with_children
        assert_contains "$(summary_of by_exit)" "icc: exited with status 3 in by_exit"
        assert_equal "$(summary_of by_underscore_exit | grep -c ' instructions in ')" 1
    done
}

@test "${LIBC_CC##*/}: handlers" {
    for link in "${LINKS[@]}"; do
        build_cases handlers "$link"
        verify jumping editing nested restarting
    done
}

@test "${LIBC_CC##*/}: threads" {
    for link in "${LINKS[@]}"; do
        echo "$link"
        build_cases threads "$link"
        measure_work
        run_both ./program racing
        assert_work 800000
        run_wrapped ./program many
        assert_work 5000
        for name in cancelled main_leaves_first; do
            run_both ./program "$name"
            assert_work 1
        done
        ICC_SNAPSHOT_SIGNAL=USR1 run_wrapped ./program snapshots
        assert_equal "$status $output" "0 0"
        assert_profile_is_exact
        run_both ./program cancelled_anywhere
        assert_inexact "cancelled asynchronously"
    done
}

@test "${LIBC_CC##*/}: a plugin, in a counted host and in a plain one" {
    build_both "$COMPILER" -O2 -fPIC -shared -DWITHOUT_IFUNC "$PROGRAMS/runtime/plugin.c" -o plugin.so
    for build in build_both build_uncounted; do
        "$build" "$COMPILER" -O2 -pthread "$PROGRAMS/runtime/host.c" -o program
        measure_work
        run_both ./program racing
        assert_work 600002
        assert_equal "$(summary_of once | grep -c ' instructions in ')" 1
    done
}

@test "${LIBC_CC##*/}: a link's kind is that of its libc, whatever came before" {
    build_cases endings -Wl,-Bstatic,-dy
    verify by_exit
    build_cases endings -static -Wl,--push-state,--as-needed,--pop-state
    verify by_exit
}

@test "${LIBC_CC##*/}: a library's own thread is met in a plain host, and nothing calls the host's malloc" {
    printf '%s\n' '#include <pthread.h>' 'static void *step(void *x) { return x; }' \
        'void go(void) { pthread_t t; pthread_create(&t, 0, step, 0); pthread_join(t, 0); }' >go.c
    printf '%s\n' 'static char heap[1 << 20]; static long used; void go(void); void free(void *p) {}' \
        'void *malloc(unsigned long n) { return heap + (used += n + 15 & -16) - (n + 15 & -16); }' \
        'int main(void) { const long early = used; go(); return early != 0; }' >host.c
    build_both "$COMPILER" -w -O1 -pthread -fPIC -shared "$PWD/go.c" -o libgo.so
    build_uncounted "$COMPILER" -w -fno-builtin -pthread "$PWD/host.c" ./libgo.so -o program
    run_both ./program
    assert_equal "$status $(icc-report threads --json "$PROFILES" | jq '.threads | length')" "0 2"
}
