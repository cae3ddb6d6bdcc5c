/* Lets libraries find the core, whatever a version script or `strip` does to the symbols. */
#include "runtime/module/note.h"
#include "runtime/system/symbols.inc"

        .section .note.icc, "a", %note
        .balign 4
        .long 4, 4, CORE_NOTE_VERSION
        .asciz CORE_NOTE_NAME
        .long core_services - .
