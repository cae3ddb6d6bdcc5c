#!/usr/bin/env bats
# --icc-callgraph. Every figure must equal what tests/tools/trace_graph.py finds in a trace of the
# plain build, and every instruction's count must still equal stepping.
# shellcheck disable=SC2030,SC2031,SC2034 # tests and helpers share $status and $SKIP_LIBC

load helpers

SOURCES=$PROGRAMS/callgraph

setup_file() {
    gcc -O2 -c "$SOURCES/uncounted.c" -o "$BATS_FILE_TMPDIR/uncounted.o"
}

# build_graph "SOURCE..." [--icc-...] COMPILER FLAGS...: builds ./program both ways.
build_graph() {
    local names
    read -ra names <<<"$1"
    echo "build_graph $*"
    echo "$BATS_FILE_TMPDIR/uncounted.o" >"$BATS_TEST_TMPDIR/uncounted"
    build_both --icc-callgraph "${@:2}" "${names[@]/#/$SOURCES/}" \
        "$BATS_FILE_TMPDIR/uncounted.o" -o program
}

# assert_graph "SOURCE..." [--icc-...] COMPILER FLAGS...
assert_graph() {
    build_graph "$@" && assert_graph_run ./program
}

# graph FILTER: of the last run, with `function(NAME)` and `pair(CALLER; CALLEE)`.
graph() {
    icc-report callers --json "$PROFILES" | jq -c '
        def function($name): .functions[] | select(.name == $name);
        def pair($caller; $callee): function($callee).callers[] | select(.name == $caller);'"$1"
}

# assert_jumps FUNCTION:TARGET...: that the compiler did make the jumps that a test is about.
assert_jumps() {
    local jump
    [[ $CPU == x86_64 ]] || return 0
    for jump; do
        assert_matches "$(objdump --disassemble="${jump%:*}" "$PLAIN/program")" \
            $'\t'"j[a-z]+ +[0-9a-f]* ?<?${jump#*:}"
    done
}

TAIL_CALLS=(tail_local:local tail_far:far_forward 'tail_indirect:\*' tail_libc:strtol main:finish
    near_odd:far_even far_even:near_odd by_text:strcmp by_letter:subtract tail_qsort:qsort)

# bats test_tags=any_cpu
@test "callgraph: calls, tail calls, recursion, callbacks and cold parts: gcc" {
    assert_graph "calls.c chain.c other.c" gcc -O0
    assert_graph "calls.c chain.c other.c" gcc -O2
    assert_jumps "${TAIL_CALLS[@]}" partly_cold:partly_cold.cold
    assert_equal "$(graph '[function("by_letter").callers[].name] | sort')" \
        '["by_sorting","tail_qsort"]'
    assert_equal "$(graph '[pair(null; "main", "constructor", "called_back").calls]')" "[1,1,1]"
}

# bats test_tags=any_cpu
@test "callgraph: calls, tail calls, recursion and callbacks: clang" {
    assert_graph "calls.c chain.c other.c" clang -O0
    assert_graph "calls.c chain.c other.c" clang -O2
    assert_jumps "${TAIL_CALLS[@]}"
}

@test "callgraph: conditional tail calls, -fcf-protection, a static program and other options" {
    assert_graph "calls.c chain.c other.c" clang -Os -fPIC -fno-plt
    assert_matches "$(objdump --disassemble=tail_conditional "$PLAIN/program")" 'jn?e .*<leaf>'
    assert_graph "calls.c chain.c other.c" --icc-budget gcc -O2 -fcf-protection
    assert_matches "$(objdump --disassemble=leaf "$WRAPPED/program")" $'<leaf>:\n[^\n]*endbr64'
    local expected
    expected=$(graph .functions)
    icc-wrap --icc-callgraph --icc-every-block gcc -O2 -fcf-protection -static \
        "$SOURCES"/{calls,chain,other}.c "$BATS_FILE_TMPDIR/uncounted.o" -o "$WRAPPED/program"
    run_wrapped ./program
    assert_equal "$(graph .functions)" "$expected"
}

@test "callgraph: hand-written code keeps its flags, registers and red zone" {
    SKIP_LIBC=1
    assert_graph handwritten.s gcc
    assert_equal "$status $(graph 'function("loops_at_entry") | [.calls, .inclusive]')" "0 [1,13]"
    assert_equal "$(graph 'pair("falls"; "fallen_into") | [.calls, .inclusive]')" "[1,2]"
    assert_graph handwritten.s --icc-budget clang
}

@test "callgraph: longjmp, and signal handlers on every stack" {
    local build
    for build in "gcc -O0" "gcc -O2" "clang -O2"; do
        # shellcheck disable=SC2086 # several words
        assert_graph "jumps.c other.c" $build
        assert_equal "$(graph 'function("recover").callers | map([.name, .calls])')" \
            '[["long_jumps",3]]'
        assert_equal "$(graph 'pair("fault"; "skipping_handler").calls')" 3
    done
}

# bats test_tags=any_cpu
@test "callgraph: exit, abort and a fault in a nested call" {
    local ending
    build_graph "jumps.c other.c" gcc -O2
    for ending in exiting:5 aborting:134 crashing:139; do
        assert_graph_run ./program "${ending%:*}"
        assert_equal "$status $(graph '.total - function("main").inclusive')" "${ending#*:} 0"
    done
}

@test "callgraph: exceptions with destructors, thrown again and through libc" {
    SKIP_LIBC=1
    local build
    build_both --icc-callgraph gcc -O2 -c "$SOURCES/other.c"
    for build in "g++ -O0" "g++ -O2" "clang++ -O2"; do
        # shellcheck disable=SC2086 # several words
        assert_graph exceptions.cpp $build other.o
        assert_equal "$(graph 'function("Guard::~Guard()").calls')" 3
    done
}

# bats test_tags=any_cpu
@test "callgraph: each thread and each child of fork has its own" {
    build_graph "tasks.c other.c" gcc -O2 -pthread -Wl,--no-as-needed -lgcc_s
    assert_graph_run ./program threads
    assert_equal "$(graph 'pair(null; "returning").calls')" 2
    SKIP_LIBC=1 assert_graph_run ./program forks
    assert_equal "$(graph '[pair("main"; "forks").calls, .profile_count]')" "[1,4]"
}

# build_library COMPILER FLAGS...
build_library() {
    build_both --icc-callgraph "$@" -fPIC -shared "$SOURCES/library.c" -o library.so
}

# bats test_tags=any_cpu
@test "callgraph: a library that calls back, linked or opened twice" {
    SKIP_LIBC=1
    build_library gcc -O2
    assert_matches "$(readelf -Wr "$PLAIN/library.so")" 'R_X86_64_DTPMOD64|R_AARCH64_TLSDESC'
    assert_graph "host.c other.c" gcc -O2
    assert_equal "$(graph 'pair("use_library"; "library_end").calls')" 2
    build_library clang -O2
    assert_graph "host.c other.c" clang -O0 -Wl,--no-as-needed ./library.so
    assert_equal "$(graph 'pair(null; "library_end").calls')" 1
}

# bats test_tags=any_cpu
@test "callgraph: a library in a plain host" {
    SKIP_LIBC=1
    build_library gcc -O2
    build_uncounted gcc -O2 "$SOURCES/host.c" "$SOURCES/other.c" -o program
    assert_graph_run ./program
    assert_equal "$(graph 'function("library_visit").callers | map(.name) | sort')" \
        '[null,"library_forward","library_visit"]'
}

# assert_graph_grows CASE COUNT: a long run's figures lie on the line through two stepped runs'.
assert_graph_grows() {
    local figures='[.functions | sort_by(.name)[] | (., (.callers | sort_by(.name)[]))
        | .calls, .inclusive]' count short=()
    for count in 10 20; do
        assert_graph_run ./program "$1" "$count"
        short+=("$(graph "$figures")")
    done
    run_wrapped ./program "$1" "$2"
    assert_equal "$status $(graph "[.exact, $figures]")" "0 $(jq -c --argjson count "$2" \
        '[true, (transpose | map(.[0] + (.[1] - .[0]) * ($count / 10 - 1)))]' \
        <<<"[${short[0]}, ${short[1]}]")"
}

@test "callgraph: long chains of tail calls and of longjmps take no memory, and recursion is deep" {
    SKIP_LIBC=1
    build_graph "long.c chain.c other.c" gcc -O2 -pthread
    assert_graph_grows chain 20000000
    assert_graph_grows jumps 3000000
    assert_graph_grows deep 1000000
}

@test "callgraph: coroutines run as plain, and are inexact" {
    build_graph "coroutine.c other.c" gcc -O2
    run_both ./program
    assert_inexact stack
    assert_equal "$(calls_of yield)" 3
}

@test "callgraph: calls made before start-up are inexact" {
    build_graph resolver.c gcc -O2
    run_both ./program
    assert_inexact "ifunc resolvers"
    assert_equal "$(calls_of work)" 2
}

# bats test_tags=any_cpu
@test "callgraph: code built without the option is inexact if it runs" {
    SKIP_LIBC=1
    build_both gcc -O2 -c "$SOURCES/chain.c"
    build_graph "long.c other.c" gcc -O2 -pthread chain.o
    assert_graph_run ./program jumps 2
    run_both ./program chain 10
    assert_inexact --icc-callgraph
    assert_equal "$(calls_of far_even)" 5
}

@test "callgraph: a default build holds none" {
    build_both gcc "$SOURCES/handwritten.s" -o program
    run_wrapped ./program
    run -2 icc-report callers "$PROFILES"
    assert_contains "$output" --icc-callgraph
}

@test "callgraph: the comparison with the trace notices a wrong caller and a wrong extent" {
    SKIP_LIBC=1
    assert_graph handwritten.s gcc
    cp trace intact
    # At a higher stack pointer, `falls` has returned before `fallen_into` starts.
    awk -F '  ' -v OFS='  ' '$5 == "falls" { $2 = 1 } 1' intact >trace
    run -1 check_trace --graph "$PROFILES"
    assert_contains "$output" "calls of main -> fallen_into: counted 0, traced 1"
    assert_contains "$output" "inclusive of falls: counted 3, traced 1"
}
