/* What added code could break: exclusive pairs, landings, short branches, literals and live
 * registers. main returns 0 if each gave its result. */
        .arch armv8.5-a
        .macro function name
        .globl \name
        .type \name, %function
\name:  bti c
        .endm

        .text
/* Swaps x1 + 2 into [x0] if that is even. The retry and the way out need a counter. */
function swap_if_even
1:      ldaxr x2, [x0]
        tbnz x2, #0, 3f
        add x1, x1, #2
2:      stlxr w3, x1, [x0]
        cbnz w3, 1b
3:      mov x0, x2
        ret

/* The test reaches 32 KiB, and the plain code takes most of that. */
function far_test
        mov x1, #0
        tbnz x0, #0, 9f
        .rept 2700
        cbz x0, 1f
        add x1, x1, #1
1:      add x1, x1, #1
        .endr
9:      mov x0, x1
        ret

function by_address
        adr x1, 1f
        adr x2, 2f
        cmp x0, #0
        csel x1, x1, x2, eq
        br x1
1:      bti j
        ldr x0, =0x123456789
        ret
        .ltorg
2:      bti j
        ldr x0, 3f
        ret
3:      .xword 77

/* Every register that a counter could use is live through the loop, and so are the flags. */
function crowded
        .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        mov x\n, #\n
        .endr
        cmp x0, x0
1:      sub x0, x0, #1
        cbnz x0, 1b
        .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
        adc x0, x0, x\n
        .endr
        ret

        .macro expect name, argument, result
        mov x0, \argument
        mov x1, #8
        bl \name
        ldr x1, =\result
        cmp x0, x1
        cinc w19, w19, ne
        .endm

function main
        paciasp
        stp x19, x30, [sp, #-32]!
        add x9, sp, #16
        str xzr, [x9]
        mov w19, #0
        expect swap_if_even, x9, 0
        add x9, sp, #16
        expect swap_if_even, x9, 10
        expect far_test, #1, 0
        expect far_test, #2, 5400
        expect by_address, #0, 0x123456789
        expect by_address, #1, 77
        expect crowded, #5, 170
        mov w0, w19
        ldp x19, x30, [sp], #32
        autiasp
        ret

        .section .note.GNU-stack, "", %progbits
