/* A module's running total, and the hooks of format/counting.h that use it. They handle the common cases
 * of server.c and frames.h in a few instructions, and call the server for the rest. A signal takes the
 * thread out of a hook (leave_hook.c), so each keeps its registers at known places in the red zone,
 * and changes nothing that cannot be changed again until one last store. */
#include "runtime/system/x86_64/macros.inc"
#include "runtime/modes/hooks/total.inc"

#define RED_ZONE 128
#define TOTAL(field) %gs:.Ltotal + TOTAL_##field(%rip)

/* Saves or restores registers, downward from `place`. */
.macro keep direction, place, registers:vararg
        .set .Lplace, \place
        .irp register, \registers
        .ifc \direction, save
        mov %\register, .Lplace(%rsp)
        .else
        mov .Lplace(%rsp), %\register
        .endif
        .set .Lplace, .Lplace - 8
        .endr
.endm

#define THREE_REGISTERS -8, rax, rcx, rsi
#define FIVE_REGISTERS THREE_REGISTERS, rdx, rdi
#define OTHER_REGISTERS -48, r8, r9, r10, r11, rbx, rbp, r12, r13, r14, r15

.macro hook name, kind, alignment=1
        .balign \alignment, 0xcc
        .fill \alignment - 1, 1, 0xcc
        .byte \kind
label \name
        stage 0
.endm

/* Goes on with %rdi at the stack pointer of the code that called, plus `beyond`. */
.macro general_hook name, kind, beyond, next
        hook \name, \kind
        keep save, FIVE_REGISTERS
        stage 5
        lea 8 + \beyond(%rsp), %rdi
        jmp \next
.endm

/* Combines the first `count` partial sums with %rax. */
.macro gather operation, count
        .set .Lsum, 0
        .rept \count
        \operation %gs:.Ltotal + TOTAL_PARTIAL_SUMS + 8 * .Lsum(%rip), %rax
        .set .Lsum, .Lsum + 1
        .endr
.endm

.macro load_top
        mov TOTAL(CALLS), %rdx
        test %rdx, %rdx
        jz .Lcall_server
        mov CALLS_TOP(%rdx), %rsi
.endm

/* Fills the frame above %rsi for the site in %rcx, but for its stack pointer. */
.macro fill_frame
        mov %rcx, FRAME_BYTES + FRAME_SITE(%rsi)
        mov SITE_CALLEE(%rcx), %rax
        mov SITE_PAIR(%rcx), %rcx
        mov SUMS_INSTRUCTIONS(%rax), %rax
        sub SUMS_INSTRUCTIONS(%rcx), %rax
        mov %rax, FRAME_BYTES + FRAME_EXCESS(%rsi)
        mov SUMS_INSTRUCTIONS(%rcx), %rax
        sub TOTAL(OFFSET), %rax
        gather sub, CALL_GRAPH_SUMS
        mov %rax, FRAME_BYTES + FRAME_BASE(%rsi)
.endm

/* Settles the frame at %rsi, and steps down. */
.macro settle_frame
        mov FRAME_BASE(%rsi), %rax
        add TOTAL(OFFSET), %rax
        gather add, CALL_GRAPH_SUMS
        mov FRAME_SITE(%rsi), %rcx
        mov SITE_PAIR(%rcx), %rcx
        mov %rax, SUMS_INSTRUCTIONS(%rcx)
        add FRAME_EXCESS(%rsi), %rax
        mov FRAME_SITE(%rsi), %rcx
        mov SITE_CALLEE(%rcx), %rcx
        mov %rax, SUMS_INSTRUCTIONS(%rcx)
        sub $FRAME_BYTES, %rsi
.endm

        .text
        .balign 64
label hooks_start
.Lhooks:
        .cfi_startproc

/* The fast paths, for a plain call and return. Both need __icc_frame, which is 0 in a running total
 * that is not active. */
label __icc_return
        stage 0, STAGE_JUMPED
        cmp TOTAL(FRAME), %rsp
        jne .Lreturn_by_call
        keep save, THREE_REGISTERS
        stage 3, STAGE_JUMPED
        mov TOTAL(CALLS), %rsi
        mov CALLS_TOP(%rsi), %rsi
1:      settle_frame
        mov FRAME_SP(%rsi), %rax
        cmp %rax, %rsp
        je 1b
        mov %rax, TOTAL(FRAME)
        mov TOTAL(CALLS), %rcx
        mov %rsi, CALLS_TOP(%rcx)
        stage 3, (STAGE_JUMPED|STAGE_DONE)
        keep restore, THREE_REGISTERS
        ret
.Lreturn_by_call:
        stage 0, STAGE_JUMPED
        call return_hook
label hook_return
        stage 0, (STAGE_JUMPED|STAGE_DONE)
        ret

        hook __icc_arrive, ICC_HOOK_ARRIVE, 32
        keep save, THREE_REGISTERS
        stage 3
        lea 8(%rsp), %rax
        cmp TOTAL(FRAME), %rax
        jae 3f
        mov TOTAL(CALLS), %rsi
        mov (%rsp), %ecx
        add (%rax), %ecx
        and $SITE_LISTS - 1, %ecx
        mov CALLS_OWN_SITES(%rsi, %rcx, 8), %rcx
1:      test %rcx, %rcx
        jz 3f
        mov (%rsp), %rax
        cmp %rax, SITE_PC(%rcx)
        jne 2f
        mov 8(%rsp), %rax
        cmp %rax, SITE_RETURN_ADDRESS(%rcx)
        jne 2f
        mov CALLS_END(%rsi), %rax
        mov CALLS_TOP(%rsi), %rsi
        cmp %rax, %rsi
        jae 3f
        lea 8(%rsp), %rax
        mov %rax, FRAME_BYTES + FRAME_SP(%rsi)
        mov %rax, TOTAL(FRAME)
        fill_frame
        add $FRAME_BYTES, %rsi
        mov TOTAL(CALLS), %rax
        incq SUMS_CALLS(%rcx)
        stage 3, STAGE_COUNTED
        mov %rsi, CALLS_TOP(%rax)
        stage 3, STAGE_DONE
        keep restore, THREE_REGISTERS
        ret
        stage 3
2:      mov SITE_NEXT_OWN(%rcx), %rcx
        jmp 1b
3:      keep save, -32, rdx, rdi
        stage 5
        lea 8(%rsp), %rdi

/* The general paths. */
.Larrive:
        load_top
        mov FRAME_SITE(%rsi), %rcx
        mov SITE_CALLEE(%rcx), %ecx
        add (%rsp), %ecx
        add (%rdi), %ecx
        and $SITE_LISTS - 1, %ecx
        mov CALLS_SITES(%rdx, %rcx, 8), %rcx
.Ltry_site:
        test %rcx, %rcx
        jz .Lcall_server
        mov (%rsp), %rax
        cmp %rax, SITE_PC(%rcx)
        jne .Lnext_site
        mov (%rdi), %rax
        cmp %rax, SITE_RETURN_ADDRESS(%rcx)
        jne .Lnext_site
        mov FRAME_SITE(%rsi), %rax
        mov SITE_CALLEE(%rax), %rax
        cmp %rax, SITE_CALLER(%rcx)
        jne .Lnext_site
        cmp FRAME_SP(%rsi), %rdi
        ja .Lcall_server
        cmp CALLS_END(%rdx), %rsi
        jae .Lcall_server
.Lenter_frame:
        mov %rdi, FRAME_BYTES + FRAME_SP(%rsi)
        fill_frame
        add $FRAME_BYTES, %rsi
        incq SUMS_CALLS(%rcx)
        stage 5, STAGE_COUNTED
        mov %rsi, CALLS_TOP(%rdx)
        stage 5, STAGE_DONE
.Lcommitted:
        mov FRAME_SP(%rsi), %rax
        and CALLS_FRAME_MASK(%rdx), %rax
        mov %rax, TOTAL(FRAME)
        movq $0, TOTAL(JUMP)
.Ldone:
        keep restore, FIVE_REGISTERS
        ret
        stage 5
.Lnext_site:
        mov SITE_NEXT(%rcx), %rcx
        jmp .Ltry_site

        general_hook __icc_arrive_far, ICC_HOOK_ARRIVE_FAR, FAR_BYTES, .Larrive
        general_hook return_hook, ICC_HOOK_RETURN, 0, .Lreturn
        general_hook __icc_return_far, ICC_HOOK_RETURN_FAR, FAR_BYTES, .Lreturn
        general_hook __icc_spend, ICC_HOOK_SPEND_FAR, 0, .Lspend
        general_hook __icc_resume, ICC_HOOK_RESUME_FAR, (FAR_BYTES-1), .Lresume

.Lspend:
        mov $-1, %rax
        gather and, PARTIAL_SUMS
        jns .Lcall_server
        jmp .Ldone

.Lreturn:
        load_top
        cmp FRAME_SP(%rsi), %rdi
        jne .Lcall_server
.Lresume:
        load_top
.Lleave_frames:
        mov %rsi, CALLS_TOP_BEFORE_RETURN(%rdx)
        jmp 2f
1:      settle_frame
2:      cmp FRAME_SP(%rsi), %rdi
        jae 1b
        mov %rsi, CALLS_TOP(%rdx)
        stage 5, STAGE_DONE
        jmp .Lcommitted

.Lcall_server:
        stage 5
        mov hook_server(%rip), %rax
        test %rax, %rax
        jz .Ldone
        keep save, OTHER_REGISTERS
        .cfi_offset %rbx, -88
        .cfi_offset %r15, -128
        mov %rsp, %r15
        .cfi_def_cfa_register %r15
        stage 15
        mov %rdi, %rbx
        sub $RED_ZONE, %rsp
        and $-16, %rsp
        mov TOTAL(THREAD), %rdi
        lea module_image(%rip), %rsi
        mov %r15, %rdx
        call *%rax
        mov %r15, %rsp
        .cfi_def_cfa_register %rsp
        mov %rbx, %rdi
        keep restore, OTHER_REGISTERS
        .cfi_restore %rbx
        .cfi_restore %r15
        stage 5
        test %rdx, %rdx
        jz .Ldone
        mov CALLS_TOP(%rdx), %rsi
        mov %rax, %rcx
        test %rcx, %rcx
        jz .Lleave_frames
        or SITE_SP_BITS(%rcx), %rdi
        jmp .Lenter_frame
label hooks_end
        stage 0
        .cfi_endproc
        .type hooks_start, @function
        .size hooks_start, . - hooks_start
