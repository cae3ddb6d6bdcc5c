/* One member of the archive that static.c describes. */
#include "runtime/system/x86_64/macros.inc"

#define PASTE(a, b) a##b
#define HOOK_FOR(name) PASTE(__icc_hook_, name)

        .text
        .weak NAME
        .type NAME, @function
NAME:
        .cfi_startproc
        jmp HOOK_FOR(NAME)
end NAME
