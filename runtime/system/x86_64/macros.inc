#include "runtime/system/symbols.inc"

#include <sys/syscall.h>

.macro save registers:vararg
        .irp register, \registers
        push %\register
        .cfi_adjust_cfa_offset 8
        .endr
.endm

.macro restore registers:vararg
        .irp register, \registers
        pop %\register
        .cfi_adjust_cfa_offset -8
        .endr
.endm

/* Stores the old mask at %rdx, unless that is 0. Changes only %rax, %rcx, %rsi, %rdi, %r10, %r11. */
.macro block_signals
        .pushsection .rodata
        .balign 8
.Lall\@: .quad -1
        .popsection
        mov $SYS_rt_sigprocmask, %eax
        xor %edi, %edi
        lea .Lall\@(%rip), %rsi
        mov $8, %r10d
        syscall
.endm
