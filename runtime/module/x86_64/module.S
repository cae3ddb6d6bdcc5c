/* What instrumented code refers to, once in each executable and library: see format/counting.h. */
#include "runtime/system/x86_64/macros.inc"
#include "runtime/module/sections.inc"

#define RED_ZONE 128
#define LEGACY_EXIT 1
#define LEGACY_EXIT_GROUP 252

last_checked:                   /* the negated id of the thread that last passed the entry check here */
        .zero 8

/* Calls C from any stack alignment, and keeps the flags. The runtime never touches a vector
 * register, and calls nothing from here that does. */
.macro call_c function, afterwards
        pushf
        .cfi_adjust_cfa_offset 8
        save rbp
        .cfi_rel_offset %rbp, 0
        mov %rsp, %rbp
        .cfi_def_cfa_register %rbp
        and $-16, %rsp
        cld
        call \function
        \afterwards
        mov %rbp, %rsp
        .cfi_def_cfa_register %rsp
        restore rbp
        .cfi_restore %rbp
        popf
        .cfi_adjust_cfa_offset -8
.endm

.macro remember_thread
        mov thread_id_place(%rip), %rcx
        jrcxz 9f
        mov %fs:(%rcx), %ecx
        neg %ecx
        mov %ecx, %gs:last_checked(%rip)
9:
.endm

/* A comparison that leaves the flags alone. */
.macro if_number number, target
        lea -\number(%rax), %ecx
        jrcxz \target
.endm

        .text
label link_with_icc_wrap_to_use_instrumented_objects

/* A new thread starts in its creator's counters, where it finds another's id. */
function __icc_enter
        save rcx, rax
        mov thread_id_place(%rip), %rcx
        jrcxz 1f
        mov %fs:(%rcx), %ecx
        mov %gs:last_checked(%rip), %eax
        lea (%rax, %rcx), %ecx
        jrcxz 2f
1:      save rdx, rsi, rdi, r8, r9, r10, r11
        lea 9 * 8(%rsp), %rdi
        call_c module_enter, remember_thread
        restore r11, r10, r9, r8, rdi, rsi, rdx
2:      restore rax, rcx
        ret
end __icc_enter

/* The kernel's context lies just above the return address that it made. The frames between are
 * hidden, which loses nothing: the context holds every register. */
function call_handler
        save rdx
        /* The frame's address is the word at %rsp. */
        .cfi_escape 0x0f, 3, 0x77, 0, 0x06
        xor %eax, %eax
        call *%rcx
        pop %rdx
        .cfi_def_cfa %rsp, 8
        ret
end call_handler

function __icc_syscall
        .cfi_def_cfa_offset 0
        .cfi_register %rip, %r11
        movzbl routes_calls(%rip), %ecx
        jrcxz 3f
        if_number SYS_exit, 1f
        if_number SYS_exit_group, 1f
        if_number SYS_execve, 2f
        if_number SYS_execveat, 2f
        if_number SYS_rt_sigaction, 2f
        if_number SYS_sigaltstack, 2f
#ifdef WITHOUT_LIBC
        if_number SYS_clone, 4f
#endif
        if_number SYS_clone, 2f
        if_number SYS_clone3, 2f
        if_number SYS_fork, 2f
3:      jmp *%r11
1:      jmp end_by_system_call
#ifdef WITHOUT_LIBC
4:      jmp clone_thread
#endif
label system_call_hook_end
2:
.Lroute:
        lea -RED_ZONE(%rsp), %rsp
        .cfi_adjust_cfa_offset RED_ZONE
        save r11, r9, r8, r10, rdx, rsi, rdi, rax /* a SystemCall */
        .cfi_rel_offset %rip, 56
        mov %rsp, %rdi
        call_c module_system_call
        movzbl %al, %ecx
        restore rax, rdi, rsi, rdx, r10, r8, r9, r11
        .cfi_register %rip, %r11
        lea RED_ZONE(%rsp), %rsp
        .cfi_adjust_cfa_offset -RED_ZONE
        lea (%r11, %rcx, 2), %r11
        jmp *%r11
end __icc_syscall

#ifdef WITHOUT_LIBC
/* Makes the call, so that a new thread meets the core before it runs counted code. Both threads then
 * find the reserved Thread and the place to go on at, below their red zones. */
function clone_thread
        .cfi_undefined %rip
        lea -RED_ZONE(%rsp), %rsp
        save r11, r9, r8, r10, rdx, rsi, rdi, rax
        call_c before_clone
        mov %rax, %rcx
        restore rax, rdi, rsi, rdx, r10, r8, r9, r11
        jrcxz 1f
        jmp 2f
1:      lea RED_ZONE(%rsp), %rsp
        jmp .Lroute
2:      save r11, rcx
        lea -RED_ZONE - 16(%rsi), %rsi
        mov %rcx, (%rsi)
        mov %r11, 8(%rsi)
        syscall
        lea RED_ZONE + 16(%rsi), %rsi
        save r9, r8, r10, rdx, rsi, rdi, rax
        mov %rax, %rdi
        mov 7 * 8(%rsp), %rsi
        call_c after_clone
        restore rax, rdi, rsi, rdx, r10, r8, r9, rcx, r11
        lea RED_ZONE(%rsp), %rsp
        lea 2(%r11), %r11
        jmp *%r11
end clone_thread
#endif

function __icc_legacy_syscall
        save rcx
        movzbl routes_calls(%rip), %ecx
        jrcxz 4f
        if_number LEGACY_EXIT, 1f
        if_number LEGACY_EXIT_GROUP, 2f
4:      .cfi_remember_state
        restore rcx
        ret
        .cfi_restore_state
1:      mov $SYS_exit, %eax
        jmp 3f
2:      mov $SYS_exit_group, %eax
3:      mov %ebx, %edi
        mov 8(%rsp), %r11
        jmp end_by_system_call
end __icc_legacy_syscall

/* The call will not return, so every register is free. %rsp may point anywhere. */
function end_by_system_call
        .cfi_undefined %rip
        mov %eax, %r12d
        mov %rdi, %r13
        mov %r11, %r14
        xor %edx, %edx
        block_signals
1:      lock btsl $0, ending_stack_taken(%rip)
        jc 1b
        mov %rsp, %r15
        lea ending_stack + ENDING_STACK_BYTES - 64(%rip), %rsp /* a SystemCall */
        mov %r12, (%rsp)
        mov %r13, 8(%rsp)
        mov %r14, 56(%rsp)
        mov %rsp, %rdi
        cld
        call module_system_call
        mov %r15, %rsp
        movl $0, ending_stack_taken(%rip)
        mov %r12d, %eax
        mov %r13, %rdi
        syscall
end end_by_system_call
