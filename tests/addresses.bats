#!/usr/bin/env bats
# Addresses in code that a program holds: it may compare them, and it may go to them.
# shellcheck disable=SC2016 # the dollars are the assembler's

load helpers

SOURCES=$PROGRAMS/addresses
MODES=('' --icc-every-block --icc-callgraph --icc-budget)

# build_case MODE SITES ASSEMBLY: see observer.c.
build_case() {
    echo "case: $*"
    printf '.text\n.globl f, sites\n%s\n.data\nsites: .quad %s, 0, 0\n%s\n' "$3" "$2" \
        '.section .note.GNU-stack,"",@progbits' >case.s
    build_both ${1:+"$1"} gcc -O1 "$SOURCES/observer.c" "$PWD/case.s" -o program
}

# is_kept OUTPUT SITES ASSEMBLY
is_kept() {
    for mode in "${MODES[@]}"; do
        build_case "$mode" "$2" "$3"
        assert_exact_run ./program
        assert_equal "$output" "$1"
    done
}

# is_left_alone REASON OUTPUT SITES ASSEMBLY
is_left_alone() {
    build_case '' "$3" "$4"
    run_both ./program
    assert_equal "$output" "$2"
    assert_inexact "$1"
}

@test "a label after a call is its return address" {
    is_kept '0123123 7 7' '1b, 0, 2b, 0, .Lb, 0, 4b, 0' 'f: push %rbx; test %edi, %edi; jnz 1f
        call see_return; 1: call see_return; 2: call see_return; .La: .Lb: call see_return
        4: .p2align 4; pop %rbx; mov $7, %eax; ret'
    build_case --icc-callgraph '1b, 0' 'f: push %rbx; call see_return; 1: pop %rbx; ret'
    SKIP_LIBC=1 assert_graph_run ./program
}

@test "a label after a system call or an interrupt is where the signal finds the thread" {
    is_kept '00 0 0' '1b, 0' 'f: mov $39, %eax; syscall; mov %eax, %edi; mov $10, %esi
        mov $62, %eax; syscall; 1: ret'
    for mode in "${MODES[@]}"; do # the stepper cannot pass int3
        build_case "$mode" '1b, 0, 2b, 0' 'f: mov %edi, %eax; int3; 1: int3; 2: ret'
        run_both ./program
        assert_equal "$output, $(instructions_of f)" '0101 0 1, 8'
    done
}

@test "a label on an instruction that faults stays on it, and the fixup finds its registers" {
    is_kept '012012 5 5' '1b, 2b, 2b, 3b, 4b, 5b' 'f: mov $5, %eax; xor %ecx, %ecx; cmp $1, %edi
        1: mov (%rcx), %eax; 2: div %ecx; 3: nop; 4: ud2; 5: ret'
    is_kept '00 3 3' 'trap, on' '.globl trap; f: mov $3, %eax; trap: ud2; on: ret; .size f, . - f'
    for mode in "${MODES[@]}"; do # the stepper sees no call if the first instruction faults
        build_case "$mode" 'f, 1b' '.type f, @function; f: mov (%rdi), %eax; ret; 1: mov $9, %eax; ret'
        run_both ./program
        assert_equal "$output" '00 9 9'
        if [[ $mode == --icc-callgraph ]]; then
            assert_inexact 'part from'
        else
            assert_equal "$(instructions_of f) $(calls_of f)" '4 2'
        fi
    done
}

@test "a label that cannot stay on its instruction leaves the function plain" {
    is_left_alone 'part from' '00 0 0' '1b, 0' 'f: push %rbx; 1: call see_call; pop %rbx
        xor %eax, %eax; ret'
    is_left_alone 'may patch' ' 0 1' '1b, 0' 'f: mov %edi, %eax; 1: .nops 5; ret'
    is_left_alone 'size of its code' ' 0 1' '0, 0, 1b, (2b) - (1b)' 'f: mov %edi, %eax
        1: mov %eax, -4(%rsp); 2: ret'
    is_left_alone restartable ' 0 1' '1b, 0' 'f: mov %edi, %eax; ret; .long 0x53053053; 1: jmp f'
    is_left_alone 'as a number' ' 0 1' '.text + 2, 0' 'f: mov %edi, %eax; ret'
}

@test "a call may start a case of a table" {
    is_kept '?? 0 0' '0, 0' 'f: push %rbx; lea t(%rip), %rax; jmp *(%rax,%rdi,8)
        1: nop; 2: call see_return; pop %rbx; xor %eax, %eax; ret; .data; t: .quad 1b, 2b'
}

@test "a compiler's hardening of calls and returns" {
    for mode in "${MODES[@]}"; do
        for compiler in 'clang -mspeculative-load-hardening' 'clang -mretpoline' \
            'gcc -mindirect-branch=thunk-inline -mfunction-return=thunk'; do
            # shellcheck disable=SC2086 # both are words
            build_both $mode $compiler -O2 "$SOURCES/compiled.c" -o program
            run_both ./program
            assert_contains "$output" '3 24'
            if [[ $mode == --icc-callgraph ]]; then # which cannot follow a retpoline
                assert_inexact 'call graph'
            else
                assert_counts_match ./program
            fi
        done
    done
}

# instructions_at SECTION OBJECT: the mnemonic at each address in the section.
instructions_at() {
    readelf -rW "$2" | sed -n "/'.rela$1'/,/^\$/s/.* \.text + //p" | while read -r at; do
        objdump -d --no-show-raw-insn -j .text --start-address="0x$at" "$2" |
            awk '/^ *[0-9a-f]+:/ && !found++ { print $2 }'
    done | sort -u
}

@test "a tracer's table names the instructions that it names in the plain build" {
    printf 'f: 1: nop; ret\n.section .note.stapsdt,"",@note\n.quad 1b\n' >probe.s
    for mode in "${MODES[@]}"; do
        icc-wrap ${mode:+"$mode"} gcc -O2 -pg -mfentry -mrecord-mcount -c "$SOURCES/compiled.c"
        assert_equal "$(instructions_at __mcount_loc compiled.o)" call
        icc-wrap ${mode:+"$mode"} gcc -c probe.s
        assert_equal "$(instructions_at .note.stapsdt probe.o)" nop
    done
}

@test "a pointer to a function is seen, however it and its section are named" {
    local source=$SOURCES/pointer.c
    for compiler in gcc clang; do
        for section in .note_table .debug_table .eh_frame_table; do
            assert_exact "$compiler" -O2 -DNAME=g "-DPLACE=__attribute__((section(\"$section\")))" "$source"
        done
        assert_exact "$compiler" -O2 '-DNAME=$g' -DPLACE= "$source"
        assert_exact "$compiler" -O2 -DNAME=größe -DPLACE= "$source"
    done
    for table in '.weakref h, g; table: .quad h' '.symver g, h@V; table: .quad \"h@V\"' \
        'table: .quad 0; .reloc table, R_X86_64_64, g'; do
        assert_exact gcc -O2 -g -DNAME=g "-DTABLE=\"$table\"" "$source"
    done
}
