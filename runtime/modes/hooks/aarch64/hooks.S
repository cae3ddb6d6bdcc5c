/* The hook of format/counting.h for the optional modes. It has the server prepare, and then enters or
 * leaves frames as frames.h does. A signal takes the thread out of it (leave_hook.c), so it changes
 * nothing that cannot be changed again until one last store. */
#include "runtime/system/aarch64/macros.inc"
#include "runtime/modes/hooks/total.inc"

#define KEPT_BYTES 256 /* x0 to x29, the flags, and x30 */
#define OTHERS x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15
#define HIGH_ONES x18, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29

.macro find_total total, scratch
        mrs \total, tpidr_el0
        ldr \total, [\total, #DISTANCE_SLOT]
        address \scratch, .Ltotal
        add \total, \total, \scratch
.endm

.macro load_kind register, return_address
        ldur \register, [\return_address, #-8]
        ubfx \register, \register, #5, #16
.endm

        .text
        .balign 64
label hooks_start
.Lhooks:
        .cfi_startproc
        .irp name, arrive, arrive_far, return, return_far, resume, spend
label __icc_\name
        .endr
        stage 0
        landing
        load_kind w16, x30
        sub w16, w16, #ICC_HOOK_SPEND_FAR
        cbnz w16, 1f
        find_total x16, x17
        .set .Lsum, 0
        .rept PARTIAL_SUMS
        ldr x17, [x16, #TOTAL_PARTIAL_SUMS + 8 * .Lsum]
        tbz x17, #63, 1f
        .set .Lsum, .Lsum + 1
        .endr
        b .Ldone

1:      adrp x16, hook_server
        ldr x16, [x16, #:lo12:hook_server]
        cbz x16, .Ldone
        stp x0, x1, [sp, #-KEPT_BYTES]!
        grow KEPT_BYTES
        stage 2
        pairs stp, 16, OTHERS
        pairs stp, 144, HIGH_ONES
        mrs x17, nzcv
        stp x17, x30, [sp, #KEPT_BYTES - 16]
        .cfi_rel_offset x28, 224
        .cfi_rel_offset x30, KEPT_BYTES - 8
        stage 31
        mov x28, sp
        find_total x0, x1
        ldr x0, [x0, #TOTAL_THREAD]
        address x1, module_image
        add x2, sp, #KEPT_BYTES - 8
        blr x16
        cbz x1, .Lrestore

        /* x0 is the site, x1 the calls, x2 a frame, x3 the count, and x9 the running total. */
        find_total x9, x2
        ldr x2, [x1, #CALLS_TOP]
        ldr x3, [x9, #TOTAL_OFFSET]
        .set .Lsum, 0
        .rept CALL_GRAPH_SUMS
        ldr x4, [x9, #TOTAL_PARTIAL_SUMS + 8 * .Lsum]
        add x3, x3, x4
        .set .Lsum, .Lsum + 1
        .endr
        add x10, sp, #KEPT_BYTES + 16 /* where the caller has put its x30 */
        cbnz x0, .Lenter_frame

        str x2, [x1, #CALLS_TOP_BEFORE_RETURN]
        b 2f
1:      ldp x5, x6, [x2, #FRAME_BASE]
        add x5, x5, x3
        add x6, x6, x5
        ldr x4, [x2, #FRAME_SITE]
        ldr x7, [x4, #SITE_PAIR]
        str x5, [x7, #SUMS_INSTRUCTIONS]
        ldr x7, [x4, #SITE_CALLEE]
        str x6, [x7, #SUMS_INSTRUCTIONS]
        sub x2, x2, #FRAME_BYTES
2:      ldr x4, [x2, #FRAME_SP]
        cmp x10, x4
        b.hs 1b
        b .Lcommit

.Lenter_frame:
        ldr x4, [x0, #SITE_SP_BITS]
        orr x4, x4, x10
        ldr x5, [x0, #SITE_PAIR]
        ldr x6, [x0, #SITE_CALLEE]
        ldr x7, [x5, #SUMS_INSTRUCTIONS]
        ldr x6, [x6, #SUMS_INSTRUCTIONS]
        sub x6, x6, x7
        sub x7, x7, x3
        add x2, x2, #FRAME_BYTES
        stp x4, x0, [x2, #FRAME_SP]
        stp x7, x6, [x2, #FRAME_BASE]
        ldr x4, [x5, #SUMS_CALLS]
        add x4, x4, #1
        str x4, [x5, #SUMS_CALLS]
        stage 31, STAGE_COUNTED
        b .Lcommit_counted
        stage 31
.Lcommit:
        str x2, [x1, #CALLS_TOP]
        stage 31, STAGE_DONE
        b 1f
        stage 31, STAGE_COUNTED
.Lcommit_counted:
        str x2, [x1, #CALLS_TOP]
        stage 31, STAGE_DONE
1:      ldr x4, [x2, #FRAME_SP]
        ldr x5, [x1, #CALLS_FRAME_MASK]
        and x4, x4, x5
        str x4, [x9, #TOTAL_FRAME]
        str xzr, [x9, #TOTAL_JUMP]

.Lrestore:
        ldp x17, x30, [sp, #KEPT_BYTES - 16]
        msr nzcv, x17
        pairs ldp, 144, HIGH_ONES
        .cfi_restore x28
        .cfi_restore x30
        pairs ldp, 16, OTHERS
        ldp x0, x1, [sp], #KEPT_BYTES
        grow -KEPT_BYTES
        stage 0, STAGE_DONE
.Ldone:
label hook_return
        ret
label hooks_end
        stage 0
        .cfi_endproc
        .type hooks_start, %function
        .size hooks_start, . - hooks_start
