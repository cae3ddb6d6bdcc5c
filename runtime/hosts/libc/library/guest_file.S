/* The bytes of the core that a library carries. */
#include "runtime/system/symbols.inc"

        .section .rodata
        .balign 8
label guest_file
        .incbin GUEST_FILE
