#!/usr/bin/env bats
# The views mix and flops.

load helpers

MATRIX=$PROGRAMS/mix/matrix.c

# profile COMPILER-ARGUMENTS...
profile() {
    inside "$WRAPPED" icc-wrap gcc "$@" -o program && run_wrapped ./program
    assert_equal "$status" 0
}

# query JQ-FILTER VIEW OPTION...
query() {
    icc-report "${@:2}" --json "$PROFILES" | jq -rc "$1"
}

require_cpu() {
    local flag
    for flag; do
        grep -qw "$flag" /proc/cpuinfo || skip "the CPU lacks $flag"
    done
}

# Reads lines of "INSTRUCTION | EXPECTED". Each runs once, in a function of its own, with %rsi and
# %rdi at zeroed memory and %rcx and %xmm14 at 0. EXPECTED is its class, its extension, and the bounds
# of its bytes read, bytes written and FLOPs.
assert_facts() {
    local instruction expected count=0 main=
    : >expected
    while IFS='|' read -r instruction expected; do
        count=$((count + 1))
        main+="lea area(%rip), %rsi; mov %rsi, %rdi; xor %ecx, %ecx; pxor %xmm14, %xmm14;"
        main+="call f$count; fninit;"
        echo ".type f$count, @function; f$count: $instruction; ret; .size f$count, .-f$count"
        echo "f$count$expected" >>expected
    done >facts.s
    printf '%s\n' ".globl main; .type main, @function; main: $main xor %eax, %eax; ret" \
        '.bss; .balign 64; area: .zero 4096' '.section .note.GNU-stack,"",@progbits' >>facts.s
    profile "$PWD/facts.s"
    for by in class extension; do
        query .mix mix --per-function --by $by --function 'f*'
    done >rows
    query .flops flops --per-function --function 'f*' >>rows
    jq -rs 'def span(key): if .[key] == .[key + "_max"] then .[key]
                           else "\(.[key])-\(.[key + "_max"] // "")" end;
        . as [$classes, $extensions, $flops] | $classes[] | select(.class != "return")
        | .function as $name
        | ([$extensions[] | select(.function == $name).extension] - ["BASE"] | .[0] // "BASE") as $isa
        | "\($name) \(.class), \($isa), \(span("bytes_read")) \(span("bytes_written")) \(
            $flops[] | select(.function == $name) | span("flops"))"' rows | sort -V >actual
    diff -u expected actual
}

# assert_product KIND FLAGS...: KIND is the lanes, precision and extension of all its arithmetic.
assert_product() {
    profile -O3 "${@:2}" "$MATRIX"
    assert_equal "$(query '[.total_flops, .total_flops_max]' flops)" \
        "[$((2 * 64 ** 3)),$((2 * 64 ** 3))]"
    assert_equal "$(query '[.flops[] | select(.flops > 0) | "\(.lanes) \(.precision) \(.extension)"]
        | unique[]' flops)" "$1"
    assert_equal "$(query '.total == ([.flops[].instructions] | add)' flops)" true
}

@test "mix has the mnemonics and bytes of icc-step and objdump on the plain build" {
    for level in -O0 -O3; do
        build_both gcc $level -DN=8 "$MATRIX" -o program
        run_both ./program
        step_plain ./program
        "$PROGRAMS/mix/against_objdump.py" steps.json "$PLAIN/program" main multiply | sort >expected
        query '.mix[] | "\(.function) \(.mnemonic) \(.instructions) \(.bytes_read + .bytes_written)"' \
            mix --by mnemonic --per-function | sort >actual
        assert_contains "$(<expected)" 'multiply mul'
        diff -u expected actual
    done
}

@test "every grouping adds up to the total, and takes filters, --sort and --top" {
    profile -O1 "$MATRIX"
    for by in class mnemonic extension; do
        for split in --by=$by --per-function; do
            assert_equal "$(query '[.total, .bytes_read, .bytes_written]' mix)" \
                "$(query '.mix | [map(.instructions), map(.bytes_read), map(.bytes_written) | add]' \
                    mix --by $by "$split")"
        done
    done
    assert_equal "$(query '.mix[] | select(.class == "integer divide").instructions' mix)" 4096
    assert_equal "$(query '[.mix[].instructions] | add' mix --function main)" "$(instructions_of main)"
    assert_equal "$(query '[.mix[].extension]' mix --by extension --sort extension --top 1)" '["BASE"]'
    assert_matches "$(icc-report mix "$PROFILES")" '262,144 [ 0-9.,%]+ floating multiply'
    refute_contains "$(icc-report mix "$PROFILES")" bound
    run -2 icc-report mix --by colour "$PROFILES"
    assert_contains "$output" "class, mnemonic or extension, not 'colour'"
}

@test "a scalar matrix product takes 2n^3 FLOPs, and its bytes give FLOPs per byte" {
    assert_product '1 double SSE2' -fno-tree-vectorize
    assert_equal "$(query '.flops_per_byte * (.bytes_read + .bytes_written) | round' flops)" 524288
    assert_equal "$(query '.flops[0] | [.function, .flops, (.flops_per_byte * .bytes | round)]' \
        flops --per-function)" '["multiply",524288,524288]'
    assert_contains "$(icc-report flops "$PROFILES")" $'FLOPs: 524,288\n  double, scalar: 524,288'
}

@test "so does one in SSE2, in single precision, and on the x87" {
    assert_product '2 double SSE2'
    assert_product '4 single SSE' -DREAL=float
    assert_product '1 extended X87' '-DREAL=long double'
}

@test "so does one in AVX2 with FMA, and in scalar AVX" {
    require_cpu avx2 fma
    assert_product '4 double FMA' -mavx2 -mfma
    assert_equal "$(query '.flops[0].instructions' flops)" $((64 ** 3 / 4))
    assert_product '1 double AVX' -mavx -fno-tree-vectorize
}

@test "so does one in AVX-512" {
    require_cpu avx512f
    assert_product '16 single AVX512' -mavx512f -mprefer-vector-width=512 -DREAL=float
}

@test "classes, bytes and FLOPs of the base instructions" {
    assert_facts <<'END'
addl $1, (%rsi) | integer add, BASE, 4 4 0
imul (%rsi), %rax | integer multiply, BASE, 8 0 0
xor %eax, %eax | logic, BASE, 0 0 0
sarw (%rsi) | shift, BASE, 2 2 0
cmpb $0, (%rsi) | compare, BASE, 1 0 0
movzbl (%rsi), %eax | load, BASE, 1 0 0
mov %rax, (%rsi) | store, BASE, 0 8 0
mov %rax, %rdx | move, BASE, 0 0 0
lea 8(%rsi), %rax | address, BASE, 0 0 0
cmove (%rsi), %eax | select, BASE, 4 0 0
nopw 0(%rax,%rax) | nop, BASE, 0 0 0
prefetcht0 (%rsi) | prefetch, SSE, 0 0 0
jne 1f; 1: | branch, BASE, 0 0 0
movsl | string, BASE, 4 4 0
rep movsb | string, BASE, 0- 0- 0
rep stosq | string, BASE, 0 0- 0
movsd (%rsi), %xmm0 | load, SSE2, 8 0 0
divss (%rsi), %xmm0 | floating divide, SSE, 4 0 1
sqrtpd %xmm0, %xmm0 | floating square root, SSE2, 0 0 2
xorps %xmm0, %xmm0 | logic, SSE, 0 0 0
ucomisd %xmm0, %xmm0 | floating compare, SSE2, 0 0 0
paddd (%rsi), %xmm0 | integer add, SSE2, 16 0 0
fadds (%rsi) | floating add, X87, 4 0 1
fstpt (%rsi) | store, X87, 0 10 0
END
    run -0 icc-report mix --by mnemonic "$PROFILES"
    assert_matches "$output" 'or more +rep movsb'
    assert_contains "$output" 'bytes read: at least '
    assert_contains "$output" 'bound: 2 rep or xsave instructions ran'
    assert_contains "$(icc-report flops "$PROFILES")" 'FLOPs per byte: at most '
}

@test "of AVX2, where masks and gathers give bounds" {
    require_cpu avx2 fma
    assert_facts <<'END'
vaddsd %xmm0, %xmm1, %xmm2 | floating add, AVX, 0 0 1
vmulps (%rsi), %ymm1, %ymm2 | floating multiply, AVX, 32 0 8
vfnmsub231sd (%rsi), %xmm1, %xmm2 | floating multiply-add, FMA, 8 0 2
vmaskmovpd %ymm0, %ymm15, (%rsi) | store, AVX, 0 0-32 0
vgatherdpd %ymm15, (%rsi,%xmm14), %ymm0 | load, AVX2, 0-32 0 0
vgatherqps %xmm15, (%rsi,%ymm14), %xmm0 | load, AVX2, 0-16 0 0
vpgatherdd %ymm15, (%rsi,%ymm14), %ymm0 | load, AVX2, 0-32 0 0
END
}

@test "of AVX-512, with masks and broadcasts" {
    require_cpu avx512f
    assert_facts <<'END'
vaddpd (%rsi){1to8}, %zmm1, %zmm2 | floating add, AVX512, 8 0 8
vfmadd231ps (%rsi), %zmm1, %zmm2{%k1} | floating multiply-add, AVX512, 0-64 0 0-32
vmulsd {rn-sae}, %xmm0, %xmm1, %xmm2 | floating multiply, AVX512, 0 0 1
vmovupd %zmm0, (%rsi){%k1} | store, AVX512, 0 0-64 0
vscatterqps %ymm0, (%rsi,%zmm14){%k1} | store, AVX512, 0 0-32 0
END
    run -0 icc-report flops "$PROFILES"
    assert_matches "$output" 'up to 32 +1 +16 +single'
    assert_contains "$output" 'FLOPs: 9 to 41'
    assert_contains "$output" 'bound: 3 masked instructions ran'
}

@test "an instruction that cannot be decoded has a row of its own" {
    printf '%s\n' ".globl main; main: movabs \$0x1122334455667788, %rdx; xor %eax, %eax; ret" \
        '.section .note.GNU-stack,"",@progbits' >odd.s
    profile "$PWD/odd.s"
    # No processor need have it: in the profile, an opcode becomes one that 64-bit code lacks.
    LC_ALL=C sed -i 's/\x48\xba\x88\x77\x66\x55/\x48\x06\x88\x77\x66\x55/' "$PROFILES"/*
    "$ROOT/tests/tools/reseal.py" "$PROFILES"/*
    for by in class mnemonic extension; do
        assert_equal "$(query ".mix[] | select(.$by == \"(undecoded)\").instructions" mix --by $by)" 1
    done
    assert_equal "$(query '[.total, .bounds.undecoded, .total_flops_max]' flops)" '[3,1,null]'
    assert_matches "$(icc-report flops "$PROFILES")" 'or more +1 +\(undecoded\)'
}
