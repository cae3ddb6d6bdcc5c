/* What the hook server needs from the CPU. */
#ifndef ICC_RUNTIME_SERVER_CPU_H
#define ICC_RUNTIME_SERVER_CPU_H

#include "runtime/modes/total/running_total.h"

/* Hand-written code may have set the direction flag. Returns the flags as they were. */
INLINE uintptr_t set_flags_for_calls(void)
{
    const uintptr_t flags = __builtin_ia32_readeflags_u64();
    __asm__ volatile("cld" : : : "memory");
    return flags;
}

INLINE void restore_flags(uintptr_t flags)
{
    __builtin_ia32_writeeflags_u64(flags);
}

/* The target of the direct call that returns to `pc`. */
INLINE uintptr_t called_before(uintptr_t pc)
{
    int32_t distance;
    __builtin_memcpy(&distance, (const int32_t *)pc - 1, sizeof distance);
    return pc + (uintptr_t)(intptr_t)distance;
}

#endif
