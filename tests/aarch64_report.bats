#!/usr/bin/env bats
# icc-report on the profiles and files of AArch64 programs.

load helpers

setup_file() {
    gcc -I"$ROOT" "$PROGRAMS/report/make_profile.c" -o "$BATS_FILE_TMPDIR/make_profile"
}

# profile FILE [FIELD=VALUE]...
profile() {
    "$BATS_FILE_TMPDIR/make_profile" "${@:2}" >"$1"
}

machine_of() {
    od -An -j12 -N4 -tu4 "$1" | tr -d ' '
}

# count COMPILER-ARGUMENTS...: builds ./program both ways, and leaves its profile in $PROFILES.
count() {
    require aarch64-linux-gnu-gcc
    require qemu-aarch64
    build_both aarch64-linux-gnu-gcc "$@" -o program &&
        run_wrapped qemu-aarch64 -L /usr/aarch64-linux-gnu ./program && assert_equal "$status" 0
}

# query JQ-FILTER VIEW OPTION...
query() {
    icc-report "${@:2}" --json "$PROFILES" | jq -rc "$1"
}

# program_of STATEMENTS: writes program.s, whose main runs them with x1 at zeroed memory. Further
# code comes from standard input.
program_of() {
    printf '%s\n' '.arch armv8.6-a+sve+crypto+fp16' '.globl main' '.type main, %function' \
        'main: stp x29, x30, [sp, #-16]!' 'adrp x1, area' 'add x1, x1, :lo12:area' "$1" \
        'mov w0, #0' 'ldp x29, x30, [sp], #16' ret '.size main, .-main' "$(cat)" \
        .bss '.balign 4096' 'area: .zero 4096' '.section .note.GNU-stack,"",%progbits' >program.s
}

# Reads lines of "INSTRUCTION | EXPECTED". Each runs once, in a function of its own. EXPECTED is its
# class, its extension, and the bounds of its bytes read, bytes written and FLOPs.
assert_facts() {
    local instruction expected number=0 calls=
    while IFS='|' read -r instruction expected; do
        number=$((number + 1)) calls+="bl f$number;"
        echo ".type f$number, %function; f$number: $instruction; ret; .size f$number, .-f$number"
        echo "f$number$expected" >>expected
    done >functions
    program_of "$calls" <functions
    count "$PWD/program.s"
    {
        query .mix mix --per-function --function 'f*'
        query .mix mix --per-function --function 'f*' --by extension
        query .flops flops --per-function --function 'f*'
    } | jq -rs 'def span(key): if .[key] == .[key + "_max"] then .[key]
                               else "\(.[key])-\(.[key + "_max"] // "")" end;
        . as [$classes, $extensions, $flops] | $classes[] | select(.class != "return")
        | .function as $name
        | ([$extensions[] | select(.function == $name).extension] - ["BASE"] | .[0] // "BASE") as $isa
        | "\($name) \(.class), \($isa), \(span("bytes_read")) \(span("bytes_written")) \(
            $flops[] | select(.function == $name) | span("flops"))"' | sort -V | diff -u expected -
}

@test "aarch64: a merged profile keeps its CPU" {
    profile arm header.machine=183
    icc-report merge -o merged arm arm
    assert_equal "$(machine_of merged)" 183
    assert_equal "$(icc-report --json merged | jq .total)" 6014
}

@test "aarch64: two CPUs are not summed, merged or compared" {
    profile arm header.machine=183
    profile x86
    for view in functions diff 'merge -o merged'; do
        # shellcheck disable=SC2086 # the words of the view
        run -2 icc-report $view arm x86
        assert_equal "$output" "icc-report: arm is for AArch64, but x86 is for x86-64: \
counts of different CPUs cannot be summed or compared"
    done
    assert_equal "$(echo merged*)" 'merged*'
}

@test "aarch64: a profile of absentees alone goes with either CPU" {
    mkdir lost && : >lost/program.7.iccprof
    icc-report merge -o absent lost
    assert_equal "$(machine_of absent)" 0
    for machine in 62 183; do
        profile p header.machine=$machine
        icc-report merge -o merged absent p
        assert_equal "$(machine_of merged)" $machine
        assert_equal "$(icc-report --json merged | jq -c '[.total, .exact]')" '[3007,false]'
    done
    profile p header.machine=0
    run -2 icc-report p
    assert_contains "$output" "damaged profile: it names no CPU"
}

@test "aarch64 mix: integer instructions, loads, stores and atomics" {
    assert_facts <<'EOF'
subs x2, x2, #1                      | integer add, BASE, 0 0 0
madd x2, x3, x4, x5                  | integer multiply, BASE, 0 0 0
cmp x2, x3                           | compare, BASE, 0 0 0
cset w2, eq                          | select, BASE, 0 0 0
ubfx x2, x3, #4, #8                  | bit manipulation, BASE, 0 0 0
adrp x2, area                        | address, BASE, 0 0 0
cbz x1, .+4                          | branch, BASE, 0 0 0
prfm pldl1keep, [x1]                 | prefetch, BASE, 0 0 0
ldr w2, [x1, #4]                     | load, BASE, 4 0 0
ldrsh x2, [x1]                       | load, BASE, 2 0 0
ldpsw x2, x3, [x1]                   | load, BASE, 8 0 0
strb wzr, [x1]                       | store, BASE, 0 1 0
stp q0, q1, [x1]                     | store, FP, 0 32 0
stxr w2, xzr, [x1]                   | store, BASE, 0 8 0
ld1r {v0.4s}, [x1]                   | load, NEON, 4 0 0
ld4 {v30.2d, v31.2d, v0.2d, v1.2d}, [x1] | load, NEON, 64 0 0
st3 {v0.h-v2.h}[1], [x1]             | store, NEON, 0 6 0
ldaddalh w2, w3, [x1]                | exchange, LSE, 2 2 0
swp x2, x3, [x1]                     | exchange, LSE, 8 8 0
casp x2, x3, x4, x5, [x1]            | exchange, LSE, 16 16 0
aese v0.16b, v1.16b                  | cryptography, CRYPTO, 0 0 0
dc zva, x1                           | store, BASE, 0 0- 0
EOF
    assert_contains "$(icc-report mix "$PROFILES")" "bound: 1 cpy, set or dc zva instruction ran"
}

@test "aarch64 flops: scalar, NEON and fused forms, and bounds for SVE" {
    assert_facts <<'EOF'
fsub d0, d1, d2                      | floating add, FP, 0 0 1
fnmadd s0, s1, s2, s3                | floating multiply-add, FP, 0 0 2
fdiv v0.8h, v1.8h, v2.8h             | floating divide, NEON, 0 0 8
fmla v0.4s, v1.4s, v2.s[1]           | floating multiply-add, NEON, 0 0 8
faddp d0, v1.2d                      | floating add, NEON, 0 0 1
fmaxv s0, v1.4s                      | floating min or max, NEON, 0 0 3
fcmp d0, d1                          | floating compare, FP, 0 0 0
scvtf d0, x2                         | convert, FP, 0 0 0
mla v0.4s, v1.4s, v2.4s              | integer multiply, NEON, 0 0 0
fmla z0.d, p0/m, z1.d, z2.d          | floating multiply-add, SVE, 0 0 0-64
ld1h {z0.s}, p0/z, [x1]              | load, SVE, 0-128 0 0
add z0.s, z1.s, z2.s                 | integer add, SVE, 0 0 0
EOF
    assert_equal "$(query .bounds flops)" '{"masked":0,"open_ended":0,"scalable":2,"undecoded":0}'
    assert_contains "$(icc-report flops "$PROFILES")" "bound: 2 SVE instructions ran"
}

@test "aarch64 flops: a matrix product has 2 N^3, however it is compiled" {
    local flags kind
    while IFS='|' read -r flags kind; do
        # shellcheck disable=SC2086 # several flags
        count -DN=16 $flags "$PROGRAMS/mix/matrix.c"
        assert_equal "$(query '[.total_flops, .total_flops_max]' flops)" "[8192,8192]"
        assert_equal "$(query '.flops[0] | "\(.lanes) \(.precision) \(.extension)"' flops)" "$kind"
    done <<'EOF'
-O0|1 double FP
-O2 -fno-tree-vectorize|1 double FP
-O3 -DREAL=float|4 single NEON
EOF
}

@test "aarch64 annotate: operands that the linker fills in show their symbols" {
    local expected='adrp   x2, area+0x10
add    x2, x2, :lo12:area+0x10
ldr    w3, [x2, :lo12:area+0x8]
adrp   x2, :got:stdout
ldr    x2, [x2, :got_lo12:stdout]
cbz    x2, main+0x28
bl     getpid'
    program_of "$expected" </dev/null
    sed -i 's/^area:/.globl area; &/; s/main+0x28/.+8/' program.s
    count "$PWD/program.s"
    assert_equal "$(query '.annotate[3:10][].instruction' annotate)" "$expected"
    assert_equal "$(query '.annotate[8] | [.taken, .not_taken]' annotate)" "[0,1]"
    icc-report html -o page.html "$PROFILES"
    grep -qF ':got_lo12:stdout]' page.html
}

@test "aarch64 annotate: thread-local variables show their model" {
    count -O1 "$PROGRAMS/annotate/operands.c"
    run -0 icc-report annotate add "$PROFILES"
    assert_matches "$output" 'add +x[0-9]+, x[0-9]+, :tprel_hi12:[^ ]+, lsl #12'
    count -O1 -fPIC "$PROGRAMS/annotate/operands.c"
    run -0 icc-report annotate add "$PROFILES"
    assert_matches "$output" 'adrp +x0, :tlsdesc:turns.*\[x0, :tlsdesc_lo12:turns\]'
    assert_contains "$output" ':gottprel_lo12:early]'
}

@test "aarch64 static: mapping symbols are no functions" {
    require aarch64-linux-gnu-gcc
    printf '%s\n' '.globl f' 'f: nop; ret; .word 0xffffffff; nop' '.globl g' 'g: ret' >data.s
    aarch64-linux-gnu-gcc -c data.s
    assert_equal "$(icc-report static --json data.o |
        jq -c '[.exact, (.static[] | [.name, .instructions, .bytes])]')" '[false,["f",3,16],["g",1,4]]'
}

@test "aarch64 static: a wrapped program has the sizes of the plain one" {
    count -O2 "$PROGRAMS/annotate/operands.c"
    local build
    for build in "$PLAIN" "$WRAPPED"; do
        icc-report static --json --function main --function add "$build/program" |
            jq -c '[.static[] | [.name, .instructions, .bytes]]'
    done >sizes
    assert_matches "$(uniq sizes)" '^\[\["main",[0-9,]+\],\["add",[0-9,]+\]\]$'
}

@test "aarch64: a live file keeps its CPU" {
    program_of 'mov w0, #9; bl raise' </dev/null
    require aarch64-linux-gnu-gcc
    require qemu-aarch64
    inside "$WRAPPED" icc-wrap aarch64-linux-gnu-gcc "$PWD/program.s" -o program
    run_wrapped qemu-aarch64 -L /usr/aarch64-linux-gnu ./program
    assert_equal "$status" 137
    assert_inexact SIGKILL
    icc-report merge -o merged "$PROFILES"
    assert_equal "$(machine_of merged)" 183
    assert_contains "$(icc-report annotate --json merged)" "bl     raise"
}
