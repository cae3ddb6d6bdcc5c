/* What the hook server needs from the CPU. x86_64/server_cpu.h says what each name means. */
#ifndef ICC_RUNTIME_SERVER_CPU_H
#define ICC_RUNTIME_SERVER_CPU_H

#include "runtime/modes/total/running_total.h"

INLINE uintptr_t set_flags_for_calls(void)
{
    return 0;
}

INLINE void restore_flags(uintptr_t flags)
{
    (void)flags;
}

INLINE uintptr_t called_before(uintptr_t pc)
{
    const int32_t distance = (int32_t)(((const uint32_t *)pc)[-1] << 6) >> 4;
    return pc - 4 + (uintptr_t)(intptr_t)distance;
}

INLINE uint8_t hook_kind(uintptr_t pc)
{
    return (uint8_t)(((const uint32_t *)pc)[-2] >> 5);
}

/* A frame is known by the place where its first hook has put x30: 16 below the function's stack
 * pointer at that time. After a call, such a place is one that has ended. */
INLINE uintptr_t hooked_sp(uint8_t kind, uintptr_t stack_above)
{
    return stack_above + (kind == ICC_HOOK_RESUME_FAR ? 32 : 16);
}

/* A function that calls may save it anywhere in its frame. */
INLINE uintptr_t lowest_return_place(uintptr_t frame_sp, uintptr_t sp)
{
    (void)frame_sp;
    return sp + 16;
}

/* x29, from what the hook has kept below its return address. */
INLINE uintptr_t kept_frame_pointer(const uintptr_t *stack)
{
    return stack[-2];
}

INLINE uintptr_t frame_pointer_in(const Registers *registers)
{
    return registers->at[LINK_REGISTER - 1];
}

/* A copy in the stack may be an old one, unless the chain of frame records leads to it. */
INLINE bool is_on_frame_chain(uintptr_t record, uintptr_t lowest, uintptr_t frame_sp,
                              uintptr_t return_address)
{
    for (; record >= lowest && record <= frame_sp && record % 8 == 0;
         record = *(const uintptr_t *)record) {
        if (unsigned_address(((const uintptr_t *)record)[1]) == return_address)
            return true;
        lowest = record + 1;
    }
    return false;
}

enum {
    RETURN_PLACES_ABOVE = 1
};

#endif
