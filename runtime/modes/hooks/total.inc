/* The data that each CPU's hooks.S starts with: the module's running total, and its stages. */
#include "runtime/modes/total/layout.h"

.macro word name, place
        .globl \name
        .hidden \name
        .set \name, .Ltotal + \place
.endm

        .section .arcs.icc, "aw", %nobits
        .balign 64
.Ltotal:
        .zero TOTAL_BYTES + 8
        word __icc_total, TOTAL_PARTIAL_SUMS
        word __icc_frame, TOTAL_FRAME
        word __icc_jump, TOTAL_JUMP
        word __icc_mark, TOTAL_MARK
#ifdef IN_LIBRARY
        word __icc_executable_total, TOTAL_BYTES
#else
        word __icc_executable_total, TOTAL_PARTIAL_SUMS
#endif

        .data
        .balign 8
label hook_server
        .quad 0

        .section .rodata
        .balign 4
label hook_stages

/* A HookStage, which holds from here to the next. */
.macro stage saved, flags=0
.Lstage\@:
        .pushsection .rodata
        .short .Lstage\@ - .Lhooks
        .byte \saved, \flags
        .popsection
.endm
