/* For assembly on any CPU. */
        .section .note.GNU-stack, "", %progbits

#ifdef __aarch64__
#define LARGEST_PAGE 65536

/* One object without this note would cost the program its BTI and pointer authentication. */
        .section .note.gnu.property, "a", %note
        .balign 8
        .long 4, 16, 5
        .asciz "GNU"
        .long 0xc0000000, 4, 3, 0
#else
#define LARGEST_PAGE 4096
#endif

.macro label name
        .globl \name
        .hidden \name
\name:
.endm

.macro function name
        .type \name, %function
label \name
        .cfi_startproc
.endm

.macro end name
        .cfi_endproc
        .size \name, . - \name
.endm
