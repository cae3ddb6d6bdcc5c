#!/usr/bin/env bats
# Hand-written code whose layout matters, or seems to. Each case defines f(n), for n from 0 to 3.
# shellcheck disable=SC2016 # the dollars are the assembler's

load helpers

# build_case ASSEMBLY
build_case() {
    echo "case: $1"
    printf '.text\n.globl f\n%s\n.section .note.GNU-stack,"",@progbits\n' "$1" >case.s
    build_both gcc -O1 "$PROGRAMS/handwritten/call_four_times.c" "$PWD/case.s" -o program
}

is_exact() {
    build_case "$1" && assert_exact_run ./program && assert_equal "$(calls_of f)" 4
}

# is_left_alone REASON ASSEMBLY
is_left_alone() {
    build_case "$2" && run_both ./program && assert_inexact "$1"
}

@test "data beside code stays data" {
    is_exact 'f: lea t(%rip), %rax; movzbl (%rax,%rdi), %eax; ret; t: .byte 4, 3, 2, 1; int3'
    is_exact 'f: lea 3f(%rip), %rax; mov (%rax,%rdi,4), %eax; test $1, %al; jz 1f; jnz 2f
              3: .long 8, 7, 6, 5; 1: neg %eax; 2: ret'
    is_exact 'f: call g; .byte 2, 3, 5, 7; ret
              g: push %rbp; mov %rsp, %rbp; mov 8(%rbp), %rax; movzbl (%rax,%rdi), %eax
                 addq $4, 8(%rbp); pop %rbp; ret'
    is_exact 'f: call 1f; 1: pop %rax; movzbl t-1b(%rax,%rdi), %eax; ret; t: .byte 9, 0, 0, 1'
}

@test "common idioms are counted" {
    is_exact 'f: .byte 0xf3, 0x0f, 0x1e, 0xfa; 1: dec %edi; jns 1b; mov %edi, %eax; ret'
    is_exact 'f: mov %edi, %eax; dec %edi; jns f; ret'
    is_exact '.type f, @function; f: mov %edi, %eax; ret; .set .Lsize, . - f; .size f, .Lsize'
    is_exact '.intel_syntax noprefix; f: lea rax, [rip + g]; jmp rax; g: lea eax, [rdi + 1]; ret'
    is_exact 'f: mov %edi, %eax; jmp 1f; ret; 1: ret'
}

@test "code that is entered by a computed address is left alone" {
    local unrolled='1: inc %eax; inc %eax; inc %eax; ret'
    is_left_alone computed "f: lea 1f(%rip), %rdx; xor %eax, %eax; jmp 2f; $unrolled
                            2: lea (%rdx,%rdi,2), %rdx; jmp *%rdx"
    is_left_alone computed "f: xor %eax, %eax; add %edi, %edi; add base(%rip), %rdi; jmp *%rdi
                            $unrolled; .data; base: .quad 1b"
    is_left_alone compute 'f: lea op0(%rip), %rax; lea (%rax,%rdi,8), %rax; jmp *%rax
        .irp n, 0, 1, 2, 3; .balign 8; .type op\n, @function; op\n: mov $\n, %eax; ret; .endr'
    is_left_alone computed '.balign 32; row: .irp n, 5, 6, 7, 8; mov $\n, %eax; ret; .balign 8; .endr
        f: mov start(%rip), %rax; shl $3, %edi; or %rdi, %rax; push %rax; ret
        .data; start: .quad row'
}

@test "code that counters would disturb is left alone" {
    is_left_alone 'return address' 'f: xor %eax, %eax; call g; jmp 1f; mov $9, %eax; 1: ret
        g: test $2, %dil; jnz 1f; ret; 1: addq $2, (%rsp); ret'
    is_left_alone 'stack pointer' 'f: mov %rsp, %r8; mov %rdi, %rsp; xor %eax, %eax; mov $2, %ecx
        1: adc %rsp, %rax; dec %ecx; jnz 1b; mov %r8, %rsp; ret'
    is_left_alone 'code or data' 'f: lea 1f(%rip), %rax; jmp *%rax; 1: .byte 0x89, 0xf8, 0xc3'
    is_left_alone 'size of its code' 'f: mov $2f - 1f, %eax; 1: test %edi, %edi; jz 2f; nop; 2: ret'
}

# No processor need have these instructions: control never comes to them.
@test "an instruction that the decoder does not know is counted only if it cannot branch" {
    local f='f: mov %edi, %eax; test %edi, %edi; js 1f; ret; 1:'
    is_exact "$f aadd %eax, (%rdi); cmpbexadd %eax, %ecx, (%rdi); ret"
    is_left_alone 'not a known' "$f wrmsrns; ret"
    is_left_alone 'not a known' "$f ds; aadd %eax, (%rdi); ret"
    is_left_alone 'not a known' "$f call f; .byte 0x0f, 0x38, 0xfc, 0x07; ret"
    is_left_alone '%gs' "$f aadd %eax, %gs:(%rdi); ret"
}

@test "a jump or call with a REX2 prefix ends its block" {
    # call *%r16, jmp *%r17, jmpabs, and an add that does not.
    for case in '0x10, 0xff, 0xd0:4' '0x10, 0xff, 0xe1:4' '0, 0xa1; .quad 0:4' '0x18, 1, 0xc0:3'; do
        is_exact "f: mov %edi, %eax; test %edi, %edi; js 1f; ret; 1: .byte 0xd5, ${case%:*}; ret"
        icc-asm --icc-every-block case.s -o counted.s
        assert_equal "$(grep -ao 'leaq 1(' counted.s | wc -l)" "${case#*:}"
    done
}
