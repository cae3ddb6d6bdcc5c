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

/* One of hook_kinds.h, for the hook that returns to `pc`. */
INLINE uint8_t hook_kind(uintptr_t pc)
{
    return ((const uint8_t *)called_before(pc))[-1];
}

/* As Frame.sp, for the code that called a hook. `stack_above` is past the hook's return address. */
INLINE uintptr_t hooked_sp(uint8_t kind, uintptr_t stack_above)
{
    return stack_above + (kind == ICC_HOOK_ARRIVE || kind == ICC_HOOK_RETURN ? 0 : ICC_FAR_BYTES);
}

/* While a function has called code that is now at `sp`, its return address lies in some word from
 * here to RETURN_PLACES_ABOVE words above its Frame.sp. */
INLINE uintptr_t lowest_return_place(uintptr_t frame_sp, uintptr_t sp)
{
    (void)sp;
    return frame_sp;
}

enum {
    RETURN_PLACES_ABOVE = 0
};

#endif
