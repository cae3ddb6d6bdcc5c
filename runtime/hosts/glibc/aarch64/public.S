/* One member of the archive that static.c describes. */
#include "runtime/system/aarch64/macros.inc"

#define PASTE(a, b) a##b
#define HOOK_FOR(name) PASTE(__icc_hook_, name)

        .text
        .globl NAME
        .type NAME, %function
NAME:
        .cfi_startproc
        landing
        b HOOK_FOR(NAME)
end NAME
