# shellcheck shell=bash
# For the tests of live files and missing processes. See programs/live/steps.c.

build_steps() {
    icc-wrap "$@" gcc -O2 -g -I"$ROOT" -D_GNU_SOURCE -pthread "$PROGRAMS/live/steps.c" -o steps
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    STEPS=$BATS_FILE_TMPDIR/steps
    export ICC_SUMMARY=none
}

teardown() {
    touch "$BATS_TEST_TMPDIR/go"
    [[ ! -e $BATS_TEST_TMPDIR/ready ]] || await_end "$(<"$BATS_TEST_TMPDIR/ready")"
}

# steps PROFILE STEP...: however it ends.
steps() {
    (ICC_PROFILE=$1 "$STEPS" "${@:2}" || true) 2>/dev/null
}

# await COMMAND...
await() {
    local try
    for ((try = 0; try < 2000; try++)); do
        ! "$@" || return 0
        sleep 0.01
    done
    fail "timed out: $*"
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

await_end() {
    await has_ended "$1"
}

# start PROFILE STEP...: in the background, up to its step `ready`. Sets $PID.
start() {
    steps "$@" 3>&- &
    await test -e ready
    # shellcheck disable=SC2034 # for the caller
    PID=$(<ready)
}

# query FILTER ARGS...
query() {
    icc-report "${@:2}" --json | jq -c "$1"
}

# work_in ARGS...: the instructions of work(), and whether the result is exact.
work_in() {
    query '[.total, .exact]' --function work "$@"
}

reasons() {
    icc-report "$@" --json | jq -r '.inexact[].reason'
}

# set_word FILE OFFSET VALUE: 32 bits.
set_word() {
    python3 -c 'import struct, sys
with open(sys.argv[1], "r+b") as file:
    file.seek(int(sys.argv[2]))
    file.write(struct.pack("<I", int(sys.argv[3], 0)))' "$@"
}

# word_at FILE OFFSET
word_at() {
    od -An -tu4 -N4 -j"$2" "$1" | tr -d ' '
}
