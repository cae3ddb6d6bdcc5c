/* What instrumented code refers to, once in each executable and library: see format/counting.h. */
#include "runtime/system/aarch64/macros.inc"
#include "runtime/module/sections.inc"

#define CHECKED_THREADS 64

/* By a thread's id: that id, mixed with the distance at which it last passed the entry check. Until
 * then the distance may be anything, so the table cannot lie among the counters. */
        .local checked, first_control_block
        .comm checked, 8 * CHECKED_THREADS, 16
        .comm first_control_block, 16, 16

#define ARGUMENTS x0, x1, x2, x3, x4, x5, x6, x7
#define TEMPORARIES x8, x9, x10, x11, x12, x13, x14, x15

/* Counted code needs a thread pointer, which a program has none of until its libc sets one. */
.macro provide_thread_pointer
        mrs x16, tpidr_el0
        cbnz x16, 9f
        address x16, first_control_block
        msr tpidr_el0, x16
9:
.endm

/* Leaves the thread's place in `checked` in x17, and what it should hold in x16. */
.macro identify_thread scratch, if_unknown
        adrp x17, thread_id_place
        ldr x17, [x17, #:lo12:thread_id_place]
        cbz x17, \if_unknown
        mrs x16, tpidr_el0
        ldr w17, [x16, x17]
        ldr x16, [x16, #DISTANCE_SLOT]
        eor x16, x16, x17
        and x17, x17, #CHECKED_THREADS - 1
        address \scratch, checked
        add x17, \scratch, x17, lsl #3
.endm

/* Around a call of C. The runtime never touches a vector register, and calls nothing from here that
 * does. */
#define KEPT_BYTES 192
#define KEPT_LINK 184

.macro keep_registers
        sub sp, sp, #KEPT_BYTES
        grow KEPT_BYTES
        pairs stp, 0, ARGUMENTS, TEMPORARIES, x16, x17
        mrs x9, nzcv
        stp x18, x9, [sp, #144]
        stp x29, x30, [sp, #KEPT_LINK - 8]
        .cfi_rel_offset x29, KEPT_LINK - 8
        .cfi_rel_offset x30, KEPT_LINK
        add x29, sp, #KEPT_LINK - 8
.endm

.macro restore_registers
        ldp x29, x30, [sp, #KEPT_LINK - 8]
        .cfi_restore x29
        .cfi_restore x30
        ldp x18, x9, [sp, #144]
        msr nzcv, x9
        pairs ldp, 0, ARGUMENTS, TEMPORARIES, x16, x17
        add sp, sp, #KEPT_BYTES
        grow -KEPT_BYTES
.endm

/* A comparison that leaves the flags alone. */
.macro if_number number, target
        sub w16, w8, #\number
        cbz w16, \target
.endm

        .text
label link_with_icc_wrap_to_use_instrumented_objects

function __icc_enter
        landing
        adrp x16, link_with_icc_wrap_gate
        ldrb w16, [x16, #:lo12:link_with_icc_wrap_gate]
        cbz w16, 3f
        provide_thread_pointer
        str x0, [sp, #-16]!
        grow 16
        mov x16, #1
        identify_thread x0, 1f
        ldr x17, [x17]
        eor x16, x16, x17
1:      ldr x0, [sp], #16
        grow -16
        cbz x16, 3f
        keep_registers
        add x0, sp, #KEPT_LINK
        bl enter_with_vectors_kept
        identify_thread x0, 2f
        str x16, [x17]
2:      restore_registers
3:      ret
end __icc_enter

/* A system call clears most of SVE's registers, which may hold arguments, and ends streaming mode.
 * Linux answers for the ID registers without doing either. */
#define EACH_VECTOR 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define SVCR s3_3_c4_c2_2

.macro move_vectors operation
        .irp n, EACH_VECTOR
        \operation z\n, [sp, #2 + \n, mul vl]
        .if \n < 16
        \operation p\n, [sp, #\n, mul vl]
        .endif
        .endr
.endm

        .arch_extension sve
function enter_with_vectors_kept
        mov x1, #0
        mrs x2, id_aa64pfr1_el1
        tst x2, #0xf << 24
        b.eq 1f
        mrs x1, SVCR
        and x1, x1, #1
1:      mrs x2, id_aa64pfr0_el1
        ubfx x2, x2, #32, #4
        orr x2, x2, x1
        cbnz x2, 2f
        b module_enter
2:      stp x29, x30, [sp, #-32]!
        mov x29, sp
        .cfi_def_cfa x29, 32
        .cfi_offset x29, -32
        .cfi_offset x30, -24
        str x1, [x29, #16]
        addvl sp, sp, #-17
        addvl sp, sp, #-17
        move_vectors str
        bl module_enter
        ldr x1, [x29, #16]
        cbz x1, 3f
        .inst 0xd503437f /* smstart sm */
3:      move_vectors ldr
        mov sp, x29
        ldp x29, x30, [sp], #32
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        ret
end enter_with_vectors_kept

#ifdef WITHOUT_LIBC
/* The wrapper starts a program here if its own start, __icc_entry, may have no entry check. */
        .weak __icc_entry
        .globl __icc_start
        .type __icc_start, %function
__icc_start:
        .cfi_startproc
        landing
        provide_thread_pointer
        b __icc_entry
end __icc_start
#endif

#ifdef STATIC_LIBC
/* libc may call the program's own memcpy, say, before it has set the thread pointer. */
        .weak __wrap___libc_start_main
        .type __wrap___libc_start_main, %function
__wrap___libc_start_main:
        .cfi_startproc
        landing
        provide_thread_pointer
        b __real___libc_start_main
end __wrap___libc_start_main
#endif

/* The kernel's context lies in the frame that it made, whose return address is the vDSO's. The
 * frames between are hidden, which loses nothing: the context holds every register. */
function call_handler
        landing
        stp x29, x30, [sp, #-32]!
        str x1, [sp, #16]
        mov x29, sp
        /* The frame's address is the word at sp + 16, and signal_entry's record lies below that. */
        .cfi_escape 0x0f, 3, 0x8f, 16, 0x06
        .cfi_offset x29, -32
        .cfi_offset x30, -24
        blr x3
        ldp x29, x30, [sp], #32
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        ret
end call_handler

function __icc_syscall
        landing
        str x16, [sp, #-16]!
        grow 16
        adrp x16, routes_calls
        ldrb w16, [x16, #:lo12:routes_calls]
        cbz w16, 3f
        if_number SYS_execve, 2f
        if_number SYS_execveat, 2f
        if_number SYS_rt_sigaction, 2f
        if_number SYS_sigaltstack, 2f
        if_number SYS_clone, 2f
        if_number SYS_clone3, 2f
3:      .cfi_remember_state
        ldr x16, [sp], #16
        grow -16
        ret
        .cfi_restore_state
label __icc_exit
        landing
        mov x8, #SYS_exit
        b 1f
label __icc_exit_group
        landing
        mov x8, #SYS_exit_group
1:      adrp x16, routes_calls
        ldrb w16, [x16, #:lo12:routes_calls]
        cbnz w16, end_by_system_call
        svc #0
label system_call_hook_end
2:      ldr x16, [sp], #16
        grow -16
        keep_registers
        sub sp, sp, #64 /* a SystemCall */
        grow 64
        pairs stp, 0, x8, x0, x1, x2, x3, x4, x5, x30
        mov x0, sp
        bl module_system_call
        ldr x1, [sp], #64
        grow -64
        tbz w0, #0, 4f
        str x1, [sp]
        ldr x1, [sp, #KEPT_LINK]
        add x1, x1, #4
        str x1, [sp, #KEPT_LINK]
4:      restore_registers
        ret
end __icc_syscall

/* The call will not return, so every register is free. sp may point anywhere. */
function end_by_system_call
        .cfi_undefined x30
        mov w19, w8
        mov x20, x0
        mov x2, #0
        block_signals
        address x21, ending_stack_taken
1:      ldaxr w0, [x21]
        cbnz w0, 1b
        stxr w0, w19, [x21]
        cbnz w0, 1b
        mov x22, sp
        address x0, ending_stack + ENDING_STACK_BYTES - 64 /* a SystemCall */
        mov sp, x0
        stp x19, x20, [sp]
        str x30, [sp, #56]
        bl module_system_call
        mov sp, x22
        stlr wzr, [x21]
        mov x8, x19
        mov x0, x20
        svc #0
end end_by_system_call
