# Compiled C and C++ behave as their plain builds do, and count as single-stepping says.
# shellcheck disable=SC2030,SC2031 # $output and $status are set and read within one test
load helpers

SOURCES=$PROGRAMS/compiled

# each_build COMPILERS COMMAND...: runs COMMAND... COMPILER LEVEL for -O0 and -O2.
each_build() {
    local compiler level
    for compiler in $1; do
        for level in -O0 -O2; do
            echo "with $compiler $level"
            "${@:2}" "$compiler" "$level"
        done
    done
}

# exact_program SOURCE COMPILER FLAGS...
exact_program() {
    assert_exact "${@:2}" "$SOURCES/$1"
}

# bats test_tags=any_cpu
@test "compiled: switches, computed goto, tail calls, recursion and cold code" {
    each_build "gcc clang" exact_program control.c
    assert_equal "$status" 3
}

@test "compiled: live flags, the red zone, -fipa-ra and inline assembly" {
    each_build "gcc clang" exact_program state.c
}

# bats test_tags=any_cpu
@test "compiled: longjmp and swapcontext" {
    each_build "gcc clang" exact_program jumps.c
    assert_equal "$output" 12
}

every_ending() {
    build_both "$@" "$SOURCES/endings.c" -o program
    for ending in return:0 exit:5 abort:134 assert:134; do
        assert_exact_run ./program "${ending%:*}"
        assert_equal "$status" "${ending#*:}"
        assert_equal "$(calls_of before_constructors)" 1
    done
}

# bats test_tags=any_cpu
@test "compiled: constructors, destructors, and exit or abort in the middle of a function" {
    every_ending gcc -O2
    every_ending clang -O0
}

thread_locals() {
    assert_exact "$@" -fPIC "$SOURCES/tls.c" "$SOURCES/tls_main.c"
    assert_equal "$output" "6 11"
}

# bats test_tags=any_cpu
@test "compiled: thread-local variables with -fPIC, relaxed by the linker" {
    each_build "gcc clang" thread_locals
}

# bats test_tags=any_cpu
@test "compiled: thread-local variables in a shared library" {
    for compiler in gcc clang; do
        build_both $compiler -O2 -fPIC -shared "$SOURCES/tls.c" -o libtls.so
        assert_exact $compiler -O2 "$SOURCES/tls_main.c" ./libtls.so
        assert_equal "$(calls_of tally)" 5
    done
}

exceptions() {
    exact_program exceptions.cpp "$@"
    assert_contains "$output" "caught 2.5"
}

# bats test_tags=any_cpu
@test "compiled: exceptions, caught, rethrown and uncaught" {
    each_build "g++ clang++" exceptions
    assert_exact_run ./program uncaught
    assert_equal "$status" 134
}

templates() {
    assert_exact "$@" "$SOURCES/shapes.cpp" "$SOURCES/shapes_main.cpp"
    assert_equal "$(calls_of _Z11next_ticketv)" 6
}

# bats test_tags=any_cpu
@test "compiled: templates, inline functions and thunks in two files" {
    each_build "g++ clang++" templates
}

@test "compiled: other code generation options" {
    exact_program control.c gcc -O3 -g -fno-pie -no-pie -fcf-protection
    exact_program control.c gcc -Os -fPIC -fno-plt -ffunction-sections -Wl,--gc-sections
    exact_program control.c clang -Os -g -fPIC -fstack-protector-all
}

# bats test_tags=any_cpu
@test "compiled: a static program" {
    exact_program control.c gcc -O2 -static
}

@test "compiled: an object built without the wrapper is left out" {
    build_uncounted gcc -O2 -c "$SOURCES/tls.c" -o tls.o
    assert_exact gcc -O2 "$SOURCES/tls_main.c" tls.o
    assert_equal "$(instructions_of tally)" 0
}

@test "compiled: --icc-every-block gives the same counts" {
    exact_program control.c --icc-every-block clang -O2
    exact_program exceptions.cpp --icc-every-block g++ -O2
    exact_program state.c --icc-every-block gcc -O2
    mv instructions.json every-block.json
    cp wrapped/program every-block
    exact_program state.c gcc -O2
    diff every-block.json instructions.json
    run -1 cmp -s every-block wrapped/program
}

@test "compiled: gdb finds the callers at every instruction" {
    require gdb
    for build in "gcc -O0" "gcc -O2" "--icc-every-block gcc -O2" "clang -O2"; do
        # shellcheck disable=SC2086 # several words
        icc-wrap $build -g "$SOURCES/frames.c" -o program
        gdb -batch -nx -x "$SOURCES/frames.gdb" ./program >gdb.log
        frames=$(sed -nE 's/^(#[0-9]+) +(0x[0-9a-f]+ in )?([^ ]+) .* at .*(frames\.c):.*/\1 \3/p
            t; /^#/p' gdb.log | sort -u | xargs)
        assert_equal "$build: $frames" "$build: #0 inner #1 outer #2 main"
    done
}

# refuse_edit FILE JQ_EDIT MESSAGE
refuse_edit() {
    cp "$1" intact.json
    jq "$2" intact.json >"$1"
    run -1 compare_counts
    assert_matches "$output" "$3"
    mv intact.json "$1"
}

@test "compiled: the comparison with single-stepping notices each kind of wrong profile" {
    exact_program frames.c gcc -O0
    local entry='.instructions[] | select(.function == "inner" and .offset == 0)'
    refuse_edit instructions.json "($entry).count += 1" 'inner\+0x0: counted 2, stepped 1'
    refuse_edit instructions.json "($entry).offset = 2" 'inner\+0x2: counted 1, stepped 0'
    refuse_edit instructions.json 'del(.instructions[] | select(.function == "outer"))' \
        'outer\+0x0: counted 0, stepped 1'
    refuse_edit instructions.json '.total += 1' 'total: counted'
    refuse_edit instructions.json '.exact = false' inexact
    refuse_edit functions.json '(.functions[] | select(.symbol == "outer")).calls = 2' \
        'calls of outer: counted 2, stepped 1'
    compare_counts
}

@test "clang's long encodings of negative constants keep their length" {
    assert_exact clang -O0 "$PROGRAMS/wrapper/long_immediate.c"
}
