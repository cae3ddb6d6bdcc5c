/* Linked after every instrumented object: closes the sections that module.S opens. */
#include "runtime/system/symbols.inc"

        .section .icc.plans, "a", %progbits
        .balign 8
label __icc_plans_end
        .quad 0

        .section .arcs.icc, "aw", %nobits
        .balign LARGEST_PAGE
label __icc_counters_end
        .zero 8
