/* One member of an archive that static.c describes: NAME jumps to the hook for HOOK, and makes the
 * linker take NEEDS from libc. */
#include "runtime/system/symbols.inc"

#define PASTE(a, b) a##b
#define HOOK_FOR(name) PASTE(__icc_hook_, name)

        .text
        .globl NAME, NEEDS
        .type NAME, %function
NAME:
        .cfi_startproc
#ifdef __aarch64__
        hint #34
        b HOOK_FOR(HOOK)
#else
        jmp HOOK_FOR(HOOK)
#endif
end NAME
