/* Two instructions, and then FAULT, which must end the program. */
    .globl _start
_start:
    mov     x0, #8
    nop
    FAULT
    nop
    b       _start
