/* The parts of the core that C cannot express. */
#include "runtime/system/aarch64/frame.h"
#include "runtime/system/aarch64/macros.inc"

        .text

/* Until the system call, sp must not move: see outermost_context(). The kernel cannot do the
 * blocking for us, as the mask that the program's handler is due would be lost (sigsuspend). */
function signal_entry
        landing
        mov w9, w0
        add x2, sp, #SIGNAL_INFO_BYTES + CONTEXT_OLD_MASK
        block_signals
label signal_entry_blocked
        mov w0, w9
        mov x1, sp
        add x2, sp, #SIGNAL_INFO_BYTES
        ldr x3, [x2, #CONTEXT_SP]
        mvn x3, x3
        str x3, [x2, #CONTEXT_MARK]
        ldr x3, [x2, #CONTEXT_OLD_MASK]
        stp x29, x30, [sp, #-32]!
        grow 32
        .cfi_rel_offset x29, 0
        .cfi_rel_offset x30, 8
        mov x29, sp
        str x0, [sp, #16]
        bl handle_signal
        mov x16, x0
        ldr x0, [sp, #16]
        ldp x29, x30, [sp], #32
        grow -32
        .cfi_restore x29
        .cfi_restore x30
        cbz x16, 1f
        mov x1, sp
        add x2, sp, #SIGNAL_INFO_BYTES
        br x16
1:      ret
end signal_entry

function call_on_stack
        landing
        stp x29, x30, [sp, #-16]!
        grow 16
        .cfi_rel_offset x29, 0
        .cfi_rel_offset x30, 8
        mov x29, sp
        .cfi_def_cfa_register x29
        mov sp, x2
        mov x16, x0
        mov x0, x1
        blr x16
        mov sp, x29
        ldp x29, x30, [sp], #16
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        ret
end call_on_stack

/* Never installed: the kernel has its own. */
function signal_return
        mov x8, #SYS_rt_sigreturn
        svc #0
end signal_return
