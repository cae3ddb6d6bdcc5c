/* The parts of the core that C cannot express. */
#include "runtime/system/x86_64/macros.inc"

        .text

/* Until the system call, %rsp must not move: see outermost_context(). The kernel cannot do the
 * blocking for us, as the mask that the program's handler is due would be lost (sigsuspend). */
function signal_entry
        mov %edi, %r8d
        mov %rsi, %r9
        mov %rdx, -16(%rsp)
        lea -8(%rsp), %rdx
        block_signals
label signal_entry_blocked
        mov %r8d, %edi
        mov %r9, %rsi
        mov -16(%rsp), %rdx
        mov -8(%rsp), %rcx
        save rdi, rsi, rdx
        call handle_signal
        restore rdx, rsi, rdi
        mov %rax, %rcx
        xor %eax, %eax
        jrcxz 1f
        jmp *%rcx
1:      ret
end signal_entry

/* Unwinders know a signal frame by these very bytes, with no unwind entry at or just before them;
 * debuggers know it by the second name. */
        nop
label signal_return
        .type __restore_rt, @function
__restore_rt:
        movq $SYS_rt_sigreturn, %rax
        syscall
        .size __restore_rt, . - __restore_rt

function call_on_stack
        push %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        mov %rsp, %rbp
        .cfi_def_cfa_register %rbp
        mov %rdx, %rsp
        mov %rdi, %rax
        mov %rsi, %rdi
        call *%rax
        leave
        .cfi_def_cfa %rsp, 8
        ret
end call_on_stack
