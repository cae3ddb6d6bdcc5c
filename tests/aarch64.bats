#!/usr/bin/env bats
# What is particular to AArch64 code. `make test-aarch64` runs the general tests on it too.

export TEST_CPU=aarch64
load helpers

SOURCES=$PROGRAMS/aarch64

# Each run from an exclusive load to the next exclusive store, by its mnemonics.
exclusive_runs() {
    objdump -d --no-show-raw-insn "$1" | awk '
        $2 ~ /^lda?xr/ { run = "" ; inside = 1 }
        inside && $1 ~ /:$/ { run = run " " $2 }
        inside && $2 ~ /^stl?xr/ { print run; inside = 0 }'
}

# The first instruction at each symbol that has a landing in the plain object. Local labels too.
landings() {
    objdump -d --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ </ { name = $2; getline; if ($2 ~ /^(bti|paci[ab]sp)$/) print name, $2, $3 }' | sort
}

# assert_code_is_sound [--icc-...] COMPILER FLAGS... SOURCE: QEMU would run it even if it were not.
assert_code_is_sound() {
    echo "assert_code_is_sound $*"
    build_both "$@" -Wa,-L -c -o code.o
    assert_matches "$(exclusive_runs "$PLAIN/code.o")" xr
    assert_equal "$(exclusive_runs "$WRAPPED/code.o")" "$(exclusive_runs "$PLAIN/code.o")"
    landings "$PLAIN/code.o" | sed 's/^<\.L[^ ]*//' | sort >expected
    landings "$WRAPPED/code.o" | sed 's/^<\.L[^ ]*//' | sort >found
    (($(wc -l <expected) >= 3))
    assert_equal "$(comm -23 expected found)" ""
    build_both "${@:1:$#-1}" code.o -o program
    assert_exact_run ./program
}

@test "aarch64: nothing comes inside an exclusive pair, or before a landing" {
    local protected=(-mbranch-protection=standard -mno-outline-atomics "$SOURCES/atomics.c")
    assert_code_is_sound gcc -O2 "${protected[@]}"
    assert_code_is_sound --icc-every-block gcc -O0 "${protected[@]}"
    assert_code_is_sound --icc-callgraph --icc-budget gcc -Os -fPIC "${protected[@]}"
    assert_code_is_sound --icc-every-block clang -O2 "${protected[@]}"
    assert_code_is_sound --icc-budget clang -O1 -fPIC "${protected[@]}"
}

@test "aarch64: hand-written code keeps its branches, literals, registers and flags" {
    for way in gcc "--icc-every-block gcc" "--icc-callgraph --icc-budget clang"; do
        # shellcheck disable=SC2086 # several words
        assert_code_is_sound $way "$SOURCES/hazards.S"
        assert_equal "$status" 0
    done
}

@test "aarch64: two ways through an exclusive pair cannot be told apart, and it says so" {
    sed 's|^        add x1, x1, #2|        cbz x2, 2f\n&|' "$SOURCES/hazards.S" >diamond.S
    build_both gcc "$PWD/diamond.S" -o program
    run_both ./program
    assert_inexact "no room for a counter"
}

@test "aarch64: a table of bytes is widened, and a program that has BTI keeps it" {
    for compiler in gcc clang; do
        assert_exact --icc-every-block "$compiler" -O2 "$SOURCES/atomics.c"
        assert_matches "$(objdump --disassemble=choose "$PLAIN/program")" 'ldrb'
    done
    assert_exact gcc -O2 -mbranch-protection=standard -nostdlib -static "$PROGRAMS"/links/{start,part}.c
    assert_contains "$(readelf -n "$WRAPPED/program")" "BTI, PAC"
}

@test "aarch64: counted code may run before anything has set the thread pointer" {
    sed "s/_start/begin/; s|\"\.\./|\"$PROGRAMS/|" "$PROGRAMS/links/start.c" >begin.c
    echo 'ENTRY(begin) SECTIONS { . = 0x400000; .text : { *(.text*) } . = ALIGN(65536); }' >entry.ld
    for entry in -Wl,-e,begin "-Wl,-T,$PWD/entry.ld"; do
        assert_exact gcc -O2 -nostdlib -static -I"$PROGRAMS/links" "$entry" "$PWD/begin.c" "$PROGRAMS/links/part.c"
    done
    assert_exact gcc -O2 -nostdlib -static-pie "$PROGRAMS"/links/{start,part}.c
    # libc's start calls it.
    printf '%s\n' 'void *sbrk(long n) { static char heap[1 << 20]; static long used; return heap + (used += n) - n; }' \
        'void *__sbrk(long n) { return sbrk(n); } int main(void) { return 0; }' >early.c
    build_both gcc -O1 -static -fno-builtin "$PWD/early.c" -o program
    run_both ./program
    (($(calls_of sbrk) > 0))
}

@test "aarch64: a library, its thread-local variables, and link-time code" {
    build_both clang -O2 -fPIC -shared "$PROGRAMS/links/part.c" -o libpart.so
    assert_exact gcc -O2 "$PROGRAMS/links/main.c" ./libpart.so
    assert_exact gcc -O2 -flto "$PROGRAMS"/links/{main,part}.c
    assert_exact clang -O2 -flto -fuse-ld=lld "$PROGRAMS"/links/{main,part}.c
}

@test "aarch64: nested functions and target attributes are counted" {
    printf '%s\n' '__attribute__((noipa)) int apply(int (*f)(int)) { return f(1); }' \
        'int main(int n, char **v) { int add(int x) { return x + n; } return apply(add); }' >nested.c
    assert_exact gcc -O2 "$PWD/nested.c" -Wl,-z,execstack
    printf '%s\n' 'long n; __attribute__((target("lse"), noinline)) long up(void)' \
        '{ return __atomic_fetch_add(&n, 2, 5); } int main(void) { return up(); }' >attribute.c
    for compiler in clang clang-19; do
        assert_exact "$compiler" -O2 "$PWD/attribute.c"
    done
}

@test "aarch64: the call graph follows a switch in a function with no frame, but not a call from one" {
    for compiler in gcc clang; do
        build_both --icc-callgraph "$compiler" -O2 "$SOURCES/atomics.c" -o program
        SKIP_LIBC=1 assert_graph_run ./program
    done
    printf '%s\n' '.globl main' '.type main, %function' '.type leaf, %function' 'leaf: ret' \
        'main: mov x1, x30' 'bl leaf' 'mov x30, x1' 'ret' >frameless.s
    build_both --icc-callgraph gcc "$PWD/frameless.s" -o program
    run_both ./program
    assert_inexact "no frame"
}

@test "aarch64: after a longjmp into uncounted code, the call graph is right or says that it is not" {
    build_uncounted gcc -O2 -c "$PROGRAMS/callgraph/uncounted.c" -o uncounted.o
    build_both --icc-callgraph gcc -O0 "$PROGRAMS"/callgraph/{jumps,other}.c uncounted.o -o program
    run_both ./program
    assert_inexact "past a lost one" || assert_graph_run ./program
}

@test "aarch64: streaming mode outlasts the runtime's system calls" {
    build_both --icc-callgraph gcc -shared "$SOURCES/streaming.s" -o libstreaming.so 2>warnings
    assert_contains "$(<warnings)" "would lose SVE or SME registers"
    printf '%s\n' '#include <pthread.h>' 'void *twice(void *);' \
        'void *run(void *x) { asm(".inst 0xd503437f; .inst 0x25b8c2a0"); return twice(x); }' \
        'int main(void) { pthread_t t; void *r; pthread_create(&t, 0, run, 0); pthread_join(t, &r); return (long)r; }' >host.c
    build_uncounted gcc -O2 "$PWD/host.c" ./libstreaming.so -Wl,-z,now -o program
    run_both ./program
    assert_equal "$status $(calls_of twice)" "42 1"
}

@test "aarch64: a target that cannot be counted, or has no runtime here, is built plain" {
    echo 'int main(void) { return 0; }' >a.c
    run -0 icc-wrap gcc -mbig-endian -c a.c
    assert_contains "$output" "building plain for -mbig-endian"
    mkdir -p bin lib && cp "$BUILD/bin/icc-wrap" bin && cp -R "$BUILD/lib/icc-wrap" lib
    rm -r lib/icc-wrap/aarch64
    run -0 bin/icc-wrap gcc a.c
    assert_matches "$output" '^icc-wrap: warning: building plain for aarch64.*-gcc was missing$'
    assert_equal "$(on_cpu ./a.out 2>&1)" ""
}
