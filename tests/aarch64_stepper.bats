#!/usr/bin/env bats
# icc-step on AArch64 programs, against counts worked out by hand.
# shellcheck disable=SC2154 # run sets $stderr

load helpers

setup() {
    require aarch64-linux-gnu-gcc
    require qemu-aarch64
    cd "$BATS_TEST_TMPDIR" || return
}

# assemble NAME [FLAG...]
assemble() {
    aarch64-linux-gnu-gcc -nostdlib -static "${@:2}" "$PROGRAMS/stepper/aarch64/$1.S" -o "$1"
}

# compile NAME [FLAG...]
compile() {
    aarch64-linux-gnu-gcc -O2 -pthread "$PROGRAMS/stepper/$1.c" -o "$1" "${@:2}"
}

# step [OPTION...] -- COMMAND...
step() {
    run --separate-stderr icc-step -o steps.json "$@" 3>&-
}

total() {
    jq .total steps.json
}

# figures_of SYMBOL: prints "instructions calls".
figures_of() {
    jq -r --arg symbol "$1" \
        '.functions[] | select(.symbol == $symbol) | "\(.instructions) \(.calls)"' steps.json
}

# counts_in SYMBOL: the different counts that its instructions have.
counts_in() {
    jq -c --arg symbol "$1" '[.instructions[] | select(.function == $symbol).count] | unique' \
        steps.json
}

@test "aarch64 step: calls and tail jumps enter a function, a loop to its start does not" {
    assemble calls
    for mode in --top=1 --blocks; do
        step $mode -- ./calls
        assert_equal "$status $(total) $output$stderr" "7 35 "
        assert_equal "$(figures_of _start)" "10 1"
        assert_equal "$(figures_of loops_to_start)" "10 2"
        assert_equal "$(figures_of tail_calls)" "1 1"
        assert_equal "$(figures_of recurses)" "14 3"
    done
    run -7 icc-step -- ./calls
    assert_contains "$output" "icc-step: 35 instructions"
}

@test "aarch64 step: a fault does not count, but a jump to nowhere does" {
    local fault expected by_blocks
    while IFS='|' read -r fault expected by_blocks; do
        assemble fault "-DFAULT=$fault"
        step -- ./fault
        assert_equal "$fault: $status $(total)" "$fault: $expected"
        step --blocks -- ./fault
        if [[ $by_blocks ]]; then
            assert_equal "$status" 2
            assert_contains "$stderr" "run without --blocks"
        else
            assert_equal "$fault: $status $(total)" "$fault: $expected"
        fi
    done <<'EOF'
udf #0|132 2
brk #0|133 2
blr x0|139 3
ldr x1, [x0]|139 2|refused
dc zva, x0|139 2|refused
.arch armv8-a+sve; ptrue p0.b; st1b z0.b, p0, [x0]|139 3|refused
EOF
}

@test "aarch64 step: libraries, plugins, threads, fork and handlers are followed" {
    compile mixed
    compile plugin -shared -fPIC -o plugin.so
    step -- ./mixed
    assert_equal "$status $output$stderr" $'0 8 41 41\n3 signals'
    assert_contains "$(jq -r '[.functions[].module] | unique[]' steps.json)" libc.so
    assert_matches "$(figures_of handle)" " 3$"
    assert_equal "$(counts_in plugin_apply)" "[2]"
    assert_equal "$(counts_in say_goodbye)" "[1]"
    jq --arg here "$PWD/" '.functions[], .instructions[] | select(.module | startswith($here))' \
        steps.json >everything
    step --only . -- ./mixed
    jq '.functions[], .instructions[]' steps.json | diff everything -
}

@test "aarch64 step: a parent and its child keep their own plugins, by blocks too" {
    compile twins
    compile plugin -shared -fPIC -o parent.so
    compile plugin -shared -fPIC -o child.so
    step --only . -- ./twins
    assert_equal "$status" 0
    assert_equal "$(jq -r '.functions[] | select(.symbol == "plugin_apply")
        | "\(.module) \(.calls)"' steps.json | sort | xargs)" "$PWD/child.so 2000 $PWD/parent.so 3000"
    jq -c '.functions[], .instructions[]' steps.json | sort >stepped
    step --blocks --only . -- ./twins
    jq -c '.functions[], .instructions[]' steps.json | sort | diff stepped -
}

@test "aarch64 step: job control and signals at random moments change no count" {
    compile paused
    compile storm
    for mode in --top=1 --blocks; do
        step $mode -- ./paused
        assert_equal "$status $(counts_in count_down)" "0 [1,2000]"
        step $mode -- ./storm
        assert_equal "$status $(counts_in count_down)" "0 [3,60000]"
        assert_matches "$(figures_of count_down)" " 3$"
        assert_matches "$(figures_of handle)" " $output$"
    done
}

@test "aarch64 step: the program has its name and descriptors, and cannot close the log" {
    compile descriptors -static
    PATH=$PWD:$PATH step -- descriptors
    assert_equal "$status $output$stderr" "0 $(qemu-aarch64 -0 descriptors ./descriptors 3>&-)"
    assert_equal "$(counts_in afterwards)" "[1]"
}

@test "aarch64 step: a program that exec starts runs, and is said not to be counted" {
    compile descriptors
    step -- ./descriptors /bin/sh -c 'sleep 0; exit 5'
    assert_equal "$status" 5
    assert_contains "$stderr" "$(realpath /bin/sh) is not counted"
    step --only . -- ./descriptors /bin/sh -c 'exit 5'
    assert_equal "$status $stderr" "5 "
}

@test "aarch64 step: the trace lists each instruction in order, as objdump shows it" {
    assemble calls
    step --trace=trace -- ./calls
    assert_equal "$(wc -l <trace)" 35
    assert_matches "$(tail -n 1 trace)" '^[0-9]+  calls  [0-9a-f]+  _start\+0x24  svc    #0x0$'
    aarch64-linux-gnu-objdump -d --no-show-raw-insn calls | tr -d ' \t' >shown
    awk '{ $1 = $2 = ""; $4 = ":"; print }' trace | tr -d ' ' >traced
    assert_equal "$(grep -vxFf shown traced)" ""
}

@test "aarch64 step: --stack adds the stack pointer, signal handlers and forks" {
    assemble calls
    step --trace=trace --stack -- ./calls
    local before after
    read -r before after < <(grep -m 1 -A 1 ' str ' trace | awk '{ print $2 }' | xargs)
    assert_equal $((16#$before - 16#$after)) 16
    compile mixed
    compile plugin -shared -fPIC -o plugin.so
    step --trace=trace --stack --only . -- ./mixed
    assert_equal "$(grep -A 1 'enters a signal handler$' trace | grep -c '  handle  ')" 3
    assert_equal "$(grep -c 'is forked from' trace)" 1
    assert_equal "$(awk '$5 ~ /^compare/ { print $1 }' trace | sort -u | wc -l)" 2
}

@test "aarch64 step: each mistake gets one line" {
    compile verified
    PATH=/nonexistent run -127 "$BUILD/bin/icc-step" -- ./verified
    assert_equal "$output" "icc-step: cannot run qemu-aarch64: No such file or directory"
    compile verified -Wl,--dynamic-linker=/missing/ld.so
    run -255 icc-step -- ./verified
    assert_equal "$output" "qemu-aarch64: Could not open '/missing/ld.so': No such file or directory"
    run -2 icc-step --blocks -- ./missing
    assert_equal "$output" "icc-step: --blocks needs an AArch64 program, and ./missing is not one"
    run -2 icc-step --blocks --trace --stack -- ./verified
    assert_contains "$output" "which --blocks leaves out"
    gcc -I"$ROOT" "$PROGRAMS/report/make_profile.c" -o make_profile && ./make_profile >x86
    run -2 icc-step --verify x86 -- ./verified
    assert_contains "$output" "x86 is for x86-64, but ./verified is for AArch64"
}

@test "aarch64 step: --verify accepts a true profile, and names the first difference" {
    compile verified -O0
    icc-wrap aarch64-linux-gnu-gcc -O0 "$PROGRAMS/stepper/verified.c" -o wrapped
    ICC_PROFILE=run.iccprof run -1 qemu-aarch64 -L /usr/aarch64-linux-gnu ./wrapped
    run -0 icc-step --verify run.iccprof -- ./verified
    assert_contains "$output" "checked: $(icc-report --json run.iccprof | jq .total)"$'\n'
    run -1 icc-step --blocks --verify run.iccprof -- ./verified a b
    assert_matches "$output" 'first: +main\+0x[0-9a-f]+ in .*ldr +w1, \[sp, #[0-9]+\].*profile: +2.*stepped: +4'
}
