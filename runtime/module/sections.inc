/* The data that each CPU's module.S starts with. It leaves the counter section open. */

/* Without libc, a system call may be the first that the core hears of the program. */
#ifdef WITHOUT_LIBC
#define ROUTES_AT_FIRST 1
#else
#define ROUTES_AT_FIRST 0
#endif

#define ENDING_STACK_BYTES 8192

        .section .icc.plans, "a", %progbits
        .balign 8
label __icc_plans
        .quad 0

        .data
        .balign 8
label thread_id_place
        .quad 0
label link_with_icc_wrap_gate
        .byte 1
label routes_calls
        .byte ROUTES_AT_FIRST

        .local ending_stack
        .comm ending_stack, ENDING_STACK_BYTES, 16

/* Whole pages, so that fork can wipe them. */
        .section .arcs.icc, "aw", %nobits
        .balign LARGEST_PAGE
label __icc_counters
ending_stack_taken:             /* here so that a child finds it free */
        .zero 8
