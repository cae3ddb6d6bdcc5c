# Long runs with no call, through which the flags are live. Each result depends on them.
        .macro function name
        .globl \name
        .type \name, @function
\name:
        .endm
        .macro end name
        ret
        .size \name, . - \name
        .endm

        .text
function carry_loop
        xor %eax, %eax
        movabs $0x9e3779b97f4a7c15, %rdx
1:      adc %rdx, %rax
        dec %rdi
        jnz 1b
        shr $8, %rax
end carry_loop

function loop_instruction
        mov %rdi, %rcx
        xor %eax, %eax
        stc
1:      rcl %eax
        cmc
        sbb $3, %eax
        loop 1b
end loop_instruction

# Neither label of the loop dominates the other.
function two_entries
        xor %eax, %eax
        test $1, %edi
        stc
        jnz 2f
1:      adc $1, %rax
        cmc
2:      rcl %al
        dec %rdi
        jnz 1b
end two_entries

function straight_block
        xor %eax, %eax
        .rept 3000
        adc $0x7654321f, %eax
        .endr
end straight_block

function forward_branches
        xor %eax, %eax
        .rept 700
        adc $0x7654321f, %eax
        jo 1f
        rcl %eax
1:
        .endr
end forward_branches

        .section .note.GNU-stack, "", @progbits
