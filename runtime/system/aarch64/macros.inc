#include "runtime/system/symbols.inc"

#include <sys/syscall.h>

#define DISTANCE_SLOT 8 /* ICC_DISTANCE_SLOT, in format/counting.h */

/* Where an indirect call may land. */
.macro landing
        hint #34
.endm

.macro address register, symbol
        adrp \register, \symbol
        add \register, \register, #:lo12:\symbol
.endm

.macro grow bytes
        .cfi_adjust_cfa_offset \bytes
.endm

/* `operation` is stp or ldp. Takes the registers in pairs, upward from `place`. */
.macro pairs operation, place, first, second, others:vararg
        \operation \first, \second, [sp, #\place]
        .ifnb \others
        pairs \operation, (\place+16), \others
        .endif
.endm

/* Stores the old mask at x2, unless that is 0. Changes only x0, x1, x3 and x8. */
.macro block_signals
        .pushsection .rodata
        .balign 8
.Lall\@: .quad -1
        .popsection
        mov x8, #SYS_rt_sigprocmask
        mov x0, #0
        address x1, .Lall\@
        mov x3, #8
        svc #0
.endm
