#!/usr/bin/env bats
# The rewriter: icc-asm, and the form of what it adds.

load helpers

# bytes_of FUNCTION OBJECT
bytes_of() {
    objdump --disassemble="$1" --no-addresses "$2" | sed -n "/^<$1>:/,\$p" | cut -f 2
}

@test "icc-asm's output links through icc-wrap and counts as the stepper does" {
    inside "$PLAIN" gcc "$PROGRAMS/asm/flags.s" -o program
    icc-asm "$PROGRAMS/asm/flags.s" -o counted.s
    inside "$WRAPPED" icc-wrap gcc "$PWD/counted.s" -o program
    assert_exact_run ./program
    assert_equal "$status" 0
}

@test "icc-asm reads standard input, writes standard output, and instruments only once" {
    icc-asm - <"$PROGRAMS/asm/flags.s" >once.s
    grep -aq '%gs:' once.s
    icc-asm once.s -o twice.s
    cmp once.s twice.s
}

@test "live flags, registers and the red zone survive counting" {
    for compiler in gcc clang; do
        assert_exact "$compiler" "$PROGRAMS/asm/flags.s"
        assert_equal "$status" 0
        assert_exact --icc-every-block "$compiler" "$PROGRAMS/asm/flags.s"
        assert_equal "$status" 0
    done
}

@test "padding in inline assembly counts as the plain object holds it" {
    for compiler in gcc clang; do
        assert_exact "$compiler" -O2 "$PROGRAMS/asm/padding.c"
        assert_exact "$compiler" -O0 -g -fPIC "$PROGRAMS/asm/padding.c"
    done
}

@test "a counter is one add where the flags are dead, and a lea where they are not" {
    printf 'f: cmpl %%esi, %%edi\n ret\n' >dead.s
    printf 'f: adcl %%esi, %%edi\n ret\n' >live.s
    assert_equal "$(icc-asm dead.s | grep -ao 'incq %gs\|leaq 1(')" 'incq %gs'
    assert_equal "$(icc-asm live.s | grep -ao 'incq %gs\|leaq 1(')" 'leaq 1('
}

@test "a diamond's four blocks need two counters, or four with --icc-every-block" {
    printf 'f: test %%edi, %%edi; jz 1f; not %%edi; jmp 2f; 1: neg %%edi; 2: ret\n' >diamond.s
    assert_equal "$(icc-asm diamond.s | grep -ao '%gs:[^(]*' | sort -u | wc -l)" 2
    icc-asm --icc-every-block diamond.s -o every.s
    assert_equal "$(grep -ao 'leaq 1(' every.s | wc -l)" 4
    refute_contains "$(grep -ao 'incq %gs' every.s)" incq
}

@test "a function that depends on its layout stays as it is, and the result says so" {
    run -0 --separate-stderr build_both gcc -c "$PROGRAMS/asm/computed.s"
    # shellcheck disable=SC2154 # `run` sets it
    assert_matches "$stderr" '^icc-wrap: warning: .*computed.s: skip is not counted: [^:]*$'
    assert_contains "$(bytes_of skip "$PLAIN/computed.o")" 'ff e0'
    assert_equal "$(bytes_of skip "$WRAPPED/computed.o")" "$(bytes_of skip "$PLAIN/computed.o")"
    build_both gcc computed.o -o program
    run_both ./program
    assert_equal "$status" 7
    assert_inexact 'computed address'
    assert_equal "$(instructions_of main)" 3
}

@test "malformed assembly gets the assembler's message, and no output" {
    printf '\tnop\n\tmovl %%eax\n' >bad.s
    run -1 as bad.s
    local expected=$output
    run -1 icc-asm bad.s -o out.s
    assert_equal "$output" "$expected"
    assert_contains "$output" 'bad.s:2:'
    [[ ! -e out.s ]]
}

@test "a missing input and a wrong command line each get one line" {
    run -1 icc-asm nowhere.s
    assert_equal "$output" 'icc-asm: cannot read nowhere.s: No such file or directory'
    run -2 icc-asm a.s b.s
    assert_equal "${#lines[@]}" 1
}

@test "compiled code that cannot grow or move is left as it is" {
    build_both gcc -O1 "$PROGRAMS/asm/narrow_table.c" -o program
    run_both ./program
    assert_inexact 'too narrow'
    build_both gcc -O2 "$PROGRAMS/asm/copied.c" -o program
    run_both ./program
    assert_equal "$output" 42
    assert_inexact 'bounds of its section'
}

@test "functions that are all prologue are counted" {
    for compiler in gcc clang; do
        assert_exact "$compiler" -O2 -fcf-protection "$PROGRAMS/asm/arguments.c"
        assert_exact "$compiler" -O2 -fPIC -fpatchable-function-entry=5,2 "$PROGRAMS/asm/arguments.c"
    done
}

@test "a breakpoint on a function stops after its prologue" {
    for compiler in gcc clang; do
        icc-wrap "$compiler" -O0 -g -fPIC "$PROGRAMS/asm/arguments.c" -o program
        run -0 gdb -q -batch -ex 'break add' -ex run ./program
        assert_matches "$output" 'add \(a=3, b=4\) at [^ ]*arguments.c:10'
    done
}
