// Called in streaming mode, with its argument in z0.
        .arch armv9-a+sme
        .globl twice
        .type twice, %function
twice:  add z0.s, z0.s, z0.s
        fmov w0, s0
        smstop sm
        ret
        .size twice, . - twice

        .section .note.GNU-stack, "", %progbits
