/* Enters functions in each way. Ends with status 7 after 35 instructions. */
    .macro function name
    .type \name, %function
\name:
    .endm

    .globl _start
function _start                 /* 10 */
    mov     x0, #3
    bl      loops_to_start
    mov     x0, #1
    adr     x1, tail_calls
    blr     x1
    mov     x0, #2
    bl      recurses
    mov     x0, #7
    mov     x8, #94
    svc     #0

function loops_to_start         /* 3 * 2 + 1, then 2 + 1 */
    subs    x0, x0, #1
    b.ne    loops_to_start
    ret

function tail_calls             /* 1 */
    b       loops_to_start

function recurses               /* 6 + 6 + 2 */
    cbz     x0, 1f
    str     x30, [sp, #-16]!
    sub     x0, x0, #1
    bl      recurses
    ldr     x30, [sp], #16
1:  ret
