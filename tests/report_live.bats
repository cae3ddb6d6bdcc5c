#!/usr/bin/env bats
# Reading the live files of running and killed processes.

load helpers
load live

setup_file() {
    cd "$BATS_FILE_TMPDIR" && build_steps
}

# Offsets in IccLiveHeader.
VERSION=8 ENDING=56 CODE=60 FLAGS=64 RECORDS=72

# body_of FILE KIND: the offset of the first such record's body.
body_of() {
    local at=$RECORDS
    while (($(word_at "$1" "$at") != $2)); do
        ((at += 8 + $(word_at "$1" $((at + 4)))))
    done
    echo $((at + 8))
}

@test "a running process is read as far as it has come, and is exact once it has ended" {
    start p 1000 ready wait 10
    assert_equal "$(work_in p)" '[2001,false]'
    assert_matches "$(reasons p)" "^steps \(pid $PID\) is still running"
    assert_equal "$(query '.processes[] | [.pid, .ending]' processes p)" "[$PID,\"running\"]"
    assert_equal "$(query '.processes[].ending' processes - <p)" '"running"'
    touch go && wait
    assert_equal "$(work_in p)" '[2022,true]'
}

@test "a killed process keeps its counts, threads and regions, from a file, a folder or a pipe" {
    mkdir folder
    steps folder/ 1000 thread region kill
    local files=(folder/*)
    assert_equal "$(work_in "${files[0]}")" '[3103,false]'
    assert_equal "$(work_in folder)" '[3103,false]'
    assert_equal "$(work_in - < <(cat "${files[0]}"))" '[3103,false]'
    assert_equal "$(work_in --thread helper folder)" '[1001,false]'
    assert_matches "$(reasons folder)" '^steps \(pid [0-9]+\) is gone, and its end was not seen'
    assert_equal "$(query '.processes[] | [.ending, .threads]' processes folder)" '["unseen",2]'
    assert_equal "$(query '.regions[] | [.name, .entries, .total > 101]' regions folder)" '["part",1,true]'
}

@test "every view reads a live file, and says the same of its merged copy" {
    steps p 1000 thread region kill
    icc-report merge -o merged p
    local view
    for view in functions instructions files lines source annotate blocks mix flops external \
        regions threads processes modules; do
        assert_equal "$(query .exact "$view" p)" false
        assert_equal "$(query . "$view" merged)" "$(query . "$view" p)"
    done
    assert_contains "$(icc-report callgrind p)" "its end was not seen"
    icc-report html -o page.html p
    grep -q "its end was not seen" page.html
    assert_equal "$(query .total annotate p p)" "$(query '2 * .total' annotate p)"
    run -2 icc-report diff --fail-above 1% merged p
    assert_contains "$output" "its end was not seen"
}

@test "a busy process gives no negative figure, and rows that add up" {
    start p ready spin
    for _ in 1 2 3 4 5; do
        assert_equal "$(query '[.instructions[] | select(.count < 0)]' instructions p)" '[]'
        assert_equal "$(query '.total == ([.threads[].instructions] | add)' threads p)" true
        assert_matches "$(reasons p)" "^steps \(pid $PID\) is still running[^"$'\n'"]*\$"
    done
}

@test "a count that would be negative is taken as 0, unless the file claims to be whole" {
    steps p 1000 kill
    local counters size
    counters=$(word_at p $(($(body_of p 5) + 8)))
    size=$(word_at p $(($(body_of p 3) + 16)))
    # Counters that grow with their number do not balance.
    python3 -c 'import struct, sys
sys.stdout.buffer.write(b"".join(struct.pack("<Q", 8 * i * i) for i in range(int(sys.argv[1]) // 8)))' \
        "$size" | dd of=p bs=4096 seek="$counters" conv=notrunc status=none
    local negative='[.. | numbers | select(. < 0)] | length > 0' view
    for view in functions instructions external blocks; do
        assert_equal "$(query "$negative" "$view" p)" false
    done
    set_word p $FLAGS 3
    assert_equal "$(query "$negative" instructions p)" true
    assert_contains "$(reasons p)" "a count is negative"
}

@test "only a whole live file is exact, and each flag has its reason" {
    steps p 1000 kill
    set_word p $ENDING 0
    set_word p $CODE 7
    set_word p $FLAGS 3
    assert_equal "$(work_in p)" '[2001,true]'
    assert_equal "$(query '.processes[].ending' processes p)" '"exit 7"'
    local flags reason
    while read -r flags reason; do
        set_word p $FLAGS "$flags"
        assert_matches "$(reasons p)" "^steps \(pid [0-9]+\) $reason"
    done <<'END'
1 could not write its profile
2 is gone
7 could not grow its live file
11 shared its counters with a child
19 marked its live file
END
}

@test "a process that ends when no file can grow is exact from its live file" {
    steps p 1000 thread limit
    assert_equal "$(head -c 8 p | tail -c 7)" ICCLIVE
    steps finished 1000 thread
    assert_equal "$(work_in p)" "$(work_in finished)"
    run -0 icc-report run -- "$STEPS" 1000 limit
    assert_contains "$output" "(exact)"
}

@test "a thread that a signal took away is counted up to that instruction" {
    icc-wrap gcc -O2 -I"$ROOT" "$PROGRAMS/live/killed.c" -o killed
    STEPS=./killed steps killed.iccprof
    STEPS=./killed steps seen.iccprof survive
    local counts='[.instructions[] | select(.function == "crash") | [.offset, .count]]'
    assert_matches "$(query "$counts" instructions killed.iccprof)" '^\[\[0,1\]'
    assert_equal "$(query "$counts" instructions killed.iccprof)" "$(query "$counts" instructions seen.iccprof)"
}

@test "a snapshot stands while its process runs, and gives way once that is gone" {
    mkdir folder
    start folder/ 1000 dump 10 ready wait
    local file=folder/steps.$PID.iccprof
    ln -s "$file" link
    assert_equal "$(work_in folder)" '[2001,true]'
    assert_equal "$(work_in "$file.live")" '[2022,false]'
    kill -KILL "$PID" && wait
    assert_equal "$(work_in folder)" '[2022,false]'
    assert_equal "$(work_in link)" '[2022,false]'
    assert_equal "$(work_in folder/*)" '[2022,false]'
    steps other 5 kill
    mv other "$file.live"
    assert_equal "$(work_in folder)" '[2001,true]'
}

@test "a live file that is replaced as it is read never passes for a killed process" {
    require strace
    start p 1000 ready wait
    # The reader is held up between opening the file and trying its lock.
    ASAN_OPTIONS=detect_leaks=0 strace -o trace -e trace=flock -e inject=flock:delay_enter=1s:when=1 \
        icc-report --json p >out 3>&- &
    await grep -qs flock trace
    touch go && wait
    assert_equal "$(jq .exact out)" true
}

@test "views that need a call graph say why a live file has none" {
    build_steps --icc-callgraph
    STEPS=./steps steps killed 10 kill
    STEPS=./steps steps whole 10
    icc-report merge -o merged killed
    run -2 icc-report callers merged
    assert_contains "$output" "a live file holds none"
    assert_contains "$(icc-report killed)" "a live file holds none"
    assert_matches "$(reasons tree killed whole)" "covers only 1 of 2 profiles: .*a live file holds none"
    assert_equal "$(query '.functions[0] | has("inclusive")' killed whole)" false
}

@test "a damaged live file is refused" {
    steps good 10 kill
    local module counters plan offset value message
    module=$(body_of good 3) counters=$(body_of good 5)
    plan=$(grep -abo IPLN good | head -1 | cut -d: -f1)
    while read -r offset value message; do
        cp good p
        set_word p "$offset" "$value"
        ((offset < plan)) || "$ROOT/tests/tools/reseal.py" p
        run -2 icc-report p
        assert_contains "$output" "$message"
    done <<END
$VERSION 3 live profile version 3 is newer
$VERSION 1 live profile of an earlier icc-wrap
$((RECORDS + 4)) 3 not a multiple of 8
$((RECORDS + 4)) 0x7ffffff8 truncated live profile
$module 0xffffffff truncated live profile
$((module + 8)) 0 fails its checksum
$((module + 24)) 0 counters lie outside
$counters 99 counters have no module or no thread
$((counters + 8)) 0xffffffff truncated live profile
$plan 1 something that is no plan
$((plan + 8)) 0x7ffffff8 a plan has the wrong size
$((plan + 16)) 0xfffffff8 a table lies outside its plan
$((plan + 32)) 0xffffffff a table lies outside its plan
$((plan + 56)) 0xffffff a table lies outside its plan
$((plan + 60)) 0xfffffff0 a table lies outside its plan
END
    head -c 40 good >p
    run -2 icc-report p
    assert_contains "$output" "truncated live profile"
}
