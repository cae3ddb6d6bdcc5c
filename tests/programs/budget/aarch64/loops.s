// Long runs with no call, through which the flags and every register are live.
        .macro function name
        .globl \name
        .type \name, %function
\name:
        .endm
        .macro end name
        ret
        .size \name, . - \name
        .endm

        .text
function carry_loop
        adds x1, xzr, xzr
        ldr x2, =0x9e3779b97f4a7c15
1:      adcs x1, x1, x2
        sub x0, x0, #1
        cbnz x0, 1b
        lsr x0, x1, #8
end carry_loop

function loop_instruction
        subs x16, xzr, xzr
        mov x17, #3
1:      sbcs x16, x16, x17
        add x17, x17, x16, lsr #60
        sub x0, x0, #1
        tbz x0, #63, 1b
        and x0, x16, #0xffff
end loop_instruction

// Neither label of the loop dominates the other.
function two_entries
        subs x1, xzr, xzr
        tbnz x0, #0, 2f
1:      adcs x1, x1, x0
2:      ror x1, x1, #3
        sub x0, x0, #1
        cbnz x0, 1b
        and x0, x1, #0xff
end two_entries

function straight_block
        adds w0, wzr, wzr
        ldr w1, =0x7654321f
        .rept 3000
        adcs w0, w0, w1
        .endr
end straight_block

function forward_branches
        adds w0, wzr, wzr
        ldr w1, =0x7654321f
        .rept 700
        adcs w0, w0, w1
        b.vs 1f
        ror w0, w0, #31
1:
        .endr
end forward_branches

        .section .note.GNU-stack, "", %progbits
